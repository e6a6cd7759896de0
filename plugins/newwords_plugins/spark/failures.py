"""Spark reports a failed task as pages of Java and Python traceback. What the user can mend becomes one line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException

from newwords.errors import NewwordsError

OURS = re.compile(r"^newwords\.errors\.NewwordsError: (.*)", re.MULTILINE)
INSTALL = "install newwords there and set PYSPARK_PYTHON to that Python (see docs/spark.md)"
ADVICE = {
    r"ModuleNotFoundError: No module named '([^']*)'": f"Spark's executors cannot import {{}}: {INSTALL}",
    r'Cannot run program "([^"]*)"': f"Spark's executors cannot run {{}}: {INSTALL}",
    r"PYTHON_VERSION_MISMATCH": f"Spark's executors run another version of Python than the driver: {INSTALL}",
    r"No space left on device|Disk quota exceeded|File too large": (
        "the disk of Spark's temporary folder is full: free some space, "
        "or set TMPDIR (on a cluster, spark.local.dir) to a folder on a larger disk"
    ),
    r"OutOfMemoryError": "Spark ran out of memory: raise --memory (on a cluster, spark.executor.memory)",
    r"Master removed our application|All masters are unresponsive": "Spark's master is not serving us: check --master",
    r"FAILED_READ_FILE\S* Encountered error while reading file (\S+?)\.?\s": (
        "Spark cannot read {}: check that it is whole, and that the executors can reach it"
    ),
}


class TaskError(NewwordsError):
    """Raised by our own code on an executor."""


def root_cause(error: Py4JJavaError) -> str:
    cause = error.java_exception
    while deeper := cause.getCause():
        cause = deeper
    return cause.toString().splitlines()[0]


@contextmanager
def plain_failures() -> Iterator[None]:
    """Anything that is not recognised is a fault in the code, and keeps its traceback."""
    try:
        yield
    except (Py4JJavaError, PySparkException) as error:
        report = str(error)
        if ours := OURS.search(report):
            raise TaskError(ours[1]) from None
        for pattern, advice in ADVICE.items():
            if found := re.search(pattern, report):
                raise NewwordsError(advice.format(*found.groups())) from error
        raise
