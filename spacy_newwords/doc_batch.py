"""Docs as the arrays that the core works on."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from spacy.attrs import IDS
from spacy.tokens import Doc

from newwords.text.batch import Batch
from newwords.text.strings import offsets_of

#: All that a token stores. `Doc.from_array` can set those from NORM on.
_NAMES = "ORTH IDX LENGTH SPACY NORM SENT_START LEMMA TAG POS MORPH HEAD DEP ENT_IOB ENT_TYPE ENT_KB_ID ENT_ID"
ATTRIBUTES = [int(IDS[name]) for name in _NAMES.split()]
ORTH, IDX, LENGTH, SPACY, NORM, SENT_START, LEMMA, TAG, POS, MORPH, HEAD, DEP = range(12)
ENT_IOB, ENT_TYPE, ENT_KB_ID, ENT_ID = range(12, 16)
#: Values of ENT_IOB.
INSIDE, BEGINS = 1, 3


class DocBatch:
    """Docs of one vocabulary, laid end to end. The tokens of Doc i are ``rows[bounds[i]:bounds[i + 1]]``.

    The rows hold `attributes`: all of ATTRIBUTES, or as many of the first as are needed.
    """

    def __init__(self, docs: Sequence[Doc], attributes: list[int]) -> None:
        self.docs, self.vocab = docs, docs[0].vocab
        self.rows = np.concatenate([doc.to_array(attributes) for doc in docs])  # type: ignore[arg-type]
        self.bounds = offsets_of(np.fromiter(map(len, docs), np.int64, len(docs)))
        # Each distinct word is fetched once: `doc.text` would make a Token and a string for every occurrence.
        orths, self.word_of_token = np.unique(self.rows[:, ORTH], return_inverse=True)
        self.orths = orths.tolist()
        self.words: list[str] = list(map(self.vocab.strings.__getitem__, self.orths))  # type: ignore[arg-type]
        self.spaced = self.rows[:, SPACY] != 0
        written = np.array(self.words, object)[self.word_of_token]
        written[self.spaced] += " "
        pieces = written.tolist()
        self.texts = ["".join(pieces[start:end]) for start, end in pairwise(self.bounds.tolist())]

    @cached_property
    def batch(self) -> Batch:
        return Batch(self.texts)

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each token starts in `batch`."""
        return self.rows[:, IDX].astype(np.int64) + np.repeat(self.batch.starts, np.diff(self.bounds))

    @cached_property
    def ends(self) -> np.ndarray:
        return self.starts + self.rows[:, LENGTH].astype(np.int64)

    @cached_property
    def cuts(self) -> np.ndarray:
        """Whether a token starts or ends at each gap of `batch`."""
        cuts = np.zeros(len(self.batch.gaps), np.bool_)
        cuts[self.starts] = cuts[self.ends] = cuts[self.batch.starts] = cuts[self.batch.ends] = cuts[-1] = True
        return cuts
