import argparse
import json
from pathlib import Path

import newwords
from newwords import evaluation
from newwords.cli.arguments import add_encoding, positive
from newwords.errors import NewwordsError
from newwords.files.gold import raw_text, read_gold, read_sentences, read_spans
from newwords.files.wordlist import read_ranking
from newwords.progress import track

#: The options that only one kind of evaluation takes.
OWN_OPTIONS = {
    "model": "segmentation",
    "train": "segmentation",
    "min_count": "discovery",
    "main": "userdict",
    "no_hmm": "userdict",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", choices=["segmentation", "discovery", "userdict", "spans"], help="what PREDICTED is")
    parser.add_argument("gold", metavar="GOLD", type=Path, help="segmented text; for spans, JSON Lines")
    predicted = "segmented text, a word list with the best first, a jieba dictionary, or JSON Lines"
    parser.add_argument("predicted", metavar="PREDICTED", type=Path, nargs="?", help=predicted)
    parser.add_argument("--model", metavar="NAME|DIR", help="segmentation: score this model, not PREDICTED")
    parser.add_argument("--train", metavar="FILE", type=Path, help="segmentation: the training text, for OOV recall")
    parser.add_argument(
        "--min-count", metavar="N", type=positive, help="discovery: judge words this common (default: 2)"
    )
    parser.add_argument("--main", action="store_true", help="userdict: it replaces jieba's main dictionary")
    parser.add_argument("--no-hmm", action="store_true", help="userdict: turn jieba's HMM off when it is loaded")
    add_encoding(parser)


def run(options: argparse.Namespace) -> None:
    for option, owner in OWN_OPTIONS.items():
        if getattr(options, option) and options.what != owner:
            raise NewwordsError(f"--{option.replace('_', '-')} is only for evaluate {owner}: leave it out")
    if bool(options.predicted) == bool(options.model):
        needed = "either PREDICTED or --model" if options.what == "segmentation" else "PREDICTED"
        raise NewwordsError(f"evaluate {options.what} needs something to score: give {needed}")
    print(json.dumps(_scores(options, options.encoding)))


def _scores(options: argparse.Namespace, encoding: str | None) -> evaluation.Scores:
    if options.what == "spans":
        return evaluation.span_scores(*(read_spans(p, encoding=encoding) for p in (options.gold, options.predicted)))
    gold = read_gold(options.gold, encoding=encoding)
    if options.what == "discovery":
        ranked = read_ranking(options.predicted, encoding=encoding)
        return evaluation.discovery_scores(gold, ranked, options.min_count or 2)
    if options.what == "userdict":
        hmm = not options.no_hmm
        return evaluation.userdict_scores(gold, options.predicted, main=options.main, hmm=hmm, encoding=encoding)
    train = read_gold(options.train, encoding=encoding) if options.train else None
    if options.model:
        cuts = newwords.load(options.model).cut_many(list(map(raw_text, gold)))
        return evaluation.segmentation_scores(gold, track(cuts, "segmenting", len(gold)), train)
    return evaluation.segmentation_scores(gold, read_sentences(options.predicted, encoding=encoding), train)
