"""The spaCy pipelines that are timed side by side. Each contender takes texts and runs `nlp.pipe` to the end.

Call each once on the same texts before timing it: words new to spaCy's vocabulary cost far more than any tokenizer.
"""

import os
from collections import deque
from collections.abc import Callable
from functools import partial

import spacy
from spacy.language import Language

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


def contender(name: str) -> Callable[[list[str]], None]:
    """A tokenizer, then any components, joined by " + ". zh_core_web_sm is installed, or at NEWWORDS_ZH_MODEL."""
    tokenizer, *components = name.split(" + ")
    if tokenizer == "zh_core_web_sm tokenizer":
        return partial(_consume, _stock_tokenizer())
    return partial(_consume, _blank({"jieba mode": JIEBA, "our tokenizer": OURS}[tokenizer], *components))
