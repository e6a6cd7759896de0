"""The CRF for irrelevant phrases: the segmenter's decoder, with a cut standing for a character outside any phrase."""

import numpy as np

from newwords.irrelevant.sentences import runs_of
from newwords.segmenters.decoder import CUT_HERE, best_cuts, marginals
from newwords.segmenters.linear import lattice_of

#: Deleting content is worse than leaving chatter, so a phrase's characters must on average be this likely to be in one.
CONFIDENCE = 0.7


def confident_runs(rows: np.ndarray, gaps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The phrases of the best path that are likely enough, as `runs_of` gives them."""
    lattice = lattice_of(rows, gaps, weights)
    runs = runs_of(~best_cuts(lattice, gaps))
    if not len(runs):
        return runs
    outside = np.add.reduceat(marginals(lattice, gaps)[:, CUT_HERE], runs.ravel())[::2]
    return runs[outside <= (1 - CONFIDENCE) * (runs[:, 1] - runs[:, 0])]
