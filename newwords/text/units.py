"""Units, which are never cut, and what is settled about each gap before any model looks at it."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from newwords.compiled import kernel, step
from newwords.text.characters import (
    CLASS_SHIFT,
    DIGIT,
    FLAG,
    HAN,
    JOINER,
    LATIN,
    MARK,
    NEWLINE,
    PICTURE,
    POINT,
    SPACE,
    SYMBOL,
)

# Gap i lies before character i. A BREAK is a cut that no model sees across; the text between two is a stretch.
JOIN, FREE, CUT, BREAK = range(4)
# So that memory stays bounded, a long line breaks at its next punctuation, or failing that anywhere between units.
LONG_STRETCH = 1 << 10
LONGEST_STRETCH = 1 << 16


@step
def class_of(described: int) -> int:
    """From an element of the character table. Signed, since Numba makes a float of a signed and an unsigned number."""
    return np.int64(described >> CLASS_SHIFT)  # type: ignore[return-value]


@kernel
def unit_gaps(codes: np.ndarray, characters: np.ndarray) -> np.ndarray:
    """The state of each of the ``len(codes) + 1`` gaps."""
    gaps = np.empty(len(codes) + 1, np.uint8)
    base = previous = NEWLINE  # The class of the last character that is not a mark, and of the very last.
    stretch_start = 0
    half_flag = False
    for i in range(len(codes)):
        kind = class_of(characters[codes[i]])
        if kind | base | SYMBOL == SYMBOL:  # Each is HAN, which is 0, or SYMBOL: nearly all gaps, in one test.
            gap = FREE
        elif kind == NEWLINE or base == NEWLINE:
            gap = JOIN if kind == NEWLINE and i > 0 and codes[i - 1] == 13 else BREAK
        elif kind == SPACE or base == SPACE:
            gap = JOIN if kind == base else CUT
        elif kind >= MARK or (kind == PICTURE and base == PICTURE and previous == JOINER):
            gap = JOIN
        elif PICTURE <= kind <= FLAG or PICTURE <= base <= FLAG:
            gap = JOIN if kind == FLAG and half_flag else CUT
        else:
            if kind == POINT and previous == DIGIT and i + 1 < len(codes):
                kind = DIGIT if class_of(characters[codes[i + 1]]) == DIGIT else POINT
            gap = JOIN if LATIN <= kind <= DIGIT and LATIN <= base <= DIGIT else FREE
        if gap != JOIN and i - stretch_start >= LONG_STRETCH:
            after_punctuation = base == SYMBOL and kind == HAN
            gap = BREAK if after_punctuation or i - stretch_start >= LONGEST_STRETCH else gap
        if gap == BREAK:
            stretch_start = i
        gaps[i] = gap
        half_flag = kind == FLAG and gap != JOIN
        previous = kind
        if kind < MARK or gap != JOIN:
            base = kind
    gaps[len(codes)] = BREAK
    return gaps


@step
def stretch_end(gaps: np.ndarray, start: int) -> int:
    end = start + 1
    while gaps[end] != BREAK:
        end += 1
    return end


@step
def unit_end(gaps: np.ndarray, start: int) -> int:
    end = start + 1
    while gaps[end] == JOIN:
        end += 1
    return end


def windows(gaps: np.ndarray, size: int) -> Iterator[tuple[int, int]]:
    """The starts and ends of runs of whole stretches, each of about `size` characters."""
    breaks = np.flatnonzero(gaps == BREAK)
    firsts = np.searchsorted(breaks, np.arange(0, breaks[-1], size))
    return pairwise(dict.fromkeys([*breaks[firsts].tolist(), len(gaps) - 1]))
