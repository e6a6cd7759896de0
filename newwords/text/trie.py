"""A trie in one hash table, which kernels walk a character at a time."""

import numpy as np

from newwords.compiled import kernel, prefetch, step
from newwords.text.strings import Strings, read_only
from newwords.text.units import BREAK, JOIN

# A node is its slot in the table. Column KEY holds the parent and the character, and above them 15 bits that say which
# characters may follow, so that most walks end without a last, fruitless cache miss. Column VALUE is the caller's.
KEY, VALUE = 0, 1
ROOT, ABSENT = 0, -1
KEY_MASK = (1 << 48) - 1
MIXER = np.uint64(0x9E3779B97F4A7C15)


@step
def scatter(key: int, size: int) -> int:
    """A well-mixed number below `size`."""
    return np.int64(((np.uint64(key) * MIXER) >> np.uint64(32)) * np.uint64(size) >> np.uint64(32))  # type: ignore


@step
def _follower_bit(code: int) -> int:
    return 1 << (48 + ((code * 40503 & 0xFFFF) * 15 >> 16))


@step
def _slot(table: np.ndarray, key: int) -> int:
    slot = scatter(key, len(table))
    while table[slot, KEY] & KEY_MASK != key and table[slot, KEY] != 0:
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot


@step
def child(table: np.ndarray, node: int, code: int) -> int:
    if table[node, KEY] & _follower_bit(code) == 0:
        return ABSENT
    slot = _slot(table, (node << 21 | code) + 1)
    return slot if table[slot, KEY] != 0 else ABSENT


@step
def anticipate(table: np.ndarray, first: int, second: int, third: int) -> None:
    """Start loading the nodes that a walk over these characters will probably visit. Walks wait mostly on memory."""
    node = child(table, ROOT, first)
    for code in (second, third):
        node = scatter((node << 21 | code) + 1, len(table))
        prefetch(table, 2 * node)


@kernel
def _most_new_nodes(codes: np.ndarray, offsets: np.ndarray) -> int:
    """Exact for sorted strings, and never too few."""
    nodes = len(codes)
    for i in range(1, len(offsets) - 1):
        for j in range(min(offsets[i] - offsets[i - 1], offsets[i + 1] - offsets[i])):
            if codes[offsets[i - 1] + j] != codes[offsets[i] + j]:
                break
            nodes -= 1
    return nodes


@kernel
def _locate(table: np.ndarray, codes: np.ndarray, offsets: np.ndarray, insert: bool, nodes: np.ndarray) -> None:
    for i in range(len(nodes)):
        soon = offsets[min(i + 8, len(nodes))]
        if soon + 2 < len(codes):
            anticipate(table, np.int64(codes[soon]), np.int64(codes[soon + 1]), np.int64(codes[soon + 2]))
        node = ROOT
        for j in range(offsets[i], offsets[i + 1]):
            code = np.int64(codes[j])
            key = (node << 21 | code) + 1
            slot = _slot(table, key)
            if table[slot, KEY] == 0:
                if not insert:
                    node = ABSENT
                    break
                table[node, KEY] |= _follower_bit(code)
                table[slot, KEY] = key
            node = slot
        nodes[i] = node


@kernel
def _matches(table: np.ndarray, codes: np.ndarray, gaps: np.ndarray, found: np.ndarray) -> int:
    count = 0
    for start in range(len(codes)):
        if start + 10 < len(codes):
            anticipate(table, np.int64(codes[start + 8]), np.int64(codes[start + 9]), np.int64(codes[start + 10]))
        node, end = ROOT, start
        while gaps[start] != JOIN and end < len(codes):
            node = child(table, node, np.int64(codes[end]))
            if node == ABSENT:
                break
            end += 1
            if table[node, VALUE] != 0 and gaps[end] != JOIN:
                if count < found.shape[1]:
                    found[0, count], found[1, count], found[2, count] = start, end, table[node, VALUE]
                count += 1
            if gaps[end] == BREAK and (codes[end - 1] == 10 or (end < len(codes) and codes[end] == 10)):
                break
    return count


class Trie:
    """Holds `strings`; ``nodes[i]`` is where string i ends. Values start as 0, which means "no entry".

    Strings marked `common` go in first, and so get the slots that are found without probing: that halves a walk's time.
    """

    def __init__(self, strings: Strings, common: np.ndarray | None = None) -> None:
        size = _most_new_nodes(read_only(strings.codes), strings.offsets)
        self.table = np.zeros((size * 3 // 2 + 8, 2), np.int64)
        self.table[ROOT, KEY] = KEY_MASK
        if common is not None:
            self._locate(strings[common], insert=True)
        self.nodes = self._locate(strings, insert=True)

    @classmethod
    def numbered(cls, strings: Strings, common: np.ndarray | None = None) -> "Trie":
        """With each string's position as its value, counted from 1. Of equal strings, the last counts."""
        trie = cls(strings, common)
        trie.table[trie.nodes, VALUE] = np.arange(1, len(strings) + 1)
        return trie

    def _locate(self, strings: Strings, insert: bool) -> np.ndarray:
        nodes = np.empty(len(strings), np.int64)
        _locate(self.table, read_only(strings.codes), strings.offsets, insert, nodes)
        return nodes

    def values(self, strings: Strings) -> np.ndarray:
        nodes = self._locate(strings, insert=False)
        return np.where(nodes == ABSENT, 0, self.table[nodes, VALUE])

    def matches(self, codes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """Three rows: the start, end and value of each entry that occurs, in order, without cutting a unit."""
        room = len(codes)
        while True:
            found = np.empty((3, room), np.int64)
            count = _matches(self.table, read_only(codes), gaps, found)
            if count <= room:
                return found[:, :count].copy()
            room = count


def union(known: Strings, others: Strings) -> tuple[Strings, np.ndarray]:
    """`known`, which are distinct, then those of `others` that they lack; and the position of each of `others`."""
    old, new = np.split(Trie(Strings.concatenate([known, others])).nodes, [len(known)])
    positions = np.full(max(old.max(initial=0), new.max(initial=0)) + 1, -1)
    positions[old] = np.arange(len(old))
    added, first = np.unique(new, return_index=True)
    first = np.sort(first[positions[added] < 0])
    positions[new[first]] = len(old) + np.arange(len(first))
    return Strings.concatenate([known, others[first]]), positions[new]
