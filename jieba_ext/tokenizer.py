"""jieba's interface on our segmenters."""

import copy
import os
import re
import threading
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from newwords.errors import NewwordsError
from newwords.files.decoding import read_lines
from newwords.files.wordlist import parse_words
from newwords.lexicon.jieba_words import jieba_words
from newwords.lexicon.stock_jieba import import_jieba
from newwords.segmenters.decoder import CUT_HERE
from newwords.segmenters.segmenter import Segmenter, load
from newwords.text.batch import Batch
from newwords.text.strings import Strings
from newwords.text.units import CUT, JOIN

#: Above every frequency in jieba's dictionary. A word given this much is taken wherever it occurs.
FORCING_FREQUENCY = 1_000_000
DELETION = re.compile(r"\ufeff?\s*(.+?) 0+(?: [a-z]+)?\s*")
Span = tuple[int, int]


def _text(sentence: Any) -> str:
    return import_jieba().strdecode(sentence) if isinstance(sentence, bytes) else sentence


def _word(word: Any) -> str:
    text = _text(word)
    if not isinstance(text, str) or not text.strip() or "\n" in text.strip():
        raise NewwordsError(f"{word!r:.40} is not a word: give a string on one line")
    return text.strip()


def _spans(words: list[str]) -> Iterator[Span]:
    return pairwise(accumulate(map(len, words), initial=0))


class Tokenizer:
    """Stands in for a `jieba.Tokenizer`. It can be pickled and shared between threads, and shares no words.

    `model` is a shipped model's name, a model folder or a Segmenter. `HMM`, `use_paddle` and tags are accepted and have
    no effect: the model always finds unknown words, and nothing here tags.
    """

    def __init__(self, model: str | Path | Segmenter = "modern") -> None:
        self._segmenter = copy.copy(model) if isinstance(model, Segmenter) else load(model)
        self._lock = threading.Lock()
        # Frequencies that the segmenter has yet to hear of: telling it rebuilds its trie, so that waits for a cut.
        self._pending: dict[str, int] = {}
        # The words that may not be tokens, each with its pieces, or None if the model is to choose them.
        self._splits: dict[str, tuple[str, ...] | None] = {}

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return {"_segmenter": self._segmenter, "_pending": dict(self._pending), "_splits": dict(self._splits)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def initialize(self) -> None:
        """Get ready now, not at the first cut."""
        self.lcut("准备")

    def lcut(self, sentence: str, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False) -> list[str]:
        """The words of `sentence`; with `cut_all`, every dictionary word in it as well."""
        if self._pending:
            self._catch_up()
        if sentence.__class__ is not str:
            sentence = _text(sentence)
        words = self._segmenter.cut(sentence)
        if self._splits and not self._splits.keys().isdisjoint(words):
            words = [piece for word in words for piece in self._pieces(word)]
        return self._all_words(sentence, words) if cut_all else words

    def cut(self, sentence: str, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False) -> Iterator[str]:
        return iter(self.lcut(sentence, cut_all))

    def lcut_for_search(self, sentence: str, HMM: bool = True) -> list[str]:
        """Each word, after the dictionary words of two and three characters inside it."""
        return [word for word, _, _ in self.tokenize(_text(sentence), "search")]

    def cut_for_search(self, sentence: str, HMM: bool = True) -> Iterator[str]:
        return iter(self.lcut_for_search(sentence))

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        """Each word with its start and end, as `cut` gives them or, in the mode "search", `cut_for_search`."""
        if mode not in ("default", "search"):
            raise NewwordsError(f'there is no mode {mode!r}: give "default" or "search"')
        text = _text(unicode_sentence)
        words = self.lcut(text)
        spans = _spans(words) if mode == "default" else self._search_spans(text, words)
        return ((text[start:end], start, end) for start, end in spans)

    def add_word(self, word: str, freq: int | None = None, tag: str | None = None) -> None:
        """The word is taken wherever its context allows. Frequency 0 deletes it, and a million or more forces it."""
        try:
            frequency = 1.0 if freq is None else float(freq)
        except (TypeError, ValueError):
            frequency = -1.0
        if not frequency >= 0:
            raise NewwordsError(f"the frequency {freq!r:.40} of {word!r:.40} is not a number of 0 or more: correct it")
        self._change(_word(word), int(np.ceil(min(frequency, FORCING_FREQUENCY))))

    def del_word(self, word: str) -> None:
        """The word is no longer a token, unless it is one unit, such as a Latin word."""
        self._change(_word(word), 0)

    def suggest_freq(self, segment: str | Iterable[str], tune: bool = False) -> int:
        """A frequency at which `add_word` joins a string, or splits one given as its pieces. `tune` does so."""
        if isinstance(segment, str | bytes):
            word, pieces = _word(segment), None
        else:
            pieces = tuple(filter(None, map(_text, segment)))
            word = _word("".join(pieces))
        if pieces and len(pieces) > 1:
            if tune:
                self._change("".join(pieces), 0, pieces)
            return 0
        frequency = max(1, int(jieba_words().frequency_of(Strings.of([word]))[0]))
        if tune:
            self._change(word, frequency)
        return frequency

    def load_userdict(self, f: Any) -> None:
        """A path, an open file or a list of lines, in jieba's format or any other that newwords reads."""
        is_path = isinstance(f, str | os.PathLike)
        lines = read_lines(Path(f), None) if is_path else list(f)
        deletions = [DELETION.fullmatch(_text(line)) if isinstance(line, str | bytes) else None for line in lines]
        rest = ["" if deletion else line for line, deletion in zip(lines, deletions, strict=True)]
        for entry in parse_words(rest, str(f if is_path else getattr(f, "name", "the word list"))):
            if entry.kind != "term" or entry.accepted:
                self.add_word(entry.word, entry.frequency)
        for deletion in filter(None, deletions):
            self.del_word(deletion[1])

    def _change(self, word: str, frequency: int, pieces: tuple[str, ...] | None = None) -> None:
        with self._lock:
            self._pending[word] = frequency
            if frequency:
                self._splits.pop(word, None)
            else:
                self._splits[word] = pieces

    def _catch_up(self) -> None:
        with self._lock:
            segmenter, pending = self._segmenter, self._pending
            forced = segmenter.user_words.forced_by_word.get
            segmenter.remove_words(word for word, frequency in pending.items() if not frequency or forced(word))
            segmenter.add_words([word for word, frequency in pending.items() if 0 < frequency < FORCING_FREQUENCY])
            segmenter.add_words([word for word in pending if pending[word] >= FORCING_FREQUENCY], force=True)
            self._pending = {}

    def _pieces(self, word: str) -> list[str]:
        pieces = self._splits.get(word, ())
        if pieces is None:
            pieces = self._likeliest_pieces(word)
        return [part for piece in pieces for part in self._pieces(piece)] if len(pieces) > 1 else [word]

    def _likeliest_pieces(self, word: str) -> tuple[str, ...]:
        batch = Batch([word])
        inner = 1 + np.flatnonzero(batch.gaps[1 : len(word)] != JOIN)
        if not len(inner):
            return ()
        weakest = int(inner[self._segmenter.marginals(batch.codes, batch.gaps)[inner, CUT_HERE].argmax()])
        batch.gaps[weakest] = CUT
        edges = sorted({weakest, *np.flatnonzero(self._segmenter.cuts(batch.codes, batch.gaps)[:-1]).tolist()})
        return tuple(word[start:end] for start, end in pairwise(edges))

    def _dictionary_spans(self, text: str) -> set[Span]:
        batch, user_words = Batch([text]), self._segmenter.user_words
        spans = set(zip(*jieba_words().trie.matches(batch.codes, batch.gaps)[:2].tolist(), strict=True))
        if user_words.forced_by_word:
            spans.update(zip(*user_words.matches(batch.codes, batch.gaps)[:2].tolist(), strict=True))
        return {(start, end) for start, end in spans if end - start > 1 and text[start:end] not in self._splits}

    def _search_spans(self, text: str, words: list[str]) -> Iterator[Span]:
        known = self._dictionary_spans(text) if any(len(word) > 2 for word in words) else set()
        for start, end in _spans(words):
            for size in range(2, min(end - start, 4)):
                yield from ((i, i + size) for i in range(start, end - size + 1) if (i, i + size) in known)
            yield start, end

    def _all_words(self, text: str, words: list[str]) -> list[str]:
        spans = self._dictionary_spans(text)
        covered = {i for start, end in spans for i in range(start, end)}
        spans.update((start, end) for start, end in _spans(words) if end - start > 1 or start not in covered)
        return [text[start:end] for start, end in sorted(spans)]
