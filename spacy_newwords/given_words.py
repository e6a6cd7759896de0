"""Which words the user gave the pipeline's tokenizer."""

from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from jieba_ext.injection import INJECTIONS, Injection
from newwords.lexicon.field_words import FieldWords
from newwords.lexicon.jieba_words import jieba_words
from newwords.lexicon.stock_jieba import import_jieba
from newwords.segmenters.segmenter import Segmenter
from newwords.text.strings import Strings
from newwords.text.trie import Trie
from spacy_newwords.tokenizer import Tokenizer

# Nobody adds these to jieba, so other frequencies for them mean that its whole dictionary was replaced.
COMMONEST = ["的", "了", "是"]


@lru_cache(maxsize=1)
def _injected(injections: tuple[Injection, ...]) -> frozenset[str]:
    return frozenset(word for injection in injections if not injection.is_main for word in injection.words)


def _added_to_jieba(words: list[str]) -> np.ndarray:
    """`inject` keeps a record. jieba keeps none of `add_word`, but those words show against its own dictionary."""
    table = import_jieba().dt
    injections = tuple(getattr(table, INJECTIONS, ()))
    injected, asked = _injected(injections), [*words, *COMMONEST]
    now = np.array([table.FREQ.get(word, 0) for word in asked], np.float64)
    stock = jieba_words().frequency_of(Strings.of(asked))
    replaced = (now != stock)[len(words) :].all() or any(injection.is_main for injection in injections)
    added = ((now > 0) & (stock == 0) if replaced else now > stock)[: len(words)]
    return added | np.array([word in injected for word in words], np.bool_) if injected else added


def _in_pkuseg(node: Any, word: str) -> bool:
    for character in word:
        if (node := node.children.get(character)) is None:
            return False
    return node.isword


class GivenWords:
    """Asks the tokenizer afresh each time, so it does not matter whether words are added before or after the pipe."""

    def __init__(self, nlp: Any) -> None:
        self._nlp = nlp
        self._adapted: tuple[Segmenter, Trie] | None = None

    def _taught(self, segmenter: Segmenter, words: list[str]) -> np.ndarray:
        """Its user's words, and those that `adapt` found."""
        if self._adapted is None or self._adapted[0] is not segmenter:
            found = FieldWords.from_model(segmenter.stored())
            self._adapted = segmenter, Trie.numbered(found.words.folded() if found else Strings.of([]))
        folded = Strings.of(words).folded()
        given = self._adapted[1].values(folded) != 0
        return given | (segmenter.user_words.trie.values(folded) != 0) if segmenter.user_words.forced_by_word else given

    def among(self, words: list[str]) -> np.ndarray:
        tokenizer = self._nlp.tokenizer
        kind = getattr(tokenizer, "segmenter", None)
        if isinstance(tokenizer, Tokenizer):
            return self._taught(tokenizer.segmenter, words)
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
