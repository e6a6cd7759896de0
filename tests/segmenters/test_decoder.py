"""The decoder and the linear scorer against enumeration."""

from itertools import product

import numpy as np
import pytest

from newwords.compiled import kernel
from newwords.segmenters.decoder import best_cuts, events_of, marginals, word_probability
from newwords.segmenters.linear import LANES, WEIGHT_STEP, lattice_of
from newwords.text.units import BREAK, CUT, FREE, JOIN


def events(cuts, gaps):
    """No event reaches across a break."""
    happened = events_of(np.array(cuts))
    happened[np.flatnonzero(gaps[1:] == BREAK), 2:] = 0
    return happened[:-1]


def case(seed):
    chance = np.random.default_rng(seed)
    size = chance.integers(1, 10)
    gaps = np.array([BREAK, *chance.choice([JOIN, FREE, FREE, FREE, FREE, CUT, BREAK], size - 1), BREAK], np.uint8)
    lattice = chance.normal(0, 2, (size + 1, 4)).astype(np.float32)
    paths = list(product(*({JOIN: [0], FREE: [0, 1]}.get(gap, [1]) for gap in gaps.tolist())))
    weights = np.exp([np.sum(events(path, gaps) * lattice[:-1], dtype=np.float64) for path in paths])
    return lattice, gaps, paths, weights / weights.sum()


@kernel
def span_probability(table, start, end):
    return word_probability(table, start, end)


@pytest.mark.parametrize("seed", range(80))
def test_best_path_and_marginals(seed):
    lattice, gaps, paths, shares = case(seed)
    assert tuple(best_cuts(lattice, gaps)) == paths[shares.argmax()]
    table = marginals(lattice, gaps)
    expected = sum(share * events(path, gaps) for path, share in zip(paths, shares, strict=True))
    np.testing.assert_allclose(table[:-1], expected, atol=1e-5)
    for start, end in product(range(len(gaps)), repeat=2):
        if start < end and BREAK not in gaps[start + 1 : end]:
            whole = [path[start] and path[end] and not any(path[start + 1 : end]) for path in paths]
            assert span_probability(table, start, end) == pytest.approx(shares @ whole, abs=1e-4)


def test_extreme_scores_give_finite_probabilities():
    lattice = np.random.default_rng(0).choice([-500, 500], (5001, 4)).astype(np.float32)
    gaps = np.array([BREAK, *[FREE] * 4999, BREAK], np.uint8)
    table = marginals(lattice, gaps)
    assert ((table >= 0) & (table < 1.001)).all()


@pytest.mark.parametrize("seed", range(10))
def test_packed_sums_equal_plain_ones(seed):
    chance = np.random.default_rng(seed)
    weights = chance.integers(-127, 128, (50, len(LANES))).astype(np.int8)
    rows = chance.integers(0, 50, (30, 18)).astype(np.uint32)
    gaps = np.array([BREAK, *chance.choice([FREE, FREE, FREE, BREAK], 29), BREAK], np.uint8)
    stretch, expected = np.cumsum(gaps == BREAK), np.zeros((31, 4))
    for i, (lane, (offset, event)) in product(range(30), enumerate(LANES)):
        if 0 <= i + offset < 30 and stretch[i + offset] == stretch[i]:
            expected[i + offset, event] += weights[rows[i], lane].sum() * WEIGHT_STEP
    np.testing.assert_array_equal(lattice_of(rows, gaps, weights), expected)
