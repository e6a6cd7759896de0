import random
import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import newwords
from conftest import ROOT
from newwords.evaluation import segmentation_scores
from newwords.store import StoredModel
from newwords.training import TrainingOptions
from newwords_training import brown, checkpoint, crf
from newwords_training.clusters import learn_clusters, raw_lines
from newwords_training.segmented import Labelled
from newwords_training.trainer import split

NAMES, VERBS, THINGS = ["张三丰", "李四光", "王五岳"], ["喜欢", "买了", "不要"], ["红苹果", "新手机", "旧书", "a b"]


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    """A standard that no shipped model follows: surnames apart, and everything else joined."""
    chance = random.Random(0)
    rows = [[chance.choice(part) for part in (NAMES, VERBS, THINGS, VERBS, THINGS)] for _ in range(200)]
    path = tmp_path_factory.mktemp("gold") / "gold.txt"
    path.write_text("".join(f"{row[0][0]} {row[0][1:]} {' '.join(row[1:])} 。\n" for row in rows), "utf-8")
    return path


@pytest.mark.parametrize("arguments", [[], ["--from-scratch"], ["--from-scratch", "--without", "dictionary", "brown"]])
def test_a_crf_learns_a_new_standard(cli, gold, tmp_path, arguments):
    result = cli("train", "crf", gold, "-o", tmp_path / "model", *arguments)
    assert re.search(r"100\.00 after", result.stderr) and ("before (modern)" in result.stderr) == (not arguments)
    assert newwords.load(tmp_path / "model").cut("李四光买了红苹果。") == ["李", "四光", "买了", "红苹果", "。"]


def test_a_killed_run_resumes_to_the_same_model(gold, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "INTERVAL_SECONDS", 0)
    options = TrainingOptions(gold=gold, dev=gold, output=tmp_path / "whole", epochs=4)
    crf.TASK(options)
    epochs, train_epoch = [], crf.CrfLearner.train_epoch

    def killed_once(self, epoch, chance):
        epochs.append(epoch)
        if epochs == [0, 1, 2]:
            raise KeyboardInterrupt
        train_epoch(self, epoch, chance)

    monkeypatch.setattr(crf.CrfLearner, "train_epoch", killed_once)
    with pytest.raises(KeyboardInterrupt):
        crf.TASK(replace(options, output=tmp_path / "resumed"))
    crf.TASK(replace(options, output=tmp_path / "resumed"))
    assert epochs == [0, 1, 2, 2, 3]
    assert StoredModel.read(tmp_path / "resumed").files == StoredModel.read(tmp_path / "whole").files
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "whole"]


def test_training_never_ends_worse_than_it_began():
    dev = list(newwords.load().cut_many(["我们喜欢研究生命的起源。", "今天的天气很好。"]))
    nonsense = [list("".join(words)) for words in dev] * 50
    outcome = crf.TASK.train(nonsense, dev, TrainingOptions(base="modern"))
    assert outcome.before == outcome.after == 100 and outcome.model.files == StoredModel.read("modern").files


def test_copies_of_a_dev_example_are_not_trained_on():
    train, dev = split([[str(n % 30)] for n in range(300)], seed=1)
    assert len(dev) == 30 and not any(example in train for example in dev)


def test_the_dev_score_is_word_f1():
    gold, guess = (
        [["我", "喜欢", "New", "York"], ["研究", "生命"]],
        [["我喜", "欢", "New", " ", "York"], ["研究", "生命"]],
    )
    text = Labelled.from_words(gold)
    expected = segmentation_scores(gold, [" ".join(words).split() for words in guess])["f1"]
    assert text.f1(text.batch.cuts_of(guess)) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["crf", ROOT / "examples" / "corpus.txt"], "segmented"),
        (["crf", ROOT / "examples" / "gold.txt", "--base", "dictionary"], "cannot start from dictionary"),
        (["hmm", ROOT / "examples" / "gold.txt"], "no trainer named"),
    ],
)
def test_mistakes(cli, tmp_path, arguments, message):
    assert message in cli("train", *arguments, "-o", tmp_path / "model").stderr
    assert not list(tmp_path.iterdir())


def test_brown_merges_by_the_change_in_mutual_information():
    def information(counts):
        return (counts * np.log(counts / counts.sum(0) / counts.sum(1)[:, None])).sum()

    bigrams = np.random.default_rng(0).integers(1, 50, (5, 5)).astype(float)
    gains = brown.merge_gains(bigrams)
    for first, second in combinations(range(5), 2):
        merge = np.delete(np.eye(5), second, 0)
        merge[first, second] = 1
        assert gains[first, second] == pytest.approx(information(merge @ bigrams @ merge.T) - information(bigrams))


def test_brown_groups_items_that_behave_alike():
    pytest.importorskip("scipy")
    chance = np.random.default_rng(0)
    sequence = np.arange(6000) % 3 + 3 * chance.integers(0, 4, 6000)
    paths = brown.brown_paths(sequence, 12, 3)
    assert len(set(paths)) == 3 and paths == paths[:3] * 4


def test_clusters_come_from_raw_text(cli, gold, tmp_path):
    pytest.importorskip("gensim")
    raw = ROOT / "examples" / "corpus.txt"
    assert cli("train", "crf", gold, "--raw", raw, "--from-scratch", "-o", tmp_path / "model").returncode == 0
    clusters = newwords.load(tmp_path / "model").tables.clusters
    assert clusters[ord("饭")] and not clusters[ord("丰")]
    assert (clusters == learn_clusters(raw_lines([raw], None), 0)).all()
