"""Text that only the driver can read: Python strings, standard input, or a `Corpus`."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from pyspark import RDD, SparkContext

from newwords.files.batches import BATCH_SIZE
from newwords.files.corpus import Corpus
from newwords_plugins.spark.corpus import SparkCorpus
from newwords_plugins.spark.session import is_on_this_machine
from newwords_plugins.spark.tasks import task_count

BATCHES_IN_A_PARCEL = 4


class DriverCorpus(SparkCorpus):
    def __init__(self, context: SparkContext, corpus: Corpus) -> None:
        super().__init__(context, corpus.paths)
        self._corpus = corpus

    @property
    def size(self) -> int:
        return self._corpus.size

    def lines(self) -> Iterator[str]:
        return self._corpus.lines()

    def batches(self, size: int = BATCH_SIZE) -> Iterator[str]:
        return self._corpus.batches(size)

    def _load(self) -> tuple[RDD, list[int]]:
        return self._measured(sent_from_driver(self.context, self.batches(), self.size, self._cleanup))


def sent_from_driver(context: SparkContext, batches: Iterator[str], size: int, cleanup: ExitStack) -> RDD:
    """`parallelize` keeps everything in the driver's heap, so where the executors can see it a folder is used."""
    tasks = task_count(context, size)
    if not is_on_this_machine(context.master):
        return context.parallelize(batches, tasks)
    folder, parcels = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="newwords-")), list[Path]()
    while parcel := list(islice(batches, BATCHES_IN_A_PARCEL)):
        parcels.append(Path(folder, str(len(parcels))))
        parcels[-1].write_bytes(pickle.dumps(parcel))
    return context.parallelize(parcels, tasks).flatMap(_unpacked)


def _unpacked(parcel: Path) -> Iterable[str]:
    return pickle.loads(parcel.read_bytes())
