"""Putting words into the user dictionary of a pipeline's pkuseg tokenizer."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language

from newwords.discovery.word import Word
from newwords.errors import NewwordsError
from newwords.progress import log
from newwords_plugins.pkuseg import safe_entries
from spacy_newwords.saved import as_listed


def _entries(root: Any) -> Iterator[str]:
    unvisited = [("", root)]
    while unvisited:
        text, node = unvisited.pop()
        if node.isword and text:
            yield text
        unvisited += [(text + character, child) for character, child in node.children.items()]


def inject(words: Iterable[Any] | Path, nlp: Language) -> list[str]:
    """Add strings, discovered words, or the word list at a Path. Returns a remark on each word that is left out.

    pkuseg makes false words when one entry extends another, so a word is left out if it would do that. The entries
    that the dictionary already has all stay.
    """
    segmenter = getattr(nlp.tokenizer, "pkuseg_seg", None)
    if segmenter is None:
        raise NewwordsError("this pipeline's tokenizer is not pkuseg: give the words to newword_corrector instead")
    present = dict.fromkeys(_entries(segmenter.preprocesser.trie))
    offered = [word for word in as_listed(words) if word.word not in present]
    remarks = []
    while True:
        kept, reasons = safe_entries([*(Word(text, accepted=True) for text in present), *offered])
        added = [word for word in kept if word.word not in present]
        # The choice may have gone against an old entry, which cannot give way.
        passed_over = present.keys() - {word.word for word in kept}
        clashes = {new.word: old for old in sorted(passed_over) for new in added if _clash(new.word, old)}
        if not clashes:
            break
        remarks += [f"left out {new}: it clashes with {old}, which pkuseg already has" for new, old in clashes.items()]
        offered = [word for word in offered if word.word not in clashes]
    about_old = tuple(f"left out {text}:" for text in passed_over)
    remarks += [reason for reason in reasons if not reason.startswith(about_old)]
    for word in added:
        segmenter.preprocesser.insert(word.word, word.tag or "")
    if remarks:
        log.warning("pkuseg cannot take %d of the words; the first: %s.", len(remarks), remarks[0])
    return remarks


def _clash(one: str, other: str) -> bool:
    return abs(len(one) - len(other)) > 1 and (one.startswith(other) or other.startswith(one))
