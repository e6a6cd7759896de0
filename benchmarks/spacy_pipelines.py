"""The spaCy pipelines that are timed side by side. Each contender takes texts and runs `nlp.pipe` to the end.

Call each once on the same texts before timing it: words new to spaCy's vocabulary cost far more than any tokenizer.
"""

import os
from collections import deque
from collections.abc import Callable
from functools import partial

from spacy.language import Language

import spacy

OURS = {"@tokenizers": "newwords.Tokenizer.v1"}
JIEBA = {"segmenter": "jieba"}


def _blank(tokenizer: dict[str, str], *components: str) -> Language:
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})
    for component in components:
        nlp.add_pipe(component)
    return nlp


def _stock_tokenizer() -> Language:
    nlp = spacy.load(os.environ.get("NEWWORDS_ZH_MODEL", "zh_core_web_sm"))
    nlp.select_pipes(disable=nlp.pipe_names)
    return nlp


def _consume(nlp: Language, texts: list[str]) -> None:
    deque(nlp.pipe(texts), maxlen=0)


def contenders() -> dict[str, Callable[[list[str]], object]]:
    """zh_core_web_sm must be installed, or be at the path in NEWWORDS_ZH_MODEL."""
    pipelines = {
        "zh_core_web_sm tokenizer": _stock_tokenizer(),
        "spaCy jieba mode": _blank(JIEBA),
        "spaCy jieba mode + newword_corrector": _blank(JIEBA, "newword_corrector"),
        "newwords tokenizer": _blank(OURS),
        "newwords tokenizer + newword_corrector": _blank(OURS, "newword_corrector"),
        "newwords tokenizer + newword_annotator": _blank(OURS, "newword_annotator"),
        "newwords tokenizer + irrelevant_phrase_tagger": _blank(OURS, "irrelevant_phrase_tagger"),
    }
    return {name: partial(_consume, nlp) for name, nlp in pipelines.items()}
