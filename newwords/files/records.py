"""The texts in one corpus file: its lines, or one column of a table or of JSON Lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import PurePath
from typing import IO, Any

from newwords.errors import NewwordsError
from newwords.files.decoding import Decoder, error_at, excerpt, split_lines
from newwords.files.rows import DELIMITERS, HAN, Row, is_json_object, json_rows, split_rows
from newwords.progress import log

FORMATS = {".txt": "text", ".csv": "csv", ".tsv": "tsv", ".jsonl": "json", ".ndjson": "json", ".json": "json"}
HEAD_ROWS = 200
#: What a cell of a header is not: a number or date, a sentence, or long.
DATA_CELL = re.compile(r"^[-+]?\d[-\d.,:/ ]*$|[，。！？；]|^.{41}", re.DOTALL)
#: Chinese headings that can be told from a short text where a table has one column.
HEADING = re.compile(r".{0,4}(文本|内容|內容|正文|标题|標題|评论|評論|句子|摘要)|问题|問題")


def format_of(name: str) -> str | None:
    """The format that a file's name declares."""
    return FORMATS.get(PurePath(name.lower().removesuffix(".gz")).suffix)


def ended(text: str) -> str:
    return text + "\n"


class RecordReader:
    """Reads one file from an open binary stream, as often as it is asked to, and makes each remark once."""

    def __init__(self, name: str, *, column: str | None = None, encoding: str | None = None) -> None:
        self.name = name
        self.column = None if column is None else str(column)
        self._decoder = Decoder(name, encoding)
        self._said: set[str] = set()

    def records(self, stream: IO[bytes]) -> Iterator[str]:
        """Each line, blank or not, or the text of each row, which may hold line breaks."""
        form, blocks = self._open(stream)
        return self._records(form, blocks)

    def pieces(self, stream: IO[bytes]) -> Iterator[str]:
        """The same text, every record ended by LF, in pieces for `batched`. Plain text is never split into lines."""
        form, blocks = self._open(stream)
        if form != "text":
            yield from map(ended, self._records(form, blocks))
            return
        block = "\n"
        for block in filter(None, blocks):
            yield block
        if not block.endswith("\n"):
            yield "\n"

    def _open(self, stream: IO[bytes]) -> tuple[str, Iterator[str]]:
        blocks = self._decoder.blocks(stream)
        head = next(blocks, "")
        form = format_of(self.name)
        if form is None or (form == "text" and self.column is not None):
            first_line, whole, _ = head.lstrip().partition("\n")
            if is_json_object(first_line) or (not whole and first_line.startswith('{"')):
                form = "json"
            else:
                form = "text" if self.column is None else "tsv"
        return form, chain([head], blocks)

    def _records(self, form: str, blocks: Iterator[str]) -> Iterator[str]:
        lines = split_lines(blocks, self.name)
        if form == "text":
            return lines
        return self._json_texts(lines) if form == "json" else self._table_texts(lines, "," if form == "csv" else "\t")

    def _json_texts(self, lines: Iterator[str]) -> Iterator[str]:
        rows = json_rows(lines, self.name)
        head = list(islice(rows, HEAD_ROWS))
        columns: dict[str, list[Any]] = {}
        for _, row in head:
            for key, value in row.items() if isinstance(row, dict) else ():
                columns.setdefault(key, []).append(value)
        key = self._choose(columns) if columns else self.column
        for number, row in chain(head, rows):
            if isinstance(row, dict) and key not in row:
                self._say(f"some rows have no {key!r}, and are read as empty", warn=True)
            text = row.get(key) if isinstance(row, dict) else row
            if isinstance(text, list | dict):
                raise error_at(self.name, number, 'expected one object a line with a text, such as {"text": "..."}')
            yield "" if text is None else str(text)

    def _table_texts(self, lines: Iterator[str], usual_delimiter: str) -> Iterator[str]:
        first_lines = list(islice(lines, HEAD_ROWS))
        delimiter, width = _shape(first_lines, usual_delimiter)
        rows = split_rows(chain(first_lines, lines), delimiter)
        head = list(islice(rows, HEAD_ROWS))
        if not head:
            return
        header, head = self._split_header(head, width)
        width = max(width, len(header))
        numbers = [str(index + 1) for index in range(width)]
        names = [
            name if name and name not in header[:index] else numbers[index] for index, name in enumerate(header)
        ] + numbers[len(header) :]
        if self.column in numbers and self.column not in names:
            index = numbers.index(self.column)
        else:
            columns = {name: [cells[i] for _, cells in head if i < len(cells)] for i, name in enumerate(names)}
            index = names.index(self._choose(columns))
        for number, cells in chain(head, rows):
            if width == 1:
                yield delimiter.join(cells)
            elif any(map(str.strip, cells[width:])):
                raise error_at(self.name, number, f"more than {width} cells: quote a text that holds {delimiter!r}")
            elif index >= len(cells):
                self._say(f"some rows end before column {names[index]!r}, and are read as empty", warn=True)
                yield ""
            elif [cell.strip("\ufeff ") for cell in cells] != header:  # Tables joined with `cat` repeat it.
                yield cells[index]

    def _split_header(self, head: list[Row], width: int) -> tuple[list[str], list[Row]]:
        """The header, or none, and the rows of data. What stands above a header is a title."""
        wanted = self.column and self.column.strip().casefold()
        rows = [[cell.strip() for cell in cells] for _, cells in head]
        filled = [sum(map(bool, cells)) for cells in rows]
        # A title fills fewer cells than a row does; so may a header, by the one cell above an index.
        full = max(min(2, *filled[-1:]), Counter(filled).most_common(1)[0][0] - 1)
        for index, cells in enumerate(rows):
            named = wanted and not wanted.isdecimal() and wanted in map(str.casefold, cells)
            if named and (filled[index] >= full or len(cells) == width):
                return cells, head[index + 1 :]
        for index, cells in enumerate(rows):
            if filled[index] >= full or (len(cells) == width and not HAN.search("".join(cells))):
                if width == 1 and HAN.search(cells[0]) and not HEADING.fullmatch(cells[0]):
                    break
                if any(map(DATA_CELL.search, cells)):
                    break
                following = rows[index + 1 : index + 2]
                if filled[index] < full and following and not any(map(DATA_CELL.search, following[0])):
                    continue
                return cells, head[index + 1 :]
        return [], head

    def _choose(self, columns: Mapping[str, Sequence[Any]]) -> str:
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


def _shape(lines: list[str], usual_delimiter: str) -> tuple[str, int]:
    """The delimiter that splits most rows into the same number of cells, and that number."""
    best_share, best = 0.5, (usual_delimiter, 1)
    for delimiter in dict.fromkeys(usual_delimiter + DELIMITERS):
        rows = [cells for _, cells in split_rows(lines, delimiter)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if widths:
            width, agreeing = widths.most_common(1)[0]
            share = (agreeing + widths.total()) / 2 / len(rows)
            if share > best_share:
                best_share, best = share, (delimiter, width)
    return best
