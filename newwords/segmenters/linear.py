"""From features to a lattice. A feature is a row of eight weights, one for each event near its character."""

import numpy as np

from newwords.compiled import kernel, step
from newwords.segmenters.decoder import CUT_HERE, PAIR, SINGLE
from newwords.text.units import stretch_end

# What each weight scores: how many gaps from the feature's character, and which event.
LANES = (
    (-1, CUT_HERE), (0, CUT_HERE), (1, CUT_HERE), (2, CUT_HERE), (-1, SINGLE), (0, SINGLE), (1, SINGLE), (-1, PAIR),
)  # fmt: skip
# Stored weights are bytes, in these steps. Row 0 is all zeros, and stands for a feature that is absent.
WEIGHT_STEP = 1 / 32
EVEN_BYTES, SIGN_BITS = 0x00FF00FF00FF00FF, ~0x7F7F7F7F7F7F7F7F


@step
def spread(sums: tuple[float, ...] | np.ndarray, i: int, start: int, end: int, lattice: np.ndarray) -> None:
    """Add a character's summed weights, in the order of LANES, to the events of its stretch."""
    lattice[i, CUT_HERE] += sums[1]
    lattice[i, SINGLE] += sums[5]
    if i > start:
        lattice[i - 1, CUT_HERE] += sums[0]
        lattice[i - 1, SINGLE] += sums[4]
        lattice[i - 1, PAIR] += sums[7]
    if i + 1 < end:
        lattice[i + 1, CUT_HERE] += sums[2]
        lattice[i + 1, SINGLE] += sums[6]
    if i + 2 < end:
        lattice[i + 2, CUT_HERE] += sums[3]


@step
def _lanes(even: int, odd: int, place: int, offset: int) -> tuple[float, float]:
    first, second = (even >> place & 0xFFFF) - offset, (odd >> place & 0xFFFF) - offset
    return np.float32(first) * np.float32(WEIGHT_STEP), np.float32(second) * np.float32(WEIGHT_STEP)  # type: ignore


@kernel
def lattice_of(rows: np.ndarray, gaps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`rows` holds, for each character, the uint32 row of each of its features in the stored `weights`."""
    lattice = np.zeros((len(gaps), 4), np.float32)
    # A row is one 64-bit word. With 128 added to each byte, four lanes at a time can be summed in 16 bits each.
    words, offset = weights.view(np.int64), 128 * rows.shape[1]
    start = 0
    while start < len(rows):
        end = stretch_end(gaps, start)
        for i in range(start, end):
            even = odd = 0
            for template in range(rows.shape[1]):
                word = words[rows[i, template], 0] ^ SIGN_BITS
                even, odd = even + (word & EVEN_BYTES), odd + (word >> 8 & EVEN_BYTES)
            (w0, w1), (w2, w3) = _lanes(even, odd, 0, offset), _lanes(even, odd, 16, offset)
            (w4, w5), (w6, w7) = _lanes(even, odd, 32, offset), _lanes(even, odd, 48, offset)
            spread((w0, w1, w2, w3, w4, w5, w6, w7), i, start, end, lattice)
        start = end
    return lattice


def quantised(weights: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(weights / WEIGHT_STEP), -127, 127).astype(np.int8)
