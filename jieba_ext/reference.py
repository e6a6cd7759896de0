"""The cuts that jieba should come close to."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from jieba_ext.entries import usable_words
from newwords.discovery.export import Export
from newwords.discovery.word import LIKELY, Word
from newwords.lexicon.jieba_words import jieba_words
from newwords.text.batch import Batch
from newwords.text.strings import Strings

SAMPLE_CHARACTERS = 2_000_000
# As long as jieba's longest word. Anything longer is a run such as 哈哈哈…, which makes matching quadratic.
LONGEST_TOKEN = 16


def _is_trusted(word: Word) -> bool:
    """Accepted, or likelier than not. A ranking that a model took part in knows more than that model's cuts do."""
    return word.accepted or ("probability" in word.evidence and LIKELY < word.score <= 1)


class Reference:
    """A model's cuts, in which a trusted word stands unless it would break one of jieba's own words."""

    def __init__(self, export: Export) -> None:
        self._model = self._taught = model = export.model()
        self._settled = {word.word for word in export.words} | set(export.rejected)
        if trusted := [word for word in export.words if _is_trusted(word) and "\n" not in word.word]:
            self._taught = copy.copy(model)
            self._taught.add_words(trusted)

    def cut(self, texts: Iterable[str]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each text, its code points with a line break after them, and whether to cut at each gap."""
        for text in texts:
            batch = Batch([text])
            cuts = self._model.cuts(batch.codes, batch.gaps)
            if self._taught is not self._model:
                cuts = _sparing_jieba_words(batch.codes, cuts, self._taught.cuts(batch.codes, batch.gaps))
            yield batch.codes, cuts

    def unlisted_words(self, lines: Iterable[str]) -> list[Word]:
        """The model's tokens that could be entries and are not jieba's, listed or rejected; the commonest first."""
        counts = Counter(chain.from_iterable(self._taught.cut_many(lines)))
        short = {token for token in counts if len(token) <= LONGEST_TOKEN}
        tokens = sorted(short - self._settled, key=lambda token: (-counts[token], token))
        lacking = np.flatnonzero(jieba_words().frequency_of(Strings.of(tokens)) == 0)
        return usable_words(Word(tokens[i], count=counts[tokens[i]]) for i in lacking.tolist())[0]


def _sparing_jieba_words(codes: np.ndarray, plain: np.ndarray, taught: np.ndarray) -> np.ndarray:
    """`taught`, but `plain` in each stretch where `taught` would split a word that jieba has, such as 最大."""
    tokens = Strings(codes, np.flatnonzero(plain))
    in_jieba_word = np.append(np.repeat(jieba_words().frequency_of(tokens) > 0, tokens.lengths), False)
    stretches = np.cumsum(plain & taught)
    return np.where(np.isin(stretches, stretches[taught & ~plain & in_jieba_word]), plain, taught)
