"""What a miner is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from newwords.counting.engine import Engine
from newwords.counting.ngrams import NgramCounter
from newwords.counting.table import Table
from newwords.counting.vocabulary import Vocabulary
from newwords.discovery.options import DiscoveryOptions
from newwords.files.wordlist import as_words
from newwords.lexicon.known import is_new
from newwords.segmenters.choice import check_model, model_for
from newwords.segmenters.segmenter import Segmenter
from newwords.text.strings import Strings
from newwords.text.trie import Trie


@dataclass(frozen=True)
class Ranking:
    #: Has the columns ``score`` and ``count``. Any others are shown as evidence. The order does not matter.
    table: Table
    #: The score at which the default list ends.
    threshold: float = -np.inf


def default_min_count(units: int) -> int:
    """2 up to a million characters, 5 at five million, and 70 at a gigabyte: chance repeats grow with the text."""
    return max(2, round(2 * (units / 1e6) ** 0.6))


class Search:
    """One discovery run. Whatever a miner asks of it runs on the chosen engine."""

    def __init__(self, engine: Engine, options: DiscoveryOptions) -> None:
        check_model(options.model)
        self.engine, self.options = engine, options
        self._vocabulary: Vocabulary | None = None
        self._least = 0
        if isinstance(options.known, str):
            as_words(options.known)  # Refuses it, and says why.
        known = [options.known] if isinstance(options.known, Path) else list(options.known)
        lists = [item for item in known if isinstance(item, Path)] + [[w for w in known if not isinstance(w, Path)]]
        self._also_known = Trie.numbered(Strings.of([w.word for words in lists for w in as_words(words)]).folded())

    @cached_property
    def model(self) -> Segmenter:
        return model_for(self.options.model, self.engine.corpus)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.vocabulary_from(self.options.min_count or 2)

    def vocabulary_from(self, least: int) -> Vocabulary:
        """A vocabulary that lists at least the units counted `least` times."""
        if not self._vocabulary or least < self._least:
            segmenter = self.model if self.options.unit == "token" else None
            self._vocabulary, self._least = Vocabulary.of(self.engine, least, segmenter), least
        return self._vocabulary

    @property
    def min_count(self) -> int:
        return self.options.min_count or default_min_count(self.vocabulary.total)

    def grams(
        self, select: Callable[[Table], np.ndarray] | None = None, *, min_count: int | None = None, extend_from: int = 1
    ) -> Table:
        """The corpus's n-grams with their merged counts; `NgramCounter` describes the arguments and the columns."""
        min_count = min_count or self.min_count
        counter = NgramCounter(self.vocabulary_from(min_count), min_count, self.options.max_len, extend_from, select)
        return counter.run(self.engine)

    def is_new(self, words: Strings) -> np.ndarray:
        """Whether each could be listed: not known, not a numeral and not a stop word."""
        return is_new(words) & (self._also_known.values(words.folded()) == 0)


Miner = Callable[[Search], Ranking]
