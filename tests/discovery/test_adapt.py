import re

import jieba
import pytest

import newwords
from conftest import ROOT
from newwords.discovery.adapt import adapted_model
from newwords.review.decisions import REJECTED, Decision, default_path
from newwords.review.journal import Journal

SAMPLE, GOLD = ROOT / "examples" / "corpus.txt", ROOT / "examples" / "gold.txt"


def test_adapt_teaches_the_model_and_jieba(cli, tmp_path):
    (tmp_path / "mine.txt").write_text("旧厂房\n", "utf-8")
    folder = tmp_path / "field"
    result = cli("adapt", SAMPLE, "-o", folder, "--words", tmp_path / "mine.txt", "--gold", GOLD)
    assert re.search(r"\d+ of 35 lines", result.stdout) and "after:" in result.stdout
    scores = re.findall(r"([\d.]+) before, ([\d.]+)", result.stdout)
    assert len(scores) == 3 and all(float(after) > float(before) for before, after in scores)
    assert {"饭搭子", "旧厂房"} <= set(newwords.load(folder).cut("带饭搭子去旧厂房"))
    main, user = jieba.Tokenizer(str(folder / "jieba.dict")), jieba.Tokenizer()
    main.tmp_dir = user.tmp_dir = str(tmp_path)
    user.load_userdict(str(folder / "userdict.txt"))
    assert "饭搭子" in main.lcut("带饭搭子去北京") and "饭搭子" in user.lcut("带饭搭子去北京")


def test_adapting_again_keeps_the_users_files_and_edits(cli, tmp_path):
    folder = tmp_path / "field"
    newwords.adapt(SAMPLE, folder)
    (folder / "notes.txt").write_text("mine")
    assert cli("adapt", SAMPLE, "-o", folder).returncode == 0 and (folder / "notes.txt").read_text() == "mine"
    with (folder / "words.tsv").open("a", encoding="utf-8") as words:
        words.write("旧厂房\n")
    assert "--force" in cli("adapt", SAMPLE, "-o", folder).stderr
    assert "旧厂房" in (folder / "words.tsv").read_text("utf-8")


def test_an_adapted_model_can_be_trained_further(cli, tmp_path):
    newwords.adapt(SAMPLE, tmp_path / "field", words=["一片旧厂房"])
    assert cli("train", "crf", GOLD, "--base", tmp_path / "field", "-o", tmp_path / "tuned").returncode == 0
    assert "一片旧厂房" in newwords.load(tmp_path / "tuned").cut("这是一片旧厂房")


def test_a_rejected_word_is_in_none_of_the_files(tmp_path):
    folder = tmp_path / "field"
    newwords.adapt(SAMPLE, folder)
    assert all("藤椒鸡" in words_in(folder / name) for name in ("words.tsv", "jieba.dict"))
    Journal(default_path(folder / "words.tsv")).record("rejected", [Decision("藤椒鸡", REJECTED)])
    newwords.adapt(SAMPLE, folder)
    assert not any("藤椒鸡" in words_in(folder / name) for name in ("words.tsv", "userdict.txt", "jieba.dict"))


def words_in(path):
    return {line.split()[0] for line in path.read_text("utf-8").splitlines()}


def test_a_long_run_of_one_character_is_no_entry(tmp_path):
    newwords.adapt(["哈" * 20_000], tmp_path / "field")
    assert max(map(len, words_in(tmp_path / "field" / "jieba.dict"))) <= 16


def test_nothing_replaces_an_adaptation_or_a_newer_model_by_mistake(cli, tmp_path):
    (tmp_path / "empty.txt").touch()
    assert "no text" in cli("adapt", tmp_path / "empty.txt", "-o", tmp_path / "field").stderr
    (tmp_path / "field").mkdir()
    (tmp_path / "field" / "manifest.json").write_text('{"newwords_format": 2}')
    assert "newer newwords" in cli("adapt", SAMPLE, "-o", tmp_path / "field").stderr


def test_our_outputs_in_the_corpus_folder_are_not_corpus(cli, tmp_path):
    (tmp_path / "corpus.txt").write_bytes(SAMPLE.read_bytes())
    assert cli("adapt", tmp_path, "-o", tmp_path / "field").returncode == 0
    assert [cli("discover", tmp_path, "-o", tmp_path / "words.tsv").returncode for _ in range(2)] == [0, 0]
    assert (tmp_path / "words.tsv").read_text("utf-8") == cli("discover", SAMPLE).stdout


def test_an_edit_made_during_the_run_is_kept(tmp_path, monkeypatch):
    folder = tmp_path / "field"
    newwords.adapt(SAMPLE, folder)

    def edit_meanwhile(search):
        (folder / "words.tsv").write_text("旧厂房\n", "utf-8")
        return []

    monkeypatch.setattr("newwords.discovery.adapt.listed_words", edit_meanwhile)
    with pytest.raises(newwords.NewwordsError, match="has been edited"):
        newwords.adapt(SAMPLE, folder)
    assert words_in(folder / "words.tsv") == {"旧厂房"}


def test_the_output_must_be_a_path():
    with pytest.raises(newwords.NewwordsError, match="the output folder cannot be None"):
        newwords.adapt(SAMPLE, None)


def test_overruling_the_model_takes_a_higher_score():
    def cut(score):
        word = newwords.Word("国内卷", score, 9, evidence={"probability": 0.05})
        return adapted_model(newwords.load(), [word], 1000).cut("国内卷")

    assert cut(0.6) != ["国内卷"] == cut(0.7)
