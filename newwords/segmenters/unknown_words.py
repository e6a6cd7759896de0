"""The words that a model is sure of and the lexicon lacks, from one text alone."""

import numpy as np

from newwords.compiled import kernel
from newwords.lexicon.known import is_new
from newwords.segmenters.decoder import word_probability
from newwords.segmenters.segmenter import Segmenter
from newwords.text.batch import Batch
from newwords.text.characters import HAN, classes_of
from newwords.text.strings import Strings, offsets_of

CONFIDENT = 0.8


@kernel
def _probabilities(events: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    probabilities = np.empty(len(starts), np.float64)
    for i in range(len(starts)):
        probabilities[i] = min(word_probability(events, starts[i], ends[i]), 1.0)
    return probabilities


def unknown_words(
    segmenter: Segmenter, batch: Batch, cuts: np.ndarray | None = None, *, threshold: float = CONFIDENT
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The starts, ends and probabilities of the Chinese words that jieba's dictionary lacks, numerals aside.

    `cuts` are the segmenter's own for this batch, if the caller has them.
    """
    segmenter = segmenter.remembering()
    edges = np.flatnonzero(segmenter.cuts(batch.codes, batch.gaps) if cuts is None else cuts)
    han = np.diff(offsets_of(classes_of(batch.codes) == HAN)[edges])
    chosen = np.flatnonzero((np.diff(edges) > 1) & (han > 0))
    words = Strings.from_spans(batch.codes, edges[chosen], edges[chosen + 1])
    chosen = chosen[is_new(words)]
    starts, ends = edges[chosen], edges[chosen + 1]
    if not len(chosen):
        return starts, ends, np.zeros(0)
    probabilities = _probabilities(segmenter.marginals(batch.codes, batch.gaps), starts, ends)
    confident = probabilities >= threshold
    return starts[confident], ends[confident], probabilities[confident].round(4)
