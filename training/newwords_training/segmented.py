"""Segmented text as the trainers of segmenters use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from newwords.files.gold import raw_text
from newwords.segmenters.segmenter import open_segmenter
from newwords.store import StoredModel
from newwords.text.batch import Batch
from newwords.text.characters import NEWLINE, SPACE, classes_of
from newwords.text.units import CUT, JOIN

Sentence = list[str]


@dataclass(frozen=True)
class Labelled:
    batch: Batch
    #: For each gap of the batch, the probability of a cut: 0 or 1 in gold text.
    cuts: np.ndarray

    @classmethod
    def from_words(cls, sentences: Sequence[Sentence]) -> "Labelled":
        return cls.from_probabilities([cuts_of_words(words) for words in sentences])

    @classmethod
    def from_probabilities(cls, sentences: Sequence[tuple[str, np.ndarray]]) -> "Labelled":
        """Each sentence comes with the probability of a cut before each of its characters."""
        batch, end = Batch([text for text, _ in sentences]), np.ones(1, np.float32)
        cuts = np.concatenate([part for _, inner in sentences for part in (inner, end)] + [end]).astype(np.float32)
        cuts[batch.starts] = 1
        return cls(batch, cuts)

    def f1(self, predicted: np.ndarray) -> float:
        """Word F1 of these cuts, in percent. White space is no word."""
        is_text = np.append(~np.isin(classes_of(self.batch.codes), (SPACE, NEWLINE)), False)
        gold = self.cuts > 0.5
        either = np.flatnonzero(gold | predicted)
        both = (gold & predicted)[either]
        right = (both[:-1] & both[1:] & is_text[either[:-1]]).sum()
        return float(200 * right / max((gold & is_text).sum() + (predicted & is_text).sum(), 1))


def reachable(cuts: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """Labels that break a unit cannot be reached, and would push the weights without end."""
    return np.where(gaps == JOIN, 0, np.where(gaps >= CUT, 1, cuts)).astype(np.float32)


def cuts_of_words(words: Sentence) -> tuple[str, np.ndarray]:
    """The sentence as it was written, and whether there is a cut before each of its characters."""
    text = raw_text(words)
    cuts = np.ones(len(text), np.float32)
    inner = np.zeros(sum(map(len, words)), np.float32)
    inner[list(accumulate(map(len, words[:-1]), initial=0))] = 1
    cuts[[character != " " for character in text] if " " in text else slice(None)] = inner
    return text, cuts


def score_segmenter(model: StoredModel, sentences: list[Sentence]) -> float:
    gold = Labelled.from_words(sentences)
    return gold.f1(open_segmenter(model).cuts(gold.batch.codes, gold.batch.gaps))
