"""Training the BiLSTM-CRF on gold text."""

import numpy as np

from newwords.errors import NewwordsError
from newwords.files.gold import raw_text, read_gold
from newwords.segmenters.bilstm import TAGS, tagged_lattice
from newwords.segmenters.decoder import B, E, S, best_cuts
from newwords.segmenters.network import Network
from newwords.segmenters.user_words import UserWords
from newwords.store import StoredModel
from newwords.text.units import CUT, JOIN
from newwords.training import TrainingOptions
from newwords_training.clusters import raw_lines
from newwords_training.network import (
    ILLEGAL,
    NetworkLearner,
    NetworkSettings,
    untrained_network,
    with_ngrams,
    word2vec_vectors,
)
from newwords_training.segmented import Labelled, Sentence, reachable, score_segmenter
from newwords_training.trainer import Task

WIDTH, HIDDEN_SIZE = 96, 64
SETTINGS = NetworkSettings(rate=1e-2, decay=0.9, hiding=(0.05, 0.5), dropout=0.5, batch_characters=768)
OPENS, CLOSES = np.isin(TAGS, (B, S)), np.isin(TAGS, (E, S))


def untrained_bilstm(lines: list[str], seed: int) -> Network:
    """With the word2vec vectors of the characters in `lines`."""
    network = untrained_network(*word2vec_vectors(lines, WIDTH, 0.5, seed), HIDDEN_SIZE, len(TAGS), False, seed)
    network.transitions[CLOSES[:, None] != OPENS] = ILLEGAL
    return network


class BiLstmLearner(NetworkLearner):
    def __init__(self, files: dict[str, bytes], base: Network, text: Labelled, dev: Labelled | None) -> None:
        """`files` are any others that the model is to keep."""
        self.files, self.dev, self.cuts = files, dev, reachable(text.cuts, text.batch.gaps) > 0.5
        network = with_ngrams(base, text.batch.codes, SETTINGS.least_counts)
        self.rows = network.ngram_rows(text.batch.codes, text.batch.gaps)
        super().__init__(network, [self.rows], text.batch.gaps, SETTINGS)

    def lesson(self, places: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        legal, right = np.ones((2, *places.shape, len(TAGS)), np.bool_)
        for at, cutting in ((places[..., None], OPENS), (places[..., None] + 1, CLOSES)):
            legal &= np.where(cutting, self.gaps[at] != JOIN, self.gaps[at] < CUT)
            right &= self.cuts[at] == cutting
        return self.rows[places], legal, right.astype(np.float32)

    def dev_score(self) -> float:
        assert self.dev
        codes, gaps = self.dev.batch.codes, self.dev.batch.gaps
        return self.dev.f1(best_cuts(tagged_lattice(self.trained(), codes, gaps), gaps))

    def model(self) -> StoredModel:
        return StoredModel({"kind": "bilstm"}, self.trained().to_files() | self.files)


def _start(
    train: list[Sentence], dev: list[Sentence], base: StoredModel | None, options: TrainingOptions
) -> BiLstmLearner:
    if base and options.raw:
        raise NewwordsError("a trained bilstm already has its character vectors: give either --base or --raw")
    if base:
        files, network = UserWords.from_files(base.files).to_files(), Network.from_model(base, 0, len(TAGS))
    else:
        lines = raw_lines(options.raw, options.encoding) if options.raw else []
        files, network = {}, untrained_bilstm([*lines, *map(raw_text, train)], options.seed)
    return BiLstmLearner(files, network, Labelled.from_words(train), Labelled.from_words(dev) if dev else None)


TASK: Task[Sentence] = Task(
    kind="bilstm",
    read=read_gold,
    start=_start,
    score=score_segmenter,
    default_base=lambda sentences: None,
    epochs=20,
    patience=5,
)
