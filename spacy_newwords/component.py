"""What the pipeline components share: batching, and spaCy's error handlers."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.tokens import Doc
from spacy.util import raise_error

from spacy_newwords.doc_batch import ATTRIBUTES, DocBatch

# More Docs than this, held at once, keep setting off Python's collector, which then takes a third of the time.
BATCH_DOCS, BATCH_TOKENS = 96, 1 << 15


def _groups(docs: Iterable[Doc], batch_size: int) -> Iterator[list[Doc]]:
    """Lists of Docs that share a vocabulary, short enough to keep memory bounded."""
    group: list[Doc] = []
    tokens = 0
    for doc in docs:
        if group and doc.vocab is not group[0].vocab:
            yield group
            group, tokens = [], 0
        group.append(doc)
        tokens += len(doc)
        if len(group) >= batch_size or tokens >= BATCH_TOKENS:
            yield group
            group, tokens = [], 0
    if group:
        yield group


class Component:
    name: str
    #: What it reads of each token.
    attributes = ATTRIBUTES
    _error_handler: Callable[..., Any] | None = None

    def _process(self, docs: DocBatch) -> list[Doc]:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        return self._process(DocBatch([doc], self.attributes))[0]

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = BATCH_DOCS) -> Iterator[Doc]:
        for group in _groups(docs, min(batch_size, BATCH_DOCS)):
            try:
                done = self._process(DocBatch(group, self.attributes))
            except Exception as error:
                self.get_error_handler()(self.name, self, group, error)
            else:
                yield from done

    def set_error_handler(self, error_handler: Callable[..., Any]) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> Callable[..., Any]:
        return self._error_handler or raise_error
