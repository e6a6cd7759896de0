"""A user dictionary for pkuseg, which forces every match before its model sees the text."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, TextIO

from newwords.discovery.export import Export
from newwords.discovery.word import Word
from newwords.files.corpus import Corpus
from newwords.text.characters import DIGIT, LATIN, classes_of, encode

if TYPE_CHECKING:
    from newwords.segmenters.segmenter import Segmenter

SAMPLE_CHARACTERS = 2_000_000
MATCHES_PER_ENTRY = 30
SURROGATE = re.compile(r"[\ud800-\udfff]")


def export_pkuseg(export: Export, stream: TextIO) -> list[str]:
    """One word a line, with a tab and its tag if the user gave one."""
    entries, remarks = safe_entries(export.words, export.corpus, export.model)
    stream.writelines(f"{word.word}\t{word.tag}\n" if word.tag else f"{word.word}\n" for word in entries)
    return remarks


def safe_entries(
    words: Iterable[Word], corpus: Corpus | None = None, model: Callable[[], "Segmenter"] | None = None
) -> tuple[list[Word], list[str]]:
    """The words that pkuseg can be given, in order, and a remark on each that is left out or will do harm.

    With a `corpus`, and a function that loads a `model` to say where its words end, each entry is also tried there.
    """
    distinct: dict[str, Word] = {}
    for word in words:
        if word.word not in distinct or word.accepted > distinct[word.word].accepted:
            distinct[word.word] = word
    left_out = {text: reason for text, word in distinct.items() if (reason := _unusable(word))}
    preferred = _by_priority([word for text, word in distinct.items() if text not in left_out])
    trial = _Trial(corpus.sample(SAMPLE_CHARACTERS), model) if corpus and model and preferred else None
    while True:
        # An entry that goes lets shorter ones match in its place, so those are then tried too.
        kept, clashes = _without_clashes([text for text in preferred if text not in left_out])
        harmful = trial.harmful(kept) if trial else {}
        unwanted = {text: harm for text, harm in harmful.items() if not distinct[text].accepted}
        if not unwanted:
            break
        left_out |= unwanted
    for text, other in clashes.items():
        left_out[text] = f"with both it and {other}, pkuseg makes words of their partial matches"
    remarks = [f"left out {text}: {left_out[text]}" for text in distinct if text in left_out]
    remarks += [f"kept {text} as accepted, but {harm}" for text, harm in harmful.items()]
    return [word for text, word in distinct.items() if text in kept], remarks


def _unusable(word: Word) -> str | None:
    if word.word.split() != [word.word]:
        return "pkuseg splits at white space before it reads its dictionary"
    if SURROGATE.search(word.word):
        return "pkuseg cannot save a lone surrogate"
    if set(classes_of(encode(word.word)).tolist()) <= {LATIN, DIGIT}:
        return "pkuseg would cut it out of longer Latin words and numbers"
    if word.kind == "term" and not word.accepted:
        return "it is a term of several words; accept it to have it"
    return None


def _by_priority(words: Sequence[Word]) -> list[str]:
    """Accepted words first; among those, common words last, since pkuseg finds them unaided. Then in list order."""
    accepted = [word.word for word in words if word.accepted]
    if _without_clashes(accepted)[1]:
        from newwords.lexicon.known import is_known

        accepted.sort(key=dict(zip(accepted, is_known(accepted).tolist(), strict=True)).__getitem__)
    return accepted + [word.word for word in words if not word.accepted]


def _without_clashes(texts: Sequence[str]) -> tuple[set[str], dict[str, str]]:
    """The entries to keep, earlier ones first, and for each other entry the kept one that it clashes with.

    Once pkuseg has matched an entry, it emits however much of a longer entry follows: 苹果 and 苹果手机壳 make 苹果手.
    """
    kept: set[str] = set()
    extensions: dict[str, list[str]] = {}
    clashes = dict.fromkeys(texts, "")
    progress = True
    while progress:  # A later entry can fill the gap between two that clashed.
        progress = False
        for text in list(clashes):
            prefixes = [text[:end] for end in range(1, len(text))]
            shorter = [prefix for prefix in prefixes if prefix in kept and text[:-1] not in kept]
            longer = (other for other in extensions.get(text, ()) if other[:-1] != text and other[:-1] not in kept)
            clashes[text] = shorter[0] if shorter else next(longer, "")
            if not clashes[text]:
                del clashes[text]
                kept.add(text)
                for prefix in prefixes:
                    extensions.setdefault(prefix, []).append(text)
                progress = True
    return kept, clashes


class _Trial:
    """Forces entries on lines of the corpus, and compares the matches with a model's words."""

    def __init__(self, lines: list[str], model: Callable[[], "Segmenter"]) -> None:
        self._lines = lines
        self._model = model
        self._cuts: dict[str, set[int]] = {}

    def harmful(self, entries: Collection[str]) -> dict[str, str]:
        """The entries most of whose matches begin or end inside a word, each with an example."""
        tried: Counter[str] = Counter()
        matches = []
        for line, start, text in _forced_matches(self._lines, entries):
            if tried[text] < MATCHES_PER_ENTRY:
                tried[text] += 1
                matches.append((line, start, text))
        self._cut(list(dict.fromkeys(line for line, _, _ in matches if line not in self._cuts)))
        examples: dict[str, list[str]] = {}
        for line, start, text in matches:
            cuts, end = self._cuts[line], start + len(text)
            if start not in cuts or end not in cuts:
                while start not in cuts:
                    start -= 1
                while end not in cuts:
                    end += 1
                cut = "".join("/" * (i in cuts and i > start) + line[i] for i in range(start, end))
                examples.setdefault(text, []).append(cut)
        return {
            text: f"pkuseg would force it across other words, as in {crossed[0]}"
            for text, crossed in examples.items()
            if 2 * len(crossed) > tried[text]
        }

    def _cut(self, lines: list[str]) -> None:
        if lines:
            for line, words in zip(lines, self._model().cut_many(lines), strict=True):
                self._cuts[line] = set(accumulate(map(len, words), initial=0))


def _forced_matches(lines: Iterable[str], entries: Collection[str]) -> Iterator[tuple[str, int, str]]:
    """The line, offset and entry of each match that pkuseg makes: from the left, longest first."""
    lengths: dict[str, list[int]] = {}
    for initial, length in sorted({(text[0], len(text)) for text in entries}, reverse=True):
        lengths.setdefault(initial, []).append(length)
    for line in lines:
        end = 0
        for start, character in enumerate(line):
            if start >= end and character in lengths:
                for length in lengths[character]:
                    if (text := line[start : start + length]) in entries:
                        yield line, start, text
                        end = start + len(text)
                        break
