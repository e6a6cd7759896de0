"""What the recipes of the two shipped CRFs share."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from newwords.lexicon import entries as fields
from newwords.lexicon.entries import Lexicon, field_of, with_field
from newwords.segmenters.crf import CrfTables
from newwords.segmenters.features import as_symbols
from newwords.store import SHIPPED, StoredModel
from newwords.text.strings import Strings
from newwords_training.clusters import learn_clusters
from newwords_training.crf import CrfLearner, CrfSettings
from newwords_training.recipes.sources import HAN_WORD, Sources
from newwords_training.segmented import Labelled

EPOCHS = 8
# N-grams with no larger weight than this many steps cost more in size than they give in accuracy.
LEAST_WEIGHT = 3


def arguments(description: str | None) -> tuple[Sources, Path]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("work", type=Path, help="the folder that the labelling recipe filled")
    options = parser.parse_args()
    return Sources(options.data), options.work


def with_words(lexicon: Lexicon, words: Iterable[str], *, curated: bool = False, tag: str = "") -> Lexicon:
    """Words that the lexicon lacks join it as rare ones."""
    lexicon, positions = lexicon.including(as_symbols(Strings.of([w for w in words if HAN_WORD.fullmatch(w)])))
    entries = lexicon.entries[positions]
    added = with_field(fields.cheapened(entries, np.full(len(entries), 3)), fields.TAG, fields.TAGS.index(tag))
    entries = np.where(field_of(entries, fields.COST) > 0, entries, added)
    lexicon.entries[positions] = with_field(entries, fields.CURATED, 1) if curated else entries
    return lexicon


def clusters_of(sources: Sources, names: Iterable[str], kept_at: Path) -> np.ndarray:
    if not kept_at.exists():
        lines = [line for name in names for line in dict.fromkeys(sources.raw(name).split("\n"))]
        np.save(kept_at, learn_clusters(lines, seed=0))
    return np.load(kept_at)


def fitted(base: CrfTables, text: Sequence[tuple[str, np.ndarray]], settings: CrfSettings) -> CrfTables:
    learner = CrfLearner(base, Labelled.from_probabilities(text), None, settings)
    for epoch in range(EPOCHS):
        learner.train_epoch(epoch, np.random.default_rng(epoch))
    return learner.trained(LEAST_WEIGHT)


def ship(name: str, tables: CrfTables) -> None:
    StoredModel({"kind": "crf", "licence": "CC-BY-SA-4.0"}, tables.to_files()).write_into(SHIPPED / name)
