"""The teacher of the shipped models: BERT, tuned to give the probability of a cut before each character."""

import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from newwords.text.characters import fold

PRETRAINED = "google-bert/bert-base-chinese"
# Sources disagree on what a word is, so each gets an output of its own over the shared encoder.
STANDARDS = ["treebank", "ontonotes", "universal", "medical", "classical"]
MAX_LENGTH = 126
# Quotation marks and dashes that BERT's vocabulary lacks.
STAND_INS = str.maketrans("“”‘’—…", "「」『』-.")

Example = tuple[list[str], str]  # Its words, and the standard that they follow.


def by_length(lengths: Sequence[int], characters: int) -> Iterator[list[int]]:
    """Indices in batches of similar length, each of about that many characters."""
    batch: list[int] = []
    for index in np.argsort(lengths, kind="stable").tolist():
        batch.append(index)
        if len(batch) * lengths[index] >= characters:
            yield batch
            batch = []
    if batch:
        yield batch


def shorten(sentences: Iterable[Example]) -> Iterator[Example]:
    for words, standard in sentences:
        piece: list[str] = []
        for word in words:
            if piece and sum(map(len, piece)) + len(word) > MAX_LENGTH:
                yield piece, standard
                piece = []
            piece.append(word)
        yield piece, standard


class Teacher(torch.nn.Module):
    def __init__(self, weights: Path | None = None) -> None:
        super().__init__()
        self.vocabulary = AutoTokenizer.from_pretrained(PRETRAINED).get_vocab()
        self.encoder = AutoModel.from_pretrained(PRETRAINED, add_pooling_layer=False, attention_probs_dropout_prob=0)
        self.encoder.embeddings.requires_grad_(False)
        width = 2 * self.encoder.config.hidden_size
        self.shared = torch.nn.Linear(width, 1)
        self.own = torch.nn.Linear(width, len(STANDARDS))
        torch.nn.init.zeros_(self.own.weight)
        if weights:
            self.load_state_dict(torch.load(weights))

    def forward(self, texts: Sequence[str]) -> torch.Tensor:
        """Logits, by text, character and standard."""
        unknown = self.vocabulary["[UNK]"]
        ids = torch.zeros(len(texts), max(map(len, texts)) + 2, dtype=torch.long)
        for row, text in enumerate(texts):
            tokens = ["[CLS]", *fold(text).translate(STAND_INS), "[SEP]"]
            ids[row, : len(tokens)] = torch.tensor([self.vocabulary.get(token, unknown) for token in tokens])
        states = self.encoder(ids, attention_mask=ids > 0).last_hidden_state
        gaps = torch.cat([states[:, :-2], states[:, 1:-1]], -1)
        return (self.shared(gaps) + self.own(gaps)).float()

    def fit(self, sentences: Iterable[Example], rate: float, batch_characters: int = 700) -> None:
        """One pass; repeat a source in `sentences` to give it more."""
        shuffler = random.Random(0)
        torch.manual_seed(0)
        examples = list(shorten(sentences))
        shuffler.shuffle(examples)
        batches = list(by_length([sum(map(len, words)) for words, _ in examples], batch_characters))
        shuffler.shuffle(batches)
        heads = [*self.shared.parameters(), *self.own.parameters()]
        groups = [{"params": list(self.encoder.encoder.parameters())}, {"params": heads, "lr": 10 * rate}]
        optimizer = torch.optim.AdamW(groups, lr=rate, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min((n + 1) / 20, 1 - n / len(batches)))
        self.train()
        for batch in tqdm(batches, "tuning the teacher", mininterval=30):
            chosen = [examples[index] for index in batch]
            with torch.autocast("cpu", torch.bfloat16):
                logits = self(["".join(words) for words, _ in chosen])
            gaps = [logits[row, :, STANDARDS.index(standard)] for row, (_, standard) in enumerate(chosen)]
            cuts = [torch.tensor([float(i == 0) for word in words for i in range(len(word))]) for words, _ in chosen]
            predicted = torch.cat([gap[: len(cut)] for gap, cut in zip(gaps, cuts, strict=True)])
            torch.nn.functional.binary_cross_entropy_with_logits(predicted, torch.cat(cuts)).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def label(self, texts: Sequence[str]) -> list[np.ndarray]:
        """Logits for each text, by character and standard. Leaves the weights in bfloat16."""
        self.eval().to(torch.bfloat16)
        labels = [np.empty(0)] * len(texts)
        with torch.inference_mode():
            for batch in by_length([len(text) for text in texts], 1500):
                for index, logits in zip(batch, self([texts[i] for i in batch]).numpy(), strict=True):
                    labels[index] = logits[: len(texts[index])].astype(np.float16)
        return labels
