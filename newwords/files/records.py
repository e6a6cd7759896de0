"""The texts in one corpus file: its lines, or one column of a table or of JSON Lines."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import itemgetter
from pathlib import PurePath
from typing import IO, Any

from newwords.errors import NewwordsError
from newwords.files.decoding import Decoder, error_at, excerpt, split_lines
from newwords.files.headers import shape_of, split_header
from newwords.files.rows import HAN, is_json_object, json_rows, split_rows
from newwords.progress import log

FORMATS = {".txt": "text", ".csv": "csv", ".tsv": "tsv", ".jsonl": "json", ".ndjson": "json", ".json": "json"}
HEAD_ROWS = 200
SNIFFED_LINES = 5
LINES_IN_A_CELL = 100_000
#: The number of the line on which a text starts, and that text.
Record = tuple[int, str]


def format_of(name: str) -> str | None:
    """The format that a file's name declares."""
    return FORMATS.get(PurePath(name.lower().removesuffix(".gz")).suffix)


def columns_by_file(names: Sequence[str], column: str | None) -> dict[str, str | None]:
    """Among tables, --column is not meant for the text files; without any, it says that they are tables."""
    has_tables = any(format_of(name) not in (None, "text") for name in names)
    return {name: None if has_tables and format_of(name) == "text" else column for name in names}


def ended(text: str) -> str:
    return text + "\n"


class RecordReader:
    """Reads one file from an open binary stream, as often as it is asked to, and makes each remark once."""

    def __init__(self, name: str, *, column: str | None = None, encoding: str | None = None) -> None:
        self.name = name
        self.column = None if column is None else str(column)
        self.decoder = Decoder(name, encoding)
        self._said: set[str] = set()

    def records(self, stream: IO[bytes]) -> Iterator[str]:
        """Each line, blank or not, or the text of each row, which may hold line breaks."""
        return map(itemgetter(1), self.numbered(stream))

    def numbered(self, stream: IO[bytes]) -> Iterator[Record]:
        """The same, each with the number of the line on which it starts."""
        return self.parsed(*self.opened(stream))

    def pieces(self, stream: IO[bytes]) -> Iterator[str]:
        """The same text, every record ended by LF, in pieces for `batched`. Plain text is never split into lines."""
        form, blocks = self.opened(stream)
        if form != "text":
            yield from (ended(text) for _, text in self.parsed(form, blocks))
            return
        block = "\n"
        for block in filter(None, blocks):
            yield block
        if not block.endswith("\n"):
            yield "\n"

    def opened(self, stream: IO[bytes]) -> tuple[str, Iterator[str]]:
        """The form of the file, and its decoded blocks."""
        blocks = self.decoder.blocks(stream)
        head = next(blocks, "")
        form = format_of(self.name)
        if form is None or form == "text":
            *first_lines, rest = head.lstrip().split("\n", SNIFFED_LINES)
            if all(map(is_json_object, filter(str.strip, first_lines))) and (first_lines or rest.startswith('{"')):
                form = "json"
            else:
                form = "text" if self.column is None else "tsv"
        return form, chain([head], blocks)

    def parsed(self, form: str, blocks: Iterator[str]) -> Iterator[Record]:
        lines = split_lines(blocks, self.name)
        if form == "text":
            return enumerate(lines, 1)
        return self._json_texts(lines) if form == "json" else self._table_texts(lines, "," if form == "csv" else "\t")

    def _json_texts(self, lines: Iterator[str]) -> Iterator[Record]:
        rows = json_rows(lines, self.name)
        head = list(islice(rows, HEAD_ROWS))
        columns: dict[str, list[Any]] = {}
        for _, row in head:
            for key, value in row.items() if isinstance(row, dict) else ():
                columns.setdefault(key, []).append(value)
        key = self.chosen_column(columns) if columns else self.column
        for number, row in chain(head, rows):
            if isinstance(row, dict) and key not in row:
                self._say(f"some rows have no {key!r}, and are read as empty", warn=True)
            text = row.get(key) if isinstance(row, dict) else row
            if isinstance(text, list | dict):
                raise error_at(self.name, number, 'expected one object a line with a text, such as {"text": "..."}')
            yield number, "" if text is None else str(text)

    def _table_texts(self, lines: Iterator[str], usual_delimiter: str) -> Iterator[Record]:
        first_lines = list(islice(lines, HEAD_ROWS))
        if sum(line.count('"') for line in first_lines) % 2:  # They end inside a text of many lines.
            for line in islice(lines, LINES_IN_A_CELL):
                first_lines.append(line)
                if line.count('"') % 2:
                    break
        delimiter, width = shape_of(first_lines, usual_delimiter)
        rows = split_rows(chain(first_lines, lines), delimiter)
        head = list(islice(rows, HEAD_ROWS))
        if not head:
            return
        header, head = split_header(head, width, self.column)
        if not head and self.column is None:
            return
        width = max(width, len(header))
        numbers = [str(index + 1) for index in range(width)]
        names = [
            name if name and name not in header[:index] else numbers[index] for index, name in enumerate(header)
        ] + numbers[len(header) :]
        if self.column in numbers and self.column not in names:
            index = numbers.index(self.column)
        else:
            columns = {name: [cells[i] for _, cells in head if i < len(cells)] for i, name in enumerate(names)}
            index = names.index(self.chosen_column(columns))
        for number, cells in chain(head, rows):
            if width == 1:
                yield number, delimiter.join(cells)
            elif any(map(str.strip, cells[width:])):
                raise error_at(self.name, number, f"more than {width} cells: quote a text that holds {delimiter!r}")
            elif index >= len(cells):
                self._say(f"some rows end before column {names[index]!r}, and are read as empty", warn=True)
                yield number, ""
            elif [cell.strip("\ufeff ") for cell in cells] != header:  # Tables joined with `cat` repeat it.
                yield number, cells[index]

    def chosen_column(self, columns: Mapping[str, Sequence[Any]]) -> str:
        """The column that was asked for, or the only one that can be meant. `columns` holds their first values."""
        listed = ", ".join(map(excerpt, islice(columns, 30)))
        wanted = self.column or "text"
        named = [wanted] if wanted in columns else _matching(columns, wanted)
        if self.column is not None:
            if not named:
                raise NewwordsError(f"{self.name} has no column {wanted!r}: give --column one of {listed}")
            return named[0]
        texts = {name: [value for value in values if isinstance(value, str)] for name, values in columns.items()}
        chinese = [name for name, values in texts.items() if any(map(HAN.search, values))]
        for choice in (list(columns), [name for name in named if name in chinese or not chinese], chinese):
            if len(choice) == 1:
                if len(columns) > 1 or not choice[0].isdecimal():
                    self._say(f"reading column {choice[0]!r}")
                return choice[0]
        raise NewwordsError(f"{self.name} has several columns: give --column one of {listed}")

    def _say(self, remark: str, *, warn: bool = False) -> None:
        if remark not in self._said:
            self._said.add(remark)
            (log.warning if warn else log.info)("%s: %s", self.name, remark)


def _matching(names: Iterable[str], wanted: str) -> list[str]:
    return [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
