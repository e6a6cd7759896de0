"""Rebuild the shipped model ``classical`` from the Classical teacher's labels."""

from pathlib import Path

import numpy as np

from newwords.files.gold import read_gold
from newwords.lexicon import entries as fields
from newwords.segmenters.crf import CrfTables
from newwords_training.crf import CrfSettings, jieba_lexicon, untrained
from newwords_training.recipes.crfs import arguments, clusters_of, fitted, ship, with_words
from newwords_training.recipes.labelling import labelled
from newwords_training.recipes.sources import CLASSICAL_TEXT, LABELS, Sources
from newwords_training.segmented import cuts_of_words

BIAS = 0.0
LONGEST_WORD = 5
SETTINGS = CrfSettings(usage_field=fields.SEEN, least_counts=(2, 2, 4), folds=14, dropout=0.4)


def base_tables(sources: Sources, work: Path) -> CrfTables:
    lexicon = with_words(jieba_lexicon(), sources.words("thuocl-historical-names.tsv"), tag="nr")
    lexicon = with_words(lexicon, sources.words("cedict.txt"))
    for name in ("jiayan.csv", "kanbun.tsv"):
        lexicon = with_words(lexicon, sources.words(name), curated=True)
    clusters = clusters_of(sources, CLASSICAL_TEXT, work / "classical-clusters.npy")
    return untrained(lexicon.no_longer_than(LONGEST_WORD), clusters)


def training_text(sources: Sources, work: Path) -> list[tuple[str, np.ndarray]]:
    gold = sources.excerpts() + read_gold(LABELS / "classical-written.txt") * 4
    return [s for name in CLASSICAL_TEXT for s in labelled(work, name, BIAS)] + [cuts_of_words(w) for w in gold]


if __name__ == "__main__":
    sources, work = arguments(__doc__)
    ship("classical", fitted(base_tables(sources, work), training_text(sources, work), SETTINGS))
