"""Training the taggers of irrelevant phrases: the HMM by counting, then the CRF, which sees the HMM's opinion."""

import zlib
from dataclasses import replace

import numpy as np

from newwords.errors import NewwordsError
from newwords.evaluation import span_scores
from newwords.files.gold import read_spans
from newwords.irrelevant import features
from newwords.irrelevant.crf import confident_runs
from newwords.irrelevant.features import feature_rows
from newwords.irrelevant.hmm import Counts, Hmm
from newwords.irrelevant.phrases import Phrases
from newwords.irrelevant.sentences import Sentences, Spans
from newwords.irrelevant.tagger import KIND, Tagger, stored_tagger
from newwords.progress import log
from newwords.segmenters.linear import LANES
from newwords.store import StoredModel
from newwords.text.characters import encode
from newwords.text.units import BREAK
from newwords.training import TrainingOptions
from newwords_training.linear import LinearWeights, Schedule
from newwords_training.trainer import Outcome, Task

Example = tuple[str, Spans]
FOLDS = 5
#: How many times the HMM counts a labelled question when it also has far more text from elsewhere.
EMPHASIS = 480
NO_SPAN = 'the training texts have no span to learn from: label some phrases, as in "spans": [[0, 2]]'


def _schedule() -> Schedule:
    """Hiding the HMM and the list of phrases now and then makes the CRF learn what to do where they are silent."""
    dropout = np.zeros(features.TEMPLATES)
    dropout[list(features.STRINGS)], dropout[list(features.OPINIONS)] = 0.15, 0.3
    return Schedule(rate=0.15, decay=0.8, caution=10.0, dropout=dropout)


class TaggerLearner(LinearWeights):
    """`times` says how often the HMM counts each of the `train` examples."""

    def __init__(self, train: list[Example], times: np.ndarray, dev: list[Example], base: StoredModel | None) -> None:
        text = Sentences([text for text, _ in train])
        inside = text.inside([spans for _, spans in train])
        if base:
            tagger = Tagger(base)
            counts, phrases, weights = tagger.counts, tagger.phrases, tagger.weights
        elif inside.any():
            counts = Counts.empty(round(len(text.keys) / (text.gaps == BREAK).sum()))
            phrases, weights = Phrases.empty(), np.zeros((features.ROWS, len(LANES)), np.int8)
        else:
            raise NewwordsError(NO_SPAN)
        owners, firsts = text.texts_at(text.offsets), text.word_starts[:-1]
        times = times[owners[firsts]]
        self.counts = counts.plus(text, inside, times).pooled()
        self.phrases = phrases.plus(text, inside, np.ones_like(inside))
        # The CRF must learn how far to trust the two on new text, so each fold's features come from the other folds.
        folds = np.array([zlib.crc32(encode(text).data) % FOLDS for text, _ in train])[owners]
        rows = np.empty((len(inside) - 1, features.TEMPLATES), np.uint32)
        for fold in range(FOLDS):
            others = folds != fold
            hmm = Hmm(counts.plus(text, inside, times * others[firsts]))
            matches = phrases.plus(text, inside, others).matches(text)
            np.copyto(rows, feature_rows(text, hmm, matches), where=~others[:-1, None])
        super().__init__(rows, text.gaps, ~inside, weights, _schedule())
        self.dev, self.dev_text = dev, Sentences([text for text, _ in dev])
        self.dev_matches = self.phrases.matches(self.dev_text)
        self.dev_rows = feature_rows(self.dev_text, Hmm(self.counts), self.dev_matches)

    def dev_score(self) -> float:
        runs = confident_runs(self.dev_text, self.dev_rows, self.stored_weights(), self.dev_matches)
        found = self.dev_text.spans(self.dev_text.offsets[runs])
        return span_scores(self.dev, [(text, spans) for (text, _), spans in zip(self.dev, found, strict=True)])["f1"]

    def model(self) -> StoredModel:
        return stored_tagger(self.counts, self.phrases, self.stored_weights())


def _start(train: list[Example], dev: list[Example], base: StoredModel | None, _: TrainingOptions) -> TaggerLearner:
    if not any(spans for _, spans in train + dev):
        raise NewwordsError(NO_SPAN)
    if dev and not any(spans for _, spans in dev):
        log.warning("No dev example has a span, so F1 is 0 whatever is learned: give --dev a file that has some.")
    return TaggerLearner(train, np.full(len(train), EMPHASIS if base else 1), dev, base)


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
    start=_start,
    score=score_tagger,
    default_base=lambda examples: KIND,
    epochs=12,
    patience=4,
    refit=True,
)
