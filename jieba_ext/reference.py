"""The model whose cuts jieba should come close to, and the words that it finds."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from jieba_ext.entries import usable_words
from newwords.discovery.word import Word
from newwords.lexicon.jieba_words import jieba_words
from newwords.segmenters.segmenter import Segmenter
from newwords.text.strings import Strings

SAMPLE_CHARACTERS = 2_000_000


def reference_model(model: Segmenter, words: Iterable[Word]) -> Segmenter:
    """A copy that knows the accepted words, so that it cannot veto them."""
    model = copy.copy(model)
    model.add_words([word for word in words if word.accepted and "\n" not in word.word])
    return model


def tokens_that_jieba_lacks(lines: Sequence[str], model: Segmenter, listed: Iterable[Word]) -> list[Word]:
    """The model's words in `lines` that could be entries, other than the `listed` ones; the most frequent first."""
    counts = Counter(chain.from_iterable(model.cut_many(lines)))
    for word in listed:
        counts.pop(word.word, None)
    tokens = sorted(counts, key=lambda token: (-counts[token], token))
    lacking = np.flatnonzero(jieba_words().frequency_of(Strings.of(tokens)) == 0)
    return usable_words(Word(tokens[i], count=counts[tokens[i]]) for i in lacking.tolist())[0]
