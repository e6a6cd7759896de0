"""Training the recurrent networks with torch and pytorch-crf, on a GPU if there is one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from newwords.errors import needs_extra
from newwords.segmenters.network import Network
from newwords.text.strings import Strings
from newwords.text.trie import union
from newwords.text.units import BREAK
from newwords_training.checkpoint import State
from newwords_training.clusters import character_vectors
from newwords_training.crf import frequent_ngrams

with needs_extra("train", "training a network"):
    import torch
    from torchcrf import CRF

# pytorch-crf has no constraints, and gives NaN for minus infinity.
ILLEGAL = -1e4
LONGEST_PIECE = 128
ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


@dataclass(frozen=True, kw_only=True)
class NetworkSettings:
    rate: float
    embedding_rate: float = 2e-2
    #: Each epoch's rates are this much of those before.
    decay: float
    #: For each column of embedding rows, the chance that it is hidden from a character.
    hiding: tuple[float, ...]
    dropout: float
    batch_characters: int = 1024
    #: How often a character and a pair must occur to get an embedding.
    least_counts: tuple[int, int] = (1, 2)
    #: Added to the size of an embedding's gradients. More makes the steps on a rare feature smaller.
    caution: float = 1e-6


class Tagger(torch.nn.Module):
    """What `newwords.segmenters.network` runs, with a CRF on top."""

    def __init__(self, rows: int, width: int, hidden_size: int, tags: int, gru: bool) -> None:
        super().__init__()
        self.embeddings = torch.nn.EmbeddingBag.from_pretrained(torch.zeros(rows, width), freeze=False, mode="sum")
        self.activation = torch.nn.ReLU() if gru else torch.nn.Identity()
        self.recurrent = (torch.nn.GRU if gru else torch.nn.LSTM)(width, hidden_size, bidirectional=True)
        self.output = torch.nn.Linear(2 * hidden_size, tags)
        self.crf = CRF(tags)
        # A new network scores all paths alike. The ends of a stretch are cuts, so they never need scores.
        for parameter in (*self.output.parameters(), *self.crf.parameters()):
            torch.nn.init.zeros_(parameter)
        self.crf.start_transitions.requires_grad = self.crf.end_transitions.requires_grad = False

    @classmethod
    def of(cls, network: Network, used: np.ndarray) -> "Tagger":
        """With only the `used` rows of the embeddings."""
        with torch.random.fork_rng([]):
            tagger = cls(len(used), network.width, network.hidden_size, len(network.transitions), network.is_gru)
        weights = {**network.weights, "embeddings.weight": network.embeddings[used] * np.float32(network.scale)}
        tagger.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        return tagger

    def arrays(self) -> tuple[np.ndarray, State]:
        """Copies of the embeddings, and of the other weights."""
        weights = {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}
        return weights.pop("embeddings.weight"), weights

    def forward(self, rows: torch.Tensor, dropout: float = 0.0) -> torch.Tensor:
        """From (length, batch, columns) rows to (length, batch, tags) emissions."""
        inputs = self.activation(self.embeddings(rows.flatten(0, 1))).unflatten(0, rows.shape[:2])
        states, _ = self.recurrent(torch.nn.functional.dropout(inputs, dropout))
        return self.output(torch.nn.functional.dropout(states, dropout))

    def loss(self, emissions: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        """Minus the expected log-likelihood. `targets` are probabilities, which the CRF's own `forward` cannot take."""
        everywhere = torch.ones(emissions.shape[:2], dtype=torch.bool, device=emissions.device)
        expected = (emissions * targets).sum() + (targets[:-1] @ self.crf.transitions * targets[1:]).sum()
        return self.crf._compute_normalizer(emissions, everywhere).sum() - expected


def as_bytes(embeddings: np.ndarray) -> tuple[np.ndarray, float]:
    scale = float(np.abs(embeddings).max()) / 127 or 1.0
    return np.rint(embeddings / scale).astype(np.int8), scale


def untrained_network(
    ngrams: Strings, embeddings: np.ndarray, hidden_size: int, tags: int, gru: bool, seed: int
) -> Network:
    """`embeddings` are those after row 0."""
    with torch.random.fork_rng([]):
        torch.manual_seed(seed % 2**32)
        _, weights = Tagger(1, embeddings.shape[1], hidden_size, tags, gru).arrays()
    return Network(ngrams, *as_bytes(np.pad(embeddings, [(1, 0), (0, 0)])), weights)


def word2vec_vectors(lines: list[str], width: int, size: float, seed: int) -> tuple[Strings, np.ndarray]:
    """The commoner characters, and their vectors: centred, with elements whose root mean square is `size`."""
    symbols, vectors = character_vectors(lines, width, seed)
    vectors = vectors - vectors.mean(0)
    vectors *= size / np.sqrt(np.square(vectors).mean(1, keepdims=True))
    return Strings(symbols.astype(np.uint32), np.arange(len(symbols) + 1)), vectors


def with_ngrams(network: Network, codes: np.ndarray, least_counts: tuple[int, int]) -> Network:
    """The same function, with embeddings of zeros for the text's frequent n-grams that it lacks."""
    listed, _ = union(network.ngrams, frequent_ngrams(codes, least_counts))
    places = np.full(len(listed) - len(network.ngrams), network.first_other_row)
    return replace(network, ngrams=listed, embeddings=np.insert(network.embeddings, places, 0, axis=0))


def equal_batches(gaps: np.ndarray, characters: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Positions, as (length, batch). Stretches of like length are cropped to the shortest, so nothing is padded."""
    breaks = np.flatnonzero(gaps == BREAK)
    # Time and memory grow with a batch's length, so a long stretch is learned in pieces.
    long = np.flatnonzero(np.diff(breaks) > LONGEST_PIECE)
    edges = np.unique(np.concatenate([breaks, *(np.arange(breaks[i], breaks[i + 1], LONGEST_PIECE) for i in long)]))
    order = np.lexsort((random.random(len(edges) - 1), np.diff(edges)))
    starts, lengths = edges[order], np.diff(edges)[order]
    first, batches = np.searchsorted(lengths, 2), []  # One character alone has no gap to learn from.
    while first < len(lengths):
        last = min(first + max(characters // lengths[first], 1), np.searchsorted(lengths, 2 * lengths[first]))
        batches.append(slice(first, last))
        first = last
    for number in random.permutation(len(batches)):
        sizes = lengths[batches[number]]
        yield starts[batches[number]] + random.integers(sizes - sizes[0] + 1) + np.arange(sizes[0])[:, None]


@contextmanager
def _one_thread() -> Iterator[None]:
    """These networks are too small to gain from more, and on a busy machine torch's threads make them far slower."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class NetworkLearner:
    """The trainable part of a network. A subclass says what to learn from, and how to score and store the result."""

    def __init__(
        self, start_from: Network, used: Sequence[np.ndarray], gaps: np.ndarray, settings: NetworkSettings
    ) -> None:
        """`used` holds every embedding row that `lesson` can give. Only those are worked on."""
        self.start_from, self.gaps, self.settings = start_from, gaps, settings
        occurs = np.zeros(len(start_from.embeddings), np.bool_)
        occurs[0] = True
        for rows in used:
            occurs[rows] = True
        self.used, self.renumbered = np.flatnonzero(occurs), np.cumsum(occurs) - 1
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.tagger = Tagger.of(start_from, self.used).to(self.device)
        self.trainable = [weights for weights in self.tagger.parameters() if weights.requires_grad]
        embeddings, *others = self.trainable
        groups = [{"params": [embeddings], "eps": settings.caution}, {"params": others}]
        self.optimiser = torch.optim.Adam(groups, fused=True)

    def lesson(self, places: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For the characters at `places`: their embedding rows, which tags are legal, and how likely each is."""
        raise NotImplementedError

    def train_epoch(self, epoch: int, random: np.random.Generator) -> None:
        settings = self.settings
        for group, rate in zip(self.optimiser.param_groups, (settings.embedding_rate, settings.rate), strict=True):
            group["lr"] = rate * settings.decay**epoch
        with _one_thread(), torch.random.fork_rng([self.device] if self.device.type == "cuda" else []):
            torch.manual_seed(int(random.integers(2**32)))
            for places in equal_batches(self.gaps, settings.batch_characters, random):
                rows, legal, targets = self.lesson(places, random)
                rows = self.renumbered[rows] * (random.random(rows.shape, np.float32) >= settings.hiding)
                self._step(*(torch.from_numpy(array).to(self.device) for array in (rows, legal, targets)))

    def _step(self, rows: torch.Tensor, legal: torch.Tensor, targets: torch.Tensor) -> None:
        self.optimiser.zero_grad()
        loss = self.tagger.loss(self.tagger(rows, self.settings.dropout).masked_fill(~legal, ILLEGAL), targets)
        (loss / self.settings.batch_characters).backward()
        self.tagger.embeddings.weight.grad[0] = 0  # Row 0 stands for a feature that is absent.
        torch.nn.utils.clip_grad_norm_(self.trainable[1:], 1.0)
        self.optimiser.step()

    def trained(self) -> Network:
        embeddings = self.start_from.embeddings * np.float32(self.start_from.scale)
        embeddings[self.used], weights = self.tagger.arrays()
        return Network(self.start_from.ngrams, *as_bytes(embeddings), weights)

    def state(self) -> State:
        tensors = {f"weights/{number}": weights.detach() for number, weights in enumerate(self.trainable)}
        for number, kept in self.optimiser.state_dict()["state"].items():
            tensors |= {f"{name}/{number}": kept[name] for name in ADAM_STATE}
        return {name: tensor.cpu().numpy().copy() for name, tensor in tensors.items()}

    def restore(self, state: State) -> None:
        for number, weights in enumerate(self.trainable):
            weights.data.copy_(torch.tensor(state[f"weights/{number}"]))
        stepped = [number for number in range(len(self.trainable)) if f"step/{number}" in state]
        kept = {number: {name: torch.tensor(state[f"{name}/{number}"]) for name in ADAM_STATE} for number in stepped}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": kept})
