"""Exact counts of n-grams and of their neighbours, level by level."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from newwords.compiled import kernel
from newwords.counting import windows
from newwords.counting.engine import Engine, Piece, slices
from newwords.counting.table import Table
from newwords.counting.vocabulary import UNLISTED, WALL, Vocabulary
from newwords.text.trie import scatter

NEIGHBOURS = ("left_entropy", "right_entropy", "left_share", "right_share")
COLUMNS = ("count", "contexts", "units", "first", "last", "cohesion", *NEIGHBOURS)
# Sums of c log c are kept as whole numbers, so that the order of adding cannot change them.
FIXED_POINT = 1 << 24
COUNT, CONTEXTS, EXAMPLE, PARENT = range(4)


@kernel
def _branch(
    rows: np.ndarray,
    copies: np.ndarray,
    active: np.ndarray,
    groups: np.ndarray,
    column: int,
    slots: np.ndarray,
    branches: np.ndarray,
    spread: np.ndarray,
) -> int:
    """Divide the groups of the `active` rows by the unit in `column`, and renumber `groups`; -1 where it is a wall."""
    count = 0
    for i in range(len(active)):
        row, parent = active[i], groups[i]
        groups[i] = -1
        if rows[row, column] != WALL:
            key = parent << 29 | rows[row, column]
            slot = scatter(key, len(slots))
            while slots[slot] and branches[slots[slot] - 1, PARENT] != key:
                slot = slot + 1 if slot + 1 < len(slots) else 0
            if not slots[slot]:
                branches[count, COUNT] = branches[count, CONTEXTS] = 0
                branches[count, EXAMPLE], branches[count, PARENT] = row, key
                count += 1
                slots[slot] = count
            groups[i] = branch = slots[slot] - 1
            branches[branch, COUNT] += copies[row]
            branches[branch, CONTEXTS] += 1
    for branch in range(count):
        branches[branch, PARENT] = parent = branches[branch, PARENT] >> 29
        contexts = branches[branch, CONTEXTS]
        if contexts > 1:
            spread[parent, 0] += np.int64(contexts * np.log2(contexts) * FIXED_POINT + 0.5)
            spread[parent, 1] = max(spread[parent, 1], contexts)
    return count


@kernel
def _narrow(active: np.ndarray, groups: np.ndarray, numbers: np.ndarray) -> int:
    """Keep, in place, the rows whose group has a new number."""
    count = 0
    for i in range(len(active)):
        number = numbers[groups[i]]
        active[count], groups[count] = active[i], number
        count += number >= 0
    return count


class _Groups:
    """A partition's windows, in groups that share their first units."""

    def __init__(self, rows: np.ndarray, copies: np.ndarray) -> None:
        self.rows, self.copies, self.size = rows, copies, 1
        self.active, self.groups = np.arange(len(rows)), np.zeros(len(rows), np.int64)

    def divide(self, column: int, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The branches, and for each group its sum of c log c over them and the largest c."""
        slots, branches = np.zeros(2 * len(groups) + 1, np.int32), np.empty((len(groups), 4), np.int64)
        spread = np.zeros((self.size, 2), np.int64)
        count = _branch(self.rows, self.copies, self.active, groups, column, slots, branches, spread)
        return branches[:count], spread

    def keep(self, chosen: np.ndarray) -> None:
        numbers = np.append(np.where(chosen, np.cumsum(chosen) - 1, -1), -1)
        count = _narrow(self.active, self.groups, numbers)
        self.active, self.groups, self.size = self.active[:count], self.groups[:count], int(chosen.sum())


def _neighbours(side: str, spread: np.ndarray, contexts: np.ndarray) -> dict[str, np.ndarray]:
    """A wall is a branch of one context, and so adds nothing to the sums."""
    entropy = np.log2(contexts) - spread[:, 0] / FIXED_POINT / contexts
    share = np.maximum(spread[:, 1], 1) / contexts
    return {f"{side}_entropy": np.where(share < 1, entropy, 0), f"{side}_share": share}


@dataclass(frozen=True)
class NgramCounter:
    """A job that finds each n-gram of 2 to `max_len` units that occurs `min_count` times or more.

    Its columns: ``count``; ``contexts``, the count with repeated clauses counted once; the number of ``units``, and
    the numbers of the ``first`` and ``last``; ``cohesion``, the average mutual information in bits; and for each side,
    over the contexts, the entropy of the neighbours in bits and the share of the commonest.
    """

    vocabulary: Vocabulary
    min_count: int
    max_len: int
    #: Only n-grams counted this often are extended, as in Apriori.
    extend_from: int = 1
    #: Which rows to send back. It runs where the partition is, so it must be picklable.
    select: Callable[[Table], np.ndarray] | None = None

    label = "counting n-grams"
    expansion = 6.0

    def map(self, text: str, partitions: int) -> Iterator[tuple[int, Piece]]:
        words, offsets = windows.pack(self.vocabulary.sequence(text), self.max_len + 1, partitions)
        return ((partition, (words[rows],)) for partition, rows in slices(offsets))

    def reduce(self, piece: Piece) -> Table:
        rows, copies = windows.unpack(piece[0], self.max_len + 1)
        groups, levels, grams = _Groups(rows, copies), [], np.zeros((0, 4), np.int64)
        branches, _ = groups.divide(1, groups.groups)
        for length in range(1, self.max_len + 1):
            chosen = (branches[:, COUNT] >= self.min_count) & (rows[branches[:, EXAMPLE], length] < UNLISTED)
            if length > 2:  # One unit's count is not complete in a partition, and needs no check.
                chosen &= grams[branches[:, PARENT], COUNT] >= self.extend_from
            grams = branches[chosen]
            groups.keep(chosen)
            left = groups.divide(0, groups.groups.copy())[1] if length > 1 else None
            branches, right = groups.divide(length + 1, groups.groups)
            if left is not None:
                levels.append(self._described(rows[grams[:, EXAMPLE], 1 : length + 1], grams, left, right))
        table = Table.concatenate(levels, COLUMNS)
        return table.rows(self.select(table)) if self.select else table

    def _described(self, units: np.ndarray, grams: np.ndarray, left: np.ndarray, right: np.ndarray) -> Table:
        length, total = units.shape[1], max(self.vocabulary.total, 1)
        counts, contexts = grams[:, COUNT], grams[:, CONTEXTS]
        independent = sum(np.log2(self.vocabulary.counts(column) / total) for column in units.T)
        columns = {"count": counts, "contexts": contexts, "units": np.full(len(grams), length, np.int8)}
        columns |= {"first": units[:, 0], "last": units[:, -1]}
        columns["cohesion"] = (np.log2(counts / total) - independent) / length
        columns |= _neighbours("left", left, contexts) | _neighbours("right", right, contexts)
        return Table(self.vocabulary.spell(units), columns)

    def run(self, engine: Engine) -> Table:
        return Table.concatenate(engine.run(self), COLUMNS)
