"""What the boundary model says of strings, summed over a corpus."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from newwords.compiled import kernel
from newwords.counting.engine import Engine, Piece
from newwords.counting.table import Table
from newwords.counting.tally import StringTally
from newwords.discovery.occurrences import WINDOW, OccurrenceSums
from newwords.segmenters.decoder import CUT_HERE, word_probability
from newwords.segmenters.segmenter import Segmenter
from newwords.text.characters import DIGIT, NAME_DOT, character_table, encode
from newwords.text.strings import Strings
from newwords.text.units import JOIN, class_of, unit_gaps, windows

# Probabilities are summed as whole numbers of this many parts, so that the order of adding cannot change a result.
PARTS = 1 << 20
# Where every gap is on the right side of 0.5, a string all but always has this probability of being a word.
PLAUSIBLE = 0.01


@kernel
def _probable_spans(
    codes: np.ndarray, gaps: np.ndarray, characters: np.ndarray, events: np.ndarray, max_len: int, out: np.ndarray
) -> int:
    count = 0
    for start in range(len(codes)):
        bound, end, units = events[start, CUT_HERE], start, 0
        while bound >= PLAUSIBLE and units < max_len and end < len(codes):
            kind = class_of(characters[codes[end]])
            if kind > DIGIT and kind != NAME_DOT:
                break
            end, units = end + 1, units + 1
            while gaps[end] == JOIN:
                end += 1
            if units > 1 and events[end, CUT_HERE] >= PLAUSIBLE:
                probability = word_probability(events, start, end)
                if probability >= PLAUSIBLE:
                    if count < len(out):
                        out[count, 0], out[count, 1], out[count, 2] = start, end, probability * PARTS
                    count += 1
            bound = min(bound, 1 - events[end, CUT_HERE])
    return count


@dataclass(frozen=True)
class ProbableWords(StringTally):
    """A job that finds the strings of two or more units which the model somewhere finds PLAUSIBLE.

    ``mass`` is the sum of those probabilities, in PARTS, and ``square`` that of their squares.
    """

    model: Segmenter
    max_len: int
    #: Strings with less than this in all are not sent back.
    least_mass: float = 0.0

    label = "asking the model"
    expansion = 1.5
    names = ("mass", "square")

    def map(self, text: str, partitions: int) -> Iterator[tuple[int, Piece]]:
        for start, end in windows(unit_gaps(encode(text), character_table()), WINDOW):
            yield from super().map(text[start:end], partitions)

    def spans(self, text: str) -> tuple[Strings, np.ndarray]:
        codes = encode(text)
        gaps = unit_gaps(codes, character_table())
        events, count, out = self.model.marginals(codes, gaps), len(codes), np.empty((0, 3), np.int64)
        while count > len(out):
            out = np.empty((count, 3), np.int64)
            count = _probable_spans(codes, gaps, character_table(), events, self.max_len, out)
        starts, ends, mass = out[:count].T
        return Strings.from_spans(codes, starts, ends), np.stack([mass, mass * mass // PARTS], 1)

    def keep(self, table: Table) -> Table:
        return table.rows(table["mass"] >= self.least_mass * PARTS)


@kernel
def _measure(events: np.ndarray, matches: np.ndarray, out: np.ndarray) -> None:
    for match in range(matches.shape[1]):
        start, end = matches[0, match], matches[1, match]
        left, right, inner = events[start, CUT_HERE], events[end, CUT_HERE], np.float32(0)
        for gap in range(start + 1, end):
            inner = max(inner, events[gap, CUT_HERE])
        probability, loose = word_probability(events, start, end), left > 0.5 and right > 0.5
        out[match, 0], out[match, 1], out[match, 2], out[match, 3] = 1, probability * PARTS, left * PARTS, right * PARTS
        out[match, 4], out[match, 5] = np.log(probability + 1e-5) * PARTS, left * right * PARTS
        out[match, 6], out[match, 7] = (loose and inner < 0.5) * PARTS, loose * PARTS


class CutEvidence(OccurrenceSums):
    """A job that gives each word's count, and means over its occurrences.

    They are of the ``probability`` that it is exactly one word and of its logarithm; of the probability of a cut on
    its ``left``, its ``right`` and ``both``; and of whether it passes the ``strict`` rule and the ``loose`` one.
    """

    label = "weighing the candidates"
    expansion = 4.0
    names = ("count", "probability", "left", "right", "log_probability", "both", "strict", "loose")

    def __init__(self, words: Strings, model: Segmenter) -> None:
        super().__init__(words)
        self.model = model

    def measure(self, codes: np.ndarray, gaps: np.ndarray, matches: np.ndarray) -> np.ndarray:
        out = np.empty((matches.shape[1], len(self.names)), np.int64)
        _measure(self.model.marginals(codes, gaps), matches, out)
        return out

    def run(self, engine: Engine) -> Table:
        sums = super().run(engine)
        return sums.with_columns(**{name: sums[name] / PARTS / np.maximum(sums["count"], 1) for name in self.names[1:]})
