"""The counter and both published miners against slow, obvious references."""

import math
import random
import re
from collections import Counter, defaultdict

import numpy as np
import pytest

import newwords
from newwords.counting import local
from newwords.counting.tally import sum_by_key
from newwords.discovery.discover import open_engine
from newwords.discovery.mining import Search
from newwords.discovery.options import DiscoveryOptions
from newwords_plugins import apriori, entropy

UNIT = re.compile(r"[a-z0-9]+|[甲乙丙丁𠮷][\ufe00]?|(?<=[甲乙丙丁𠮷a-z])·(?=[甲乙丙丁𠮷a-z])")


def random_lines(seed):
    chance = random.Random(seed)
    pieces = [*"甲甲甲乙乙丙丁𠮷", "ab", "7", "，", " ", "·"]
    lines = ["".join(chance.choices(pieces, k=chance.randrange(25))) for _ in range(120)]
    return lines + chance.choices(lines, k=40) + ["丙" * 30] + ["甲乙"] * 1100


def clauses(lines):
    for line in lines:
        clause, end = [], 0
        for unit in UNIT.finditer(line):
            if unit.start() > end and clause:
                yield tuple(clause)
                clause = []
            clause.append(unit[0])
            end = unit.end()
        yield tuple(clause)


def reference(lines, max_len):
    counts, contexts = Counter(), defaultdict(set)
    for clause in clauses(lines):
        walled = (None, *clause, *[None] * (max_len + 1))
        for start in range(len(clause)):
            for size in range(1, min(max_len, len(clause) - start) + 1):
                counts[clause[start : start + size]] += 1
                contexts[clause[start : start + size]].add((clause, walled[start : start + max_len + 2]))
    return counts, contexts


def entropy_of(neighbours):
    counts = Counter(object() if neighbour is None else neighbour for neighbour in neighbours).values()
    return -sum(count / sum(counts) * math.log2(count / sum(counts)) for count in counts)


@pytest.mark.parametrize("seed", range(12))
def test_counts_and_entropies(seed, monkeypatch):
    monkeypatch.setattr(local, "IDEAL_PARTITION", 5000)
    lines, min_count, max_len = random_lines(seed), seed % 3 + 1, seed % 5 + 2
    options = DiscoveryOptions(min_count=min_count, max_len=max_len, threads=seed % 2 + 1)
    with open_engine(lines, options) as engine:
        engine.batch_size, engine.piece_room = [50, 10**6][seed % 4 // 2], [3000, 10**9][seed // 6]
        table = Search(engine, options).grams()
    counts, contexts = reference(lines, max_len)
    total, expected = sum(count for gram, count in counts.items() if len(gram) == 1), {}
    for gram, count in counts.items():
        if len(gram) > 1 and count >= min_count:
            sides = [entropy_of([window[at] for _, window in contexts[gram]]) for at in (0, len(gram) + 1)]
            cohesion = math.log2(count / total / math.prod(counts[unit,] / total for unit in gram)) / len(gram)
            expected["".join(gram)] = [count, len(contexts[gram]), *sides, cohesion]
    assert sorted(table.strings.tolist()) == sorted(expected)
    found = np.stack([table[name] for name in ("count", "contexts", "left_entropy", "right_entropy", "cohesion")], 1)
    np.testing.assert_allclose(found, [expected[word] for word in table.strings.tolist()], atol=1e-6)


@pytest.mark.parametrize(("seed", "support", "low_frequency"), [(0, 5, 2), (1, 5, None), (2, 20, 4), (3, 1, None)])
def test_apriori_sets(seed, support, low_frequency):
    lines = [line.replace("·", "") for line in random_lines(seed)]
    counts, _ = reference(lines, 5)
    level, expected = {gram for gram in counts if len(gram) == 1 and counts[gram] > support}, set()
    while level:
        joined = {gram for gram in counts if gram[:-1] in level and gram[1:] in level}
        level = {gram for gram in joined if counts[gram] > support}
        expected |= level | {gram for gram in joined if counts[gram] < (low_frequency or support + 1)}
    options = DiscoveryOptions(support=support, low_frequency=low_frequency, max_len=5)
    with open_engine(lines, options) as engine:
        found = apriori.candidates(Search(engine, options), 1)
    assert sorted(found.strings.tolist()) == sorted(map("".join, expected))


@pytest.mark.parametrize("rule", ["strict", "loose"])
def test_apriori_rules(rule):
    lines = ["记者林澈安报道", "街坊都认识林澈安", "林澈安每天都来", "他每天起来跑步"] * 2
    model = newwords.load()
    options = {"method": "apriori", "model": model, "support": 1, "model_words": False}

    def passes(word):
        for line in lines:
            if (start := line.find(word)) >= 0:
                gaps = model.cut_probabilities(line)[start : start + len(word) + 1]
                if min(gaps[0], gaps[-1]) > 0.5 and (rule == "loose" or max(gaps[1:-1]) < 0.5):
                    return True
        return False

    everything = {word.word for word in newwords.discover(lines, rule="none", **options)}
    kept = {word.word for word in newwords.discover(lines, rule=rule, **options)}
    assert kept == set(filter(passes, everything))
    assert "林澈安" in kept and kept < everything


def test_freedom_is_finite_and_close_to_the_published_formula():
    left, right = np.array([0.0, 2, 0, 9]), np.array([0.0, 2, 3, 3])
    smoothed = entropy.freedom(left, right)
    assert smoothed[0] == smoothed[2] == 0 and smoothed[1] == pytest.approx(math.log(4 * math.e**2 + 1))
    assert smoothed[3] == pytest.approx(math.log((9 * math.e**3 + 3 * math.e**9) / 6), abs=0.2)


def test_sums_do_not_hold_on_to_the_rows_that_they_came_from():
    first, sums = sum_by_key(np.arange(1000) % 2, np.ones((1000, 3), np.int64))
    assert first.tolist() == [0, 1] and sums.tolist() == [[500] * 3] * 2 and sums.base is None
