"""A file for `jieba.load_userdict`."""

from dataclasses import dataclass, replace
from typing import TextIO

import numpy as np

from jieba_ext.contexts import CutText, sample_contexts
from jieba_ext.entries import notes, usable_words
from jieba_ext.reference import SAMPLE_CHARACTERS, Reference
from jieba_ext.stock import completed, spellings
from jieba_ext.tuning import ALWAYS, Choices, Tuner
from newwords.discovery.export import Export
from newwords.discovery.word import Word
from newwords.files.corpus import Corpus
from newwords.lexicon.jieba_words import jieba_words
from newwords.progress import track
from newwords.text.batch import Batch
from newwords.text.characters import HAN, classes_of, encode, fold_codes
from newwords.text.strings import Strings
from newwords.text.trie import Trie
from newwords.text.units import FREE

MOST_CONTEXTS, FEWEST_CONTEXTS, ALL_CONTEXTS = 128, 8, 2_000_000
# Of the Han characters in traditional text, about a third have a simplified form.
TRADITIONAL_SHARE = 0.02
# Where the corpus leaves a choice: a little above jieba's rare words, for the contexts that the corpus lacks.
USUAL_FREQUENCY = 10
# Breaking one of jieba's own words outweighs whatever all the contexts could gain.
BREAKING_COST = 100 * MOST_CONTEXTS
HARMFUL = "jieba cuts this corpus worse with the entry, whatever its frequency; accept a word to have it anyway"


@dataclass(frozen=True)
class UserDictionary:
    entries: list[Word]
    left_out: dict[str, str]
    #: Why each entry that is not from the list is there.
    added: dict[str, str]
    #: The entries that the corpus lacks.
    untried: list[str]


def export_user_dictionary(export: Export, stream: TextIO) -> list[str]:
    dictionary = user_dictionary(export)
    stream.writelines(f"{entry.word} {entry.frequency} {entry.tag}\n" for entry in dictionary.entries)
    accepted = (word.word for word in export.words if word.accepted)
    untried = dict.fromkeys(dictionary.untried, "the corpus lacks it, so it is only sure to win on its own")
    return (
        notes("Left out", dictionary.left_out, accepted)
        + notes("Added", dictionary.added)
        + notes("Could not try", untried)
    )


def user_dictionary(export: Export) -> UserDictionary:
    listed, left_out = usable_words(export.words)
    reference = Reference(export)
    traditional = _traditional_spellings(export.corpus, reference)
    candidates = completed(listed) + traditional
    stock, words = jieba_words(), spellings(candidates)
    limit = int(np.clip(ALL_CONTEXTS // max(len(words), 1), FEWEST_CONTEXTS, MOST_CONTEXTS))
    contexts = sample_contexts(words, reference.cut(track(export.corpus.batches(), "trying the entries")), limit)
    untried = words[np.diff(contexts.bounds(len(words))) == 0].tolist()

    built_in = stock.frequency_of(words)
    tuner = Tuner(Strings.concatenate([stock.words, words]), np.append(stock.frequencies, built_in))
    holders = _words_holding(words)
    holders = holders[~tuner.losers(holders)]
    contexts = contexts.including(sample_contexts(words, [_one_a_line(holders)], len(holders) + 1), BREAKING_COST)
    targets = np.array([word.frequency or USUAL_FREQUENCY for word in candidates])
    hurdles = np.array([ALWAYS if word.accepted else 0.0 for word in candidates])
    tuner.tune(words, Choices(targets, hurdles, built_in), contexts)
    # An accepted word is on even if it breaks one of jieba's, which then has to rise above it.
    broken = holders[tuner.losers(holders, restore=True)]
    raised = completed([Word(word) for word in broken[Trie.numbered(words).values(broken) == 0].tolist()])

    candidates += raised
    frequencies = tuner.frequencies(spellings(candidates)).tolist()
    entries = [replace(word, frequency=f) for word, f in zip(candidates, frequencies, strict=True) if f]
    written = {entry.word for entry in entries}
    left_out |= {word.word: HARMFUL for word in listed if word.word not in written}
    added = {word.word: "jieba knows only the simplified spelling" for word in traditional if word.word in written}
    added |= {word.word: "a new entry would otherwise break this word of jieba's" for word in raised}
    return UserDictionary(entries, left_out, added, [word for word in untried if word in written])


def _traditional_spellings(corpus: Corpus, reference: Reference) -> list[Word]:
    lines = corpus.sample(SAMPLE_CHARACTERS)
    codes = encode("".join(lines))
    han = codes[classes_of(codes) == HAN]
    if np.count_nonzero(fold_codes(han) != han) <= TRADITIONAL_SHARE * len(han):
        return []
    return [word for word in completed(reference.unlisted_words(lines)) if word.frequency]


def _words_holding(words: Strings) -> Strings:
    """Those of jieba's own words that have one of `words` inside them, the shortest first."""
    stock = jieba_words().words
    starts, ends, _ = Trie.numbered(words).matches(stock.codes, np.full(len(stock.codes) + 1, FREE, np.uint8))
    around = np.digitize(starts, stock.offsets) - 1
    holders = np.unique(around[ends <= stock.offsets[around + 1]])
    return stock[holders[np.argsort(stock.lengths[holders], kind="stable")]]


def _one_a_line(words: Strings) -> CutText:
    lines = words.tolist()
    batch = Batch(lines)
    return batch.codes, batch.cuts_of([line] for line in lines)
