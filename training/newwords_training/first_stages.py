"""The segmenters that a corrector learns to correct."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from newwords.errors import NewwordsError
from newwords.files.decoding import excerpt
from newwords.files.gold import read_sentences
from newwords.lexicon.stock_jieba import stock_tokenizer
from newwords.segmenters.dictionary import jieba_matches
from newwords.segmenters.segmenter import load
from newwords.store import shipped_names
from newwords.text.batch import Batch
from newwords.text.strings import offsets_of

#: Says whether there is a cut at each gap.
FirstStage = Callable[[Batch], np.ndarray]


def characters(batch: Batch) -> np.ndarray:
    return np.ones(len(batch.gaps), np.bool_)


def dictionary(batch: Batch) -> np.ndarray:
    return jieba_matches(batch.codes, batch.gaps)


def cutting_with(cut: Callable[[str], Iterable[str]]) -> FirstStage:
    """From a function that gives a text's words. It may keep white space or drop it."""

    def cuts(batch: Batch) -> np.ndarray:
        texts = (batch.text[start:end] for start, end in zip(batch.starts.tolist(), batch.ends.tolist(), strict=True))
        lengths = [len(part) for text in texts for word in cut(text) for part in word.split()]
        visible = np.flatnonzero(np.fromiter((not character.isspace() for character in batch.text), np.bool_))
        found = characters(batch)
        found[visible] = False
        found[visible[offsets_of(np.array(lengths, np.int64))[:-1]]] = True
        return found

    return cuts


def recorded(sentences: Iterable[list[str]], source: str) -> FirstStage:
    """From a segmenter's output. Sentences are found by their text, so their order does not matter."""
    words_by_text = {"".join("".join(words).split()): words for words in sentences}

    def cut(text: str) -> list[str]:
        if (words := words_by_text.get("".join(text.split()))) is None:
            fix = "give your segmenter's output for every gold and dev sentence, with the text unchanged"
            raise NewwordsError(f"{source} lacks the sentence {excerpt(text)}: {fix}")
        return words

    return cutting_with(cut)


def first_stage_named(name: str, encoding: str | None = None) -> FirstStage:
    if name in ("characters", "jieba"):
        return characters if name == "characters" else cutting_with(stock_tokenizer().cut)
    if name in shipped_names() or Path(name).is_dir():
        segmenter = load(name)
        return lambda batch: segmenter.cuts(batch.codes, batch.gaps)
    if not Path(name).exists():
        choices = ", ".join(["characters", "jieba", *shipped_names()])
        raise NewwordsError(f"{name} is not a first stage: give a segmented file, a model folder or one of {choices}")
    return recorded(read_sentences(Path(name), encoding=encoding), name)
