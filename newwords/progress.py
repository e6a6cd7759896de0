"""Progress bars and remarks. Both go to the ``newwords`` logger's audience: silent in a library, shown by the CLI."""

import logging
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
log = logging.getLogger("newwords")


def track(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, with a bar on standard error once they have taken a moment."""
    if not log.isEnabledFor(logging.INFO):
        return iter(items)
    from tqdm import tqdm

    # A log file gets a line now and then, not ten a second.
    delay, interval = (0.3, 0.1) if sys.stderr.isatty() else (2, 10)
    return iter(tqdm(items, label, total, leave=False, delay=delay, mininterval=interval, unit=""))
