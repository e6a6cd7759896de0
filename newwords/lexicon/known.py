"""Which words are not new."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from newwords.lexicon.jieba_words import jieba_words
from newwords.text.characters import encode, fold_codes
from newwords.text.strings import Strings


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def simplified(words: Strings) -> Strings:
    """By OpenCC, which unlike folding reads the whole word: 乾燥 becomes 干燥, and 乾坤 stays."""
    # Its few phrases that change length, and what it cannot encode, are left as they are.
    chosen = np.flatnonzero(words.count(fold_codes(words.codes) != words.codes))
    if not len(chosen):
        return words
    written = words[chosen].tolist()
    plain = [word if word.isprintable() else "" for word in written]
    converted = _converter().convert("\n".join(plain)).split("\n")
    text = "".join(new if len(new) == len(old) else old for old, new in zip(written, converted, strict=True))
    codes = words.codes.copy()
    codes[np.repeat(np.isin(np.arange(len(words)), chosen), words.lengths)] = encode(text)
    return Strings(codes, words.offsets)


def is_known(words: Sequence[str] | Strings) -> np.ndarray:
    """Whether each word is in jieba's dictionary, in either script."""
    words = words if isinstance(words, Strings) else Strings.of(words)
    known = jieba_words().frequency_of(words) > 0
    rest = np.flatnonzero(~known)
    known[rest] = jieba_words().frequency_of(simplified(words[rest])) > 0
    return known
