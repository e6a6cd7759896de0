import gzip
import math
import random
import re
import sys
import tempfile
from itertools import product

import pytest

import newwords
from conftest import ROOT
from newwords import NewwordsError
from newwords.counting import local
from newwords.discovery import evidence, occurrences
from newwords.discovery.discover import listed_words, open_engine
from newwords.discovery.mining import Search
from newwords.discovery.options import DiscoveryOptions
from newwords.lexicon.jieba_words import jieba_words
from newwords.lexicon.junk import is_junk
from newwords.lexicon.stock_jieba import stock_tokenizer
from newwords.text.strings import Strings
from newwords.text.units import LONGEST_STRETCH

SAMPLE = ROOT / "examples" / "corpus.txt"
LINES = SAMPLE.read_text("utf-8").splitlines()
METHODS = ["auto", "entropy", "apriori"]
BEFORE_A_NAME = ["", "只见", "师父对", "大家都看着", "这时", "他问", "我和", "想起", "原来", "跟在"]
AFTER_A_NAME = ["笑了", "的脸色一变", "走进大殿", "点了点头", "没有说话", "", "身后", "已经离开", "手中的剑", "叹道"]
statistical = pytest.mark.parametrize("method", ["auto", "entropy"])


def found(lines, **options):
    return [word.word for word in newwords.discover(lines, **options)]


@statistical
def test_words_not_old_words_or_fragments(method):
    lines = ["今天自己找饭搭子", "我的饭搭子今天请假", "有饭搭子比自己吃好", "新饭搭子来了", "和饭搭子去食堂"]
    assert found(lines, method=method) == ["饭搭子"]


@statistical
def test_latin_runs_are_units(method):
    lines = ["这个up主很火", "关注up主了", "新人up主加油", "当up主不容易", "请update系统", "先update再说"]
    assert found(lines, method=method) == ["up主"]


@statistical
def test_a_word_that_always_starts_the_line(method):
    assert found(["松弛感很重要", "松弛感从哪来", "松弛感拉满了", "松弛感是什么"], method=method) == ["松弛感"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("lines", [["松弛感很重要"] * 50, [], [""], ["。。。"], ["\ud800饭\ud800饭"], ["哈" * 200_000]])
def test_odd_corpora_give_finite_scores(method, lines):
    assert all(math.isfinite(word.score) for word in newwords.discover(lines, method=method, all=True))


@statistical
@pytest.mark.parametrize("signature", ["\n墨羽轩茶舍敬上", " 来自墨羽轩客户端"])
def test_a_repeated_signature_does_not_lead_the_list(method, signature):
    words = found([LINES[n % len(LINES)] + signature for n in range(1000)], method=method)
    assert "饭搭子" in words and not any(word in signature for word in words)


@statistical
def test_punctuation_separates(method):
    lines = [f"{start}《劳动法》规章{end}" for start, end in zip("甲乙丙丁", "东南西北", strict=True)]
    assert not any("法规" in word for word in found(lines, method=method, all=True))


def test_rows_carry_their_evidence():
    words = newwords.discover(SAMPLE)
    assert {"饭搭子", "松弛感", "林澈安", "显眼包"} <= {word.word for word in words}
    assert [word.score for word in words] == sorted((word.score for word in words), reverse=True)
    for word in newwords.discover(SAMPLE, all=True):
        assert word.count == "\n".join(LINES).count(word.word) and 0 <= word.score <= 1
        assert word.jieba == "/".join(stock_tokenizer().cut(word.word))
        assert word.word in word.example and any(word.example in line for line in LINES)


def test_apriori_finds_a_word_that_occurs_once():
    assert "林澈安" in found(["记者林澈安报道"], method="apriori")


def test_token_mode_finds_terms_and_not_phrases():
    lines = ["这款移动终端很便宜", "我们生产移动终端", "移动终端的销量上升", "他说移动终端的价格很低", "买移动终端的人"]
    assert [(word.word, word.kind) for word in newwords.discover(lines, unit="token")] == [("移动终端", "term")]


def test_known_words_top_and_threshold(tmp_path):
    (tmp_path / "known.txt").write_text("飯搭子\n", "utf-8")
    everything = newwords.discover(LINES, all=True)
    assert found(LINES, top=2) == [word.word for word in everything[:2]]
    assert found(LINES, threshold=0.8) == [word.word for word in everything if word.score >= 0.8]
    assert set(found(LINES)) - set(found(LINES, known=[tmp_path / "known.txt", "松弛感"])) == {"饭搭子", "松弛感"}


def test_other_spellings_of_known_words_are_not_new():
    assert found(["隨著時間過去", "他隨著音樂跳舞", "牠們來了", "餵牠們吃飯", "學習很好", "愛學習"]) == []


def test_background_keeps_what_is_new():
    words = newwords.discover(LINES, background=[line for line in LINES if "松弛感" not in line])
    assert [(word.word, word.evidence["background_count"]) for word in words] == [("松弛感", 0)]


@pytest.mark.parametrize("unit", ["character", "token"])
def test_a_rise_is_measured_in_characters_whatever_the_unit(unit):
    lines = [*LINES, "这款移动终端很便宜", "我们生产移动终端", "移动终端的销量上升", "买移动终端的人"]
    background = [line[::-1] for line in lines]  # As long, and without the words.
    words = newwords.discover(lines, unit=unit, background=background)
    assert words and all(word.evidence["rise"] == (word.count + 0.5) / 0.5 for word in words)


def test_numerals_and_dates_are_junk_but_names_are_not():
    junk = ["第三十六条", "二十九年", "2020年", "百分之三十", "三萬五千", "十有二月", "ab", "·居里", "的确很", "者也"]
    junk += ["尤其是", "適用於", "减100", "崇祯十七年"]
    assert is_junk(Strings.of(junk)).all()
    assert not is_junk(Strings.of(["三阳", "5G网络", "张三丰", "玛丽·居里", "up主", "第一财经"])).any()


@pytest.fixture(scope="module")
def varied():
    chance, jieba = random.Random(0), jieba_words()
    words = chance.choices(jieba.words.tolist(), jieba.frequencies.tolist(), k=6000) + ["饭搭子", "林澈安", "up主"] * 9
    chance.shuffle(words)
    return LINES + ["".join(words[i : i + 8]) + "。" for i in range(0, len(words), 8)]


@pytest.mark.parametrize("options", [{"method": method} for method in METHODS] + [{"unit": "token"}])
def test_nothing_about_the_run_changes_the_result(options, varied, tmp_path, monkeypatch):
    expected = newwords.discover(varied, threads=1, all=True, **options)
    assert len(expected) > 3
    lines = random.Random(1).sample(varied, len(varied))
    (tmp_path / "a.txt").write_bytes("\r\n".join(lines[:300]).encode("gb18030"))
    (tmp_path / "b.txt").write_bytes("\n".join(lines[300:500]).encode("utf-16"))
    (tmp_path / "c.txt.gz").write_bytes(gzip.compress("\n".join(lines[500:]).encode("utf-8-sig")))
    monkeypatch.setattr(local, "IDEAL_PARTITION", 500)
    chosen = DiscoveryOptions(threads=2, all=True, **options)
    with open_engine(tmp_path, chosen) as engine:
        engine.batch_size, engine.piece_room = 700, 20_000
        assert listed_words(Search(engine, chosen)) == expected


def test_one_line_gives_the_same_list_as_many(varied):
    many, one = (newwords.discover(lines, method="entropy") for lines in (varied * 10, [" ".join(varied * 10)]))
    assert one == many


@pytest.mark.parametrize("method", ["auto", "apriori"])
def test_a_line_with_nowhere_to_break_is_read_in_parts_with_the_same_result(method, monkeypatch):
    chance, clauses = random.Random(0), re.findall(r"[一-鿿]+", " ".join(LINES))
    line = "".join(chance.choices(clauses, k=30_000))
    expected = newwords.discover([line], method=method, all=True)
    assert len(line) > 3 * LONGEST_STRETCH and all(word.count == line.count(word.word) for word in expected)
    for module in (evidence, occurrences):
        monkeypatch.setattr(module, "WINDOW", 1)
    assert newwords.discover([line], method=method, all=True) == expected != []


def test_a_frequent_name_of_everyday_characters_is_found_though_the_model_splits_it():
    lines = [line.replace("林澈安", "唐三更") for line in LINES]
    lines += [f"{before}唐三更{after}" for before, after in product(BEFORE_A_NAME, AFTER_A_NAME)][::3]
    assert "唐三更" not in newwords.load().cut("大家都看着唐三更")
    assert "唐三更" in found(lines, threshold=0.5)


def test_a_model_is_checked_even_where_the_method_needs_none():
    with pytest.raises(NewwordsError, match="nowhere is not a model"):
        newwords.discover(LINES, method="entropy", model="nowhere")


def test_memory_is_bounded_on_many_lines_and_on_one(python, tmp_path):
    chance, jieba = random.Random(0), jieba_words()
    words = chance.choices(jieba.words.tolist(), jieba.frequencies.tolist(), k=640_000)
    # A new process starts with its parent's high-water mark, so the measured one is the child of a small one.
    code = "import resource, subprocess, sys\nsubprocess.run(sys.argv[1:], check=True)\n"
    code += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> (20 if sys.platform == 'darwin' else 10))"
    for separator in ("\n", ""):
        (tmp_path / "in.txt").write_text(
            separator.join("".join(words[i : i + 8]) for i in range(0, 640_000, 8)), "utf-8"
        )
        command = ["-m", "newwords", "discover", tmp_path / "in.txt", "--memory", "640M", "-o", tmp_path / "out.tsv"]
        assert int(python("-c", code, sys.executable, *command).stdout) < 640


def test_a_full_disk_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda buffering: open("/dev/full", "r+b", buffering))  # noqa: SIM115
    with open_engine(LINES, DiscoveryOptions()) as engine, pytest.raises(NewwordsError, match="is full"):
        engine.piece_room = 0
        Search(engine, DiscoveryOptions()).grams()


def test_too_many_candidates_for_the_memory_is_a_clear_error():
    with open_engine(LINES, DiscoveryOptions()) as engine, pytest.raises(NewwordsError, match="raise --min-count"):
        engine.result_room = 100
        Search(engine, DiscoveryOptions()).grams()


@pytest.mark.parametrize(
    ("text", "reason"), [("", "no text"), ("你好", "occurs 2 or more times"), ("他今天来\n你今天走\n", "known words")]
)
def test_an_empty_result_says_why(cli, tmp_path, text, reason):
    (tmp_path / "in.txt").write_text(text, "utf-8")
    result = cli("discover", tmp_path / "in.txt", "--method", "entropy")
    assert result.returncode == 0 and reason in result.stderr
    assert result.stdout.startswith("word\tscore\tcount") and result.stdout.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--method", "magic"], "choose from apriori, auto, entropy"),
        (["--memory", "lots"], "not a size"),
        (["--threshold", "nan"], "must be a number"),
        (["--max-len", "1"], "--max-len"),
        (["--min-count", "0"], "1 or more"),
        (["--model", "nowhere"], "nowhere is not a model"),
        (["-o", SAMPLE], "also an input"),
    ],
)
def test_mistakes_get_one_line(cli, arguments, message):
    result = cli("discover", SAMPLE, *arguments, "--quiet")
    assert result.returncode and message in result.stderr and result.stderr.count("\n") == 1


def test_a_bare_string_is_refused():
    with pytest.raises(NewwordsError, match="bare str"):
        newwords.discover("corpus.txt")


def test_an_edited_list_is_not_overwritten(cli, tmp_path):
    path = tmp_path / "words.tsv"
    assert [cli("discover", SAMPLE, "-o", path).returncode for _ in range(2)] == [0, 0]
    path.write_text(path.read_text("utf-8") + "我的词\n", "utf-8")
    assert "--force" in cli("discover", SAMPLE, "-o", path).stderr and "我的词" in path.read_text("utf-8")
    assert cli("discover", SAMPLE, "-o", path, "--force").returncode == 0


@pytest.mark.parametrize("kind", ["corrector", "bilstm"])
def test_a_trained_network_can_be_the_model(cli, tmp_path, kind):
    pytest.importorskip("torch")
    gold = ROOT / "examples" / "gold.txt"
    (tmp_path / "gold.txt").write_text(gold.read_text("utf-8") * 10, "utf-8")
    assert cli("train", kind, tmp_path / "gold.txt", "--dev", gold, "-o", tmp_path / "model").returncode == 0
    for method in ("auto", "apriori"):
        assert {"云原生", "云栖里"} <= set(found(LINES, method=method, model=tmp_path / "model"))
