"""Each way to divide strings in two without cutting a unit."""

import numpy as np

from newwords.text.characters import character_table
from newwords.text.strings import Strings, read_only
from newwords.text.units import JOIN, unit_gaps

EVERY = slice(None)


class Splits:
    """Split k is of string ``owners[k]``. String i, of two units or more, has those ``firsts[i]`` to ``lasts[i]``."""

    def __init__(self, strings: Strings) -> None:
        between = unit_gaps(read_only(strings.codes), character_table()) != JOIN
        between[strings.offsets] = False
        self._strings, self._places = strings, np.flatnonzero(between)
        self.owners = np.searchsorted(strings.offsets, self._places) - 1
        edges = np.searchsorted(self._places, strings.offsets)
        self.firsts, self.lasts = edges[:-1], edges[1:] - 1

    def prefixes(self, chosen: np.ndarray | slice = EVERY) -> Strings:
        starts = self._strings.offsets[self.owners[chosen]]
        return Strings.from_spans(self._strings.codes, starts, self._places[chosen])

    def suffixes(self, chosen: np.ndarray | slice = EVERY) -> Strings:
        ends = self._strings.offsets[self.owners[chosen] + 1]
        return Strings.from_spans(self._strings.codes, self._places[chosen], ends)
