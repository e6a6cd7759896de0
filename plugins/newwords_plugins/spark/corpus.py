"""A corpus whose text is decoded once, and then lies in batches on the executors' disks."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from pyspark import RDD, Accumulator, AccumulatorParam, SparkContext

from newwords.files.batches import BATCH_SIZE
from newwords.files.corpus import BYTES_PER_CHARACTER, Corpus
from newwords.progress import log
from newwords_plugins.spark.failures import plain_failures
from newwords_plugins.spark.tasks import compute, dealt_out, task_count

#: The text is dealt out again if a task has this many times its share, or there are this many times too many tasks.
UNEVEN = 2


class SparkCorpus(Corpus):
    """`sample` runs on the executors. `lines` and `batches` stream the whole text through the driver."""

    def __init__(self, context: SparkContext, paths: Iterable[Path] = ()) -> None:
        super().__init__([])
        self.context, self.paths = context, list(paths)
        self._cleanup = ExitStack()
        self._spread: tuple[RDD, int] | None = None

    def close(self) -> None:
        self._cleanup.close()

    def spread(self) -> tuple[RDD, int]:
        """The batches, in even shares for the tasks, and roughly their size in bytes."""
        if self._spread is None:
            text, sizes = self._load()
            size = sum(sizes)
            tasks = task_count(self.context, size)
            if max(sizes, default=0) * tasks >= UNEVEN * size > 0 or not sizes:
                uneven, text = text, self._kept(dealt_out(text, tasks), "dealing out the text")
                uneven.unpersist()
            elif len(sizes) > UNEVEN * tasks:
                text = text.coalesce(tasks)
            self._spread = text, size
        return self._spread

    def sample(self, characters: int) -> list[str]:
        # A line in the sample of the whole is also in the sample of any part that holds it.
        samples = self.spread()[0].mapPartitions(lambda batches: [_Batches(batches).sample(characters)])
        with plain_failures():
            return samples.treeReduce(lambda one, other: _Batches(map("\n".join, (one, other))).sample(characters))

    def _load(self) -> tuple[RDD, list[int]]:
        """The batches, kept, and the size of each task's."""
        raise NotImplementedError

    def _measured(self, *parts: RDD) -> tuple[RDD, list[int]]:
        """Join, keep and measure `parts`, and repeat here what was said while reading them."""
        sizes, remarks = (self.context.accumulator({}, _Union()) for _ in range(2))
        reporting = [
            part.mapPartitionsWithIndex(partial(_reported, sizes, remarks, number)) for number, part in enumerate(parts)
        ]
        text = self._kept(self.context.union(reporting), "loading the text")
        for remark, level in sorted(remarks.value.items()):
            log.log(level, "%s", remark)
        return text, list(sizes.value.values())

    def _kept(self, text: RDD, label: str) -> RDD:
        self._cleanup.callback(text.unpersist)
        compute(text, label)
        return text


class _Batches(Corpus):
    """A task's batches, for `Corpus.sample` to read once."""

    def __init__(self, batches: Iterable[str]) -> None:
        super().__init__([])
        self._batches = batches

    def batches(self, size: int = BATCH_SIZE) -> Iterator[str]:
        return iter(self._batches)


class _Union(AccumulatorParam):
    """Unlike a sum, a union is not upset by a task that runs twice."""

    def zero(self, value: dict[Any, int]) -> dict[Any, int]:
        return {}

    def addInPlace(self, value1: dict[Any, int], value2: dict[Any, int]) -> dict[Any, int]:
        value1.update(value2)
        return value1


def _reported(sizes: Accumulator, remarks: Accumulator, part: int, task: int, batches: Iterable[str]) -> Iterator[str]:
    characters = 0
    with _overheard() as records:
        for batch in batches:
            characters += len(batch)
            yield batch
    sizes.add({(part, task): BYTES_PER_CHARACTER * characters})
    remarks.add({record.getMessage(): record.levelno for record in records})


@contextmanager
def _overheard() -> Iterator[list[logging.LogRecord]]:
    handler, level = BufferingHandler(1 << 62), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield handler.buffer
    finally:
        log.removeHandler(handler)
        log.setLevel(level)
