"""A user's words, and how they settle gaps before decoding."""

import json
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from newwords.compiled import kernel
from newwords.lexicon.jieba_words import jieba_words
from newwords.segmenters.decoder import CUT_HERE
from newwords.text.characters import fold_codes
from newwords.text.strings import Strings, offsets_of
from newwords.text.trie import VALUE, Trie
from newwords.text.units import CUT, FREE, JOIN

FILE = "user-words.json"
SOFT, FORCED = 1, 2
# The user has settled a soft word's inside, so context can only object to its edges. The word is taken when the
# product of their cut probabilities is above exp(-STRENGTH * (length - 0.5)): longer entries seldom match by chance.
STRENGTH = 3.0


@kernel
def _join(gaps: np.ndarray, start: int, end: int) -> None:
    gaps[start], gaps[end] = max(gaps[start], CUT), max(gaps[end], CUT)
    for inner in range(start + 1, end):
        gaps[inner] = JOIN


@kernel
def impose_forced(matches: np.ndarray, gaps: np.ndarray) -> int:
    """Leftmost first, then longest. Returns how many matches are of soft words."""
    soft = 0
    for i in range(matches.shape[1]):
        start, end = matches[0, i], matches[0, i]
        soft += matches[2, i] == SOFT
        for longer in range(i, matches.shape[1]):
            if matches[0, longer] != start:
                break
            if matches[2, longer] == FORCED and gaps[matches[1, longer]] != JOIN:
                end = matches[1, longer]
        if end > start and gaps[start] != JOIN:
            _join(gaps, start, end)
    return soft


@kernel
def impose_soft(matches: np.ndarray, events: np.ndarray, settled: np.ndarray, gaps: np.ndarray) -> None:
    """Join the set of soft matches, none overlapping another or a `settled` join, that context favours most."""
    count = matches.shape[1]
    best = np.zeros(count + 1, np.float64)  # Of the matches from this one on.
    following = np.zeros(count, np.int64)
    for i in range(count - 1, -1, -1):
        start, end = matches[0, i], matches[1, i]
        best[i] = best[i + 1]
        if matches[2, i] == SOFT and gaps[start] != JOIN and gaps[end] != JOIN:
            edges = np.float64(events[start, CUT_HERE]) * events[end, CUT_HERE]
            gain = np.log(edges + 1e-300) + STRENGTH * (end - start - 0.5)
            for inner in range(start + 1, end):
                gain = -1.0 if settled[inner] >= CUT else gain
            after = i + 1
            while after < count and matches[0, after] < end:
                after += 1
            # Counted in whole steps, so that sums are exact and no text depends on its neighbours in a batch.
            if gain > 0 and np.ceil(gain * 1024) + best[after] > best[i]:
                best[i], following[i] = np.ceil(gain * 1024) + best[after], after
    i = 0
    while i < count:
        if following[i]:
            _join(gaps, matches[0, i], matches[1, i])
        i = following[i] if following[i] else i + 1


def without_accidents(matches: np.ndarray, codes: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """Drop soft matches that would break up what `cuts` reads as a run of jieba's longer words: 大模型 in 最大/模型."""
    starts, ends, strengths = matches
    breaking = (strengths == SOFT) & ~(cuts[starts] & cuts[ends])
    if not breaking.any():
        return matches
    tokens = Strings(fold_codes(codes), np.flatnonzero(cuts))
    doubtful = offsets_of(np.repeat((tokens.lengths < 2) | (jieba_words().frequency_of(tokens) == 0), tokens.lengths))
    return np.ascontiguousarray(matches[:, ~breaking | (doubtful[ends] > doubtful[starts])])


def settled_by(natural: np.ndarray, constrained: np.ndarray) -> np.ndarray:
    """The cuts that were asked for, as against those around white space, which an entry may span."""
    return np.where(constrained != natural, constrained, np.uint8(FREE))


class UserWords:
    """Never changed once made, so threads can share one."""

    def __init__(self, forced_by_word: Mapping[str, bool]) -> None:
        self.forced_by_word = dict(forced_by_word)

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "UserWords":
        stored = json.loads(files[FILE]) if FILE in files else {"soft": [], "forced": []}
        return cls(dict.fromkeys(stored["soft"], False) | dict.fromkeys(stored["forced"], True))

    def to_files(self) -> dict[str, bytes]:
        soft = [word for word, forced in self.forced_by_word.items() if not forced]
        forced = [word for word, forced in self.forced_by_word.items() if forced]
        return {FILE: json.dumps({"soft": soft, "forced": forced}).encode()} if self.forced_by_word else {}

    @cached_property
    def trie(self) -> Trie:
        trie = Trie(Strings.of(list(self.forced_by_word)).folded())
        strengths = np.where(list(self.forced_by_word.values()), FORCED, SOFT)
        np.maximum.at(trie.table[:, VALUE], trie.nodes, strengths)
        return trie

    def matches(self, codes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        return self.trie.matches(fold_codes(codes), gaps)
