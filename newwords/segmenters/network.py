"""Running a trained network without torch: summed embeddings, a BiGRU or a BiLSTM, and a score for each tag.

Each stretch is run by itself, so there is no padding and no text depends on its neighbours in a batch.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newwords.compiled import kernel, step
from newwords.segmenters.features import symbol_table
from newwords.store import StoredModel, pack_arrays
from newwords.text.characters import FOLD_MASK
from newwords.text.strings import Strings
from newwords.text.trie import ABSENT, ROOT, VALUE, Trie, child
from newwords.text.units import BREAK, stretch_end

FILE = "network.npz"
GRU_GATES, LSTM_GATES = 3, 4
# A layer's inputs are taken this many at a time, so every width is a multiple of it.
BLOCK = 8
HALF = np.float32(0.5)
CACHE_LINE = 64


@kernel
def _aligned(size: int) -> np.ndarray:
    """Room for that many floats, starting on a cache line: vectors that straddle two take half as long again."""
    room = np.empty(size + CACHE_LINE // 4, np.float32)
    return room[-np.int64(room.ctypes.data) % CACHE_LINE // 4 :][:size]


@step
def _tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction, within 1e-4. Unlike the library's function it can be vectorised."""
    x = min(max(x, np.float32(-4.97)), np.float32(4.97))
    square = x * x
    above = ((square + np.float32(378)) * square + np.float32(17325)) * square + np.float32(135135)
    below = ((np.float32(28) * square + np.float32(3150)) * square + np.float32(62370)) * square + np.float32(135135)
    return x * above / below


@step
def _sigmoid(x: np.float32) -> np.float32:
    return HALF + HALF * _tanh(HALF * x)


@step
def _affine(x: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    """The last row of `weights` is the bias. Written out for a BLOCK, so that partial sums stay in registers."""
    for j in range(len(out)):
        out[j] = weights[len(x), j]
    for block in range(len(x) // BLOCK):
        k, w = block * BLOCK, weights[block * BLOCK :]
        x0, x1, x2, x3, x4, x5, x6, x7 = x[k], x[k + 1], x[k + 2], x[k + 3], x[k + 4], x[k + 5], x[k + 6], x[k + 7]
        for j in range(len(out)):
            low = (x0 * w[0, j] + x1 * w[1, j]) + (x2 * w[2, j] + x3 * w[3, j])
            out[j] += low + ((x4 * w[4, j] + x5 * w[5, j]) + (x6 * w[6, j] + x7 * w[7, j]))


@step
def _gru_step(given: np.ndarray, carried: np.ndarray, state: np.ndarray) -> None:
    size = len(state)
    for j in range(2 * size):
        given[j] = _sigmoid(given[j] + carried[j])
    update, given_new, carried_new = given[size:], given[2 * size :], carried[2 * size :]
    for j in range(size):
        new = _tanh(given_new[j] + given[j] * carried_new[j])
        state[j] = new + update[j] * (state[j] - new)


@step
def _lstm_step(given: np.ndarray, carried: np.ndarray, state: np.ndarray, cell: np.ndarray) -> None:
    size = len(state)
    for j in range(len(given)):
        given[j] += carried[j]
    forget, new, output = given[size:], given[2 * size :], given[3 * size :]
    for j in range(size):
        cell[j] = _sigmoid(forget[j]) * cell[j] + _sigmoid(given[j]) * _tanh(new[j])
    for j in range(size):
        state[j] = _sigmoid(output[j]) * _tanh(cell[j])


@kernel
def _embedded(rows: np.ndarray, embeddings: np.ndarray, scale: float, floor: float) -> np.ndarray:
    inputs = np.zeros((len(rows), embeddings.shape[1]), np.float32)
    for i in range(len(rows)):
        for column in range(rows.shape[1]):
            row = rows[i, column]
            for j in range(embeddings.shape[1]):
                inputs[i, j] += np.float32(embeddings[row, j])
        for j in range(embeddings.shape[1]):
            inputs[i, j] = max(inputs[i, j] * np.float32(scale), np.float32(floor))
    return inputs


@step
def _sweep(
    inputs: np.ndarray,
    places: range,
    entering: np.ndarray,
    recurring: np.ndarray,
    leaving: np.ndarray,
    work: np.ndarray,
    scores: np.ndarray,
) -> None:
    """One direction of one stretch."""
    size = len(recurring) - 1
    given, carried, state, cell = work[0], work[1], work[2, :size], work[3, :size]
    for j in range(size):
        state[j] = cell[j] = 0
    for i in places:
        _affine(inputs[i], entering, given)
        _affine(state, recurring, carried)
        if len(given) == GRU_GATES * size:
            _gru_step(given, carried, state)
        else:
            _lstm_step(given, carried, state, cell)
        for tag in range(len(leaving)):
            score = leaving[tag, size]
            for j in range(size):
                score += leaving[tag, j] * state[j]
            scores[i, tag] += score


@kernel
def _emissions(
    inputs: np.ndarray, gaps: np.ndarray, entering: np.ndarray, recurring: np.ndarray, leaving: np.ndarray
) -> np.ndarray:
    scores = np.zeros((len(inputs), leaving.shape[1]), np.float32)
    work = _aligned(4 * entering.shape[2]).reshape(4, -1)
    start = 0
    while start < len(inputs):
        end = stretch_end(gaps, start)
        for side in range(2):
            places = range(end - 1, start - 1, -1) if side else range(start, end, 1)
            _sweep(inputs, places, entering[side], recurring[side], leaving[side], work, scores)
        start = end
    return scores


@kernel
def _ngram_numbers(codes: np.ndarray, gaps: np.ndarray, symbols: np.ndarray, trie: np.ndarray) -> np.ndarray:
    numbers = np.zeros((len(codes), 2), np.uint32)
    for i in range(len(codes)):
        node = child(trie, ROOT, np.int64(symbols[codes[i]] & FOLD_MASK))
        if node != ABSENT:
            numbers[i, 0] = trie[node, VALUE]
            pair = ABSENT if gaps[i + 1] == BREAK else child(trie, node, np.int64(symbols[codes[i + 1]] & FOLD_MASK))
            if pair != ABSENT:
                numbers[i + 1, 1] = trie[pair, VALUE]
    return numbers


@dataclass(frozen=True)
class Network:
    """`embeddings` has a row of zeros, a row for each of `ngrams`, then the rows of any other features."""

    #: Characters and pairs of characters, spelt as the CRF's features see them.
    ngrams: Strings
    #: Bytes, in steps of `scale`.
    embeddings: np.ndarray
    scale: float
    #: The other weights, under torch's names for them.
    weights: Mapping[str, np.ndarray]

    @classmethod
    def from_model(cls, model: StoredModel, other_rows: int, tags: int) -> "Network":
        arrays = model.arrays(FILE)
        weights = {name: array.astype(np.float32) for name, array in arrays.items() if "." in name}
        ngrams = Strings.from_arrays(arrays, "ngrams")
        network = cls(ngrams, arrays["embeddings"].astype(np.int8), float(arrays["scale"]), weights)
        # Kernels do not check their bounds.
        width, size = network.width, network.hidden_size
        gates = (GRU_GATES if network.is_gru else LSTM_GATES) * size
        shapes = [array.shape for array in (network.embeddings, *network._layers, network.transitions)]
        expected = [(network.first_other_row + other_rows, width), (2, width + 1, gates), (2, size + 1, gates)]
        if shapes != [*expected, (2, tags, size + 1), (tags, tags)] or width % BLOCK or size % BLOCK:
            raise ValueError("its network does not fit its features")
        return network

    def to_files(self) -> dict[str, bytes]:
        arrays = {"embeddings": self.embeddings, "scale": np.array(self.scale), **self.weights}
        return {FILE: pack_arrays(self.ngrams.to_arrays("ngrams") | arrays)}

    @cached_property
    def first_other_row(self) -> int:
        return 1 + len(self.ngrams)

    @property
    def width(self) -> int:
        return self.embeddings.shape[-1]

    @property
    def hidden_size(self) -> int:
        return self.weights["recurrent.weight_hh_l0"].shape[-1]

    @cached_property
    def is_gru(self) -> bool:
        return len(self.weights["recurrent.weight_hh_l0"]) == GRU_GATES * self.hidden_size

    @property
    def transitions(self) -> np.ndarray:
        return self.weights["crf.transitions"]

    @cached_property
    def trie(self) -> np.ndarray:
        return Trie.numbered(self.ngrams).table

    @cached_property
    def _layers(self) -> tuple[np.ndarray, ...]:
        """The weights into, within and out of the recurrent layer: for each direction, a matrix ending in its bias."""

        def both_ways(part: str) -> list[np.ndarray]:
            names = [f"recurrent.{{}}_{part}_l0{side}" for side in ("", "_reverse")]
            return [np.vstack([self.weights[n.format("weight")].T, self.weights[n.format("bias")]]) for n in names]

        halves = np.hsplit(self.weights["output.weight"], 2)
        leaving = [np.column_stack([half, self.weights["output.bias"] / 2]) for half in halves]
        layers = [np.array(layer) for layer in (both_ways("ih"), both_ways("hh"), leaving)]
        return tuple(np.positive(layer, out=_aligned(layer.size).reshape(layer.shape)) for layer in layers)

    def ngram_rows(self, codes: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """For each character, its own row and that of the pair that it ends."""
        return _ngram_numbers(codes, gaps, symbol_table(), self.trie)

    def emissions(self, rows: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """For each character, the score of each tag. `rows` lists the embeddings to add up for it."""
        # The GRU's many features pass through a ReLU, which lets them interact; word2vec's vectors go in as they are.
        inputs = _embedded(rows, self.embeddings, self.scale, 0.0 if self.is_gru else -np.inf)
        return _emissions(inputs, gaps, *self._layers)
