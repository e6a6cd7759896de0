"""The exporters of our own word list."""

from typing import TextIO

from newwords.discovery.export import Export
from newwords.files.wordtable import write_jsonl, write_tsv


def export_tsv(export: Export, stream: TextIO) -> list[str]:
    """A table with a header, for a spreadsheet."""
    write_tsv(export.words, stream)
    return []


def export_jsonl(export: Export, stream: TextIO) -> list[str]:
    """One JSON object for each word."""
    write_jsonl(export.words, stream)
    return []
