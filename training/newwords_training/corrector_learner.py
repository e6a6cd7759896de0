"""The corrector's network in training.

It learns to correct by itself, and is averaged with the CRF only afterwards. The two then err in different places,
which gains more than teaching the network the CRF's errors does.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newwords.segmenters import corrector
from newwords.segmenters.corrector import ACTIONS, blended, input_rows, network_lattice, settled
from newwords.segmenters.crf import CrfTables
from newwords.segmenters.decoder import best_cuts
from newwords.segmenters.linear import lattice_of
from newwords.segmenters.network import Network
from newwords.store import StoredModel
from newwords.text.strings import Strings
from newwords.text.units import FREE
from newwords_training.crf import CrfLearner
from newwords_training.network import (
    NetworkLearner,
    NetworkSettings,
    untrained_network,
    with_ngrams,
)
from newwords_training.segmented import Labelled, reachable


def hiding(characters: float, pairs: float, borrowed: float) -> tuple[float, ...]:
    """For `NetworkSettings`. The first stage is never hidden: the actions mean nothing without it."""
    return (characters, pairs, 0, *[borrowed] * len(corrector.BORROWED))


def untrained_corrector(characters: Strings, vectors: np.ndarray, hidden_size: int, seed: int) -> Network:
    """The first stage's tags, which every character has, start at random to wake the ReLU."""
    others = np.zeros((sum(corrector.SIZES), vectors.shape[1]), np.float32)
    tags = others[: corrector.SIZES[corrector.FIRST_TAGS]]
    tags[:] = np.random.default_rng(seed % 2**32).normal(0.1, 0.1, tags.shape)
    return untrained_network(characters, np.vstack([vectors, others]), hidden_size, len(ACTIONS), True, seed)


def stored_corrector(files: dict[str, bytes], network: Network, share: float) -> StoredModel:
    """`files` are those of the CRF, and any others that the model is to keep."""
    return StoredModel({"kind": "corrector", "network_share": share}, files | network.to_files())


def held_out_rows(crf: CrfLearner) -> np.ndarray:
    """The CRF's features of its training text, for which the lexicon knows only what other parts of that text say."""
    return crf.used.astype(np.uint32)[crf.rows]


@dataclass(frozen=True)
class Lessons:
    """A text as the network sees it."""

    text: Labelled
    crf_rows: np.ndarray
    #: The cuts of one or more first stages.
    firsts: Sequence[np.ndarray]


class Exam:
    """Dev text, after a first stage."""

    def __init__(self, tables: CrfTables, text: Labelled, first: np.ndarray) -> None:
        self.text, self.first = text, first
        self.crf_rows = tables.rows(text.batch.codes, text.batch.gaps)
        self.crf_lattice = lattice_of(self.crf_rows, text.batch.gaps, tables.weights)

    def scores(self, network: Network, shares: Sequence[float]) -> list[float]:
        codes, gaps = self.text.batch.codes, self.text.batch.gaps
        corrections = network_lattice(network, codes, gaps, self.first, self.crf_rows)
        return [self.text.f1(best_cuts(blended(self.crf_lattice, corrections, share), gaps)) for share in shares]


class CorrectorLearner(NetworkLearner):
    def __init__(
        self,
        files: dict[str, bytes],
        base: Network,
        train: Lessons,
        dev: Exam | None,
        settings: NetworkSettings,
        shares: Sequence[float],
    ) -> None:
        """The network gets the first of `shares`, unless another scores better on `dev`."""
        codes, gaps = train.text.batch.codes, train.text.batch.gaps
        self.files, self.dev, self.shares, self.cuts = files, dev, shares, reachable(train.text.cuts, gaps)
        network = with_ngrams(base, codes, settings.least_counts)
        self.firsts = np.array([settled(first, gaps) for first in train.firsts])
        ngram_rows, first_tags = network.ngram_rows(codes, gaps), []
        for first in self.firsts:
            self.rows = input_rows(ngram_rows, train.crf_rows, first, gaps, network.first_other_row)
            first_tags.append(self.rows[:, corrector.FIRST_TAGS].copy())
        self.first_tags = np.array(first_tags)
        every_tag = network.first_other_row + np.arange(corrector.SIZES[corrector.FIRST_TAGS])
        super().__init__(network, [self.rows, every_tag], gaps, settings)

    def lesson(self, places: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        stages = random.integers(len(self.firsts), size=places.shape[1])
        rows, first, free = self.rows[places], self.firsts[stages, places], self.gaps[places] == FREE
        rows[..., corrector.FIRST_TAGS] = self.first_tags[stages, places]
        # Both in the order U, I, D.
        legal = np.stack([np.ones_like(first), free & ~first, free & first], -1)
        cutting = np.stack([first, np.ones_like(first), np.zeros_like(first)], -1)
        return rows, legal, legal * np.where(cutting, self.cuts[places, None], 1 - self.cuts[places, None])

    def dev_score(self) -> float:
        assert self.dev
        return max(self.dev.scores(self.trained(), self.shares))

    def model(self) -> StoredModel:
        network = self.trained()
        best = int(np.argmax(self.dev.scores(network, self.shares))) if self.dev else 0
        return stored_corrector(self.files, network, self.shares[best])
