"""Training the corrector on gold text: first its CRF, then its network."""

from dataclasses import replace
from functools import partial

import numpy as np

from newwords.files.gold import read_gold
from newwords.segmenters import corrector, features
from newwords.segmenters.choice import suitable_model
from newwords.segmenters.corrector import corrector_network
from newwords.segmenters.network import Network
from newwords.segmenters.segmenter import open_segmenter
from newwords.store import StoredModel
from newwords.text.strings import Strings
from newwords.training import TrainingOptions
from newwords_training import crf, first_stages
from newwords_training.checkpoint import Checkpoint
from newwords_training.corrector_learner import (
    CorrectorLearner,
    Exam,
    Lessons,
    held_out_rows,
    hiding,
    stored_corrector,
    untrained_corrector,
)
from newwords_training.first_stages import FirstStage, first_stage_named
from newwords_training.network import NetworkSettings
from newwords_training.segmented import Labelled, Sentence, score_segmenter
from newwords_training.trainer import Outcome, Task, run_epochs

WIDTH, HIDDEN_SIZE = 32, 32
SETTINGS = NetworkSettings(rate=5e-3, decay=0.75, hiding=hiding(0.05, 0.4, 0.1), dropout=0.1)
#: The network's weight in its average with the CRF.
SHARE = 0.45
# Only the network sees the first stage, so after one that knows more than the CRF it deserves a larger share.
SHARES_TO_TRY = (SHARE, 0.7, 1.0)
CRF_EPOCHS = 8
MIXTURE = ("characters", "dictionary", "jieba", "modern")


def _starting_network(base: StoredModel | None, options: TrainingOptions) -> Network:
    if not base:
        return untrained_corrector(Strings.of([]), np.zeros((0, WIDTH), np.float32), HIDDEN_SIZE, options.seed)
    network = corrector_network(base)
    if options.raw:  # The old clusters' embeddings mean nothing for the new ones.
        column = corrector.FIRST_BORROWED + corrector.BORROWED.index(features.KMEANS)
        network.embeddings[network.first_other_row + corrector.FIRST_ROW[column] :][: corrector.SIZES[column]] = 0
    return network


def _start(
    train: list[Sentence],
    dev: list[Sentence],
    base: StoredModel | None,
    options: TrainingOptions,
    chosen: FirstStage | None = None,
) -> CorrectorLearner:
    text, held = Labelled.from_words(train), Labelled.from_words(dev) if dev else None
    if chosen:
        # `cut` has no first stage but maximum matching, so that one is never left out.
        firsts = [*[chosen(text.batch)] * 3, first_stages.dictionary(text.batch)]
    else:
        firsts = [first_stage_named(name)(text.batch) for name in MIXTURE]
    linear = crf.TASK.start(train, [], base, options)
    assert isinstance(linear, crf.CrfLearner)
    run_epochs(linear, CRF_EPOCHS, None, options.seed, Checkpoint(None, "crf", ""))
    exam = Exam(linear.trained(), held, (chosen or first_stages.dictionary)(held.batch)) if held else None
    lessons = Lessons(text, held_out_rows(linear), firsts)
    shares = SHARES_TO_TRY if chosen else [SHARE]
    return CorrectorLearner(linear.model().files, _starting_network(base, options), lessons, exam, SETTINGS, shares)


def _score_after(first_stage: FirstStage, model: StoredModel, sentences: list[Sentence]) -> float:
    gold = Labelled.from_words(sentences)
    return gold.f1(open_segmenter(model).cuts(gold.batch.codes, gold.batch.gaps, first_stage(gold.batch)))


def _default_base(sentences: list[Sentence]) -> str:
    return "classical" if suitable_model(["".join(words) for words in sentences]) == "classical" else "corrector"


class CorrectorTask(Task[Sentence]):
    def train(self, examples: list[Sentence], dev: list[Sentence] | None, options: TrainingOptions) -> Outcome:
        """With ``options.first_stage``, the dev scores are those after that first stage."""
        if not options.first_stage:
            return super().train(examples, dev, options)
        chosen = first_stage_named(options.first_stage, options.encoding)
        # The share is chosen on the held-out examples, so they stay held out.
        task = replace(self, start=partial(_start, chosen=chosen), score=partial(_score_after, chosen), refit=False)
        return Task.train(task, examples, dev, options)

    def _base(self, examples: list[Sentence], options: TrainingOptions) -> StoredModel | None:
        """A CRF gets the shipped network, with no say yet: it cuts as before, and is kept if training does no good."""
        base = super()._base(examples, options)
        if not base or base.manifest["kind"] == self.kind:
            return base
        network = corrector_network(StoredModel.read("corrector"))
        return replace(stored_corrector(base.files, network, 0.0), source=base.source)


TASK = CorrectorTask(
    kind="corrector",
    read=read_gold,
    start=_start,
    score=score_segmenter,
    default_base=_default_base,
    epochs=8,
    patience=3,
    base_kinds=("crf",),
    refit=True,
)
