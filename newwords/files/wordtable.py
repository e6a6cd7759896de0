"""Our own word list, as TSV or JSON Lines: written safely for a spreadsheet, and read back after one has saved it."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, filterfalse, islice
from typing import Any, TextIO

from newwords.discovery.word import Word
from newwords.errors import NewwordsError
from newwords.files.decoding import error_at, excerpt
from newwords.files.rows import DELIMITERS, Row, is_json_comment, json_rows, split_rows
from newwords.progress import log

#: Written only for a list in which some word has them.
OPTIONAL_COLUMNS = ("accepted", "frequency", "tag")
COLUMNS = {"word", "score", "count", "kind", "jieba", "example", *OPTIONAL_COLUMNS}
OTHER_HEADINGS = {
    **dict.fromkeys(["词", "词语", "词汇", "词条", "新词", "詞", "詞語", "詞彙", "詞條", "新詞"], "word"),
    **dict.fromkeys(["freq", "词频", "詞頻"], "frequency"),
    **dict.fromkeys(["pos", "词性", "詞性"], "tag"),
}
MAYBE_HEADER = re.compile("word|词|詞", re.IGNORECASE)
#: What a spreadsheet would run, or turn into a number or date; and the same behind apostrophes, so that ours is undone.
NOT_TEXT = re.compile(r"'*(?:\s*[-=+@＝＋－＠]|[\t\r]|(?:\d[-\d.,:/%e年月日时分秒 ]*|true|false)\Z)", re.IGNORECASE)
NEEDS_QUOTES = re.compile('[\t\n\r",;]')
JSON_START = re.compile(r'(\[\s*\{?|\{)\s*"')
TOTALS = ("total", "grand total", "sum", "合计", "总计", "汇总", "合計", "總計")
#: The tags of jieba and pkuseg, then of the Chinese Treebank and Universal Dependencies.
COMMON_TAG = re.compile(
    r"[a-z]|[abdmnrtuvz]g|a[dn]|df|mq|n[hilrstwxz]|nr(?:t|fg|\d)|r[rz]|u[djlvz]|v[dinqx]|eng"
    r"|N[NRTZS]|V[VACEN]|JJ|AD[JPV]?|NOUN|PROPN|VERB|PER|LOC|ORG"
)
#: A Chinese word followed by what looks like its frequency or tag.
RUN_ON_FIELD = re.compile(rf"[^\0-\x7f][A-Za-z0-9]*+[\s,;，]++(?:[-+]?\d[\d.e]*+|{COMMON_TAG.pattern})(?:[\s,;，]|$)")
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
#: A row's line number, and its cells by column.
Record = tuple[int, dict[str, Any]]


def write_tsv(words: Sequence[Word], stream: TextIO) -> None:
    """A header, then a row for each word."""
    names = list(dict.fromkeys(name for word in words for name in word.evidence))
    optional = [name for name in OPTIONAL_COLUMNS if any(getattr(word, name) for word in words)]
    columns: list[tuple[str, Iterable[str]]] = [
        ("word", (_cell(word.word) for word in words)),
        ("score", (f"{word.score:.6g}" for word in words)),
        ("count", (str(word.count) for word in words)),
        ("kind", (word.kind for word in words)),
        *((name, _figures(words, name)) for name in names),
        ("jieba", (_cell(word.jieba) for word in words)),
        ("example", (_cell(word.example) for word in words)),
        *((name, [_optional_cell(getattr(word, name)) for word in words]) for name in optional),
    ]
    stream.write("\t".join(_cell(name) for name, _ in columns) + "\n")
    stream.writelines("\t".join(row) + "\n" for row in zip(*(cells for _, cells in columns), strict=True))


def write_jsonl(words: Iterable[Word], stream: TextIO) -> None:
    """An object for each word, with its evidence in an object of its own."""
    encode = json.JSONEncoder(ensure_ascii=False, default=lambda number: number.item()).encode  # NumPy's numbers.
    for word in words:
        row = {"word": word.word, "score": word.score, "count": word.count, "kind": word.kind}
        row |= {"evidence": word.evidence, "jieba": word.jieba, "example": word.example}
        row |= {name: value for name in OPTIONAL_COLUMNS if (value := getattr(word, name))}
        stream.write(encode(row) + "\n")


def _figures(words: Sequence[Word], name: str) -> Iterable[str]:
    return (f"{word.evidence[name]:.6g}" if name in word.evidence else "" for word in words)


def _optional_cell(value: bool | int | str | None) -> str:
    if isinstance(value, str):
        return _cell(value)
    return "yes" if value is True else str(value or "")


def _cell(text: str) -> str:
    if NOT_TEXT.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text


def unguarded(cell: str) -> str:
    """The text of a cell, without the apostrophe that kept it text."""
    return cell[1:] if cell.startswith("'") and NOT_TEXT.match(cell) else cell


def parse_number(value: Any, *, whole: bool = False) -> float | None:
    """A finite number as any locale writes it, or None. Where it should be `whole`, 1.234 and 1,234 are thousands."""
    if not isinstance(value, str):
        return _finite(value)
    if not (whole and "." in value) and (plain := _finite(value)) is not None:
        return plain
    value = re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", value)).replace("−", "-")
    if value[:1] + value[-1:] == "()" or value.endswith("-"):  # Negative, as accountants write it.
        value = "-" + value.strip("()-")
    if value.endswith("%") and value.count("%") == 1 and not whole:
        percent = parse_number(value[:-1])
        return None if percent is None else percent / 100
    if GROUPED.fullmatch(value) and (whole or value.count(",") + value.count(".") > 1):
        return _finite(value.replace(",", "").replace(".", ""))
    if value.rfind(",") > value.rfind("."):
        return _finite(value.replace(".", "").replace(",", "."))
    return _finite(value.replace(",", ""))


def _finite(value: Any) -> float | None:
    try:
        number = float(value)
    except (ValueError, TypeError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def parse_frequency(value: Any) -> int:
    number = parse_number(value, whole=True)
    if number is None or number <= 0:
        raise NewwordsError(f"the frequency {value!r:.40} is not a number above 0: correct it, or remove the entry")
    return max(1, round(number))


def parse_table(lines: Sequence[str], name: str) -> list[Word] | None:
    """The words of JSON Lines, or of a table with a header; None if `lines` are neither."""
    if JSON_START.match("".join(islice(filterfalse(is_json_comment, map(str.strip, lines)), 3))):
        records: Iterable[Record] = ((number, _flattened(row)) for number, row in json_rows(lines, name))
    elif found := _find_header(lines):
        records = _table_records(lines, name, *found)
    else:
        return None
    words = []
    for number, record in records:
        try:
            words.append(_word(record))
        except NewwordsError as error:
            raise error_at(name, number, str(error)) from None
    return without_total(words, name)


def without_total(words: list[Word], name: str) -> list[Word]:
    """`words` without a last row in which a spreadsheet adds up the others."""
    if len(words) > 2 and words[-1].word.casefold() in TOTALS:
        *counts, total = (word.count or word.frequency or 0 for word in words)
        if total == sum(counts) > 0:
            log.info("%s: skipping the total in the last row", name)
            return words[:-1]
    return words


def _flattened(row: Any) -> dict[str, Any]:
    if not isinstance(row, dict):
        return {"word": row}
    evidence = row.get("evidence")
    return (evidence if isinstance(evidence, dict) else {}) | {_column(key): value for key, value in row.items()}


def _column(heading: str) -> str:
    name = unguarded(heading.strip())
    folded = name.casefold()
    return folded if folded in COLUMNS else OTHER_HEADINGS.get(folded, name)


def _find_header(lines: Sequence[str]) -> tuple[str, int, list[str]] | None:
    """The delimiter, line number and columns of the header, which may be under a title, or sorted among the rows."""
    for number, line in enumerate(lines, 1):
        if MAYBE_HEADER.search(line):
            for delimiter in DELIMITERS:
                for _, cells in split_rows([line], delimiter):
                    columns = list(map(_column, cells))
                    if "word" in columns and len(COLUMNS.intersection(columns)) > 1:
                        return delimiter, number, columns
    # A table of the words and the user's own columns, or of the words alone, has its header first.
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(DELIMITERS + " "))
    for number, line in islice(filled, 1):
        if match := re.fullmatch(r'(?ai)(?:word|"word")(?:([\t,;])(?!\d|[a-z]{1,2}$).*)?', line.strip(" ")):
            delimiter = match[1] or "\t"
            return delimiter, number, ["word", *map(_column, next(split_rows([line], delimiter))[1][1:])]
    return None


def _table_records(
    lines: Sequence[str], name: str, delimiter: str, header_line: int, columns: list[str]
) -> Iterator[Record]:
    if columns.count("word") > 1:
        raise error_at(name, header_line, "two columns are headed word: rename or remove one")
    rows = split_rows(lines, delimiter)
    title = []
    while (first := next(rows, None)) and first[0] < header_line and not _has_figures(first, columns):
        title.append(first)
    if first is None:
        raise error_at(name, header_line, "the header is inside a quote that opens above it: remove that quote")
    if title:
        log.info("%s: skipping the title above line %d", name, first[0])
    position = columns.index("word")
    for number, cells in chain([first], rows):
        record = dict(zip(columns, cells, strict=False))
        if _column(record.get("word", "")) == "word" and list(map(_column, cells)) == columns:
            continue
        if any(map(str.strip, cells[len(columns) :])):
            raise error_at(name, number, f"more cells than the header has: quote a cell that holds {delimiter!r}")
        if len(cells) == 1 and cells[0].startswith("# "):
            continue
        if len(cells) == 1 and position:  # A word that the user typed on a line of its own.
            record = {"word": cells[0]}
        for column in ("word", "jieba", "example", "tag"):
            if column in record:
                record[column] = unguarded(record[column].strip() if column == "word" else record[column])
        if len(cells) == 1 < len(columns) and RUN_ON_FIELD.search(record["word"]):
            raise error_at(name, number, f"{excerpt(cells[0])} is one cell: separate the cells with {delimiter!r}")
        yield number, record


def _has_figures(row: Row, columns: list[str]) -> bool:
    record = dict(zip(columns, row[1], strict=False))
    figures = [record.get(column) for column in ("score", "count", "frequency") if column in columns]
    return bool(figures and record.get("word")) and all(parse_number(figure) is not None for figure in figures)


def _word(record: Mapping[str, Any]) -> Word:
    given = {name: value for name, value in record.items() if value is not None and str(value).strip()}
    if not isinstance(given.get("word"), str):
        raise NewwordsError("the row has no word: fill it in, or remove the row")
    word = Word(given["word"].strip(), accepted="score" not in given)
    for name, value in given.items():
        if name not in COLUMNS:
            if name and (figure := parse_number(value)) is not None:
                word.evidence[name] = figure
        elif name in ("score", "count"):
            number = parse_number(value, whole=name == "count")
            if number is None or (name == "count" and (number < 0 or number % 1)):
                raise NewwordsError(f"{value!r:.40} is not a {name}: give a number, or leave the cell empty")
            setattr(word, name, int(number) if name == "count" else number)
        elif name in ("jieba", "example"):
            setattr(word, name, str(value))
        elif name == "kind":
            word.kind = str(value).strip().lower()
            if word.kind not in ("word", "term"):
                raise NewwordsError(f"{value!r:.40} is not a kind: give word or term")
        elif name == "tag":
            word.tag = str(value).strip()
        elif name == "frequency":
            word.frequency = parse_frequency(value)
        elif name == "accepted" and value is not False:
            if str(value).strip().lower() not in ("yes", "y", "true", "1", "是"):
                raise NewwordsError(f"accepted is {value!r:.40}: give yes, leave the cell empty, or remove the row")
            word.accepted = True
    return word
