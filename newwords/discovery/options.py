"""The options of discovery, the same in Python and on the command line."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from newwords.errors import NewwordsError

if TYPE_CHECKING:
    from newwords.segmenters.segmenter import Segmenter

LONGEST_GRAM = 32
LEAST_MEMORY = 640 << 20
CHOICES = {"unit": ("character", "token"), "rule": ("strict", "loose", "none")}


@dataclass(frozen=True, kw_only=True)
class DiscoveryOptions:
    method: str = "auto"
    model: "str | Path | Segmenter" = "auto"
    #: "token" joins the model's words instead of characters, and so finds compound terms.
    unit: str = "character"
    #: By default 2, rising with the size of the corpus.
    min_count: int | None = None
    max_len: int = 6

    top: int | None = None
    threshold: float | None = None
    all: bool = False
    #: More known words: a word list's Path, several Paths, or the words themselves.
    known: Path | Iterable[Any] = ()
    #: An older or general corpus, in any form that the corpus itself may have.
    background: Any = None

    # Apriori's.
    support: int = 5
    low_frequency: int | None = None
    rule: str = "strict"
    model_words: bool = True

    column: str | None = None
    encoding: str | None = None
    engine: str = "local"
    memory: str | int = "2G"
    threads: int | None = None
    master: str | None = None

    def __post_init__(self) -> None:
        for name in ("min_count", "max_len", "top", "support", "low_frequency", "threads"):
            if (value := getattr(self, name)) is not None and not (isinstance(value, Integral) and int(value) > 0):
                raise NewwordsError(f"{name} must be a whole number of 1 or more, not {value!r}")
        if self.threshold is not None and not (isinstance(self.threshold, Real) and math.isfinite(self.threshold)):
            raise NewwordsError(f"threshold must be a number, not {self.threshold!r}")
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise NewwordsError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}")
        if not 2 <= self.max_len <= LONGEST_GRAM:
            raise NewwordsError(f"the longest word (--max-len) must be 2 to {LONGEST_GRAM} units, not {self.max_len}")
        if self.all and self.threshold is not None:
            raise NewwordsError("give --all or --threshold, not both")
        if self.memory_bytes < LEAST_MEMORY:
            raise NewwordsError(
                f"--memory must be at least {LEAST_MEMORY >> 20}M: the program alone takes most of that"
            )

    @property
    def memory_bytes(self) -> int:
        size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", str(self.memory).upper())
        if not size:
            raise NewwordsError(f"{self.memory!r} is not a size: write it as in 800M or 2G")
        return int(float(size[1]) * 1024 ** ["", *"KMGT"].index(size[2]))
