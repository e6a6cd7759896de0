"""A bounded sample of the places where each word occurs, with the cuts that jieba should make there."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from jieba_ext.replica import block_characters
from newwords.compiled import kernel
from newwords.text.strings import Strings
from newwords.text.trie import MIXER, Trie
from newwords.text.units import FREE

# A context reaches this far to each side, then on to the next cut, but no further than the limit or jieba's block.
REACH, REACH_LIMIT = 4, 16
LEAST_ROOM = 1 << 16  # Contexts held before the surplus is dropped.
CUT_FLAG = 1 << 16  # Above every character that jieba joins.
#: Code points that end with a line break, and whether to cut at each gap.
CutText = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Contexts:
    texts: Strings  # With CUT_FLAG on each character that should start a word.
    owners: np.ndarray  # The position of the word in its list.
    starts: np.ndarray  # Where the word is in the text.
    hashes: np.ndarray
    weights: np.ndarray

    @classmethod
    def concatenate(cls, parts: list["Contexts"]) -> "Contexts":
        columns = [part._columns() for part in parts] or [(np.zeros(0, np.int64),) * 4]
        return cls(Strings.concatenate(part.texts for part in parts), *map(np.concatenate, zip(*columns, strict=True)))

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, chosen: np.ndarray) -> "Contexts":
        return Contexts(self.texts[chosen], *(column[chosen] for column in self._columns()))

    def _columns(self) -> tuple[np.ndarray, ...]:
        return self.owners, self.starts, self.hashes, self.weights

    def including(self, others: "Contexts", weight: int) -> "Contexts":
        both = self.concatenate([self, replace(others, weights=others.weights * weight)])
        return both[np.argsort(both.owners, kind="stable")]

    def lowest(self, limit: int) -> "Contexts":
        """For each word in turn, that many distinct contexts, those of lowest hash."""
        keys, order = np.unique(self.owners << 32 | self.hashes, return_index=True)
        ranks = np.arange(len(keys)) - np.searchsorted(keys, keys >> 32 << 32)
        return self[order[ranks < limit]]

    def renumbered(self, kept: np.ndarray) -> "Contexts":
        """For a list of only the `kept` words, which must include all that have contexts."""
        return replace(self, owners=(np.cumsum(kept) - 1)[self.owners])

    def bounds(self, words: int) -> np.ndarray:
        """Where each word's contexts begin, if they are in the words' order; and last, where they all end."""
        return np.searchsorted(self.owners, np.arange(words + 1))


@kernel
def _windows(marked: np.ndarray, in_block: np.ndarray, matches: np.ndarray, windows: np.ndarray) -> None:
    """For each match, where its context starts and ends, and a hash of it."""
    for i in range(matches.shape[1]):
        start, end = matches[0, i], matches[1, i]
        low, high = start, end
        while low > 0 and in_block[low - 1] and start - low < (REACH if marked[low] & CUT_FLAG else REACH_LIMIT):
            low -= 1
        while in_block[high] and high - end < (REACH if marked[high] & CUT_FLAG else REACH_LIMIT):
            high += 1
        state = np.uint64(start - low + 1) * MIXER
        for j in range(low, high):
            state = (state ^ state >> np.uint64(29) ^ np.uint64(marked[j])) * MIXER
        windows[0, i], windows[1, i], windows[2, i] = low, high, state >> np.uint64(32)


def _contexts_in(codes: np.ndarray, cuts: np.ndarray, words: Trie, highest: np.ndarray) -> Contexts:
    """Those within each word's `highest` hash."""
    marked = codes | cuts[: len(codes)] * np.uint32(CUT_FLAG)
    # jieba matches inside Latin words too, and that harm must be seen.
    matches = np.ascontiguousarray(words.matches(codes, np.full(len(codes) + 1, FREE, np.uint8)))
    windows = np.empty_like(matches)
    _windows(marked, block_characters()[codes], matches, windows)
    kept = windows[2] <= highest[matches[2] - 1]
    (starts, _, numbers), (lows, highs, hashes) = matches[:, kept], windows[:, kept]
    return Contexts(Strings.from_spans(marked, lows, highs), numbers - 1, starts - lows, hashes, np.ones_like(hashes))


def sample_contexts(words: Strings, batches: Iterable[CutText], limit: int) -> Contexts:
    """At most `limit` for each word, in the words' order.

    They are chosen by content, so the order of the corpus and its division into files change nothing.
    """
    trie, highest = Trie.numbered(words), np.full(len(words), 1 << 32)
    parts: list[Contexts] = []
    room = LEAST_ROOM
    for codes, cuts in batches:
        parts.append(_contexts_in(codes, cuts, trie, highest))
        if sum(map(len, parts)) > room:
            parts = [kept := Contexts.concatenate(parts).lowest(limit)]
            bounds = kept.bounds(len(words))
            full = np.diff(bounds) == limit
            highest[full] = kept.hashes[bounds[1:][full] - 1]
            room = max(room, 2 * len(kept))
    return Contexts.concatenate(parts).lowest(limit)
