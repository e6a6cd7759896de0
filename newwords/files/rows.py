"""Lines to rows of cells or to JSON values, for corpora and word lists alike."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from newwords.files.decoding import LONGEST_LINE, error_at, excerpt

DELIMITERS = "\t,;|"
HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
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
        if any(map(str.strip, cells)):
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


def json_rows(lines: Iterable[str], name: str) -> Iterator[tuple[int, Any]]:
    """The line number and value of each line that is not blank."""
    for number, line in enumerate(lines, 1):
        if line := line.lstrip("\ufeff").strip():
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                raise error_at(name, number, f"{excerpt(line)} is not JSON: write one whole object a line") from None
