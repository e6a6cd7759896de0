"""The decoder that every model shares: best path and marginals of a B/M/E/S chain, under the gaps' constraints.

A lattice has a row for each gap and four columns, the scores of four events that start at that gap. Any emissions and
transitions over B/M/E/S can be written this way, and the marginals come back in the same layout.
"""

from typing import Any

import numpy as np

from newwords.compiled import kernel, step
from newwords.text.units import CUT, JOIN, stretch_end

# A cut (B or S); a word of one character (S); a word of two (B, E); two words of one character (S, S).
CUT_HERE, SINGLE, PAIR, SINGLES = range(4)
B, M, E, S = range(4)
IMPOSSIBLE = np.float32(-1e30)
LARGEST_SCORE = np.float32(60)


@kernel
def best_cuts(lattice: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """Whether the best path cuts at each gap."""
    size = len(gaps) - 1
    cuts = np.ones(size + 1, np.bool_)
    choices = np.empty(size + 1, np.uint8)  # Bit t: tag t came from the second of its two possible predecessors.
    zero = np.float32(0)
    start = 0
    while start < size:
        end = stretch_end(gaps, start)
        b, m, e, s = zero, IMPOSSIBLE, IMPOSSIBLE, lattice[start, SINGLE]
        for i in range(start + 1, end):
            paired, repeated = b + lattice[i - 1, PAIR], s + lattice[i - 1, SINGLES]
            choices[i] = (s > e) << B | (m > b) << M | (m > paired) << E | (repeated > e) << S
            cut = IMPOSSIBLE if gaps[i] == JOIN else lattice[i, CUT_HERE]
            join = IMPOSSIBLE if gaps[i] >= CUT else zero
            single = cut + lattice[i, SINGLE]
            b, m, e, s = max(e, s) + cut, max(b, m) + join, max(paired, m) + join, max(e, repeated) + single
        # A tag is the pair of decisions around a character, so each choice gives the decision one gap further back.
        before, after = np.int64(s > e), 1
        for i in range(end - 1, start, -1):
            cuts[i] = before
            tag = (S if after else B) if before else (E if after else M)
            second = choices[i] >> tag & 1
            before, after = (second if before else 1 - second), before
        start = end
    return cuts


@step
def _weight(score: Any) -> float:
    return 1.0 if score == 0 else np.float64(np.exp(min(max(score, -LARGEST_SCORE), LARGEST_SCORE)))


@step
def stretch_marginals(
    lattice: np.ndarray, gaps: np.ndarray, start: int, end: int, work: np.ndarray, out: np.ndarray
) -> None:
    """Forward and backward over one stretch. `work` has eight columns, and a row for each of its characters."""
    b, m, e, s = 0.0, 0.0, 1.0, 0.0
    pair = singles = 1.0
    for i in range(start, end):
        row = i - start
        cut = 0.0 if gaps[i] == JOIN else 1.0 if gaps[i] >= CUT else _weight(lattice[i, CUT_HERE])
        join = 0.0 if gaps[i] >= CUT else 1.0
        single = _weight(lattice[i, SINGLE])
        b, m, e, s = (e + s) * cut, (b + m) * join, (b * pair + m) * join, (e + s * singles) * cut * single
        scale = 1 / (b + m + e + s)
        b, m, e, s = b * scale, m * scale, e * scale, s * scale
        pair, singles = _weight(lattice[i, PAIR]), _weight(lattice[i, SINGLES])
        work[row, 0], work[row, 1], work[row, 2], work[row, 3] = b, s, cut * scale, join * scale
        work[row, 4], work[row, 5], work[row, 6] = single, pair, singles
    # From here on b, m, e and s are the weights of all that follows, entering the next character with that tag.
    b, m, e, s = 1 / (e + s), 0.0, 0.0, 0.0
    for i in range(end - 1, start - 1, -1):
        row = i - start
        as_pair, as_singles = work[row, 5] * e, work[row, 6] * s
        after_b, after_m, after_e, after_s = m + as_pair, m + e, b + s, b + as_singles
        out[i, CUT_HERE] = work[row, 0] * after_b + work[row, 1] * after_s
        out[i, SINGLE] = work[row, 1] * after_s
        out[i, PAIR] = work[row, 0] * as_pair
        out[i, SINGLES] = work[row, 1] * as_singles
        cut, join = work[row, 2], work[row, 3]
        b, m, e, s = after_b * cut, after_m * join, after_e * join, after_s * cut * work[row, 4]


@kernel
def marginals(lattice: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The probability of each event of the lattice."""
    size = len(gaps) - 1
    out = np.zeros((size + 1, 4), np.float32)
    work = np.empty((size, 8), np.float64)  # Only as much as the longest stretch is ever touched.
    start = 0
    while start < size:
        end = stretch_end(gaps, start)
        stretch_marginals(lattice, gaps, start, end, work, out)
        start = end
    out[size, CUT_HERE] = 1
    return out


@step
def word_probability(events: np.ndarray, start: int, end: int) -> float:
    """From marginals, the probability that exactly this span is a word."""
    if end - start <= 2:
        return np.float64(events[start, SINGLE if end - start == 1 else PAIR])
    still_open = np.float64(events[start, CUT_HERE] - events[start, SINGLE] - events[start, PAIR])
    for i in range(start + 1, end - 1):
        middle = 1.0 - events[i, CUT_HERE] - events[i + 1, CUT_HERE] + events[i, SINGLE]
        middle_then_end = np.float64(events[i + 2, CUT_HERE] - events[i + 1, SINGLE] - events[i, PAIR])
        closes = min(max(middle_then_end / max(middle, 1e-7), 0.0), 1.0)
        still_open *= closes if i == end - 2 else 1 - closes
    return max(still_open, 0.0)


def events_of(cuts: np.ndarray) -> np.ndarray:
    """The marginals of known cuts, or of independent cut probabilities."""
    here = cuts.astype(np.float32)
    second, third = np.append(here[1:], 0), np.append(here[2:], [0, 0])[: len(here)]
    return np.stack([here, here * second, here * (1 - second) * third, here * second * third], 1).astype(np.float32)
