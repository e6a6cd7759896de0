"""Word lists: jieba's, pkuseg's, one word a line, or our own table."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, starmap
from pathlib import Path
from typing import Any

from newwords.discovery.word import Word
from newwords.errors import NewwordsError
from newwords.files.decoding import error_at, excerpt, name_of, read_lines
from newwords.files.rows import HAN, WRAPPING, split_rows
from newwords.files.wordtable import COMMON_TAG, RUN_ON_FIELD, parse_frequency, parse_table, unguarded, without_total
from newwords.progress import log

LONGEST_ENTRY = 200
NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?")
TAG = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
#: A row that a spreadsheet saved with commas or semicolons: a word, then nothing but figures, tags and empty cells.
SAVED_ROW = re.compile(r'(?:"(?:[^"]|"")*"|[^,;，]+)([,;，])(?:\1|[-+\w. "])*', re.ASCII)
#: A quote that never closes, or a frequency after an empty cell.
BROKEN_ROW = re.compile(r'"[^"\s][^"]*$|[\t,;]\d+(?:[\t,;]+[a-z]*)?$')
GROUPING_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}$|\d{3}[\s'’])")
#: A line's number, its fields, and whether something surer than a space separates them.
Fields = tuple[int, tuple[str, ...], bool]
FIX = "write the word, then any frequency and tag; put a word that has spaces in double quotes"


def read_words(path: Path, *, encoding: str | None = None) -> list[Word]:
    """The entries of a word list, in order."""
    return parse_words(read_lines(path, encoding), name_of(path))


def read_ranking(path: Path, *, encoding: str | None = None) -> list[str]:
    """The words of our own table, or the first field of each line of another tool's, whatever figures follow it."""
    lines = read_lines(path, encoding)
    table = parse_table(lines, name_of(path))
    if table is not None:
        return [word.word for word in table]
    return [fields[0] for _, fields, _ in _rows(lines)]


def parse_words(lines: Iterable[str] | Iterable[bytes], name: str = "the word list") -> list[Word]:
    """As `read_words`, for an open file or a list of lines. Errors call it `name`."""
    texts = [_text(line, name, number) for number, line in enumerate(lines, 1)]
    table = parse_table(texts, name)
    if table is not None:
        return table
    rows = _without_title(list(_rows(texts)), name)
    has_frequencies, has_tags = _habits([fields for _, fields, separated in rows if not separated])
    words = []
    for number, fields, separated in rows:
        try:
            line = texts[number - 1]
            if BROKEN_ROW.match(line) or not fields[0]:
                raise NewwordsError(f"{excerpt(line)} has no whole word: {FIX}")
            if not separated and len(fields) > 1:
                fields = _word_and_rest(line, fields, has_frequencies, has_tags)
            # With its frequency in the next cell, the number in 小米 14 can only be part of the word.
            is_name = separated and NUMBER.fullmatch(fields[0].split()[-1]) and _has_number(fields[1:])
            if RUN_ON_FIELD.search(fields[0]) and not is_name and not line.startswith('"'):
                raise _unclear(line)
            words.append(_entry(fields))
        except NewwordsError as error:
            raise error_at(name, number, str(error)) from None
    return without_total(words, name)


def _habits(spaced: list[tuple[str, ...]]) -> tuple[bool, bool]:
    """Whether a list gives frequencies after a space, and whether tags. That settles `iPhone 15` and `微信 app`."""
    has_frequencies = any(
        _has_number(fields[1:]) and (not fields[-2].isascii() or COMMON_TAG.fullmatch(fields[-1])) for fields in spaced
    ) or all(_has_number(fields[1:]) for fields in spaced)
    has_tags = has_frequencies or any(len(fields) > 1 and COMMON_TAG.fullmatch(fields[-1]) for fields in spaced)
    return has_frequencies, has_tags


def _without_title(rows: list[Fields], name: str) -> list[Fields]:
    """A table with no header has a title if a few lines of one cell stand above a blank one, and nowhere else."""
    count = sum(not separated or len(fields) == 1 for _, fields, separated in rows)
    table = rows[count:]
    if not 0 < count <= 3 or len(table) < 3 or table[0][0] == rows[count - 1][0] + 1:
        return rows
    if not all(separated and _has_number(fields[1:]) for _, fields, separated in table):
        return rows
    log.warning("%s: skipping the title above line %d; if it is a word, remove the blank line", name, table[0][0])
    return table


def as_words(source: Path | Iterable[str | Word | tuple]) -> list[Word]:
    """The words of a file, or of strings, `Word`s and (word, frequency[, tag]) tuples. A string is a word as it is."""
    if isinstance(source, os.PathLike):
        return read_words(Path(source))
    if isinstance(source, str | bytes) or not isinstance(source, Iterable):
        kind = type(source).__name__
        raise NewwordsError(f"words cannot be a bare {kind}: give Path(name) for a file, or a list such as [word]")
    if hasattr(source, "readline"):
        return parse_words(source, str(getattr(source, "name", "the word list")))  # type: ignore[arg-type]
    return [_as_word(item) for item in (source.items() if isinstance(source, Mapping) else source)]


def _as_word(item: Any) -> Word:
    if isinstance(item, Word):
        return item
    fields = list(item) if isinstance(item, tuple | list) else [item]
    if not fields or not isinstance(fields[0], str) or not fields[0].strip():
        raise NewwordsError(f"{item!r:.40} is not a word: give a string, a Word, or (word, frequency, tag)")
    return _entry([fields[0].strip(), *(str(field) for field in fields[1:] if field not in (None, ""))])


def _text(line: Any, name: str, number: int) -> str:
    try:
        text = line.decode("utf-8") if isinstance(line, bytes) else line
    except UnicodeDecodeError:
        raise error_at(name, number, "not UTF-8: give the file's Path, and its encoding is detected") from None
    if not isinstance(text, str) or "\0" in text:
        raise error_at(name, number, f"{line!r:.40} is not text: remove it")
    return text.lstrip("\ufeff").rstrip("\r\n")  # Files joined with `cat` have byte order marks further down.


def _rows(lines: Iterable[str]) -> Iterator[Fields]:
    for number, line in enumerate(lines, 1):
        fields, separated = _fields(line)
        if fields:
            yield number, tuple(fields), separated


def _fields(line: str) -> tuple[list[str], bool]:
    """The fields of a line, none if it holds no entry, and whether something surer than a space separates them."""
    bare = line.strip()
    if not bare or bare.startswith("# ") or WRAPPING.fullmatch(bare) or (len(bare) > 1 and not bare.strip(",;")):
        return [], False
    if len(bare) > 4 * LONGEST_ENTRY:
        return [bare], True
    if "\t" in bare:
        delimiter = "\t"
    elif match := SAVED_ROW.fullmatch(bare):
        delimiter = match[1]
    elif len(bare) > 2 and bare.startswith('"'):
        delimiter = " "
    else:
        return bare.split(), False
    cells = [cell.strip() for _, row in split_rows([bare], delimiter) for cell in row if cell.strip()]
    if delimiter in ",;，" and not _is_saved_row(cells):
        return bare.split(), False
    if delimiter == " " and cells and cells[0].startswith('"') and not bare.startswith('"""'):
        return bare.split(), False
    return [unguarded(cell).strip() for cell in cells[:1]] + [GROUPING_SPACE.sub("", cell) for cell in cells[1:]], True


def _has_number(fields: Sequence[str]) -> bool:
    return any(map(NUMBER.fullmatch, fields))


def _is_saved_row(cells: list[str]) -> bool:
    """Whether the commas part a word from its frequency and tag, unlike those in 1,3-丁二烯, 10,000 or hello,world."""
    if len(cells) > 1 and cells[0].isdecimal():
        return False
    return len(cells) < 2 or any(NUMBER.fullmatch(cell) or COMMON_TAG.fullmatch(cell) for cell in cells[1:])


def _word_and_rest(line: str, fields: tuple[str, ...], has_frequencies: bool, has_tags: bool) -> tuple[str, ...]:
    """Where spaces separate the fields, and may be in the word too: the word, then any frequency and tag."""
    before, last = fields[-2:]
    after_latin = before[-1].isascii()
    unclear = False
    if len(fields) > 2 and NUMBER.fullmatch(before) and TAG.fullmatch(last):
        is_name = fields[-3].isascii() and last.istitle()  # As in iPhone 15 Pro.
        extra = 0 if is_name else 2
    elif len(fields) > 2 and NUMBER.fullmatch(last) and TAG.fullmatch(before):
        extra = 2 if COMMON_TAG.fullmatch(before) else 1
        unclear = extra == 1 and (not has_frequencies or not fields[-3].isascii())
    elif NUMBER.fullmatch(last):
        extra, unclear = 1, after_latin and not has_frequencies
    elif COMMON_TAG.fullmatch(last):
        extra = 1
    elif TAG.fullmatch(last) and last.islower() and not after_latin:
        extra, unclear = 1, not has_tags
    else:
        extra = 0
    kept = fields[: len(fields) - extra]
    unclear |= extra > 0 and len(kept[-1]) > 1 and kept[-1][-1] in ",;，"
    if unclear or (len(kept) > 1 and any(starmap(_looks_like_two, pairwise(kept)))):
        raise _unclear(line)
    if len(kept) == 1:
        return fields
    return line.strip().rsplit(None, extra)[0].replace("\xa0", " "), *fields[len(kept) :]


def _looks_like_two(left: str, right: str) -> bool:
    """Whether the space between these more likely ends a word than stands inside one."""
    return not left[-1].isascii() and bool(NUMBER.match(right) or COMMON_TAG.fullmatch(right) or HAN.match(right))


def _unclear(line: str) -> NewwordsError:
    return NewwordsError(f"cannot tell where the word ends in {excerpt(line.strip())}: {FIX}")


def _entry(fields: Sequence[str]) -> Word:
    word = fields[0]
    if len(word) > LONGEST_ENTRY:
        raise NewwordsError(f"{excerpt(word)} has more than {LONGEST_ENTRY} characters: give one word a line")
    frequency, tag, stray = _frequency_and_tag(" ".join(fields[1:]))
    if stray:
        raise NewwordsError(f"{excerpt(stray)} is not the frequency or tag of {excerpt(word)}: {FIX}")
    return Word(word, accepted=True, frequency=frequency, tag=tag)


@lru_cache(4096)  # A long list has the same few again and again.
def _frequency_and_tag(rest: str) -> tuple[int | None, str | None, str | None]:
    """From what follows a word; and last, any field that is neither."""
    frequency = tag = None
    for field in rest.split():
        if frequency is None and NUMBER.fullmatch(field):
            frequency = parse_frequency(field)
        elif tag is None and TAG.fullmatch(field):
            tag = field
        else:
            return frequency, tag, field
    return frequency, tag, None
