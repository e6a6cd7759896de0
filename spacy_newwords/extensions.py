"""The `._` attributes. Each is read from a span group, so it survives DocBin, workers and re-cutting."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from spacy.tokens import Doc, Span, Token

from newwords.errors import NewwordsError

NEW_WORDS, IRRELEVANT = "newwords", "irrelevant"


def is_newword(token: Token) -> bool:
    spans: Any = token.doc.spans.get(NEW_WORDS, ())
    following = bisect_right(spans, token.i, key=attrgetter("start"))
    return following > 0 and token.i < spans[following - 1].end


def newword_score(span: Span) -> float | None:
    spans: Any = span.doc.spans.get(NEW_WORDS, ())
    edges = attrgetter("start", "end")
    i = bisect_left(spans, edges(span), key=edges)
    if i == len(spans) or edges(spans[i]) != edges(span):
        return None
    scores = spans.attrs.get("scores", ())
    return scores[i] if len(scores) == len(spans) else None


def clean_text(doc: Doc) -> str | None:
    from newwords.irrelevant.cleaning import without_spans

    if IRRELEVANT not in doc.spans:
        return None
    spans: Any = doc.spans[IRRELEVANT]
    offsets = spans.attrs.get("offsets", ())
    if len(offsets) != len(spans):  # The user has added or removed a span.
        offsets = sorted((span.start_char, span.end_char) for span in spans)
    return without_spans(doc.text, [(start, end) for start, end in offsets])


def register(owner: Any, getter: Callable[[Any], Any]) -> None:
    name = getter.__name__
    if owner.has_extension(name) and owner.get_extension(name)[1:3] not in ((None, None), (None, getter)):
        raise NewwordsError(f"other code already computes {owner.__name__}._.{name}: rename or remove that extension")
    owner.set_extension(name, getter=getter, force=True)


def register_extensions() -> None:
    """For reading saved Docs in a process that has not made the components."""
    register(Token, is_newword)
    register(Span, newword_score)
    register(Doc, clean_text)
