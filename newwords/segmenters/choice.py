"""Choosing between the shipped models from the text itself."""

from collections.abc import Iterable

import numpy as np

from newwords.text.characters import HAN, classes_of, encode, fold_codes

# Particles, pronouns and measure words that running vernacular text cannot do without, and Classical text all but lacks.
VERNACULAR = "的了们这个吗呢吧么很你她它是"
CLASSICAL = "之而也者其曰矣焉乃于以为不无兮何"


def suitable_model(lines: Iterable[str]) -> str:
    """ "classical" or "modern"."""
    codes = fold_codes(encode("".join(lines)))
    han = codes[classes_of(codes) == HAN]
    vernacular, classical = (np.isin(han, encode(marks)).sum() for marks in (VERNACULAR, CLASSICAL))
    return "classical" if classical > 3 * vernacular + 5 else "modern"
