"""Summing whole numbers by string, or by row of a table, across a corpus."""

from collections.abc import Iterator

import numpy as np

from newwords.compiled import kernel
from newwords.counting.engine import Engine, Piece, slices
from newwords.counting.table import Table
from newwords.text.strings import Strings, offsets_of
from newwords.text.trie import Trie


@kernel
def _sum_by_key(keys: np.ndarray, values: np.ndarray, numbers: np.ndarray, first: np.ndarray, sums: np.ndarray) -> int:
    count = 0
    for i in range(len(keys)):
        if numbers[keys[i]] == 0:
            first[count] = i
            count += 1
            numbers[keys[i]] = count
        for column in range(values.shape[1]):
            sums[numbers[keys[i]] - 1, column] += values[i, column]
    return count


def sum_by_key(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each distinct key, a small whole number, where it first occurs and the sum of its rows of `values`."""
    first, sums = np.empty(len(keys), np.int64), np.zeros(values.shape, np.int64)
    numbers = np.zeros(keys.max(initial=0) + 1, np.int32)
    count = _sum_by_key(np.ascontiguousarray(keys), np.ascontiguousarray(values, np.int64), numbers, first, sums)
    return first[:count].copy(), sums[:count].copy()  # A view would keep the memory of all the rows.


def _merged(strings: Strings, values: np.ndarray) -> tuple[Strings, np.ndarray]:
    first, sums = sum_by_key(Trie(strings).nodes, values)
    return strings[first], sums


def by_partition(keys: np.ndarray, partitions: int) -> tuple[np.ndarray, np.ndarray]:
    """The order that sorts rows by partition, and each partition's offset in that order."""
    homes = keys % partitions
    order = np.argsort(homes.astype(np.uint16) if partitions < 1 << 16 else homes, kind="stable")
    return order, offsets_of(np.bincount(homes, minlength=partitions))


class StringTally:
    """A job that sums `names` for each distinct string that `spans` picks out of the text."""

    label = "counting"
    expansion = 0.2
    names: tuple[str, ...] = ("count",)

    def spans(self, text: str) -> tuple[Strings, np.ndarray]:
        """Strings, and a row of whole numbers for each."""
        raise NotImplementedError

    def keep(self, table: Table) -> Table:
        """Of merged rows, those to send back."""
        return table

    def map(self, text: str, partitions: int) -> Iterator[tuple[int, Piece]]:
        strings, sums = _merged(*self.spans(text))
        mixed = strings.codes.astype(np.int64) * 2654435761 >> 12 & 0xFFFFF
        order, offsets = by_partition(strings.count(mixed), partitions)
        strings, sums = strings[order], sums[order]
        lengths = strings.lengths.astype(np.int32)
        for partition, rows in slices(offsets):
            codes = strings.codes[strings.offsets[rows.start] : strings.offsets[rows.stop]]
            yield partition, (codes, lengths[rows], sums[rows])

    def reduce(self, piece: Piece) -> Table:
        codes, lengths, values = piece
        strings, sums = _merged(Strings(codes, offsets_of(lengths)), values)
        return self.keep(Table(strings, dict(zip(self.names, sums.T, strict=True))))

    def run(self, engine: Engine) -> Table:
        return Table.concatenate(engine.run(self), self.names)
