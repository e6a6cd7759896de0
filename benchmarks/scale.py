"""Time `newwords discover` on generated corpora, with the peak memory of its whole process tree.

    python benchmarks/scale.py corpora/ --sizes 100M 1G --methods auto entropy apriori --memory 2G
    python benchmarks/scale.py corpora/ --sizes 300M --engines local spark --threads 2

Prints a Markdown table. Engines that found the same have the same digest. Other options go to `newwords discover`.
"""

import argparse
import hashlib
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import psutil
from generate_corpus import generate, size_in_bytes

INTERVAL = 0.05
LISTINGS_APART = 10
HEADINGS = ("Corpus", "Method", "Engine", "Wall s", "CPU s", "Peak MiB", "Words", "Digest")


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


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("folder", type=Path, help="holds the corpora, as 100M.txt; missing ones are generated")
    parser.add_argument("--sizes", nargs="+", default=["100M", "1G"])
    parser.add_argument("--methods", nargs="+", default=["auto"])
    parser.add_argument("--engines", nargs="+", default=["local"])
    parser.add_argument("--memory", default="2G")
    arguments, others = parser.parse_known_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    corpora = {size: arguments.folder / f"{size}.txt" for size in ("1M", *arguments.sizes)}
    for size, corpus in corpora.items():
        if not corpus.exists():
            generate(corpus, size_in_bytes(size))

    def discover(size: str, method: str, engine: str) -> tuple[Usage, bytes]:
        with tempfile.TemporaryDirectory() as folder:
            words = Path(folder, "words.tsv")
            options = ["--method", method, "--engine", engine, "--memory", arguments.memory, "--quiet", *others]
            command = [sys.executable, "-m", "newwords", "discover", str(corpora[size]), "-o", str(words), *options]
            return measure(command), words.read_bytes()

    for method in arguments.methods:  # So that no timed run includes compiling the kernels.
        discover("1M", method, "local")
    row(*HEADINGS)
    row(*["---"] * 3, *["--:"] * 4, "---")
    for size, method, engine in product(arguments.sizes, arguments.methods, arguments.engines):
        usage, words = discover(size, method, engine)
        figures = f"{usage.wall:.1f}", f"{usage.cpu:.1f}", f"{usage.peak >> 20:,}", f"{len(words.splitlines()) - 1:,}"
        row(size, method, engine, *figures, hashlib.sha256(words).hexdigest()[:8])


if __name__ == "__main__":
    main()
