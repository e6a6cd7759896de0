"""A job as two Spark stages. Python holds a bounded number of pieces, and the JVM sorts and spills the rest."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from pyspark import RDD, Accumulator, Broadcast
from pyspark.serializers import NoOpSerializer

from newwords.counting.engine import Job, Piece, joined
from newwords.counting.local import IDEAL_PARTITION, MANY_PARTITIONS, PIECE_OVERHEAD
from newwords.counting.table import Table

#: Bytes of pieces that a map task gathers before it hands them on, joined by partition.
PIECE_ROOM = 64 << 20
#: Larger than the local engine's: each map task sends a record to each partition, so their number must stay low.
LARGEST_PARTITION = 32 << 20
#: A batch is cut into a piece for each partition, so the more there are, the more batches are mapped as one.
CHARACTERS_PER_PIECE, LONGEST_BATCH = 256, 1 << 20
KEY_BYTES = 8


def partition_count(expected: int, tasks: int) -> int:
    """For `expected` bytes of pieces. Each task gets the same number of partitions."""
    wanted = max(min(expected // IDEAL_PARTITION, MANY_PARTITIONS), expected // LARGEST_PARTITION)
    return (wanted // tasks + 1) * tasks


def mapped(job: Job, batches: Iterable[str], partitions: int, room: int) -> Iterator[tuple[int, Piece]]:
    """The pieces of `batches`, joined by partition whenever they fill `room` bytes."""
    pieces: dict[int, list[Piece]] = defaultdict(list)
    size = 0
    for batch in batches:
        for partition, piece in job.map(batch, partitions):
            pieces[partition].append(piece)
            for array in piece:
                size += array.nbytes + PIECE_OVERHEAD
        if size > room:
            yield from _emptied(pieces)
            size = 0
    yield from _emptied(pieces)


def _merged(batches: Iterable[str], least: int) -> Iterator[str]:
    text = ""
    for batch in batches:
        text += batch
        if len(text) >= least:
            yield text
            text = ""
    if text:
        yield text


def _emptied(pieces: dict[int, list[Piece]]) -> Iterator[tuple[int, Piece]]:
    while pieces:
        partition, waiting = pieces.popitem()
        yield partition, joined(waiting)


def reduced(job: Broadcast, text: RDD, partitions: int, table_bytes: Accumulator) -> RDD:
    """The job's table for each partition that got a piece. Their sizes are added to `table_bytes`."""
    room, batch_size = PIECE_ROOM, min(partitions * CHARACTERS_PER_PIECE, LONGEST_BATCH)

    def send(batches: Iterable[str]) -> Iterator[bytes]:
        for partition, piece in mapped(job.value, _merged(batches, batch_size), partitions, room):
            yield partition.to_bytes(KEY_BYTES)
            yield pickle.dumps((partition, piece), pickle.HIGHEST_PROTOCOL)

    def receive(records: Iterable[bytes]) -> Iterator[Table]:
        for _, group in groupby(map(pickle.loads, records), itemgetter(0)):
            table = job.value.reduce(joined([piece for _, piece in group]))
            table_bytes.add(table.nbytes)
            yield table

    return _sorted_by_key(text.mapPartitions(send)).mapPartitions(receive)


def _sorted_by_key(keys_and_values: Any) -> RDD:
    """The values, those of one key together, from bytes that are a key and a value in turn.

    This is `RDD.partitionBy` with a sort added. pyspark's own sorting and grouping run in Python, where they count
    records, not bytes, and so would hold a whole task's share in memory.
    """
    context = keys_and_values.context
    keys_and_values._bypass_serializer = True
    pairs = context._jvm.PairwiseRDD(keys_and_values._jrdd.rdd()).asJavaPairRDD()
    partitioner = context._jvm.org.apache.spark.HashPartitioner(keys_and_values.getNumPartitions())
    values = context._jvm.PythonRDD.valueOfPair(pairs.repartitionAndSortWithinPartitions(partitioner))
    return RDD(values, context, NoOpSerializer())
