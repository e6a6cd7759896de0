"""Text that is in Spark already: an RDD, or a column of a DataFrame."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from pyspark import RDD
from pyspark.sql import DataFrame, Row
from pyspark.sql.types import BinaryType, CharType, StringType, VarcharType

from newwords.errors import NewwordsError
from newwords.files.batches import BATCH_SIZE, batched
from newwords.files.decoding import Decoder, excerpt
from newwords.files.records import ended
from newwords_plugins.spark.corpus import SparkCorpus
from newwords_plugins.spark.failures import plain_failures

TEXT_TYPES = (StringType, CharType, VarcharType, BinaryType)


class RowCorpus(SparkCorpus):
    def __init__(self, rows: RDD) -> None:
        super().__init__(rows.context)
        self._rows = rows.map(_text)

    @property
    def size(self) -> int:
        return self.spread()[1]

    def lines(self) -> Iterator[str]:
        with plain_failures():
            yield from self._rows.toLocalIterator()

    def batches(self, size: int = BATCH_SIZE) -> Iterator[str]:
        with plain_failures():
            yield from batched(self.spread()[0].toLocalIterator(), size)

    def _load(self) -> tuple[RDD, list[int]]:
        return self._measured(self._rows.mapPartitions(_batches))


def column_texts(frame: DataFrame, column: str | None, encoding: str | None) -> RDD:
    """The values of `column`, which need not be named if it is the only text, or is called "text"."""
    if type(frame).__module__.startswith("pyspark.sql.connect") or frame.isStreaming:
        raise NewwordsError("discovery cannot read a stream or use Spark Connect: give a classic, batch DataFrame")
    names = [field.name for field in frame.schema if isinstance(field.dataType, TEXT_TYPES)]
    wanted = column or (names[0] if len(names) == 1 else "text")
    matching = [wanted] if wanted in names else [name for name in names if name.casefold() == wanted.casefold()]
    if not matching:
        fix = f"give column= one of {', '.join(map(excerpt, names))}" if names else "select one of type string"
        raise NewwordsError(f"the DataFrame has no text column {wanted!r}: {fix}")
    # Spark keeps the bytes that it read, and only on their way to Python turns the invalid ones into U+FFFD.
    stored = frame.select(frame["`" + matching[0].replace("`", "``") + "`"].cast("binary"))
    decoder = Decoder(f"the column {matching[0]!r}", encoding)  # Refuses an unknown encoding.
    return stored.rdd.map(partial(_decoded, decoder.name, decoder.encoding or "utf-8"))


def _decoded(name: str, encoding: str, row: Row) -> str:
    try:
        return str(row[0] or b"", encoding)
    except UnicodeError:
        fix = "give the right encoding=, or give the files' Path instead of a DataFrame"
        raise NewwordsError(f"{name} is not valid {encoding}: {fix}") from None


def _text(row: Any) -> str:
    text = row[0] if isinstance(row, Row) and len(row) == 1 else row
    if not isinstance(text, str | None):
        raise NewwordsError(f"the RDD holds {text!r:.40}, not a str: map it to its texts")
    return text or ""


def _batches(texts: Iterable[str]) -> Iterator[str]:
    return batched(map(ended, texts))
