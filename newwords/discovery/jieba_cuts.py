"""How stock jieba cuts a list of words."""

import numpy as np

from newwords.lexicon.jieba_words import jieba_words
from newwords.lexicon.stock_jieba import import_jieba
from newwords.text.strings import Strings
from newwords.text.units import BREAK, FREE


def jieba_cuts(words: Strings) -> list[str]:
    """Each word's pieces, between slashes. jieba is given only the entries that occur in them, which loads at once."""
    if not len(words):
        return []
    dictionary, gaps = jieba_words(), np.full(len(words.codes) + 1, FREE, np.uint8)
    gaps[-1] = BREAK
    used = np.unique(dictionary.trie.matches(words.codes, gaps)[2]) - 1
    entries = dictionary.words[used].tolist()
    tokenizer = import_jieba().Tokenizer()
    tokenizer.FREQ = {entry[:end]: 0 for entry in entries for end in range(1, len(entry))}
    tokenizer.FREQ.update(zip(entries, dictionary.frequencies[used].tolist(), strict=True))
    tokenizer.total, tokenizer.initialized = int(dictionary.frequencies.sum()), True
    return "/".join(tokenizer.cut("\n".join(words.tolist()))).split("/\n/")
