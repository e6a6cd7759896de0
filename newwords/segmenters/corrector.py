"""The BiGRU-CRF that corrects another segmenter: it leaves each gap (U), inserts a cut (I) or deletes one (D)."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

import numpy as np

from newwords.compiled import kernel, step
from newwords.errors import NewwordsError
from newwords.segmenters import features
from newwords.segmenters.crf import CrfTables
from newwords.segmenters.decoder import CUT_HERE, SINGLE
from newwords.segmenters.dictionary import jieba_matches
from newwords.segmenters.linear import lattice_of
from newwords.segmenters.network import Network
from newwords.segmenters.segmenter import Segmenter
from newwords.store import StoredModel
from newwords.text.batch import Batch, not_text
from newwords.text.units import BREAK, CUT, JOIN, stretch_end

ACTIONS = LEAVE, INSERT, DELETE = range(3)

# The columns of a character's embedding rows. The last ones are features of the CRF's, for these of its templates.
CHARACTER, PAIR, FIRST_TAGS, FIRST_BORROWED = range(4)
BORROWED = (
    *(features.KMEANS, features.MATCHES, features.SHORT_MATCH, features.LONG_MATCH),
    *(features.OWN_USAGE, features.PATH_USAGE, features.PATH_TAG),
)
SIZES = (0, 0, 32, *(features.SIZES[template] for template in BORROWED))
# Counted from the end of the n-grams' rows.
FIRST_ROW = tuple(accumulate(SIZES[:-1], initial=0))


@step
def action(was_cut: bool, is_cut: bool) -> int:
    return LEAVE if was_cut == is_cut else INSERT if is_cut else DELETE


@kernel
def settled(first: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """A first stage's cuts, mended where they break a unit or run over white space."""
    return (first | (gaps >= CUT)) & (gaps != JOIN)


@kernel
def input_rows(
    ngram_rows: np.ndarray, crf_rows: np.ndarray, first: np.ndarray, gaps: np.ndarray, offset: int
) -> np.ndarray:
    """Each character's embedding rows. Those of features other than n-grams begin at `offset`."""
    rows = np.empty((len(ngram_rows), len(SIZES)), np.uint32)
    for i in range(len(rows)):
        rows[i, CHARACTER], rows[i, PAIR] = ngram_rows[i, 0], ngram_rows[i, 1]
        # Five gaps spell the B/M/E/S tags of two characters on each side of this one's gap.
        tags = first[i] << 2 | first[i + 1] << 1 | (gaps[i + 1] == BREAK or first[i + 2])
        tags |= 24 if gaps[i] == BREAK else first[i - 1] << 3 | (gaps[i - 1] == BREAK or first[i - 2]) << 4
        rows[i, FIRST_TAGS] = offset + FIRST_ROW[FIRST_TAGS] + tags
        for k, template in enumerate(BORROWED):
            value = crf_rows[i, template] - features.FIRST_ROW[template]
            rows[i, FIRST_BORROWED + k] = offset + FIRST_ROW[FIRST_BORROWED + k] + value
    return rows


@kernel
def action_lattice(emissions: np.ndarray, transitions: np.ndarray, first: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The lattice of a chain of actions. At each gap only two are legal: one leaves a cut there, and one does not."""
    lattice = np.zeros((len(gaps), 4), np.float32)
    start = 0
    while start < len(emissions):
        end = stretch_end(gaps, start)
        for i in range(start + 1, end):
            cut, join = action(first[i], True), action(first[i], False)
            last_cut, last_join = action(first[i - 1], True), action(first[i - 1], False)
            neither, only_here = transitions[last_join, join], transitions[last_join, cut]
            only_last, both = transitions[last_cut, join], transitions[last_cut, cut]
            lattice[i, CUT_HERE] = emissions[i, cut] - emissions[i, join] + only_here - neither
            lattice[i - 1, CUT_HERE] += only_last - neither
            lattice[i - 1, SINGLE] = both - only_here - only_last + neither
        start = end
    return lattice


@kernel
def blended(crf_lattice: np.ndarray, network_lattice: np.ndarray, share: float) -> np.ndarray:
    return np.float32(1 - share) * crf_lattice + np.float32(share) * network_lattice


def network_lattice(
    network: Network, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray, crf_rows: np.ndarray
) -> np.ndarray:
    first = settled(first, gaps)
    rows = input_rows(network.ngram_rows(codes, gaps), crf_rows, first, gaps, network.first_other_row)
    return action_lattice(network.emissions(rows, gaps), network.transitions, first, gaps)


def corrector_network(model: StoredModel) -> Network:
    return Network.from_model(model, sum(SIZES), len(ACTIONS))


class Corrector(Segmenter):
    """The network's scores are averaged with a feature CRF's. Given no first stage, it corrects maximum matching."""

    corrects = True

    def __init__(self, model: StoredModel) -> None:
        super().__init__(model)
        self.tables = CrfTables.from_model(model)
        self.network = corrector_network(model)
        #: The network's weight in the average, from 0 to 1.
        self.share = float(model.manifest["network_share"])

    def lattice(self, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None) -> np.ndarray:
        if first is None:
            first = jieba_matches(codes, gaps)
        elif first.shape != gaps.shape:
            raise NewwordsError(f"the first stage gave {len(first)} cuts for {len(gaps)} gaps: give one for each gap")
        rows = self.tables.rows(codes, gaps)
        corrections = network_lattice(self.network, codes, gaps, first.astype(np.bool_, copy=False), rows)
        return blended(lattice_of(rows, gaps, self.tables.weights), corrections, self.share)

    def correct(self, words: Iterable[str]) -> list[str]:
        """Cut again the text that another segmenter cut into `words`."""
        if isinstance(words, str):
            raise NewwordsError("expected a list of words, but got one str: use cut for text that is not segmented")
        words = list(words)
        for word in words:
            if not isinstance(word, str):
                raise not_text(word)
        batch = Batch(["".join(words)])
        cuts = self.cuts(batch.codes, batch.gaps, batch.cuts_of([words]))
        return [batch.text[start:end] for start, end in pairwise(np.flatnonzero(cuts[:-1]).tolist())]
