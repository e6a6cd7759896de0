"""From a corpus to a ranked list of new words."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from newwords import plugins
from newwords.counting.engine import Engine
from newwords.counting.table import Table
from newwords.discovery.background import against_background
from newwords.discovery.jieba_cuts import jieba_cuts
from newwords.discovery.mining import Search
from newwords.discovery.occurrences import Examples
from newwords.discovery.options import DiscoveryOptions
from newwords.discovery.word import Word
from newwords.errors import NewwordsError
from newwords.progress import log
from newwords.segmenters.dictionary import Dictionary

DECIMALS = 4
BYTES_PER_WORD = 1500


def discover(texts: Iterable[str] | Path | Iterable[Path], **options: Any) -> list[Word]:
    """The words of `texts` that jieba lacks, best first. The options are those of `DiscoveryOptions`."""
    chosen = checked_options(options)
    with open_engine(texts, chosen) as engine:
        return listed_words(Search(engine, chosen))


def checked_options(options: dict[str, Any]) -> DiscoveryOptions:
    names = [field.name for field in fields(DiscoveryOptions)]
    if unknown := sorted(options.keys() - names):
        raise TypeError(f"there is no option {unknown[0]!r}: choose from {', '.join(names)}")
    return DiscoveryOptions(**options)


def open_engine(source: Any, options: DiscoveryOptions) -> Engine:
    # A Spark DataFrame or RDD needs no engine named.
    from_spark = type(source).__module__.startswith("pyspark.")
    return plugins.find("engines", "spark" if from_spark else options.engine)(source, options)


def listed_words(search: Search) -> list[Word]:
    options = search.options
    ranking = plugins.find("miners", options.method)(search)
    table = ranking.table
    if not {"score", "count"} <= table.columns.keys() or not np.isfinite(table["score"]).all():
        raise NewwordsError(f"the miner {options.method!r} did not give every word a count and a finite score")
    if not options.all and options.threshold is None:
        table = table.rows(table["score"] >= ranking.threshold)
    table = table.rows(search.is_new(table.strings))
    if options.background is not None:
        with open_engine(options.background, options) as background:
            table = against_background(table, search.engine, background)
    # Rounded before sorting, so that the order can be read from the file, and last bits cannot change it.
    table = table.with_columns(**{name: np.round(column, DECIMALS) for name, column in table.columns.items()})
    if options.threshold is not None:
        table = table.rows(table["score"] >= options.threshold)
    words = _as_words(_best_first(table, options.top), search)
    if not words:
        log.warning("No new words: %s.", _why_empty(search, ranking.table))
    return words


def _best_first(table: Table, top: int | None) -> Table:
    if top and top < len(table):
        table = table.rows(table["score"] >= np.partition(table["score"], -top)[-top])
    spelling = np.unique(np.array(table.strings.tolist(), object), return_inverse=True)[1]
    order = np.lexsort((*table.columns.values(), spelling, -table["count"], -table["score"]))
    # In token mode, two ways of cutting can spell one term.
    first = np.unique(spelling[order], return_index=True)[1]
    return table.rows(order[np.sort(first)[:top]])


def _as_words(table: Table, search: Search) -> list[Word]:
    if len(table) * BYTES_PER_WORD > search.options.memory_bytes // 2:
        raise NewwordsError(f"{len(table):,} words do not fit the memory limit: use --top, or raise --memory")
    names = [name for name in table.columns if name not in ("score", "count")]
    figures = zip(*(table[name].tolist() for name in ("score", "count", *names)), strict=True)
    with ThreadPoolExecutor(1) as pool:  # jieba runs in Python, and the pass mostly outside it.
        cuts = pool.submit(jieba_cuts, table.strings)
        examples = Examples(table.strings).texts(search.engine)
    texts = zip(table.strings.tolist(), cuts.result(), examples, strict=True)
    kind = "term" if search.options.unit == "token" else "word"
    return [
        Word(word, score, count, kind, dict(zip(names, evidence, strict=True)), cut, example)
        for (word, cut, example), (score, count, *evidence) in zip(texts, figures, strict=True)
    ]


def _why_empty(search: Search, ranked: Table) -> str:
    if not search.vocabulary.total:
        return "the input has no text"
    if search.options.unit != "token" and search.options.method != "entropy" and isinstance(search.model, Dictionary):
        return "the model `dictionary` cuts out known words only; choose another --model"
    if not len(ranked):
        return (
            f"nothing unknown in these {search.vocabulary.total:,} characters occurs {search.min_count} or more times "
            "in different contexts; give more text, or lower --min-count"
        )
    if not (new := search.is_new(ranked.strings).sum()):
        return f"all {len(ranked):,} candidates are known words, numerals or stop words"
    if search.options.background is not None:
        return f"none of the {new:,} candidates both scores high enough and is rising against the background"
    return f"none of the {new:,} candidates scores high enough; --all lists them"
