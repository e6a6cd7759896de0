"""Rebuild the ranker of ``discover --method auto``, from runs on text that the boundary model has not seen."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from types import ModuleType

import numpy as np
import torch

from newwords.counting.engine import joined
from newwords.discovery.discover import open_engine
from newwords.discovery.mining import Search
from newwords.discovery.options import DiscoveryOptions
from newwords.evaluation import new_words
from newwords.files.gold import raw_text
from newwords.segmenters.crf import Crf
from newwords.segmenters.segmenter import Segmenter, load
from newwords.store import StoredModel
from newwords_plugins import auto, ranker
from newwords_training.recipes import classical, modern
from newwords_training.recipes.crfs import arguments, fitted
from newwords_training.recipes.disguise import disguised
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
# People's gold, to standards other than the model's, teaches it which kinds of word are a matter of opinion.
OTHER_STANDARDS = ("medical.train", "gsdsimp.train", "hk", "cfl")
GOLD_WEIGHT, DISGUISED_WEIGHT = 2.0, 0.3
# Missing a frequent word costs more, up to this count.
WEIGHTIEST_COUNT = 60
NETWORKS, HIDDEN, STEPS = 5, 20, 8000

#: The ranker's rows, whether each is of a word, and how much it counts.
Examples = tuple[np.ndarray, ...]


def words_of(text: str, cuts: np.ndarray) -> Sentence:
    edges = [0, *(np.flatnonzero(cuts[1:] > 0.5) + 1).tolist(), len(text)]
    return [word for start, end in pairwise(edges) for word in text[start:end].split()]


def stretches(sentences: list[Sentence]) -> Iterator[tuple[list[Sentence], int]]:
    """Corpora of many sizes, each with its minimum count."""
    for number, (start, end) in enumerate(pairwise(PARTS)):
        yield sentences[int(start * len(sentences)) : int(end * len(sentences))], 1 if number == 4 else 2


def topics(sentences: list[Sentence]) -> Iterator[tuple[list[Sentence], int]]:
    """Corpora of a few clauses on one new word."""
    wanted, clauses = new_words(sentences, 3), defaultdict(list)
    for words in sentences:
        for clause in " ".join(words).split("，"):
            for word in wanted.intersection(clause.split()):
                clauses[word].append(clause.split())
    shuffler = random.Random(0)
    for word in shuffler.sample(sorted(clauses), min(TOPICS, len(clauses))):
        yield clauses[word][: shuffler.randint(3, 12)], 2


def examples(gold: list[Sentence], min_count: int, model: Segmenter, weight: float = 1.0) -> Examples:
    options = DiscoveryOptions(model=model, min_count=min_count, threads=1)
    with open_engine([raw_text(words) for words in gold], options) as engine:
        search = Search(engine, options)
        table = auto.evidence(search)
        rows = ranker.features(table, search.vocabulary.total)
    as_word = Counter(chain.from_iterable(gold))
    shares = np.array([as_word[word] for word in table.strings.tolist()]) / table["count"]
    weights = weight * np.sqrt(np.minimum(table["contexts"], WEIGHTIEST_COUNT))
    # What is a word only now and then is neither right nor wrong.
    return tuple(column[(shares == 0) | (shares >= 0.5)] for column in (rows, shares > 0, weights))


def held_out_model(recipe: ModuleType, held: tuple[str, ...], every: int, sources: Sources, work: Path) -> Segmenter:
    unseen = {text for name in held for text, _ in labelled(work, name, 0)}
    text = [sentence for sentence in recipe.training_text(sources, work) if sentence[0] not in unseen]
    return Crf(
        StoredModel({"kind": "crf"}, {}), fitted(recipe.base_tables(sources, work), text[::every], recipe.SETTINGS)
    )


def all_examples(sources: Sources, work: Path) -> Examples:
    found = [examples(sources.gold(name), 2, load("modern"), GOLD_WEIGHT) for name in OTHER_STANDARDS]
    for recipe, held, every in FOLDS:
        model = held_out_model(recipe, held, every, sources, work)
        for name in held:
            sentences = [words_of(*sentence) for sentence in labelled(work, name, recipe.BIAS)[:LARGEST_SOURCE]]
            found += [examples(*corpus, model) for corpus in chain(stretches(sentences), topics(sentences))]
            if every == 1:
                found += [examples(*corpus, model, DISGUISED_WEIGHT) for corpus in stretches(disguised(sentences))]
    return joined(found)


def fit(rows: np.ndarray, right: np.ndarray, importance: np.ndarray) -> dict[str, np.ndarray]:
    """Several small networks, joined into one that gives the mean of their logits."""
    mean, deviation = rows.mean(0), rows.std(0)
    inputs, targets = torch.tensor((rows - mean) / deviation), torch.tensor(right, dtype=torch.float32)
    torch.manual_seed(0)
    hidden, out = torch.nn.Linear(rows.shape[1], NETWORKS * HIDDEN), torch.nn.Linear(NETWORKS * HIDDEN, NETWORKS)
    own = torch.eye(NETWORKS).repeat_interleave(HIDDEN, 1)
    optimizer = torch.optim.AdamW([*hidden.parameters(), *out.parameters()], weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=STEPS)
    for batch in np.random.default_rng(0).choice(len(rows), (STEPS, 1024), p=importance / importance.sum()):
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
