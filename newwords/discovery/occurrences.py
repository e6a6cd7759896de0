"""Passes that look at each occurrence of a list of candidates."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from newwords.compiled import kernel, step
from newwords.counting.engine import Engine, Piece, slices
from newwords.counting.table import Table
from newwords.counting.tally import by_partition, sum_by_key
from newwords.text.characters import character_table, decode, encode
from newwords.text.strings import Strings
from newwords.text.trie import Trie, scatter
from newwords.text.units import BREAK, unit_gaps, windows

EXAMPLE_MARGIN = 12
# More than any engine's batch, unless it has a line with nowhere to break. That is taken in parts, to bound memory.
WINDOW = 1_500_000


class OccurrenceSums:
    """A job that sums `names` over the occurrences of each of `words`. As it stands, it counts them."""

    label = "counting the candidates"
    expansion = 0.5
    names: tuple[str, ...] = ("count",)

    def __init__(self, words: Strings) -> None:
        self.words = words

    @cached_property
    def _trie(self) -> Trie:
        return Trie.numbered(self.words)

    def measure(self, codes: np.ndarray, gaps: np.ndarray, matches: np.ndarray) -> np.ndarray:
        """A row of whole numbers for each match."""
        return np.ones((matches.shape[1], 1), np.int64)

    def merge(self, numbers: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        first, sums = sum_by_key(numbers, values)
        return numbers[first], sums

    def rows(self, codes: np.ndarray, gaps: np.ndarray, matches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.merge(matches[2], self.measure(codes, gaps, matches))

    def map(self, text: str, partitions: int) -> Iterator[tuple[int, Piece]]:
        codes = encode(text)
        gaps = unit_gaps(codes, character_table())
        breaks = np.flatnonzero(gaps == BREAK)
        for start, end in windows(gaps, WINDOW):
            # With a stretch more on each side, for the words and contexts that reach into it.
            first, last = breaks[breaks < start].max(initial=0), breaks[breaks > end].min(initial=len(codes))
            around = codes[first:last], gaps[first : last + 1]
            matches = self._trie.matches(*around)
            inside = slice(*np.searchsorted(matches[0], [start - first, end - first]))
            numbers, values = self.rows(*around, np.ascontiguousarray(matches[:, inside]))
            order, offsets = by_partition(numbers, partitions)
            numbers, values = numbers[order], values[order]
            yield from ((partition, (numbers[rows], values[rows])) for partition, rows in slices(offsets))

    def reduce(self, piece: Piece) -> Table:
        numbers, values = self.merge(*piece)
        return Table(self.words[numbers - 1], {"position": numbers - 1, "values": values})

    def _values(self, engine: Engine, width: int) -> np.ndarray:
        values = np.zeros((len(self.words), width), np.int64)
        for table in engine.run(self) if len(self.words) else ():
            values[table["position"]] = table["values"]
        return values

    def run(self, engine: Engine) -> Table:
        return Table(self.words, dict(zip(self.names, self._values(engine, len(self.names)).T, strict=True)))


@step
def _is_shown(code: int) -> bool:
    """An example ends at white space, so that how lines are padded or broken cannot change which is chosen."""
    return code > 32 and code != 0xA0 and code != 0x3000


@kernel
def _choose_examples(codes: np.ndarray, matches: np.ndarray, examples: np.ndarray) -> None:
    """For each word, its best rank, and the characters around that occurrence. Fuller contexts rank first."""
    for match in range(matches.shape[1]):
        first, last, row = matches[0, match], matches[1, match], matches[2, match]
        rank = 0
        while first > max(matches[0, match] - EXAMPLE_MARGIN, 0) and _is_shown(codes[first - 1]):
            first -= 1
            rank = scatter(rank << 21 | codes[first], 1 << 31)
        while last < min(matches[1, match] + EXAMPLE_MARGIN, len(codes)) and _is_shown(codes[last]):
            rank = scatter(rank << 21 | codes[last], 1 << 31)
            last += 1
        before, after = matches[0, match] - first, last - matches[1, match]
        rank |= (1 + min(before, 4) + min(after, 4)) << 40 | before << 32
        if rank > examples[row, 0]:
            examples[row, 0] = rank
            for i in range(EXAMPLE_MARGIN):
                left = np.int64(codes[first + i]) + 1 if i < before else 0
                right = np.int64(codes[matches[1, match] + i]) + 1 if i < after else 0
                examples[row, 1 + i] = left << 32 | right


class Examples(OccurrenceSums):
    """A job that picks an occurrence of each word by its content alone, so that every engine picks the same."""

    label = "picking examples"
    expansion = 1.0

    def rows(self, codes: np.ndarray, gaps: np.ndarray, matches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        occurs = np.bincount(matches[2], minlength=1) > 0
        matches[2] = (np.cumsum(occurs) - 1)[matches[2]]
        examples = np.zeros((occurs.sum(), 1 + EXAMPLE_MARGIN), np.int64)
        _choose_examples(codes, matches, examples)
        return np.flatnonzero(occurs), examples

    def merge(self, numbers: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        ranks = np.zeros(numbers.max() + 1, np.int64)
        np.maximum.at(ranks, numbers, values[:, 0])
        best = np.flatnonzero(values[:, 0] == ranks[numbers])
        distinct, first = np.unique(numbers[best], return_index=True)
        return distinct, values[best[first]]

    def texts(self, engine: Engine) -> list[str]:
        around = self._values(engine, 1 + EXAMPLE_MARGIN)[:, 1:]
        sides = []
        for side in (around >> 32, around & 0xFFFFFFFF):
            text, ends = decode(side[side > 0] - 1), np.cumsum((side > 0).sum(1)).tolist()
            sides.append([text[start:end] for start, end in zip([0, *ends], ends, strict=False)])
        return [left + word + right for left, word, right in zip(sides[0], self.words.tolist(), sides[1], strict=True)]
