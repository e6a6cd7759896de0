import importlib.util
import json
import random
from collections import Counter

import pytest

import newwords
from newwords.discovery.word import Word
from newwords.evaluation import discovery_scores, new_words, segmentation_scores, span_scores
from newwords.files.gold import raw_text, read_gold, read_spans
from newwords.files.wordtable import write_tsv

GOLD = [
    ["和", "饭搭子", "吃饭"],
    ["饭搭子", "有", "松弛感"],
    ["松弛感", "學習", "三十七万", "學習", "三十七万", "云原生"],
]


def save(path, lines):
    path.write_text("".join(line + "\n" for line in lines), "utf-8")
    return path


@pytest.fixture
def gold(tmp_path):
    return save(tmp_path / "gold.txt", map(" ".join, GOLD))


@pytest.fixture
def evaluate(cli):
    def run(*arguments):
        result = cli("evaluate", *arguments)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)

    return run


@pytest.fixture(scope="module")
def reference(data):
    script = data.parent / "tools" / "score.py"
    if not script.exists():
        pytest.skip("the reference scorer is not beside the corpora")
    spec = importlib.util.spec_from_file_location("score", script)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_segmentation():
    scores = segmentation_scores(GOLD[:1], [["和", " ", "饭", "搭子", "吃饭"]], train=[["和"]])
    assert scores == {"p": 50.0, "r": 66.67, "f1": 57.14, "oov_recall": 50.0}


def test_discovery():
    assert new_words(GOLD) == {"饭搭子", "松弛感"}
    assert new_words(GOLD, 1) == {"饭搭子", "松弛感", "云原生"}
    scores = discovery_scores(GOLD, ["今天", "云原生", "饭搭子有", "饭搭子", "饭搭子"])
    assert scores == {
        "ap": 25,
        "p_at_100": 1,
        "p": 50,
        "r": 50,
        "f1": 50,
        "known_share": 25,
        "new_words": 2,
        "listed": 2,
    }
    assert discovery_scores(GOLD, [])["ap"] == 0


def test_spans():
    assert span_scores([("你好，谢谢", [(0, 3), (3, 5)])], [("你好，谢谢", [(0, 3)])]) == {
        "p": 100,
        "r": 50,
        "f1": 66.67,
    }


def test_the_header_of_our_table_is_not_a_word(evaluate, gold, tmp_path):
    with open(tmp_path / "words.tsv", "w", encoding="utf-8") as stream:
        write_tsv([Word("饭搭子"), Word("松弛感")], stream)
    assert evaluate("discovery", gold, tmp_path / "words.tsv")["ap"] == 100


def test_a_dictionary_is_scored_as_jieba_reads_it(evaluate, gold, tmp_path):
    assert evaluate("userdict", gold, save(tmp_path / "a", ["饭搭子 500 n"]))["gain"] > 0
    assert evaluate("userdict", gold, save(tmp_path / "a", ["饭搭子 n 500"]))["gain"] == 0


def test_a_model_scores_as_its_cuts_do(evaluate, gold):
    cuts = newwords.load("dictionary").cut_many(list(map(raw_text, GOLD)))
    assert evaluate("segmentation", gold, "--model", "dictionary") == segmentation_scores(GOLD, cuts)


def test_mistakes_get_one_line(cli, gold, tmp_path):
    short, deleting = save(tmp_path / "short", ["和饭搭子 吃饭"]), save(tmp_path / "deleting", ["吃饭 0"])
    for arguments, message in [
        (["segmentation", gold], "PREDICTED or --model"),
        (["segmentation", gold, short], "text 2"),
        (["segmentation", tmp_path / "missing", gold], "cannot read"),
        (["discovery", gold, short, "--main"], "only for evaluate userdict"),
        (["userdict", gold, deleting], "line 1: frequency 0"),
        (["userdict", gold, short, "--main"], "line 1"),
        (["userdict", gold, save(tmp_path / "json", ['{"text": "和饭搭子吃饭"}'])], "not a jieba dictionary"),
        (["userdict", gold, save(tmp_path / "text", ["好，吃饭", "", "饭搭子来了。"])], "not a jieba dictionary"),
        (["userdict", gold, save(tmp_path / "table", ["饭搭子\t0.9\t3\tword"])], "not a jieba dictionary"),
    ]:
        result = cli("evaluate", *arguments)
        assert result.returncode == 1
        assert message in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize("name", ["open/gsd.dev.txt", "open/medical.dev.txt", "research/zhuxian.dev.txt"])
def test_segmentation_and_discovery_agree_with_the_reference(data, reference, evaluate, tmp_path, name):
    gold, rng = reference.sentences(data / name), random.Random(0)
    assert read_gold(data / name) == gold
    assert list(map(raw_text, gold)) == list(map(reference.raw, gold))
    predicted = ["".join(c + " " * (rng.random() < 0.6) for c in "".join(words)).split() for words in gold]
    train = save(tmp_path / "train", map(" ".join, gold[:100]))
    found = evaluate("segmentation", data / name, save(tmp_path / "cut", map(" ".join, predicted)), "--train", train)
    assert found == reference.segmentation(gold, predicted, gold[:100])
    ranked = [word for word, _ in Counter(word for words in gold + predicted for word in words).most_common(6000)]
    listed = save(tmp_path / "ranked", (f"{word}\t-1.5\t0" for word in ranked if word.isalnum()))
    for min_count in (1, 2):
        expected = reference.discovery(gold, list(filter(str.isalnum, ranked)), min_count)
        assert evaluate("discovery", data / name, listed, "--min-count", min_count) == expected


@pytest.mark.parametrize("options", [[], ["--no-hmm"], ["--main"]])
def test_userdict_agrees_with_the_reference(data, reference, evaluate, tmp_path, options):
    path = data / "open" / "gsdsimp.dev.txt"
    gold = reference.sentences(path)
    dictionary = save(tmp_path / "dictionary", (f"{word} 50 n" for word in sorted(new_words(gold, 1))))
    expected = reference.userdict(gold, str(dictionary), "--main" in options, "--no-hmm" not in options)
    assert evaluate("userdict", path, dictionary, *options) == expected


def test_spans_agree_with_the_reference(data, reference, evaluate, tmp_path):
    path = data / "irrelevant" / "medical.dev.jsonl"
    rows = (json.dumps({"text": text, "spans": [*spans[:1], (0, 1)]}) for text, spans in read_spans(path))
    predicted = save(tmp_path / "predicted", rows)
    assert evaluate("spans", path, predicted) == reference.spans(path, predicted)
