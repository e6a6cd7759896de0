"""The cuts that jieba should come close to."""

import copy
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np

from jieba_ext.contexts import CutText
from jieba_ext.entries import usable_words
from newwords.discovery.export import Export
from newwords.discovery.word import Word
from newwords.files.batches import LINE_LIMIT, batched
from newwords.lexicon.jieba_words import jieba_words
from newwords.parallel import Result, available_cores, ordered_map
from newwords.text.batch import Batch
from newwords.text.strings import Strings

SAMPLE_CHARACTERS = 2_000_000
# As long as jieba's longest word. Anything longer is a run such as 哈哈哈…, which makes matching quadratic.
LONGEST_TOKEN = 16
LINE_PART = re.compile(f".{{1,{LINE_LIMIT}}}")
MOST_THREADS = 4  # One thread uses the cuts, and it cannot keep up with more.


def _is_trusted(word: Word) -> bool:
    """Accepted, or likely. A ranking that a model took part in knows more than that model's cuts do."""
    return word.accepted or ("probability" in word.evidence and word.is_likely and word.score <= 1)


class Reference:
    """A model's cuts, in which a trusted word stands unless it would break one of jieba's own words."""

    def __init__(self, export: Export) -> None:
        self._model = self._taught = model = export.model()
        self._threads = min(export.threads or available_cores(), MOST_THREADS)
        self._settled = {word.word for word in export.words} | set(export.rejected)
        if trusted := [word for word in export.words if _is_trusted(word) and "\n" not in word.word]:
            self._taught = copy.copy(model)
            self._taught.add_words(trusted)

    def cut(self, texts: Iterable[str]) -> Iterator[CutText]:
        return self._each_batch(self._cut, texts)

    def unlisted_words(self, lines: Iterable[str]) -> list[Word]:
        """The model's tokens that could be entries and are not jieba's, listed or rejected; the commonest first."""
        counts = Counter(chain.from_iterable(self._each_batch(self._tokens_that_jieba_lacks, lines)))
        tokens = sorted(counts.keys() - self._settled, key=lambda token: (-counts[token], token))
        return usable_words(Word(token, count=counts[token]) for token in tokens)[0]

    def _each_batch(self, function: Callable[[Batch], Result], texts: Iterable[str]) -> Iterator[Result]:
        """Even a line with no place to break is taken in parts, so that memory is bounded."""
        batches = batched(part + "\n" for text in texts for part in LINE_PART.findall(text))
        return ordered_map(lambda text: function(Batch([text])), batches, self._threads)

    def _cut(self, batch: Batch) -> CutText:
        model = self._model.remembering()
        cuts = model.cuts(batch.codes, batch.gaps)
        if self._taught is not self._model:
            model.user_words = self._taught.user_words
            cuts = _sparing_jieba_words(batch.codes, cuts, model.cuts(batch.codes, batch.gaps))
        return batch.codes, cuts

    def _tokens_that_jieba_lacks(self, batch: Batch) -> list[str]:
        tokens = Strings(batch.codes, np.flatnonzero(self._taught.cuts(batch.codes, batch.gaps)))
        return tokens[(tokens.lengths <= LONGEST_TOKEN) & (jieba_words().frequency_of(tokens) == 0)].tolist()


def _sparing_jieba_words(codes: np.ndarray, plain: np.ndarray, taught: np.ndarray) -> np.ndarray:
    """`taught`, but `plain` in each stretch where `taught` splits a word of jieba's, as 饭搭子 does 吃饭.

    The segmenter itself only holds back a word that lies wholly in jieba's longer words, as 大模型 in 最大/模型.
    """
    tokens, stretches = Strings(codes, np.flatnonzero(plain)), np.cumsum(plain & taught)
    split = np.unique(np.searchsorted(tokens.offsets, np.flatnonzero(taught & ~plain)) - 1)
    broken = split[jieba_words().frequency_of(tokens[split]) > 0]
    return np.where(np.isin(stretches, stretches[tokens.offsets[broken]]), plain, taught)
