"""Time the Spark column functions beside jieba in a UDF, on one core of a local session: spark_columns.py FILE

Each query runs over a cached DataFrame of the file's lines and writes to nowhere. Prints Markdown.
"""

import os
import sys
import time
from collections.abc import Callable

from common import heading, row
from pyspark.sql import Column, DataFrame, SparkSession, functions

from newwords_plugins.spark.columns import clean, segment

ROUNDS = 3
PEER = "jieba.lcut in a UDF"


def jieba_column(name: str) -> Column:
    def lcut(text: str) -> list[str]:
        import jieba  # On the worker: a jieba.Tokenizer cannot be pickled.

        return jieba.lcut(text)

    return functions.udf(lcut, "array<string>", useArrow=False)(name)


CONTENDERS: dict[str, Callable[[str], Column]] = {PEER: jieba_column, "segment": segment, "clean": clean}


def seconds(frame: DataFrame) -> float:
    start = time.perf_counter()
    frame.write.format("noop").mode("overwrite").save()
    return time.perf_counter() - start


def main(file: str) -> None:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    quiet = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
    spark = SparkSession.builder.master("local[1]").config(map=quiet).getOrCreate()
    lines = spark.read.text(file).cache()
    characters = lines.agg(functions.sum(functions.length("value"))).first()[0]
    seconds(lines.limit(1).select(functions.udf(len, "int", useArrow=False)("value")))  # Starts the Python worker.

    heading("Spark column", "First row s", "Textbook M/s", "Ratio")
    speeds = {}
    for name, contender in CONTENDERS.items():
        start = time.perf_counter()
        column = contender("value")
        seconds(lines.limit(1).select(column))
        first = time.perf_counter() - start
        speeds[name] = characters / min(seconds(lines.select(column)) for _ in range(ROUNDS))
        row(name, f"{first:.1f}", f"{speeds[name] / 1e6:.2f}", f"{speeds[name] / speeds[PEER]:.1f}")
    spark.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
