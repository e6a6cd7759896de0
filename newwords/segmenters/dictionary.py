"""Forward maximum matching, over jieba's words and the user's."""

from functools import cache
from typing import Any

import numpy as np

from newwords.compiled import kernel, step
from newwords.lexicon.jieba_words import COMMON_FREQUENCY, jieba_words
from newwords.lexicon.short_words import UNSURE, match_lengths, short_words
from newwords.segmenters import decoder
from newwords.segmenters.segmenter import NO_SEPARATOR, Segmenter, spell
from newwords.segmenters.user_words import impose_forced, settled_by
from newwords.text.characters import FOLD_MASK, character_table
from newwords.text.trie import ABSENT, ROOT, VALUE, Trie, anticipate, child
from newwords.text.units import CUT, JOIN, unit_end, unit_gaps

LEAD = 6  # How many walks ahead their nodes are fetched.


@cache
def _jieba_tables() -> tuple[np.ndarray, ...]:
    words, frequencies = jieba_words().words.folded(), jieba_words().frequencies
    trie = Trie.numbered(words, frequencies > COMMON_FREQUENCY)
    return character_table(), trie.table, *short_words(words, frequencies)


@step
def _symbol(codes: np.ndarray, characters: np.ndarray, at: int) -> int:
    return np.int64(characters[codes[min(at, len(codes) - 1)]] & FOLD_MASK)  # type: ignore[return-value]


@step
def _walk(trie: np.ndarray, codes: np.ndarray, characters: np.ndarray, gaps: np.ndarray, start: int) -> int:
    node, end, longest = ROOT, start, unit_end(gaps, start)
    while (end == start or gaps[end] < CUT) and node != ABSENT:
        node = child(trie, node, _symbol(codes, characters, end))
        end += 1
        longest = end if (node != ABSENT) & (trie[node, VALUE] != 0) & (gaps[end] != JOIN) else longest
    return longest


@kernel
def _match_ends(codes: np.ndarray, gaps: np.ndarray, tables: tuple[np.ndarray, ...]) -> np.ndarray:
    """Where the longest word, or else the unit, that starts at each unit ends."""
    characters, trie, ranks, pairs, triples = tables
    lengths = match_lengths(codes, ranks, pairs, triples)
    ends, unsure, count = np.empty(len(codes), np.uint64), np.empty(len(codes), np.int64), np.uint64(0)
    for i in range(len(codes)):
        ends[i], unsure[count] = i + lengths[i], i
        blocked = (gaps[min(ends[i], np.uint64(len(codes)))] == JOIN) | ((lengths[i] == 2) & (gaps[i + 1] >= CUT))
        count += np.uint64((gaps[i] != JOIN) & ((lengths[i] >= UNSURE) | blocked))
    unsure = unsure[:count]
    for k, start in enumerate(unsure):
        soon = unsure[min(k + LEAD, len(unsure) - 1)]
        first, second = _symbol(codes, characters, soon), _symbol(codes, characters, soon + 1)
        anticipate(trie, first, second, _symbol(codes, characters, soon + 2))
        ends[start] = _walk(trie, codes, characters, gaps, start)
    return ends


@kernel
def _lengthen(ends: np.ndarray, matches: np.ndarray, gaps: np.ndarray, stops: np.ndarray) -> None:
    """By the user's words, which can span white space: only `stops` end them."""
    for i in range(matches.shape[1]):
        start, end = matches[0, i], matches[1, i]
        whole = gaps[end] != JOIN and end > ends[start]
        for inner in range(start + 1, end):
            whole &= stops[inner] < CUT
        if whole:
            ends[start] = end


@kernel
def _follow(ends: np.ndarray) -> np.ndarray:
    cuts, at = np.zeros(len(ends) + 1, np.bool_), np.uint64(0)
    while at < len(ends):
        cuts[at], at = True, ends[at]
    cuts[-1] = True
    return cuts


@kernel
def _spell_line(codes: np.ndarray, separator: int, tables: tuple[np.ndarray, ...]) -> np.ndarray:
    cuts = _follow(_match_ends(codes, unit_gaps(codes, tables[0]), tables))
    return spell(codes, cuts, separator, np.int64(NO_SEPARATOR))


def jieba_matches(codes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The cuts of maximum matching on jieba's words alone."""
    return _follow(_match_ends(codes, gaps, _jieba_tables()))


class Dictionary(Segmenter):
    """The fastest segmenter. It takes the longest word at each place, so it is certain of every cut."""

    def cuts(self, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None = None) -> np.ndarray:
        if not self.user_words.forced_by_word:
            return jieba_matches(codes, gaps)
        matches, constrained = self.user_words.matches(codes, gaps), gaps.copy()
        impose_forced(matches, constrained)
        ends = _match_ends(codes, constrained, _jieba_tables())
        _lengthen(ends, matches, constrained, settled_by(unit_gaps(codes, self._characters), constrained))
        return _follow(ends)

    def marginals(self, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None = None) -> np.ndarray:
        return decoder.events_of(self.cuts(codes, gaps))

    def _spelt(self, codes: np.ndarray, separator: int) -> Any:
        if self.user_words.forced_by_word:
            return super()._spelt(codes, separator)
        return _spell_line(codes, separator, _jieba_tables())
