"""The shape of a corpus table, from its first rows: its delimiter, and which row, if any, is the header."""

import re
from collections import Counter

from newwords.files.rows import DELIMITERS, HAN, Row, split_rows

#: What a heading is not: a number or date, a sentence, or long.
DATA_CELL = re.compile(rf"^[-+]?\d[-\d.,:/ ]*$|[，。！？；]|^.{{41}}|{HAN.pattern}{{11}}", re.DOTALL)
#: Headings that can be told from a short text without help from other columns.
HEADING = re.compile(
    r".{0,4}(文本|内容|內容|正文|标题|標題|评论|評論|句子|摘要)|问题|問題"
    r"|\w*(text|content|review|comment|sentence|body|title|question)s?",
    re.ASCII | re.IGNORECASE,
)
TITLE_ROWS = 20


def shape_of(lines: list[str], usual_delimiter: str) -> tuple[str, int]:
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


def split_header(head: list[Row], width: int, column: str | None) -> tuple[list[str], list[Row]]:
    """The header, empty if there is none, and the rows of data. What stands above a header is a title."""
    rows = [[cell.strip() for cell in cells] for _, cells in head]
    index = _lone_heading(head, column) if width == 1 else _header_row(rows, width, column)
    return ([], head) if index is None else (rows[index], head[index + 1 :])


def _lone_heading(head: list[Row], column: str | None) -> int | None:
    """In a table of one column, a title ends at a blank line or starts with #."""
    for index, (number, cells) in enumerate(head[:TITLE_ROWS]):
        cell = cells[0].strip()
        follows_title = index == 0 or number > head[index - 1][0] + 1 or head[index - 1][1][0].startswith("#")
        if len(cells) == 1 and (_is_named(cell, column) or (follows_title and HEADING.fullmatch(cell))):
            return index
    return 0 if re.fullmatch(r"[A-Za-z_]\w*", ",".join(head[0][1]).strip(), re.ASCII) else None


def _header_row(rows: list[list[str]], width: int, column: str | None) -> int | None:
    filled = [sum(map(bool, cells)) for cells in rows]
    # A title fills fewer cells than a row does; so may a header, by the one cell above an index.
    enough = max(2, Counter(filled).most_common(1)[0][0] - 1)
    full = [
        index for index, cells in enumerate(rows) if filled[index] >= enough or (len(cells) == width and not cells[0])
    ]
    if not full:
        return 0 if _could_be_header(rows, 0) else None
    for index in full[:TITLE_ROWS]:
        if any(_is_named(cell, column) for cell in rows[index]) and (index == full[0] or _could_be_header(rows, index)):
            return index
    # Lines such as "Source, a survey" stand above a header that fills more cells.
    first = next((index for index in full[:TITLE_ROWS] if len(rows[index]) >= width), full[0])
    if column and column.isdecimal():
        cell = "".join(rows[first][int(column) - 1 : int(column)])
        if HAN.search(cell) and not HEADING.fullmatch(cell):
            return None
    return first if _could_be_header(rows, first) else None


def _is_named(cell: str, column: str | None) -> bool:
    return column is not None and not column.isdecimal() and cell.casefold() == column.strip().casefold()


def _could_be_header(rows: list[list[str]], index: int) -> bool:
    """No cell looks like data, or comes again further down its column as a label would."""
    cells = rows[index]
    below = {place for row in rows[index + 1 :] if row != cells for place in enumerate(row)}
    return not any(DATA_CELL.search(cell) or (cell and (i, cell) in below) for i, cell in enumerate(cells))
