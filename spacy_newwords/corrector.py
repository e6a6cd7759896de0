"""The component `newword_corrector`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example

from newwords.training import TrainingOptions
from spacy_newwords.component import Component
from spacy_newwords.doc_batch import DocBatch
from spacy_newwords.given_words import GivenWords
from spacy_newwords.rebuild import rebuilt
from spacy_newwords.recut import recut
from spacy_newwords.saved import SavedSegmenter, WordSource
from spacy_newwords.training import trained


class Corrector(SavedSegmenter, Component):
    """Merges and splits tokens, anywhere in a pipeline. Returns a new Doc if any token changes.

    `words` are taken wherever their context allows, and `forced` wherever they occur. Neither crosses the edge of a
    sentence, an entity, a span, or a word that the user gave the tokenizer.
    """

    def __init__(
        self,
        nlp: Language,
        name: str = "newword_corrector",
        *,
        model: str | Path = "corrector",
        words: WordSource = None,
        forced: WordSource = None,
    ) -> None:
        super().__init__(model, words, forced)
        self.name = name
        self._given = GivenWords(nlp)

    def _process(self, docs: DocBatch) -> list[Doc]:
        return rebuilt(docs, recut(docs, self.segmenter, self._given.among(docs.words)))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        train: bool = False,
        dev: Callable[[Language], Iterable[Example]] | None = None,
        epochs: int | None = None,
        first_stage: str | None = None,
        from_scratch: bool = False,
        seed: int = 0,
    ) -> None:
        """With `train`, learn from the examples' reference tokens. Otherwise the model stays as it is.

        The shared trainer has its own epochs and early stopping, so all of training happens here, not in `update`.
        """
        segmenter = self.segmenter
        if nlp is not None:
            self._given = GivenWords(nlp)
        if train:
            options = TrainingOptions(epochs=epochs, first_stage=first_stage, from_scratch=from_scratch, seed=seed)
            examples = get_examples() if get_examples else ()
            self._opened = trained(segmenter, examples, dev(nlp or Language()) if dev else None, options)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return Scorer.score_tokenization(examples)
