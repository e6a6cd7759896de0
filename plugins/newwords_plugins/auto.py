"""The default miner: the boundary model and the statistics propose, and a small network weighs all the evidence."""

from dataclasses import dataclass

import numpy as np

from newwords.counting.table import Table
from newwords.discovery.evidence import PARTS, PLAUSIBLE, CutEvidence, ProbableWords
from newwords.discovery.mining import Ranking, Search
from newwords.lexicon.field_words import FieldWords
from newwords.segmenters.crf import knowing
from newwords.text.strings import Strings
from newwords.text.trie import Trie
from newwords_plugins import entropy, formation, ranker

# Words this probable on the first reading join the model's lexicon for the second.
CONFIDENT = 0.35
# With calibrated scores, F1 is highest where the list ends at about half of that F1.
THRESHOLD = 0.35
# How often, in labelled text, the whole is the word and not its bound piece, unless the whole is all but ruled out.
WHOLE_WINS, LEAST_WHOLE = 0.75, 0.04
# A string seen this often, yet only ever between the same two neighbours, is boilerplate such as a signature.
BOILERPLATE_COUNT, BOILERPLATE_SHARE, BOILERPLATE_PENALTY = 10, 0.95, 0.3


def _is_free(grams: Table) -> np.ndarray:
    return (grams["contexts"] >= 3) & (grams["left_share"] <= 0.5) & (grams["right_share"] <= 0.5)


@dataclass(frozen=True)
class _Proposed:
    """By the model, or by having varied neighbours on both sides."""

    plausible: Trie

    def __call__(self, grams: Table) -> np.ndarray:
        return (_is_free(grams) & (grams["cohesion"] >= 1)) | (self.plausible.values(grams.strings) > 0)


def evidence(search: Search) -> Table:
    """The unknown candidates, with all that the ranker looks at."""
    least_mass = 2 * PLAUSIBLE * search.min_count**1.3
    plausible = ProbableWords(search.model, search.options.max_len, least_mass).run(search.engine)
    table = search.grams(_Proposed(Trie.numbered(plausible.strings)))
    table = table.rows(search.is_new(table.strings))
    mass, square = plausible.look_up(table.strings, "mass", "square")
    table = table.with_columns(first_probability=mass / PARTS / table["count"], peak=square / np.maximum(mass, 1))
    confident = table.rows(table["first_probability"] > CONFIDENT)
    confident = confident.rows(confident.strings.order())
    found = FieldWords.of(
        confident.strings, confident["count"], confident["first_probability"], search.vocabulary.total
    )
    second_reading = CutEvidence(table.strings, knowing(search.model, found)).run(search.engine)
    return table.with_columns(**second_reading.columns, **formation.boundness(table, search))


def _without_fragments(table: Table, scores: np.ndarray) -> np.ndarray:
    """A piece that never occurs outside a free string one character longer (搭子 in 饭搭子) gives it its score."""
    wholes = np.flatnonzero(_is_free(table) & (scores > LEAST_WHOLE))
    starts, ends = table.strings.offsets[wholes], table.strings.offsets[wholes + 1]
    result = scores.copy()
    trie = Trie.numbered(table.strings)
    for span in ((starts + 1, ends), (starts, ends - 1)):
        pieces = trie.values(Strings.from_spans(table.strings.codes, *span)) - 1
        bound = (pieces >= 0) & (table["count"][pieces] == table["count"][wholes])
        whole, piece = wholes[bound], pieces[bound]
        result[whole] = np.maximum(result[whole], WHOLE_WINS * scores[piece])
        result[piece] = (1 - WHOLE_WINS) * scores[piece]
    return result


def mine(search: Search) -> Ranking:
    if search.options.unit == "token":
        return entropy.mine(search)
    table = evidence(search)
    scores = _without_fragments(table, ranker.probabilities(table, search.vocabulary.total))
    frozen = np.minimum(table["left_share"], table["right_share"]) >= BOILERPLATE_SHARE
    scores[frozen & (table["count"] >= BOILERPLATE_COUNT)] *= BOILERPLATE_PENALTY
    shown = table.only("count", "contexts", "probability", "cohesion", "left_entropy", "right_entropy")
    return Ranking(shown.with_columns(score=scores), THRESHOLD)
