"""Adding words or a main dictionary to the real jieba, and taking them out again."""

import multiprocessing
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from jieba_ext.changes import Changes
from jieba_ext.entries import DEFAULT_TAG, given_tag, notes, usable_words
from jieba_ext.tagging import keep_whole
from newwords.discovery.word import Word
from newwords.errors import NewwordsError
from newwords.files.decoding import error_at, excerpt, read_lines
from newwords.files.wordlist import as_words
from newwords.lexicon.stock_jieba import dictionary_of, import_jieba, initialize_quietly
from newwords.progress import log

#: The attribute of a jieba.Tokenizer that lists its injections, oldest first.
INJECTIONS = "_newwords_injections"
# Any main dictionary of more words than this has single characters among them.
TOY_DICTIONARY = 20


class Injection:
    """What `inject` and `install_dictionary` return. Leaving a `with` block undoes it."""

    def __init__(self, tokenizer: Any, entries: list[Word], left_out: dict[str, str], *, is_main: bool = False) -> None:
        self.tokenizer = tokenizer
        #: The words that jieba was not given, each with the reason.
        self.left_out = left_out
        #: Whether it replaced the main dictionary.
        self.is_main = is_main
        self._entries = entries
        self._changes: Changes | None = None

    @property
    def words(self) -> list[str]:
        """The words that jieba was given."""
        return [entry.word for entry in self._entries]

    def __repr__(self) -> str:
        return f"<Injection of {len(self._entries):,} words, {len(self.left_out):,} left out>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.undo()

    def undo(self) -> None:
        """Leave the tokenizer as if this had never happened. Other injections, and words added by hand, stay."""
        with self.tokenizer.lock:
            if self in (injections := _injections(self.tokenizer)):
                _arrange(self.tokenizer, [other for other in injections if other is not self])

    def _apply(self) -> None:
        self._changes = changes = Changes(self.tokenizer)
        entries = self._replace_dictionary(changes) if self.is_main else self._add_words(changes)
        changes.set_tags({entry.word: given_tag(entry) for entry in entries}, DEFAULT_TAG)

    def _add_words(self, changes: Changes) -> list[Word]:
        tokenizer = self.tokenizer
        # A word has to beat its parts, so they come first.
        for entry in sorted(self._entries, key=lambda entry: len(entry.word)):
            existing = tokenizer.FREQ.get(entry.word, 0)
            wins = existing and tokenizer.lcut(entry.word, HMM=False) == [entry.word]
            needed = existing if wins else tokenizer.suggest_freq(entry.word)
            changes.set_frequency(entry.word, max(needed, entry.frequency or 1))
        return self._entries

    def _replace_dictionary(self, changes: Changes) -> list[Word]:
        """Word by word, so that what the owner added or deleted by hand survives."""
        table, original = self.tokenizer.FREQ, dictionary_of(self.tokenizer)[0]
        wanted = {entry.word: entry.frequency or 0 for entry in self._entries}
        by_hand = {word for word, frequency in table.items() if frequency != original.get(word, 0)}
        for word, frequency in (dict.fromkeys(original, 0) | wanted).items():
            if frequency != table.get(word, 0) and word not in by_hand:
                changes.set_frequency(word, frequency)
        return [entry for entry in self._entries if entry.word not in by_hand]

    def _lift(self) -> None:
        if self._changes and (overridden := self._changes.revert()):
            self._entries = [entry for entry in self._entries if entry.word not in overridden]
        self._changes = None


def _injections(tokenizer: Any) -> list[Injection]:
    """Those that stand: `set_dictionary` discards them, as it does all added words."""
    initialize_quietly(tokenizer)
    injections = getattr(tokenizer, INJECTIONS, [])
    if any(injection._changes and injection._changes.discarded for injection in injections):
        _arrange(tokenizer, [])
        return []
    return injections


def _in_effect(injections: list[Injection]) -> list[Injection]:
    """The latest main dictionary, and the words on top of it."""
    return [one for one in injections if one.is_main][-1:] + [one for one in injections if not one.is_main]


def _arrange(tokenizer: Any, injections: list[Injection]) -> None:
    """Each injection rests on those before it, so one that goes takes the later ones off and puts them back."""
    old, new = _in_effect(vars(tokenizer).pop(INJECTIONS, [])), _in_effect(injections)
    while old != new[: len(old)]:
        old.pop()._lift()
    for injection in new[len(old) :]:
        injection._apply()
    if injections:
        setattr(tokenizer, INJECTIONS, injections)
    keep_whole(tokenizer, [word for injection in new for word in injection.words])
    jieba = import_jieba()
    if tokenizer is jieba.dt and jieba.pool:  # The workers of enable_parallel have the words they were forked with.
        jieba.pool.close()
        jieba.pool = multiprocessing.get_context("fork").Pool(jieba.pool._processes)  # type: ignore[attr-defined]


def _real_tokenizer(tokenizer: Any) -> Any:
    jieba = import_jieba()
    if tokenizer is None or tokenizer is jieba:
        return jieba.dt
    if not isinstance(tokenizer, jieba.Tokenizer):
        fix = "give a jieba.Tokenizer; jieba_ext.Tokenizer takes words through add_word and load_userdict"
        raise NewwordsError(f"cannot change a {type(tokenizer).__module__}.{type(tokenizer).__name__}: {fix}")
    return tokenizer


def _started(injection: Injection) -> Injection:
    with injection.tokenizer.lock:
        _arrange(injection.tokenizer, [*_injections(injection.tokenizer), injection])
    return injection


def inject(words: Path | Iterable[str | Word | tuple], tokenizer: Any = None, *, corpus: Any = None) -> Injection:
    """Add words to a jieba.Tokenizer, by default the global one, for `cut`, `posseg` and `analyse` alike.

    `words` are discovered words, strings, (word, frequency, tag) tuples, or the Path of a word list. No frequency
    is lowered, and each is raised until the word wins on its own. With a `corpus`, a Path or strings, frequencies are
    chosen as `newwords export` chooses them.
    """
    tokenizer, listed = _real_tokenizer(tokenizer), as_words(words)
    entries, left_out = usable_words(listed) if corpus is None else _tried(listed, corpus)
    asked_for = {word.word: left_out[word.word] for word in listed if word.accepted and word.word in left_out}
    for note in notes("Left out", asked_for):
        log.warning("%s", note)
    return _started(Injection(tokenizer, entries, left_out))


def _tried(words: list[Word], source: Any) -> tuple[list[Word], dict[str, str]]:
    from jieba_ext.user_dictionary import user_dictionary
    from newwords.discovery.export import Export
    from newwords.files.corpus import Corpus
    from newwords.segmenters.choice import model_for

    with Corpus(source) as corpus:
        dictionary = user_dictionary(Export(words, corpus, lambda: model_for("auto", corpus)))
    return dictionary.entries, dictionary.left_out


def install_dictionary(path: str | os.PathLike[str], tokenizer: Any = None) -> Injection:
    """Replace the main dictionary with a file, or with the one in a folder that `newwords adapt` wrote.

    Unlike `set_dictionary`, it keeps the words that were added before, reaches posseg, and writes no cache file.
    """
    tokenizer, path = _real_tokenizer(tokenizer), Path(path)
    path = path / "jieba.dict" if path.is_dir() else path
    entries = []
    for number, line in enumerate(read_lines(path, None), 1):
        if fields := line.split():
            if len(fields) not in (2, 3) or not fields[1].isdecimal():
                raise error_at(str(path), number, f"{excerpt(line)} is not a word, its frequency and its tag: mend it")
            entries.append(Word(fields[0], frequency=int(fields[1]), tag=fields[2] if len(fields) > 2 else None))
    if not any(entry.frequency for entry in entries):
        raise NewwordsError(f"{path} has no words: give a main dictionary, such as newwords adapt writes")
    if len(entries) > TOY_DICTIONARY and not any(len(entry.word) == 1 for entry in entries):
        raise NewwordsError(f"{path} has no single characters, so it is a user dictionary: give it to inject instead")
    return _started(Injection(tokenizer, entries, {}, is_main=True))
