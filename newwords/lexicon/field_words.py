"""Words found in a field's raw text, which join a model's lexicon without any training."""

from dataclasses import dataclass

import numpy as np

from newwords.lexicon import entries as fields
from newwords.lexicon.entries import field_of, with_field
from newwords.store import StoredModel, pack_arrays
from newwords.text.strings import Strings

FILE = "field-words.npz"


@dataclass(frozen=True)
class FieldWords:
    words: Strings
    #: On the scale of jieba's dictionary.
    frequencies: np.ndarray
    #: As from `usage_grade`: the features treat each like a word that the training text used so.
    grades: np.ndarray

    @classmethod
    def of(cls, words: Strings, counts: np.ndarray, probabilities: np.ndarray, corpus_size: int) -> "FieldWords":
        as_word = counts * probabilities
        return cls(words, fields.general_frequency(as_word, corpus_size), fields.usage_grade(as_word, counts))

    @classmethod
    def from_model(cls, model: StoredModel) -> "FieldWords | None":
        if FILE not in model.files:
            return None
        arrays = model.arrays(FILE)
        return cls(Strings.from_arrays(arrays, "words"), arrays["frequencies"], arrays["grades"] & fields.SEEN[1])

    def to_files(self) -> dict[str, bytes]:
        arrays = {"frequencies": self.frequencies, "grades": self.grades}
        return {FILE: pack_arrays(self.words.to_arrays("words") | arrays)}

    def followed_by(self, later: "FieldWords") -> "FieldWords":
        frequencies, grades = np.append(self.frequencies, later.frequencies), np.append(self.grades, later.grades)
        return FieldWords(Strings.concatenate([self.words, later.words]), frequencies, grades)

    def entries(self, old: np.ndarray) -> np.ndarray:
        """The words' entries, given what the lexicon had for them."""
        entries = with_field(fields.cheapened(old, self.frequencies), fields.SPLITS, 0)
        return with_field(entries, fields.SEEN, np.maximum(field_of(old, fields.SEEN), self.grades))
