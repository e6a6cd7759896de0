"""Lines to rows of cells or to JSON values, for corpora and word lists alike."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from newwords.files.decoding import LONGEST_LINE, error_at, excerpt

DELIMITERS = "\t,;|"
HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
#: Not data: the fence around text pasted from Markdown, and Excel's hint at the delimiter.
WRAPPING = re.compile(r"```\w*|sep=.")
ARRAY_GAP = re.compile(r"\s*,?\s*")
#: The number of the line on which a row starts, and its cells.
Row = tuple[int, list[str]]


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """The rows that are not blank. A quote that is not valid CSV quoting is text, as in TSV written by a script."""
    source = enumerate(lines, 1)
    unread: deque[tuple[int, str]] = deque()

    def take() -> tuple[int, str] | None:
        return unread.popleft() if unread else next(source, None)

    def continued(line: str, taken: list[tuple[int, str]]) -> Iterator[str]:
        yield line + "\n"
        for following in iter(take, None):
            taken.append(following)
            yield following[1] + "\n"

    for number, line in iter(take, None):
        cells = line.split(delimiter)
        if '"' in line:
            taken: list[tuple[int, str]] = []
            if quoted := _quoted_row(continued(line, taken), delimiter):
                cells = quoted
            else:
                unread.extendleft(reversed(taken))
        if any(map(str.strip, cells)) and not WRAPPING.fullmatch(line):
            yield number, cells


def _quoted_row(lines: Iterator[str], delimiter: str) -> list[str] | None:
    # The csv module's limit is one for the whole process, and too small for an article.
    limit = csv.field_size_limit(LONGEST_LINE)
    try:
        return next(csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t"))
    except csv.Error:
        return None
    finally:
        csv.field_size_limit(limit)


def is_json_object(line: str) -> bool:
    try:
        return line.lstrip().startswith("{") and bool(json.loads(line))
    except (ValueError, RecursionError):
        return False


def is_json_comment(line: str) -> bool:
    return not line or line.startswith(("//", "#")) or bool(WRAPPING.fullmatch(line))


def json_rows(lines: Iterable[str], name: str) -> Iterator[tuple[int, Any]]:
    """The line number and value of each line of JSON Lines, or of each item of one JSON array."""
    lines = (line.lstrip("\ufeff").strip() for line in lines)
    is_first = True
    for number, line in enumerate(lines, 1):
        if is_json_comment(line):
            continue
        if is_first and line.startswith("["):
            yield from _array_items(chain([line], lines), name, number)
            return
        is_first = False
        try:
            yield number, json.loads(line)
        except (ValueError, RecursionError):
            raise error_at(name, number, f"{excerpt(line)} is not JSON: write one whole object a line") from None


def _array_items(lines: Iterable[str], name: str, number: int) -> Iterator[tuple[int, Any]]:
    kept, length = [], 0
    for line in lines:
        kept.append(line)
        if (length := length + len(line) + 1) > LONGEST_LINE:
            raise error_at(name, number, f"an array of more than {LONGEST_LINE:,} characters: write one object a line")
    text, decoder, start, end = "\n".join(kept).rstrip(), json.JSONDecoder(), 0, 1
    while True:
        previous, start = start, ARRAY_GAP.match(text, end).end()  # type: ignore[union-attr]
        number += text.count("\n", previous, start)
        if start == len(text) - 1 and text.endswith("]"):
            return
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            raise error_at(name, number, "not a whole JSON array: write one whole object a line") from None
        yield number, value
