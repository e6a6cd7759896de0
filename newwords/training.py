"""What a trainer plugin is asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class TrainingOptions:
    gold: Path | None = None  # None where the caller supplies the examples itself.
    output: Path | None = None
    dev: Path | None = None
    base: str | Path | None = None
    from_scratch: bool = False
    #: Unlabelled text, for character clusters and vectors.
    raw: Sequence[Path] = ()
    #: For a corrector: the first stage to learn to correct, by name or as a file of its output for the gold text.
    first_stage: str | None = None
    #: For a CRF: the families of features to leave out.
    without: Sequence[str] = ()
    #: For irrelevant phrases: the order of the HMM, and whether it sees the word alone.
    order: int = 2
    word_only: bool = False
    epochs: int | None = None
    seed: int = 0
    encoding: str | None = None
