"""Two clusterings of characters, learned from unlabelled text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from newwords.errors import NewwordsError, needs_extra
from newwords.files.corpus import Corpus
from newwords.progress import log
from newwords.segmenters.features import BROWN_CLASSES, KMEANS_CLUSTERS, as_symbols, packed_clusters
from newwords.text.characters import decode
from newwords.text.strings import Strings
from newwords_training.brown import brown_paths

LEAST_COUNT = 3
MOST_CHARACTERS = 30_000_000
PIECE = 1000  # gensim silently ignores what follows a sentence's first 10,000 tokens.
PREFIXES = 31


def raw_lines(paths: Sequence[Path], encoding: str | None) -> list[str]:
    with Corpus(paths, encoding=encoding) as corpus:
        return corpus.sample(MOST_CHARACTERS)


def _pieces(lines: Iterable[str]) -> Iterator[str]:
    for line in decode(as_symbols(Strings.of(["\n".join(lines)])).codes).split("\n"):
        yield from (line[start : start + PIECE] for start in range(0, len(line), PIECE))


def character_vectors(lines: Iterable[str], dimensions: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The symbols (code points, as the features see them) that occur often enough, and their word2vec vectors."""
    with needs_extra("train", "learning from raw text"):
        from gensim.models import Word2Vec
    pieces = list(_pieces(lines))
    epochs = int(np.clip(4e7 // (sum(map(len, pieces)) + 1), 2, 10))
    # One worker, because with more the vectors differ from run to run. A narrow window favours grammar over topic.
    model = Word2Vec(vector_size=dimensions, window=2, min_count=LEAST_COUNT, workers=1, seed=seed % 2**32)
    model.build_vocab(pieces)
    if len(model.wv) < 2:
        raise NewwordsError(f"there is too little text for character vectors: few characters occur {LEAST_COUNT} times")
    model.train(pieces, total_examples=len(pieces), epochs=epochs)
    return np.array([ord(symbol) for symbol in model.wv.index_to_key]), model.wv.vectors


def _kmeans(vectors: np.ndarray, seed: int) -> np.ndarray:
    """Spherical K-means: the vectors have length 1, so the nearest centre is the one with the largest product."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    size = min(KMEANS_CLUSTERS, len(vectors))
    # Seeded from the commoner characters, whose vectors mean most.
    centres = vectors[np.random.default_rng(seed % 2**32).permutation(min(8 * size, len(vectors)))[:size]]
    for _ in range(25):
        nearest = (vectors @ centres.T).argmax(1)
        centres = centres * 1e-3
        np.add.at(centres, nearest, vectors)
        centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    return nearest


def _numbered(labels: Sequence[str]) -> np.ndarray:
    return np.unique(labels, return_inverse=True)[1] + 1


def learn_clusters(lines: list[str], seed: int) -> np.ndarray:
    """In the form that `feature_rows` takes."""
    log.info("Clustering the characters of %s characters of raw text.", f"{sum(map(len, lines)):,}")
    symbols, vectors = character_vectors(lines, 200, seed)
    ranks = np.full(0x110000, -1, np.int32)
    ranks[symbols] = np.arange(len(symbols))
    paths = brown_paths(ranks[as_symbols(Strings.of(["\n".join(lines)])).codes], len(symbols), BROWN_CLASSES)
    depth = max(bits for bits in range(1, PREFIXES) if len({path[:bits] for path in paths}) <= PREFIXES)
    columns = np.zeros((3, symbols.max() + 1), np.int64)
    columns[:, symbols] = _kmeans(vectors, seed) + 1, _numbered(paths), _numbered([path[:depth] for path in paths])
    return packed_clusters(*columns)


@cache
def clusters_from_files(paths: tuple[Path, ...], encoding: str | None, seed: int) -> np.ndarray:
    return learn_clusters(raw_lines(paths, encoding), seed)
