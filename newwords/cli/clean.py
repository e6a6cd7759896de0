import argparse
import json

from newwords.cli.arguments import add_corpus, add_output
from newwords.errors import NewwordsError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    add_output(parser)
    models = "a folder from `newwords train irrelevant` (default: the shipped model)"
    parser.add_argument("--model", metavar="NAME|DIR", default="irrelevant", help=models)
    parser.add_argument("--method", choices=["crf", "hmm"], help="default: crf, the more accurate")
    formats = "the cleaned lines (default), or JSON Lines with each text, its spans and its cleaned form"
    parser.add_argument("--format", choices=["text", "jsonl"], default="text", help=formats)


def run(options: argparse.Namespace) -> None:
    from newwords.files.corpus import Corpus
    from newwords.files.output import open_output
    from newwords.irrelevant.cleaning import without_spans
    from newwords.irrelevant.sentences import LONGEST_CLAUSE
    from newwords.irrelevant.tagger import load_tagger
    from newwords.progress import track

    with (
        Corpus(options.inputs, column=options.column, encoding=options.encoding) as corpus,
        open_output(options.output, inputs=corpus.paths) as stream,
    ):
        tagger = load_tagger(options.model, options.method)
        labelled = tagger.labelled(corpus.lines())
        try:
            for text, spans in track(labelled, "cleaning") if options.output else labelled:
                cleaned = without_spans(text, spans)
                if options.format == "jsonl":
                    line = json.dumps({"text": text, "spans": spans, "clean": cleaned}, ensure_ascii=False)
                else:  # A table's cell may hold line breaks, and each row must still give one line.
                    line = " ".join(filter(None, cleaned.replace("\r", "\n").split("\n")))
                stream.write(line + "\n")
        except NewwordsError:
            corpus.blame_line(tagger.spans, longer_than=LONGEST_CLAUSE)
            raise
