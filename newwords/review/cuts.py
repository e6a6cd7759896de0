"""How stock jieba cuts a word's clauses, before and after it learns the word."""

import copy
from collections import ChainMap
from collections.abc import Iterable
from itertools import islice, takewhile
from typing import Any, NamedTuple

from newwords.review.concordance import Context, is_wall

CLAUSES = 2
CLAUSES_TRIED = 12
CLAUSE_REACH = 5


class Cut(NamedTuple):
    #: The clause up to the word.
    lead: str
    before: list[str]
    after: list[str]


def cuts_of(word: str, contexts: Iterable[Context], stock: Any) -> list[Cut]:
    """A few clauses with `word`, those that change first, or else the word alone. `stock`, a jieba, is not changed."""
    taught = copy.copy(stock)
    taught.FREQ = ChainMap({}, stock.FREQ)
    taught.add_word(word)
    clauses = dict.fromkeys(
        ("".join(_clause(reversed(left))[::-1]), "".join(_clause(right))) for left, _, right in contexts
    )
    # A clause that is little more than the word shows nothing of what happens at its edges.
    telling = sorted(clauses or [("", "")], key=lambda sides: -min(2, *map(len, sides)))[:CLAUSES_TRIED]
    cuts = [Cut(lead, stock.lcut(lead + word + rest), taught.lcut(lead + word + rest)) for lead, rest in telling]
    return sorted(cuts, key=lambda cut: cut.before == cut.after)[:CLAUSES]


def _clause(units: Iterable[str]) -> list[str]:
    return list(takewhile(lambda unit: not is_wall(unit), islice(units, CLAUSE_REACH)))
