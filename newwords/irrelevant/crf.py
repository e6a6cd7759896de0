"""The CRF for irrelevant phrases: the segmenter's decoder, with a cut standing for a character outside any phrase."""

import numpy as np

from newwords.compiled import kernel
from newwords.irrelevant.phrases import TRUSTED, WHOLE_CLAUSE, Matches, setting_of
from newwords.irrelevant.sentences import Sentences, runs_of
from newwords.segmenters.decoder import CUT_HERE, best_cuts, marginals
from newwords.segmenters.linear import lattice_of

#: Deleting content is worse than leaving chatter, so a phrase's characters must on average be this likely to be in
#: one. More is asked of a part of a clause, where a mistake garbles what remains, unless it is a trusted phrase.
CONFIDENCE, PART_CONFIDENCE = 0.8, 0.99


@kernel
def _are_confident(runs: np.ndarray, events: np.ndarray, symbols: np.ndarray, matches: Matches) -> np.ndarray:
    starts, ends, _, grades = matches
    confident, match = np.empty(len(runs), np.bool_), 0
    for run in range(len(runs)):
        start, end, outside = runs[run, 0], runs[run, 1], 0.0
        for i in range(start, end):
            outside += events[i, CUT_HERE]
        safe = setting_of(symbols, start, end) == WHOLE_CLAUSE
        while match < len(starts) and starts[match] <= start:
            safe |= starts[match] == start and ends[match] == end and grades[match] == TRUSTED
            match += 1
        confident[run] = 1 - outside / (end - start) >= (CONFIDENCE if safe else PART_CONFIDENCE)
    return confident


def confident_runs(text: Sentences, rows: np.ndarray, weights: np.ndarray, matches: Matches) -> np.ndarray:
    """The phrases of the best path that are likely enough, as `runs_of` gives them."""
    lattice = lattice_of(rows, text.gaps, weights)
    runs = runs_of(~best_cuts(lattice, text.gaps))
    return runs[_are_confident(runs, marginals(lattice, text.gaps), text.symbols, matches)] if len(runs) else runs
