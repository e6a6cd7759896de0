"""Where a word occurs in the corpus, and what stands beside it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from newwords.files.batches import BATCH_SIZE
from newwords.files.corpus import Corpus
from newwords.progress import track
from newwords.text.batch import Batch, grouped
from newwords.text.characters import DIGIT, classes_of, encode
from newwords.text.strings import Strings
from newwords.text.trie import Trie
from newwords.text.units import JOIN

#: Characters held in memory, at about seven bytes each. Scanning them all is still quicker than a key repeats.
CHARACTER_LIMIT = 16_000_000
CONTEXTS = 40
REACH = 32
NEIGHBOURS = 5
#: Neighbours are counted at no more than this many occurrences, spread evenly.
TALLIED = 2000
PASSAGES_PER_MISSING_WORD = 2
#: The neighbour that stands for punctuation, white space and the ends of a line.
WALL = ""


class Context(NamedTuple):
    """The units before, of and after one occurrence."""

    left: list[str]
    word: list[str]
    right: list[str]


@dataclass(frozen=True)
class Occurrences:
    count: int
    contexts: list[Context]
    #: The commonest units on each side, with their shares.
    left: list[tuple[str, float]]
    right: list[tuple[str, float]]


class Concordance:
    """Searches the corpus or, past `limit` characters, a sample in which each of `words` still occurs."""

    def __init__(self, corpus: Corpus, words: Sequence[str], limit: int = CHARACTER_LIMIT) -> None:
        texts, size = [], 0
        for text in track(corpus.batches(), "reading the corpus"):
            texts.append(text)
            size += len(text)
            if size > limit:
                break
        self.is_sample = size > limit
        if self.is_sample:
            texts = corpus.sample(limit // 2)
            texts += _missing_passages(corpus, words, texts, limit // 2)
        self._batch = Batch(texts)
        self.characters = len(self._batch.text) - self._batch.text.count("\n")

    def count(self, word: str) -> int:
        return len(self._starts(word))

    def find(self, word: str) -> Occurrences:
        starts = self._starts(word)
        contexts: dict[tuple[str, int], Context] = {}
        for start in _spread(starts, 4 * CONTEXTS):
            first, last = _window(self._batch.text, start, start + len(word))
            place = self._batch.text[first:last], start - first
            if place not in contexts:
                spans = pairwise([first, start, start + len(word), last])
                contexts[place] = Context(*(self._units(*span) for span in spans))
        distinct = list(contexts.values())
        tallied = _spread(starts, TALLIED)
        return Occurrences(
            len(starts),
            [distinct[index] for index in _spread(np.arange(len(distinct)), CONTEXTS)],
            _commonest(self._unit_beside(start, -1) for start in tallied),
            _commonest(self._unit_beside(start + len(word), 1) for start in tallied),
        )

    def _starts(self, word: str) -> np.ndarray:
        """Of the occurrences that cut no unit: SPF5 is not in SPF50."""
        codes, gaps, wanted = self._batch.codes, self._batch.gaps, encode(word)
        starts = np.flatnonzero(codes[: max(0, len(codes) - len(wanted))] == wanted[0])
        for offset in range(1, len(wanted)):
            starts = starts[codes[starts + offset] == wanted[offset]]
        return starts[(gaps[starts] != JOIN) & (gaps[starts + len(wanted)] != JOIN)]

    def _units(self, start: int, end: int) -> list[str]:
        cuts = start + np.flatnonzero(self._batch.gaps[start : end + 1] != JOIN)
        return [self._batch.text[first:last] for first, last in pairwise(cuts.tolist())]

    def _unit_beside(self, gap: int, direction: int) -> str:
        far = max(0, gap + direction)
        while self._batch.gaps[far] == JOIN and abs(far - gap) < REACH:
            far += direction
        return self._batch.text[min(gap, far) : max(gap, far)]


def _spread(positions: np.ndarray, most: int) -> list[int]:
    chosen = min(most, len(positions))
    return positions[np.arange(chosen) * len(positions) // max(chosen, 1)].tolist()


def _window(text: str, start: int, end: int) -> tuple[int, int]:
    """The span, widened by REACH within its line."""
    first = max(0, start - REACH)
    line_end = text.find("\n", end, end + REACH)
    return max(first, text.rfind("\n", first, start) + 1), end + REACH if line_end < 0 else line_end


def is_wall(unit: str) -> bool:
    return not unit or bool(classes_of(encode(unit[0]))[0] > DIGIT)


def _commonest(units: Iterable[str]) -> list[tuple[str, float]]:
    tally: Counter[str] = Counter()
    for unit, count in Counter(units).items():
        tally[WALL if is_wall(unit) else unit] += count
    return [(unit, count / tally.total()) for unit, count in tally.most_common(NEIGHBOURS)]


def _missing_passages(corpus: Corpus, words: Sequence[str], sample: list[str], room: int) -> Iterator[str]:
    """Up to `room` characters from around the first occurrences of the words that `sample` lacks."""
    trie = Trie.numbered(Strings.of(words))
    wanted = np.full(len(words) + 1, PASSAGES_PER_MISSING_WORD)
    for lines in grouped(sample, BATCH_SIZE):
        batch = Batch(lines)
        wanted[trie.matches(batch.codes, batch.gaps)[2]] = 0
    for text in track(corpus.batches(), "finding rare words"):
        if room <= 0 or not wanted[1:].any():
            return
        batch = Batch([text])
        matches = trie.matches(batch.codes, batch.gaps)
        for start, end, number in matches[:, wanted[matches[2]] > 0].T.tolist():
            if wanted[number] and room > 0:
                first, last = _window(batch.text, start, end)
                wanted[number] -= 1
                room -= last - first
                yield batch.text[first:last]
