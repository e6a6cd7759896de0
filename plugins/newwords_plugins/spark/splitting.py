"""Reading a file from the middle, with the result of reading it from the start."""

import codecs
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import IO, Any

from newwords.files.decoding import GZIP_MAGIC
from newwords.files.records import RecordReader
from newwords.files.rows import is_json_comment

#: Encodings without state, in which the byte of LF is never part of another character.
SPLITTABLE = {"ascii", "utf-8", "utf-8-sig", "gb2312", "gbk", "gb18030", "big5", "big5hkscs", "cp950"}
BLOCKS_OF_ASCII = 8


class SplitReader(RecordReader):
    """After `settle`, it can also read any run of the file's lines that starts with an LF."""

    _form: str | None = None
    _key: str | None = None

    def settle(self, stream: io.BufferedReader) -> bool:
        """Fix, from the file's start, what a later part cannot tell by itself. False if it must be read whole."""
        if stream.peek(len(GZIP_MAGIC)).startswith(GZIP_MAGIC):
            return False
        form, blocks = self.opened(stream)
        if form == "json":
            head = next(blocks)
            lines = (line.lstrip("\ufeff").strip() for line in head.split("\n"))
            if next((line for line in lines if not is_json_comment(line)), "[").startswith("["):
                return False
            next(self.parsed(form, chain([head], blocks)), None)
        elif form != "text":  # A table's cell may hold line breaks.
            return False
        # JSON is often ASCII throughout. If this guess is wrong, decoding fails and the file is read again whole.
        encodings = (self.decoder.encoding for _ in chain([""], islice(blocks, BLOCKS_OF_ASCII)))
        self._form, self.decoder.encoding = form, (encoding := next(filter(None, encodings), "utf-8"))
        return codecs.lookup(encoding).name in SPLITTABLE

    def opened(self, stream: IO[bytes]) -> tuple[str, Iterator[str]]:
        form, blocks = super().opened(stream)
        return self._form or form, blocks

    def chosen_column(self, columns: Mapping[str, Sequence[Any]]) -> str:
        if self._key is None:
            self._key = super().chosen_column(columns)
        return self._key


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


def stream_of(chunks: Iterable[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_Chunks(chunks))
