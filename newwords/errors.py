"""The one exception that a user's mistake raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class NewwordsError(ValueError):
    """A problem that the user can mend. The message is one line that names the cause and the fix."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the import of an optional dependency, so that a missing one says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        fix = f'run pip install ".[{extra}]" in the newwords checkout'
        raise NewwordsError(f"{purpose} needs {error.name}: {fix}") from error
