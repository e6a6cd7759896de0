"""What each code point is, and what it folds to."""

from functools import cache
from pathlib import Path

import numpy as np

TABLE_PATH = Path(__file__).with_name("characters.npz")

# Classes up to DIGIT make up words. The rest are walls, or extend the character before them.
HAN, LETTER, LATIN, DIGIT, SYMBOL, SPACE, NEWLINE, POINT, NAME_DOT, PICTURE, FLAG, MARK, JOINER = range(13)
CLASS_SHIFT = 24
FOLD_MASK = (1 << 21) - 1


@cache
def character_table() -> np.ndarray:
    """For each code point, its class in the high byte and its folded form below: one look-up gives both."""
    with np.load(TABLE_PATH) as stored:
        classes, folds = stored["classes"], stored["folds"]
    table = np.arange(len(classes), dtype=np.uint32)
    table[folds[:, 0]] = folds[:, 1]
    table.view(np.uint8)[3::4] = classes
    return table


def encode(text: str) -> np.ndarray:
    """The code points of `text`, read-only."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def decode(codes: np.ndarray) -> str:
    return str(np.ascontiguousarray(codes, np.uint32).data, "utf-32-le", "surrogatepass")


def fold_codes(codes: np.ndarray) -> np.ndarray:
    return character_table()[codes] & np.uint32(FOLD_MASK)


def classes_of(codes: np.ndarray) -> np.ndarray:
    return (character_table()[codes] >> np.uint32(CLASS_SHIFT)).astype(np.uint8)


def fold(text: str) -> str:
    """Half width, lower case and simplified, one code point for one."""
    return decode(fold_codes(encode(text)))
