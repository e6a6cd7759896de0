"""Time `newwords discover` on generated corpora, with the peak memory of its whole process tree.

    python benchmarks/scale.py corpora/ --sizes 100M 1G --methods auto entropy apriori --memory 2G
    python benchmarks/scale.py corpora/ --sizes 300M --engines local spark --threads 2
    python benchmarks/scale.py corpora/ --sizes 100M --passes

Prints a Markdown table. Engines that found the same have the same digest. Other options go to `newwords discover`.
With --passes, it shows instead what each pass needs on Spark, from which a cluster can be sized.
"""

import argparse
import hashlib
import resource
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from unittest.mock import patch

import psutil
from common import heading, row
from generate_corpus import generate, size_in_bytes

from newwords.counting.engine import Job
from newwords.counting.table import Table
from newwords.discovery.discover import listed_words, open_engine
from newwords.discovery.mining import Search
from newwords.discovery.options import DiscoveryOptions

WARM_UP = "1M"
INTERVAL = 0.05
LISTINGS_APART = 10
HEADINGS = ("Corpus", "Method", "Engine", "Wall s", "CPU s", "Peak MiB", "Words", "Digest")
PASS_HEADINGS = ("Pass", "Shuffle / text", "Largest key / text", "To the driver, MiB", "Worker's peak, MiB", "CPU s")
# So many that the largest holds little but its commonest key, which no number of partitions can divide.
VERY_MANY_PARTITIONS, SKEW_CHARACTERS = 1 << 15, 3_000_000


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    #: The most bytes resident at once. Pages that processes share count for each of them.
    peak: int


def measure(command: list[str]) -> Usage:
    start, process = time.perf_counter(), psutil.Popen(command)
    cpu: dict[psutil.Process, float] = {}
    peak = samples = 0
    while process.poll() is None:
        if samples % LISTINGS_APART == 0:  # Listing reads every process on the machine.
            with suppress(psutil.NoSuchProcess):
                cpu = dict.fromkeys([process, *process.children(recursive=True)], 0.0) | cpu
        resident = 0
        for member in cpu:
            with suppress(psutil.NoSuchProcess), member.oneshot():
                resident += member.memory_info().rss
                cpu[member] = sum(member.cpu_times()[:2])
        peak, samples = max(peak, resident), samples + 1
        time.sleep(INTERVAL)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    return Usage(time.perf_counter() - start, sum(cpu.values()), peak)


def compare(corpora: dict[str, Path], arguments: argparse.Namespace, others: list[str]) -> None:
    def discover(size: str, method: str, engine: str) -> tuple[Usage, bytes]:
        with tempfile.TemporaryDirectory() as folder:
            words = Path(folder, "words.tsv")
            options = ["--method", method, "--engine", engine, "--memory", arguments.memory, "--quiet", *others]
            command = [sys.executable, "-m", "newwords", "discover", str(corpora[size]), "-o", str(words), *options]
            return measure(command), words.read_bytes()

    for method in arguments.methods:  # So that no timed run includes compiling the kernels.
        discover(WARM_UP, method, "local")
    heading(*HEADINGS, text_columns=3)
    for size, method, engine in product(arguments.sizes, arguments.methods, arguments.engines):
        usage, words = discover(size, method, engine)
        figures = f"{usage.wall:.1f}", f"{usage.cpu:.1f}", f"{usage.peak >> 20:,}", f"{len(words.splitlines()) - 1:,}"
        row(size, method, engine, *figures, hashlib.sha256(words).hexdigest()[:8])


def show_passes(corpus: Path, method: str, memory: str) -> None:
    """One worker runs everything, with batches and partitions as large as they get on a huge corpus."""
    options = DiscoveryOptions(method=method, engine="spark", threads=1, memory=memory)
    largest_sizes = patch.multiple("newwords_plugins.spark.shuffle", MANY_PARTITIONS=1, CHARACTERS_PER_PIECE=1 << 30)
    with open_engine(corpus, options) as engine, largest_sizes:
        context, run, size = engine.corpus.context, engine.run, engine.corpus.size
        sample = "".join(line + "\n" for line in engine.corpus.sample(SKEW_CHARACTERS))

        def totals() -> tuple[int, float]:
            shuffled = context._jsc.sc().statusStore().executorSummary("driver").totalShuffleWrite()
            return shuffled, sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))

        def watched(job: Job) -> list[Table]:
            before, tables = totals(), run(job)
            shuffled, cpu = (now - then for now, then in zip(totals(), before, strict=True))
            peak = context.range(1).map(lambda _: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss).max() >> 10
            largest = max(sum(array.nbytes for array in piece) for _, piece in job.map(sample, VERY_MANY_PARTITIONS))
            shares = f"{shuffled / size:.2f}", f"{largest / len(sample.encode()):.3%}"
            row(job.label, *shares, f"{sum(table.nbytes for table in tables) / 2**20:.1f}", peak, f"{cpu:.1f}")
            return tables

        print(f"\n{method} on {corpus.name}:")
        heading(*PASS_HEADINGS)
        with patch.object(engine, "run", watched):
            listed_words(Search(engine, options))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("folder", type=Path, help="holds the corpora, as 100M.txt; missing ones are generated")
    parser.add_argument("--sizes", nargs="+", default=["100M", "1G"])
    parser.add_argument("--methods", nargs="+", default=["auto"])
    parser.add_argument("--engines", nargs="+", default=["local"])
    parser.add_argument("--memory", default="2G")
    parser.add_argument("--passes", action="store_true", help="show what each pass needs on Spark (Linux only)")
    arguments, others = parser.parse_known_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    corpora = {size: arguments.folder / f"{size}.txt" for size in (WARM_UP, *arguments.sizes)}
    for size, corpus in corpora.items():
        if not corpus.exists():
            generate(corpus, size_in_bytes(size))
    if not arguments.passes:
        compare(corpora, arguments, others)
    elif others:
        parser.error(f"--passes cannot take {others[0]}")
    else:
        for size, method in product(arguments.sizes, arguments.methods):
            show_passes(corpora[size], method, arguments.memory)


if __name__ == "__main__":
    main()
