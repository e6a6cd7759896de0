"""A file for `jieba.set_dictionary`: jieba's own dictionary, weighted by a field's counts."""

from typing import TextIO

import numpy as np

from jieba_ext.contexts import sample_contexts
from jieba_ext.entries import notes, usable_words
from jieba_ext.reference import SAMPLE_CHARACTERS, Reference
from jieba_ext.stock import completed, spellings
from jieba_ext.tuning import ALWAYS, Choices, Tuner
from jieba_ext.user_dictionary import HARMFUL
from newwords.discovery.export import Export
from newwords.discovery.word import Word
from newwords.files.corpus import Corpus
from newwords.lexicon.jieba_words import jieba_words
from newwords.lexicon.junk import NUMERAL
from newwords.progress import track
from newwords.text.strings import Strings
from newwords.text.trie import Trie

CONTEXTS = 32
# The field's share of all frequency grows towards FIELD_SHARE, and is halfway there at this many tokens.
FIELD_SHARE, HALFWAY_TOKENS = 0.5, 20_000
# One of jieba's own words goes only if it costs more than this many right tokens.
TOLERATED_LOSS = 0.3
SPLIT = "jieba has it, but the model cuts this corpus otherwise; accept a word to keep it"


def export_main_dictionary(export: Export, stream: TextIO) -> list[str]:
    listed, left_out = usable_words(export.words)
    reference, lines = Reference(export), export.corpus.sample(SAMPLE_CHARACTERS)
    unlisted = reference.unlisted_words(lines)
    own = completed(listed + [Word(w.word, tag="m") if NUMERAL.fullmatch(w.word) else w for w in unlisted])
    stock = jieba_words()
    tags = dict(zip(stock.words.tolist(), stock.tags.astype(str).tolist(), strict=True))
    tags |= {word.word: str(word.tag) for word in own}
    words = Strings.of(list(tags))
    trie = Trie.numbered(words)

    general = stock.frequency_of(words)
    hurdles = np.where(general > 0, -TOLERATED_LOSS, 0.0)
    positions = trie.values(spellings(own)) - 1
    hurdles[positions] = [ALWAYS if word.accepted else 0.0 for word in own]
    general[positions] = np.maximum(general[positions], [word.frequency or 0 for word in own])
    mixed = _mixed(general, _counts(trie, len(words), export.corpus, reference))

    # Single characters keep their mixed frequencies, and so do jieba's words that the corpus lacks.
    longer = np.flatnonzero(words.lengths > 1)
    contexts = sample_contexts(words[longer], reference.cut(lines), CONTEXTS)
    is_tried = np.isin(longer, positions) | (np.diff(contexts.bounds(len(longer))) > 0)
    tried = longer[is_tried]
    tuner = Tuner(words, np.maximum(mixed, hurdles == ALWAYS))
    choices = Choices(np.maximum(mixed[tried], 1), hurdles[tried], np.zeros(len(tried), np.int64))
    tuner.tune(words[tried], choices, contexts.renumbered(is_tried))

    tuned = tuner.frequencies(words)
    rows = zip(tags.items(), tuned.tolist(), strict=True)
    stream.write("".join([f"{word} {frequency} {tag}\n" for (word, tag), frequency in rows if frequency]))
    left_out |= {word.word: HARMFUL for word, position in zip(listed, positions, strict=False) if not tuned[position]}
    gone = np.flatnonzero((general > 1) & (tuned <= 1))
    gone = gone[np.argsort(-general[gone], kind="stable")]
    dropped = {word: SPLIT for word in words[gone].tolist() if word not in left_out}
    accepted = (word.word for word in export.words if word.accepted)
    return notes("Left out", left_out, accepted) + notes("Dropped", dropped)


def _counts(words: Trie, size: int, corpus: Corpus, reference: Reference) -> np.ndarray:
    """How often each of the numbered `words` is a token."""
    counts = np.zeros(size + 1, np.int64)
    for codes, cuts in reference.cut(track(corpus.batches(), "weighing the words")):
        np.add.at(counts, words.values(Strings(codes, np.flatnonzero(cuts))), 1)
    return counts[1:]


def _mixed(general: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The general frequencies keep their scale, so that rare words stay whole numbers and stay apart."""
    tokens = counts.sum()
    share = FIELD_SHARE * tokens / (tokens + HALFWAY_TOKENS)
    return general + np.ceil(counts * (general.sum() * share / (1 - share) / max(tokens, 1))).astype(np.int64)
