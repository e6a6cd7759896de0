"""How a pass over a corpus is described, so that any engine can run it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, Self

import numpy as np

from newwords.counting.table import Table
from newwords.errors import NewwordsError
from newwords.files.corpus import Corpus

#: Arrays that mean the same after being concatenated, each with its like, in any order.
Piece = tuple[np.ndarray, ...]


class Job(Protocol):
    """One pass. It can be pickled, and its results do not depend on how text or keys are divided."""

    label: str
    #: Roughly how many bytes `map` makes from a byte of text.
    expansion: float

    def map(self, text: str, partitions: int) -> Iterable[tuple[int, Piece]]:
        """From a batch of `Corpus.batches`, pieces and the partitions that they belong to."""

    def reduce(self, piece: Piece) -> Table:
        """From all of one partition's pieces, joined, the rows worth sending back."""


class Engine(Protocol):
    """Runs jobs over one corpus. It is made from the source and the `DiscoveryOptions`, and used in `with`."""

    corpus: Corpus

    def run(self, job: Job) -> list[Table]:
        """The result of each partition that got a piece, in any order."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *exception: object) -> None: ...


def joined(pieces: Sequence[Piece]) -> Piece:
    return tuple(np.concatenate(arrays) for arrays in zip(*pieces, strict=True))


def slices(offsets: np.ndarray) -> Iterator[tuple[int, slice]]:
    """The partitions that are not empty, and where each lies in rows that are sorted by partition."""
    bounds = offsets.tolist()
    return ((p, slice(bounds[p], bounds[p + 1])) for p in np.flatnonzero(np.diff(offsets)).tolist())


def collected(results: Iterable[Table], room: int) -> list[Table]:
    """The results, unless they need more than `room` bytes."""
    tables = []
    for table in results:
        tables.append(table)
        room -= table.nbytes
        if room < 0:
            raise NewwordsError("there are too many candidates for the memory limit: raise --min-count or --memory")
    return tables
