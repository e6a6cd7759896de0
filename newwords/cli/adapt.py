import argparse
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from newwords.cli.discover import add_search_arguments, discovery_options, printable

if TYPE_CHECKING:
    from newwords.discovery.adapt import Adaptation

EXAMPLES, MARGIN = 5, 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True)
    parser.add_argument("--words", metavar="FILE", type=Path, help="your own word list, to add to what is found")
    parser.add_argument("--gold", metavar="FILE", type=Path, help="segmented text, to report F1 before and after")
    add_search_arguments(parser)


def _around_first_change(before: list[str], after: list[str]) -> list[str]:
    old, new = (set(accumulate(map(len, words))) for words in (before, after))
    change = min(old ^ new)
    start = max((cut for cut in old & new if cut <= change - MARGIN), default=0)
    end = min((cut for cut in old & new if cut >= change + MARGIN), default=max(old))
    text = printable("".join(before))
    return ["".join(text[i] + "/" * (i + 1 in cuts) for i in range(start, end)).rstrip("/") for cuts in (old, new)]


def _summary(result: "Adaptation", folder: Path) -> Iterator[str]:
    yield f"Wrote {folder}: a model, {len(result.words):,} words, and dictionaries for jieba."
    yield f"{len(result.changes):,} of {result.compared:,} lines compared are now cut differently."
    for before, after in result.changes[:EXAMPLES]:
        yield "  before: {}\n  after:  {}".format(*_around_first_change(before, after))


def _scores(result: "Adaptation", gold: list[list[str]], folder: Path) -> Iterator[str]:
    from newwords.evaluation import segmentation_scores, userdict_scores
    from newwords.files.gold import raw_text

    texts = [raw_text(words) for words in gold]
    before, after = (
        segmentation_scores(gold, [" ".join(words).split() for words in model.cut_many(texts)])["f1"]
        for model in (result.before, result.after)
    )
    yield f"F1 of the model: {before:.2f} before, {after:.2f} after"
    for name in ("userdict.txt", "jieba.dict"):
        scores = userdict_scores(gold, folder / name, main=name == "jieba.dict")
        yield f"F1 of jieba: {scores['before']:.2f} before, {scores['after']:.2f} with {name}"


def run(arguments: argparse.Namespace) -> None:
    from newwords.discovery.adapt import adapt_with
    from newwords.files.gold import read_gold
    from newwords.files.output import open_output

    gold = read_gold(arguments.gold) if arguments.gold else None
    options, words = discovery_options(arguments), arguments.words or ()
    result = adapt_with(arguments.inputs, arguments.output, options, words, arguments.decisions, arguments.force)
    with open_output(None) as stream:  # UTF-8, whatever the locale.
        print(*_summary(result, arguments.output), sep="\n", file=stream, flush=True)
        if gold:
            print(*_scores(result, gold, arguments.output), sep="\n", file=stream)
