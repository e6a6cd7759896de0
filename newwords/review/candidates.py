"""The word list under review, which a new discovery run may replace at any time."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from newwords.discovery.word import Word
from newwords.errors import NewwordsError
from newwords.files.wordlist import read_words
from newwords.progress import log


@dataclass(frozen=True)
class Candidates:
    #: Differs for each version of the file.
    stamp: str
    words: list[Word]
    by_word: dict[str, Word]


class WatchedList:
    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self._encoding = encoding
        self._lock = threading.Lock()
        self._seen = self._stamp()
        self._candidates = self._read()

    def current(self) -> Candidates:
        """What the file holds now or, while it is missing or broken, what it last held."""
        with self._lock:
            if (stamp := self._stamp()) not in ("", self._seen):
                self._seen = stamp
                try:
                    self._candidates = self._read()
                except (NewwordsError, OSError) as error:
                    log.warning("The word list has changed, but the page keeps the old one: %s", error)
            return self._candidates

    def _stamp(self) -> str:
        with suppress(OSError):
            status = self.path.stat()
            return f"{status.st_mtime_ns}-{status.st_size}-{status.st_ino}"
        return ""

    def _read(self) -> Candidates:
        words = read_words(self.path, encoding=self._encoding)
        by_word: dict[str, Word] = {}
        for word in words:
            by_word.setdefault(word.word, word)
        return Candidates(self._seen, words, by_word)
