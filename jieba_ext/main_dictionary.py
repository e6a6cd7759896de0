"""A file for `jieba.set_dictionary`: jieba's own dictionary, weighted by a field's counts."""

from typing import TextIO

import numpy as np

from jieba_ext.contexts import Sampler, cut_batches
from jieba_ext.entries import notes, tag_for, usable_words
from jieba_ext.reference import SAMPLE_CHARACTERS, reference_model, tokens_that_jieba_lacks
from jieba_ext.tuning import Choices, Tuner
from newwords.discovery.export import Export
from newwords.lexicon.jieba_words import jieba_words
from newwords.text.strings import Strings
from newwords.text.trie import Trie

PULL = 0.1
FIELD_SHARE = 0.5
GENERAL_TOKENS = 20_000
KEEP = 0.3
MIN_COUNT = 1


def export_main_dictionary(export: Export, stream: TextIO) -> list[str]:
    listed, left_out = usable_words(export.words)
    model = reference_model(export.model(), export.words)
    stock = jieba_words()
    extra = listed + [
        w
        for w in tokens_that_jieba_lacks(export.corpus.sample(SAMPLE_CHARACTERS), model, export.words)
        if w.count >= MIN_COUNT
    ]
    words = Strings.concatenate([stock.words, Strings.of([word.word for word in extra])])
    trie = Trie.numbered(words)
    distinct = trie.values(words) == np.arange(1, len(words) + 1)
    general = stock.frequency_of(words) * distinct
    counts = np.zeros(len(words) + 1, np.int64)
    chosen = np.flatnonzero(distinct & (words.lengths > 1))
    sampler = Sampler(words[chosen])
    sampler._limit = 32
    for codes, cuts in cut_batches(export.corpus, model, "weighing the words"):
        edges = np.flatnonzero(cuts)
        counts += np.bincount(trie.values(Strings(codes, edges)), minlength=len(counts))
        sampler.add(codes, cuts)
    counts = counts[1:]
    contexts = sampler.contexts()
    share = FIELD_SHARE * counts.sum() / (counts.sum() + GENERAL_TOKENS)
    mixed = np.ceil(general + counts * (general.sum() * share / (1 - share) / max(counts.sum(), 1))).astype(np.int64)
    tuner = Tuner(words, mixed)
    hurdles = np.where(general > 0, -KEEP, 0.0)
    hurdles[len(stock.words) :][[word.accepted for word in extra]] = -np.inf
    tried = (np.diff(contexts.bounds(len(chosen))) > 0) | (chosen >= len(stock.words))
    contexts = type(contexts)(contexts.texts, (np.cumsum(tried) - 1)[contexts.owners], contexts.starts, contexts.hashes)
    chosen = chosen[tried]
    choices = Choices(np.maximum(mixed[chosen], 1), hurdles[chosen], np.zeros(len(chosen), np.int64), PULL)
    tuner.tune(chosen, words[chosen], choices, contexts, np.ones(len(contexts)))
    tags = stock.tags.astype(str).tolist() + [tag_for(word, None) for word in extra]
    rows = zip(words.tolist(), (tuner.frequencies(words) * distinct).tolist(), tags, strict=True)
    stream.writelines(f"{word} {frequency} {tag}\n" for word, frequency, tag in rows if frequency)
    return notes("Left out", left_out, (word.word for word in export.words if word.accepted))
