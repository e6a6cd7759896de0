import itertools
import math
import random

import numpy as np
import pytest

from newwords.irrelevant import hmm
from newwords.irrelevant.hmm import BEGIN, END, MIDDLE, OUTSIDE, PAUSE, SINGLE, Counts, Hmm
from newwords.irrelevant.sentences import Sentences
from newwords.irrelevant.tagger import load_tagger
from newwords_training.recipes.irrelevant_questions import parsed, written_questions

VARIANTS = list(itertools.product([1, 2], [False, True]))


def counted(examples):
    text = Sentences([text for text, _ in examples])
    return Counts.empty(8).plus(text, text.inside([spans for _, spans in examples]), np.ones(len(text.keys), int))


@pytest.fixture(scope="module")
def counts():
    return counted([question for field in written_questions().values() for question in field])


def log_probability(model, observed, states):
    padded = [PAUSE, PAUSE, *states]
    return sum(
        float(model.transitions[tuple(padded[i : i + 3])])
        + sum(float(model.emissions[row, padded[i + 1], state]) for row in observed[:, i + 1])
        for i, state in enumerate(states)
    )


@pytest.mark.parametrize(("order", "word_only"), VARIANTS)
def test_viterbi_agrees_with_brute_force(counts, order, word_only):
    model, chance, noise = Hmm(counts, order, word_only), random.Random(order), np.random.default_rng(0)
    model.emissions = model.emissions + noise.normal(0, 2, model.emissions.shape).astype(np.float32)
    pieces = ["你好", "请问", "一下", "我", "想", "宽带", "谢谢", "医生", "，", "%", "qq"]
    seen = set()
    for _ in range(40):
        sentence = "我" + "".join(chance.choices(pieces, k=chance.randrange(5)))
        text = Sentences([sentence])
        observed = model.observed(text)
        pauses = np.isin(
            text.offsets[text.word_starts[1:-1]] - 1, [i for i, c in enumerate(sentence + "，") if c == "，"]
        )
        choices = [
            [PAUSE] if pause else [OUTSIDE] if symbol == ord("%") else [OUTSIDE, BEGIN, MIDDLE, END, SINGLE]
            for pause, symbol in zip(pauses, text.symbols[text.word_starts[1:-1]], strict=True)
        ]
        best = max(log_probability(model, observed, states) for states in itertools.product(*choices))
        found = model.states(text, observed)[1:].tolist()
        assert log_probability(model, observed, found) == pytest.approx(best), sentence
        seen.update(found)
    assert len(seen) == hmm.STATES


def test_counts_follow_the_labels():
    counts = counted([parsed("[你好]，[我想知道]价格"), parsed("价格")])
    paths = [[SINGLE, PAUSE, BEGIN, MIDDLE, END, OUTSIDE, PAUSE], [OUTSIDE, PAUSE]]
    expected = np.zeros_like(counts.transitions)
    for path in paths:
        for trigram in zip([PAUSE, PAUSE, *path], [PAUSE, *path], path, strict=False):
            expected[trigram] += 1
    assert np.array_equal(counts.transitions, expected)
    assert counts.words.sum() == counts.tags.sum() == counts.positions.sum() == 9


def test_relative_position_is_the_papers():
    text = Sentences(["宽带怎么续费", "手续，真的太麻烦了"])
    expected = [math.ceil(i * 5 / length) - 1 for length in (4, 7) for i in range(1, length + 1)]
    assert hmm.relative_positions(text.word_gaps, 5)[1:].tolist() == expected


@pytest.mark.parametrize("order", [1, 2])
def test_each_observation_has_a_distribution_with_no_zero(counts, order):
    model = Hmm(counts, order)
    tables = np.split(model.emissions, [len(model.keys), len(model.emissions) - model.mean_length])
    for table, power in zip(tables, hmm.POWERS, strict=True):
        assert table.min() > -50
        assert np.allclose(np.exp(table / power).sum(0), 1, atol=1e-3)


def test_only_the_second_order_looks_two_states_back(counts):
    assert np.ptp(Hmm(counts, 1).transitions, axis=0).max() == np.ptp(Hmm(counts, 1).emissions, axis=1).max() == 0
    assert np.ptp(Hmm(counts, 2).transitions, axis=0).max() > 1


@pytest.mark.parametrize(("order", "word_only"), VARIANTS)
def test_unseen_words_are_content(order, word_only):
    model, text = Hmm(load_tagger().counts, order, word_only), Sentences(["鸸鹋蹀躞", "榫卯，耒耜", "魑魅魍魉"])
    assert (model.observed(text)[0] == model.unknown).sum() >= 4
    assert not model.inside(text).any()
