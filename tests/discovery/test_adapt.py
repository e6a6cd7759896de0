import math
import random
import re
from collections import Counter, defaultdict
from statistics import fmean

import jieba
import numpy as np
import pytest

import newwords
from conftest import ROOT
from newwords.discovery import leanings
from newwords.discovery.adapt import adapted_model
from newwords.evaluation import segmentation_scores
from newwords.files.gold import raw_text, read_gold
from newwords.review.decisions import REJECTED, Decision, default_path
from newwords.review.journal import Journal
from newwords.segmenters.decoder import CUT_HERE
from newwords.text.batch import Batch
from newwords.text.characters import fold
from newwords.text.strings import Strings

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


def test_leanings_are_those_of_a_plain_count():
    model, lines = newwords.load(), SAMPLE.read_text("utf-8").splitlines()
    lines += random.Random(0).choices([line[start:] + line[:3] for line in lines for start in (0, 2, 5)], k=60)
    places, characters = defaultdict(list), Counter(re.findall("[一-鿿]", fold("".join(lines))))
    for line in lines:
        text, cuts = f"\n{fold(line)}\n", model.cut_probabilities(line).tolist()
        for found in re.finditer("(?=(.)([一-鿿]{2})(.))", text, re.DOTALL):
            places[found[2]].append((found[1], found[3], cuts[found.start() + 1]))
    rows = {}
    for pair, seen in places.items():
        left, right, cuts = zip(*seen, strict=True)
        by_chance = characters[pair[0]] * characters[pair[1]] / characters.total()
        freedom = math.log(min(len(set(left)), len(set(right))) / (by_chance / 2 + 1))
        if (doubt := sum(cut * (1 - cut) for cut in cuts)) > leanings.LEAST_DOUBT:
            rows[pair] = doubt, freedom, (fmean(cuts) - 0.5) * (len(cuts) - 1) / (len(cuts) + 1)
    usual = fmean([row[1] for row in rows.values()], [row[0] for row in rows.values()])
    expected = {p: leanings.CONSISTENCY * c - leanings.FREEDOM * (f - usual) for p, (_, f, c) in rows.items()}
    pairs, scores = leanings.pair_leanings(model, lines)
    assert len(expected) > 10 and dict(zip(pairs.tolist(), scores, strict=True)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("pair", ["我们", "们喜", "喜鑫"])
def test_a_cut_score_moves_its_own_gap_and_no_other(pair):
    tables, batch = newwords.load().tables, Batch(["我們喜鑫"])
    changed = tables.with_cut_scores(Strings.of([pair]), np.array([0.5]))
    moved = changed.lattice(batch.codes, batch.gaps) - tables.lattice(batch.codes, batch.gaps)
    assert np.argwhere(moved).tolist() == [["我们喜鑫".index(pair) + 1, CUT_HERE]] and moved.sum() == 0.5


@pytest.mark.parametrize("name", ["modern", "corrector", "dictionary"])
@pytest.mark.parametrize("lines", [["USB"], ["好"], ["我们", "他们"]])
def test_any_kind_of_model_adapts_to_next_to_nothing(name, lines, tmp_path):
    newwords.adapt(lines, tmp_path / "field", model=name, words=["旧厂房"])
    assert newwords.load(tmp_path / "field").cut("我们的旧厂房") == ["我们", "的", "旧厂房"]


def test_adapting_to_a_novel_improves_the_model(data, tmp_path):
    gold = read_gold(data / "research" / "zhuxian.dev.txt")
    texts = [raw_text(words) for words in gold]
    result = newwords.adapt(texts, tmp_path / "field")
    models = result.before, adapted_model(result.before, result.words, len("".join(texts))), result.after
    before, with_words, after = (segmentation_scores(gold, model.cut_many(texts))["f1"] for model in models)
    assert before + 0.4 < with_words < after
