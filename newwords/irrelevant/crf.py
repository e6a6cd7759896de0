"""The CRF for irrelevant phrases: the segmenter's decoder, with a cut standing for a character outside any phrase."""

import numpy as np

from newwords.irrelevant.phrases import Phrases
from newwords.irrelevant.sentences import LITERAL, Sentences, runs_of
from newwords.segmenters.decoder import CUT_HERE, best_cuts, marginals
from newwords.segmenters.linear import lattice_of

#: Deleting content is worse than leaving chatter, so a phrase's characters must on average be this likely to be in
#: one. More is asked of a part of a clause, where a mistake garbles what remains, unless it is a trusted phrase.
CONFIDENCE, PART_CONFIDENCE = 0.8, 0.99


def confident_runs(text: Sentences, rows: np.ndarray, weights: np.ndarray, phrases: Phrases) -> np.ndarray:
    """The phrases of the best path that are likely enough, as `runs_of` gives them."""
    lattice = lattice_of(rows, text.gaps, weights)
    runs = runs_of(~best_cuts(lattice, text.gaps))
    if not len(runs):
        return runs
    starts, ends = runs.T
    outside = np.add.reduceat(marginals(lattice, text.gaps)[:, CUT_HERE], runs.ravel())[::2] / (ends - starts)
    whole = (text.symbols[starts - 1] < LITERAL) & (text.symbols[ends] < LITERAL)
    return runs[1 - outside >= np.where(whole | phrases.trusted(text, runs), CONFIDENCE, PART_CONFIDENCE)]
