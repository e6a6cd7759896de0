"""Forward maximum matching, over jieba's words and the user's."""

from functools import cache

import numpy as np

from newwords.compiled import kernel, step
from newwords.lexicon.jieba_words import COMMON_FREQUENCY, jieba_words
from newwords.segmenters import decoder
from newwords.segmenters.segmenter import Segmenter
from newwords.segmenters.user_words import impose_forced, settled_by
from newwords.text.characters import FOLD_MASK, character_table
from newwords.text.trie import ABSENT, ROOT, VALUE, Trie, child
from newwords.text.units import CUT, JOIN, unit_end, unit_gaps


@step
def _longest(
    trie: np.ndarray, codes: np.ndarray, characters: np.ndarray, gaps: np.ndarray, stops: np.ndarray, start: int
) -> int:
    node, end, longest = ROOT, start, start
    while end < len(codes):
        node = child(trie, node, np.int64(characters[codes[end]] & FOLD_MASK))
        if node == ABSENT:
            break
        end += 1
        longest = end if (trie[node, VALUE] != 0) & (gaps[end] != JOIN) else longest
        if stops[end] >= CUT:
            break
    return longest


@kernel
def longest_matches(
    codes: np.ndarray, gaps: np.ndarray, characters: np.ndarray, trie: np.ndarray, user: np.ndarray, stops: np.ndarray
) -> np.ndarray:
    """Cuts. Words of the `user` trie, which may be empty, can span white space: only `stops` end them."""
    cuts = np.zeros(len(gaps), np.bool_)
    start = 0
    while start < len(codes):
        cuts[start] = True
        end = _longest(trie, codes, characters, gaps, gaps, start)
        if len(user):
            end = max(end, _longest(user, codes, characters, gaps, stops, start))
        start = end if end > start else unit_end(gaps, start)
    cuts[start] = True
    return cuts


@cache
def _folded_jieba() -> np.ndarray:
    return Trie.numbered(jieba_words().words.folded(), jieba_words().frequencies > COMMON_FREQUENCY).table


def jieba_matches(codes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The cuts of maximum matching on jieba's words alone."""
    return longest_matches(codes, gaps, character_table(), _folded_jieba(), _folded_jieba()[:0], gaps)


class Dictionary(Segmenter):
    """The fastest segmenter. It takes the longest word at each place, so it is certain of every cut."""

    def cuts(self, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None = None) -> np.ndarray:
        user_words = self.user_words
        if not user_words.forced_by_word:
            return jieba_matches(codes, gaps)
        constrained = gaps.copy()
        impose_forced(user_words.matches(codes, gaps), constrained)
        stops = settled_by(unit_gaps(codes, self._characters), constrained)
        return longest_matches(codes, constrained, self._characters, _folded_jieba(), user_words.trie.table, stops)

    def marginals(self, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None = None) -> np.ndarray:
        return decoder.events_of(self.cuts(codes, gaps))
