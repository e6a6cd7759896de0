"""New Docs for new tokens, with all that the old ones held.

spaCy's retokenizer is no use here: it leaves span groups on the wrong text, and its splits take quadratic time.
"""

import numpy as np
from spacy.tokens import Doc

from newwords.text.strings import offsets_of
from spacy_newwords.alignment import Alignment
from spacy_newwords.doc_batch import ATTRIBUTES, IDX, LEMMA, NORM, ORTH, SENT_START, DocBatch
from spacy_newwords.recut import Tokens
from spacy_newwords.references import move_references

# The label for a relation that is not known, in Universal Dependencies and in spaCy's Chinese pipelines.
OFFCUT_LABEL = "dep"


def _any_in_each(flags: np.ndarray, bounds: np.ndarray) -> list[bool]:
    return (np.diff(offsets_of(flags)[bounds]) > 0).tolist()


def _annotated(docs: DocBatch) -> list[bool]:
    """Whether the tokens of each Doc hold more than a tokenizer gives them."""
    rows = docs.rows
    usual_norms = np.array([docs.vocab[orth].norm for orth in docs.orths], np.uint64)[docs.word_of_token]
    unusual = (rows[:, NORM] != usual_norms) | (rows[:, SENT_START] != (rows[:, IDX] == 0))
    return _any_in_each(unusual | rows[:, LEMMA:].any(axis=1), docs.bounds)


def rebuilt(docs: DocBatch, tokens: Tokens) -> list[Doc]:
    """A Doc whose tokens stand is returned itself. No old Doc is changed."""
    old = np.searchsorted(docs.starts, tokens.starts, "right") - 1
    fresh = (docs.starts[old] != tokens.starts) | (docs.ends[old] != tokens.ends)
    # A Doc takes the hash of a word that it has seen several times faster than the word.
    words, spaces, text = docs.rows[old, ORTH].tolist(), tokens.spaced.tolist(), docs.batch.text
    at = np.flatnonzero(fresh)
    for i, start, end in zip(at.tolist(), tokens.starts[at].tolist(), tokens.ends[at].tolist(), strict=True):
        words[i] = text[start:end]

    results, bounds, annotated = list(docs.docs), tokens.bounds.tolist(), _annotated(docs)
    for i in np.flatnonzero(_any_in_each(fresh, tokens.bounds)).tolist():
        doc, own = results[i], slice(bounds[i], bounds[i + 1])
        results[i] = new = Doc(doc.vocab, words[own], spaces[own])
        _copy_whole_doc_values(doc, new)
        # A Doc of one token counts as one sentence, which its pieces must be told.
        if annotated[i] or doc.user_data or doc.spans.data or doc.tensor.size or len(doc) == 1:
            rows, offset = docs.rows[docs.bounds[i] : docs.bounds[i + 1]], docs.batch.starts[i]
            _copy_token_values(doc, new, Alignment(rows, tokens.starts[own] - offset, tokens.ends[own] - offset))
    return results


def _copy_whole_doc_values(old: Doc, new: Doc) -> None:
    new._context = old._context  # What `nlp.pipe(as_tuples=True)` hands back.
    new.sentiment, new.has_unknown_spaces = old.sentiment, old.has_unknown_spaces
    if old.cats:
        new.cats = dict(old.cats)
    if old.user_hooks or old.user_span_hooks or old.user_token_hooks:
        new.user_hooks.update(old.user_hooks)
        new.user_span_hooks.update(old.user_span_hooks)
        new.user_token_hooks.update(old.user_token_hooks)


def _copy_token_values(old: Doc, new: Doc, alignment: Alignment) -> None:
    label = new.vocab.strings.add(OFFCUT_LABEL)
    rows = alignment.annotations(new.to_array("ORTH"), label, old.has_annotation("SENT_START"))
    new.from_array(ATTRIBUTES[NORM:], rows[:, NORM:])  # type: ignore[arg-type]
    # Loading a parse works out the sentences again, which loses any that were set apart from it.
    new.from_array([ATTRIBUTES[SENT_START]], rows[:, [SENT_START]])  # type: ignore[arg-type]
    has_rows = old.tensor.ndim > 1 and len(old.tensor) == len(old)
    new.tensor = old.tensor[alignment.model] if has_rows else old.tensor
    move_references(old, new, alignment)
