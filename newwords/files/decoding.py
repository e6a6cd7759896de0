"""Bytes to text: gzip or not, in a named or detected encoding, always strictly."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO

from newwords.errors import NewwordsError
from newwords.progress import log

STANDARD_STREAM = Path("-")
BLOCK_BYTES = 1 << 20
SAMPLE_BYTES = 1 << 14
LONGEST_LINE = 100_000_000
GZIP_MAGIC = b"\x1f\x8b"
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs")
# chardet has one name for the Big5 family; Windows saves it as cp950.
CODECS = {"big5hkscs": "cp950", "utf-8-sig": "utf-8"}
# Whole groups of four, after four that stay: no character of any encoding is cut.
SURPLUS_ASCII = re.compile(rb"(?<=[\0-\x7f]{4})(?:[\0-\x7f]{4})+")


def name_of(path: Path) -> str:
    return "standard input" if Path(path) == STANDARD_STREAM else str(path)


def error_at(name: str, line: int, problem: str) -> NewwordsError:
    return NewwordsError(f"{name}, line {line}: {problem}")


def excerpt(text: str) -> str:
    """`text` quoted, short and on one line, for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def open_binary(path: Path) -> AbstractContextManager[IO[bytes]]:
    """The bytes of a file, or of standard input for ``-``."""
    if path == STANDARD_STREAM:
        return nullcontext(sys.stdin.buffer)
    try:
        return open(path, "rb")
    except OSError as error:
        raise NewwordsError(f"cannot read {path}: {error.strerror}; check the path") from error


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def read(self, size: int = -1) -> bytes:
        return self._head.read(size) or self._rest.read(size)


def _byte_blocks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    head = stream.read(len(GZIP_MAGIC))
    read: Callable[[int], bytes] = stream.read
    if head == GZIP_MAGIC:
        read, head = gzip.GzipFile(fileobj=_Rejoined(head, stream), mode="rb").read, b""
    try:
        yield head + read(BLOCK_BYTES - len(head))
        yield from iter(partial(read, BLOCK_BYTES), b"")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise NewwordsError(f"{name} is a damaged gzip file ({error}): copy or download it again") from error


def _telling_sample(data: bytes) -> bytes:
    """The start of `data` without its long runs of ASCII, which say nothing about the encoding."""
    sample = b""
    for start in range(0, len(data), SAMPLE_BYTES):
        sample += SURPLUS_ASCII.sub(b"", data[start : start + SAMPLE_BYTES])
        if len(sample) >= SAMPLE_BYTES:
            break
    return sample


class Decoder:
    """Decodes one file, as often as it is asked to. The encoding is detected only the first time."""

    def __init__(self, name: str, encoding: str | None = None) -> None:
        try:
            if encoding is not None:
                "a".encode(encoding)
        except (LookupError, UnicodeError):
            raise NewwordsError(f"{encoding!r} is not an encoding: try utf-8, utf-16, gb18030 or cp950") from None
        self.name = name
        self.encoding = encoding

    def blocks(self, stream: IO[bytes]) -> Iterator[str]:
        """The text, without a byte order mark and with LF line ends, in blocks that may end anywhere."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        line, at_start = 1, True
        try:
            for block in self._decoded(_byte_blocks(stream, self.name)):
                block = newlines.decode(block.lstrip("\ufeff") if at_start else block)
                at_start = False
                if "\0" in block:
                    problem = "a NUL byte, as in a binary file: remove it, or give --encoding if this is UTF-16 text"
                    raise error_at(self.name, line + block.count("\n", 0, block.index("\0")), problem)
                line += block.count("\n")
                yield block
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(error.encoding, "replace").count("\n")
            problem = f"not valid {self.encoding}: give the right --encoding, or save the file as UTF-8"
            raise error_at(self.name, line, problem) from error
        yield newlines.decode("", final=True)

    def _decoded(self, blocks: Iterator[bytes]) -> Iterator[str]:
        head = b""
        if self.encoding is None:
            # ASCII reads the same in every encoding that we detect, so detection waits for something else.
            for head in blocks:
                if not head.isascii():
                    break
                yield head.decode("ascii")
            else:
                return
            head += next(blocks, b"")
            self.encoding = self._detect(_telling_sample(head))
        decoder = codecs.getincrementaldecoder(self.encoding)()
        yield decoder.decode(head or next(blocks, b""))
        yield from map(decoder.decode, blocks)
        yield decoder.decode(b"", final=True)

    def _detect(self, sample: bytes) -> str:
        import chardet

        found = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False, no_match_encoding="utf-8")
        if found["encoding"] is None:
            raise NewwordsError(f"{self.name} is binary, not text: save it as UTF-8 text, or give --encoding")
        encoding = CODECS.get(found["encoding"], found["encoding"])
        if encoding != "utf-8":
            log.info("%s is not UTF-8: reading it as %s (--encoding overrides this)", self.name, encoding)
        return encoding


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """The lines in `blocks`, without their ends. Only LF ends a line."""
    unfinished: list[str] = []
    number = 1
    for block in blocks:
        *lines, rest = block.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            number += len(lines)
            yield from lines
        unfinished.append(rest)
        if sum(map(len, unfinished)) > LONGEST_LINE:
            raise error_at(name, number, f"it has more than {LONGEST_LINE:,} characters: break it into lines")
    if last := "".join(unfinished):
        yield last


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Every line of a file, or of standard input for ``-``."""
    path = Path(path)
    name = name_of(path)
    with open_binary(path) as stream:
        return list(split_lines(Decoder(name, encoding).blocks(stream), name))
