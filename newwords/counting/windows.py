"""What the n-gram counter shuffles: for each place in a clause, the unit before it and the next few units.

All the n-grams that start with the same two units meet in one partition, which can then count them and their
neighbours exactly. Keyed by two units, the commonest character is spread over all partitions.
"""

import numpy as np

from newwords.compiled import kernel, step
from newwords.counting.vocabulary import WALL
from newwords.text.trie import MIXER, scatter

# A window is sent as 16-bit words: its length and how often it occurred, four of fingerprint, then its units, each
# one word or, from WIDE up, two. The fingerprint covers the whole clause, so it tells a repeat from a new context.
LENGTH_BITS = 6
MOST_COPIES = (1 << 16 - LENGTH_BITS) - 1
HEADER = 5
WIDE = 0xE000
RECENT = 1 << 14


@step
def _mix(state: int, value: int) -> int:
    mixed = (np.uint64(state) ^ np.uint64(value)) * MIXER
    return np.int64(mixed ^ mixed >> np.uint64(29))  # type: ignore[return-value]


@kernel
def _survey(units: np.ndarray, reach: int, notes: np.ndarray, recent: np.ndarray, offsets: np.ndarray) -> None:
    """Each window's fingerprint, copies and partition. Adding up recent repeats keeps boilerplate from flooding one."""
    end = clause = 0
    for i in range(1, len(units) - 1):
        if units[i] != WALL and units[i - 1] == WALL:
            end, clause = i, 1
            while units[end] != WALL:
                end, clause = end + 1, _mix(clause, units[end])
        if units[i] != WALL and units[i + 1] != WALL:
            fingerprint, size = clause, HEADER
            for j in range(i - 1, min(i + reach, end)):
                fingerprint, size = _mix(fingerprint, units[j]), size + 1 + (units[j] >= WIDE)
            earlier = recent[fingerprint & RECENT - 1]
            if earlier and notes[earlier, 0] == fingerprint and notes[earlier, 1] & MOST_COPIES < MOST_COPIES:
                notes[earlier, 1] += 1
            else:
                partition = scatter(np.int64(units[i]) << 29 | units[i + 1], len(offsets) - 1)
                recent[fingerprint & RECENT - 1] = i
                notes[i, 0], notes[i, 1] = fingerprint, (partition << 8 | min(reach, end - i) + 1) << 16 | 1
                offsets[partition + 1] += size


@kernel
def _write(units: np.ndarray, notes: np.ndarray, places: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(units)):
        if notes[i, 1]:
            partition, length, copies = notes[i, 1] >> 24, notes[i, 1] >> 16 & 255, notes[i, 1] & MOST_COPIES
            at = places[partition]
            out[at] = copies << LENGTH_BITS | length
            for word in range(4):
                out[at + 1 + word] = notes[i, 0] >> 16 * word
            at += HEADER
            for j in range(i - 1, i - 1 + length):
                if units[j] >= WIDE:
                    out[at] = WIDE | units[j] >> 16
                    at += 1
                out[at] = units[j]
                at += 1
            places[partition] = at


def pack(units: np.ndarray, reach: int, partitions: int) -> tuple[np.ndarray, np.ndarray]:
    """The windows of up to `reach` units and one before, sorted by partition, and where each partition starts."""
    notes, offsets = np.zeros((len(units), 2), np.int64), np.zeros(partitions + 1, np.int64)
    _survey(units, reach, notes, np.zeros(RECENT, np.int64), offsets)
    np.cumsum(offsets, out=offsets)
    out = np.empty(offsets[-1], np.uint16)
    _write(units, notes, offsets.copy(), out)
    return out, offsets


@kernel
def _read(
    words: np.ndarray, seen: np.ndarray, fingerprints: np.ndarray, windows: np.ndarray, copies: np.ndarray
) -> int:
    count = at = 0
    while at < len(words):
        header, fingerprint = np.int64(words[at]), np.int64(0)
        for word in range(4):
            fingerprint |= np.int64(words[at + 1 + word]) << 16 * word
        slot = scatter(fingerprint, len(seen))
        while seen[slot] and fingerprints[seen[slot] - 1] != fingerprint:
            slot = slot + 1 if slot + 1 < len(seen) else 0
        if not seen[slot]:
            fingerprints[count] = fingerprint
            count += 1
            seen[slot] = count
        row = seen[slot] - 1
        copies[row] += header >> LENGTH_BITS
        at += HEADER
        for column in range(header & (1 << LENGTH_BITS) - 1):
            unit = np.int64(words[at])
            if unit >= WIDE:
                at += 1
                unit = (unit - WIDE) << 16 | words[at]
            windows[row, column] = unit
            at += 1
    return count


def unpack(words: np.ndarray, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """A row for each distinct context, filled out with WALL, and how often each occurred."""
    most = len(words) // (HEADER + 3)
    windows, copies = np.zeros((most, reach + 1), np.int32), np.zeros(most, np.int64)
    count = _read(
        np.require(words, requirements="W"), np.zeros(2 * most + 1, np.int32), np.empty(most, np.int64), windows, copies
    )
    return windows[:count], copies[:count]
