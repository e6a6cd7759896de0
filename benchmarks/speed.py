"""Time every feature through every interface, small and large, cold and warm, beside the peers. Prints Markdown.

Run it on an idle machine: python benchmarks/speed.py PEERS_PYTHON [calls] [commands] [review] [spark]
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import DATA, ROOT, heading, row
from review_page import review_seconds, write_candidates

TEXTS = [DATA / "raw" / "headlines.txt", DATA / "research" / "dermatology.raw.txt"]
PEER_CALLS = ["jieba.lcut", "rjieba, HMM off", "ltp", "pkuseg"]
STOCK, JIEBA_MODE = "spaCy: zh_core_web_sm tokenizer", "spaCy: jieba mode"
# Each of our calls, and the peer that it is measured against.
CALLS = {
    STOCK: None,
    JIEBA_MODE: None,
    "modern cut_many": "ltp",
    "modern cut": "ltp",
    "classical cut_many": "ltp",
    "dictionary cut_many": "rjieba, HMM off",
    "dictionary cut": "rjieba, HMM off",
    "corrector cut_many": "jieba.lcut",
    "corrector cut": "jieba.lcut",
    "bilstm cut_many": "jieba.lcut",
    "jieba_ext.Tokenizer().lcut": "jieba.lcut",
    "jieba.lcut after inject": "jieba.lcut",
    "crf spans_many": "jieba.lcut",
    "hmm spans_many": "jieba.lcut",
    "spaCy: our tokenizer": JIEBA_MODE,
    "spaCy: jieba mode + newword_corrector": STOCK,
    "spaCy: our tokenizer + newword_annotator": JIEBA_MODE,
    "spaCy: our tokenizer + irrelevant_phrase_tagger": JIEBA_MODE,
}
HISTORY, SAMPLE = DATA / "raw" / "songshi.txt", ROOT / "examples" / "corpus.txt"
GOLD, SMALL_GOLD = DATA / "open" / "gsdsimp.train.txt", ROOT / "examples" / "gold.txt"
ONE_LINE, SENTENCES = Path("songshi-as-one-line.txt"), Path("gsdsimp-300-lines.txt")
QUESTIONS, FEW_QUESTIONS = DATA / "irrelevant" / "medical.dev.jsonl", Path("questions-20-lines.jsonl")
# A run that takes longer than this is not repeated.
LONG_SECONDS = 10
# Each command, with {} for its input; its small and its large input; and the peers that do the same job.
FINDERS = ("jionlp", "smoothnlp")
COMMANDS = [
    ("discover {} --method entropy --min-count 5 -o entropy.tsv", SAMPLE, HISTORY, FINDERS),
    ("discover {} --method entropy --min-count 5 -o entropy.tsv", SAMPLE, ONE_LINE, FINDERS),
    ("discover {} --method apriori --min-count 5 -o apriori.tsv", SAMPLE, HISTORY, FINDERS),
    ("discover {} --unit token -o terms.tsv", SAMPLE, TEXTS[1], ()),
    ("discover {} --min-count 5 -o words.tsv", SAMPLE, HISTORY, FINDERS),
    ("export words.tsv {} -o userdict.txt", SAMPLE, HISTORY, ()),
    ("export words.tsv {} --format jieba-main -o jieba.dict", SAMPLE, HISTORY, ()),
    ("adapt {} -o adapted", SAMPLE, TEXTS[1], ()),
    ("segment {} -o cut.txt", SAMPLE, TEXTS[1], ()),
    ("clean {} -o clean.txt", SAMPLE, DATA / "raw" / "reviews.txt", ()),
    ("train crf {} -o trained", SMALL_GOLD, GOLD, ("train_pkuseg",)),
    ("train corrector {} -o trained", SMALL_GOLD, SENTENCES, ()),
    ("train corrector {} -o trained", SMALL_GOLD, GOLD, ("train_pkuseg",)),
    ("train bilstm {} -o trained", SMALL_GOLD, GOLD, ("train_pkuseg",)),
    ("train irrelevant {} -o trained", FEW_QUESTIONS, QUESTIONS, ()),
    ("evaluate segmentation {} --model modern", SMALL_GOLD, GOLD, ()),
]


class Runner:
    def __init__(self, peers_python: str, scratch: Path) -> None:
        self.peers_python, self.scratch = peers_python, scratch

    def run(self, *command: object, cold: bool = False) -> tuple[float, int, str]:
        """Wall seconds, peak MB and output. A cold run has none of its kernels compiled."""
        environment = os.environ | {"SCRATCH": str(self.scratch)}
        if cold:
            environment["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=self.scratch)
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), stdout=out, stderr=errors, cwd=self.scratch, env=environment
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            out.seek(0), errors.seek(0)
            if status:
                sys.exit(f"{command} failed:\n{errors.read()}")
            return seconds, usage.ru_maxrss >> 10, out.read()

    def best(self, *command: object) -> tuple[float, int]:
        first = self.run(*command)[:2]
        return first if first[0] > LONG_SECONDS else min(first, *(self.run(*command)[:2] for _ in range(2)))

    def peer(self, *arguments: object) -> tuple[float, int]:
        return self.run(self.peers_python, ROOT / "benchmarks" / "peers.py", *arguments)[:2]


def time_calls(runner: Runner) -> None:
    runner.peer("train_ltp", GOLD, "ltp")
    runner.run(sys.executable, "-m", "newwords", "train", "bilstm", SMALL_GOLD, "--epochs", 1, "-o", "bilstm")
    speeds = {}
    names = (
        "Call",
        "Against",
        "Cold start s",
        "Warm start s",
        "Short line µs",
        "Headlines M/s",
        "Textbook M/s",
        "Ratio",
    )
    heading(*names, text_columns=2)
    for name, rival in (dict.fromkeys(PEER_CALLS) | CALLS).items():
        command = (
            runner.peers_python if name in PEER_CALLS else sys.executable,
            ROOT / "benchmarks" / "contenders.py",
            name,
        )
        short, *speeds[name] = json.loads(runner.run(*command, *TEXTS)[2])
        cold = f"{runner.run(*command, cold=True)[0]:.1f}" if rival else ""
        ratios = " / ".join(f"{a / b:.1f}" for a, b in zip(speeds[name], speeds[rival], strict=True)) if rival else ""
        figures = [f"{runner.best(*command)[0]:.2f}", f"{short * 1e6:.0f}", *(f"{s / 1e6:.2f}" for s in speeds[name])]
        row(name, rival or "", cold, *figures, ratios)


def time_commands(runner: Runner) -> None:
    (runner.scratch / ONE_LINE).write_text(HISTORY.read_text("utf-8").replace("\n", " "), "utf-8")
    for part, whole, lines in ((SENTENCES, GOLD, 300), (FEW_QUESTIONS, QUESTIONS, 20)):
        (runner.scratch / part).write_text("\n".join(whole.read_text("utf-8").split("\n")[:lines]), "utf-8")
    names = ("Command", "Large input", "Small, cold s", "Small, warm s", "Large, warm s", "Peak MB", "Ratio")
    heading(*names, text_columns=2)
    peers = {}
    for job, source in (("jionlp", HISTORY), ("smoothnlp", HISTORY), ("train_pkuseg", GOLD)):
        peers[job], peak = min(runner.peer(job, source, job, 5) for _ in range(2 if job in FINDERS else 1))
        row(job.replace("_", " "), source.name, "", "", f"{peers[job]:.2f}", peak, "")
    newwords = (sys.executable, "-m", "newwords")
    row("`--help`", "", "", f"{runner.best(*newwords, '--help')[0]:.2f}", "", "", "")
    for template, small, large, rivals in COMMANDS:
        on_small, on_large = ([*newwords, *shlex.split(template.format(shlex.quote(str(p))))] for p in (small, large))
        cold, warm = runner.run(*on_small, cold=True)[0], runner.best(*on_small)[0]
        seconds, peak = runner.best(*on_large)
        ratio = f"{min(peers[rival] for rival in rivals) / seconds:.1f}" if rivals else ""
        name = template.replace(" {}", "").partition(" -o")[0]
        row(f"`{name}`", large.name, f"{cold:.1f}", f"{warm:.2f}", f"{seconds:.2f}", peak, ratio)


def time_review(runner: Runner) -> None:
    few, many = runner.scratch / "few.tsv", runner.scratch / "many.tsv"
    runner.run(sys.executable, "-m", "newwords", "discover", SAMPLE, "-o", few)
    write_candidates(HISTORY, many)
    review_seconds(few, SAMPLE)  # Compiles the kernels.
    heading("Review page", "First list s", "A word's detail ms", "A decision ms")
    for label, words, corpus in (("examples/corpus.txt", few, SAMPLE), ("100,000 words of songshi.txt", many, HISTORY)):
        first_list, *answers = review_seconds(words, corpus)
        row(label, f"{first_list:.2f}", *(f"{seconds * 1000:.0f}" for seconds in answers))


def time_spark(runner: Runner) -> None:
    print(runner.run(sys.executable, ROOT / "benchmarks" / "spark_columns.py", TEXTS[1])[2], end="")


if __name__ == "__main__":
    parts = {"calls": time_calls, "commands": time_commands, "review": time_review, "spark": time_spark}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers_python", help="a Python that has peers-requirements.txt installed")
    parser.add_argument("parts", nargs="*", default=list(parts), help="default: all")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in arguments.parts:
            parts[part](Runner(os.path.abspath(arguments.peers_python), Path(folder)))
