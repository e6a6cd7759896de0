"""What an exporter is given, and running one."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, TextIO

from newwords import plugins
from newwords.discovery.word import Word
from newwords.files.corpus import Corpus
from newwords.progress import log

if TYPE_CHECKING:
    from newwords.segmenters.segmenter import Segmenter


@dataclass(frozen=True)
class Export:
    words: Sequence[Word]
    #: The text that the words come from, on which an exporter can try its entries.
    corpus: Corpus
    #: Loads the boundary model that suits the corpus, when an exporter needs to know the right cuts.
    model: Callable[[], "Segmenter"]
    #: What the user turned down in review. An exporter that adds words of its own must not add these.
    rejected: Set[str] = frozenset()
    #: The most that an exporter may use; None for all cores.
    threads: int | None = None


#: Writes the file's text, and returns a line for the user on each word that it left out or the host cannot honour.
Exporter = Callable[[Export, TextIO], list[str]]


def write_export(export: Export, format: str, stream: TextIO, prefix: str = "") -> None:
    """Run the exporter of that name, and pass on what it has to say."""
    for note in plugins.find("exporters", format)(replace(export, model=cache(export.model)), stream):
        log.warning("%s%s", prefix, note)
