"""Choosing how a source's text gets to the executors."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pyspark import RDD
from pyspark.sql import DataFrame

from newwords.discovery.options import DiscoveryOptions
from newwords.errors import NewwordsError
from newwords.files.corpus import Corpus
from newwords.files.decoding import STANDARD_STREAM
from newwords_plugins.spark.corpus import SparkCorpus
from newwords_plugins.spark.driver_corpus import DriverCorpus
from newwords_plugins.spark.file_corpus import FileCorpus
from newwords_plugins.spark.row_corpus import RowCorpus, column_texts
from newwords_plugins.spark.session import spark_context


@contextmanager
def open_corpus(source: Any, options: DiscoveryOptions) -> Iterator[SparkCorpus]:
    with ExitStack() as cleanup:
        yield cleanup.enter_context(_corpus(source, options, cleanup))


def _corpus(source: Any, options: DiscoveryOptions, cleanup: ExitStack) -> SparkCorpus:
    if isinstance(source, DataFrame):
        return RowCorpus(column_texts(source, options.column, options.encoding))
    if isinstance(source, RDD):
        return RowCorpus(source)
    if type(source).__module__.startswith("pyspark."):
        raise NewwordsError(f"a corpus cannot be a {type(source).__name__}: give the DataFrame, and name its column")
    source = _with_paths_listed(source)
    if isinstance(source, list | tuple) and source and all(map(_can_be_read_again, source)):
        return FileCorpus(cleanup.enter_context(spark_context(options)), list(map(Path, source)), options)
    if not isinstance(source, Corpus):
        source = cleanup.enter_context(Corpus(source, column=options.column, encoding=options.encoding))
    return DriverCorpus(cleanup.enter_context(spark_context(options)), source)


def _with_paths_listed(source: Any) -> Any:
    """One Path, or a generator of them such as `Path.glob`, as a list."""
    if isinstance(source, os.PathLike):
        return [source]
    if not isinstance(source, Iterator):
        return source
    first = list(islice(source, 1))
    return [*first, *source] if first and isinstance(first[0], os.PathLike) else chain(first, source)


def _can_be_read_again(item: Any) -> bool:
    """Not a text, standard input or a pipe. What does not exist here may yet exist for Spark."""
    if not isinstance(item, os.PathLike) or (path := Path(item)) == STANDARD_STREAM:
        return False
    return path.is_file() or path.is_dir() or not path.exists()
