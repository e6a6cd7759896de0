"""A third-party plugin: ``newwords discover --method reduplication`` finds words such as 绝绝子 and 香喷喷."""

from typing import TYPE_CHECKING

import newwords

if TYPE_CHECKING:
    import numpy as np

    from newwords.counting.table import Table
    from newwords.discovery.mining import Miner, Ranking, Search


def is_reduplicated(grams: "Table") -> "np.ndarray":
    """Runs wherever the counts are: on a thread, or on a Spark executor."""
    import numpy as np

    doubled = [len(word) == 3 and word[1] in (word[0], word[2]) for word in grams.strings.tolist()]
    return np.array(doubled, bool) & (grams["left_entropy"] > 0) & (grams["right_entropy"] > 0)


def mine(search: "Search") -> "Ranking":
    # Every command loads every plugin, so anything slow to import is imported late.
    from newwords.discovery.mining import Ranking

    grams = search.grams(is_reduplicated)
    return Ranking(grams.only("count").with_columns(score=grams["left_entropy"] + grams["right_entropy"]))


@newwords.hookimpl
def newwords_miners() -> "dict[str, Miner]":
    return {"reduplication": mine}
