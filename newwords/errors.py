"""The one exception that a user's mistake raises, and the commonest mistakes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class NewwordsError(ValueError):
    """A problem that the user can mend. The message is one line that names the cause and the fix."""


def checked_path(value: object, role: str) -> Path:
    """`value` as a Path. `role` says what it is for, as in "the output folder"."""
    if not isinstance(value, str | os.PathLike):
        raise NewwordsError(f"{role} cannot be {value!r:.40}: give a str or a Path")
    return Path(value)


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the import of an optional dependency, so that a missing one says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        fix = f'run pip install ".[{extra}]" in the newwords checkout, or add [{extra}] to the wheel that you installed'
        raise NewwordsError(f"{purpose} needs {error.name}: {fix}") from error
