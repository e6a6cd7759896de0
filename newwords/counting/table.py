"""Strings with figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newwords.text.strings import Strings
from newwords.text.trie import Trie


@dataclass(frozen=True)
class Table:
    """``table["count"]`` is a column, with a value for each string."""

    strings: Strings
    columns: dict[str, np.ndarray]

    @classmethod
    def concatenate(cls, tables: Sequence["Table"], names: Sequence[str]) -> "Table":
        columns = {name: np.concatenate([t[name] for t in tables] or [np.zeros(0, np.int64)]) for name in names}
        return cls(Strings.concatenate(table.strings for table in tables), columns)

    def __len__(self) -> int:
        return len(self.strings)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.columns[name]

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (self.strings.codes, self.strings.offsets, *self.columns.values()))

    def rows(self, chosen: np.ndarray) -> "Table":
        """By mask or by position."""
        return Table(self.strings[chosen], {name: column[chosen] for name, column in self.columns.items()})

    def with_columns(self, **columns: np.ndarray) -> "Table":
        return Table(self.strings, self.columns | columns)

    def only(self, *names: str) -> "Table":
        return Table(self.strings, {name: self[name] for name in names})

    def look_up(self, strings: Strings, *names: str) -> list[np.ndarray]:
        """Each column's value for each of `strings`, or 0."""
        numbers = Trie.numbered(self.strings).values(strings)
        return [np.append(0, self[name])[numbers] for name in names]
