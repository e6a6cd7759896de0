"""Level-wise frequent and rare strings, filtered by a boundary model. Finds words that occur only once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newwords.counting.table import Table
from newwords.counting.vocabulary import Vocabulary
from newwords.discovery.evidence import CutEvidence, ProbableWords
from newwords.discovery.mining import Ranking, Search
from newwords.errors import NewwordsError
from newwords.text.characters import character_table
from newwords.text.strings import Strings, read_only
from newwords.text.trie import Trie
from newwords.text.units import JOIN, unit_gaps

# Beyond this many characters, the words that occur once are too many to be of use, and the usual minimum applies.
LARGE_CORPUS = 20_000_000
# Where every gap is on the strict rule's side of 0.5, a string all but always has this probability of being a word.
PLAUSIBLE = 0.01


@dataclass(frozen=True)
class _FrequentOrRare:
    vocabulary: Vocabulary
    support: int
    low_frequency: int
    #: If given, other rare strings would fail the strict rule, and need not be sent back.
    plausible: Strings | None

    @cached_property
    def _plausible(self) -> Trie | None:
        return None if self.plausible is None else Trie.numbered(self.plausible)

    def __call__(self, grams: Table) -> np.ndarray:
        rare = grams["count"] < self.low_frequency
        for side in ("first", "last"):
            rare &= self.vocabulary.counts(grams[side]) > self.support
        if self._plausible:
            rare &= self._plausible.values(grams.strings) > 0
        return rare | (grams["count"] > self.support)


def _without_first_unit(strings: Strings) -> Strings:
    gaps = unit_gaps(read_only(strings.codes), character_table())
    edges = np.union1d(np.flatnonzero(gaps != JOIN), strings.offsets)
    return Strings.from_spans(
        strings.codes, edges[np.searchsorted(edges, strings.offsets[:-1]) + 1], strings.offsets[1:]
    )


def candidates(search: Search, min_count: int, plausible: Strings | None = None) -> Table:
    """The frequent sets L2 to LK, and the rare set M: strings whose first and last k - 1 units are both frequent."""
    support = search.options.support
    low_frequency = search.options.low_frequency or support + 1
    select = _FrequentOrRare(search.vocabulary_from(min_count), support, low_frequency, plausible)
    grams = search.grams(select, min_count=min_count, extend_from=support + 1)
    # The counter has checked each prefix. A suffix belongs to another partition, so it is checked here.
    [suffix_counts] = grams.look_up(_without_first_unit(grams.strings), "count")
    return grams.rows((grams["units"] == 2) | (suffix_counts > support))


def mine(search: Search) -> Ranking:
    options = search.options
    if options.unit == "token":
        raise NewwordsError("apriori works on characters: for compound terms use --method entropy --unit token")
    min_count = options.min_count or (1 if search.vocabulary.total < LARGE_CORPUS else search.min_count)
    plausible = Strings.of([])
    if min_count <= options.support:  # Otherwise every word is frequent, and so a candidate already.
        plausible = ProbableWords(search.model, options.max_len, PLAUSIBLE).run(search.engine).strings
    found = candidates(search, min_count, plausible if options.rule == "strict" else None)
    own = plausible[Trie.numbered(found.strings).values(plausible) == 0] if options.model_words else Strings.of([])
    words = Strings.concatenate([found.strings, own])
    new = search.is_new(words)
    table = CutEvidence(words[new], search.model).run(search.engine)
    passes = np.full(len(table), True) if options.rule == "none" else table[options.rule] > 0
    # The model's own words are those that it cuts out somewhere.
    passes &= (np.flatnonzero(new) < len(found)) | (table["strict"] > 0)
    table = table.rows(passes & (table["count"] >= min_count))
    return Ranking(table.only("count", "strict", "loose").with_columns(score=table["probability"]))
