"""The BiLSTM-CRF: character vectors in, B/M/E/S tags out."""

import numpy as np

from newwords.compiled import kernel
from newwords.segmenters.decoder import CUT_HERE, PAIR, SINGLE, SINGLES, B, E, M, S
from newwords.segmenters.network import Network
from newwords.segmenters.segmenter import Segmenter
from newwords.store import StoredModel
from newwords.text.units import BREAK

TAGS = (B, M, E, S)


@kernel
def tag_lattice(emissions: np.ndarray, transitions: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The lattice of a chain of tags. Each score is measured from that of never cutting, which is M after M."""
    lattice = np.zeros((len(gaps), 4), np.float32)
    moves = transitions - transitions[M, M]
    opening, closing = moves[B, M], moves[M, E]
    for i in range(len(emissions)):
        b, m, e, s = emissions[i, B], emissions[i, M], emissions[i, E], emissions[i, S]
        lattice[i, CUT_HERE] += b - m
        lattice[i + 1, CUT_HERE] += e - m
        lattice[i, SINGLE] += s - b - e + m
        if gaps[i + 1] != BREAK:
            lattice[i, CUT_HERE] += opening
            lattice[i + 1, CUT_HERE] += moves[E, B]
            lattice[i + 2, CUT_HERE] += closing
            lattice[i, SINGLE] += moves[S, B] - moves[E, B] - opening
            lattice[i + 1, SINGLE] += moves[E, S] - moves[E, B] - closing
            lattice[i, PAIR] = moves[B, E] - opening - closing
            lattice[i, SINGLES] = moves[S, S] - moves[S, B] - moves[E, S] + moves[E, B]
    return lattice


def tagged_lattice(network: Network, codes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    return tag_lattice(network.emissions(network.ngram_rows(codes, gaps), gaps), network.transitions, gaps)


class BiLstm(Segmenter):
    def __init__(self, model: StoredModel) -> None:
        super().__init__(model)
        self.network = Network.from_model(model, 0, len(TAGS))

    def lattice(self, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None) -> np.ndarray:
        return tagged_lattice(self.network, codes, gaps)
