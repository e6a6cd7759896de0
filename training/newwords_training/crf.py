"""Training the feature CRF."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from newwords.files.gold import read_gold
from newwords.lexicon.entries import LONGEST_WORD, OWN, Field, Lexicon, plain_entries
from newwords.lexicon.jieba_words import jieba_words
from newwords.segmenters import features
from newwords.segmenters.choice import suitable_model
from newwords.segmenters.crf import NO_CLUSTERS, CrfTables
from newwords.segmenters.decoder import best_cuts
from newwords.segmenters.features import EDGE, ENTRY_MASK, FIRST_NGRAM_ROW, as_symbols
from newwords.segmenters.linear import LANES, lattice_of
from newwords.segmenters.user_words import UserWords
from newwords.store import StoredModel
from newwords.text.strings import Strings
from newwords.text.trie import VALUE, union
from newwords.text.units import BREAK
from newwords.training import TrainingOptions
from newwords_training.linear import LinearWeights, Schedule
from newwords_training.segmented import Labelled, Sentence, score_segmenter
from newwords_training.trainer import Task
from newwords_training.usage import Usage


@dataclass(frozen=True, kw_only=True)
class CrfSettings:
    rate: float = 0.12
    decay: float = 0.9
    caution: float = 2.0
    #: The chance that a character's n-grams are hidden, which makes the model lean on what carries over to new words.
    dropout: float = 0.3
    #: How often a unigram, a bigram and a trigram must occur to get weights of its own.
    least_counts: tuple[int, int, int] = (1, 1, 2)
    #: How much of the base model's weights to start from: less makes it readier to follow another standard.
    trust: float = 0.8
    folds: int = 10
    usage_field: Field = OWN
    without: Sequence[str] = ()

    def schedule(self) -> Schedule:
        dropout = np.zeros(features.TEMPLATES)
        dropout[[features.BIGRAM, features.TRIGRAM, features.SKIP_PAIR]] = self.dropout
        return Schedule(rate=self.rate, decay=self.decay, caution=self.caution, dropout=dropout)


def jieba_lexicon() -> Lexicon:
    jieba = jieba_words()
    # Where folding makes two words one, the commoner is written last.
    order = np.argsort(jieba.frequencies, kind="stable")
    lexicon, positions = Lexicon(Strings.of([]), np.zeros(0, np.int64)).including(as_symbols(jieba.words))
    lexicon.entries[positions[order]] = plain_entries(jieba.frequencies, jieba.tags)[order]
    return lexicon.no_longer_than(LONGEST_WORD)


def untrained(lexicon: Lexicon, clusters: np.ndarray = NO_CLUSTERS) -> CrfTables:
    return CrfTables(lexicon, Strings.of([]), clusters, np.zeros((FIRST_NGRAM_ROW, len(LANES)), np.int8))


def frequent_ngrams(codes: np.ndarray, least_counts: Sequence[int]) -> Strings:
    symbols = np.append(np.uint32(EDGE), as_symbols(Strings(codes, np.array([0, len(codes)]))).codes)
    keys, parts = np.zeros(len(symbols) + 1, np.int64), []
    for length, least in enumerate(least_counts, 1):
        keys = keys[:-1] << 21 | symbols[length - 1 :]
        anchored = symbols[min(length - 1, 1) :][: len(keys)] != EDGE
        distinct, counts = np.unique(keys[anchored], return_counts=True)
        grams = distinct[counts >= least, None] >> 21 * np.arange(length)[::-1] & (1 << 21) - 1
        parts.append(Strings(grams.astype(np.uint32).ravel(), np.arange(len(grams) + 1) * length))
    return Strings.concatenate(parts)


class CrfLearner(LinearWeights):
    def __init__(self, base: CrfTables, text: Labelled, dev: Labelled | None, settings: CrfSettings) -> None:
        self.kept_files: dict[str, bytes] = {}
        usage = Usage(base.whole_lexicon(), text, settings.usage_field)
        ngrams, _ = union(base.ngrams, frequent_ngrams(text.batch.codes, settings.least_counts))
        weights = np.zeros((FIRST_NGRAM_ROW + len(ngrams), len(LANES)), np.int8)
        weights[: len(base.weights)] = np.rint(base.weights * np.float32(settings.trust))
        self.tables = CrfTables(usage.learned(), ngrams, base.clusters, weights)
        self.dev, self.dev_rows = dev, self.tables.rows(dev.batch.codes, dev.batch.gaps) if dev else None
        rows = self._held_out_rows(usage, text, settings.folds)
        for template in (template for family in settings.without for template in features.FAMILIES[family]):
            rows[:, template] = 0
            weights[features.FIRST_ROW[template] :][: features.SIZES[template]] = 0
        super().__init__(rows, text.batch.gaps, text.cuts, weights, settings.schedule())

    def _held_out_rows(self, usage: Usage, text: Labelled, folds: int) -> np.ndarray:
        codes, gaps = text.batch.codes, text.batch.gaps
        breaks = np.flatnonzero(gaps == BREAK)
        edges = np.unique(breaks[np.linspace(0, len(breaks) - 1, folds + 1).astype(int)]).tolist()
        values = self.tables.trie.table[:, VALUE]
        nodes = self.tables.trie.nodes[len(self.tables.ngrams) + usage.touched]
        whole, rows = values[nodes], np.empty((len(codes), features.TEMPLATES), np.uint32)
        for start, end, entries in usage.folds(edges):
            values[nodes] = whole & ~ENTRY_MASK | entries
            rows[start:end] = self.tables.rows(codes[start:end], gaps[start : end + 1])
        values[nodes] = whole
        return rows

    def dev_score(self) -> float:
        assert self.dev
        gaps = self.dev.batch.gaps
        return self.dev.f1(best_cuts(lattice_of(self.dev_rows, gaps, self.stored_weights()), gaps))

    def trained(self, least_weight: int = 1) -> CrfTables:
        """N-grams with no weight of `least_weight` steps are dropped."""
        weights = self.stored_weights()
        kept = np.flatnonzero(np.abs(weights[FIRST_NGRAM_ROW:]).max(1, initial=0) >= least_weight)
        weights = np.concatenate([weights[:FIRST_NGRAM_ROW], weights[FIRST_NGRAM_ROW + kept]])
        return replace(self.tables, ngrams=self.tables.ngrams[kept], weights=weights)

    def model(self) -> StoredModel:
        return StoredModel({"kind": "crf"}, self.trained().to_files() | self.kept_files)


def starting_tables(base: StoredModel | None, options: TrainingOptions) -> CrfTables:
    """The base model's, or empty ones over jieba's words; with new clusters if there is raw text."""
    tables = CrfTables.from_model(base) if base else untrained(jieba_lexicon())
    if not options.raw:
        return tables
    from newwords_training.clusters import clusters_from_files

    weights = tables.weights.copy()  # The old clusters' weights mean nothing for the new ones.
    weights[features.FIRST_ROW[features.KMEANS_PAIR] : features.FIRST_ROW[features.MATCHES]] = 0
    clusters = clusters_from_files(tuple(options.raw), options.encoding, options.seed)
    return replace(tables, clusters=clusters, weights=weights)


def _start(
    train: list[Sentence], dev: list[Sentence], base: StoredModel | None, options: TrainingOptions
) -> CrfLearner:
    text, held = Labelled.from_words(train), Labelled.from_words(dev) if dev else None
    learner = CrfLearner(starting_tables(base, options), text, held, CrfSettings(without=options.without))
    learner.kept_files = UserWords.from_files(base.files).to_files() if base else {}
    return learner


TASK: Task[Sentence] = Task(
    kind="crf",
    read=read_gold,
    start=_start,
    score=score_segmenter,
    default_base=lambda sentences: suitable_model(["".join(words) for words in sentences]),
    epochs=10,
    patience=4,
    refit=True,
)
