"""Files that each executor opens for itself: on this machine, or on a disk that all of them mount."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import IO

from pyspark import RDD, SparkContext

from newwords.errors import NewwordsError
from newwords.files.batches import batched
from newwords.files.decoding import BLOCK_BYTES, open_binary
from newwords_plugins.spark.splitting import SplitReader, stream_of


@dataclass(frozen=True)
class SharedFile:
    name: str
    #: Absolute, since an executor has another working directory.
    path: Path
    size: int

    def open(self) -> io.BufferedReader:
        return stream_of(self.chunks(0, self.size))

    def chunks(self, start: int, end: int) -> Iterator[bytes]:
        """From the first LF at or after `start`, unless that is 0, up to the first at or after `end`."""
        if not self.path.is_file() or self.path.stat().st_size != self.size:
            fix = "leave it alone during the run, and on a cluster put it on storage that all the machines share"
            raise NewwordsError(f"{self.name} has changed, or is not the same on Spark's executors: {fix}")
        with open_binary(self.path) as stream:
            if (first := start and _line_end(stream, start, end)) >= end:
                return
            last = _line_end(stream, end, self.size)
            stream.seek(first)
            for position in range(first, last, BLOCK_BYTES):
                yield stream.read(min(BLOCK_BYTES, last - position))


#: A file, the reader for it, and a range of its bytes.
Split = tuple[SharedFile, SplitReader, int, int]


def _line_end(stream: IO[bytes], start: int, limit: int) -> int:
    """Where the first LF from `start` on is, or `limit` if there is none before that."""
    stream.seek(start)
    for position in range(start, limit, BLOCK_BYTES):
        if (found := stream.read(BLOCK_BYTES).find(b"\n")) >= 0:
            return min(position + found, limit)
    return limit


def read_shared(context: SparkContext, files: Sequence[tuple[SharedFile, SplitReader, bool]], share: int) -> RDD:
    """Batches of the files, each given with its reader and whether it may be split. A task reads `share` bytes."""
    tasks: dict[int, list[Split]] = defaultdict(list)
    offset = 0
    for file, reader, splittable in files:
        cuts = range(share - offset % share, file.size, share) if splittable else ()
        for start, end in pairwise([0, *cuts, file.size]):
            tasks[(offset + start) // share].append((file, reader, start, end))
        offset += file.size
    return context.parallelize(list(tasks.values()), len(tasks)).flatMap(_batches)


def _batches(splits: Iterable[Split]) -> Iterator[str]:
    return batched(
        piece for file, reader, start, end in splits for piece in reader.pieces(stream_of(file.chunks(start, end)))
    )
