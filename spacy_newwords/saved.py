"""How the tokenizer and the components get their models, and save them."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from newwords.discovery.word import Word
from newwords.errors import NewwordsError
from newwords.files.wordlist import as_words
from newwords.review.decisions import apply_decisions
from newwords.segmenters.segmenter import Segmenter, open_segmenter
from newwords.store import StoredModel

WordSource = Iterable[Any] | str | Path | None


def as_listed(source: Iterable[Any] | Path) -> list[Word]:
    """As `as_words`. A Path may also be a folder from `adapt`, and its list is read as any review has left it."""
    if not isinstance(source, Path):
        return as_words(source)
    if source.is_dir():
        from newwords.discovery.adapt import WORD_LIST

        source /= WORD_LIST
    if not source.is_file():
        raise NewwordsError(f"{source} is not a word list: give a file, a folder from adapt, or a list of words")
    return apply_decisions(as_words(source), None, source)


def configured_words(setting: WordSource) -> list[Word]:
    """A config can only hold JSON, so there a string is a path."""
    return [] if setting is None else as_listed(Path(setting) if isinstance(setting, str) else setting)


def _fail(message: str) -> Any:
    raise NewwordsError(message)


class Saved:
    """Something whose whole state is a stored model.

    `spacy.load` runs the factory on the saved config before it loads the saved state, and by then the files that the
    config names may be gone. So a file that cannot be read is an error only if no saved state has come by first use.
    """

    def _prepare(self, read: Callable[[], Callable[[], Any]]) -> None:
        """`read` reads the files, and returns a picklable function that does the slower work of opening them."""
        try:
            self._open = read()
        except NewwordsError as error:
            self._open = partial(_fail, str(error))

    @cached_property
    def _opened(self) -> Any:
        return self._open()

    def _stored(self) -> StoredModel:
        return self._opened.stored()

    def _restore(self, model: StoredModel) -> None:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        # Opened first, so that the pickle holds the model once, and a mistake is reported before any worker starts.
        return {**vars(self), "_opened": self._opened, "_open": None}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._stored().to_bytes()

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._restore(StoredModel.from_bytes(content))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Writes an ordinary model folder."""
        self._stored().write_into(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._restore(StoredModel.read(Path(path)))
        return self


def _taught(model: StoredModel, words: list[Word], forced: list[Word]) -> Segmenter:
    segmenter = open_segmenter(model)
    segmenter.add_words(words)
    segmenter.add_words(forced, force=True)
    return segmenter


class SavedSegmenter(Saved):
    """A segmenter with its user's words."""

    def __init__(self, model: str | Path, words: WordSource, forced: WordSource) -> None:
        self._prepare(
            lambda: partial(_taught, StoredModel.read(model), configured_words(words), configured_words(forced))
        )

    @property
    def segmenter(self) -> Segmenter:
        return self._opened

    def add_words(self, words: Iterable[Any] | Path, *, force: bool = False) -> None:
        """Strings, discovered words, or the Path of a word list. They are saved with the pipeline."""
        self.segmenter.add_words(as_listed(words), force=force)

    def _restore(self, model: StoredModel) -> None:
        self._opened = open_segmenter(model)
