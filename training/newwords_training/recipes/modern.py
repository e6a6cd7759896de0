"""Rebuild the shipped model ``modern`` from the teacher's labels."""

import re
from pathlib import Path

import numpy as np

from newwords.files.gold import read_gold
from newwords.lexicon import entries as fields
from newwords.lexicon.entries import LONGEST_WORD, Lexicon, with_field
from newwords.segmenters.crf import CrfTables
from newwords.segmenters.features import as_symbols
from newwords.text.strings import Strings
from newwords_training.crf import CrfSettings, jieba_lexicon, untrained
from newwords_training.recipes.crfs import arguments, clusters_of, fitted, ship, with_words
from newwords_training.recipes.labelling import labelled
from newwords_training.recipes.sources import LABELS, MODERN_TEXT, Sources
from newwords_training.segmented import Labelled, cuts_of_words

# The teacher cuts a little too seldom on the dev sets.
BIAS = 0.75
GREETING = re.compile(r"(?<!\w)[你您]好(?![好像不多歹生])")
SETTINGS = CrfSettings(usage_field=fields.SEEN, least_counts=(2, 2, 4), folds=14, rate=0.08, caution=1.0, dropout=0.2)


def with_verdicts(lexicon: Lexicon, work: Path) -> Lexicon:
    """Record how the teacher cuts each word when it meets it in a list."""
    lists = Labelled.from_probabilities(labelled(work, "lexicon", BIAS))
    ends = np.flatnonzero(np.isin(lists.batch.codes, [ord("、"), ord("\n")]))
    starts = np.append(0, ends[:-1] + 1)
    gaps = starts + np.arange(1, LONGEST_WORD)[:, None]
    inner = np.where(gaps < ends, lists.cuts[np.minimum(gaps, ends)], 0)
    lexicon, positions = lexicon.including(as_symbols(Strings.from_spans(lists.batch.codes, starts, ends)))
    verdicts = 1 + np.searchsorted([0.4, 0.93], (1 - inner).prod(0))
    splits = ((inner > 0.5) << np.arange(LONGEST_WORD - 1)[:, None]).sum(0)
    entries = with_field(lexicon.entries[positions], fields.VERDICT, verdicts)
    lexicon.entries[positions] = with_field(entries, fields.SPLITS, splits)
    return lexicon


def base_tables(sources: Sources, work: Path) -> CrfTables:
    lexicon = with_words(jieba_lexicon(), sources.words("cedict.txt"), curated=True)
    for field in ("medical", "it"):
        lexicon = with_words(lexicon, sources.words(f"thuocl-{field}.tsv"))
    return untrained(with_verdicts(lexicon, work), clusters_of(sources, MODERN_TEXT, work / "modern-clusters.npy"))


def with_greetings_whole(text: str, cuts: np.ndarray) -> tuple[str, np.ndarray]:
    """The teacher's gold has no conversation, and it reads a greeting as a subject and its predicate."""
    for greeting in GREETING.finditer(text):
        cuts[greeting.start() + 1 : greeting.end()] = 0
    return text, cuts


def training_text(sources: Sources, work: Path) -> list[tuple[str, np.ndarray]]:
    gold = sources.gold("gcdt.train") + read_gold(LABELS / "modern-written.txt")
    taught = [with_greetings_whole(*s) for name in MODERN_TEXT for s in labelled(work, name, BIAS)]
    return taught + [cuts_of_words(w) for w in gold * 2]


if __name__ == "__main__":
    sources, work = arguments(__doc__)
    ship("modern", fitted(base_tables(sources, work), training_text(sources, work), SETTINGS))
