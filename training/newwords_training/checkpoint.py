"""Saving a training run now and then, so that the same command carries on after a kill."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from newwords.progress import log

if TYPE_CHECKING:
    from newwords_training.trainer import Learner

State = dict[str, np.ndarray]
INTERVAL_SECONDS = 5.0


@dataclass
class Progress:
    epochs: int = 0
    best_epochs: int = 0
    best_score: float = -np.inf
    best_state: State = field(default_factory=dict)


def _path(output: Path, stage: str) -> Path:
    output = output.resolve()
    return output.with_name(f".{output.name}.{stage}-checkpoint")


class Checkpoint:
    """A file beside the output folder. It is used only by a run with the same `fingerprint` of data and options."""

    def __init__(self, output: Path | None, stage: str, fingerprint: str) -> None:
        self.path = _path(output, stage) if output else None
        self.fingerprint = fingerprint
        self.saved_at = time.monotonic()

    @staticmethod
    def remove_all(output: Path) -> None:
        for stage in ("search", "refit", "partial"):
            _path(output, stage).unlink(missing_ok=True)

    def save(self, learner: "Learner", progress: Progress) -> None:
        if not self.path or time.monotonic() - self.saved_at < INTERVAL_SECONDS:
            return
        arrays = {f"now/{name}": array for name, array in learner.state().items()}
        arrays |= {f"best/{name}": array for name, array in progress.best_state.items()}
        arrays["progress"] = np.array([progress.epochs, progress.best_epochs, progress.best_score])
        arrays["fingerprint"] = np.array(self.fingerprint)
        partial = self.path.with_suffix(".partial-checkpoint")
        with partial.open("wb") as stream:
            np.savez(stream, allow_pickle=False, **arrays)
        partial.replace(self.path)
        self.saved_at = time.monotonic()

    def resume(self, learner: "Learner") -> Progress | None:
        if not self.path or not self.path.exists():
            return None
        with np.load(self.path) as saved:
            if saved["fingerprint"] != self.fingerprint:
                return None
            now, best = ({k.removeprefix(p): saved[k] for k in saved if k.startswith(p)} for p in ("now/", "best/"))
            epochs, best_epochs, best_score = saved["progress"].tolist()
        learner.restore(now)
        log.info("Resuming after epoch %d.", epochs)
        return Progress(int(epochs), int(best_epochs), best_score, best)
