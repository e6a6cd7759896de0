"""The component `irrelevant_phrase_tagger`."""

from functools import partial
from pathlib import Path

from spacy.tokens import Doc

from newwords.irrelevant.tagger import Tagger
from newwords.store import StoredModel
from newwords.text.spans import nearest_tokens
from spacy_newwords.doc_batch import DocBatch
from spacy_newwords.extensions import IRRELEVANT, clean_text
from spacy_newwords.marker import Marker


class IrrelevantPhraseTagger(Marker):
    """Marks greetings, thanks and other chatter in ``doc.spans["irrelevant"]``, and gives ``doc._.clean_text``."""

    key, label = IRRELEVANT, "IRRELEVANT"
    extensions = ((Doc, clean_text),)

    def __init__(
        self, name: str = "irrelevant_phrase_tagger", *, model: str | Path = "irrelevant", method: str | None = None
    ) -> None:
        super().__init__(name)
        self._method = method
        self._prepare(lambda: partial(Tagger, StoredModel.read(model), method=method))

    @property
    def tagger(self) -> Tagger:
        return self._opened

    def _restore(self, model: StoredModel) -> None:
        self._opened = Tagger(model, method=self._method)

    def _process(self, docs: DocBatch) -> list[Doc]:
        characters = self.tagger.joined_spans(docs.texts).T
        return self._mark(docs, characters, nearest_tokens(docs.starts, docs.ends, characters))
