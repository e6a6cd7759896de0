"""A bounded sample of the places where each word occurs, with the cuts that jieba should make there."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from jieba_ext.replica import block_characters
from newwords.compiled import kernel
from newwords.files.corpus import Corpus
from newwords.progress import track
from newwords.segmenters.segmenter import Segmenter
from newwords.text.batch import Batch
from newwords.text.strings import Strings
from newwords.text.trie import MIXER, Trie
from newwords.text.units import FREE

# A context reaches this far to each side, then on to the next cut, but no further than the limit or jieba's block.
REACH, REACH_LIMIT = 4, 16
MOST_PER_WORD, FEWEST_PER_WORD = 128, 8
SHARED_AMONG_WORDS = 2_000_000
CUT_FLAG = 1 << 16  # Above every character that jieba joins.


@dataclass(frozen=True)
class Contexts:
    texts: Strings  # With CUT_FLAG on each character that should start a word.
    owners: np.ndarray  # The position of the word in its list.
    starts: np.ndarray  # Where the word is in the text.
    hashes: np.ndarray

    @classmethod
    def concatenate(cls, parts: list["Contexts"]) -> "Contexts":
        columns = [(part.owners, part.starts, part.hashes) for part in parts] or [(np.zeros(0, np.int64),) * 3]
        return cls(Strings.concatenate(part.texts for part in parts), *map(np.concatenate, zip(*columns, strict=True)))

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, chosen: np.ndarray) -> "Contexts":
        return Contexts(self.texts[chosen], self.owners[chosen], self.starts[chosen], self.hashes[chosen])

    def lowest(self, limit: int) -> "Contexts":
        """For each word in turn, that many distinct contexts, those of lowest hash."""
        keys, order = np.unique(self.owners << 32 | self.hashes, return_index=True)
        ranks = np.arange(len(keys)) - np.searchsorted(keys, keys >> 32 << 32)
        return self[order[ranks < limit]]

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


def contexts_in(codes: np.ndarray, cuts: np.ndarray, words: Trie, highest: np.ndarray | None = None) -> Contexts:
    """Of the numbered `words`, in text that ends with a line break; only those within each word's `highest` hash."""
    marked = codes | cuts[: len(codes)] * np.uint32(CUT_FLAG)
    # jieba matches inside Latin words too, and that harm must be seen.
    matches = np.ascontiguousarray(words.matches(codes, np.full(len(codes) + 1, FREE, np.uint8)))
    windows = np.empty_like(matches)
    _windows(marked, block_characters()[codes], matches, windows)
    kept = slice(None) if highest is None else windows[2] <= highest[matches[2] - 1]
    (starts, _, numbers), (lows, highs, hashes) = matches[:, kept], windows[:, kept]
    return Contexts(Strings.from_spans(marked, lows, highs), numbers - 1, starts - lows, hashes)


def cut_batches(corpus: Corpus, model: Segmenter, label: str) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The corpus as code points and the model's cuts."""
    for text in track(corpus.batches(), label):
        batch = Batch([text])
        yield batch.codes, model.cuts(batch.codes, batch.gaps)


class Sampler:
    """Chooses by content, so the order of the corpus and its division into files change nothing."""

    def __init__(self, words: Strings) -> None:
        self._trie = Trie.numbered(words)
        self._limit = int(np.clip(SHARED_AMONG_WORDS // max(len(words), 1), FEWEST_PER_WORD, MOST_PER_WORD))
        self._highest = np.full(len(words), 1 << 32)
        self._parts: list[Contexts] = []
        self._room = 1 << 16

    def add(self, codes: np.ndarray, cuts: np.ndarray) -> None:
        self._parts.append(contexts_in(codes, cuts, self._trie, self._highest))
        if sum(map(len, self._parts)) > self._room:
            self._room = max(self._room, 2 * len(self.contexts()))

    def contexts(self) -> Contexts:
        kept = Contexts.concatenate(self._parts).lowest(self._limit)
        bounds = kept.bounds(len(self._highest))
        full = np.diff(bounds) == self._limit
        self._highest[full] = kept.hashes[bounds[1:][full] - 1]
        self._parts = [kept]
        return kept
