"""Dividing work into Spark tasks, sending them what they need, and running them."""

import pickle
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pyspark import RDD, Broadcast, SparkContext, StorageLevel, cloudpickle

from newwords.progress import track
from newwords_plugins.spark.failures import plain_failures

#: Bytes of text. A task costs a tenth of a second to start, and a lost one must be done again.
SMALLEST_TASK, LARGEST_TASK = 1 << 20, 64 << 20
LONGEST_PAUSE = 0.2


def task_count(context: SparkContext, size: int) -> int:
    """How many tasks to give `size` bytes of text: if there is enough, the same number to each core."""
    cores = context.defaultParallelism
    return min(size // SMALLEST_TASK + 1, (size // (cores * LARGEST_TASK) + 1) * cores)


@dataclass(frozen=True)
class _Pickled:
    content: bytes

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[bytes]]:
        return pickle.loads, (self.content,)


def broadcast(context: SparkContext, value: object) -> Broadcast:
    """Send `value` once to each executor, where each worker opens it once. It may hold lambdas and local classes."""
    return context.broadcast(_Pickled(cloudpickle.dumps(value)))


def dealt_out(rdd: RDD, tasks: int) -> RDD:
    """pyspark's own `repartition` goes through Python, and deals ten items at a time however large they are."""
    return RDD(rdd._jrdd.repartition(tasks), rdd.context, rdd._jrdd_deserializer)


def compute(rdd: RDD, label: str) -> None:
    """Compute `rdd` on to the executors' disks, showing progress. The caller must unpersist it."""
    with plain_failures():
        action = rdd.persist(StorageLevel.DISK_ONLY)._jrdd.countAsync()
        try:
            progress = _finished_tasks(rdd.context, action)
            for _ in track(progress, label, next(progress)):
                pass
            action.get()
        except KeyboardInterrupt:
            action.cancel(True)
            raise


def _finished_tasks(context: SparkContext, action: Any) -> Iterator[int | None]:
    """The number of tasks, if it is known before `action` ends, and then an item as each is done."""
    tracker, shown, pause = context.statusTracker(), -1, 0.01
    while not action.isDone():
        jobs = filter(None, map(tracker.getJobInfo, action.jobIds()))
        stages = [stage for job in jobs for stage in map(tracker.getStageInfo, job.stageIds) if stage]
        if stages and shown < 0:
            shown = 0
            yield sum(stage.numTasks for stage in stages)
        while stages and shown < sum(stage.numCompletedTasks for stage in stages):
            shown += 1
            yield shown
        time.sleep(pause := min(1.2 * pause, LONGEST_PAUSE))
    if shown < 0:
        yield None
