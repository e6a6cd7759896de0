import argparse
import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

from newwords.cli.arguments import add_corpus, add_output, positive
from newwords.parallel import available_cores


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    add_output(parser)
    models = "auto (default: chosen from the text), modern, classical, corrector, dictionary, or a folder"
    parser.add_argument("--model", metavar="NAME|DIR", default="auto", help=models)
    for option, where in (("--userdict", "their context allows"), ("--forced", "they occur")):
        taken = f"words to take wherever {where}"
        parser.add_argument(option, metavar="FILE", type=Path, action="append", default=[], help=taken)
    formats = "words between spaces (default), JSON Lines with offsets, or a HanLP Document for each line"
    parser.add_argument("--format", choices=["text", "jsonl", "hanlp"], default="text", help=formats)
    parser.add_argument("--threads", metavar="N", type=positive, default=available_cores(), help="default: all cores")


def _as_text(sentences: Iterable[list[str]]) -> Iterator[str]:
    return (" ".join(" ".join(words).split()) for words in sentences)


def _as_jsonl(sentences: Iterable[list[str]]) -> Iterator[str]:
    for words in sentences:
        offsets = list(pairwise(accumulate(map(len, words), initial=0)))
        yield json.dumps({"text": "".join(words), "words": words, "offsets": offsets}, ensure_ascii=False)


def run(options: argparse.Namespace) -> None:
    from newwords.files.corpus import Corpus
    from newwords.files.output import open_output
    from newwords.progress import track
    from newwords.segmenters.choice import model_for

    with Corpus(options.inputs, column=options.column, encoding=options.encoding) as corpus:
        inputs = [*corpus.paths, *options.userdict, *options.forced]
        with open_output(options.output, inputs=inputs) as stream:
            segmenter = model_for(options.model, corpus)
            segmenter.threads = options.threads
            for path in options.userdict:
                segmenter.add_words(path)
            for path in options.forced:
                segmenter.add_words(path, force=True)
            sentences = segmenter.cut_many(corpus.lines())
            if options.format == "hanlp":
                from newwords.hanlp import document_lines

                lines = document_lines(sentences, segmenter)
            else:
                lines = _as_text(sentences) if options.format == "text" else _as_jsonl(sentences)
            for line in track(lines, "segmenting") if options.output else lines:
                stream.write(line + "\n")
