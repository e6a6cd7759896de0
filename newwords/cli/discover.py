import argparse
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import TextIO

from newwords import plugins
from newwords.cli.arguments import add_corpus, add_output, positive
from newwords.discovery.options import CHOICES, DiscoveryOptions
from newwords.discovery.word import Word
from newwords.progress import log


def add_search_arguments(parser: argparse.ArgumentParser) -> None:
    """Those that `adapt` has too."""
    add_corpus(parser)
    models = "auto (default: chosen from the text), modern, classical, or a folder"
    parser.add_argument("--model", metavar="NAME|DIR", help=models)
    parser.add_argument("--min-count", metavar="N", type=positive, help="default: 2, rising with the corpus's size")
    parser.add_argument("--max-len", metavar="N", type=positive, help="the longest word, in units (default: 6)")
    parser.add_argument("--threshold", metavar="P", type=float, help="the lowest score to list")
    parser.add_argument("--known", metavar="FILE", type=Path, action="append", help="more words to leave out")
    decisions = "what was accepted and rejected in review (default: the file beside the word list)"
    parser.add_argument("--decisions", metavar="FILE", type=Path, help=decisions)
    parser.add_argument("--force", action="store_true", help="replace a word list that has been edited")
    running = parser.add_argument_group("where it runs, which never changes what it finds")
    running.add_argument("--engine", metavar="NAME", help="local (default), spark, or a plugin's")
    running.add_argument("--memory", metavar="SIZE", help="beyond this it spills to TMPDIR (default: 2G)")
    running.add_argument("--threads", metavar="N", type=positive, help="default: all cores")
    running.add_argument("--master", metavar="URL", help="Spark's master (default: local[*])")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output(parser)
    parser.add_argument("--format", metavar="NAME", help="tsv (default), jsonl, jieba, pkuseg, or a plugin's")
    parser.add_argument("--method", metavar="NAME", help="auto (default), entropy, apriori, or a plugin's")
    parser.add_argument("--unit", choices=CHOICES["unit"], help="token finds compound terms (default: character)")
    parser.add_argument("--top", metavar="N", type=positive, help="list no more than N")
    parser.add_argument("--all", action="store_true", help="list every candidate, whatever its score")
    older = "an older or general corpus: rank by what is new or rising against it"
    parser.add_argument("--background", metavar="INPUT", type=Path, action="append", help=older)
    add_search_arguments(parser)
    apriori = parser.add_argument_group("apriori")
    apriori.add_argument("--support", metavar="N", type=positive, help="frequent is more than this (default: 5)")
    apriori.add_argument("--low-frequency", metavar="N", type=positive, help="rare is fewer (default: support + 1)")
    apriori.add_argument("--rule", choices=CHOICES["rule"], help="the model's filter (default: strict)")
    own = "do not add the model's own words to the candidates"
    apriori.add_argument("--no-model-words", dest="model_words", action="store_false", help=own)


def discovery_options(arguments: argparse.Namespace) -> DiscoveryOptions:
    given = {field.name: getattr(arguments, field.name, None) for field in fields(DiscoveryOptions)}
    return DiscoveryOptions(**{name: value for name, value in given.items() if value is not None})


def printable(text: str) -> str:
    """A corpus's control characters must not reach the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text))


def write_terminal_table(words: Sequence[Word], stream: TextIO) -> None:
    stream.write(f"{'word':14}{'score':>7}{'count':>8}  {'jieba':18}example\n")
    for word in words:
        example = printable(word.example)
        stream.write(f"{_padded(word.word, 14)}{word.score:7.2f}{word.count:8}  {_padded(word.jieba, 18)}{example}\n")


def run(arguments: argparse.Namespace) -> None:
    from newwords.discovery.discover import listed_words, open_engine
    from newwords.discovery.export import Export, write_export
    from newwords.discovery.mining import Search
    from newwords.files.corpus import Corpus
    from newwords.files.output import open_output
    from newwords.review.decisions import apply_decisions, find_decisions, rejected_words

    options, format = discovery_options(arguments), arguments.format or "tsv"
    plugins.find("exporters", format)
    plugins.find("miners", options.method)
    decisions = find_decisions(arguments.decisions, arguments.output)
    background = Corpus([path for path in arguments.background or () if path.exists()]).paths
    with open_engine(arguments.inputs, options) as engine:
        inputs = [*engine.corpus.paths, *background, *(arguments.known or ()), *filter(None, [decisions])]
        with open_output(arguments.output, inputs=inputs, guarded=True, force=arguments.force) as stream:
            search = Search(engine, options)
            words = apply_decisions(listed_words(search), decisions, None)
            if not arguments.output and not arguments.format and sys.stdout.isatty():
                write_terminal_table(words, stream)
            else:
                export = Export(words, engine.corpus, lambda: search.model, rejected_words(decisions), options.threads)
                write_export(export, format, stream)
    if words:
        log.info("Found %s new %s.", f"{len(words):,}", "terms" if options.unit == "token" else "words")
