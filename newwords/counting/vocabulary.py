"""The units of a corpus, numbered and counted: the first level of n-grams."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newwords.compiled import kernel
from newwords.counting.engine import Engine
from newwords.counting.table import Table
from newwords.counting.tally import StringTally
from newwords.segmenters.segmenter import Segmenter
from newwords.text.characters import CLASS_SHIFT, DIGIT, LATIN, NAME_DOT, character_table, encode
from newwords.text.strings import Strings
from newwords.text.trie import ABSENT, ROOT, VALUE, Trie, child, scatter
from newwords.text.units import JOIN, unit_gaps

# A unit of one code point is numbered by it, and a longer one from LISTED by its place in the vocabulary. One that is
# too rare to be listed can only be a neighbour, and gets a hash from UNLISTED on.
WALL, LISTED, UNLISTED = 0, 0x110000, 1 << 28


@kernel
def _unit_spans(codes: np.ndarray, cuts: np.ndarray, characters: np.ndarray, spans: np.ndarray) -> int:
    """Where each unit that is not a wall starts and ends."""
    count = start = 0
    for end in range(1, len(codes) + 1):
        if cuts[end]:
            kind = characters[codes[start]] >> CLASS_SHIFT
            follows_word = count > 0 and spans[1, count - 1] == start and end < len(codes)
            in_name = (
                kind == NAME_DOT
                and follows_word
                and characters[codes[start - 1]] >> CLASS_SHIFT <= LATIN
                and characters[codes[end]] >> CLASS_SHIFT <= LATIN
            )
            if kind <= DIGIT or in_name:
                spans[0, count], spans[1, count] = start, end
                count += 1
            start = end
    return count


def unit_spans(text: str, segmenter: Segmenter | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The text's code points, and the starts and ends of its units. With a segmenter, the units are its words."""
    codes = encode(text)
    gaps = unit_gaps(codes, character_table())
    spans = np.empty((2, len(codes)), np.int64)
    count = _unit_spans(codes, segmenter.cuts(codes, gaps) if segmenter else gaps != JOIN, character_table(), spans)
    return codes, spans[0, :count], spans[1, :count]


@kernel
def _number(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, trie: np.ndarray, out: np.ndarray) -> int:
    size = 1
    for i in range(len(starts)):
        size += i > 0 and starts[i] > ends[i - 1]
        number = np.int64(codes[starts[i]])
        if ends[i] - starts[i] > 1:
            node = ROOT
            for j in range(starts[i], ends[i]):
                node = child(trie, node, np.int64(codes[j])) if node != ABSENT else ABSENT
                number = scatter(number << 21 | codes[j], 1 << 31)
            listed = node != ABSENT and trie[node, VALUE] != 0
            number = LISTED + trie[node, VALUE] - 1 if listed else UNLISTED + number % UNLISTED
        out[size] = number
        size += 1
    return size + 1


@dataclass(frozen=True)
class _UnitTally(StringTally):
    least: int
    segmenter: Segmenter | None
    label = "reading"
    expansion = 0.05

    def spans(self, text: str) -> tuple[Strings, np.ndarray]:
        codes, starts, ends = unit_spans(text, self.segmenter)
        # Nearly all units are one character, and those are counted far faster by their code.
        short = ends - starts == 1
        counts = np.bincount(codes[starts[short]])
        singles = np.flatnonzero(counts)
        long = Strings.from_spans(codes, starts[~short], ends[~short])
        strings = Strings.concatenate([Strings(singles.astype(np.uint32), np.arange(len(singles) + 1)), long])
        return strings, np.append(counts[singles], np.ones(len(long), np.int64))[:, None]

    def keep(self, table: Table) -> Table:
        """The rare units come back as one row with an empty string, so that the total is still known."""
        rare = (table["count"] < self.least) & (table.strings.lengths > 1)
        rest = Table(Strings.of([""]), {"count": table["count"][rare].sum(keepdims=True)})
        return Table.concatenate([table.rows(~rare), rest], self.names)


@dataclass(frozen=True)
class Vocabulary:
    #: Units of several code points that occur often enough to be in an n-gram, in order, with their counts.
    listed: Table
    #: By code point.
    character_counts: np.ndarray
    total: int
    segmenter: Segmenter | None

    @classmethod
    def of(cls, engine: Engine, least: int, segmenter: Segmenter | None = None) -> "Vocabulary":
        units = _UnitTally(least, segmenter).run(engine)
        singles, listed = units.rows(units.strings.lengths == 1), units.rows(units.strings.lengths > 1)
        counts = np.bincount(singles.strings.codes, singles["count"], 1).astype(np.int64)
        return cls(listed.rows(listed.strings.order()), counts, int(units["count"].sum()), segmenter)

    @cached_property
    def _trie(self) -> Trie:
        return Trie.numbered(self.listed.strings)

    def sequence(self, text: str) -> np.ndarray:
        """The numbers of the text's units, with one WALL between clauses and at each end."""
        codes, starts, ends = unit_spans(text, self.segmenter)
        out = np.zeros(2 * len(starts) + 2, np.int32)
        return out[: _number(codes, starts, ends, self._trie.table, out)]

    def counts(self, numbers: np.ndarray) -> np.ndarray:
        counts = self.character_counts[np.where(numbers < LISTED, numbers, 0)]
        counts[numbers >= LISTED] = self.listed["count"][numbers[numbers >= LISTED] - LISTED]
        return counts

    def spell(self, grams: np.ndarray) -> Strings:
        """The text of each row of unit numbers."""
        numbers, long = grams.ravel(), np.flatnonzero(grams.ravel() >= LISTED)
        units = Strings(numbers.astype(np.uint32), np.arange(len(numbers) + 1))
        if len(long):
            sources = np.arange(len(numbers))
            sources[long] = len(numbers) + np.arange(len(long))
            units = Strings.concatenate([units, self.listed.strings[numbers[long] - LISTED]])[sources]
        return Strings(units.codes, units.offsets[:: grams.shape[1]].copy())
