"""jieba's own dictionary as arrays, read without importing jieba."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from newwords.compiled import kernel
from newwords.text.characters import encode
from newwords.text.strings import Strings
from newwords.text.trie import Trie

# About one word in ten is commoner than this, and those make up nearly all running text.
COMMON_FREQUENCY = 100


@kernel
def _parse(codes: np.ndarray, rows: np.ndarray) -> None:
    """For each line of ``word frequency tag``: where the word starts and ends, the frequency, and the tag's bytes."""
    i = 0
    for row in range(rows.shape[1]):
        rows[0, row] = i
        while codes[i] != 32:
            i += 1
        rows[1, row] = i
        i += 1
        while codes[i] != 32:
            rows[2, row] = rows[2, row] * 10 + codes[i] - 48
            i += 1
        shift = 0
        while codes[i + 1] != 10:
            rows[3, row] |= np.int64(codes[i + 1]) << shift
            i, shift = i + 1, shift + 8
        i += 2


@dataclass(frozen=True)
class JiebaWords:
    words: Strings
    frequencies: np.ndarray
    tags: np.ndarray  # Of bytes.

    @cached_property
    def trie(self) -> Trie:
        """The words as written, numbered from 1."""
        return Trie.numbered(self.words)

    def frequency_of(self, words: Strings) -> np.ndarray:
        numbers = self.trie.values(words)
        return np.where(numbers > 0, self.frequencies[numbers - 1], 0)


@cache
def jieba_words() -> JiebaWords:
    text = Path(str(distribution("jieba").locate_file("jieba/dict.txt"))).read_text("utf-8").rstrip() + "\n"
    codes, rows = encode(text), np.zeros((4, text.count("\n")), np.int64)
    _parse(codes, rows)
    return JiebaWords(Strings.from_spans(codes, rows[0], rows[1]), rows[2].copy(), rows[3].copy().view("S8"))
