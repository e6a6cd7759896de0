"""Our segmenters as spaCy's tokenizer."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from newwords.errors import NewwordsError
from newwords.store import MANIFEST
from spacy_newwords.saved import SavedSegmenter, WordSource

_find_space = re.compile(r"\s").search


def _spaced_doc(vocab: Vocab, pieces: Iterable[str]) -> Doc:
    """As in spaCy's own tokenizers, one space after a word belongs to it, and any other white space is one token."""
    words: list[str] = []
    spaces: list[bool] = []
    for piece in pieces:
        if piece.isspace() and words:
            if words[-1].isspace():
                words[-1] += piece
                continue
            if piece[0] == " " and not spaces[-1]:
                spaces[-1], piece = True, piece[1:]
                if not piece:
                    continue
        words.append(piece)
        spaces.append(False)
    return Doc(vocab, words, spaces)


class Tokenizer(SavedSegmenter):
    """Makes a Doc whose text is exactly the input.

    `words` are taken wherever their context allows, and `forced` wherever they occur.
    """

    def __init__(
        self, vocab: Vocab, *, model: str | Path = "modern", words: WordSource = None, forced: WordSource = None
    ) -> None:
        super().__init__(model, words, forced)
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        return self._doc(text, self._opened.cut(text))

    def pipe(self, texts: Iterable[str], batch_size: int | None = None) -> Iterator[Doc]:
        """Faster than a call for each text, which is what `nlp.pipe` makes."""
        return (self._doc("".join(words), words) for words in self.segmenter.cut_many(texts))

    def _doc(self, text: str, words: list[str]) -> Doc:
        try:
            return _spaced_doc(self.vocab, words) if _find_space(text) else Doc(self.vocab, words, [False] * len(words))
        except UnicodeEncodeError as error:
            half = error.object[error.start]
            raise NewwordsError(
                f"spaCy cannot store the lone surrogate {half!r}, at offset {text.index(half):,} of a text: "
                "remove it, or decode the text from its own encoding"
            ) from None

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return Scorer.score_tokenization(examples)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        # When `spacy.load` swaps this in for spaCy's Chinese tokenizer, the folder is still that one's.
        replaces_another = Path(path, "cfg").is_file() and not Path(path, MANIFEST).exists()
        return self if replaces_another else super().from_disk(path)
