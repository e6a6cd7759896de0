"""Whole jobs done by the rival tools. Runs in their environment: peers.py JOB INPUT OUTPUT [MIN_COUNT]."""

import sys
import tempfile
from pathlib import Path

LONGEST_WORD = 6


def smoothnlp(lines: list[str], output: Path, min_count: int) -> None:
    from smoothnlp.algorithm.phrase import extract_phrase

    words = extract_phrase(lines, top_k=sys.maxsize, max_n=LONGEST_WORD, min_freq=min_count)
    output.write_text("\n".join(words), "utf-8")


def jionlp(lines: list[str], output: Path, min_count: int) -> None:
    from jionlp import new_word

    with tempfile.TemporaryDirectory() as folder:
        # It would read a line that is only a number as JSON, and fail. Its minimum is exclusive.
        text = Path(folder, "text")
        text.write_text("。\n".join([*lines, ""]), "utf-8")
        output.write_text("\n".join(new_word.new_word_discovery(str(text), min_freq=min_count - 1)), "utf-8")


def train_pkuseg(lines: list[str], output: Path, _: int) -> None:
    import spacy_pkuseg

    output.mkdir(exist_ok=True)
    for name, part in (("train", lines), ("dev", lines[:50])):
        (output / name).write_text("\n".join(part), "utf-8")
    spacy_pkuseg.train(str(output / "train"), str(output / "dev"), str(output), train_iter=20)


def train_ltp(lines: list[str], output: Path, _: int) -> None:
    from ltp_extension.perceptron import CWSTrainer

    output.mkdir(exist_ok=True)
    (output / "train").write_text("\n".join(lines), "utf-8")
    trainer = CWSTrainer()
    trainer.epoch, trainer.eval_threads = 10, 1
    trainer.load_train_data(str(output / "train"))
    trainer.train().save(str(output / "cws.bin"))


if __name__ == "__main__":
    job, source, target, *rest = sys.argv[1:]
    text = [line for line in Path(source).read_text("utf-8").split("\n") if line.strip()]
    globals()[job](text, Path(target), int(rest[0]) if rest else 2)
