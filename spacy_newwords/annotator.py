"""The component `newword_annotator`."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, Token

from newwords.errors import NewwordsError
from newwords.segmenters.segmenter import Segmenter, open_segmenter
from newwords.segmenters.unknown_words import CONFIDENT, unknown_words
from newwords.store import StoredModel
from newwords.text.spans import touched_tokens
from spacy_newwords.doc_batch import DocBatch
from spacy_newwords.extensions import NEW_WORDS, is_newword, newword_score
from spacy_newwords.listed import ListedWords
from spacy_newwords.marker import Marker
from spacy_newwords.saved import WordSource, as_listed, configured_words

FILE = "marked-words.json"


class Annotator(Marker):
    """Marks new words in ``doc.spans["newwords"]``: those of `words`, with their scores; or, with no list, the words
    that jieba's dictionary lacks and to which the model gives at least the probability `threshold`."""

    key, label = NEW_WORDS, "NEWWORD"
    extensions = ((Token, is_newword), (Span, newword_score))

    def __init__(
        self,
        name: str = "newword_annotator",
        *,
        model: str | Path = "modern",
        words: WordSource = None,
        threshold: float = CONFIDENT,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise NewwordsError(f"threshold is a probability, so it must be from 0 to 1, not {threshold}")
        super().__init__(name)
        self.threshold = threshold
        self._listed: ListedWords | None = None
        self._prepare(partial(self._read, model, words))

    def _read(self, model: str | Path, words: WordSource) -> partial[Segmenter]:
        if words is not None:
            self.add_words(configured_words(words))
        return partial(open_segmenter, StoredModel.read(model))

    def add_words(self, words: Iterable[Any] | Path) -> None:
        """Strings, discovered words, or the Path of a word list. From then on only listed words are marked."""
        earlier = self._listed.scores if self._listed else {}
        self._listed = ListedWords(earlier | {entry.word: float(entry.score) for entry in as_listed(words)})

    def _process(self, docs: DocBatch) -> list[Doc]:
        if self._listed:
            starts, ends, scores = self._listed.occurrences(docs, self._opened)
        else:
            starts, ends, scores = unknown_words(self._opened, docs.batch, threshold=self.threshold)
        first, last = touched_tokens(docs.starts, docs.ends, np.stack([starts, ends]))
        # Within one longer token, the tokenizer has found a different word.
        shown = (last - first > 1) | ((docs.starts[first] == starts) & (docs.ends[first] == ends))
        characters, tokens = np.stack([starts, ends])[:, shown], np.stack([first, last])[:, shown]
        words = [docs.batch.text[start:end] for start, end in characters.T.tolist()]
        return self._mark(docs, characters, tokens, words=words, scores=scores[shown].tolist())

    def _stored(self) -> StoredModel:
        model, scores = self._opened.stored(), self._listed and self._listed.scores
        return replace(model, files=model.files | {FILE: json.dumps({"scores": scores}).encode()})

    def _restore(self, model: StoredModel) -> None:
        if FILE not in model.files:
            raise NewwordsError(f"{model.source} is not a saved annotator: give it as the component's model instead")
        scores = json.loads(model.files[FILE])["scores"]
        self._opened, self._listed = open_segmenter(model), None if scores is None else ListedWords(scores)
