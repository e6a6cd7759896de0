"""Rebuild ``newwords/segmenters/styles.npz``: how much each character points to Classical rather than modern text."""

import sys
from pathlib import Path

import numpy as np

from newwords.segmenters.choice import LEANINGS_PATH, han_characters
from newwords_training.recipes.sources import CLASSICAL_TEXT, MODERN_TEXT, Sources

# A field's favourite character must not decide alone.
LARGEST_LEANING = 2.5


def build(sources: Sources) -> np.ndarray:
    def shares(names: dict[str, int]) -> np.ndarray:
        counts = [np.bincount(han_characters(sources.raw(name)), minlength=1 << 16) for name in names]
        return np.mean([count / count.sum() for count in counts], 0) + 2e-6

    return np.clip(np.log(shares(CLASSICAL_TEXT) / shares(MODERN_TEXT)), -LARGEST_LEANING, LARGEST_LEANING)


if __name__ == "__main__":
    np.savez_compressed(LEANINGS_PATH, leanings=np.rint(build(Sources(Path(sys.argv[1]))) * 10).astype(np.int8))
