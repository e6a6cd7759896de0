"""Text in batches of whole lines, none of them too long to hold."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from newwords.errors import NewwordsError
from newwords.files.decoding import excerpt
from newwords.text.characters import DIGIT, SPACE, SYMBOL, classes_of, encode

BATCH_SIZE = 1 << 18
LINE_LIMIT = 1 << 16
STRETCH_LIMIT = 20_000_000
NEARBY = 256


class LongStretchError(NewwordsError):
    """Text that runs past STRETCH_LIMIT with nowhere to break it."""


def batched(pieces: Iterable[str], size: int = BATCH_SIZE) -> Iterator[str]:
    """Regroup text, which `pieces` may split anywhere, into batches of about `size` characters.

    A batch holds whole lines, each ended by LF. A line longer than LINE_LIMIT is broken after punctuation or a
    space, at places that depend on that line alone.
    """
    waiting: list[str] = []
    missing = size = max(size, 1)
    for text in _short_lines(pieces):
        start = 0
        while len(text) - start >= missing:
            end = text.index("\n", start + missing - 1) + 1
            yield "".join([*waiting, text[start:end]])
            waiting, missing, start = [], size, end
        waiting.append(text[start:])
        missing -= len(text) - start
    if missing < size:
        yield "".join(waiting)


def _short_lines(pieces: Iterable[str]) -> Iterator[str]:
    """The same text in runs of whole lines, the long ones broken."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    rest, fresh, fresh_length = "", [], 0
    for piece in chain(pieces, [None]):
        if piece is not None:
            fresh.append(piece)
            fresh_length += len(piece)
            # Waiting for as much again as is left over keeps the work on an unbreakable stretch linear.
            if fresh_length < max(LINE_LIMIT, len(rest)):
                continue
        text = rest + newlines.decode("".join(fresh), final=piece is None)
        if piece is None and text and not text.endswith("\n"):
            text += "\n"
        start = 0
        while end := text.rfind("\n", start, start + LINE_LIMIT + 1) + 1 or _end_of_long_line(text, start):
            yield text[start:end] if text[end - 1] == "\n" else text[start:end] + "\n"
            start = end
        rest, fresh, fresh_length = text[start:], [], 0


def _end_of_long_line(text: str, start: int) -> int:
    """The last break within LINE_LIMIT of `start`, or else the next break or line end; 0 if more text must decide."""
    limit = start + LINE_LIMIT
    if len(text) <= limit:
        return 0
    for first in (max(start, limit - NEARBY), start):
        if len(breaks := _breaks(text, first, limit)):
            return int(breaks[-1])
    end = text.find("\n", limit) + 1
    stop = end - 1 if end else len(text)
    for first in range(limit, min(stop, start + STRETCH_LIMIT), LINE_LIMIT):
        if len(breaks := _breaks(text, first, min(first + LINE_LIMIT, stop))):
            end = stop = int(breaks[0])
            break
    if stop - start > STRETCH_LIMIT:
        raise LongStretchError(
            f"the text that starts {excerpt(text[start:limit])} runs for more than {STRETCH_LIMIT:,} characters "
            "without punctuation or a space: break it into lines"
        )
    return end


def _breaks(text: str, first: int, last: int) -> np.ndarray:
    """The offsets after `first`, up to `last`, where a word starts after punctuation or a space."""
    classes = classes_of(encode(text[first : last + 1]))
    before = classes[:-1]
    return np.flatnonzero(((before == SYMBOL) | (before == SPACE)) & (classes[1:] <= DIGIT)) + first + 1
