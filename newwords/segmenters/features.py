"""The CRF's features. Training and prediction both get them here, as rows of the weight matrix."""

from functools import cache

import numpy as np

from newwords.compiled import kernel, step
from newwords.lexicon.entries import (
    COMMONNESS,
    COST,
    CURATED,
    ENTRY_BITS,
    OWN,
    SEEN,
    SPLITS,
    TAG,
    VERDICT,
    read,
)
from newwords.text.characters import CLASS_SHIFT, DIGIT, FOLD_MASK, character_table, encode
from newwords.text.strings import Strings
from newwords.text.trie import ABSENT, ROOT, VALUE, anticipate, child, scatter
from newwords.text.units import JOIN, class_of, stretch_end, unit_end

EDGE = 10  # The symbol beyond either end of a stretch.
OUTSIDE = 13  # Its class.
NUMERAL = 1 << 23  # Marks Chinese numerals, whose class stays Han so that the table still gives the same units.
KMEANS_CLUSTERS, BROWN_CLASSES = 400, 200
UNKNOWN_COST = 150
LEAD = 8  # How many characters ahead of the walks their nodes are fetched.

# Templates, by family. Those of the first family have a row for each n-gram that the model lists; the others have a
# fixed number of rows, laid out in this order after row 0.
UNIGRAM, BIGRAM, TRIGRAM, SKIP_PAIR, SHAPE = range(5)
KMEANS_PAIR, KMEANS, BROWN_PAIR, BROWN_PREFIXES = range(5, 9)
MATCHES, SHORT_MATCH, LONG_MATCH, OWN_USAGE, PATH_USAGE, PATH_TAG, TAG_PAIR, CHARACTER_IN_PATH, AFFIX = range(9, 18)
FAMILIES = {
    "kmeans": (KMEANS_PAIR, KMEANS),
    "brown": (BROWN_PAIR, BROWN_PREFIXES),
    "dictionary": tuple(range(MATCHES, AFFIX + 1)),
}
USAGES = 512
SIZES = (
    *(0, 0, 0, 1 << 16, 1 << 15),
    *(1 << 16, KMEANS_CLUSTERS + 1, (BROWN_CLASSES + 1) ** 2, 1 << 15),
    *(1 << 12, USAGES, 3 * USAGES, 1 << 13, 27 * USAGES // 8 * 4, 1 << 14, 1 << 15, 1 << 16, 1 << 16),
)
FIRST_ROW = tuple(1 + sum(SIZES[:template]) for template in range(len(SIZES)))
FIRST_NGRAM_ROW = 1 + sum(SIZES)
TEMPLATES = len(SIZES)

# A trie value is a lexicon entry, and above it the number of the n-gram, from 1, or 0.
ENTRY_MASK = (1 << ENTRY_BITS) - 1
# Columns of the scratch array, which has a row for each character and three of padding.
SYMBOL_AT, CLASS_AT, CLUSTERS_AT, BEST_COST, BEST_END, BEST_ENTRY, STARTING, ENDING, SHORT, LONG, STATE, WORD = range(
    12
)
JOINED, SPLIT, PATH_CUT = range(3)


@cache
def symbol_table() -> np.ndarray:
    """The character table as the features see it: all digits alike, and Chinese numerals a class apart."""
    table = character_table().copy()
    table[table >> CLASS_SHIFT == DIGIT] = DIGIT << CLASS_SHIFT | ord("0")
    numerals = encode("〇零一二三四五六七八九十百千万亿两廿卅萬億兩")
    table[numerals] |= NUMERAL
    return table


def as_symbols(strings: Strings) -> Strings:
    return Strings(symbol_table()[strings.codes] & np.uint32(FOLD_MASK), strings.offsets)


def packed_clusters(kmeans: np.ndarray, brown: np.ndarray, brown_prefixes: np.ndarray) -> np.ndarray:
    """All three are indexed by symbol and counted from 1; prefixes go up to 31."""
    return np.append(kmeans | brown << 9 | brown_prefixes << 17, 0).astype(np.uint32)


def in_range(clusters: np.ndarray) -> bool:
    fits = (clusters & 511 <= KMEANS_CLUSTERS) & (clusters >> 9 & 255 <= BROWN_CLASSES) & (clusters >> 17 < 32)
    return clusters.ndim == 1 and len(clusters) > 0 and bool(fits.all())


@step
def _usage(entry: int) -> int:
    """Below USAGES: the three fields that say whether an entry is one word, and under them its commonness."""
    return ((read(entry, SEEN) * 2 + read(entry, CURATED)) * 4 + read(entry, VERDICT)) * 8 + read(entry, COMMONNESS)


@step
def _ngram_row(value: int) -> int:
    return (value >> ENTRY_BITS) + FIRST_NGRAM_ROW - 1 if value >> ENTRY_BITS else 0


@step
def _look_up(trie: np.ndarray, gaps: np.ndarray, start: int, size: int, work: np.ndarray, rows: np.ndarray) -> None:
    """One walk from each character finds its n-grams and its words, and, going backwards, the likeliest path.

    Character k of the stretch is row k + 1 of `work`.
    """
    work[size + 1, BEST_COST] = 0
    for at in range(size, max(size - LEAD, -1), -1):
        anticipate(trie, work[at, SYMBOL_AT], work[at + 1, SYMBOL_AT], work[at + 2, SYMBOL_AT])
    for at in range(size, -1, -1):
        soon = at - LEAD
        if soon >= 0:
            anticipate(trie, work[soon, SYMBOL_AT], work[soon + 1, SYMBOL_AT], work[soon + 2, SYMBOL_AT])
        here = start + at - 1
        opens = at > 0 and gaps[here] != JOIN
        best_end = unit_end(gaps, here) - start + 1 if opens else at + 1
        best_cost, best_entry = UNKNOWN_COST + work[best_end, BEST_COST], 0
        unigram = bigram = trigram = starting = short = long = 0
        node, end = ROOT, at
        while end <= size + 1:
            node = child(trie, node, work[end, SYMBOL_AT])
            if node == ABSENT:
                break
            end += 1
            value, length = trie[node, VALUE], end - at
            unigram = _ngram_row(value) if length == 1 else unigram
            bigram = _ngram_row(value) if length == 2 else bigram
            trigram = _ngram_row(value) if length == 3 else trigram
            if opens and read(value, COST) and end <= size + 1 and gaps[here + length] != JOIN:
                cost = read(value, COST) + work[end, BEST_COST]
                if cost <= best_cost:
                    best_cost, best_end, best_entry = cost, end, value & ENTRY_MASK
                bit = 1 << min(length, 5) >> 2
                starting |= bit
                work[end, ENDING] |= bit
                short = value & ENTRY_MASK if length == 2 else short
                long = value & ENTRY_MASK if length > 2 else long
        work[at, BEST_COST], work[at, BEST_END], work[at, BEST_ENTRY] = best_cost, best_end, best_entry
        work[at, STARTING], work[at, SHORT], work[at, LONG] = starting, short, long
        # Longer n-grams belong to their second character, so that their weights reach both of their ends.
        if at > 0:
            rows[here, UNIGRAM] = unigram
        if at < size:
            rows[here + 1, BIGRAM], rows[here + 1, TRIGRAM] = bigram, trigram


@step
def _mark_path(size: int, work: np.ndarray) -> None:
    """For each character, the state of the gap before it on the likeliest path, and where its word starts."""
    for at in (0, size + 1, size + 2):
        work[at, STATE], work[at, WORD], work[at, BEST_ENTRY], work[at, BEST_END] = PATH_CUT, at, 0, at
    at = 1
    while at <= size:
        splits = read(work[at, BEST_ENTRY], SPLITS)
        work[at, STATE], work[at, WORD] = PATH_CUT, at
        for inner in range(at + 1, work[at, BEST_END]):
            work[inner, STATE], work[inner, WORD] = splits & 1, at
            splits >>= 1
        at = work[at, BEST_END]


@step
def _word_class(work: np.ndarray, at: int) -> int:
    """Below 128: the part of speech and the length of the path's word that holds this character."""
    word = work[at, WORD]
    return read(work[word, BEST_ENTRY], TAG) * 4 + min(work[word, BEST_END] - word, 3)


@step
def _put(rows: np.ndarray, i: int, template: int, value: int) -> None:
    rows[i, template] = FIRST_ROW[template] + value


@step
def _put_hashed(rows: np.ndarray, i: int, template: int, key: int) -> None:
    rows[i, template] = FIRST_ROW[template] + scatter(key, SIZES[template])


@step
def _character_features(work: np.ndarray, at: int, rows: np.ndarray, i: int) -> None:
    left, middle, right = work[at - 1, SYMBOL_AT], work[at, SYMBOL_AT], work[at + 1, SYMBOL_AT]
    _put_hashed(rows, i, SKIP_PAIR, left << 21 | right)
    classes = work[at - 1, CLASS_AT] << 8 | work[at, CLASS_AT] << 4 | work[at + 1, CLASS_AT]
    repeats = (left == middle) << 2 | (left == right) << 1 | (right == work[at + 2, SYMBOL_AT])
    _put(rows, i, SHAPE, classes << 3 | repeats)
    left, middle, right = work[at - 1, CLUSTERS_AT], work[at, CLUSTERS_AT], work[at + 1, CLUSTERS_AT]
    _put_hashed(rows, i, KMEANS_PAIR, (left & 511) << 9 | middle & 511)
    _put(rows, i, KMEANS, middle & 511)
    _put(rows, i, BROWN_PAIR, (left >> 9 & 255) * (BROWN_CLASSES + 1) + (middle >> 9 & 255))
    _put(rows, i, BROWN_PREFIXES, (left >> 17) << 10 | (middle >> 17) << 5 | right >> 17)


@step
def _dictionary_features(work: np.ndarray, at: int, rows: np.ndarray, i: int) -> None:
    short, long, starting = work[at - 1, SHORT], work[at - 1, LONG], work[at - 1, STARTING]
    _put(rows, i, MATCHES, starting << 8 | work[at, STARTING] << 4 | work[at, ENDING])
    _put(rows, i, SHORT_MATCH, _usage(short))
    _put(rows, i, LONG_MATCH, (2 if starting > 7 else starting >> 2) * USAGES + _usage(long))
    entry, own_class, left_class = work[work[at, WORD], BEST_ENTRY], _word_class(work, at), _word_class(work, at - 1)
    before, after = work[at, STATE], work[at + 1, STATE]
    place = before * 3 + after
    _put(rows, i, OWN_USAGE, ((place * 8 + read(entry, OWN)) * 8 + read(short, OWN)) * 8 + read(long, OWN))
    _put(rows, i, PATH_USAGE, ((place * 3 + work[at - 1, STATE]) * 4 + (own_class & 3)) * 64 + (_usage(entry) >> 3))
    _put(rows, i, PATH_TAG, (place * 128 + own_class) * 8 + read(entry, COMMONNESS))
    _put(rows, i, TAG_PAIR, (before == PATH_CUT) << 14 | left_class << 7 | own_class)
    _put_hashed(rows, i, CHARACTER_IN_PATH, (work[at, SYMBOL_AT] * 9 + place) * 4 + (own_class & 3))
    # A lone character with the kind of word before it, as in a suffix; or with the kind after it, as in a surname.
    if before == PATH_CUT and after == PATH_CUT:
        _put_hashed(rows, i, AFFIX, work[at, SYMBOL_AT] << 8 | left_class)
    elif before == PATH_CUT and work[at - 1, STATE] == PATH_CUT:
        _put_hashed(rows, i, AFFIX, work[at - 1, SYMBOL_AT] << 8 | 128 | own_class)
    else:
        rows[i, AFFIX] = 0


@kernel
def feature_rows(
    codes: np.ndarray, gaps: np.ndarray, symbols: np.ndarray, clusters: np.ndarray, trie: np.ndarray
) -> np.ndarray:
    """For each character, its row for each template. `clusters` is indexed by symbol, and ends with a spare 0."""
    rows = np.empty((len(codes), TEMPLATES), np.uint32)
    work = np.empty((len(codes) + 3, WORD + 1), np.int64)  # Only as much as the longest stretch is ever touched.
    start = 0
    while start < len(codes):
        size = stretch_end(gaps, start) - start
        for at in range(size + 3):
            described = symbols[codes[start + at - 1]] if 0 < at <= size else np.uint32(OUTSIDE << CLASS_SHIFT | EDGE)
            symbol, kind = described & FOLD_MASK, OUTSIDE + 1 if described & NUMERAL else class_of(described)
            work[at, SYMBOL_AT], work[at, CLASS_AT] = symbol, kind
            work[at, CLUSTERS_AT], work[at, ENDING] = clusters[min(symbol, len(clusters) - 1)], 0
        _look_up(trie, gaps, start, size, work, rows)
        _mark_path(size, work)
        for at in range(1, size + 1):
            _character_features(work, at, rows, start + at - 1)
            _dictionary_features(work, at, rows, start + at - 1)
        start += size
    return rows
