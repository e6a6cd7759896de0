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


@step
def add_stretch(rows: np.ndarray, weights: np.ndarray, scale: float, start: int, end: int, lattice: np.ndarray) -> None:
    """Written out lane by lane, in the order of LANES, so that the sums stay in registers."""
    for i in range(start, end):
        w0 = w1 = w2 = w3 = w4 = w5 = w6 = w7 = weights[0, 0] + weights[0, 0]
        for template in range(rows.shape[1]):
            row = rows[i, template]
            w0, w1, w2, w3 = w0 + weights[row, 0], w1 + weights[row, 1], w2 + weights[row, 2], w3 + weights[row, 3]
            w4, w5, w6, w7 = w4 + weights[row, 4], w5 + weights[row, 5], w6 + weights[row, 6], w7 + weights[row, 7]
        lattice[i, CUT_HERE] += w1 * scale
        lattice[i, SINGLE] += w5 * scale
        if i > start:
            lattice[i - 1, CUT_HERE] += w0 * scale
            lattice[i - 1, SINGLE] += w4 * scale
            lattice[i - 1, PAIR] += w7 * scale
        if i + 1 < end:
            lattice[i + 1, CUT_HERE] += w2 * scale
            lattice[i + 1, SINGLE] += w6 * scale
        if i + 2 < end:
            lattice[i + 2, CUT_HERE] += w3 * scale


@kernel
def lattice_of(rows: np.ndarray, gaps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`rows` holds, for each character, the uint32 row of each of its features in the stored `weights`."""
    lattice = np.zeros((len(gaps), 4), np.float32)
    start = 0
    while start < len(rows):
        end = stretch_end(gaps, start)
        add_stretch(rows, weights, np.float32(WEIGHT_STEP), start, end, lattice)
        start = end
    return lattice


def quantised(weights: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(weights / WEIGHT_STEP), -127, 127).astype(np.int8)
