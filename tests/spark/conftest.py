import logging
import runpy
from pathlib import Path

import pytest

from newwords.discovery.options import DiscoveryOptions

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def spark():
    """One session for all the tests, since starting it takes seconds. The engine finds it, as it would a user's."""
    sql = pytest.importorskip("pyspark.sql")
    from newwords_plugins.spark.session import spark_context

    with spark_context(DiscoveryOptions(threads=2)):
        yield sql.SparkSession.builder.getOrCreate()


@pytest.fixture
def small_tasks(spark, monkeypatch):
    """Even a small file is shared between tasks."""
    monkeypatch.setattr("newwords_plugins.spark.tasks.SMALLEST_TASK", 1 << 10)


@pytest.fixture
def remarks(caplog):
    caplog.set_level(logging.INFO, "newwords")
    return caplog


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    """Two generated files, of about 300 and 100 kB."""
    folder = tmp_path_factory.mktemp("corpora")
    labelled = ROOT / "training" / "newwords_training" / "recipes" / "labels" / "modern-written.txt"
    (folder / "source.txt").write_text(labelled.read_text("utf-8").replace(" ", ""), "utf-8")
    generate = runpy.run_path(ROOT / "benchmarks" / "generate_corpus.py")["generate"]
    for name, size, seed in (("new.txt", 300_000, 1), ("old.txt", 100_000, 2)):
        generate(folder / name, size, seed, [folder / "source.txt"])
    return folder / "new.txt", folder / "old.txt"


@pytest.fixture(scope="session")
def texts(corpora):
    return corpora[1].read_text("utf-8").splitlines()
