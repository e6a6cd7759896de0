"""Spark reports a failed task as pages of Java and Python traceback. What the user can mend becomes one line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JJavaError, Py4JNetworkError
from pyspark.errors import PySparkException

from newwords.errors import NewwordsError

OURS = re.compile(r"^newwords\.errors\.NewwordsError: (.*)", re.MULTILINE)
INSTALL = "install newwords there and set PYSPARK_PYTHON to that Python (see docs/spark.md)"
MORE_MEMORY = "raise --memory (on a cluster, spark.executor.memory or spark.driver.memory)"
ADVICE = {
    r"ModuleNotFoundError: No module named '([^']*)'": f"Spark's executors cannot import {{}}: {INSTALL}",
    r'Cannot run program "([^"]*)"': f"Spark's executors cannot run {{}}: {INSTALL}",
    r"PYTHON_VERSION_MISMATCH": f"Spark's executors run another version of Python than the driver: {INSTALL}",
    r"No space left on device|Disk quota exceeded|File too large": (
        "the disk of Spark's temporary folder is full: free some space, "
        "or set TMPDIR (on a cluster, spark.local.dir) to a folder on a larger disk"
    ),
    r"OutOfMemoryError|TaskResultLost": f"Spark ran out of memory: {MORE_MEMORY}",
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
    """Anything that is not recognised is a fault in the code, and keeps its whole report."""
    try:
        yield
    except (Py4JNetworkError, ConnectionError) as error:
        raise NewwordsError(f"Spark's JVM has ended, as it does when it runs out of memory: {MORE_MEMORY}") from error
    except (Py4JJavaError, PySparkException) as error:
        report = str(error)
        if ours := OURS.search(report):
            raise TaskError(ours[1]) from None
        for pattern, advice in ADVICE.items():
            if found := re.search(pattern, report):
                raise NewwordsError(advice.format(*found.groups())) from None
        raise RuntimeError(report) from None  # The original asks the JVM for its text, and that may soon be gone.
