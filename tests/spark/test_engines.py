"""Where discovery runs never changes what it finds."""

import tempfile
from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest

import newwords
from newwords.counting.local import LocalEngine
from newwords.counting.ngrams import NgramCounter
from newwords.counting.table import Table
from newwords.counting.tally import StringTally
from newwords.counting.vocabulary import Vocabulary
from newwords.discovery.discover import listed_words, open_engine
from newwords.discovery.mining import Search
from newwords.discovery.options import DiscoveryOptions
from newwords.errors import NewwordsError
from newwords.text.strings import Strings

SEARCHES = {
    "entropy": {"method": "entropy", "all": True},
    "apriori": {"method": "apriori"},
    "auto": {"method": "auto"},
    "token": {"method": "entropy", "unit": "token", "all": True},
    "background": {"method": "entropy", "all": True},
}
ON_SPARK = DiscoveryOptions(engine="spark")


def options_for(search, corpora, **more):
    return SEARCHES[search] | ({"background": corpora[1]} if search == "background" else {}) | more


@cache
def expected(search, corpora):
    return newwords.discover(corpora[0], **options_for(search, corpora, threads=1))


def in_memory(request, corpus, options):
    request.getfixturevalue("monkeypatch").delattr(tempfile, "TemporaryFile")
    return newwords.discover(corpus, **options, threads=2)


def spilling(request, corpus, options):
    spills, temporary_file = [], tempfile.TemporaryFile

    def watched(**how):
        spills.append(temporary_file(**how))
        return spills[-1]

    request.getfixturevalue("monkeypatch").setattr(tempfile, "TemporaryFile", watched)
    chosen = DiscoveryOptions(**options)
    with LocalEngine(corpus, chosen) as engine:
        engine.piece_room, engine.batch_size = 50_000, 10_000
        words = listed_words(Search(engine, chosen))
    assert len(spills) >= 2
    assert all(spill.closed for spill in spills)
    return words


def on_spark(request, corpus, options):
    request.getfixturevalue("small_tasks")
    return newwords.discover(corpus, **options, engine="spark")


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("engine", [in_memory, spilling, on_spark])
def test_every_engine_finds_the_same(request, corpora, engine, search):
    assert len(words := expected(search, corpora)) > 20
    assert engine(request, corpora[0], options_for(search, corpora)) == words


def rows_of(table):
    return sorted(zip(table.strings.tolist(), *(column.tolist() for column in table.columns.values()), strict=True))


def test_many_partitions_sent_in_many_instalments_count_the_same(small_tasks, monkeypatch, corpora):
    monkeypatch.setattr("newwords_plugins.spark.shuffle.IDEAL_PARTITION", 1 << 14)
    monkeypatch.setattr("newwords_plugins.spark.shuffle.PIECE_ROOM", 1)
    monkeypatch.setattr("newwords_plugins.spark.engine.DELIVERY_BYTES", 1 << 17)
    texts = corpora[0].read_text("utf-8").splitlines() * 8
    with LocalEngine(texts, DiscoveryOptions()) as local, open_engine(texts, ON_SPARK) as engine:
        counter = NgramCounter(Vocabulary.of(local, 20), 20, 4)
        tables = engine.run(counter)
        assert len(tables) > 100
        assert sum(table.nbytes for table in tables) > 4 << 17
        assert rows_of(Table.concatenate(tables, list(tables[0].columns))) == rows_of(counter.run(local))


def test_a_map_task_holds_no_more_than_its_room(spark, texts):
    from newwords_plugins.spark.shuffle import mapped

    with LocalEngine(texts, DiscoveryOptions()) as local:
        counter, batches = NgramCounter(Vocabulary.of(local, 2), 2, 6), list(local.corpus.batches(1000))
    whole, bounded = ([piece[0].nbytes for _, piece in mapped(counter, batches, 1, room)] for room in (1 << 30, 50_000))
    assert len(whole) == 1
    assert sum(bounded) == sum(whole) > 400_000
    assert max(bounded) < 100_000


def test_a_character_in_every_other_place_does_not_flood_a_partition(spark):
    from newwords_plugins.spark.shuffle import mapped

    others = np.random.default_rng(0).integers(0x4E00, 0x5E00, (2000, 20)).tolist()
    texts = ["的".join(map(chr, line)) for line in others]
    with LocalEngine(texts, DiscoveryOptions()) as local:
        pieces = mapped(NgramCounter(Vocabulary.of(local, 2), 2, 6), local.corpus.batches(), 16, 1 << 30)
        sizes = [piece[0].nbytes for _, piece in pieces]
    assert len(sizes) == 16
    assert max(sizes) < 1.5 * min(sizes)


def test_a_job_that_executors_cannot_import_runs_and_its_error_is_one_line(spark):
    @dataclass
    class Lines(StringTally):
        def spans(self, text):
            if "坏" in text:
                raise NewwordsError("这一行不行: mend it")
            return Strings.of(text.split()), np.ones((len(text.split()), 1), np.int64)

    with open_engine(["甲", "乙", "甲"], ON_SPARK) as engine:
        assert rows_of(Lines().run(engine)) == [("乙", 1), ("甲", 2)]
    with open_engine(["坏"], ON_SPARK) as engine, pytest.raises(NewwordsError, match=r"^这一行不行: mend it$"):
        Lines().run(engine)


def test_a_fault_in_a_job_keeps_its_traceback(spark):
    with (
        open_engine(["甲"], ON_SPARK) as engine,
        pytest.raises(RuntimeError, match=r"in spans\n.*\n.*NotImplementedError"),
    ):
        StringTally().run(engine)


def test_results_beyond_the_memory_limit_are_refused_and_nothing_stays_behind(spark, corpora):
    with open_engine(corpora[1], ON_SPARK) as engine:
        engine.result_room = 1000
        with pytest.raises(NewwordsError, match="raise --min-count or --memory"):
            Vocabulary.of(engine, 2)
        assert len(spark.sparkContext._jsc.getPersistentRDDs()) == 1
    assert len(spark.sparkContext._jsc.getPersistentRDDs()) == 0
    assert spark.range(3).count() == 3
