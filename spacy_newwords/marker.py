"""Components that fill a span group and leave the tokens alone."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.scorer import Scorer
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from spacy_newwords.component import Component
from spacy_newwords.doc_batch import ATTRIBUTES, NORM, DocBatch
from spacy_newwords.extensions import register
from spacy_newwords.saved import Saved


class Marker(Saved, Component):
    attributes = ATTRIBUTES[:NORM]
    key: str
    label: str
    #: Each class that gets an extension, with the extension's getter.
    extensions: tuple[tuple[type, Any], ...]

    def __init__(self, name: str) -> None:
        self.__setstate__({"name": name})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for owner, getter in self.extensions:
            register(owner, getter)

    def _mark(self, docs: DocBatch, characters: np.ndarray, tokens: np.ndarray, **details: list[Any]) -> list[Doc]:
        """Both arrays have a row of starts and a row of ends, counted through the batch and in order.

        A Span can only hold whole tokens, so the exact characters go in the group's attrs, beside the `details`.
        """
        owners = np.searchsorted(docs.batch.starts, characters[0], "right") - 1
        details["offsets"] = (characters - docs.batch.starts[owners]).T.tolist()
        edges = (tokens - docs.bounds[owners]).T.tolist()
        bounds = np.searchsorted(owners, np.arange(len(docs.docs) + 1)).tolist()
        for doc, (first, last) in zip(docs.docs, pairwise(bounds), strict=True):
            spans = [Span(doc, start, end, self.label) for start, end in edges[first:last]]
            attrs = {name: values[first:last] for name, values in details.items()}
            doc.spans[self.key] = SpanGroup(doc, name=self.key, attrs=attrs, spans=spans)
        return list(docs.docs)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Exact spans, whatever their labels, on the examples whose reference has this span group."""
        return Scorer.score_spans(
            examples,
            f"spans_{self.key}",
            getter=lambda doc, _: doc.spans.get(self.key, ()),
            has_annotation=lambda doc: self.key in doc.spans,
            labeled=False,
            allow_overlap=True,
        )
