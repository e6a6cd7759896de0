"""The extended second-order HMM of Chen, Liu and Zhang.

Each word is outside a phrase, or its beginning, middle, end or whole. A state depends on the two before it. The word,
its part of speech and its relative position each depend on its own state and the one before.

Unlike in the paper, punctuation has a state of its own, since most phrases begin or end a clause. A sentence starts
as if after two such pauses, and its last word is the pause that ends it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

import numpy as np

from newwords.compiled import kernel
from newwords.irrelevant.sentences import TAG_COUNT, WALL_TAG, Sentences
from newwords.text.units import BREAK, FREE, stretch_end

OUTSIDE, PAUSE, BEGIN, MIDDLE, END, SINGLE = range(6)  # Those from BEGIN on are inside a phrase.
STATES = 6
#: FOLLOWS[a, b]: whether state b may come after state a.
FOLLOWS = np.zeros((STATES, STATES), np.bool_)
FOLLOWS[np.ix_([OUTSIDE, PAUSE], [OUTSIDE, BEGIN, SINGLE])] = True
FOLLOWS[np.ix_([BEGIN, MIDDLE], [MIDDLE, END])] = True
FOLLOWS[np.ix_([OUTSIDE, END, SINGLE], [OUTSIDE, PAUSE])] = True
PAIRS = tuple(map(tuple, np.argwhere(FOLLOWS).tolist()))
IMPOSSIBLE = -1e30
#: The powers to which the word's, the part of speech's and the position's probabilities are raised. The three are far
#: from independent, and at full strength the last two drown out the word.
POWERS = (1.0, 0.25, 0.25)
#: Words seen less often are pooled, and the pool stands for the words never seen.
LEAST_COUNT = 2
#: How many counts' worth of trust the broader estimate gets, for each distinct observation of the narrower.
BACKOFF = 5.0


@dataclass(frozen=True)
class Counts:
    """All that the HMM learns. The last two axes of each table are the state before and the state."""

    keys: np.ndarray  # Of the words, sorted.
    words: np.ndarray
    tags: np.ndarray
    positions: np.ndarray
    transitions: np.ndarray

    @classmethod
    def empty(cls, mean_length: int) -> "Counts":
        tables = (np.zeros((size, STATES, STATES), np.int32) for size in (0, TAG_COUNT, mean_length, STATES))
        return cls(np.zeros(0, np.int64), *tables)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Counts":
        keys, *tables = (arrays[field.name] for field in fields(cls))
        sizes = (len(keys), TAG_COUNT, max(len(tables[2]), 1), STATES)
        # Kernels do not check their bounds.
        if any(table.shape != (size, STATES, STATES) for table, size in zip(tables, sizes, strict=True)):
            raise ValueError("its counts do not fit the HMM")
        return cls(keys, *tables)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def plus(self, text: Sentences, inside: np.ndarray, weights: np.ndarray) -> "Counts":
        """With this text's words added, each as many times as its weight. `inside` marks the units of its phrases."""
        states = states_of(text, inside)
        earlier = np.where(text.word_gaps == BREAK, PAUSE, np.roll(states, 1))
        keys = np.union1d(self.keys, text.keys[1:])
        words = np.zeros((len(keys), STATES, STATES), np.int32)
        words[np.searchsorted(keys, self.keys)] = self.words
        tables = (words, self.tags.copy(), self.positions.copy(), self.transitions.copy())
        positions = relative_positions(text.word_gaps, len(self.positions))
        seen = (np.searchsorted(keys, text.keys[1:]), text.tags[1:], positions[1:], earlier[:-1])
        for table, observed in zip(tables, seen, strict=True):
            np.add.at(table, (observed, states[:-1], states[1:]), weights[1:].astype(np.int32))
        return Counts(keys, *tables)

    def pooled(self) -> "Counts":
        """With the rare words counted as one, whose key is 0."""
        rare = (self.words.sum((1, 2)) < LEAST_COUNT) | (self.keys == 0)
        at = np.searchsorted(self.keys[~rare], 0)
        words = np.insert(self.words[~rare], at, self.words[rare].sum(0), 0)
        return replace(self, keys=np.insert(self.keys[~rare], at, 0), words=words)


def states_of(text: Sentences, inside: np.ndarray) -> np.ndarray:
    """Each word's state. Where a phrase ends within a word, the greater part of the word decides."""
    here = 2 * np.add.reduceat(inside.astype(np.int64), text.word_starts[:-1]) > np.diff(text.word_starts)
    within = np.array([[SINGLE, BEGIN], [END, MIDDLE]])[np.roll(here, 1).astype(int), np.roll(here, -1).astype(int)]
    return np.where(here, within, np.where(text.tags == WALL_TAG, PAUSE, OUTSIDE))


@kernel
def relative_positions(gaps: np.ndarray, mean_length: int) -> np.ndarray:
    """For word i of n, ``ceil(i * mean_length / n)``, less one. A sentence's last word is the wall that ends it."""
    positions = np.zeros(len(gaps), np.int64)
    start = 0
    while start < len(gaps) - 1:
        size = stretch_end(gaps, start) - start
        for i in range(1, size + 1):
            positions[start + i] = (i * mean_length - 1) // size
        start += size
    return positions


def _smoothed(counts: np.ndarray, broader: np.ndarray, axis: int) -> np.ndarray:
    """Witten-Bell: the more varied a context's observations, the more of the broader estimate it takes."""
    trust = BACKOFF * np.maximum((counts > 0).sum(axis, keepdims=True), 1)
    return (counts + trust * broader) / (counts.sum(axis, keepdims=True) + trust)


def _emissions(counts: np.ndarray, order: int) -> np.ndarray:
    """Every state backs off to one shared distribution, so that no state gains from an observation being rare."""
    shared = counts.sum((1, 2), keepdims=True) + 1.0
    by_state = _smoothed(counts.sum(1, keepdims=True), shared / shared.sum(), 0)
    return _smoothed(counts, by_state, 0) if order == 2 else np.broadcast_to(by_state, counts.shape)


def _transitions(counts: np.ndarray, order: int) -> np.ndarray:
    counts = counts * FOLLOWS
    by_last = _smoothed(counts.sum(0, keepdims=True), FOLLOWS / FOLLOWS.sum(1, keepdims=True), 2)
    return _smoothed(counts, by_last, 2) if order == 2 else np.broadcast_to(by_last, counts.shape)


def _logarithm(probabilities: np.ndarray) -> np.ndarray:
    logs = np.full(probabilities.shape, IMPOSSIBLE)
    return np.log(probabilities, out=logs, where=probabilities > 0).astype(np.float32)


@kernel
def _observed(known: np.ndarray, unknown: int, keys: np.ndarray, tags: np.ndarray, positions: np.ndarray) -> np.ndarray:
    rows = np.empty((3, len(keys)), np.int64)
    for i in range(len(keys)):
        word, size = 0, len(known)
        while size > 1:  # A binary search without branches: on hashes, those of np.searchsorted are half mispredicted.
            word += size // 2 * (known[word + size // 2] <= keys[i])
            size -= size // 2
        rows[0, i] = word if known[word] == keys[i] else unknown
        rows[1, i], rows[2, i] = len(known) + tags[i], len(known) + TAG_COUNT + positions[i]
    return rows


@kernel
def _viterbi(
    gaps: np.ndarray, tags: np.ndarray, observed: np.ndarray, emissions: np.ndarray, transitions: np.ndarray
) -> np.ndarray:
    """The best states, by Viterbi over pairs of states."""
    states = np.full(len(gaps), PAUSE, np.int64)
    back = np.zeros((len(gaps), STATES, STATES), np.uint8)
    old, new = np.empty((STATES, STATES)), np.empty((STATES, STATES))
    start = 0
    while start < len(gaps) - 1:
        end = stretch_end(gaps, start)
        old.fill(IMPOSSIBLE)
        old[PAUSE, PAUSE] = 0
        for i in range(start + 1, end + 1):
            new.fill(IMPOSSIBLE)
            for before, state in PAIRS:
                if (gaps[i] != FREE and state >= BEGIN) or (state == PAUSE) != (tags[i] == WALL_TAG):
                    continue
                best = IMPOSSIBLE
                for earlier in range(STATES):
                    score = old[earlier, before] + transitions[earlier, before, state]
                    if score > best:
                        best, back[i, before, state] = score, earlier
                for row in range(len(observed)):
                    best += emissions[observed[row, i], before, state]
                new[before, state] = best
            old, new = new, old
        before, state = int(np.argmax(old[:, PAUSE])), PAUSE
        for i in range(end, start, -1):
            states[i] = state
            before, state = np.int64(back[i, before, state]), before  # type: ignore[assignment]
        start = end
    return states


class Hmm:
    def __init__(self, counts: Counts, order: int = 2, word_only: bool = False) -> None:
        counts = counts.pooled()
        self.keys, self.word_only, self.mean_length = counts.keys, word_only, len(counts.positions)
        self.unknown = int(np.searchsorted(self.keys, 0))
        #: Logarithms, with rows for the words, then the parts of speech, then the positions.
        tables = [_emissions(table, order) for table in (counts.words, counts.tags, counts.positions)]
        self.emissions = np.concatenate(
            [power * _logarithm(table) for power, table in zip(POWERS, tables, strict=True)]
        )
        self.transitions = _logarithm(_transitions(counts.transitions, order))
        outside, inside = counts.words[..., :BEGIN].sum((1, 2)), counts.words[..., BEGIN:].sum((1, 2))
        #: For each word, the log odds of its being in a phrase.
        self.odds = np.log((inside + 0.05) / (outside + 1))

    def observed(self, text: Sentences) -> np.ndarray:
        """For each kind of observation, each word's row of `emissions`."""
        positions = relative_positions(text.word_gaps, self.mean_length)
        observed = _observed(self.keys, self.unknown, text.keys, text.tags, positions)
        return observed[:1] if self.word_only else observed

    def states(self, text: Sentences, observed: np.ndarray) -> np.ndarray:
        return _viterbi(text.word_gaps, text.tags, observed, self.emissions, self.transitions)

    def inside(self, text: Sentences) -> np.ndarray:
        """Whether each unit is in a phrase."""
        return text.by_unit(self.states(text, self.observed(text)) >= BEGIN)
