import argparse
from pathlib import Path

from newwords import plugins
from newwords.cli.arguments import add_corpus, add_output, add_word_list
from newwords.errors import NewwordsError
from newwords.progress import log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_word_list(parser)
    add_corpus(parser)
    add_output(parser)
    formats = "jieba (default), jieba-main, pkuseg, tsv, jsonl, or a plugin's"
    parser.add_argument("--format", metavar="NAME", default="jieba", help=formats)
    models = "whose cuts the entries aim at: auto (default: chosen from the text), modern, classical, or a folder"
    parser.add_argument("--model", metavar="NAME|DIR", default="auto", help=models)
    decisions = "what was accepted and rejected in review (default: the file beside WORDS)"
    parser.add_argument("--decisions", metavar="FILE", type=Path, help=decisions)
    parser.add_argument("--force", action="store_true", help="replace an output that has been edited")


def run(options: argparse.Namespace) -> None:
    from newwords.discovery.export import Export, write_export
    from newwords.files.corpus import Corpus
    from newwords.files.decoding import STANDARD_STREAM
    from newwords.files.output import open_output
    from newwords.files.wordlist import read_words
    from newwords.review.decisions import apply_decisions, find_decisions, rejected_words
    from newwords.segmenters.choice import check_model, model_for

    plugins.find("exporters", options.format)
    check_model(options.model)
    if options.words == STANDARD_STREAM and STANDARD_STREAM in options.inputs:
        raise NewwordsError("the word list and the corpus cannot both be standard input: give a file for one of them")
    decisions = find_decisions(options.decisions, options.words)
    words = apply_decisions(read_words(options.words, encoding=options.words_encoding), decisions, None)
    with Corpus(options.inputs, column=options.column, encoding=options.encoding) as corpus:
        inputs = [*corpus.paths, options.words, *filter(None, [decisions])]
        with open_output(options.output, inputs=inputs, guarded=True, force=options.force) as stream:
            export = Export(words, corpus, lambda: model_for(options.model, corpus), rejected_words(decisions))
            write_export(export, options.format, stream)
    if options.output not in (None, STANDARD_STREAM) and options.output.is_file():
        lines = options.output.read_bytes().count(b"\n")
        log.info("Wrote %s: %s lines, from a list of %s words.", options.output, f"{lines:,}", f"{len(words):,}")
