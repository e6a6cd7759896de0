"""The engine for one machine: all its cores, and a temporary file for what does not fit in memory."""

import errno
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any, Self

from newwords.counting.engine import Job, Piece, collected, joined
from newwords.counting.table import Table
from newwords.discovery.options import DiscoveryOptions
from newwords.errors import NewwordsError
from newwords.files.batches import BATCH_SIZE
from newwords.files.corpus import Corpus
from newwords.parallel import available_cores, ordered_map
from newwords.progress import track

MEGABYTE = 1 << 20
# What Python, the kernels, jieba's words and two models take before any text is read, and what each thread adds.
FIXED_MEMORY = 400 * MEGABYTE
THREAD_MEMORY = 80 * MEGABYTE
# A partition is best reduced within the processor's cache, but very many make the pieces too small.
IDEAL_PARTITION, LARGEST_PARTITION, MANY_PARTITIONS = MEGABYTE, 8 * MEGABYTE, 512
PIECE_OVERHEAD = 300


class _Partitions:
    """Pieces by partition. Beyond `room` bytes they go to a file that has no name, so that even a kill leaves none."""

    def __init__(self, room: int, cleanup: ExitStack) -> None:
        self.room, self.cleanup, self.size = room, cleanup, 0
        self.pieces: dict[int, list[Piece]] = defaultdict(list)
        self.spilled: dict[int, list[int]] = defaultdict(list)
        self.file: IO[bytes] | None = None

    def add(self, pieces: list[tuple[int, Piece]]) -> None:
        for partition, piece in pieces:
            self.pieces[partition].append(piece)
            for array in piece:
                self.size += array.nbytes + PIECE_OVERHEAD
        if self.size > self.room:
            self._spill()

    def _spill(self) -> None:
        try:
            self.file = self.file or self.cleanup.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
            for partition, pieces in self.pieces.items():
                self.spilled[partition].append(self.file.tell())
                content = memoryview(pickle.dumps(joined(pieces), pickle.HIGHEST_PROTOCOL))
                while content:
                    content = content[self.file.write(content) :]
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            fix = "free some space, or set TMPDIR to a folder on a larger disk"
            raise NewwordsError(f"the disk of the temporary folder {tempfile.gettempdir()} is full: {fix}") from error
        self.pieces.clear()
        self.size = 0

    def __len__(self) -> int:
        return len(self.pieces.keys() | self.spilled.keys())

    def __iter__(self) -> Iterator[list[Piece]]:
        for partition in sorted(self.pieces.keys() | self.spilled.keys()):
            pieces = self.pieces.pop(partition, [])
            for position in self.spilled.get(partition, ()):
                assert self.file
                self.file.seek(position)
                pieces.append(pickle.load(self.file))
            yield pieces


class LocalEngine:
    def __init__(self, source: Any, options: DiscoveryOptions) -> None:
        spare = options.memory_bytes - FIXED_MEMORY
        self.threads = max(1, min(options.threads or available_cores(), spare // 3 // THREAD_MEMORY))
        spare -= self.threads * THREAD_MEMORY
        self.batch_size = BATCH_SIZE
        #: Bytes for pieces that wait to be reduced, and for results. Ranking needs several times the results' size.
        self.piece_room, self.result_room = spare // 3, spare // 4
        self._owns_corpus = not isinstance(source, Corpus)
        self.corpus = Corpus(source, column=options.column, encoding=options.encoding) if self._owns_corpus else source

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._owns_corpus:
            self.corpus.close()

    def run(self, job: Job) -> list[Table]:
        size = self.corpus.size
        expected = int(size * job.expansion)
        count = max(min(expected // IDEAL_PARTITION + 1, MANY_PARTITIONS), expected // LARGEST_PARTITION)
        batches = track(self.corpus.batches(self.batch_size), job.label, size // 3 // self.batch_size + 1)
        with ExitStack() as cleanup:
            partitions = _Partitions(self.piece_room, cleanup)
            for pieces in ordered_map(lambda text: list(job.map(text, count)), batches, self.threads):
                partitions.add(pieces)
            merging = track(partitions, f"{job.label}: merging", len(partitions))
            return collected(ordered_map(lambda p: job.reduce(joined(p)), merging, self.threads), self.result_room)
