"""What jieba's dictionary says about a word, or about its simplified spelling."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from jieba_ext.entries import DEFAULT_TAG, given_tag
from newwords.discovery.word import Word
from newwords.lexicon.jieba_words import jieba_words
from newwords.lexicon.known import simplified
from newwords.text.strings import Strings


def spellings(words: Sequence[Word]) -> Strings:
    return Strings.of([word.word for word in words])


def completed(words: Sequence[Word]) -> list[Word]:
    """With a tag that jieba can read, and where the user gave none, the frequency and tag that it has in either script.

    So 我們 is a pronoun as common as 我们, and does not become a keyword.
    """
    stock, written = jieba_words(), spellings(words)
    numbers = stock.trie.values(written)
    numbers = np.where(numbers > 0, numbers, stock.trie.values(simplified(written)))
    frequencies = np.where(numbers > 0, stock.frequencies[numbers - 1], 0).tolist()
    tags = np.where(numbers > 0, stock.tags[numbers - 1].astype(str), DEFAULT_TAG).tolist()
    return [
        replace(word, frequency=word.frequency or frequency or None, tag=given_tag(word) or tag)
        for word, frequency, tag in zip(words, frequencies, tags, strict=True)
    ]
