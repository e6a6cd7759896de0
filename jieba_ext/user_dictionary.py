"""A file for `jieba.load_userdict`."""

from typing import TextIO

import numpy as np

from jieba_ext.contexts import Sampler, cut_batches
from jieba_ext.entries import Entry, notes, tag_for, usable_words
from jieba_ext.reference import reference_model
from jieba_ext.tuning import Choices, Tuner
from newwords.discovery.export import Export
from newwords.lexicon.jieba_words import jieba_words
from newwords.text.strings import Strings

PULL = 0.1
HARMFUL = "jieba cuts this corpus worse with such an entry at any frequency; accept a word to have it anyway"


def export_user_dictionary(export: Export, stream: TextIO) -> list[str]:
    listed, left_out = usable_words(export.words)
    model = reference_model(export.model(), export.words)
    stock, words = jieba_words(), Strings.of([word.word for word in listed])
    sampler = Sampler(words)
    for codes, cuts in cut_batches(export.corpus, model, "trying the entries"):
        sampler.add(codes, cuts)
    contexts = sampler.contexts()
    built_in = stock.frequency_of(words)
    tuner = Tuner(Strings.concatenate([stock.words, words]), np.append(stock.frequencies, built_in))
    hurdles = np.array([-np.inf if word.accepted else 0.0 for word in listed])
    choices = Choices(np.array([word.frequency or 1 for word in listed]), hurdles, built_in, PULL)
    tuner.tune(len(stock.words) + np.arange(len(words)), words, choices, contexts, np.ones(len(contexts)))
    for word, frequency in zip(listed, tuner.frequencies(words).tolist(), strict=True):
        if frequency:
            stream.write(Entry(word.word, frequency, tag_for(word, None)).line())
        else:
            left_out[word.word] = HARMFUL
    return notes("Left out", left_out, (word.word for word in export.words if word.accepted))
