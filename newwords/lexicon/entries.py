"""What a CRF's lexicon records about a word, packed into one integer."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from newwords.compiled import step
from newwords.text.strings import Strings
from newwords.text.trie import union

# Each field is its shift and its mask.
COST = (0, 255)  # Minus the log of the word's probability, in eighths. 0 means that there is no word.
SPLITS = (8, 255)  # Bit k: the model's standard cuts the word after its character k.
TAG = (16, 31)  # The part of speech, as a position in TAGS.
COMMONNESS = (21, 7)
VERDICT = (24, 3)  # How surely the teacher takes the word, met alone, for one word. 0 if it was not asked.
CURATED = (26, 1)  # Whether a dictionary edited by people has it.
SEEN = (27, 7)  # What the first training text said of it (see `usage_grade`) ...
OWN = (30, 7)  # ... and what the text that the model was later tuned on said.
ENTRY_BITS = 33

TAGS = ["", "n", "nr", "nrt", "nrfg", "ns", "nt", "nz", "ng", "vn", *"vadbcfijlmpqrstuz", "vg", "zg"]
CORPUS_SIZE = 6e7  # What jieba's frequencies are out of.
FIELD_WEIGHT = 0.05
LONGEST_WORD = 9

Field = tuple[int, int]


@step
def read(entry: int, field: Field) -> int:
    return entry >> field[0] & field[1]


def field_of(entries: np.ndarray, field: Field) -> np.ndarray:
    return entries >> field[0] & field[1]


def with_field(entries: np.ndarray, field: Field, values: np.ndarray | int) -> np.ndarray:
    return entries & ~(field[1] << field[0]) | np.asarray(values, np.int64) << field[0]


def cost_of(frequencies: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(-8 * np.log(frequencies / CORPUS_SIZE)), 1, 255).astype(np.int64)


def general_frequency(counts: np.ndarray, corpus_size: int) -> np.ndarray:
    """From counts in a field's text. At their full rate, its words would beat jieba's commonest at every overlap."""
    return counts * FIELD_WEIGHT * CORPUS_SIZE / max(corpus_size, 1e5)


def cheapened(entries: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
    """Entries that are words of at least these frequencies; a frequency of 0 changes nothing."""
    old, new = field_of(entries, COST), cost_of(np.maximum(frequencies, 1e-3))
    return with_field(entries, COST, np.where((frequencies > 0) & ((old == 0) | (new < old)), new, old))


def usage_grade(as_word: np.ndarray, aligned: np.ndarray) -> np.ndarray:
    """Of the occurrences with a cut at both ends, how many were one word: 1 is hardly any, 4 to 6 nearly all."""
    grade = 1 + np.searchsorted([0.2, 0.5, 0.85], as_word / np.maximum(aligned, 1))
    return np.where(aligned == 0, 0, grade + (grade == 4) * np.searchsorted([1.5, 4.5], as_word))


def plain_entries(frequencies: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """From the columns of a jieba dictionary."""
    names, positions = np.unique(tags, return_inverse=True)
    coarse = [next(tag for tag in (name, name[:1], "") if tag in TAGS) for name in names.astype(str).tolist()]
    entries = with_field(cost_of(frequencies), TAG, np.array([TAGS.index(tag) for tag in coarse], int)[positions])
    return with_field(entries, COMMONNESS, 1 + np.searchsorted([3, 10, 50, 300, 2000, 20000], frequencies))


@dataclass(frozen=True)
class Lexicon:
    words: Strings  # Distinct, and spelt as the features see text.
    entries: np.ndarray

    def including(self, words: Strings) -> tuple["Lexicon", np.ndarray]:
        """This lexicon with empty entries for those of `words` that it lacks, and the position of each of `words`."""
        words, positions = union(self.words, words)
        return Lexicon(words, np.pad(self.entries, (0, len(words) - len(self.words)))), positions

    def no_longer_than(self, length: int) -> "Lexicon":
        short = np.flatnonzero(self.words.lengths <= length)
        return Lexicon(self.words[short], self.entries[short])

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Lexicon":
        words = Strings.from_arrays(arrays, "words")
        entries = np.zeros(len(words), np.int64)
        # Byte by byte, because like bytes compress well together.
        entries.view(np.uint8).reshape(-1, 8)[:, :5] = arrays["entries"].T
        return cls(words, entries & (1 << ENTRY_BITS) - 1)

    def to_arrays(self) -> dict[str, np.ndarray]:
        columns = self.entries.view(np.uint8).reshape(-1, 8)[:, :5].T
        return {**self.words.to_arrays("words"), "entries": np.ascontiguousarray(columns)}
