"""Labelled text: segmented sentences, and texts with their irrelevant spans."""

import re
from pathlib import Path
from typing import Any

from newwords.errors import NewwordsError
from newwords.files.decoding import error_at, excerpt, name_of, read_lines
from newwords.files.rows import HAN, WRAPPING, is_json_object, json_rows

Sentences = list[list[str]]
Spans = list[tuple[int, int]]

CONLLU_WORD = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){7,}")
# The People's Daily corpus also brackets compounds: [中央/n 电视台/n]nt
TAGGED = re.compile(r"(?:\[(?=[^/]))?(.+)[/_][A-Za-z][A-Za-z0-9-]*(?:\]/?[A-Za-z]+)?")
COLUMN_LABEL = re.compile(r"[BMESIO](-\w+)?")
SPACE_OUTSIDE_LATIN = re.compile(r" (?![A-Za-z])|(?<![A-Za-z]) ")
#: Chinese words average under two characters, and clauses over five.
LONGEST_MEAN_WORD = 4.5


def raw_text(words: list[str]) -> str:
    """The sentence as it was written: only Latin words have a space between them."""
    return SPACE_OUTSIDE_LATIN.sub("", " ".join(words))


def read_gold(path: Path, *, encoding: str | None = None) -> Sentences:
    """The words of each sentence, from text separated by white space, word/TAG or CoNLL-U."""
    name = name_of(path)
    sentences = read_sentences(path, encoding=encoding)
    if not sentences:
        raise NewwordsError(f"{name} has no sentences: give one a line, with spaces between its words")
    chinese = [len(found) for words in sentences for word in words if (found := HAN.findall(word))]
    if all(len(words) == 1 for words in sentences) or sum(chinese) > LONGEST_MEAN_WORD * len(chinese):
        raise NewwordsError(f"{name} is not segmented: give one sentence a line, with spaces between its words")
    if all(len(words) > 1 and COLUMN_LABEL.fullmatch(words[-1]) for words in sentences):
        raise NewwordsError(f"{name} has one label a line: give one sentence a line, with spaces between its words")
    return sentences


def read_sentences(path: Path, *, encoding: str | None = None) -> Sentences:
    """As `read_gold`, but the segmentation may be as poor as a prediction can be."""
    name = name_of(path)
    lines = ["" if WRAPPING.fullmatch(line) else line for line in read_lines(path, encoding)]
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    if is_json_object(first):
        raise NewwordsError(f"{name} is JSON Lines: give one sentence a line, with spaces between its words")
    if _is_conllu(first):
        return _conllu_sentences(lines, name)
    return _without_tags([words for line in lines if (words := line.split())])


def _is_conllu(line: str) -> bool:
    """Whether this is a word of CoNLL-U, not a sentence with tabs between its words that starts with a number."""
    return bool(CONLLU_WORD.fullmatch(line)) and bool(re.fullmatch(r"\d+|_", line.split("\t")[6]))


def _conllu_sentences(lines: list[str], name: str) -> Sentences:
    sentences: Sentences = []
    expected = 1
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith("#"):
            continue
        if not CONLLU_WORD.fullmatch(line):
            raise error_at(name, number, f"{excerpt(line)} is not CoNLL-U: give ten fields separated by tabs")
        index, form = line.split("\t")[:2]
        if not index.isdecimal():  # A range of words, or an empty node.
            continue
        if index == "1":
            sentences.append([])
        elif index != str(expected):
            raise error_at(name, number, f"word {excerpt(index)} is out of order: number each sentence's words from 1")
        sentences[-1] += form.split()
        expected = int(index) + 1
    return [words for words in sentences if words]


def _without_tags(sentences: Sentences) -> Sentences:
    """Tags are believed where most words of the file or of a Chinese sentence have one, so km/h is a word elsewhere."""
    stripped = [[_without_tag(word) for word in words] for words in sentences]
    tags = [sum(map(str.__ne__, *pair)) for pair in zip(sentences, stripped, strict=True)]
    if 2 * sum(tags) > sum(map(len, sentences)):
        return stripped
    return [
        bare if count > 1 and 2 * count > len(words) and HAN.search("".join(words)) else words
        for words, bare, count in zip(sentences, stripped, tags, strict=True)
    ]


def _without_tag(token: str) -> str:
    match = ("/" in token or "_" in token) and TAGGED.fullmatch(token)
    return match[1] if match else token


def read_spans(path: Path, *, encoding: str | None = None) -> list[tuple[str, Spans]]:
    """Each text with its spans, from lines such as {"text": "你好，头疼", "spans": [[0, 3]]}."""
    name = name_of(path)
    labelled = []
    for number, row in json_rows(read_lines(path, encoding), name):
        if not (isinstance(row, dict) and isinstance(row.get("text"), str) and isinstance(row.get("spans"), list)):
            raise error_at(name, number, 'expected an object such as {"text": "...", "spans": [[start, end]]}')
        spans = []
        for given in row["spans"]:
            if not (span := _span(given, len(row["text"]))):
                problem = f"{given!r:.40} is not a span: give [start, end], with 0 <= start < end <= {len(row['text'])}"
                raise error_at(name, number, problem)
            spans.append(span)
        labelled.append((row["text"], spans))
    if not labelled:
        raise NewwordsError(f'{name} is empty: give one {{"text": "...", "spans": [[start, end]]}} a line')
    return labelled


def _span(given: Any, length: int) -> tuple[int, int] | None:
    match given:
        case [int() | float() as start, int() | float() as end, *_] | {"start": int(start), "end": int(end)}:
            if 0 <= start < end <= length and start % 1 == end % 1 == 0:
                return int(start), int(end)
    return None
