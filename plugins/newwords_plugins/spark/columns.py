"""Segmenting and cleaning a DataFrame's column. The model travels with the query, so executors need no files."""

from collections.abc import Iterable
from copy import copy
from pathlib import Path
from typing import Any

from newwords.errors import NewwordsError, needs_extra
from newwords.irrelevant.tagger import KIND, Tagger, load_tagger
from newwords.segmenters.segmenter import Segmenter, load

with needs_extra("spark", "segmenting or cleaning a DataFrame"):
    from pyspark.sql import Column, functions
    from pyspark.sql.types import ArrayType, DataType, StringType

from newwords_plugins.spark.session import running_context
from newwords_plugins.spark.tasks import broadcast


def segment(
    column: Column | str,
    model: Segmenter | str | Path = "modern",
    *,
    words: Iterable[Any] | Path = (),
    force: bool = False,
) -> Column:
    """An array of each text's words. `words` and `force` are as in `Segmenter.add_words`, but leave `model` as it is.

    Words added to `model` after this call are not used.
    """
    segmenter = copy(model) if isinstance(model, Segmenter) else load(model)
    segmenter.add_words(words, force=force)
    return _applied(segmenter, "cut", column, ArrayType(StringType(), containsNull=False))


def clean(column: Column | str, model: Tagger | str | Path = KIND) -> Column:
    """Each text without its greetings, lead-ins and thanks."""
    return _applied(model if isinstance(model, Tagger) else load_tagger(model), "clean", column, StringType())


def _applied(model: object, method: str, column: Column | str, result: DataType) -> Column:
    if not (context := running_context()):
        raise NewwordsError("there is no SparkSession to send the model to: start one (not through Spark Connect)")
    sent = broadcast(context, model)

    def apply(stored: bytes | None) -> Any:
        try:
            return None if stored is None else getattr(sent.value, method)(stored.decode())
        except UnicodeDecodeError:
            raise NewwordsError("the column is not valid UTF-8: decode() it from its own encoding first") from None

    apply.__name__ = method
    # As a string, invalid text would reach Python with U+FFFD in place of its characters.
    stored = (functions.col(column) if isinstance(column, str) else column).cast("string").cast("binary")
    return functions.udf(apply, result, useArrow=False)(stored)
