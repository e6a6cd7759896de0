"""Settling a model's doubts from the field's own text, one pair of characters at a time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from newwords.segmenters.corrector import Corrector
from newwords.segmenters.crf import Crf
from newwords.segmenters.decoder import CUT_HERE
from newwords.segmenters.segmenter import Segmenter, open_segmenter
from newwords.text.batch import Batch
from newwords.text.characters import FOLD_MASK, HAN, classes_of, fold_codes
from newwords.text.strings import Strings

# In log odds of a cut: the weight of how the model cuts the pair elsewhere, and of how freely the pair moves as one.
CONSISTENCY, FREEDOM = 5.6, 0.6
# Of p(1 - p), summed over a pair's occurrences. Leaning on a pair that is in no doubt here only harms other text.
LEAST_DOUBT = 0.1


def pair_leanings(model: Segmenter, lines: Sequence[str]) -> tuple[Strings, np.ndarray]:
    """The folded pairs of Han characters that the model is unsure of, and what to add to the score of cutting each."""
    batch = Batch(["", *lines])
    codes, han = fold_codes(batch.codes).astype(np.int64), classes_of(batch.codes) == HAN
    gaps = np.flatnonzero(han[:-1] & han[1:]) + 1
    keys, pairs, counts = np.unique(codes[gaps - 1] << 21 | codes[gaps], return_inverse=True, return_counts=True)
    cut = model.marginals(batch.codes, batch.gaps)[gaps, CUT_HERE]
    doubt = np.bincount(pairs, cut * (1 - cut))
    if not (chosen := doubt > LEAST_DOUBT).any():
        return Strings.of([]), np.zeros(0)
    consistency = (np.bincount(pairs, cut) / counts - 0.5) * (counts - 1) / (counts + 1)
    # A word has more different neighbours, on its poorer side, than two characters that meet by chance.
    variety = np.minimum(*(np.bincount(np.unique(pairs << 21 | codes[at]) >> 21) for at in (gaps - 2, gaps + 1)))
    characters = np.column_stack([keys >> 21, keys & FOLD_MASK])
    by_chance = np.bincount(codes)[characters].prod(1) / han.sum()
    freedom = np.log(variety / (by_chance / 2 + 1))
    freedom -= np.average(freedom[chosen], weights=doubt[chosen])  # So that words get neither longer nor shorter.
    strings = Strings(characters[chosen].astype(np.uint32).ravel(), 2 * np.arange(chosen.sum() + 1))
    return strings, (CONSISTENCY * consistency - FREEDOM * freedom)[chosen]


def leaning_on(model: Segmenter, lines: Sequence[str]) -> Segmenter:
    """A copy whose CRF has the leanings of this text. A kind of model with no CRF has nowhere to keep them."""
    if not isinstance(model, Crf | Corrector):
        return model
    stored, tables = model.stored(), model.tables.with_cut_scores(*pair_leanings(model, lines))
    return open_segmenter(replace(stored, files=stored.files | tables.to_files()))
