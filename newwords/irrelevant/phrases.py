"""The phrases that training text had, and how often each was chatter in each part of a clause."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newwords.compiled import kernel
from newwords.irrelevant.sentences import LITERAL, Sentences, runs_of
from newwords.text.strings import Strings
from newwords.text.trie import Trie, union

# An occurrence's setting is the sum of these.
OPENS_CLAUSE, CLOSES_CLAUSE = 1, 2
WHOLE_CLAUSE, SETTINGS = 3, 4
LONGEST_PHRASE = 20
#: An occurrence's grade is how many of these its log odds of being chatter exceed.
GRADE_STEPS = np.array([-3, -1.5, 0, 1.5, 3])
#: The grade of a phrase that was nearly always chatter in its setting.
TRUSTED = len(GRADE_STEPS)
#: The start, end, setting and grade of each occurrence, in order.
Matches = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Phrases:
    strings: Strings  # Of symbols.
    #: For each phrase and setting, how often it was content, and how often chatter or a part of it.
    counts: np.ndarray

    @classmethod
    def empty(cls) -> "Phrases":
        return cls(Strings.of([]), np.zeros((0, SETTINGS, 2), np.int32))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Phrases":
        phrases = cls(Strings.from_arrays(arrays, "phrases"), arrays["phrase_counts"])
        if phrases.counts.shape != (len(phrases.strings), SETTINGS, 2):
            raise ValueError("its phrases do not fit their counts")
        return phrases

    def to_arrays(self) -> dict[str, np.ndarray]:
        return self.strings.to_arrays("phrases") | {"phrase_counts": self.counts}

    def plus(self, text: Sentences, inside: np.ndarray, chosen: np.ndarray) -> "Phrases":
        """With the `chosen` units of this text counted too. `inside` marks the units of its phrases."""
        starts, ends = runs_of(inside & chosen).T
        short = ends - starts <= LONGEST_PHRASE
        strings, _ = union(self.strings, Strings.from_spans(text.symbols, starts[short], ends[short]))
        counts = np.zeros((len(strings), SETTINGS, 2), np.int32)
        counts[: len(self.counts)] = self.counts
        starts, ends, phrases, settings = _occurrences(Trie.numbered(strings), text)
        np.add.at(counts, (phrases, settings, (inside[starts] & inside[ends - 1]).astype(int)), chosen[starts])
        return Phrases(strings, counts)

    @cached_property
    def _trie(self) -> Trie:
        return Trie.numbered(self.strings)

    @cached_property
    def _grades(self) -> np.ndarray:
        overall = self.counts.sum(1, keepdims=True) + 0.5
        smoothed = self.counts + overall / overall.sum(2, keepdims=True)
        return np.searchsorted(GRADE_STEPS, np.log(smoothed[..., 1] / smoothed[..., 0]))

    def matches(self, text: Sentences) -> Matches:
        starts, ends, phrases, settings = _occurrences(self._trie, text)
        return starts, ends, settings, self._grades[phrases, settings]


@kernel
def setting_of(symbols: np.ndarray, start: int, end: int) -> int:
    return (symbols[start - 1] < LITERAL) * OPENS_CLAUSE + (symbols[end] < LITERAL) * CLOSES_CLAUSE


@kernel
def _described(symbols: np.ndarray, matches: np.ndarray) -> tuple[np.ndarray, ...]:
    phrases, settings = np.empty(matches.shape[1], np.int64), np.empty(matches.shape[1], np.int64)
    for i in range(len(phrases)):
        phrases[i], settings[i] = matches[2, i] - 1, setting_of(symbols, matches[0, i], matches[1, i])
    return matches[0], matches[1], phrases, settings


def _occurrences(trie: Trie, text: Sentences) -> tuple[np.ndarray, ...]:
    """The start, end, phrase and setting of each. The last unit is a wall, and in none."""
    return _described(text.symbols, trie.matches(text.symbols[:-1], text.gaps))
