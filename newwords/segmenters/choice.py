"""Choosing between the shipped models from the text itself."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from newwords.files.corpus import Corpus
from newwords.progress import log
from newwords.segmenters.segmenter import Segmenter, load
from newwords.store import model_folder
from newwords.text.characters import HAN, classes_of, encode, fold_codes

LEANINGS_PATH = Path(__file__).with_name("styles.npz")
SAMPLE_CHARACTERS = 30_000
# In tenths of log odds. Modern text has a mean below -2, Classical text above 4; a few words prove nothing.
LEAST_MEAN_LEANING = 1.5
LEAST_TOTAL_LEANING = 50


def han_characters(text: str) -> np.ndarray:
    codes = fold_codes(encode(text))
    return codes[(classes_of(codes) == HAN) & (codes < 1 << 16)]


def suitable_model(lines: Iterable[str]) -> str:
    """The name of the shipped CRF for this text, judged by the characters that it uses."""
    with np.load(LEANINGS_PATH) as stored:
        leanings = stored["leanings"][han_characters("".join(lines))]
    return "classical" if leanings.sum() > LEAST_MEAN_LEANING * len(leanings) + LEAST_TOTAL_LEANING else "modern"


def check_model(name: str | Path | Segmenter) -> None:
    """A wrong name is a mistake even in a run that turns out to need no model."""
    if name != "auto" and not isinstance(name, Segmenter):
        model_folder(name)


def model_for(name: str | Path | Segmenter, corpus: Corpus) -> Segmenter:
    """Load a model; for "auto", the shipped one that suits the corpus."""
    if isinstance(name, Segmenter):
        return name
    if name == "auto":
        name = suitable_model(sample := corpus.sample(SAMPLE_CHARACTERS))
        if sample:
            log.info("The text looks %s, so the model is %s (--model chooses another).", name, name)
    return load(name)
