"""Files that only Spark can reach, through Hadoop's file systems: HDFS, S3 and the like.

Spark's text reader finds the lines, but their bytes come to Python undecoded, and are read as a local file's are.
"""

import codecs
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from py4j.protocol import Py4JJavaError
from pyspark import RDD, SparkContext
from pyspark.sql import Row, SparkSession, functions

from newwords.errors import NewwordsError
from newwords.files.batches import batched
from newwords.files.corpus import SKIPPED
from newwords.files.decoding import BLOCK_BYTES
from newwords.files.output import MANIFEST, is_our_file, our_manifest
from newwords.progress import log
from newwords_plugins.spark.failures import root_cause
from newwords_plugins.spark.splitting import SplitReader, stream_of

#: A Path has only one slash left of the two or three after a scheme.
COLLAPSED = re.compile(r"([A-Za-z][\w+.-]+):/+(.*)", re.DOTALL)
WILDCARD = re.compile(r"[{}\[\]*?\\]")
#: Spark's readers pass over such files without a word.
IGNORED_BY_SPARK = re.compile(r"[_.].*|.*\._COPYING_", re.DOTALL)
LINES_IN_A_CHUNK = 256
OPENING_BYTES = 1 << 16


@dataclass(frozen=True)
class HadoopFile:
    name: str
    uri: str
    size: int
    #: Hadoop's objects. The codec is None unless the name says that the file is compressed.
    system: Any
    location: Any
    codec: Any

    @property
    def path(self) -> Path:
        return Path(_key(self.uri)[2] if self.uri.startswith("file:") else self.name)

    @property
    def is_ignored_by_spark(self) -> bool:
        return bool(IGNORED_BY_SPARK.fullmatch(self.path.name))

    def open(self) -> io.BufferedReader:
        """The bytes, decompressed, on the driver."""
        return stream_of(self._chunks())

    def _chunks(self) -> Iterator[bytes]:
        try:
            stream = self.system.open(self.location)
            try:
                stream = self.codec.createInputStream(stream) if self.codec else stream
                yield from iter(partial(stream.readNBytes, BLOCK_BYTES), b"")
            finally:
                stream.close()
        except Py4JJavaError as error:
            raise _unreadable(self.name, error) from error


def _unreadable(name: str, error: Py4JJavaError) -> NewwordsError:
    return NewwordsError(f"Spark cannot read {name} ({root_cause(error)}): check the path and Spark's Hadoop settings")


def _key(uri: str) -> tuple[str, str, str]:
    parts = urlsplit(uri)
    return parts.scheme, parts.netloc, unquote(parts.path)


class FileSystems:
    """Lists files through the driver's JVM."""

    def __init__(self, context: Any) -> None:
        self._hadoop, self._settings = context._jvm.org.apache.hadoop, context._jsc.hadoopConfiguration()
        self._codecs = self._hadoop.io.compress.CompressionCodecFactory(self._settings)

    def files(self, path: Path) -> list[HadoopFile]:
        """The files at or under `path`, which may hold wildcards."""
        name = path.as_posix()
        try:
            location = self._hadoop.fs.Path(name := self.restored(name))
            system = location.getFileSystem(self._settings)
            exact = system.exists(location)
            found = [system.getFileStatus(location)] if exact else system.globStatus(location)
            files = list(self._walk(system, found or (), skip=not exact))
        except Py4JJavaError as error:
            raise _unreadable(name, error) from error
        if not files:
            problem = f"the folder {name} has no files to read" if found else f"{name} does not exist"
            raise NewwordsError(f"{problem}: check the path")
        return files

    def restored(self, name: str) -> str:
        """``hdfs:/a/b`` was ``hdfs:///a/b`` if the default file system has ``/a``, and otherwise ``hdfs://a/b``."""
        if not (match := COLLAPSED.fullmatch(name)):
            return name
        scheme, rest = match.groups()
        first, default = rest.partition("/")[0], self._hadoop.fs.FileSystem.getDefaultUri(self._settings)
        has_no_host = scheme == "file" or (
            scheme == default.getScheme()
            and ":" not in first
            and self._hadoop.fs.FileSystem.get(self._settings).exists(self._hadoop.fs.Path(f"/{first}"))
        )
        return f"{scheme}:///{rest}" if has_no_host else f"{scheme}://{rest}"

    def _walk(self, system: Any, entries: Iterable[Any], *, skip: bool = True) -> Iterator[HadoopFile]:
        named = {entry.getPath().toString(): entry for entry in entries}
        exists = set(map(Path, named)).__contains__
        for name, entry in sorted(named.items()):
            location, last = entry.getPath(), name.rpartition("/")[2]
            if skip and (self._is_model(system, location) if entry.isDirectory() else is_our_file(Path(name), exists)):
                continue
            if skip and (last.startswith(SKIPPED) or IGNORED_BY_SPARK.fullmatch(last)):
                if not last.startswith(SKIPPED) and (entry.isDirectory() or entry.getLen()):
                    log.warning("%s is left out, as Spark takes it for bookkeeping: name it to have it read", name)
            elif entry.isDirectory():
                yield from self._walk(system, system.listStatus(location))
            else:
                uri, codec = location.toUri().toString(), self._codecs.getCodec(location)
                yield HadoopFile(name, uri, entry.getLen(), system, location, codec)

    def _is_model(self, system: Any, folder: Any) -> bool:
        location = self._hadoop.fs.Path(folder, MANIFEST)
        manifest = HadoopFile(MANIFEST, "", 0, system, location, None)
        return system.isFile(location) and our_manifest(manifest.open().read) is not None


def read_through_spark(
    context: SparkContext, files: Sequence[tuple[HadoopFile, SplitReader]], share: int, *, split: bool
) -> RDD:
    """Batches of the files, about `share` bytes to a task."""
    # A session of our own, so that these settings do not touch the user's. Spark splits any file above the limit.
    session = SparkSession.builder.getOrCreate().newSession()
    limit = share if split else max(share, *(file.size for file, _ in files))
    settings = {"maxPartitionBytes": limit, "minPartitionNum": 1, "openCostInBytes": OPENING_BYTES}
    for name, value in (settings | {"ignoreCorruptFiles": False, "ignoreMissingFiles": False}).items():
        session.conf.set(f"spark.sql.files.{name}", value)
    names = [WILDCARD.sub(r"\\\g<0>", file.name) for file, _ in files]
    lines = session.read.text(names, lineSep="\n", recursiveFileLookup=True)
    rows = lines.select("_metadata.file_path", "_metadata.file_block_start", functions.col("value").cast("binary"))
    readers = {_key(file.uri): (reader, None if file.codec else file.size) for file, reader in files}
    return rows.rdd.mapPartitions(lambda rows: batched(_pieces(rows, readers)))


def _pieces(rows: Iterable[Row], readers: dict[tuple[str, str, str], tuple[SplitReader, int | None]]) -> Iterator[str]:
    for (uri, start), group in groupby(rows, itemgetter(0, 1)):
        reader, size = readers[_key(uri)]
        yield from reader.pieces(stream_of(_rejoined(map(itemgetter(2), group), start > 0, size)))


def _rejoined(lines: Iterator[bytes], is_later: bool, size: int | None) -> Iterator[bytes]:
    """The bytes that Spark split at each LF. It does not say whether the last line had one, which matters only to
    UTF-16 and gzip, where that byte may be anything."""
    length, start = 0, b""
    while some := list(islice(lines, LINES_IN_A_CHUNK)):
        yield (chunk := b"\n".join([b"", *some] if is_later else some))
        length, start, is_later = length + len(chunk), start or chunk[:2], True
    is_utf16 = start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    if length != size and not (is_utf16 and length % 2 == 0):
        yield b"\n"
