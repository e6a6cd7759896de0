"""Words are free at their edges and hold together inside: neighbour entropy plus mutual information."""

import numpy as np

from newwords.counting.table import Table
from newwords.discovery.mining import Ranking, Search
from newwords.lexicon.jieba_words import jieba_words

# A unit is a function word if it starts, or ends, this share of all candidates, and also many in number:
# in a few lines of text, any unit has a large share.
FUNCTION_SHARE, FUNCTION_LEAST = 0.008, 30
# jieba's parts of speech that no compound term starts or ends with.
FUNCTION_TAGS = [b"c", b"d", b"e", b"f", b"m", b"p", b"q", b"r", b"u", b"y"]
DEFAULT_SHARE, DEFAULT_LEAST = 0.1, 100


def freedom(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The published formula with 1 added above and below the line, so that it is finite, and 0 when both sides are."""
    return np.log((left * np.exp(right) + right * np.exp(left) + 1) / (np.abs(left - right) + 1))


def has_free_edges(grams: Table) -> np.ndarray:
    """What always has the same neighbour on one side is a piece of something longer."""
    return (grams["left_entropy"] > 0) & (grams["right_entropy"] > 0)


def _at_function_word(units: np.ndarray) -> np.ndarray:
    return np.bincount(units)[units] > max(FUNCTION_SHARE * len(units), FUNCTION_LEAST)


def _at_function_tag(search: Search, units: np.ndarray) -> np.ndarray:
    distinct, positions = np.unique(units, return_inverse=True)
    numbers = jieba_words().trie.values(search.vocabulary.spell(distinct[:, None]).folded())
    return ((numbers > 0) & np.isin(jieba_words().tags[numbers - 1].astype("S1"), FUNCTION_TAGS))[positions]


def mine(search: Search) -> Ranking:
    grams = search.grams(has_free_edges)
    dropped = _at_function_word(grams["first"]) | _at_function_word(grams["last"])
    if search.options.unit == "token":
        dropped |= _at_function_tag(search, grams["first"]) | _at_function_tag(search, grams["last"])
    scores = freedom(grams["left_entropy"], grams["right_entropy"]) + grams["cohesion"]
    table = grams.only("count", "cohesion", "left_entropy", "right_entropy").with_columns(score=scores).rows(~dropped)
    # The score has no natural scale, so the default list is the best tenth of the candidates.
    size = max(int(DEFAULT_SHARE * len(table)), DEFAULT_LEAST)
    return Ranking(table, np.partition(table["score"], -size)[-size] if size < len(table) else -np.inf)
