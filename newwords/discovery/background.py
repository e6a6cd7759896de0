"""Ranking by what is new or rising against an older corpus."""

import numpy as np

from newwords.counting.engine import Engine
from newwords.counting.table import Table
from newwords.counting.vocabulary import Vocabulary
from newwords.discovery.occurrences import OccurrenceSums
from newwords.errors import NewwordsError

# A word is rising if its rate has grown by this factor.
LEAST_RISE = 2.0


def against_background(table: Table, corpus: Engine, background: Engine) -> Table:
    """The rows that the background lacks or uses far less, with each score scaled by how sure that rise is."""
    # Both in characters: the search's own vocabulary may count tokens.
    size, old_size = (Vocabulary.of(engine, 1 << 62).total for engine in (corpus, background))
    if not old_size:
        raise NewwordsError("the background corpus has no text: check --background")
    new, old = table["count"] + 0.5, OccurrenceSums(table.strings).run(background)["count"]
    rise = new / (old + 0.5) * old_size / max(size, 1)
    # The log of a ratio of two counts is nearly normal, and the logistic curve of 1.7 z is close to the normal one.
    sureness = 1 / (1 + np.exp(np.minimum(-1.7 * np.log(rise / LEAST_RISE) / np.sqrt(1 / new + 1 / (old + 0.5)), 50)))
    scores = table["score"] - np.abs(table["score"]) * (1 - sureness)
    return table.with_columns(score=scores, background_count=old, rise=rise).rows((old == 0) | (rise >= LEAST_RISE))
