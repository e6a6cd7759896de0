"""Words are free at their edges and hold together inside: neighbour entropy plus mutual information."""

import numpy as np

from newwords.counting.table import Table
from newwords.discovery.mining import Ranking, Search
from newwords.lexicon.jieba_words import jieba_words
from newwords.text.characters import encode
from newwords.text.strings import Strings, offsets_of

# A unit is a function word if it starts, or ends, this share of all candidates, and also many in number:
# in a few lines of text, any unit has a large share.
FUNCTION_SHARE, FUNCTION_LEAST = 0.008, 30
# jieba's parts of speech that no compound term holds.
FUNCTION_TAGS = [b"c", b"d", b"e", b"f", b"m", b"p", b"q", b"r", b"u", b"y"]
LIGHT_VERBS = "是有要会能可应没到来去让被说请"
DEFAULT_SHARE, DEFAULT_LEAST = 0.1, 100


def freedom(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The published formula with 1 added above and below the line, so that it is finite, and 0 when both sides are."""
    return np.log((left * np.exp(right) + right * np.exp(left) + 1) / (np.abs(left - right) + 1))


def has_free_edges(grams: Table) -> np.ndarray:
    """What always has the same neighbour on one side is a piece of something longer."""
    return (grams["left_entropy"] > 0) & (grams["right_entropy"] > 0)


def _at_function_word(units: np.ndarray) -> np.ndarray:
    return np.bincount(units)[units] > max(FUNCTION_SHARE * len(units), FUNCTION_LEAST)


def _are_phrases(search: Search, terms: Strings) -> np.ndarray:
    """Whether each holds a number or a function word anywhere, as jieba's dictionary tags its words."""
    pieces = list(search.model.cut_many(terms.tolist()))
    words = Strings.of([word for cut in pieces for word in cut]).folded()
    numbers = jieba_words().trie.values(words)
    function = (numbers > 0) & np.isin(jieba_words().tags[numbers - 1].astype("S1"), FUNCTION_TAGS)
    function |= np.isin(words.ends()[0], encode("0123456789")) | (
        (words.lengths == 1) & np.isin(words.ends()[0], encode(LIGHT_VERBS))
    )
    return np.diff(offsets_of(function)[offsets_of(np.array([len(cut) for cut in pieces], np.int64))]) > 0


def mine(search: Search) -> Ranking:
    grams = search.grams(has_free_edges)
    if search.options.unit == "token":  # Here the commonest heads, such as 系统, are what terms are made of.
        dropped = _are_phrases(search, grams.strings)
    else:
        dropped = _at_function_word(grams["first"]) | _at_function_word(grams["last"])
    scores = freedom(grams["left_entropy"], grams["right_entropy"]) + grams["cohesion"]
    table = grams.only("count", "cohesion", "left_entropy", "right_entropy").with_columns(score=scores).rows(~dropped)
    # The score has no natural scale, so the default list is the best tenth of the candidates.
    size = max(int(DEFAULT_SHARE * len(table)), DEFAULT_LEAST)
    return Ranking(table, np.partition(table["score"], -size)[-size] if size < len(table) else -np.inf)
