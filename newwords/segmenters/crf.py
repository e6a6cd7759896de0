"""The feature CRF."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from newwords.compiled import kernel
from newwords.lexicon.entries import COST, ENTRY_BITS, Lexicon, cost_of, field_of
from newwords.lexicon.field_words import FieldWords
from newwords.lexicon.jieba_words import COMMON_FREQUENCY
from newwords.segmenters import features
from newwords.segmenters.decoder import CUT_HERE, best_cuts
from newwords.segmenters.features import feature_rows
from newwords.segmenters.linear import LANES, WEIGHT_STEP, lattice_of, quantised
from newwords.segmenters.segmenter import BATCH_CHARACTERS, NO_SEPARATOR, Segmenter, open_segmenter, spell
from newwords.store import StoredModel, pack_arrays
from newwords.text.strings import Strings
from newwords.text.trie import VALUE, Trie, union
from newwords.text.units import unit_gaps

FILE = "crf.npz"
NO_CLUSTERS = np.zeros(1, np.uint32)


@dataclass(frozen=True)
class CrfTables:
    """All that the CRF knows. `weights` has the fixed templates' rows, then one for each of `ngrams`."""

    lexicon: Lexicon
    ngrams: Strings
    clusters: np.ndarray
    weights: np.ndarray
    field_words: FieldWords | None = None

    @classmethod
    def from_model(cls, model: StoredModel) -> "CrfTables":
        arrays = model.arrays(FILE)
        ngrams, clusters = Strings.from_arrays(arrays, "ngrams"), arrays["clusters"].astype(np.uint32)
        weights = arrays["weights"].astype(np.int8, copy=False)
        # Kernels do not check their bounds.
        if weights.shape != (features.FIRST_NGRAM_ROW + len(ngrams), len(LANES)) or not features.in_range(clusters):
            raise ValueError("its tables do not fit its features")
        return cls(Lexicon.from_arrays(arrays), ngrams, clusters, weights, FieldWords.from_model(model))

    def to_files(self) -> dict[str, bytes]:
        arrays = self.lexicon.to_arrays() | self.ngrams.to_arrays("ngrams")
        files = {FILE: pack_arrays(arrays | {"clusters": self.clusters, "weights": self.weights})}
        return files | (self.field_words.to_files() if self.field_words else {})

    def whole_lexicon(self) -> Lexicon:
        """With the field's words in it."""
        if not self.field_words:
            return self.lexicon
        lexicon, positions = self.lexicon.including(features.as_symbols(self.field_words.words))
        lexicon.entries[positions] = self.field_words.entries(lexicon.entries[positions])
        return lexicon

    def with_cut_scores(self, pairs: Strings, scores: np.ndarray) -> "CrfTables":
        """With each score added to that of a cut between the two characters of its pair."""
        ngrams, positions = union(self.ngrams, features.as_symbols(pairs))
        weights = np.pad(self.weights, [(0, len(ngrams) - len(self.ngrams)), (0, 0)])
        # A pair is a feature of its second character.
        cells = features.FIRST_NGRAM_ROW + positions, LANES.index((0, CUT_HERE))
        weights[cells] = quantised(weights[cells] * WEIGHT_STEP + scores)
        return replace(self, ngrams=ngrams, weights=weights)

    @cached_property
    def trie(self) -> Trie:
        """Words and n-grams together, so that one walk finds both."""
        added = [features.as_symbols(self.field_words.words)] if self.field_words else []
        common = np.flatnonzero(field_of(self.lexicon.entries, COST) < cost_of(np.array(COMMON_FREQUENCY)))
        common = np.append(np.arange(len(self.ngrams)), len(self.ngrams) + common)
        trie = Trie(Strings.concatenate([self.ngrams, self.lexicon.words, *added]), common)
        values = trie.table[:, VALUE]
        ngrams, words, field_words = np.split(trie.nodes, np.cumsum([len(self.ngrams), len(self.lexicon.words)]))
        values[ngrams] = np.arange(1, len(ngrams) + 1) << ENTRY_BITS
        values[words] |= self.lexicon.entries
        if self.field_words:
            values[field_words] = self.field_words.entries(values[field_words])
        return trie

    def rows(self, codes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        return feature_rows(codes, gaps, features.symbol_table(), self.clusters, self.trie.table)

    def lattice(self, codes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        return lattice_of(self.rows(codes, gaps), gaps, self.weights)


@kernel
def _spell_line(
    codes: np.ndarray, separator: int, symbols: np.ndarray, clusters: np.ndarray, trie: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The usual steps in one call: on a short line, going back to Python between them costs more than they do."""
    gaps = unit_gaps(codes, symbols)
    lattice = lattice_of(feature_rows(codes, gaps, symbols, clusters, trie), gaps, weights)
    return spell(codes, best_cuts(lattice, gaps), separator, np.int64(NO_SEPARATOR))


class Crf(Segmenter):
    def __init__(self, model: StoredModel, tables: CrfTables | None = None) -> None:
        super().__init__(model)
        self.tables = tables = tables or CrfTables.from_model(model)
        self._arrays = (features.symbol_table(), tables.clusters, tables.trie.table, tables.weights)

    def lattice(self, codes: np.ndarray, gaps: np.ndarray, first: np.ndarray | None) -> np.ndarray:
        return self.tables.lattice(codes, gaps)

    def _spelt(self, codes: np.ndarray, separator: int) -> Any:
        if self.user_words.forced_by_word or len(codes) > BATCH_CHARACTERS:
            return super()._spelt(codes, separator)
        return _spell_line(codes, separator, *self._arrays)


def knowing(segmenter: Segmenter, field_words: FieldWords) -> Segmenter:
    """A copy of the segmenter whose lexicon also has these words. A kind with no lexicon just carries them along."""
    model = segmenter.stored()
    if earlier := FieldWords.from_model(model):
        field_words = earlier.followed_by(field_words)
    model = replace(model, files=model.files | field_words.to_files())
    if isinstance(segmenter, Crf):
        return Crf(model, replace(segmenter.tables, field_words=field_words))
    return open_segmenter(model)
