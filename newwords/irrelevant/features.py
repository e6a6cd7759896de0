"""The features of the CRF for irrelevant phrases. Training and prediction both get them here."""

import numpy as np

from newwords.compiled import kernel, step
from newwords.irrelevant.hmm import BEGIN, Hmm
from newwords.irrelevant.phrases import Matches
from newwords.irrelevant.sentences import LINE_END, LITERAL, QUESTION, Sentences, mixed
from newwords.text.trie import scatter

#: Features are hashed into this many rows of weights.
ROWS = 1 << 19
# Templates, by what they look at: a character or two, longer strings, words, the HMM's opinion, and known phrases.
UNIGRAM, BIGRAM, UNIGRAM_IN_CLAUSE, PLACE_IN_CLAUSE, TAGS = range(5)
TRIGRAM, FOURGRAM, WORD_PAIR, PREFIX, SUFFIX, CLAUSE, CLAUSE_ENDS = range(5, 12)
WORD, WORD_THEN_TAG, TAG_THEN_WORD, WALLS, FIRST_WORD, LAST_WORD = range(12, 18)
WORD_THEN_QUESTION, FIRST_WORD_AND_WALLS, LAST_WORD_AND_WALLS, CLAUSE_BEFORE, CLAUSE_AFTER = range(18, 23)
STATES, STATE_IN_CLAUSE, NEARBY_GRADES, CLAUSE_GRADE, SIDE_GRADES, WORD_THEN_REST, REST_THEN_WORD = range(23, 30)
BEST_MATCH, LONGEST_MATCH, MATCH_AND_CLAUSE, MATCH_AND_GRADES, MATCH_AND_NEXT, MATCH_THEN_QUESTION = range(30, 36)
TEMPLATES = 36
STRINGS = tuple(range(TRIGRAM, CLAUSE_ENDS + 1))
#: The templates that pass on what the HMM and the list of phrases say.
OPINIONS = tuple(range(STATES, TEMPLATES))

#: A word's grade is how many of these its log odds of being in a phrase exceed.
GRADE_STEPS = np.array([-5.5, -4, -2.5, -1, 0.5])
NO_WORD = len(GRADE_STEPS) + 1  # The grade of a wall, and the lowest grade among no words.
LONGEST_STRING = 12
ASKING = tuple(map(ord, "吗么呢嘛怎哪何啥咋否"))
NEGATIONS, HOW, MEASURES = (ord("不"), ord("没")), ord("多"), tuple(map(ord, "少久大长"))
# Where the next sign of a question stands: nowhere in the sentence, in a later clause, or in this one.
NO_QUESTION, QUESTION_LATER, QUESTION_HERE = range(3)
# Columns of the array that describes each word. The last two are the lowest grades on either side, in its clause.
KEY, TAG, STATE, GRADE, LOWEST_BEFORE, LOWEST_AFTER = range(6)
# Columns of the array that describes each unit: the likeliest and the longest known phrase that holds it, or 0;
# and where a question follows it.
BEST, LONGEST, ASKS = range(3)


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
def _mark_matches(matches: Matches, known: np.ndarray) -> None:
    """A mark is the grade and the length, in the order that decides, then the setting and the unit's place."""
    for match in range(len(matches[0])):
        start, end, setting, grade = matches[0][match], matches[1][match], matches[2][match], matches[3][match]
        for i in range(start, end):
            where = setting << 2 | (i == start) << 1 | (i + 1 == end)
            known[i, BEST] = max(known[i, BEST], (grade + 1) << 12 | (end - start) << 4 | where)
            known[i, LONGEST] = max(known[i, LONGEST], (end - start) << 12 | grade << 4 | where)


@step
def _mark_questions(symbols: np.ndarray, known: np.ndarray) -> None:
    """A lead-in is chatter only if a question remains without it."""
    follows = NO_QUESTION
    for i in range(len(symbols) - 1, 0, -1):
        known[i, ASKS], symbol = follows, symbols[i]
        if symbol < LITERAL:
            follows = min(follows, QUESTION_LATER) if symbol < LINE_END else int(symbol == QUESTION)
        elif (
            symbol in ASKING
            or (symbol in NEGATIONS and symbols[i - 1] == symbols[i + 1])
            or (symbol in MEASURES and symbols[i - 1] == HOW)
        ):
            follows = QUESTION_HERE


@step
def _phrase_features(known: np.ndarray, start: int, end: int, rows: np.ndarray) -> None:
    uncovered, lowest = 0, known[start, BEST] >> 12
    for i in range(start, end):
        uncovered += known[i, BEST] >> 12 < 3
        lowest = min(lowest, known[i, BEST] >> 12)
    for i in range(start, end):
        best, longest = known[i, BEST], known[i, LONGEST]
        _put(rows, i, BEST_MATCH, best >> 12, min(best >> 4 & 255, 4), best & 15)
        _put(rows, i, LONGEST_MATCH, min(longest >> 12, 5), longest & 255, 0)
        _put(rows, i, MATCH_AND_CLAUSE, best >> 12, _bucket(uncovered), lowest)


@step
def _word_features(
    symbols: np.ndarray,
    starts: np.ndarray,
    words: np.ndarray,
    known: np.ndarray,
    first: int,
    last: int,
    rows: np.ndarray,
) -> None:
    """For the clause whose words are from `first` to `last`, both included."""
    lowest, doubtful, tagged = NO_WORD, 0, 0
    for word in range(first, last + 1):
        words[word, LOWEST_BEFORE], lowest = lowest, min(lowest, words[word, GRADE])
        doubtful += words[word, GRADE] < 2
        tagged += words[word, STATE] >= BEGIN
    lowest = NO_WORD
    for word in range(last, first - 1, -1):
        words[word, LOWEST_AFTER], lowest = lowest, min(lowest, words[word, GRADE])
    size = _bucket(starts[last + 1] - starts[first])
    opening, closing = _opening(symbols[starts[first] - 1]), symbols[starts[last + 1]]
    walls = (opening == LINE_END) * 16 + closing
    earlier = symbols[starts[first] - 2] if opening < LINE_END else 0
    later = words[last + 2, KEY] if closing < LINE_END and last + 2 < len(words) else 0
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
            _put(rows, i, STATE_IN_CLAUSE, state >= BEGIN, coverage * 4 + (word == first) * 2 + (word == last), size)
            _put(rows, i, NEARBY_GRADES, words[word - 1, GRADE] * 8 + grade, words[word + 1, GRADE], place)
            _put(rows, i, CLAUSE_GRADE, lowest, min(doubtful, 3), size)
            _put(rows, i, SIDE_GRADES, before * 8 + grade, after, place)
            _put(rows, i, WORD_THEN_REST, key, after // 2, place)
            _put(rows, i, REST_THEN_WORD, before // 2, key, place)
            best, asks = known[i, BEST], known[i, ASKS]
            _put(rows, i, WORD_THEN_QUESTION, key, asks, place)
            _put(rows, i, MATCH_THEN_QUESTION, best >> 13 << 4 | best & 15, asks, grade)
            if size < 7:
                _put(rows, i, FIRST_WORD_AND_WALLS, words[first, KEY], walls, 0)
                _put(rows, i, LAST_WORD_AND_WALLS, symbols[starts[last + 1] - 1], walls, 0)
                _put(rows, i, CLAUSE_BEFORE, earlier, closing, 0)
                _put(rows, i, CLAUSE_AFTER, later, opening, 0)
            _put(rows, i, MATCH_AND_GRADES, best >> 13, before // 2 * 8 + after // 2, grade)
            _put(rows, i, MATCH_AND_NEXT, best >> 13 << 4 | best & 15, place, words[word + 1, TAG] if best & 1 else 0)


@kernel
def _feature_rows(symbols: np.ndarray, starts: np.ndarray, words: np.ndarray, matches: Matches) -> np.ndarray:
    rows = np.zeros((len(symbols) - 1, TEMPLATES), np.uint32)
    known = np.zeros((len(symbols), ASKS + 1), np.int32)
    _mark_questions(symbols, known)
    _mark_matches(matches, known)
    first = 1
    for word in range(1, len(words)):
        if symbols[starts[word]] < LITERAL:
            words[first - 1, GRADE] = words[word, GRADE] = NO_WORD
            _character_features(symbols, starts[first], starts[word], rows)
            _phrase_features(known, starts[first], starts[word], rows)
            _word_features(symbols, starts, words, known, first, word - 1, rows)
            first = word + 1
    return rows


@kernel
def _described(
    keys: np.ndarray, tags: np.ndarray, states: np.ndarray, seen: np.ndarray, odds: np.ndarray
) -> np.ndarray:
    words = np.zeros((len(keys), LOWEST_AFTER + 1), np.int64)
    for i in range(len(keys)):
        words[i, KEY], words[i, TAG], words[i, STATE] = keys[i], tags[i], states[i]
        for least in GRADE_STEPS:
            words[i, GRADE] += odds[seen[0, i]] > least
    return words


def feature_rows(text: Sentences, hmm: Hmm, matches: Matches) -> np.ndarray:
    """For each unit but the last, its row of weights for each template. Walls have no features."""
    observed = hmm.observed(text)
    words = _described(text.keys, text.tags, hmm.states(text, observed), observed, hmm.odds)
    return _feature_rows(text.symbols, text.word_starts, words, matches)
