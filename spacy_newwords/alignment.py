"""Which old token each new one takes after, and the annotations that follow from that."""

import numpy as np

from spacy_newwords.doc_batch import (
    BEGINS,
    DEP,
    ENT_IOB,
    ENT_TYPE,
    HEAD,
    IDX,
    INSIDE,
    LEMMA,
    LENGTH,
    NORM,
    SENT_START,
)

NO_SENTENCE_START = np.int64(-1).astype(np.uint64)


def _depths(heads: np.ndarray) -> np.ndarray:
    """Each token's distance from its root, by doubling, which ends even if the heads form a cycle."""
    depths = (heads != np.arange(len(heads))).astype(np.int64)
    for _ in range(len(heads).bit_length()):
        depths, heads = depths + depths[heads], heads[heads]
    return depths


def _best(groups: np.ndarray, *merits: np.ndarray) -> np.ndarray:
    """For each group in turn, the position of its best member. Ties go to the last, where Chinese has its heads."""
    order = np.lexsort((*reversed(merits), groups))
    return order[np.append(np.diff(groups[order]) != 0, True)]


class Alignment:
    """Between the old tokens of one Doc, as rows of a DocBatch, and new tokens of the same text.

    Each old token has an `heir`, the new token that holds most of it. Each new token has a `model`: of the old tokens
    whose heir it is, the nearest to the root; or, if it is a mere offcut, the one it shares most text with.
    """

    def __init__(self, rows: np.ndarray, new_starts: np.ndarray, new_ends: np.ndarray) -> None:
        self._rows = rows
        self.old_starts, self.new_starts = rows[:, IDX].astype(np.int64), new_starts
        old_ends = self.old_starts + rows[:, LENGTH].astype(np.int64)
        self._heads = np.arange(len(rows)) + rows[:, HEAD].astype(np.int64)

        pieces = np.union1d(self.old_starts, new_starts)
        #: Every pair of an old and a new token that share text.
        self.overlap_old = old = np.searchsorted(self.old_starts, pieces, "right") - 1
        self.overlap_new = new = np.searchsorted(new_starts, pieces, "right") - 1
        shared = np.minimum(old_ends[old], new_ends[new]) - pieces
        self.heir = new[_best(old, shared)]
        inherits = self.heir[old] == new
        chosen = _best(new, inherits, -_depths(self._heads)[old] * inherits, shared)
        self.model, self._offcut = old[chosen], ~inherits[chosen]
        self.kept = (self.old_starts[self.model] == new_starts) & (old_ends[self.model] == new_ends)
        #: For each edge between old tokens that is still an edge, its new number.
        self.edge = np.append(np.searchsorted(new_starts, self.old_starts), len(new_starts))

    def annotations(self, orths: np.ndarray, offcut_label: int, has_sentences: bool) -> np.ndarray:
        """Rows for the new tokens, whose texts have the hashes `orths`. Only the columns from NORM on are right."""
        rows, recut = self._rows[self.model], ~self.kept
        rows[recut, NORM] = 0
        rows[:, LEMMA] = np.where(recut & (rows[:, LEMMA] != 0), orths, rows[:, LEMMA])

        # A model's head is nearer the root than the model, and so is the model of that head's heir: there is no cycle.
        heads = self.heir[np.where(self._offcut, self.model, self._heads[self.model])]
        parsed = (rows[:, DEP] != 0) | (rows[:, HEAD] != 0)
        rows[:, HEAD] = np.where(parsed, heads - np.arange(len(rows)), 0).astype(np.uint64)
        rows[self._offcut & (rows[:, DEP] != 0), DEP] = offcut_label

        # Sentences and entities are marked on their first tokens, so these go by where a token starts.
        opening = np.searchsorted(self.old_starts, self.new_starts, "right") - 1
        midway = self.old_starts[opening] != self.new_starts
        rows[:, SENT_START], rows[:, ENT_IOB:] = self._rows[opening, SENT_START], self._rows[opening, ENT_IOB:]
        rows[midway & (rows[:, SENT_START] != 0), SENT_START] = NO_SENTENCE_START if has_sentences else 0
        rows[midway & (rows[:, ENT_IOB] == BEGINS) & (rows[:, ENT_TYPE] != 0), ENT_IOB] = INSIDE
        return rows
