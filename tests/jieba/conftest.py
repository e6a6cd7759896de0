import io
import random

import pytest

import newwords
from newwords import plugins
from newwords.discovery.export import Export
from newwords.files.corpus import Corpus
from newwords.files.wordlist import as_words
from newwords.lexicon.jieba_words import jieba_words
from newwords.lexicon.stock_jieba import stock_tokenizer


@pytest.fixture(scope="session")
def modern():
    return newwords.load("modern")


@pytest.fixture
def tokenizer():
    return stock_tokenizer()


@pytest.fixture(scope="session")
def exported(modern):
    """The text and notes of an export. Strings are accepted words."""

    def export(words, texts, format="jieba", model=modern, threads=None):
        stream = io.StringIO()
        job = Export(as_words(words), Corpus(texts), lambda: model, threads=threads)
        notes = plugins.find("exporters", format)(job, stream)
        return stream.getvalue(), "\n".join(notes)

    return export


@pytest.fixture(scope="session")
def random_lines():
    """Lines of jieba's words, drawn by frequency, with `extras` among them."""
    words, weights = jieba_words().words.tolist(), jieba_words().frequencies.cumsum().tolist()

    def lines(count, extras, seed=0):
        chance = random.Random(seed)
        drawn = (chance.choices(words, cum_weights=weights, k=4) + chance.choices(extras, k=3) for _ in range(count))
        return ["".join(chance.sample(line, len(line))) for line in drawn]

    return lines
