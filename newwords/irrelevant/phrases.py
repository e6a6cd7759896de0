"""The phrases that training text had, and how often each was chatter in each part of a clause."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newwords.irrelevant.sentences import LITERAL, Sentences, runs_of
from newwords.lexicon.entries import Lexicon
from newwords.text.strings import Strings
from newwords.text.trie import Trie

# An occurrence's setting is the sum of these, so a whole clause is 3.
OPENS_CLAUSE, CLOSES_CLAUSE = 1, 2
SETTINGS = 4
LONGEST_PHRASE = 20
#: An occurrence's grade is how many of these its log odds of being chatter exceed.
GRADE_STEPS = np.array([-3, -1.5, 0, 1.5, 3])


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
        listed = Lexicon(self.strings, np.zeros(len(self.strings), np.int64))
        strings = listed.including(Strings.from_spans(text.symbols, starts[short], ends[short]))[0].words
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

    def matches(self, text: Sentences) -> np.ndarray:
        """Four rows: the start, end, setting and grade of each occurrence, in order."""
        starts, ends, phrases, settings = _occurrences(self._trie, text)
        return np.stack([starts, ends, settings, self._grades[phrases, settings]])

    def trusted(self, text: Sentences, runs: np.ndarray) -> np.ndarray:
        """Whether each run of units is a phrase that was nearly always chatter in such a setting."""
        starts, ends = runs.T
        phrases = self._trie.values(Strings.from_spans(text.symbols, starts, ends)) - 1
        known = phrases >= 0
        known[known] = self._grades[phrases[known], _settings(text, starts, ends)[known]] == len(GRADE_STEPS)
        return known


def _settings(text: Sentences, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return (text.symbols[starts - 1] < LITERAL) * OPENS_CLAUSE + (text.symbols[ends] < LITERAL) * CLOSES_CLAUSE


def _occurrences(trie: Trie, text: Sentences) -> tuple[np.ndarray, ...]:
    starts, ends, numbers = trie.matches(text.symbols, np.append(text.gaps, text.gaps[-1]))
    return starts, ends, numbers - 1, _settings(text, starts, ends)
