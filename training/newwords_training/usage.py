"""What labelled text says about each word of a lexicon."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from newwords.lexicon import entries as fields
from newwords.lexicon.entries import LONGEST_WORD, Field, Lexicon, field_of, with_field
from newwords.segmenters.features import as_symbols
from newwords.text.characters import HAN, classes_of
from newwords.text.strings import Strings, offsets_of
from newwords.text.trie import Trie
from newwords_training.segmented import Labelled

ALIGNED, WHOLE, FIRST_SPLIT = range(3)


class Usage:
    """Adds the text's words to `lexicon`, and records in `field` how the text treats each entry."""

    def __init__(self, lexicon: Lexicon, text: Labelled, field: Field) -> None:
        self.field, self.size = field, len(text.batch.codes)
        self.cuts = cuts = text.cuts > 0.5
        symbols = as_symbols(Strings(text.batch.codes, np.array([0, self.size]))).codes
        edges = np.flatnonzero(cuts)
        han = np.diff(offsets_of(classes_of(text.batch.codes) == HAN)[edges])
        chosen = (han > 0) & (np.diff(edges) <= LONGEST_WORD)
        self.lexicon, _ = lexicon.including(Strings.from_spans(symbols, edges[:-1][chosen], edges[1:][chosen]))
        starts, ends, numbers = Trie.numbered(self.lexicon.words).matches(symbols, text.batch.gaps)
        aligned = cuts[starts] & cuts[ends]
        self.starts, self.ends = starts[aligned], ends[aligned]
        self.touched, self.words = np.unique(numbers[aligned] - 1, return_inverse=True)
        self.totals = self._counts(slice(None))

    def _counts(self, occurrences: slice) -> np.ndarray:
        starts, ends, words = self.starts[occurrences], self.ends[occurrences], self.words[occurrences]
        splits = [self.cuts[np.minimum(starts + k, ends)] & (starts + k < ends) for k in range(1, LONGEST_WORD)]
        marks = [np.ones(len(words), np.bool_), ~np.any(splits, 0), *splits]
        return np.array([np.bincount(words[marked], minlength=len(self.touched)) for marked in marks])

    def _entries(self, counts: np.ndarray) -> np.ndarray:
        entries = fields.cheapened(
            self.lexicon.entries[self.touched], fields.general_frequency(counts[WHOLE], self.size)
        )
        mostly_split = 2 * counts[FIRST_SPLIT:] > counts[ALIGNED]
        splits = (mostly_split << np.arange(LONGEST_WORD - 1)[:, None]).sum(0)
        graded = with_field(entries, self.field, fields.usage_grade(counts[WHOLE], counts[ALIGNED]))
        informed = (counts[ALIGNED] > 0) & (field_of(entries, fields.COST) > 0)
        return np.where(informed, with_field(graded, fields.SPLITS, splits), entries)

    def learned(self) -> Lexicon:
        entries = self.lexicon.entries.copy()
        entries[self.touched] = self._entries(self.totals)
        return Lexicon(self.lexicon.words, entries)

    def folds(self, edges: list[int]) -> Iterator[tuple[int, int, np.ndarray]]:
        """For each part of the text between `edges`, the entries of `touched` as the other parts alone give them.

        Features made so show the model how often a lexicon lacks a word, or is wrong, on text that it has not seen.
        """
        for start, end in pairwise(edges):
            inside = slice(*np.searchsorted(self.starts, [start, end]))
            yield start, end, self._entries(self.totals - self._counts(inside))
