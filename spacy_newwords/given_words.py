"""Which words the user gave the pipeline's tokenizer."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from newwords.lexicon.jieba_words import jieba_words
from newwords.text.strings import Strings
from spacy_newwords.tokenizer import Tokenizer

# Nobody adds these to jieba, so other frequencies for them mean that its whole dictionary was replaced.
COMMONEST = ["的", "了", "是"]


def _added_to_jieba(words: list[str]) -> np.ndarray:
    """jieba keeps no record of additions, but they show against its own dictionary."""
    import jieba

    words = [*words, *COMMONEST]
    frequency = jieba.dt.FREQ.get
    now = np.array([frequency(word, 0) for word in words], np.float64)
    stock = jieba_words().frequency_of(Strings.of(words))
    asked = len(words) - len(COMMONEST)
    replaced = (now[asked:] != stock[asked:]).all()
    return ((now > 0) & (stock == 0) if replaced else now > stock)[:asked]


def _in_pkuseg(node: Any, word: str) -> bool:
    for character in word:
        if (node := node.children.get(character)) is None:
            return False
    return node.isword


class GivenWords:
    """Asks the tokenizer afresh each time, so it does not matter whether words are added before or after the pipe."""

    def __init__(self, nlp: Any) -> None:
        self._nlp = nlp

    def among(self, words: list[str]) -> np.ndarray:
        tokenizer = self._nlp.tokenizer
        kind = getattr(tokenizer, "segmenter", None)
        if isinstance(tokenizer, Tokenizer) and (given := tokenizer.segmenter.user_words).forced_by_word:
            return given.trie.values(Strings.of(words).folded()) != 0
        if kind == "jieba":
            return _added_to_jieba(words)
        if kind == "pkuseg" and tokenizer.pkuseg_seg and (root := tokenizer.pkuseg_seg.preprocesser.trie).children:
            return np.array([_in_pkuseg(root, word) for word in words], np.bool_)
        return np.zeros(len(words), np.bool_)

    def __reduce__(self) -> tuple[Any, ...]:
        # The rest of the pipeline stays behind. So does spaCy's jieba tokenizer, which cannot be pickled.
        tokenizer = self._nlp.tokenizer
        is_jieba = getattr(tokenizer, "segmenter", None) == "jieba"
        return GivenWords, (SimpleNamespace(tokenizer=SimpleNamespace(segmenter="jieba") if is_jieba else tokenizer),)
