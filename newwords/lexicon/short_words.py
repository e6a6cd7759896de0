"""Settles most dictionary look-ups without walking a trie: which pairs are words, and which triples may start one."""

from typing import NamedTuple

import numpy as np

from newwords.compiled import kernel, step
from newwords.text.characters import FOLD_MASK, character_table
from newwords.text.strings import Strings
from newwords.text.trie import MIXER

# The commonest characters each have a row and a column in the table of pairs; all the others share the last.
RARE = 3500
FILTER_BITS = 16
UNSURE = 3


class ShortWords(NamedTuple):
    #: By code point: its place among the dictionary's characters, from 1 for the commonest, or 0.
    ranks: np.ndarray
    #: By two ranks: 1 if the pair is a word, 2 if it may be.
    pairs: np.ndarray
    #: A Bloom filter of the first three ranks of each longer word.
    triples: np.ndarray


@step
def _filter_place(triple: np.uint64) -> tuple[np.uint64, np.uint64]:
    """Three bits of one element, so that a test is one load."""
    mixed, one, low = triple * MIXER, np.uint64(1), np.uint64(63)
    bits = one << (mixed >> np.uint64(26) & low) | one << (mixed >> np.uint64(32) & low)
    return mixed >> np.uint64(64 - FILTER_BITS), bits | one << (mixed >> np.uint64(38) & low)


@kernel
def _add_words(ranks: np.ndarray, offsets: np.ndarray, pairs: np.ndarray, triples: np.ndarray) -> None:
    for i in range(len(offsets) - 1):
        word = ranks[offsets[i] : offsets[i + 1]]
        if len(word) == 2:
            pairs[min(word[0], RARE), min(word[1], RARE)] = 1 if max(word[0], word[1]) < RARE else 2
        elif len(word) > 2:
            element, bits = _filter_place(np.uint64(word[0] << 32 | word[1] << 16 | word[2]))
            triples[element] |= bits


def short_words(words: Strings, frequencies: np.ndarray) -> ShortWords:
    """`words` are folded."""
    uses = np.bincount(words.codes, np.repeat(frequencies + 1, words.lengths), len(character_table()))
    used, ranks = np.flatnonzero(uses), np.zeros(len(uses), np.uint16)
    ranks[used[np.argsort(-uses[used])]] = np.arange(1, len(used) + 1)
    pairs, triples = np.zeros((RARE + 1, RARE + 1), np.uint8), np.zeros(1 << FILTER_BITS, np.uint64)
    _add_words(ranks[words.codes].astype(np.int64), words.offsets, pairs, triples)
    return ShortWords(ranks[character_table() & np.uint32(FOLD_MASK)], pairs, triples)


@kernel
def match_lengths(codes: np.ndarray, ranks: np.ndarray, pairs: np.ndarray, triples: np.ndarray) -> np.ndarray:
    """For each character, 2 if the longest word that starts there is a pair, 1 if there is none, or UNSURE and more.

    The loop has no branch, so the processor can wait for many characters' tables at once.
    """
    lengths = np.empty(len(codes), np.uint8)
    triple = following = np.uint64(0)
    for i in range(len(codes) - 1, -1, -1):
        rank = np.uint64(ranks[codes[np.uint64(i)]])
        triple = triple >> np.uint64(16) | rank << np.uint64(32)
        element, bits = _filter_place(triple)
        row = min(rank, np.uint64(RARE))
        lengths[np.uint64(i)] = 1 + pairs[row, following] + 2 * (triples[element] & bits == bits)
        following = row
    return lengths
