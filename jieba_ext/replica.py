"""jieba's `cut`, compiled, over jieba's own dictionary and HMM: quick enough to try an entry at many frequencies.

It cuts one block, a run of the characters that jieba looks up. The trie's values are the words' frequencies.
"""

from functools import cache

import numpy as np

from jieba_ext.entries import JOINABLE
from newwords.compiled import kernel, step
from newwords.lexicon.stock_jieba import import_jieba
from newwords.text.trie import ABSENT, ROOT, VALUE, child

FIRST_HAN, LAST_HAN = 0x4E00, 0x9FD5
# jieba breaks ties between states by their letters. The HMM's table has a column for each state, and these rows:
# the transitions from each state, the start, and the emission of each character.
STATES = "BEMS"
B, E, M, S = range(4)
START, FIRST_EMISSION = 4, 5
POINT, PERCENT = ord("."), ord("%")


@cache
def block_characters() -> np.ndarray:
    """For each code point, whether jieba can have it in a word."""
    table = np.zeros(0x110000, np.bool_)
    table[FIRST_HAN : LAST_HAN + 1] = True
    table[:128] = [bool(JOINABLE.fullmatch(chr(code))) for code in range(128)]
    return table


@cache
def hmm_table() -> np.ndarray:
    model = import_jieba().finalseg
    table = np.full((FIRST_EMISSION + LAST_HAN + 1 - FIRST_HAN, len(STATES)), model.MIN_FLOAT)
    for column, state in enumerate(STATES):
        table[:START, column] = [model.trans_P[before].get(state, model.MIN_FLOAT) for before in STATES]
        table[START, column] = model.start_P[state]
        emissions = model.emit_P[state]
        codes, scores = np.array(list(map(ord, emissions))), np.array(list(emissions.values()))
        han = (codes >= FIRST_HAN) & (codes <= LAST_HAN)
        table[codes[han] - FIRST_HAN + FIRST_EMISSION, column] = scores[han]
    return table


@step
def _is_digit(code: int) -> bool:
    return 48 <= code <= 57


@step
def _is_alphanumeric(code: int) -> bool:
    return _is_digit(code) or 97 <= code | 32 <= 122


@kernel
def best_route(trie: np.ndarray, log_total: float, codes: np.ndarray, scores: np.ndarray, ends: np.ndarray) -> float:
    """From each character, the best path's log probability and where its first word ends. Returns the whole block's."""
    size = len(codes)
    scores[size] = 0.0
    for start in range(size - 1, -1, -1):
        # An unknown character may stand alone only where no word starts.
        best, best_end, found = -log_total + scores[start + 1], start + 1, False
        node = ROOT
        for last in range(start, size):
            node = child(trie, node, np.int64(codes[last]))
            if node == ABSENT:
                break
            if trie[node, VALUE]:
                score = np.log(np.float64(trie[node, VALUE])) - log_total + scores[last + 1]
                if score >= best or not found:
                    best, best_end, found = score, last + 1, True
        scores[start], ends[start] = best, best_end
    return scores[0]


@step
def node_of(trie: np.ndarray, codes: np.ndarray) -> int:
    node = ROOT
    for code in codes:
        node = child(trie, node, np.int64(code))
        if node == ABSENT:
            break
    return node


@step
def _is_entry(trie: np.ndarray, codes: np.ndarray) -> bool:
    node = node_of(trie, codes)
    return node != ABSENT and trie[node, VALUE] != 0


@step
def _viterbi(hmm: np.ndarray, codes: np.ndarray, start: int, end: int, cuts: np.ndarray) -> None:
    """`cuts` holds the back pointers until it holds the result."""
    row = FIRST_EMISSION + np.int64(codes[start]) - FIRST_HAN
    b, e = hmm[START, B] + hmm[row, B], hmm[START, E] + hmm[row, E]
    m, s = hmm[START, M] + hmm[row, M], hmm[START, S] + hmm[row, S]
    for i in range(start + 1, end):
        row = FIRST_EMISSION + np.int64(codes[i]) - FIRST_HAN
        eb, sb = e + hmm[E, B] + hmm[row, B], s + hmm[S, B] + hmm[row, B]
        be, me = b + hmm[B, E] + hmm[row, E], m + hmm[M, E] + hmm[row, E]
        bm, mm = b + hmm[B, M] + hmm[row, M], m + hmm[M, M] + hmm[row, M]
        es, ss = e + hmm[E, S] + hmm[row, S], s + hmm[S, S] + hmm[row, S]
        cuts[i] = (sb >= eb) << B | (me >= be) << E | (mm >= bm) << M | (ss >= es) << S
        b, e, m, s = max(eb, sb), max(be, me), max(bm, mm), max(es, ss)
    state = S if s >= e else E
    for i in range(end - 1, start, -1):
        later, starts_word = cuts[i] >> state & 1, (state == B) | (state == S)
        cuts[i] = starts_word
        state = (S if later else E) if starts_word else (M if later else B)


@step
def _ascii_token_end(codes: np.ndarray, start: int, limit: int) -> int:
    """Letters and digits with any decimals and per cent sign, or else a run of symbols."""
    end, alphanumeric = start + 1, _is_alphanumeric(codes[start])
    while end < limit and codes[end] < FIRST_HAN and _is_alphanumeric(codes[end]) == alphanumeric:
        end += 1
    if alphanumeric and end + 1 < limit and codes[end] == POINT and _is_digit(codes[end + 1]):
        end += 1
        while end < limit and _is_digit(codes[end]):
            end += 1
    return end + 1 if alphanumeric and end < limit and codes[end] == PERCENT else end


@kernel
def plain_cuts(codes: np.ndarray, ends: np.ndarray, cuts: np.ndarray) -> None:
    """Where jieba cuts with HMM off, given the best route."""
    start, after_letter = 0, False
    while start < len(codes):
        letter = ends[start] == start + 1 and _is_alphanumeric(codes[start])
        cuts[start] = not (letter and after_letter)
        for inner in range(start + 1, ends[start]):
            cuts[inner] = 0
        start, after_letter = ends[start], letter
    cuts[len(codes)] = 1


@kernel
def rejoin(trie: np.ndarray, hmm: np.ndarray, codes: np.ndarray, ends: np.ndarray, cuts: np.ndarray) -> None:
    """Turn `plain_cuts` into the cuts with HMM on, which decides each run of single characters anew."""
    start = 0
    while start < len(codes):
        limit = start
        while limit < len(codes) and ends[limit] == limit + 1:
            cuts[limit] = 1
            limit += 1
        if limit - start > 1 and not _is_entry(trie, codes[start:limit]):
            while start < limit:
                if codes[start] >= FIRST_HAN:
                    end = start + 1
                    while end < limit and codes[end] >= FIRST_HAN:
                        end += 1
                    _viterbi(hmm, codes, start, end, cuts)
                else:
                    end = _ascii_token_end(codes, start, limit)
                    for inner in range(start + 1, end):
                        cuts[inner] = 0
                start = end
        start = ends[limit] if limit < len(codes) else limit
