"""What an exporter is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TextIO

from newwords.discovery.word import Word
from newwords.files.corpus import Corpus

if TYPE_CHECKING:
    from newwords.segmenters.segmenter import Segmenter


@dataclass(frozen=True)
class Export:
    words: Sequence[Word]
    #: The text that the words come from, on which an exporter can try its entries.
    corpus: Corpus
    #: Loads the boundary model that suits the corpus, when an exporter needs to know the right cuts.
    model: Callable[[], "Segmenter"]


#: Writes the file's text, and returns a line for the user on each word that it left out or the host cannot honour.
Exporter = Callable[[Export, TextIO], list[str]]
