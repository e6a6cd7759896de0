"""Choosing the frequencies at which jieba cuts the sampled contexts most as it should.

An entry wins a context above one frequency and loses it below, so each context has a threshold and a gain for passing
it. Words take turns, each choosing the frequency of the highest total gain while the others keep theirs.
"""

from dataclasses import dataclass

import numpy as np

from jieba_ext.contexts import CUT_FLAG, Contexts
from jieba_ext.replica import best_route, hmm_table, plain_cuts, rejoin
from newwords.compiled import kernel, step
from newwords.text.strings import Strings, read_only
from newwords.text.trie import VALUE, Trie

ROUNDS = 2
# Near an F1 of 85, F1 rises with the number of right tokens less this share of the number of all tokens.
TOKEN_COST = 0.43
# So that a frequency is not on a knife's edge: the other entries, and the user's own, change jieba's total.
MARGIN = 1.1
HIGHEST_FREQUENCY = 1_000_000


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


@kernel
def _quality(
    trie: np.ndarray, hmm: np.ndarray, codes: np.ndarray, marked: np.ndarray, ends: np.ndarray, cuts: np.ndarray
) -> float:
    """Of the route in `ends`, in right tokens: the mean of HMM off and on."""
    plain_cuts(codes, ends, cuts)
    plain = _agreement(cuts, marked)
    rejoin(trie, hmm, codes, ends, cuts)
    return (plain + _agreement(cuts, marked)) / 2


@step
def _takes(ends: np.ndarray, start: int, end: int) -> bool:
    position = 0
    while position < start:
        position = ends[position]
    return position == start and ends[start] == end


@kernel
def _best_frequency(thresholds: np.ndarray, gains: np.ndarray, floor: int, target: float, pull: float) -> tuple:
    """The frequency, at least `floor`, and its gain less `pull` for each factor of e between it and `target`."""
    best, best_worth = floor, -np.inf
    low, gain = np.float64(floor), 0.0
    while True:
        high = np.inf
        for i in range(len(thresholds)):
            if low < thresholds[i] < high:
                high = thresholds[i]
        frequency = max(low, min(max(target, np.floor(low * MARGIN)), np.floor((high - 1) / MARGIN)))
        worth = gain - pull * abs(np.log(frequency / max(target, floor)))
        if worth > best_worth:
            best, best_worth = np.int64(frequency), worth
        if high > HIGHEST_FREQUENCY:
            return best, best_worth
        for i in range(len(thresholds)):
            gain += gains[i] if thresholds[i] == high else 0.0
        low = high


@kernel
def _try_word(
    trie: np.ndarray,
    hmm: np.ndarray,
    log_total: float,
    node: int,
    off: int,
    floor: int,
    length: int,
    codes: np.ndarray,
    marked: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    work: tuple,
    results: np.ndarray,
) -> None:
    """For each context: the gain from `off` to `floor`, the frequency that then flips it, and the gain from that."""
    scores, ends, cuts = work
    for i in range(len(starts)):
        text, wanted = codes[offsets[i] : offsets[i + 1]], marked[offsets[i] : offsets[i + 1]]
        start, end = starts[i], starts[i] + length
        trie[node, VALUE] = off
        best_route(trie, log_total, text, scores, ends)
        without = _quality(trie, hmm, text, wanted, ends, cuts)
        trie[node, VALUE] = floor
        best = best_route(trie, log_total, text, scores, ends)
        at_floor = _quality(trie, hmm, text, wanted, ends, cuts)
        results[0, i], results[1, i], results[2, i] = at_floor - without, np.inf, 0.0
        if not _takes(ends, start, end):
            around = scores[end]
            around += best_route(trie, log_total, text[:start], scores, ends)
            threshold = max(np.floor(np.exp(best - around + log_total)), floor) + 1
            if threshold <= HIGHEST_FREQUENCY:
                trie[node, VALUE] = threshold
                best_route(trie, log_total, text, scores, ends)
                results[1, i], results[2, i] = threshold, _quality(trie, hmm, text, wanted, ends, cuts) - at_floor


@dataclass(frozen=True)
class Choices:
    """What each word may be given."""

    #: The frequency to stay near, when the contexts allow it.
    targets: np.ndarray
    #: What a word must gain to be on, less than 0 if it is on unless it loses that much.
    hurdles: np.ndarray
    #: The lowest frequency, which is also that of a word that is off.
    least: np.ndarray
    #: What it costs to stray from the target by a factor of e, in right tokens.
    pull: float


@kernel
def _round(
    trie: np.ndarray,
    hmm: np.ndarray,
    log_total: float,
    order: np.ndarray,
    words: tuple,
    choices: tuple,
    contexts: tuple,
    work: tuple,
    results: np.ndarray,
    outcomes: np.ndarray,
) -> None:
    nodes, spellings, word_offsets = words
    targets, hurdles, least, pull = choices
    codes, marked, offsets, starts, weights, bounds = contexts
    for word in order:
        node, spelling = nodes[word], spellings[word_offsets[word] : word_offsets[word + 1]]
        trie[node, VALUE] = 0
        rival = np.exp(best_route(trie, log_total, spelling, work[0], work[1]) + log_total)
        floor = max(np.int64(rival * MARGIN) + 1, least[word]) if least[word] <= rival else least[word]
        off = least[word] if least[word] or rival <= MARGIN or hurdles[word] >= 0 else 1
        first, last = bounds[word], bounds[word + 1]
        around = offsets[first : last + 1]
        _try_word(
            trie,
            hmm,
            log_total,
            node,
            off,
            floor,
            len(spelling),
            codes,
            marked,
            around,
            starts[first:last],
            work,
            results,
        )
        gain = 0.0
        for i in range(last - first):
            gain += results[0, i] * weights[first + i]
            results[2, i] *= weights[first + i]
        frequency, worth = _best_frequency(results[1, : last - first], results[2], floor, targets[word], pull)
        outcomes[word] = gain + worth
        trie[node, VALUE] = frequency if gain + worth >= hurdles[word] else off


class Tuner:
    """A jieba dictionary whose frequencies can be changed and tried. Of equal words, the last counts."""

    def __init__(self, words: Strings, frequencies: np.ndarray) -> None:
        self._trie = Trie(words)
        self._trie.table[self._trie.nodes, VALUE] = frequencies

    def frequencies(self, words: Strings) -> np.ndarray:
        return self._trie.values(words)

    def tune(
        self, chosen: np.ndarray, words: Strings, choices: Choices, contexts: Contexts, weights: np.ndarray
    ) -> np.ndarray:
        """Give the `chosen` words, spelt `words`, their best frequencies. Returns what each gains by being on."""
        table, texts = self._trie.table, contexts.texts
        longest = max(texts.lengths.max(initial=0), words.lengths.max(initial=0)) + 1
        work = (np.empty(longest), np.empty(longest, np.int64), np.empty(longest, np.uint8))
        bounds = contexts.bounds(len(words))
        results, outcomes = np.empty((3, np.diff(bounds).max(initial=0))), np.zeros(len(words))
        # Short words first, since a longer word has to beat its parts; then by spelling, not by the list's order.
        order = np.lexsort((np.array(words.tolist(), str), words.lengths))
        codes = read_only(texts.codes & np.uint32(CUT_FLAG - 1))
        for _ in range(ROUNDS):
            _round(
                table,
                hmm_table(),
                np.log(table[:, VALUE].sum()),
                order,
                (self._trie.nodes[chosen], read_only(words.codes), words.offsets),
                (choices.targets.astype(float), choices.hurdles, choices.least, choices.pull),
                (codes, texts.codes, texts.offsets, contexts.starts, weights, bounds),
                work,
                results,
                outcomes,
            )
        return outcomes
