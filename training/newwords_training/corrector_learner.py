"""The corrector in training: first its CRF, then the network that is added to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from newwords.segmenters import corrector, features
from newwords.segmenters.corrector import ACTIONS, corrected_lattice, crf_evidence, input_rows, settled
from newwords.segmenters.crf import CrfTables
from newwords.segmenters.decoder import best_cuts
from newwords.segmenters.network import Network
from newwords.store import StoredModel
from newwords.text.strings import Strings, read_only
from newwords.text.units import FREE
from newwords_training.checkpoint import Checkpoint
from newwords_training.crf import CrfLearner, CrfSettings, frequent_ngrams
from newwords_training.network import (
    ILLEGAL,
    NetworkLearner,
    NetworkSettings,
    reachable_cuts,
    untrained_network,
    with_ngrams,
)
from newwords_training.segmented import Labelled
from newwords_training.trainer import run_epochs

#: Each sentence, with the probability of a cut before each of its characters.
Sentences = Sequence[tuple[str, np.ndarray]]
BLOCKS_PER_FOLD = 4


def hiding(characters: float, pairs: float, borrowed: float) -> tuple[float, ...]:
    return (characters, pairs, 0, 0, 0, *[borrowed] * len(corrector.BORROWED))


NETWORK = NetworkSettings(
    width=32,
    hidden_size=32,
    rate=3e-3,
    embedding_rate=1e-2,
    decay=0.8,
    batch_characters=1024,
    hiding=hiding(0.1, 0.4, 0.1),
    caution=1e-5,
)


@dataclass(frozen=True, kw_only=True)
class CorrectorSettings:
    network: NetworkSettings = NETWORK
    #: How often a character and a pair must occur to get an embedding.
    least_counts: tuple[int, int] = (2, 3)
    crf: CrfSettings = field(default_factory=CrfSettings)
    crf_epochs: int = 8
    folds: int = 5


def tuned_tables(base: CrfTables, sentences: Sentences, settings: CorrectorSettings, seed: int) -> CrfTables:
    learner = CrfLearner(base, Labelled.from_probabilities(sentences), None, settings.crf)
    run_epochs(learner, settings.crf_epochs, None, seed, Checkpoint(None, "crf", ""))
    return learner.trained()


def held_out_evidence(
    base: CrfTables, sentences: Sentences, text: Labelled, settings: CorrectorSettings, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """`crf_evidence` for the text, each part from a CRF tuned on the other parts.

    A CRF is nearly always right on its own training text, where a network would learn only to agree with it.
    """
    # Neighbours share names and topics, so they stay together, as do the copies of a sentence.
    numbers: dict[str, int] = {}
    places = np.array([numbers.setdefault(sentence, len(numbers)) for sentence, _ in sentences])
    blocks = min(settings.folds * BLOCKS_PER_FOLD, len(numbers))
    folds = places * blocks // len(numbers) % settings.folds
    codes, gaps = text.batch.codes, text.batch.gaps
    character_folds = np.repeat(folds, text.batch.ends + 1 - text.batch.starts)
    rows = np.empty((len(codes), features.TEMPLATES), np.uint32)
    logits = np.full(len(gaps), corrector.LARGEST_LOGIT, np.float32)
    for fold in np.unique(folds):
        others = [sentences[number] for number in np.flatnonzero(folds != fold)]
        tables = tuned_tables(base, others, settings, seed) if others else base
        held = np.flatnonzero(character_folds == fold)
        rows[held], found = crf_evidence(tables, read_only(codes[held]), gaps[np.append(held, -1)])
        logits[held] = found[:-1]
    return rows, logits


def untrained_corrector(settings: NetworkSettings, seed: int) -> Network:
    """It adds nothing to the CRF. Only the features that every character has start at random, to wake the ReLU."""
    embeddings = np.zeros((1 + sum(corrector.SIZES), settings.width), np.float32)
    always = embeddings[1 : 1 + corrector.FIRST_ROW[corrector.FIRST_BORROWED]]
    always[:] = np.random.default_rng(seed % 2**32).normal(0.05, 0.1, always.shape)
    return untrained_network(Strings.of([]), embeddings, settings.hidden_size, len(ACTIONS), True, seed)


def stored_corrector(crf_files: dict[str, bytes], network: Network) -> StoredModel:
    return StoredModel({"kind": "corrector"}, crf_files | network.to_files())


@dataclass(frozen=True)
class Lessons:
    """A text as the network sees it."""

    text: Labelled
    crf_rows: np.ndarray
    logits: np.ndarray
    #: The cuts of one or more first stages.
    firsts: Sequence[np.ndarray]


class CorrectorLearner(NetworkLearner):
    def __init__(
        self, files: dict[str, bytes], base: Network, train: Lessons, dev: Lessons | None, settings: CorrectorSettings
    ) -> None:
        """`files` are those of the CRF, and any others that the model is to keep."""
        self.files, self.dev, self.logits = files, dev, train.logits
        codes, gaps = train.text.batch.codes, train.text.batch.gaps
        network = with_ngrams(base, frequent_ngrams(codes, settings.least_counts))
        self.firsts = np.array([settled(first, gaps) for first in train.firsts])
        self.cuts = reachable_cuts(train.text)
        ngram_rows, first_tags = network.ngram_rows(codes, gaps), []
        for first in self.firsts:
            self.rows = input_rows(ngram_rows, train.crf_rows, train.logits, first, gaps, network.first_other_row)
            first_tags.append(self.rows[:, corrector.FIRST_TAGS].copy())
        self.first_tags = np.array(first_tags)
        super().__init__(network, [self.rows, self.first_tags], gaps, settings.network)

    def lesson(self, places: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        stages = random.integers(len(self.firsts), size=places.shape[1])
        rows, first, gaps = self.rows[places], self.firsts[stages, places], self.gaps[places]
        rows[..., corrector.FIRST_TAGS] = self.first_tags[stages, places]
        # What U, I and D would each make of a gap.
        cutting = np.stack([first, np.ones_like(first), np.zeros_like(first)], -1)
        free = gaps == FREE
        legal = np.stack([np.ones_like(first), free & ~first, free & first], -1)
        given = np.where(legal, cutting * self.logits[places, None], np.float32(ILLEGAL))
        return rows, given, legal * np.where(cutting, self.cuts[places, None], 1 - self.cuts[places, None])

    def dev_scores(self) -> list[float]:
        """F1 after each first stage."""
        assert self.dev
        dev, network = self.dev, self.trained()
        codes, gaps = dev.text.batch.codes, dev.text.batch.gaps
        lattices = (corrected_lattice(network, codes, gaps, first, dev.crf_rows, dev.logits) for first in dev.firsts)
        return [dev.text.f1(best_cuts(lattice, gaps)) for lattice in lattices]

    def dev_score(self) -> float:
        return float(np.mean(self.dev_scores()))

    def model(self) -> StoredModel:
        return stored_corrector(self.files, self.trained())
