from collections.abc import Callable
from typing import Any

from newwords.hookspecs import hookimpl
from newwords.plugins import Deferred


@hookimpl
def newwords_trainers() -> dict[str, Callable[..., Any]]:
    return {kind: Deferred(f"newwords_training.{kind}:TASK") for kind in ("crf", "bilstm", "corrector", "irrelevant")}
