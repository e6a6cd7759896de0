"""Tokens, new words and irrelevant phrases as a HanLP Document."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise, tee
from typing import Any

import numpy as np
from hanlp_common.document import Document

from newwords.irrelevant.cleaning import without_spans
from newwords.irrelevant.tagger import Tagger, load_tagger
from newwords.segmenters.segmenter import BATCH_CHARACTERS, Segmenter, load
from newwords.segmenters.unknown_words import unknown_words
from newwords.text.batch import Batch, grouped
from newwords.text.spans import nearest_tokens

KEYS = ("tok", "ner", "newwords", "irrelevant", "clean")
NEW_WORD, IRRELEVANT = "NEWWORD", "IRRELEVANT"


def document(texts: str | Iterable[str], segmenter: Segmenter | None = None, tagger: Tagger | None = None) -> Document:
    """A Document with one sentence for each text, and these keys:

    - ``tok``: the words, without white space.
    - ``newwords``: ``[word, probability, start, end]`` for each word that jieba lacks. Offsets count tokens.
    - ``irrelevant``: ``[phrase, "IRRELEVANT", start, end]``.
    - ``ner``: both of those as labelled spans that never overlap, which HanLP can draw.
    - ``clean``: the text without its irrelevant phrases.
    """
    segmenter = segmenter or load()
    sentences = list(_analysed(segmenter.cut_many([texts] if isinstance(texts, str) else texts), segmenter, tagger))
    return Document({key: [sentence[key] for sentence in sentences] for key in KEYS})


def document_lines(sentences: Iterable[list[str]], segmenter: Segmenter) -> Iterator[str]:
    """For the words of each line, as `segmenter` cut it, a Document of one sentence as a line of JSON."""
    for sentence in _analysed(sentences, segmenter, None):
        yield json.dumps({key: [sentence[key]] for key in KEYS}, ensure_ascii=False)


def _analysed(sentences: Iterable[list[str]], segmenter: Segmenter, tagger: Tagger | None) -> Iterator[dict[str, Any]]:
    tagger = tagger or load_tagger()
    ahead, behind = tee(sentences)
    for texts in grouped(map("".join, ahead), BATCH_CHARACTERS):
        group = [next(behind) for _ in texts]
        batch = Batch(texts)
        starts, _, probabilities = unknown_words(segmenter, batch, batch.cuts_of(group))
        new = dict(zip(starts.tolist(), probabilities.tolist(), strict=True))
        for words, offset, phrases in zip(group, batch.starts.tolist(), tagger.spans_many(texts), strict=True):
            yield _sentence(words, phrases, new, offset)


def _sentence(words: list[str], phrases: list[tuple[int, int]], new: dict[int, float], offset: int) -> dict[str, Any]:
    """`new` has the probability of each new word of the batch by its start, and this sentence starts at `offset`."""
    text, edges = "".join(words), np.cumsum([0, *map(len, words)]).tolist()
    places = [place for place, word in zip(pairwise(edges), words, strict=True) if not word.isspace()]
    tokens = [text[start:end] for start, end in places]
    found = [[tokens[i], new[offset + start], i, i + 1] for i, (start, _) in enumerate(places) if offset + start in new]
    irrelevant: list[list[Any]] = []
    if phrases:
        token_starts, token_ends = np.array(places).T
        nearest = nearest_tokens(token_starts, token_ends, np.array(phrases).T).T.tolist()
        irrelevant = [[text[a:b], IRRELEVANT, *within] for (a, b), within in zip(phrases, nearest, strict=True)]
    labelled: list[list[Any]] = []
    spans = irrelevant + [[word, NEW_WORD, start, end] for word, _, start, end in found]
    for span in sorted(spans, key=lambda span: span[2]):
        if not labelled or labelled[-1][3] <= span[2]:
            labelled.append(list(span))
    return dict(zip(KEYS, (tokens, labelled, found, irrelevant, without_spans(text, phrases)), strict=True))
