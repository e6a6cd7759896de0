"""What spaCy finds by name.

spaCy imports this module whenever it creates any pipeline, in any language. So it imports nothing but spaCy, and each
factory imports its own component.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

#: Words, or the path of a word list or of a folder from `newwords adapt`.
Words = list[str] | str | None


@registry.tokenizers("newwords.Tokenizer.v1")
def create_tokenizer(model: str = "modern", words: Words = None, forced: Words = None) -> Callable[[Language], Any]:
    return partial(_make_tokenizer, model=model, words=words, forced=forced)


def _make_tokenizer(nlp: Language, *, model: str, words: Words, forced: Words) -> Any:
    from spacy_newwords.tokenizer import Tokenizer

    return Tokenizer(nlp.vocab, model=model, words=words, forced=forced)


@Language.factory(
    "newword_corrector",
    default_config={"model": "corrector", "words": None, "forced": None},
    retokenizes=True,
    default_score_weights={"token_f": 1.0, "token_p": 0.0, "token_r": 0.0},
)
def make_corrector(nlp: Language, name: str, model: str, words: Words, forced: Words) -> Any:
    from spacy_newwords.corrector import Corrector

    return Corrector(nlp, name, model=model, words=words, forced=forced)


@Language.factory(
    "newword_annotator",
    default_config={"model": "modern", "words": None, "threshold": 0.8},
    assigns=["doc.spans", "token._.is_newword", "span._.newword_score"],
)
def make_annotator(nlp: Language, name: str, model: str, words: Words, threshold: float) -> Any:
    from spacy_newwords.annotator import Annotator

    return Annotator(name, model=model, words=words, threshold=threshold)


@Language.factory(
    "irrelevant_phrase_tagger",
    default_config={"model": "irrelevant", "method": None},
    assigns=["doc.spans", "doc._.clean_text"],
)
def make_irrelevant_phrase_tagger(nlp: Language, name: str, model: str, method: str | None) -> Any:
    from spacy_newwords.irrelevant import IrrelevantPhraseTagger

    return IrrelevantPhraseTagger(name, model=model, method=method)


@registry.readers("newwords.GoldCorpus.v1")
def create_gold_corpus(path: Path | None) -> Callable[[Language], Iterator[Example]]:
    from spacy_newwords.training import gold_examples

    return partial(gold_examples, path)
