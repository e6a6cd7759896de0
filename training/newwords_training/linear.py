"""Fitting the weights of a linear model to cut probabilities, by AdaGrad on the CRF's likelihood."""

from dataclasses import dataclass

import numpy as np

from newwords.compiled import kernel
from newwords.segmenters.decoder import PAIR, events_of, stretch_marginals
from newwords.segmenters.linear import LANES, WEIGHT_STEP, quantised, spread
from newwords.text.trie import scatter
from newwords.text.units import BREAK
from newwords_training.checkpoint import State
from newwords_training.segmented import reachable

LARGEST_WEIGHT = 127 * WEIGHT_STEP
NEGLIGIBLE_GRADIENT = 1e-5


@dataclass(frozen=True, kw_only=True)
class Schedule:
    rate: float
    #: Each epoch's rate is this much of the one before.
    decay: float
    #: Where AdaGrad's sums start. More makes the first steps on a rare feature smaller.
    caution: float
    #: For each template, the chance that it is hidden from a character.
    dropout: np.ndarray


@kernel
def _epoch(
    rows: np.ndarray,
    gaps: np.ndarray,
    targets: np.ndarray,
    stretches: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    rate: float,
    dropout: np.ndarray,
    seed: int,
    longest: int,
) -> None:
    kept = np.empty((longest, rows.shape[1]), np.uint32)
    lattice, events = np.empty((longest, 4), np.float32), np.empty((longest, 4), np.float32)
    sums, gradient = np.empty(len(LANES), np.float32), np.empty(len(LANES), np.float32)
    work = np.empty((longest, 8), np.float64)
    for stretch in range(len(stretches)):
        start, size = stretches[stretch, 0], stretches[stretch, 1]
        for i in range(size):
            # One draw for all the templates of a character: what is new to one n-gram is mostly new to longer ones.
            draw = scatter(scatter(seed + start + i, 1 << 31) + seed, 1 << 20) / (1 << 20)
            for template in range(rows.shape[1]):
                kept[i, template] = rows[start + i, template] if draw >= dropout[template] else 0
            for event in range(4):
                lattice[i, event] = 0
        for i in range(size):
            for lane in range(len(LANES)):
                total = np.float32(0)
                for template in range(rows.shape[1]):
                    total += weights[kept[i, template], lane]
                sums[lane] = total
            spread(sums, i, 0, size, lattice)
        stretch_marginals(lattice, gaps[start:], 0, size, work, events)
        for i in range(size):
            norm = np.float32(0)
            for lane, (offset, event) in enumerate(LANES):
                inside = 0 <= i + offset < size
                gradient[lane] = events[i + offset, event] - targets[start + i + offset, event] if inside else 0
                norm += gradient[lane] * gradient[lane]
            for template in range(rows.shape[1] if norm > NEGLIGIBLE_GRADIENT else 0):
                row = kept[i, template]
                if row:
                    squares[row] += norm
                    stride = np.float32(rate) / np.sqrt(squares[row])
                    for lane in range(len(LANES)):
                        moved = weights[row, lane] - stride * gradient[lane]
                        weights[row, lane] = min(max(moved, np.float32(-LARGEST_WEIGHT)), np.float32(LARGEST_WEIGHT))


class LinearWeights:
    """The trainable part of a linear model. `rows` are as for `lattice_of`; `cuts` are booleans or probabilities."""

    def __init__(
        self, rows: np.ndarray, gaps: np.ndarray, cuts: np.ndarray, start_from: np.ndarray, schedule: Schedule
    ) -> None:
        self.gaps, self.schedule, self.start_from = gaps, schedule, start_from
        self.targets = events_of(reachable(cuts, gaps))
        breaks = np.flatnonzero(gaps == BREAK)
        self.targets[breaks[1:] - 1, PAIR:] = 0
        self.stretches = np.stack([breaks[:-1], np.diff(breaks)], 1)[np.diff(breaks) > 1]
        # Only the rows that occur are worked on.
        occurs = np.zeros(len(start_from), np.bool_)
        occurs[rows] = occurs[0] = True
        self.used = np.flatnonzero(occurs)
        self.rows = (np.cumsum(occurs, dtype=np.uint32) - np.uint32(1))[rows]
        self.weights = start_from[self.used] * np.float32(WEIGHT_STEP)
        self.squares = np.full(len(self.used), schedule.caution, np.float32)

    def train_epoch(self, epoch: int, random: np.random.Generator) -> None:
        stretches = self.stretches[random.permutation(len(self.stretches))]
        rate, seed = self.schedule.rate * self.schedule.decay**epoch, int(random.integers(1 << 40))
        arrays = (self.rows, self.gaps, self.targets, stretches, self.weights, self.squares)
        _epoch(*arrays, rate, self.schedule.dropout, seed, int(stretches[:, 1].max(initial=1)))

    def stored_weights(self) -> np.ndarray:
        weights = self.start_from.copy()
        weights[self.used] = quantised(self.weights)
        return weights

    def state(self) -> State:
        return {"weights": self.weights.copy(), "squares": self.squares.copy()}

    def restore(self, state: State) -> None:
        self.weights, self.squares = state["weights"].copy(), state["squares"].copy()
