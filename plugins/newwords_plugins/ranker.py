"""From a candidate's evidence to the probability that it is a word."""

from pathlib import Path

import numpy as np

from newwords.counting.table import Table
from newwords_plugins import formation

WEIGHTS_PATH = Path(__file__).with_name("ranker.npz")
# The network learns from a teacher whose slips resemble the model's, so against real gold its logits are too bold.
SLOPE, OFFSET = 0.85, -0.3
# Larger counts and corpora than it learned from say nothing more.
LARGEST_COUNT, LARGEST_CORPUS = 200, 500_000
# In less text than this, every string would look surprisingly frequent.
SMALLEST_CORPUS = 20_000
ROWS_AT_ONCE = 1 << 14


def _logit(probabilities: np.ndarray) -> np.ndarray:
    clipped = np.clip(probabilities, 0, 1)
    return np.log((clipped + 0.002) / (1.002 - clipped))


def features(table: Table, corpus_size: int) -> np.ndarray:
    contexts, units = table["contexts"], table["units"]
    size = np.clip(corpus_size, 1, LARGEST_CORPUS)
    # In a larger corpus a given count means less, so counts are taken as they would be in the largest one learned from.
    scaled = np.clip(contexts * np.sqrt(size / max(corpus_size, 1)), np.minimum(contexts, 2), LARGEST_COUNT)
    columns = [_logit(table[name]) for name in ("first_probability", "peak", "probability", "left", "right", "both")]
    columns += [table["log_probability"], np.log(scaled), 1 / scaled, np.full(len(table), np.log(size))]
    for side in ("left", "right"):
        columns += [table[f"{side}_share"], table[f"{side}_entropy"] / np.log2(contexts + 1)]
    columns += [table["cohesion"], units == 2, units == 3, units > 4, *(table[name] for name in formation.SHARES)]
    columns += formation.general_use(table.strings, scaled / max(size, SMALLEST_CORPUS))
    return np.stack(columns, 1, dtype=np.float32)


def probabilities(table: Table, corpus_size: int) -> np.ndarray:
    with np.load(WEIGHTS_PATH) as stored:
        hidden, hidden_bias, out, out_bias = (stored[name] for name in ("hidden", "hidden_bias", "out", "out_bias"))
    logits = np.empty(len(table))
    for start in range(0, len(table), ROWS_AT_ONCE):
        chosen = np.arange(start, min(start + ROWS_AT_ONCE, len(table)))
        rows = features(table.rows(chosen), corpus_size).astype(np.float64)
        logits[chosen] = np.maximum(rows @ hidden + hidden_bias, 0) @ out + out_bias
    return 1 / (1 + np.exp(-SLOPE * logits - OFFSET))
