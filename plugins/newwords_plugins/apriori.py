"""Level-wise frequent and rare strings, filtered by a boundary model. Finds words that occur only once."""

from dataclasses import dataclass

import numpy as np

from newwords.counting.table import Table
from newwords.counting.vocabulary import Vocabulary
from newwords.discovery.evidence import CutEvidence, ProbableWords
from newwords.discovery.mining import Ranking, Search
from newwords.errors import NewwordsError
from newwords.text.splits import Splits
from newwords.text.strings import Strings
from newwords.text.trie import Trie

# Beyond this many characters, the words that occur once are too many to be of use, and the usual minimum applies.
LARGE_CORPUS = 20_000_000


@dataclass(frozen=True)
class _FrequentOrRare:
    vocabulary: Vocabulary
    support: int
    low_frequency: int
    #: If given, other rare strings would fail the strict rule, and need not be sent back.
    plausible: Trie | None

    def __call__(self, grams: Table) -> np.ndarray:
        rare = grams["count"] < self.low_frequency
        for side in ("first", "last"):
            rare &= self.vocabulary.counts(grams[side]) > self.support
        if self.plausible:
            rare &= self.plausible.values(grams.strings) > 0
        return rare | (grams["count"] > self.support)


def candidates(search: Search, min_count: int, plausible: Trie | None = None) -> Table:
    """The frequent sets L2 to LK, and the rare set M: strings whose first and last k - 1 units are both frequent."""
    support = search.options.support
    low_frequency = search.options.low_frequency or support + 1
    select = _FrequentOrRare(search.vocabulary_from(min_count), support, low_frequency, plausible)
    grams = search.grams(select, min_count=min_count, extend_from=support + 1)
    # The counter has checked each prefix. A suffix belongs to another partition, so it is checked here.
    splits = Splits(grams.strings)
    [suffix_counts] = grams.look_up(splits.suffixes(splits.firsts), "count")
    return grams.rows((grams["units"] == 2) | (suffix_counts > support))


def mine(search: Search) -> Ranking:
    options = search.options
    if options.unit == "token":
        raise NewwordsError("apriori works on characters: for compound terms use --method entropy --unit token")
    min_count = options.min_count or (1 if search.vocabulary.total < LARGE_CORPUS else search.min_count)
    plausible = Strings.of([])
    if min_count <= options.support:  # Otherwise every word is frequent, and so a candidate already.
        plausible = ProbableWords(search.model, options.max_len).run(search.engine).strings
    found = candidates(search, min_count, Trie.numbered(plausible) if options.rule == "strict" else None)
    own = plausible[Trie.numbered(found.strings).values(plausible) == 0] if options.model_words else Strings.of([])
    words = Strings.concatenate([found.strings, own])
    new = search.is_new(words)
    table = CutEvidence(words[new], search.model).run(search.engine)
    passes = np.full(len(table), True) if options.rule == "none" else table[options.rule] > 0
    # The model's own words are those that it cuts out somewhere.
    passes &= (np.flatnonzero(new) < len(found)) | (table["strict"] > 0)
    table = table.rows(passes & (table["count"] >= min_count))
    return Ranking(table.only("count", "strict", "loose").with_columns(score=table["probability"]))
