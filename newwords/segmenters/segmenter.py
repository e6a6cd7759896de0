"""What every segmenter can do. A model only has to score the gaps."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from itertools import chain, pairwise, repeat
from operator import is_
from pathlib import Path
from typing import Any, Self

import numpy as np

from newwords.compiled import kernel
from newwords.errors import NewwordsError
from newwords.parallel import ordered_map
from newwords.segmenters import decoder
from newwords.segmenters.user_words import FILE, UserWords, impose_forced, impose_soft, settled_by, without_accidents
from newwords.store import StoredModel
from newwords.text.batch import Batch, grouped, not_text
from newwords.text.characters import character_table, decode, encode
from newwords.text.units import unit_gaps, windows

# Few enough characters for a batch's features to stay in the processor's cache.
BATCH_CHARACTERS = 1 << 14
NO_SEPARATOR = -1


@kernel
def spell(codes: np.ndarray, cuts: np.ndarray, separator: int, text_separator: int) -> np.ndarray:
    """The text with `separator` at each cut, except around `text_separator`. Splitting that is the quickest way to
    make many strings."""
    out = np.empty(2 * len(codes), np.uint32)
    size, previous = np.uint64(0), text_separator  # Unsigned, which spares a test for negative indices.
    for i in range(len(codes)):
        code = codes[i]
        out[size] = separator
        size += np.uint64(cuts[i] & (code != text_separator) & (previous != text_separator))
        out[size] = previous = code
        size += np.uint64(1)
    return out[:size]


def _unused_characters(codes: np.ndarray) -> tuple[str, str]:
    if codes.min() > 1:
        return "\0", "\1"
    first, second = np.flatnonzero(np.bincount(codes, minlength=codes.max() + 3) == 0)[:2]
    return chr(first), chr(second)


class Segmenter:
    """Cuts text into words that join to exactly that text. Safe to share between threads, and can be pickled."""

    #: Whether `lattice` looks at the cuts of an earlier segmenter.
    corrects = False
    #: In a copy from `remembering`: the arguments of the last scoring, then its lattice.
    _last: list[Any] | None = None

    def __init__(self, model: StoredModel) -> None:
        self._model = model
        self._characters = character_table()
        self.user_words = UserWords.from_files(model.files)
        self.threads = 1

    def lattice(self, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None) -> np.ndarray:
        """The model's scores, as `newwords.segmenters.decoder` describes. Nothing may reach across a BREAK.

        `first` says at which gaps an earlier segmenter cut, if one did.
        """
        raise NotImplementedError

    def cut(self, text: str) -> list[str]:
        """The words of `text`. Runs of white space are tokens too."""
        if not isinstance(text, str):
            raise not_text(text)
        if not text:
            return []
        codes = encode(text)
        separator = "\0" if "\0" not in text else _unused_characters(codes)[0]
        spelt = self._spelt(codes, ord(separator))
        return str(spelt, "utf-32-le", "surrogatepass").split(separator)

    def cut_many(self, texts: Iterable[str]) -> Iterator[list[str]]:
        """`cut` for each text, several times faster."""
        return chain.from_iterable(ordered_map(self._cut_group, grouped(texts, BATCH_CHARACTERS), self.threads))

    def offsets(self, text: str) -> list[tuple[int, int]]:
        """Where each word starts and ends."""
        batch = Batch([text])
        return list(pairwise(np.flatnonzero(self.cuts(batch.codes, batch.gaps)[:-1]).tolist()))

    def cut_probabilities(self, text: str) -> np.ndarray:
        """The probability of a cut before each character, and last, at the end."""
        batch = Batch([text])
        return np.minimum(self.marginals(batch.codes, batch.gaps)[:-1, decoder.CUT_HERE], 1)

    def add_words(self, words: Iterable[Any] | Path, *, force: bool = False) -> None:
        """Teach this segmenter strings, discovered words, or the word list at a Path.

        A word is taken wherever its context allows; with `force`, wherever it occurs without cutting a unit.
        """
        from newwords.files.wordlist import as_words

        known = self.user_words.forced_by_word
        # Compound terms are for reading, not for cutting, unless the user asked for them.
        chosen = [entry.word for entry in as_words(words) if entry.kind != "term" or entry.accepted]
        if any("\n" in word for word in chosen):
            raise NewwordsError("a word cannot hold a line break")
        self.user_words = UserWords(known | {word: force or known.get(word, False) for word in chosen})

    def remove_words(self, words: Iterable[str]) -> None:
        """Undo `add_words` for these words."""
        gone = set(words)
        self.user_words = UserWords({w: force for w, force in self.user_words.forced_by_word.items() if w not in gone})

    def stored(self) -> StoredModel:
        """The model with the words added so far."""
        files = {name: content for name, content in self._model.files.items() if name != FILE}
        return replace(self._model, files=files | self.user_words.to_files())

    def save(self, folder: str | Path) -> None:
        self.stored().save(folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return open_segmenter, (self.stored(), self.threads)

    def __copy__(self) -> Self:
        """Shares the model's tables, which never change."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def remembering(self) -> Self:
        """A copy, for one thread, that scores a text only once when it is given the same arrays again."""
        twin = copy(self)
        twin._last = []
        return twin

    def cuts(self, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None = None) -> np.ndarray:
        """Whether to cut at each gap. `gaps` is from a Batch; the caller may have set more of them to CUT or JOIN."""
        return self._decode(decoder.best_cuts, codes, gaps, first)

    def marginals(self, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None = None) -> np.ndarray:
        """The probabilities of the decoder's events at each gap."""
        return self._decode(decoder.marginals, codes, gaps, first)

    def _decode(self, method: Any, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None) -> np.ndarray:
        user_words, constrained, soft = self.user_words, gaps, 0
        if user_words.forced_by_word and (matches := user_words.matches(codes, gaps)).size:
            constrained = gaps.copy()
            soft = impose_forced(matches, constrained)
        lattice = self._remembered_lattice(codes, gaps, first)
        if soft:
            matches = without_accidents(matches, codes, decoder.best_cuts(lattice, constrained))
            settled = settled_by(unit_gaps(codes, self._characters), constrained)
            impose_soft(matches, decoder.marginals(lattice, constrained), settled, constrained)
        return method(lattice, constrained)

    def _remembered_lattice(self, *text: Any) -> np.ndarray:
        if self._last is None:
            return self._long_lattice(*text)
        if not (self._last and all(map(is_, text, self._last))):
            self._last = [*text, self._long_lattice(*text)]
        return self._last[-1]

    def _long_lattice(self, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None) -> np.ndarray:
        if len(codes) <= 2 * BATCH_CHARACTERS:
            return self.lattice(codes, gaps, first)
        lattice = np.empty((len(gaps), 4), np.float32)
        for start, end in windows(gaps, BATCH_CHARACTERS):
            around = slice(start, end + 1)
            lattice[around] = self.lattice(codes[start:end], gaps[around], None if first is None else first[around])
        return lattice

    def _spelt(self, codes: np.ndarray, separator: int) -> Any:
        return spell(codes, self.cuts(codes, unit_gaps(codes, self._characters)), separator, NO_SEPARATOR)

    def _cut_group(self, texts: list[str]) -> Iterator[list[str]]:
        batch = Batch(texts)
        separator, text_separator = _unused_characters(batch.codes)
        marked = batch.codes.copy()
        marked[batch.ends] = ord(text_separator)
        marked.flags.writeable = False
        spelt = decode(spell(marked, self.cuts(batch.codes, batch.gaps), ord(separator), ord(text_separator)))
        lines = spelt.split(text_separator)[:-1]
        if all(lines):
            return map(str.split, lines, repeat(separator))
        return (line.split(separator) if line else [] for line in lines)


def open_segmenter(model: StoredModel, threads: int = 1) -> Segmenter:
    if threads < 1:
        raise NewwordsError(f"threads must be 1 or more, not {threads}")
    segmenter = model.open()
    if not isinstance(segmenter, Segmenter):
        raise NewwordsError(f"{model.source} is of the kind {model.manifest['kind']!r}, which does not segment text")
    segmenter.threads = threads
    return segmenter


def load(name_or_dir: str | Path = "modern", *, threads: int = 1) -> Segmenter:
    """A shipped segmenter ("modern", "classical", "corrector" or "dictionary"), or the one in a folder."""
    return open_segmenter(StoredModel.read(name_or_dir), threads)
