"""Finding the irrelevant phrases of questions: greetings, lead-ins, thanks and the like."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from newwords.errors import NewwordsError
from newwords.irrelevant.cleaning import without_spans
from newwords.irrelevant.crf import confident_runs
from newwords.irrelevant.features import ROWS, feature_rows
from newwords.irrelevant.hmm import Counts, Hmm
from newwords.irrelevant.phrases import Phrases
from newwords.irrelevant.sentences import Sentences, Spans, runs_of
from newwords.segmenters.linear import LANES
from newwords.store import StoredModel, pack_arrays
from newwords.text.batch import grouped

KIND = "irrelevant"
HMM_FILE, CRF_FILE = "hmm.npz", "crf.npz"
METHODS = ("crf", "hmm")
BATCH_CHARACTERS = 1 << 14


def stored_tagger(counts: Counts, phrases: Phrases, weights: np.ndarray) -> StoredModel:
    crf = phrases.to_arrays() | {"weights": weights}
    files = {HMM_FILE: pack_arrays(counts.to_arrays()), CRF_FILE: pack_arrays(crf)}
    return StoredModel({"kind": KIND, "order": 2, "word_only": False}, files)


class Tagger:
    """Finds irrelevant phrases by the "crf" (the default) or the "hmm". Thread-safe, and can be pickled."""

    def __init__(self, model: StoredModel, method: str | None = None) -> None:
        if model.manifest["kind"] != KIND:
            raise NewwordsError(
                f"{model.source} is of the kind {model.manifest['kind']!r}, which does not find irrelevant phrases: "
                "give one from `newwords train irrelevant`"
            )
        if method not in (None, *METHODS):
            raise NewwordsError(f"there is no method {method!r}: choose {' or '.join(METHODS)}")
        self._model, self.method = model, method or METHODS[0]
        try:
            self.counts = Counts.from_arrays(model.arrays(HMM_FILE))
            arrays = model.arrays(CRF_FILE)
            self.phrases, self.weights = Phrases.from_arrays(arrays), arrays["weights"].astype(np.int8, copy=False)
            if self.weights.shape != (ROWS, len(LANES)):  # Kernels do not check their bounds.
                raise ValueError("its weights do not fit its features")
            # The CRF learned from the full HMM, whichever variant the model keeps for the other method.
            variant = (model.manifest["order"], model.manifest["word_only"]) if self.method == "hmm" else ()
        except (KeyError, ValueError) as error:
            raise NewwordsError(f"{model.source} is not a whole {KIND} model ({error!r}): copy it again") from error
        self._hmm = Hmm(self.counts, *variant)

    def spans(self, text: str) -> Spans:
        """Where each irrelevant phrase starts and ends, in order. A span holds no punctuation or white space."""
        return [(start, end) for start, end in self.joined_spans([text]).tolist()]

    def spans_many(self, texts: Iterable[str]) -> Iterator[Spans]:
        """`spans` for each text, many times faster."""
        return chain.from_iterable(map(self._spans_of, grouped(texts, BATCH_CHARACTERS)))

    def joined_spans(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each phrase: its start and end in a `Batch` of the texts."""
        text = Sentences(texts)
        return self._offsets(text) - text.text_starts[0]

    def labelled(self, texts: Iterable[str]) -> Iterator[tuple[str, Spans]]:
        """Each text with its spans."""
        for group in grouped(texts, BATCH_CHARACTERS):
            yield from zip(group, self._spans_of(group), strict=True)

    def clean(self, text: str) -> str:
        """The text without its irrelevant phrases and the punctuation that they leave dangling."""
        return without_spans(text, self.spans(text))

    def clean_many(self, texts: Iterable[str]) -> Iterator[str]:
        """`clean` for each text, many times faster."""
        return (without_spans(text, spans) for text, spans in self.labelled(texts))

    def stored(self) -> StoredModel:
        return self._model

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self._model, self.method)

    def _spans_of(self, texts: list[str]) -> list[Spans]:
        text = Sentences(texts)
        return text.spans(self._offsets(text))

    def _offsets(self, text: Sentences) -> np.ndarray:
        return np.concatenate([part.offsets[self._runs(part)] for part in text.windows(BATCH_CHARACTERS)])

    def _runs(self, text: Sentences) -> np.ndarray:
        if self.method == "hmm":
            return runs_of(self._hmm.inside(text))
        matches = self.phrases.matches(text)
        return confident_runs(text, feature_rows(text, self._hmm, matches), self.weights, matches)


def load_tagger(model: str | Path = KIND, method: str | None = None) -> Tagger:
    """The shipped tagger, or the one in a folder."""
    return Tagger(StoredModel.read(model), method)


@cache
def _shipped() -> Tagger:
    return load_tagger()


def clean(text: str) -> str:
    """The text without its greetings, lead-ins and thanks."""
    return _shipped().clean(text)
