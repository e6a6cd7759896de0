"""The features of the CRF for irrelevant phrases. Training and prediction both get them here."""

import numpy as np

from newwords.compiled import kernel, step
from newwords.irrelevant.hmm import OUTSIDE, Hmm
from newwords.irrelevant.sentences import LINE_END, LITERAL, Sentences, mixed
from newwords.text.trie import scatter

#: Features are hashed into this many rows of weights.
ROWS = 1 << 19
# Templates, by what they look at: a few characters, longer strings, the words, the clause, and the HMM's opinion.
UNIGRAM, BIGRAM, UNIGRAM_IN_CLAUSE, PLACE_IN_CLAUSE, TAGS = range(5)
TRIGRAM, FOURGRAM, WORD_PAIR, PREFIX, SUFFIX, CLAUSE, CLAUSE_ENDS = range(5, 12)
WORD, WORD_THEN_TAG, TAG_THEN_WORD, WALLS, FIRST_WORD, LAST_WORD = range(12, 18)
STATES, STATE_IN_CLAUSE, NEARBY_GRADES, CLAUSE_GRADE, SIDE_GRADES, WORD_THEN_REST, REST_THEN_WORD = range(18, 25)
TEMPLATES = 25
STRINGS = tuple(range(TRIGRAM, CLAUSE_ENDS + 1))
OPINIONS = tuple(range(STATES, TEMPLATES))

#: A word's grade is how many of these its log odds of being in a phrase exceed.
GRADE_STEPS = np.array([-5.5, -4, -2.5, -1, 0.5])
NO_WORD = len(GRADE_STEPS) + 1  # The grade of a wall, and the lowest grade among no words.
LONGEST_STRING = 12
# Columns of the array that describes each word.
KEY, TAG, STATE, GRADE, LOWEST_BEFORE, LOWEST_AFTER = range(6)


@step
def _put(rows: np.ndarray, i: int, template: int, first: int, second: int, third: int) -> None:
    rows[i, template] = 1 + scatter(mixed(mixed(mixed(template << 32, first), second), third), ROWS - 1)


@step
def _bucket(count: int) -> int:
    return count if count < 5 else 5 if count < 7 else 6 if count < 10 else 7 if count < 15 else 8


@step
def _opening(symbol: int) -> int:
    """How the sentence before ended is no business of this one."""
    return LINE_END if LINE_END <= symbol < LITERAL else symbol


@step
def _character_features(symbols: np.ndarray, start: int, end: int, rows: np.ndarray) -> None:
    """For the clause whose units are from `start` to `end`."""
    prefix = suffix = 0
    for i in range(start, end):
        prefix, suffix = mixed(prefix, symbols[i]), mixed(suffix, symbols[start + end - 1 - i])
        if i - start < LONGEST_STRING:
            _put(rows, i, PREFIX, prefix, 0, 0)
            _put(rows, start + end - 1 - i, SUFFIX, suffix, 0, 0)
    for i in range(start, end):
        left, here, right = symbols[i - 1] if i > start else 0, symbols[i], symbols[i + 1] if i + 1 < end else 0
        _put(rows, i, UNIGRAM, here, 0, 0)
        _put(rows, i, BIGRAM, left, here, 0)
        _put(rows, i, TRIGRAM, left, here, right)
        _put(rows, i, FOURGRAM, left << 21 | here, right, symbols[i + 2] if i + 2 < end else 0)
        _put(rows, i, UNIGRAM_IN_CLAUSE, here, min(i - start, 1), min(end - 1 - i, 1))
        _put(rows, i, PLACE_IN_CLAUSE, _bucket(i - start), _bucket(end - 1 - i), 0)
        if end - start <= LONGEST_STRING:
            _put(rows, i, CLAUSE, prefix, 0, 0)


@step
def _word_features(
    symbols: np.ndarray, starts: np.ndarray, words: np.ndarray, first: int, last: int, rows: np.ndarray
) -> None:
    """For the clause whose words are from `first` to `last`, both included."""
    lowest, doubtful, tagged = NO_WORD, 0, 0
    for word in range(first, last + 1):
        words[word, LOWEST_BEFORE], lowest = lowest, min(lowest, words[word, GRADE])
        doubtful += words[word, GRADE] < 2
        tagged += words[word, STATE] != OUTSIDE
    lowest = NO_WORD
    for word in range(last, first - 1, -1):
        words[word, LOWEST_AFTER], lowest = lowest, min(lowest, words[word, GRADE])
    size = _bucket(starts[last + 1] - starts[first])
    opening, closing = _opening(symbols[starts[first] - 1]), symbols[starts[last + 1]]
    coverage = (tagged > 0) + (tagged > last - first)
    for word in range(first, last + 1):
        key, tag, state, grade = words[word, KEY], words[word, TAG], words[word, STATE], words[word, GRADE]
        before, after = words[word, LOWEST_BEFORE], words[word, LOWEST_AFTER]
        for i in range(starts[word], starts[word + 1]):
            place = (i == starts[word]) * 2 + (i + 1 == starts[word + 1])
            _put(rows, i, WORD, key, place, 0)
            _put(rows, i, TAGS, words[word - 1, TAG], tag, place)
            _put(rows, i, WORD_PAIR, words[word - 1, KEY] if word > first else 0, key, place)
            _put(rows, i, WORD_THEN_TAG, key, words[word + 1, TAG], place)
            _put(rows, i, TAG_THEN_WORD, words[word - 1, TAG], key, place)
            _put(rows, i, WALLS, opening, closing, size)
            _put(rows, i, FIRST_WORD, words[first, KEY], min(word - first, 4), size // 3)
            _put(rows, i, LAST_WORD, words[last, KEY], min(last - word, 4), size // 3)
            if size < 8:
                _put(rows, i, CLAUSE_ENDS, words[first, KEY], words[last, KEY], 0)
            _put(rows, i, STATES, words[word - 1, STATE] * 8 + state, words[word + 1, STATE], place)
            _put(rows, i, STATE_IN_CLAUSE, state != OUTSIDE, coverage * 4 + (word == first) * 2 + (word == last), size)
            _put(rows, i, NEARBY_GRADES, words[word - 1, GRADE] * 8 + grade, words[word + 1, GRADE], place)
            _put(rows, i, CLAUSE_GRADE, lowest, min(doubtful, 3), size)
            _put(rows, i, SIDE_GRADES, before * 8 + grade, after, place)
            _put(rows, i, WORD_THEN_REST, key, after // 2, place)
            _put(rows, i, REST_THEN_WORD, before // 2, key, place)


@kernel
def _feature_rows(symbols: np.ndarray, starts: np.ndarray, words: np.ndarray) -> np.ndarray:
    rows = np.zeros((len(symbols) - 1, TEMPLATES), np.uint32)
    first = 1
    for word in range(1, len(words)):
        if symbols[starts[word]] < LITERAL:
            words[first - 1, GRADE] = words[word, GRADE] = NO_WORD
            _character_features(symbols, starts[first], starts[word], rows)
            _word_features(symbols, starts, words, first, word - 1, rows)
            first = word + 1
    return rows


def feature_rows(text: Sentences, hmm: Hmm) -> np.ndarray:
    """For each unit but the last, its row of weights for each template. Walls have no features."""
    observed = hmm.observed(text)
    words = np.empty((len(text.keys), LOWEST_AFTER + 1), np.int64)
    words[:, KEY], words[:, TAG], words[:, STATE] = text.keys, text.tags, hmm.states(text, observed)
    words[:, GRADE] = np.searchsorted(GRADE_STEPS, hmm.odds[observed[0]])
    return _feature_rows(text.symbols, text.word_starts, words)
