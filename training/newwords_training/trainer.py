"""The loop that every kind of model is trained by: seeds, a dev split, early stopping, checkpoints and the report."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from newwords.errors import NewwordsError
from newwords.files.output import output_folder
from newwords.progress import log, track
from newwords.store import StoredModel
from newwords.training import TrainingOptions
from newwords_training.checkpoint import Checkpoint, Progress, State

Example = TypeVar("Example")
SMALL_DEV, LARGEST_DEV = 200, 2000


class Learner(Protocol):
    """A model in training."""

    def train_epoch(self, epoch: int, random: np.random.Generator) -> None:
        """One pass, counted from 0. All its chance must come from `random`, so that a resumed run is the same run."""

    def dev_score(self) -> float: ...

    def state(self) -> State:
        """A copy of all that training changes, the optimiser included."""

    def restore(self, state: State) -> None: ...

    def model(self) -> StoredModel: ...


@dataclass(frozen=True)
class Outcome:
    model: StoredModel
    before: float | None  # The base model's score on the dev examples.
    after: float


def run_epochs(learner: Learner, epochs: int, patience: int | None, seed: int, checkpoint: Checkpoint) -> Progress:
    """Leaves the learner at its best epoch by dev score, or, with no `patience`, at its last."""
    progress = checkpoint.resume(learner) or Progress()
    for epoch in track(range(progress.epochs, epochs), "training", epochs - progress.epochs):
        if patience and progress.epochs - progress.best_epochs >= patience:
            break
        learner.train_epoch(epoch, np.random.default_rng([seed % 2**32, epoch]))
        progress.epochs = epoch + 1
        if patience and (score := learner.dev_score()) >= progress.best_score:
            progress.best_score, progress.best_epochs, progress.best_state = score, epoch + 1, learner.state()
        checkpoint.save(learner, progress)
    if progress.best_state:
        learner.restore(progress.best_state)
    return progress


def split(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """A tenth is held out, with every copy of it: a repeated example must not be on both sides."""
    distinct = list(dict.fromkeys(map(repr, examples)))
    if len(distinct) < 2:
        raise NewwordsError("training needs at least two different examples, or --dev: one is held out to score it")
    size = min(max(len(distinct) // 10, 1), LARGEST_DEV)
    held = {distinct[i] for i in np.random.default_rng(seed % 2**32).permutation(len(distinct))[:size]}
    return [e for e in examples if repr(e) not in held], [e for e in examples if repr(e) in held]


@dataclass(frozen=True, kw_only=True)
class Task(Generic[Example]):
    """How to train one kind of model. Calling it trains from files, so it can be registered as a trainer."""

    kind: str
    #: Called with a path and ``encoding=``.
    read: Callable[..., list[Example]]
    #: Called with the training examples, the dev examples, the base model and the options.
    start: Callable[[list[Example], list[Example], StoredModel | None, TrainingOptions], Learner]
    #: A percentage, of a stored model on examples.
    score: Callable[[StoredModel, list[Example]], float]
    #: The shipped model to start from, given the examples.
    default_base: Callable[[list[Example]], str | None]
    epochs: int
    patience: int
    #: Other kinds of model that this one can start from.
    base_kinds: tuple[str, ...] = ()
    #: Whether it is quick enough to train again, for the best number of epochs, with the held-out tenth put back.
    refit: bool = False

    def __call__(self, options: TrainingOptions) -> Outcome:
        if not options.gold or not options.output:
            raise NewwordsError("training from files needs a gold file and an output folder")
        inputs = [path for path in (options.gold, options.dev, *options.raw) if path]
        with output_folder(options.output, inputs=inputs) as folder:
            examples = self.read(options.gold, encoding=options.encoding)
            dev = self.read(options.dev, encoding=options.encoding) if options.dev else None
            outcome = self.train(examples, dev, options)
            outcome.model.write_into(folder)
        Checkpoint.remove_all(options.output)
        log.info("Saved the model in %s.", options.output)
        return outcome

    def train(self, examples: list[Example], dev: list[Example] | None, options: TrainingOptions) -> Outcome:
        """With no `dev`, a tenth of `examples` is held out. Checkpoints are kept beside ``options.output``, if set."""
        if not examples or dev == []:
            raise NewwordsError("there are no examples to train on or to score")
        train, held = (examples, dev) if dev else split(examples, options.seed)
        base = self._base(examples, options)
        before = self.score(base, held) if base else None
        # Raw text and a first stage's output can be large, so their size and date stand for their content.
        others = [path for path in (*options.raw, Path(options.first_stage or "")) if path.is_file()]
        stamps = [(path.stat().st_size, path.stat().st_mtime_ns) for path in others]
        fingerprint = _fingerprint(
            self.kind, train, held, replace(options, gold=None), stamps, base and base.to_bytes()
        )
        learner = self.start(train, held, base, options)
        checkpoint = Checkpoint(options.output, "search", fingerprint)
        progress = run_epochs(learner, options.epochs or self.epochs, self.patience, options.seed, checkpoint)
        after = progress.best_score
        if base and before is not None and after < before and base.manifest["kind"] == self.kind:
            log.warning("Training did not improve on %s (dev F1 %.2f), so that model is kept.", base.source, before)
            return Outcome(base, before, before)
        if self.refit and not dev:
            learner = self.start(examples, [], base, options)
            checkpoint = Checkpoint(options.output, "refit", fingerprint)
            run_epochs(learner, progress.best_epochs, None, options.seed, checkpoint)
        start = f"{before:.2f} before ({base.source}), " if base else ""
        log.info("F1 on %d dev examples: %s%.2f after %d epochs.", len(held), start, after, progress.best_epochs)
        if len(held) < SMALL_DEV:
            log.info("So few examples, which also chose the epoch, give a rough and hopeful figure.")
        return Outcome(learner.model(), before, after)

    def _base(self, examples: list[Example], options: TrainingOptions) -> StoredModel | None:
        name = None if options.from_scratch else options.base or self.default_base(examples)
        base = StoredModel.read(name) if name else None
        if base and base.manifest["kind"] not in (self.kind, *self.base_kinds):
            raise NewwordsError(
                f"{self.kind} cannot start from {name}, whose kind is {base.manifest['kind']}: choose another --base"
            )
        return base


def _fingerprint(*parts: Any) -> str:
    digest = hashlib.blake2b()
    for part in parts:
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    return digest.hexdigest()
