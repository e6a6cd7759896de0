import argparse
from dataclasses import fields
from pathlib import Path

from newwords import plugins
from newwords.cli.arguments import add_encoding, positive
from newwords.training import TrainingOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", metavar="KIND", help="crf, bilstm, corrector, irrelevant, or a plugin's")
    parser.add_argument("gold", metavar="GOLD", type=Path, help="segmented text; for irrelevant, JSON Lines of spans")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True)
    parser.add_argument("--dev", metavar="FILE", type=Path, help="for early stopping (default: a tenth of GOLD)")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--base", metavar="NAME|DIR", help="the model to start from (default: the shipped one)")
    start.add_argument("--from-scratch", action="store_true")
    parser.add_argument("--raw", metavar="INPUT", type=Path, nargs="+", default=(), help="text for clusters or vectors")
    parser.add_argument("--epochs", metavar="N", type=positive, help="at most this many passes")
    parser.add_argument("--seed", metavar="N", type=int, default=0)
    add_encoding(parser)
    kinds = parser.add_argument_group("for one kind")
    families = ["kmeans", "brown", "dictionary"]
    kinds.add_argument("--without", nargs="+", choices=families, default=(), help="crf: features to leave out")
    stages = "characters, dictionary, jieba, a model, or a file of your segmenter's output for GOLD"
    kinds.add_argument("--first-stage", metavar="NAME|FILE", help=f"corrector: {stages} (default: a mixture)")
    kinds.add_argument("--order", type=int, choices=[1, 2], default=2, help="irrelevant: the HMM's order")
    kinds.add_argument("--word-only", action="store_true", help="irrelevant: the HMM sees only the word")


def run(options: argparse.Namespace) -> None:
    chosen = {field.name: getattr(options, field.name) for field in fields(TrainingOptions)}
    plugins.find("trainers", options.kind)(TrainingOptions(**chosen))
