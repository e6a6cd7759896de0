"""Where the corrector may cut a Doc, and where it does."""

from dataclasses import dataclass

import numpy as np

from newwords.compiled import kernel
from newwords.segmenters.segmenter import Segmenter
from newwords.text.characters import NEWLINE, SPACE, classes_of
from newwords.text.strings import offsets_of
from newwords.text.units import BREAK, CUT, JOIN
from spacy_newwords.doc_batch import BEGINS, ENT_IOB, ENT_TYPE, INSIDE, SENT_START, DocBatch
from spacy_newwords.references import span_edges

# What a character is to a Doc: part of a token, the first of one, or the space after one.
WITHIN, FIRST, TRAILING = range(3)


@dataclass(frozen=True)
class Tokens:
    """New tokens for a DocBatch, as offsets into its text. Those of Doc i run from ``bounds[i]``."""

    starts: np.ndarray
    ends: np.ndarray
    spaced: np.ndarray
    bounds: np.ndarray


def _pinned(docs: DocBatch) -> np.ndarray:
    """Whether each token starts a sentence, or starts or follows an entity or a span."""
    pinned = np.append(docs.rows[:, SENT_START] == 1, True)
    iob, label = docs.rows[:, ENT_IOB], docs.rows[:, ENT_TYPE]
    alike = (iob[1:] == iob[:-1]) & (label[1:] == label[:-1]) & ((iob[1:] != BEGINS) | (label[1:] == 0))
    pinned[1:-1] |= (iob[1:] != INSIDE) & ~alike
    for doc, first in zip(docs.docs, docs.bounds.tolist(), strict=False):
        if doc.user_data or doc.spans.data:
            pinned[[first + edge for edge in span_edges(doc)]] = True
    return pinned[:-1]


@kernel
def _roles(cuts: np.ndarray, white: np.ndarray, old: np.ndarray) -> np.ndarray:
    """White space stays as the tokenizer laid it out, unless it is now inside a word."""
    roles = cuts.astype(np.uint8)
    start = 0
    while start < len(white):
        end = start
        while end < len(white) and white[end]:
            end += 1
        if end > start and cuts[start : end + 1].any():
            roles[start : end + 1] = old[start : end + 1]
        start = end + 1
    return roles


def recut(docs: DocBatch, segmenter: Segmenter, given: np.ndarray) -> Tokens:
    """The segmenter's tokens. `given` says which of `docs.words` the user gave the tokenizer."""
    batch, starts, ends = docs.batch, docs.starts, docs.ends
    classes = classes_of(batch.codes)
    white = (classes == SPACE) | (classes == NEWLINE)
    white_before = offsets_of(white)
    blanks = white_before[ends] - white_before[starts]
    # No tokenizer puts white space in a word unasked. A given word that cuts a unit, as in h/app/y, is a false match.
    whole = (blanks > 0) & (blanks < ends - starts)
    whole |= given[docs.word_of_token] & (batch.gaps[starts] != JOIN) & (batch.gaps[ends] != JOIN)

    must_cut = np.zeros(len(batch.gaps), np.bool_)
    must_cut[starts[_pinned(docs) | whole]] = must_cut[ends[whole]] = True
    depth = np.zeros(len(batch.gaps), np.int8)
    depth[starts[whole] + 1] += 1
    depth[ends[whole]] -= 1
    must_join = np.cumsum(depth, dtype=np.int8) > 0
    gaps, unbroken = batch.gaps.copy(), batch.gaps != BREAK
    gaps[must_cut & unbroken], gaps[must_join & unbroken] = CUT, JOIN
    # A forced word overrules the gaps, so they are imposed again.
    cuts = (segmenter.cuts(batch.codes, gaps, docs.cuts) | must_cut) & ~must_join

    # The newline after each text is a token for the moment, so that each token ends where the next begins.
    old = np.full(len(gaps), WITHIN, np.uint8)
    old[starts] = old[batch.ends] = old[-1] = FIRST
    old[ends[docs.spaced]] = TRAILING
    roles = _roles(cuts, white, old)
    edges = np.flatnonzero(roles == FIRST)
    real = np.ones(len(edges) - 1, np.bool_)
    real[np.searchsorted(edges, batch.ends)] = False
    new_starts, following = edges[:-1][real], edges[1:][real]
    spaced = roles[following - 1] == TRAILING
    return Tokens(new_starts, following - spaced, spaced, np.append(0, np.searchsorted(new_starts, batch.ends)))
