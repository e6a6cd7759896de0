"""Arguments that several commands share."""

import argparse
from pathlib import Path


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number of 1 or more")
    return int(value)


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", help="the input's encoding, such as gbk (default: detected)")


def add_corpus(parser: argparse.ArgumentParser) -> None:
    formats = "text, CSV, TSV or JSON Lines, plain or gzip"
    parser.add_argument("inputs", metavar="INPUT", nargs="+", type=Path, help=f"files, folders or -; {formats}")
    parser.add_argument("--column", help="the column or key that holds the text")
    add_encoding(parser)


def add_word_list(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="WORDS", type=Path, help="a discovered list, edited or not, or your own")
    parser.add_argument("--words-encoding", metavar="ENCODING", help="the word list's (default: detected)")


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="default: standard output")
