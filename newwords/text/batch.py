"""Texts as the arrays that kernels work on."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from newwords.errors import NewwordsError
from newwords.text.characters import character_table, encode
from newwords.text.strings import offsets_of
from newwords.text.units import BREAK, unit_gaps


def not_text(value: object) -> NewwordsError:
    return NewwordsError(f"expected a str, but got {type(value).__name__}: {value!r:.40}")


class Batch:
    """Texts laid end to end, each followed by a newline. Text i is ``codes[starts[i]:ends[i]]``."""

    def __init__(self, texts: Sequence[str]) -> None:
        try:
            self.text = "\n".join([*texts, ""])
        except TypeError:
            raise not_text(next(text for text in texts if not isinstance(text, str))) from None
        offsets = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
        self.starts, self.ends = offsets[:-1], offsets[1:] - 1
        self.codes = encode(self.text)
        self.gaps = unit_gaps(self.codes, character_table())
        self.gaps[self.ends] = BREAK

    def cuts_of(self, sentences: Iterable[Sequence[str]]) -> np.ndarray:
        """Whether there is a cut at each gap, given the words that spell each text."""
        lengths = [len(word) for words in sentences for word in (*words, "\n")]
        cuts = np.zeros(len(self.gaps), np.bool_)
        cuts[offsets_of(np.array(lengths, np.int64))] = True
        return cuts


def grouped(texts: Iterable[str], characters: int) -> Iterator[list[str]]:
    """Lists of about that many characters, judging by the list before."""
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        fix = "put it in a list" if isinstance(texts, str) else "give an iterable of strings"
        raise NewwordsError(f"expected several texts, but got one {type(texts).__name__}: {fix}")
    remaining, count = iter(texts), 1
    while group := list(islice(remaining, count)):
        try:
            size = sum(map(len, group)) + len(group)
        except TypeError:
            size = characters  # Batch will name the culprit.
        yield group
        count = max(1, min(8 * count, len(group) * characters // size, 1024))
