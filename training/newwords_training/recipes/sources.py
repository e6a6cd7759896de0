"""The text and word lists that the shipped models learn from."""

import random
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from newwords.files.gold import read_gold
from newwords.lexicon.jieba_words import jieba_words
from newwords.text.characters import fold

LABELS = Path(__file__).with_name("labels")
SENTENCE = re.compile(r"[^。！？\n]{1,120}[。！？]*[”」]?")
HAN_WORD = re.compile(r"[\u3400-\u9fff]{2,9}")
# How many characters of each raw file are chosen for the teacher to label.
MODERN_TEXT = {
    "hongloumeng": 650_000,
    "wiki-simplified": 550_000,
    "wiki-traditional": 700_000,
    "headlines": 730_000,
    "reviews": 600_000,
    "medical-answers": 400_000,
    "law": 250_000,
}
CLASSICAL_TEXT = {"songshi": 1_000_000, "songci": 250_000, "tangshi": 250_000}


def informative(sentences: list[str], characters: int) -> list[str]:
    """About that many characters, in the text's order, passing over sentences with few new pairs of characters."""
    order = random.Random(0).sample(range(len(sentences)), len(sentences))
    seen: set[str] = set()
    chosen: set[int] = set()
    for least_share in (0.3, 0.15, 0.05, 0):
        for index in order:
            sentence = sentences[index]
            pairs = {sentence[i : i + 2] for i in range(len(sentence) - 1)}
            if characters > 0 and index not in chosen and len(pairs - seen) > least_share * len(pairs):
                chosen.add(index)
                seen |= pairs
                characters -= len(sentence)
    return [sentences[index] for index in sorted(chosen)]


@dataclass(frozen=True)
class Sources:
    data: Path

    def gold(self, name: str) -> list[list[str]]:
        return read_gold(self.data / "open" / f"{name}.txt")

    def raw(self, name: str) -> str:
        return (self.data / "raw" / f"{name}.txt").read_text("utf-8")

    def sentences(self, name: str) -> list[str]:
        text = self.raw(name)
        if name in ("hongloumeng", "songshi"):  # These two have spaces where their quotation marks were.
            text = re.sub(r"(?<=[。！？]) ", "”", text.replace("： ", "：“")).replace(" ", "")
        return [sentence.strip() for sentence in SENTENCE.findall(text) if len(sentence.strip()) > 3]

    def to_label(self, name: str) -> list[str]:
        if name != "lexicon":
            return informative(self.sentences(name), (MODERN_TEXT | CLASSICAL_TEXT)[name])
        jieba = jieba_words()
        rare_name = np.char.startswith(jieba.tags, b"nr") & (jieba.frequencies <= 3) & (jieba.words.lengths == 3)
        words = jieba.words[np.flatnonzero(~rare_name)].tolist() + self.words("cedict.txt")
        words += [word for field in ("medical", "it") for word in self.words(f"thuocl-{field}.tsv")]
        distinct = sorted({fold(word) for word in words if HAN_WORD.fullmatch(word)})
        random.Random(0).shuffle(distinct)
        return ["、".join(distinct[i : i + 10]) for i in range(0, len(distinct), 10)]

    def words(self, name: str) -> list[str]:
        lines = (self.data / "lexicons" / name).read_text("utf-8-sig").splitlines()
        return [re.split("[\t,]", line)[0].strip() for line in lines if line.strip()]

    def excerpts(self) -> list[list[str]]:
        """Model-labelled passages of the raw files. Each is stored as its file, its offset and its words' lengths."""
        texts = {name: self.raw(name) for name in CLASSICAL_TEXT}
        sentences = []
        for row in (LABELS / "classical-excerpts.tsv").read_text("utf-8").splitlines():
            name, offset, lengths = row.split("\t")
            ends = np.cumsum([int(offset), *map(int, lengths)]).tolist()
            sentences.append([texts[name][start:end] for start, end in pairwise(ends)])
        return sentences
