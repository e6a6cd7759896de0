import json
import random

import pytest

from newwords.irrelevant.tagger import load_tagger
from newwords.store import StoredModel
from newwords_training.recipes.irrelevant_questions import Grammar, parsed, written_questions

LINES = ["你好，我想问一下宽带怎么续费，谢谢", "", "谢谢！", "手续太麻烦，我们的发票到现在还没有寄出来"]
CLEANED = "宽带怎么续费\n\n\n手续太麻烦，我们的发票到现在还没有寄出来\n"
CONTENTS = [
    f"{thing}{ask}" for thing in ("宽带", "话费", "流量", "路由器", "套餐") for ask in ("怎么退", "多少钱", "能改吗")
]


def write_gold(path, marked):
    rows = ({"text": text, "spans": spans} for text, spans in map(parsed, marked))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def gold(tmp_path):
    """A community with a greeting and a sign-off of its own."""
    frames = ("[芝麻开门]，{}", "{}，[风调雨顺]", "{}")
    return write_gold(tmp_path / "gold.jsonl", [frame.format(content) for content in CONTENTS for frame in frames])


@pytest.mark.parametrize("method", ["crf", "hmm"])
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("gbk", "\r\n")])
def test_clean_gives_a_line_for_each_line(cli, tmp_path, method, encoding, newline):
    (tmp_path / "in.txt").write_bytes(newline.join(LINES).encode(encoding))
    assert cli("clean", tmp_path / "in.txt", "--method", method).stdout == CLEANED


def test_jsonl_has_text_spans_and_clean(cli, tmp_path):
    (tmp_path / "in.txt").write_text(LINES[0], "utf-8")
    assert cli("clean", tmp_path / "in.txt", "--format", "jsonl", "-o", tmp_path / "out.jsonl").returncode == 0
    expected = {"text": LINES[0], "spans": [[0, 2], [3, 8], [15, 17]], "clean": "宽带怎么续费"}
    assert json.loads((tmp_path / "out.jsonl").read_text("utf-8")) == expected


def test_a_cell_of_several_lines_gives_one(cli, tmp_path):
    (tmp_path / "in.csv").write_text('id,question\n1,"你好\n宽带坏了\n怎么报修"\n2,能退吗\n', "utf-8")
    assert cli("clean", tmp_path / "in.csv", "--column", "question").stdout == "宽带坏了 怎么报修\n能退吗\n"


def test_clean_refuses_to_overwrite_its_input(cli, tmp_path):
    (tmp_path / "in.txt").write_text(LINES[0], "utf-8")
    assert cli("clean", tmp_path / "in.txt", "-o", tmp_path / "in.txt").returncode == 1
    assert (tmp_path / "in.txt").read_text("utf-8") == LINES[0]


@pytest.mark.parametrize("method", ["crf", "hmm"])
def test_training_adds_phrases_and_keeps_the_shipped_ones(cli, tmp_path, gold, method):
    (tmp_path / "in.txt").write_text(f"芝麻开门，发票在哪里开，风调雨顺\n{LINES[0]}", "utf-8")
    assert "芝麻开门" in cli("clean", tmp_path / "in.txt", "--method", method).stdout
    assert cli("train", "irrelevant", gold, "-o", tmp_path / "model").returncode == 0
    result = cli("clean", tmp_path / "in.txt", "--model", tmp_path / "model", "--method", method)
    assert result.stdout == "发票在哪里开\n宽带怎么续费\n"


def test_training_from_scratch_is_repeatable_and_keeps_the_hmm_options(cli, tmp_path, gold):
    for name in "ab":
        cli("train", "irrelevant", gold, "-o", tmp_path / name, "--from-scratch", "--order", 1, "--word-only")
    model = StoredModel.read(tmp_path / "a")
    assert model.to_bytes() == StoredModel.read(tmp_path / "b").to_bytes()
    assert (model.manifest["order"], model.manifest["word_only"]) == (1, True)
    for method in ("crf", "hmm"):
        assert load_tagger(tmp_path / "a", method).clean("芝麻开门，话费能改吗") == "话费能改吗"


@pytest.mark.parametrize("options", [[], ["--from-scratch"]])
def test_training_needs_a_phrase(cli, tmp_path, options):
    gold = write_gold(tmp_path / "gold.jsonl", CONTENTS)
    result = cli("train", "irrelevant", gold, "-o", tmp_path / "model", *options)
    assert result.returncode == 1 and "no span" in result.stderr
    assert not (tmp_path / "model").exists()


def test_a_score_that_means_nothing_is_explained(cli, tmp_path, gold):
    plain = write_gold(tmp_path / "plain.jsonl", CONTENTS)
    for train, dev in ((gold, plain), (plain, gold)):
        result = cli("train", "irrelevant", train, "--dev", dev, "-o", tmp_path / "model", "--epochs", 1)
        assert result.returncode == 0
        assert ("No dev example has a span" in result.stderr) == (dev is plain)


def test_written_and_made_up_labels_follow_the_guide():
    questions = [question for field in written_questions().values() for question in field]
    grammar = Grammar(random.Random(0), questions)
    for text, spans in questions + [grammar.around("宽带坏了，怎么报修") for _ in range(3000)]:
        assert not set(text) & set("[]{}<>|"), text
        assert all(text[start:end].isalnum() for start, end in spans), text
