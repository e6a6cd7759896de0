"""What points at a Doc's tokens from outside them: span groups, extension values and other user data."""

import copy
from collections.abc import Iterator
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup, Token

from spacy_newwords.alignment import Alignment

# How far into lists, tuples and dicts a Span or Token is looked for.
DEEPEST = 4


def _is_extension(key: Any) -> bool:
    """spaCy keeps an extension's value under ("._.", name, start, end), in characters. A token's has no end."""
    return isinstance(key, tuple) and len(key) == 4 and key[0] == "._."


def _parts_of(doc: Doc, value: Any, depth: int = DEEPEST) -> Iterator[Span | Token | SpanGroup]:
    if isinstance(value, Span | Token | SpanGroup):
        if value.doc is doc:
            yield value
    elif depth and type(value) in (list, tuple, dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts_of(doc, item, depth - 1)


def span_edges(doc: Doc) -> list[int]:
    """The tokens at which a span starts, or that follow one. A span that only has an extension value counts too."""
    spans: list[Span | None] = []
    for part in _parts_of(doc, [*doc.spans.values(), *doc.user_data.values()]):
        if not isinstance(part, Token):
            spans.extend([part] if isinstance(part, Span) else part)  # type: ignore[arg-type]
    spans += [doc.char_span(*key[2:]) for key in doc.user_data if _is_extension(key) and key[3] is not None]
    return [edge for span in spans if span is not None for edge in (span.start, span.end)]


class _Mover:
    def __init__(self, old: Doc, new: Doc, alignment: Alignment) -> None:
        self._old, self._new, self._alignment = old, new, alignment

    def moved(self, value: Any, depth: int = DEEPEST) -> Any:
        """`value`, with whatever in it was part of the old Doc now part of the new."""
        if next(_parts_of(self._old, value, depth), None) is None:
            return value
        if isinstance(value, Token):
            return self._new[int(self._alignment.heir[value.i])]
        if isinstance(value, Span):
            start, end = self._alignment.edge[[value.start, value.end]].tolist()
            return Span(self._new, start, end, value.label, kb_id=value.kb_id, span_id=value.id)
        if isinstance(value, SpanGroup):
            spans = [self.moved(span) for span in value]  # type: ignore[attr-defined]
            return SpanGroup(self._new, name=value.name, attrs=self.moved(value.attrs), spans=spans)
        if isinstance(value, dict):
            return {key: self.moved(item, depth - 1) for key, item in value.items()}
        return type(value)(self.moved(item, depth - 1) for item in value)


def move_references(old: Doc, new: Doc, alignment: Alignment) -> None:
    mover = _Mover(old, new, alignment)
    for name, group in old.spans.items():
        new.spans[name] = mover.moved(group)
    by_offset: dict[int, dict[str, Any]] = {}
    for key, value in old.user_data.items():
        if _is_extension(key) and key[2] is not None and key[3] is None:
            by_offset.setdefault(key[2], {})[key[1]] = mover.moved(value, DEEPEST - 1)
        else:
            new.user_data[key] = mover.moved(value, DEEPEST - 1)
    if by_offset:
        _share_token_values(by_offset, new, alignment)


def _share_token_values(by_offset: dict[int, dict[str, Any]], new: Doc, alignment: Alignment) -> None:
    """A token takes the values of every token that it overlaps. Where they differ, its model's win, if they are set."""
    old_starts, starts = alignment.old_starts.tolist(), alignment.new_starts.tolist()
    models, kept = alignment.model.tolist(), alignment.kept.tolist()
    for old_token, token in zip(alignment.overlap_old.tolist(), alignment.overlap_new.tolist(), strict=True):
        for name, value in by_offset.get(old_starts[old_token], {}).items():
            key: Any = ("._.", name, starts[token], None)
            if _is_unset(new.user_data.get(key)) or (old_token == models[token] and not _is_unset(value)):
                is_shared = not kept[token] and isinstance(value, list | dict | set)
                new.user_data[key] = copy.copy(value) if is_shared else value


def _is_unset(value: Any) -> bool:
    return value is None or value is False
