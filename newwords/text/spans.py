"""From stretches of characters to the tokens that stand for them. Tokens are given by their starts and ends."""

import numpy as np


def touched_tokens(token_starts: np.ndarray, token_ends: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """`spans` is a row of starts and a row of ends, in characters. The result is the same in tokens."""
    return np.stack([np.searchsorted(token_ends, spans[0], "right"), np.searchsorted(token_starts, spans[1])])


def nearest_tokens(token_starts: np.ndarray, token_ends: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """The tokens whose middles lie in each span; failing any, those that it touches."""
    doubled_middles = token_starts + token_ends
    first, last = (
        np.searchsorted(doubled_middles, 2 * spans[0]),
        np.searchsorted(doubled_middles, 2 * spans[1], "right"),
    )
    return np.where(first < last, (first, last), touched_tokens(token_starts, token_ends, spans))
