"""A corpus: text from files, folders, standard input or Python, that can be read any number of times."""

import json
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, Self

from newwords.errors import NewwordsError
from newwords.files.batches import BATCH_SIZE, STRETCH_LIMIT, LongStretchError, batched
from newwords.files.decoding import GZIP_MAGIC, STANDARD_STREAM, error_at, name_of, open_binary
from newwords.files.output import is_our_output
from newwords.files.records import RecordReader, columns_by_file, ended

#: Hidden files, and what Office, Windows and macOS leave in a folder.
SKIPPED = (".", "~$", "Thumbs.db", "desktop.ini", "__MACOSX")
GZIP_RATIO = 3
BYTES_PER_CHARACTER = 3
SPOOLED_TOGETHER = 64
#: A sample takes a longer line in parts, so that no one line can fill or overflow it.
LONGEST_SAMPLED = 2000


class Corpus:
    """Text to read in several passes. Close it, or use it in `with`, to remove the copy of any one-time input.

    `source` is a path, several paths (files, folders, or ``-``), or the texts themselves. `column` is the name or
    number of the column or key that holds the text, and `encoding` overrides detection.
    """

    def __init__(
        self, source: Path | Iterable[Path] | Iterable[str], *, column: str | None = None, encoding: str | None = None
    ) -> None:
        #: The files that are read, in order. Standard input is ``-``.
        self.paths: list[Path] = []
        self._texts: Sequence[str] = ()
        self._spool: tempfile.TemporaryDirectory[str] | None = None
        self._spooled_texts: Path | None = None
        self._copies: dict[Path, Path] = {}
        items = _items(source)
        rest = iter(items)
        first = list(islice(rest, 1))
        if first and isinstance(first[0], os.PathLike):
            self.paths = [file for item in chain(first, rest) for file in _files(item)]
        elif isinstance(items, Sequence):
            self._texts = list(_checked(items))
        else:
            self._spool_texts(_checked(chain(first, rest)))
        names = {path: name_of(path) for path in self.paths}
        columns = columns_by_file(list(names.values()), column)
        self._readers = {
            path: RecordReader(name, column=columns[name], encoding=encoding) for path, name in names.items()
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[str]:
        return self.lines()

    def close(self) -> None:
        if self._spool:
            self._spool.cleanup()

    @property
    def size(self) -> int:
        """Roughly how many bytes of text there are."""
        if self._spooled_texts:
            return self._spooled_texts.stat().st_size
        in_memory = BYTES_PER_CHARACTER * sum(map(len, self._texts))
        return in_memory + sum(_text_size(self._stored(path)) for path in self.paths)

    def lines(self) -> Iterator[str]:
        """Each line of a text file, blank or not, without its end; each row or Python string, inner breaks and all."""
        return chain(self._python_texts(), self._read(RecordReader.records))

    def batches(self, size: int = BATCH_SIZE) -> Iterator[str]:
        """The text in batches of about `size` characters: whole lines, each ended by LF, very long ones broken."""
        try:
            yield from batched(chain(map(ended, self._python_texts()), self._read(RecordReader.pieces)), size)
        except LongStretchError:
            self.blame_line(lambda text: list(batched([text])), longer_than=STRETCH_LIMIT)
            raise

    def blame_line(self, attempt: Callable[[str], object], *, longer_than: int) -> None:
        """After a batch was refused: raise, with its file and line, what `attempt` says of a long line alone."""
        for path in self.paths:
            with open_binary(self._stored(path)) as stream:
                for number, text in self._readers[path].numbered(stream):
                    if len(text) > longer_than:
                        try:
                            attempt(text)
                        except NewwordsError as error:
                            raise error_at(name_of(path), number, str(error)) from None

    def sample(self, characters: int) -> list[str]:
        """Distinct lines that are not blank, chosen and ordered by their content alone.

        They are the fewest that hold `characters`, and none is longer than LONGEST_SAMPLED.
        """
        chosen: dict[str, int] = {}
        length, highest = 0, 1 << 32
        for batch in self.batches():
            encoded = _encoded_lines(batch)
            if max(map(len, encoded)) > LONGEST_SAMPLED:
                encoded = _encoded_lines("\n".join(re.findall(f".{{1,{LONGEST_SAMPLED}}}", batch)))
            for raw, rank in zip(encoded, map(zlib.crc32, encoded), strict=True):
                if rank <= highest and (line := raw.decode("utf-8", "surrogatepass")).strip():
                    length += len(line)
                    chosen[line] = rank
            if length > 2 * characters:
                chosen = _lowest(chosen, characters)
                length = sum(map(len, chosen))
                if length >= characters:
                    highest = max(chosen.values(), default=-1)
        return list(_lowest(chosen, characters))

    def _read(self, read: Callable[[RecordReader, IO[bytes]], Iterator[str]]) -> Iterator[str]:
        for path in self.paths:
            with open_binary(self._stored(path)) as stream:
                yield from read(self._readers[path], stream)

    def _stored(self, path: Path) -> Path:
        """A file with the bytes of `path` that can be read again."""
        if path != STANDARD_STREAM and path.is_file():
            return path
        if path not in self._copies:
            copy = self._new_spool_file()
            with open_binary(path) as stream, copy.open("wb") as target:
                shutil.copyfileobj(stream, target)
            self._copies[path] = copy
        return self._copies[path]

    def _new_spool_file(self) -> Path:
        self._spool = self._spool or tempfile.TemporaryDirectory(prefix="newwords-")
        return Path(self._spool.name, str(len(self._copies)))

    def _spool_texts(self, texts: Iterator[str]) -> None:
        self._spooled_texts = self._new_spool_file()
        try:
            with self._spooled_texts.open("w", encoding="utf-8", errors="surrogatepass") as spool:
                while group := list(islice(texts, SPOOLED_TOGETHER)):
                    spool.write(json.dumps(group, ensure_ascii=False) + "\n")
        except BaseException:
            self.close()
            raise

    def _python_texts(self) -> Iterator[str]:
        yield from self._texts
        if self._spooled_texts:
            with self._spooled_texts.open(encoding="utf-8", errors="surrogatepass") as spool:
                for group in spool:
                    yield from json.loads(group)


def _items(source: Any) -> Iterable[Any]:
    if isinstance(source, os.PathLike):
        return [source]
    if isinstance(source, str):
        raise NewwordsError("a corpus cannot be a bare str: give Path(name) for a file, or [text] for one text")
    # Iterating over a data frame or a dict would give its headings.
    if isinstance(source, bytes | Mapping) or hasattr(type(source), "columns") or not isinstance(source, Iterable):
        raise NewwordsError(f"a corpus cannot be a {type(source).__name__}: give a Path, or an iterable of strings")
    return source


def _checked(texts: Iterable[Any]) -> Iterator[str]:
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise NewwordsError(f"text {index} of the corpus is {text!r:.40}, not a str: leave it out or convert it")
        yield text.removesuffix("\n").removesuffix("\r")  # The lines of an open file come with their ends.


def _files(item: Any) -> list[Path]:
    if not isinstance(item, os.PathLike):
        raise NewwordsError(f"the corpus has {item!r:.40} among its paths: give only Paths, or only texts")
    path = Path(item)
    if path == STANDARD_STREAM:
        return [path]
    if not path.exists():
        raise NewwordsError(f"{path} does not exist: check the path")
    files = list(_walk(path, set())) if path.is_dir() else [path]
    if not files:
        raise NewwordsError(f"the folder {path} has no files to read: check the path")
    return files


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.name.startswith(SKIPPED) or is_our_output(path):
            continue
        if path.is_file():
            yield path.absolute() if path == STANDARD_STREAM else path
        elif not path.exists():
            raise NewwordsError(f"{path} is a broken link: mend or remove it")
        elif path.is_dir() and path.resolve() not in visited:
            yield from _walk(path, visited)


def _text_size(path: Path) -> int:
    with open_binary(path) as stream:
        return path.stat().st_size * (GZIP_RATIO if stream.read(len(GZIP_MAGIC)) == GZIP_MAGIC else 1)


def _encoded_lines(text: str) -> list[bytes]:
    return text.encode("utf-8", "surrogatepass").split(b"\n")


def _lowest(ranks: dict[str, int], characters: int) -> dict[str, int]:
    """The fewest lines of lowest rank that hold `characters`."""
    lowest = {}
    for rank, line in sorted(zip(ranks.values(), ranks, strict=True)):
        if characters <= 0:
            break
        lowest[line] = rank
        characters -= len(line)
    return lowest
