"""Choosing the frequencies at which jieba cuts the sampled contexts most as it should.

An entry wins a context above one frequency and loses it below, so each context has a threshold and a gain for passing
it. Words take turns, each choosing the frequency of the highest total gain while the others keep theirs.
"""

from typing import NamedTuple

import numpy as np

from jieba_ext.contexts import CUT_FLAG, Contexts
from jieba_ext.replica import best_route, hmm_table, node_of, plain_cuts, rejoin
from newwords.compiled import kernel, step
from newwords.text.strings import Strings, read_only
from newwords.text.trie import VALUE, Trie

ROUNDS = 2
# Near an F1 of 85, F1 rises with the number of right tokens less this share of the number of all tokens.
TOKEN_COST = 0.43
# So that a frequency is not on a knife's edge: the other entries, and the user's own, change jieba's total.
MARGIN = 1.1
HIGHEST_THRESHOLD = 500_000
# What it costs to stray from the target by a factor of e, in right tokens: one odd context cannot buy any frequency.
PULL = 0.1
#: The hurdle of a word that is on whatever it loses.
ALWAYS = -np.inf


class Choices(NamedTuple):
    """What each word may be given."""

    #: The frequency to stay near, when the contexts allow it.
    targets: np.ndarray
    #: The right tokens that a word must gain to be on; less than 0 if it may lose some.
    hurdles: np.ndarray
    #: The lowest frequency, which is also that of a word that is off.
    least: np.ndarray


class Bench(NamedTuple):
    """The dictionary, and room to cut one context."""

    trie: np.ndarray
    log_total: float
    hmm: np.ndarray
    scores: np.ndarray
    ends: np.ndarray
    cuts: np.ndarray


@step
def _agreement(cuts: np.ndarray, marked: np.ndarray) -> float:
    total, right = 0.0, True
    for i in range(1, len(marked) + 1):
        wanted = i == len(marked) or marked[i] & CUT_FLAG != 0
        if cuts[i]:
            total += (right and wanted) - TOKEN_COST
            right = wanted
        elif wanted:
            right = False
    return total


@step
def _route(bench: Bench, codes: np.ndarray) -> float:
    return best_route(bench.trie, bench.log_total, codes, bench.scores, bench.ends)


@step
def _quality(bench: Bench, codes: np.ndarray, marked: np.ndarray) -> float:
    """Of the last route, in right tokens: the mean of HMM off and on."""
    plain_cuts(codes, bench.ends, bench.cuts)
    plain = _agreement(bench.cuts, marked)
    rejoin(bench.trie, bench.hmm, codes, bench.ends, bench.cuts)
    return (plain + _agreement(bench.cuts, marked)) / 2


@step
def _takes(ends: np.ndarray, start: int, end: int) -> bool:
    position = 0
    while position < start:
        position = ends[position]
    return position == start and ends[start] == end


@step
def _rival(bench: Bench, node: int, spelling: np.ndarray) -> float:
    """The frequency that a word must reach to win on its own. Below that, it wins nowhere."""
    frequency, bench.trie[node, VALUE] = bench.trie[node, VALUE], 0
    rival = np.exp(_route(bench, spelling) + bench.log_total)
    bench.trie[node, VALUE] = frequency
    return rival


@kernel
def _try_context(
    bench: Bench, node: int, off: int, floor: int, codes: np.ndarray, marked: np.ndarray, start: int, end: int
) -> tuple[float, float, float]:
    """The gain from frequency `off` to `floor`; the threshold, if that is higher; and the gain from passing it."""
    bench.trie[node, VALUE] = off
    _route(bench, codes)
    without = _quality(bench, codes, marked)
    bench.trie[node, VALUE] = floor
    best = _route(bench, codes)
    at_floor = _quality(bench, codes, marked)
    if not _takes(bench.ends, start, end):
        after = bench.scores[end]
        threshold = max(np.floor(np.exp(best - _route(bench, codes[:start]) - after + bench.log_total)), floor) + 1
        if threshold <= HIGHEST_THRESHOLD:
            bench.trie[node, VALUE] = threshold
            _route(bench, codes)
            return at_floor - without, threshold, _quality(bench, codes, marked) - at_floor
    return at_floor - without, np.inf, 0.0


@kernel
def _best_frequency(thresholds: np.ndarray, gains: np.ndarray, floor: int, target: float) -> tuple[int, float]:
    """The frequency, at least `floor`, and what it gains over that."""
    best, best_worth = floor, -np.inf
    low, gain = float(floor), 0.0
    while low < np.inf:
        high = np.inf
        for i in range(len(thresholds)):
            gain += gains[i] if thresholds[i] == low else 0.0
            high = thresholds[i] if low < thresholds[i] < high else high
        frequency = max(
            low, min(max(target, np.floor(low * MARGIN) if low > floor else low), np.floor((high - 1) / MARGIN))
        )
        worth = gain - PULL * abs(np.log(frequency / max(target, floor)))
        if worth > best_worth:
            best, best_worth = int(frequency), worth
        low = high
    return best, best_worth


@kernel
def _take_turns(
    bench: Bench, order: np.ndarray, words: tuple, choices: Choices, contexts: tuple, room: np.ndarray
) -> None:
    spellings, edges = words
    codes, marked, offsets, starts, weights, bounds = contexts
    for word in order:
        spelling, least = spellings[edges[word] : edges[word + 1]], choices.least[word]
        node = node_of(bench.trie, spelling)
        rival = _rival(bench, node, spelling)
        floor = least if least > rival else int(rival * MARGIN) + 1
        # An entry too rare ever to win still keeps its tag, and stops the HMM from joining it.
        off = 1 if not least and rival > MARGIN and choices.hurdles[word] < 0 else least
        gain, count = 0.0, bounds[word + 1] - bounds[word]
        for i in range(count):
            context = bounds[word] + i
            low, high, start = offsets[context], offsets[context + 1], starts[context]
            at_floor, threshold, beyond = _try_context(
                bench, node, off, floor, codes[low:high], marked[low:high], start, start + len(spelling)
            )
            gain += at_floor * weights[context]
            room[0, i], room[1, i] = threshold, beyond * weights[context]
        frequency, worth = _best_frequency(room[0, :count], room[1, :count], floor, choices.targets[word])
        bench.trie[node, VALUE] = frequency if gain + worth >= choices.hurdles[word] else off


@kernel
def _find_losers(bench: Bench, words: tuple, restore: bool, losers: np.ndarray) -> None:
    spellings, edges = words
    for word in range(len(losers)):
        spelling = spellings[edges[word] : edges[word + 1]]
        node = node_of(bench.trie, spelling)
        rival = _rival(bench, node, spelling)
        losers[word] = bench.trie[node, VALUE] < rival
        if losers[word] and restore:
            bench.trie[node, VALUE] = int(rival * MARGIN) + 1


class Tuner:
    """A jieba dictionary whose frequencies can be changed and tried. Its methods take words that it was made with."""

    def __init__(self, words: Strings, frequencies: np.ndarray) -> None:
        self._trie = Trie(words)
        self._trie.table[self._trie.nodes, VALUE] = frequencies

    def frequencies(self, words: Strings) -> np.ndarray:
        return self._trie.values(words)

    def losers(self, words: Strings, *, restore: bool = False) -> np.ndarray:
        """Whether each word loses to its parts even on its own. With `restore`, those are raised in turn to win."""
        losers = np.zeros(len(words), np.bool_)
        _find_losers(self._bench(words), (read_only(words.codes), words.offsets), restore, losers)
        return losers

    def tune(self, words: Strings, choices: Choices, contexts: Contexts) -> None:
        texts, bounds = contexts.texts, contexts.bounds(len(words))
        codes = read_only(texts.codes & np.uint32(CUT_FLAG - 1))
        arrays = (codes, texts.codes, texts.offsets, contexts.starts, contexts.weights, bounds)
        # Short words first, since a longer word has to beat its parts; then by spelling, not by the list's order.
        order = words.order()
        order = order[np.argsort(words.lengths[order], kind="stable")]
        room = np.empty((2, np.diff(bounds).max(initial=0)))
        choices = choices._replace(targets=choices.targets.astype(np.float64))
        for _ in range(ROUNDS):
            _take_turns(
                self._bench(words, texts), order, (read_only(words.codes), words.offsets), choices, arrays, room
            )

    def _bench(self, *texts: Strings) -> Bench:
        table, size = self._trie.table, max(strings.lengths.max(initial=0) for strings in texts) + 1
        room = np.empty(size), np.empty(size, np.int64), np.empty(size, np.uint8)
        return Bench(table, np.log(table[:, VALUE].sum()), hmm_table(), *room)
