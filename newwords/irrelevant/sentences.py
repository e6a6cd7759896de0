"""Text as both taggers see it, in training and in use: sentences of units, and jieba's words over them."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache

import numpy as np

from newwords.compiled import kernel, step
from newwords.errors import NewwordsError
from newwords.lexicon.entries import cost_of
from newwords.lexicon.jieba_words import COMMON_FREQUENCY, jieba_words
from newwords.text.batch import Batch
from newwords.text.characters import CLASS_SHIFT, DIGIT, FLAG, FOLD_MASK, LATIN, PICTURE, character_table, encode
from newwords.text.characters import NEWLINE as NEWLINE_CLASS
from newwords.text.characters import SPACE as SPACE_CLASS
from newwords.text.trie import ABSENT, ROOT, VALUE, Trie, child, scatter
from newwords.text.units import BREAK, CUT, FREE, LONG_STRETCH, unit_end, windows

Spans = list[tuple[int, int]]
LONGEST_CLAUSE = 1_000_000

# A run of the marks that end a clause is one unit, a wall, whose symbol is the greatest of theirs.
# Those from LINE_END on end the sentence too.
BLANK, FLOURISH, BRACKET, LIST_COMMA, COMMA, COLON, LINE_END, STOP, EXCLAMATION, QUESTION = range(1, 11)
# Two more symbols stand for a whole unit: a quotation, address or file name, which is never chatter; and a number.
LITERAL, NUMBER = 11, 12
WALLS = {
    FLOURISH: "~〜…—^`|",
    BRACKET: "()[]【】〔〕",
    LIST_COMMA: "、",
    COMMA: ",;",
    COLON: ":",
    STOP: "。.",
    EXCLAMATION: "!",
    QUESTION: "?",
}
QUOTES = tuple((ord(opening), ord(closing)) for opening, closing in ("“”", "‘’", "《》", "〈〉", '""'))
QUOTATION_MARKS = tuple(mark for pair in QUOTES for mark in pair)
LONGEST_QUOTATION = 100
INSIDE_ADDRESS = tuple(map(ord, "./:@_-=&#%+'"))
# Latin words are hashed to the code points of the private use planes.
FIRST_LATIN_SYMBOL, LATIN_SYMBOLS = 0xF0000, 0x20000

# The first parts of speech are for what jieba's dictionary lacks.
UNKNOWN_TAG, WALL_TAG, LITERAL_TAG, NUMBER_TAG, LATIN_TAG, FIRST_JIEBA_TAG = range(6)
TAG_COUNT = 64
UNKNOWN_COST = 150


@cache
def _characters() -> np.ndarray:
    """The character table, with each wall's symbol in place of its folded form."""
    table = character_table()
    classes, folded = table >> CLASS_SHIFT, table & FOLD_MASK
    symbols = np.where(folded <= NUMBER, np.uint32(LITERAL), folded)
    for symbol, marks in WALLS.items():
        symbols[np.isin(folded, encode(marks)) | np.isin(np.arange(len(table)), encode(marks))] = symbol
    symbols[classes == SPACE_CLASS] = BLANK
    symbols[(classes == PICTURE) | (classes == FLAG)] = FLOURISH
    symbols[classes == NEWLINE_CLASS] = LINE_END
    return classes << CLASS_SHIFT | symbols


@cache
def _dictionary() -> np.ndarray:
    """A trie of jieba's words, folded. A value is the word's cost, and above it its part of speech."""
    jieba = jieba_words()
    tags = FIRST_JIEBA_TAG + np.unique(jieba.tags.view(">u8"), return_inverse=True)[1]
    trie = Trie(jieba.words.folded(), jieba.frequencies > COMMON_FREQUENCY)
    order = np.argsort(jieba.frequencies, kind="stable")  # Where folding makes two words one, the commoner counts.
    trie.table[trie.nodes[order], VALUE] = (cost_of(jieba.frequencies) | tags << 8)[order]
    return trie.table


@step
def mixed(key: int, value: int) -> int:
    """A hash of a sequence, taken one value further."""
    key = (key ^ value) * 0x2545F4914F6CDD1D + 1
    return key ^ (key >> 29)


@step
def _quotation_end(described: np.ndarray, start: int) -> int:
    """Where the quotation that opens here ends, or 0. Quotation marks around a whole line quote nothing."""
    for opening, closing in QUOTES:
        if described[start] & FOLD_MASK == opening:
            for i in range(start + 1, start + LONGEST_QUOTATION):
                if described[i] & FOLD_MASK == LINE_END:
                    break
                if described[i] & FOLD_MASK == closing:
                    whole = described[start - 1] & FOLD_MASK == LINE_END and described[i + 1] & FOLD_MASK <= LINE_END
                    return 0 if whole and opening != ord("《") else i + 1
    return 0


@step
def _latin(codes: np.ndarray, described: np.ndarray, gaps: np.ndarray, start: int) -> tuple[int, int]:
    """The end and the symbol of the word, number or address that starts here."""
    end = i = unit_end(gaps, start)
    key, letters = 0, False
    for inner in range(start, end):
        key = mixed(key, np.int64(described[inner] & FOLD_MASK))
        letters |= described[inner] >> CLASS_SHIFT == LATIN
    symbol = FIRST_LATIN_SYMBOL + scatter(key, LATIN_SYMBOLS) if letters else NUMBER
    while np.int64(codes[i]) in INSIDE_ADDRESS:
        i += 1
        if LATIN <= described[i] >> CLASS_SHIFT <= DIGIT:
            end = i = unit_end(gaps, i)
            symbol = LITERAL
    return end, symbol


@kernel
def _units(codes: np.ndarray, gaps: np.ndarray, characters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    described = np.empty(len(codes), np.uint32)
    for i in range(len(codes)):
        described[i] = characters[codes[i]]
    starts, symbols = np.empty(len(codes), np.int64), np.empty(len(codes), np.int64)
    states = np.empty(len(codes), np.uint8)
    count = start = sentence_start = 0
    line_ended = False
    while start < len(codes):
        symbol, kind = np.int64(described[start] & FOLD_MASK), described[start] >> CLASS_SHIFT
        end = unit_end(gaps, start)
        if LATIN <= kind <= DIGIT:
            end, symbol = _latin(codes, described, gaps, start)
        elif kind > DIGIT and symbol in QUOTATION_MARKS:
            closed = _quotation_end(described, start)
            end, symbol = (closed, LITERAL) if closed else (end, BRACKET)  # type: ignore[assignment]
        if symbol < LITERAL and count and symbols[count - 1] < LITERAL:
            count -= 1  # The wall goes on; but what opens a line says nothing of the line before.
            symbol = symbols[count] if line_ended else max(symbol, symbols[count])
        else:
            starts[count], line_ended = start, False
        line_ended |= kind == NEWLINE_CLASS
        symbols[count] = symbol
        states[count] = CUT if kind > DIGIT or symbol <= NUMBER else FREE
        # So that memory stays bounded, an endless sentence ends at any wall.
        if symbol < LITERAL and (symbol >= LINE_END or not 0 < count - sentence_start < LONG_STRETCH):
            states[count], sentence_start = BREAK, count
        count, start = count + 1, end
    return starts[:count], symbols[:count], states[:count]


@kernel
def _words(symbols: np.ndarray, dictionary: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The likeliest path through the dictionary. A unit that is in no word is a word."""
    size = len(symbols)
    costs, ends, tags = np.zeros(size + 1, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
    for start in range(size - 1, -1, -1):
        symbol = symbols[start]
        costs[start], ends[start] = UNKNOWN_COST + costs[start + 1], start + 1
        if symbol <= NUMBER:
            tags[start] = WALL_TAG + max(symbol - QUESTION, 0)
            continue
        tags[start] = LATIN_TAG if symbol >= FIRST_LATIN_SYMBOL else UNKNOWN_TAG
        node, end = child(dictionary, ROOT, symbol), start + 1
        while node != ABSENT:  # A wall comes last, and is in no word.
            value = dictionary[node, VALUE]
            if value and (value & 255) + costs[end] <= costs[start]:
                costs[start], ends[start], tags[start] = (value & 255) + costs[end], end, value >> 8
            node, end = child(dictionary, node, symbols[end]), end + 1
    starts, keys = np.empty(size + 1, np.int64), np.zeros(size, np.int64)
    count = start = 0
    while start < size:
        starts[count], tags[count] = start, tags[start]
        for i in range(start, ends[start]):
            keys[count] = mixed(keys[count], symbols[i])
        count, start = count + 1, ends[start]
    starts[count] = size
    return starts[: count + 1], keys[:count], tags[:count]


class Sentences:
    """The units and words of some texts, laid end to end. The first and the last unit are walls that end a sentence."""

    def __init__(self, texts: Sequence[str]) -> None:
        batch = Batch(["", *texts])
        self.text_starts = batch.starts[1:]
        #: For each unit: its offset, its symbol, and a gap for the decoder, where a cut means "outside a phrase".
        #: So a unit that no phrase may hold is a CUT, and the wall between two sentences a BREAK.
        self.offsets, self.symbols, self.gaps = _units(batch.codes, batch.gaps, _characters())
        #: For each word: its first unit, a hash of its symbols, and its part of speech.
        self.word_starts, self.keys, self.tags = _words(self.symbols, _dictionary())
        self.word_gaps = self.gaps[self.word_starts[:-1]]

    def windows(self, size: int) -> Iterator["Sentences"]:
        """The same texts in runs of whole sentences, each of about `size` units."""
        if len(self.gaps) <= 2 * size:
            yield self
            return
        if np.diff(np.flatnonzero(self.gaps == BREAK)).max() > LONGEST_CLAUSE + LONG_STRETCH:
            raise NewwordsError(f"a text runs for over {LONGEST_CLAUSE:,} characters without punctuation: split it")
        for start, end in windows(self.gaps, size):
            first, last = np.searchsorted(self.word_starts, [start, end])
            units, words, part = slice(start, end + 1), slice(first, last + 1), copy(self)
            part.offsets, part.symbols, part.gaps = self.offsets[units], self.symbols[units], self.gaps[units]
            part.keys, part.tags, part.word_gaps = self.keys[words], self.tags[words], self.word_gaps[words]
            part.word_starts = self.word_starts[first : last + 2] - start
            yield part

    def by_unit(self, by_word: np.ndarray) -> np.ndarray:
        return np.repeat(by_word, np.diff(self.word_starts))

    def texts_at(self, offsets: np.ndarray) -> np.ndarray:
        """The text that holds each offset."""
        return np.maximum(np.searchsorted(self.text_starts, offsets, "right") - 1, 0)

    def inside(self, spans: Sequence[Spans]) -> np.ndarray:
        """Whether each unit is in a phrase, given each text's spans."""
        marked = np.zeros(self.offsets[-1] + 1, np.bool_)
        for base, text_spans in zip(self.text_starts.tolist(), spans, strict=True):
            for start, end in text_spans:
                marked[base + start : base + end] = True
        return marked[self.offsets] & (self.gaps == FREE)

    def spans(self, offsets: np.ndarray) -> list[Spans]:
        """Each text's spans, given a row for each phrase: the offsets of its first unit and the one after its last."""
        spans: list[Spans] = [[] for _ in range(len(self.text_starts))]
        texts = self.texts_at(offsets[:, 0])
        offsets = offsets - self.text_starts[texts, None]
        for text, (start, end) in zip(texts.tolist(), offsets.tolist(), strict=True):
            spans[text].append((start, end))
        return spans


def runs_of(inside: np.ndarray) -> np.ndarray:
    """A row for each run of units that are inside a phrase: its first, and the one after its last."""
    return ((inside[1:] != inside[:-1]).nonzero()[0] + 1).reshape(-1, 2)
