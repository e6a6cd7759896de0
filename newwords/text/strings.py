"""Many strings in two arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from newwords.compiled import kernel
from newwords.text.characters import decode, encode, fold_codes


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


@kernel
def _gather(codes: np.ndarray, starts: np.ndarray, offsets: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(starts)):
        for j in range(offsets[i + 1] - offsets[i]):
            out[offsets[i] + j] = codes[starts[i] + j]


def read_only(codes: np.ndarray) -> np.ndarray:
    """`encode` gives read-only arrays; making the rest so too spares each kernel a second compilation."""
    view = np.ascontiguousarray(codes, np.uint32).view()
    view.flags.writeable = False
    return view


@dataclass(frozen=True)
class Strings:
    """String i is ``codes[offsets[i]:offsets[i + 1]]``."""

    codes: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Strings":
        return cls(encode("".join(strings)), offsets_of(np.fromiter(map(len, strings), np.int64, len(strings))))

    @classmethod
    def from_spans(cls, codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> "Strings":
        offsets = offsets_of(ends - starts)
        out = np.empty(offsets[-1], np.uint32)
        _gather(read_only(codes), np.ascontiguousarray(starts, np.int64), offsets, out)
        return cls(out, offsets)

    @classmethod
    def concatenate(cls, parts: Iterable["Strings"]) -> "Strings":
        parts = [cls.of([]), *parts]
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.codes for part in parts]), offsets_of(lengths))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> "Strings":
        low, high = arrays[f"{name}_low"], arrays[f"{name}_high"]
        strings = cls(high.astype(np.uint32) << 16 | low, offsets_of(arrays[f"{name}_lengths"]))
        if strings.offsets[-1] != len(low) or strings.codes.max(initial=0) > 0x10FFFF:
            raise ValueError(f"the arrays of {name} disagree")
        return strings

    def to_arrays(self, name: str) -> dict[str, np.ndarray]:
        """For storage. The high halves are nearly all zero, so apart they compress to nothing."""
        return {
            f"{name}_low": self.codes.astype(np.uint16),
            f"{name}_high": (self.codes >> 16).astype(np.uint8),
            f"{name}_lengths": self.lengths.astype(np.uint16),
        }

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, chosen: np.ndarray) -> "Strings":
        return self.from_spans(self.codes, self.offsets[:-1][chosen], self.offsets[1:][chosen])

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def count(self, marked: np.ndarray) -> np.ndarray:
        """How many of each string's characters are marked."""
        return np.diff(offsets_of(marked)[self.offsets])

    def order(self) -> np.ndarray:
        """The positions that sort the strings by code point."""
        texts = self.tolist()
        return np.array(sorted(range(len(texts)), key=texts.__getitem__), np.int64)

    def ends(self) -> tuple[np.ndarray, np.ndarray]:
        """Each string's first character and its last."""
        return self.codes[self.offsets[:-1]], self.codes[self.offsets[1:] - 1]

    def folded(self) -> "Strings":
        return Strings(fold_codes(self.codes), self.offsets)

    def tolist(self) -> list[str]:
        text = decode(self.codes)
        return [text[start:end] for start, end in pairwise(self.offsets.tolist())]
