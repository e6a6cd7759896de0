"""Which words are not new."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from newwords.lexicon.jieba_words import jieba_words
from newwords.lexicon.junk import is_junk
from newwords.text.characters import decode, encode
from newwords.text.strings import Strings


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def simplified(words: Strings) -> Strings:
    """By OpenCC, which unlike folding reads the whole word: 乾燥 becomes 干燥, and 乾坤 stays."""
    # It is given no line breaks, and no surrogates, which it cannot encode.
    codes = np.where((words.codes <= 10) | (words.codes >> 11 == 0xD800 >> 11), np.uint32(0xFFFD), words.codes)
    converted = encode(_converter().convert(decode(np.insert(codes, words.offsets[1:], 10))))
    ends = np.flatnonzero(converted == 10)
    return Strings.from_spans(converted, np.append(0, ends + 1)[:-1], ends)


def is_known(words: Sequence[str] | Strings) -> np.ndarray:
    """Whether each word is in jieba's dictionary, in either script."""
    words = words if isinstance(words, Strings) else Strings.of(words)
    known = jieba_words().frequency_of(words) > 0
    rest = np.flatnonzero(~known)
    known[rest] = jieba_words().frequency_of(simplified(words[rest])) > 0
    return known


def is_new(words: Strings) -> np.ndarray:
    """Whether each is worth listing: not junk, and not known in any spelling. Folding also knows 隨著 and 牠們."""
    new = ~is_junk(words) & (jieba_words().frequency_of(words.folded()) == 0)
    new[new] = ~is_known(words[new])
    return new
