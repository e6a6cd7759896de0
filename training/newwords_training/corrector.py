"""Training the corrector on gold text."""

from dataclasses import replace
from functools import partial

from newwords.files.gold import read_gold
from newwords.segmenters import corrector, features
from newwords.segmenters.choice import suitable_model
from newwords.segmenters.corrector import ACTIONS, crf_evidence
from newwords.segmenters.network import Network
from newwords.segmenters.segmenter import open_segmenter
from newwords.segmenters.user_words import UserWords
from newwords.store import StoredModel
from newwords.training import TrainingOptions
from newwords_training import first_stages
from newwords_training.corrector_learner import (
    CorrectorLearner,
    CorrectorSettings,
    Lessons,
    held_out_evidence,
    stored_corrector,
    tuned_tables,
    untrained_corrector,
)
from newwords_training.crf import starting_tables
from newwords_training.first_stages import FirstStage, first_stage_named
from newwords_training.segmented import Labelled, Sentence, cuts_of_words, score_segmenter
from newwords_training.trainer import Outcome, Task

SETTINGS = CorrectorSettings()
# Beside these, the default mixture has the output of the corrector's own CRF.
MIXTURE = ("characters", "dictionary", "jieba", "modern")


def _starting_network(base: StoredModel | None, options: TrainingOptions) -> Network:
    if not base:
        return untrained_corrector(SETTINGS.network, options.seed)
    network = Network.from_model(base, sum(corrector.SIZES), len(ACTIONS))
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
    sentences = [cuts_of_words(words) for words in train]
    text, start_from = Labelled.from_probabilities(sentences), starting_tables(base, options)
    if chosen:
        # `cut` has no first stage but maximum matching, so that one is never left out.
        firsts = [*[chosen(text.batch)] * 3, first_stages.dictionary(text.batch)]
    else:
        firsts = [first_stage_named(name)(text.batch) for name in MIXTURE]
    crf_rows, logits = held_out_evidence(start_from, sentences, text, SETTINGS, options.seed)
    lessons = Lessons(text, crf_rows, logits, firsts if chosen else [*firsts, logits > 0])
    tables, held = tuned_tables(start_from, sentences, SETTINGS, options.seed), None
    if dev:
        gold = Labelled.from_words(dev)
        first = (chosen or first_stages.dictionary)(gold.batch)
        held = Lessons(gold, *crf_evidence(tables, gold.batch.codes, gold.batch.gaps), [first])
    files = tables.to_files() | (UserWords.from_files(base.files).to_files() if base else {})
    return CorrectorLearner(files, _starting_network(base, options), lessons, held, SETTINGS)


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
        task = replace(self, start=partial(_start, chosen=chosen), score=partial(_score_after, chosen))
        return Task.train(task, examples, dev, options)

    def _base(self, examples: list[Sentence], options: TrainingOptions) -> StoredModel | None:
        """A CRF becomes a corrector whose network adds nothing, so that it too can be kept if training does no good."""
        base = super()._base(examples, options)
        if not base or base.manifest["kind"] == self.kind:
            return base
        return replace(stored_corrector(base.files, _starting_network(None, options)), source=base.source)


TASK = CorrectorTask(
    kind="corrector",
    read=read_gold,
    start=_start,
    score=score_segmenter,
    default_base=_default_base,
    epochs=10,
    patience=3,
    base_kinds=("crf",),
    refit=True,
)
