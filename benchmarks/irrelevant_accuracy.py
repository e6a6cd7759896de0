"""Print the tables of docs/irrelevant.md: how well a model finds irrelevant phrases, and how much content it harms."""

import argparse
import re
from collections.abc import Iterable
from pathlib import Path

from common import heading, row

from newwords.evaluation import span_scores
from newwords.files.gold import read_spans
from newwords.irrelevant.tagger import METHODS, Tagger
from newwords.store import StoredModel
from newwords_training.irrelevant import Example, score_tagger, with_hmm

SETS = ("medical", "written")


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    heading(*header)
    for cells in rows:
        row(*cells)


def by_list(train: list[Example], texts: list[str]) -> list[Example]:
    """The baseline: every occurrence of a phrase of the training files, longest first."""
    phrases = sorted({text[start:end] for text, spans in train for start, end in spans}, key=len, reverse=True)
    pattern = re.compile(f"(?:{'|'.join(map(re.escape, phrases))})+")
    return [(text, [found.span() for found in pattern.finditer(text)]) for text in texts]


def altered(labelled: list[Example]) -> str:
    count = sum(bool(spans) for _, spans in labelled)
    return f"{count:,} of {len(labelled):,} ({count / len(labelled):.2%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--model", default="irrelevant")
    options = parser.parse_args()
    model, folder = StoredModel.read(options.model), options.data / "irrelevant"
    train = [example for name in SETS for example in read_spans(folder / f"{name}.train.jsonl")]
    dev = {f"{name}.dev": read_spans(folder / f"{name}.dev.jsonl") for name in SETS}
    methods = {method: Tagger(model, method).labelled for method in METHODS}
    methods["list of training phrases"] = lambda texts: by_list(train, texts)

    def scores(label, gold: list[Example]) -> str:
        found = span_scores(gold, list(label([text for text, _ in gold])))
        return f"{found['f1']:.1f} ({found['p']:.1f}, {found['r']:.1f})"

    print_table(
        ["Method", *dev], ([name, *(scores(label, g) for g in dev.values())] for name, label in methods.items())
    )

    plain = {name: [text for text, spans in gold if not spans] for name, gold in dev.items()}
    plain["statutes"] = (options.data / "raw" / "law.txt").read_text("utf-8").splitlines()
    rows = ([method, *(altered(list(methods[method](texts))) for texts in plain.values())] for method in METHODS)
    print_table(["Method", *plain], rows)

    variants = (
        [str(order), "word" if word_only else "word, part of speech, position"]
        + [f"{score_tagger(with_hmm(model, order, word_only), gold, 'hmm'):.1f}" for gold in dev.values()]
        for order in (1, 2)
        for word_only in (True, False)
    )
    print_table(["Order", "Observations", *dev], variants)


if __name__ == "__main__":
    main()
