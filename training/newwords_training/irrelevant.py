"""Training the taggers of irrelevant phrases: the HMM by counting, then the CRF, which sees the HMM's opinion."""

import zlib
from dataclasses import replace

import numpy as np

from newwords.evaluation import span_scores
from newwords.files.gold import read_spans
from newwords.irrelevant import features
from newwords.irrelevant.crf import confident_runs
from newwords.irrelevant.features import feature_rows
from newwords.irrelevant.hmm import Counts, Hmm
from newwords.irrelevant.sentences import Sentences, Spans
from newwords.irrelevant.tagger import KIND, Tagger, stored_tagger
from newwords.segmenters.linear import LANES
from newwords.store import StoredModel
from newwords.text.units import BREAK
from newwords.training import TrainingOptions
from newwords_training.linear import LinearWeights, Schedule
from newwords_training.trainer import Outcome, Task

Example = tuple[str, Spans]
FOLDS = 8
RATE, DECAY, CAUTION = 0.1, 0.9, 1.0
STRING_DROPOUT, OPINION_DROPOUT = 0.4, 0.0


def _schedule() -> Schedule:
    dropout = np.zeros(features.TEMPLATES)
    dropout[list(features.STRINGS)], dropout[list(features.OPINIONS)] = STRING_DROPOUT, OPINION_DROPOUT
    return Schedule(rate=RATE, decay=DECAY, caution=CAUTION, dropout=dropout)


def _fold(example: Example) -> int:
    """Texts with the same longest phrase share a fold, so that the HMM of the other folds has seldom seen it."""
    text, spans = example
    key = max((text[start:end] for start, end in spans), key=len, default=text)
    return zlib.crc32(key.encode("utf-8", "surrogatepass")) % FOLDS


class TaggerLearner(LinearWeights):
    def __init__(
        self, train: list[Example], dev: list[Example], base: StoredModel | None, options: TrainingOptions
    ) -> None:
        text = Sentences([text for text, _ in train])
        inside = text.inside([spans for _, spans in train])
        if base:
            tagger = Tagger(base)
            counts, weights = tagger.counts, tagger.weights
        else:
            counts = Counts.empty(max(round(len(text.keys) / (text.gaps == BREAK).sum()), 1))
            weights = np.zeros((features.ROWS, len(LANES)), np.int8)
        self.counts = counts.plus(text, inside, np.ones(len(text.keys))).pooled()
        # The CRF must learn how far to trust the HMM on text that the HMM has not seen.
        folds = np.array([_fold(example) for example in train])[text.texts_of(np.arange(len(inside)))]
        rows = np.empty((len(inside) - 1, features.TEMPLATES), np.uint32)
        for fold in np.unique(folds):
            hmm = Hmm(counts.plus(text, inside, folds[text.word_starts[:-1]] != fold))
            rows[folds[:-1] == fold] = feature_rows(Sentences([e[0] for e in train]), hmm)[folds[:-1] == fold]
        super().__init__(rows, text.gaps, ~inside, weights, _schedule())
        self.dev, self.dev_text = dev, Sentences([text for text, _ in dev])
        self.dev_rows = feature_rows(self.dev_text, Hmm(self.counts))

    def dev_score(self) -> float:
        found = self.dev_text.spans(confident_runs(self.dev_rows, self.dev_text.gaps, self.stored_weights()))
        return span_scores(self.dev, [(text, spans) for (text, _), spans in zip(self.dev, found, strict=True)])["f1"]

    def model(self) -> StoredModel:
        return stored_tagger(self.counts, self.stored_weights())


def score_tagger(model: StoredModel, examples: list[Example], method: str | None = None) -> float:
    return span_scores(examples, list(Tagger(model, method).labelled(text for text, _ in examples)))["f1"]


def with_hmm(model: StoredModel, order: int, word_only: bool) -> StoredModel:
    """The counts serve every variant of the HMM, so the choice is only a line in the manifest."""
    return replace(model, manifest=model.manifest | {"order": order, "word_only": word_only})


class TaggerTask(Task[Example]):
    def train(self, examples: list[Example], dev: list[Example] | None, options: TrainingOptions) -> Outcome:
        outcome = super().train(examples, dev, options)
        return replace(outcome, model=with_hmm(outcome.model, options.order, options.word_only))


TASK = TaggerTask(
    kind=KIND,
    read=read_spans,
    start=TaggerLearner,
    score=score_tagger,
    default_base=lambda examples: KIND,
    epochs=12,
    patience=4,
    refit=True,
)
