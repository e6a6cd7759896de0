"""The engine that maps and reduces on Spark's executors."""

from contextlib import ExitStack
from typing import Any, Self

from newwords.counting.engine import Job, collected
from newwords.counting.table import Table
from newwords.discovery.options import DiscoveryOptions
from newwords.errors import needs_extra
from newwords.files.corpus import Corpus

with needs_extra("spark", "the Spark engine"):
    import pyspark  # noqa: F401

from newwords_plugins.spark.failures import plain_failures
from newwords_plugins.spark.shuffle import partition_count, reduced
from newwords_plugins.spark.sources import open_corpus
from newwords_plugins.spark.tasks import broadcast, compute, dealt_out

#: The driver's JVM holds several copies of all that one task hands over.
DELIVERY_BYTES = 16 << 20


class SparkEngine:
    """`source` is a DataFrame, an RDD, paths that Spark can read, or whatever else the local engine takes."""

    def __init__(self, source: Any, options: DiscoveryOptions) -> None:
        #: Bytes of results that may reach the driver. Ranking needs several times their size.
        self.result_room = options.memory_bytes // 4
        with ExitStack() as cleanup:
            self._corpus = cleanup.enter_context(open_corpus(source, options))
            self._cleanup = cleanup.pop_all()
        self.corpus: Corpus = self._corpus

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def run(self, job: Job) -> list[Table]:
        text, size = self._corpus.spread()
        partitions = partition_count(int(size * job.expansion), text.getNumPartitions())
        with plain_failures(), ExitStack() as cleanup:
            sent = broadcast(text.context, job)
            cleanup.callback(sent.destroy)
            tables = reduced(sent, text, partitions, table_bytes := text.context.accumulator(0))
            # Otherwise each pass's shuffle would stay on disk until the JVM happened to collect its garbage.
            cleanup.callback(tables.cleanShuffleDependencies)
            cleanup.callback(tables.unpersist)
            compute(tables, job.label)
            if (deliveries := table_bytes.value // DELIVERY_BYTES) > tables.getNumPartitions():
                tables = dealt_out(tables, deliveries)
                cleanup.callback(tables.cleanShuffleDependencies)
            return collected(tables.toLocalIterator(), self.result_room)
