"""Generate a corpus of any size whose variety keeps growing, as that of real text does.

    python benchmarks/generate_corpus.py 1G big.txt

The text is a walk over the words of the raw corpora: at each word it either reads on, or jumps to another place where
the same word stands. Now and then a word gives way to an invented one, drawn by Zipf's law from an endless supply.
"""

import argparse
import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

import newwords
from newwords.files.corpus import Corpus
from newwords.text.characters import HAN, classes_of, decode
from newwords.text.strings import Strings, offsets_of

DATA = Path(os.environ.get("NEWWORDS_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
SOURCES = ("headlines", "hongloumeng", "law", "medical-answers", "reviews", "wiki-simplified")
JUMP, INVENTED, ZIPF = 0.5, 0.02, 1.2
WALKS, STEPS = 2048, 512
UNITS = {"K": 10**3, "M": 10**6, "G": 10**9}


def size_in_bytes(size: str) -> int:
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?)([KMG])B?", size.upper())):
        raise argparse.ArgumentTypeError(f"{size!r} is not a size such as 100M or 1G")
    return int(float(match[1]) * UNITS[match[2]])


class Generator:
    def __init__(self, sources: list[Path], seed: int) -> None:
        self.random = np.random.default_rng(seed)
        numbers = {"\n": 0}
        lines = newwords.load("dictionary").cut_many(Corpus(sources).lines())
        words = chain.from_iterable([*line, "\n"] for line in lines if line)
        #: The sources, as numbers of `words`.
        self.text = np.fromiter((numbers.setdefault(word, len(numbers)) for word in words), np.int32)
        self.words = Strings.of(list(numbers))
        #: The places of each word, one word after another.
        self.places = np.argsort(self.text, kind="stable").astype(np.int32)
        self.counts = np.bincount(self.text)
        self.firsts = offsets_of(self.counts)
        is_han = classes_of(self.words.codes) == HAN
        self.is_replaceable = (self.words.count(is_han) == self.words.lengths) & (self.words.lengths > 1)
        self.characters = self.words.codes[is_han]

    def blocks(self) -> Iterator[bytes]:
        """Whole lines in UTF-8, without end."""
        while True:
            numbers = self._walks()
            replaced = self.is_replaceable[numbers] & (self.random.random(len(numbers)) < INVENTED)
            invented = self._invented(self.random.zipf(ZIPF, replaced.sum()))
            numbers[replaced] = len(self.words) + np.arange(len(invented))
            yield decode(Strings.concatenate([self.words, invented])[numbers].codes).encode()

    def _walks(self) -> np.ndarray:
        walks = np.zeros((STEPS + 1, WALKS), np.int32)
        places = self._any_place(walks[0])
        for step in range(STEPS):
            places = (places + 1) % len(self.text)
            walks[step] = self.text[places]
            jumping = self.random.random(WALKS) < JUMP
            places[jumping] = self._any_place(walks[step, jumping])
        # A walk ends with its last whole line, if it has one.
        ends = STEPS - 1 - np.argmax(walks[STEPS - 1 :: -1] == 0, axis=0)
        ends[(walks[:STEPS] != 0).all(axis=0)] = STEPS
        return walks.T[np.arange(STEPS + 1) <= ends[:, None]]

    def _any_place(self, numbers: np.ndarray) -> np.ndarray:
        return self.places[self.firsts[numbers] + (self.random.random(len(numbers)) * self.counts[numbers]).astype(int)]

    def _invented(self, ranks: np.ndarray) -> Strings:
        """Two to four characters, which depend on the rank alone."""
        mixed = ranks.astype(np.uint64)[:, None] * np.uint64(5) + np.arange(5, dtype=np.uint64)
        for _ in range(2):
            mixed *= np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(32)
        lengths = 2 + (mixed[:, 4] % 3).astype(int)
        codes = self.characters[mixed[:, :4] % len(self.characters)]
        return Strings(codes[np.arange(4) < lengths[:, None]], offsets_of(lengths))


def generate(path: Path, size: int, seed: int = 0, sources: list[Path] | None = None) -> None:
    """Write `size` bytes, and the rest of that line. With one seed, a smaller corpus is the start of a larger."""
    generator = Generator(sources or [DATA / "raw" / f"{name}.txt" for name in SOURCES], seed)
    unfinished = path.with_name(path.name + ".part")
    with unfinished.open("wb") as stream:
        for block in generator.blocks():
            if len(block) >= size:
                stream.write(block[: block.index(b"\n", size - 1) + 1])
                break
            size -= stream.write(block)
    unfinished.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("size", type=size_in_bytes, help="such as 100M or 1G, in powers of ten")
    parser.add_argument("output", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--source", type=Path, action="append", help="default: the modern corpora in NEWWORDS_DATA")
    arguments = parser.parse_args()
    generate(arguments.output, arguments.size, arguments.seed, arguments.source)


if __name__ == "__main__":
    main()
