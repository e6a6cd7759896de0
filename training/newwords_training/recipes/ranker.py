"""Rebuild the ranker of ``discover --method auto``, from runs on text that the boundary model has not seen."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from types import ModuleType

import numpy as np
import torch

from newwords.discovery.discover import open_engine
from newwords.discovery.mining import Search
from newwords.discovery.options import DiscoveryOptions
from newwords.evaluation import new_words
from newwords.files.gold import raw_text
from newwords.segmenters.crf import Crf
from newwords.segmenters.segmenter import Segmenter
from newwords.store import StoredModel
from newwords_plugins import auto, ranker
from newwords_training.recipes import classical, modern
from newwords_training.recipes.crfs import arguments, fitted
from newwords_training.recipes.labelling import labelled
from newwords_training.recipes.sources import Sources
from newwords_training.segmented import Sentence

# Each row: a recipe, the sources held out of its training, and one in how many of the other sentences it learns from.
# The weak models stand in for a field so far from the training text that statistics must overrule the model.
FOLDS = [
    (modern, ("hongloumeng", "medical-answers", "law"), 1),
    (modern, ("wiki-simplified", "wiki-traditional", "reviews", "headlines"), 1),
    (modern, ("hongloumeng", "medical-answers", "reviews"), 150),
    (classical, ("songshi",), 1),
    (classical, ("songci",), 1),
]
PARTS = (0, 0.55, 0.8, 0.92, 0.97, 0.99, 1)
LARGEST_SOURCE = 12_000  # Sentences.
TOPICS = 60
NETWORKS, HIDDEN, STEPS = 3, 20, 2500


def words_of(text: str, cuts: np.ndarray) -> Sentence:
    edges = [0, *(np.flatnonzero(cuts[1:] > 0.5) + 1).tolist(), len(text)]
    return [word for start, end in pairwise(edges) for word in text[start:end].split()]


def corpora(sentences: list[Sentence]) -> Iterator[tuple[list[Sentence], int]]:
    """Corpora of many sizes, each with its minimum count: stretches of the text, and a few clauses on one new word."""
    for number, (start, end) in enumerate(pairwise(PARTS)):
        yield sentences[int(start * len(sentences)) : int(end * len(sentences))], 1 if number == 4 else 2
    wanted, clauses = new_words(sentences, 3), defaultdict(list)
    for words in sentences:
        for clause in " ".join(words).split("，"):
            for word in wanted.intersection(clause.split()):
                clauses[word].append(clause.split())
    shuffler = random.Random(0)
    for word in shuffler.sample(sorted(clauses), min(TOPICS, len(clauses))):
        yield clauses[word][: shuffler.randint(3, 12)], 2


def examples(gold: list[Sentence], min_count: int, model: Segmenter) -> tuple[np.ndarray, np.ndarray]:
    options = DiscoveryOptions(model=model, min_count=min_count, threads=1)
    with open_engine([raw_text(words) for words in gold], options) as engine:
        search = Search(engine, options)
        table = auto.evidence(search)
        rows = ranker.features(table, search.vocabulary.total)
    wanted, used = new_words(gold, min_count), {word for words in gold for word in words}
    right, sometimes = (np.array([word in words for word in table.strings.tolist()], bool) for words in (wanted, used))
    return rows[right | ~sometimes], right[right | ~sometimes]


def held_out_model(recipe: ModuleType, held: tuple[str, ...], every: int, sources: Sources, work: Path) -> Segmenter:
    unseen = {text for name in held for text, _ in labelled(work, name, 0)}
    text = [sentence for sentence in recipe.training_text(sources, work) if sentence[0] not in unseen]
    return Crf(
        StoredModel({"kind": "crf"}, {}), fitted(recipe.base_tables(sources, work), text[::every], recipe.SETTINGS)
    )


def all_examples(sources: Sources, work: Path) -> tuple[np.ndarray, np.ndarray]:
    found = []
    for recipe, held, every in FOLDS:
        model = held_out_model(recipe, held, every, sources, work)
        for name in held:
            sentences = [words_of(*sentence) for sentence in labelled(work, name, recipe.BIAS)[:LARGEST_SOURCE]]
            found += [examples(gold, min_count, model) for gold, min_count in corpora(sentences)]
    return np.concatenate([rows for rows, _ in found]), np.concatenate([right for _, right in found])


def fit(rows: np.ndarray, right: np.ndarray) -> dict[str, np.ndarray]:
    """Several small networks, joined into one that gives the mean of their logits."""
    mean, deviation = rows.mean(0), rows.std(0)
    inputs, targets = torch.tensor((rows - mean) / deviation), torch.tensor(right, dtype=torch.float32)
    torch.manual_seed(0)
    hidden, out = torch.nn.Linear(rows.shape[1], NETWORKS * HIDDEN), torch.nn.Linear(NETWORKS * HIDDEN, NETWORKS)
    own = torch.eye(NETWORKS).repeat_interleave(HIDDEN, 1)
    optimizer = torch.optim.AdamW([*hidden.parameters(), *out.parameters()], weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=STEPS)
    for _ in range(STEPS):
        batch = torch.randint(len(inputs), (1024,))
        logits = hidden(inputs[batch]).relu() @ (out.weight * own).T + out.bias
        torch.nn.functional.binary_cross_entropy_with_logits(logits, targets[batch, None].expand_as(logits)).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    weights = hidden.weight.detach().double().numpy().T / deviation[:, None]
    return {
        "hidden": weights,
        "hidden_bias": hidden.bias.detach().numpy() - mean @ weights,
        "out": (out.weight * own).mean(0).detach().double().numpy(),
        "out_bias": out.bias.mean().detach().double().numpy(),
    }


if __name__ == "__main__":
    np.savez(ranker.WEIGHTS_PATH, allow_pickle=False, **fit(*all_examples(*arguments(__doc__))))
