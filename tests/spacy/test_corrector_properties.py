"""The corrector loses nothing, however a Doc is cut and annotated. All is compared by character offset."""

import random
from itertools import pairwise

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, Span, SpanGroup, Token

PIECES = [
    *(
        "我们",
        "研究生命",
        "的",
        "起源",
        "云原生",
        "国内卷烟",
        "北京大学",
        "太咸",
        "，",
        "。",
        "USB",
        "3.14",
        "👍🏽",
        "𠮷",
    ),
    *(" ", " ", "  ", "\n", "\u3000", "Type C接口", "Type  C"),
]
ATTRIBUTES = [
    "tag_",
    "pos_",
    "lemma_",
    "norm_",
    "dep_",
    "ent_iob_",
    "ent_type_",
    "ent_kb_id_",
    "ent_id_",
    "whitespace_",
]


def random_ranges(chance, length, share):
    inner = [i for i in range(1, length) if chance.random() < share]
    return list(pairwise([0, *inner, length])) if length else []


def random_tokens(chance, vocab):
    text = "".join(chance.choices(PIECES, k=chance.randrange(14)))
    words, spaces = [], []
    for start, end in random_ranges(chance, len(text), chance.choice([0.3, 0.6, 1])):
        if text[start:end] == " " and words and not spaces[-1] and chance.random() < 0.8:
            spaces[-1] = True
        else:
            words.append(text[start:end])
            spaces.append(False)
    return Doc(vocab, words, spaces)


def add_parse(chance, doc):
    """Any tree over each sentence, so most are not projective."""
    heads = list(range(len(doc)))
    for start, end in random_ranges(chance, len(doc), 0.15):
        order = chance.sample(range(start, end), end - start)
        for rank, i in enumerate(order[1:], 1):
            heads[i] = chance.choice(order[:rank])
    labels = ["ROOT" if head == i else chance.choice(["nsubj", "dobj"]) for i, head in enumerate(heads)]
    rows = [(head - i, doc.vocab.strings.add(labels[i])) for i, head in enumerate(heads)]
    doc.from_array(["HEAD", "DEP"], np.array([(head % 2**64, label) for head, label in rows], np.uint64))


def add_sentences(chance, doc):
    for token in doc[1:]:
        token.is_sent_start = chance.choice([True, False, False, False, None])


def add_entities(chance, doc):
    kinds = {"entities": [], "blocked": [], "missing": [], "outside": []}
    for start, end in random_ranges(chance, len(doc), 0.3):
        span = Span(doc, start, end, chance.choice(["ORG", "GPE"]), kb_id=f"Q{start}", span_id=f"id{start}")
        chance.choice(list(kinds.values())).append(span)
    doc.set_ents(kinds.pop("entities"), **kinds)


def random_span(chance, doc):
    start, end = sorted(chance.choices(range(len(doc) + 1), k=2))
    return Span(doc, min(start, len(doc) - 1), end, chance.choice(["", "X"]), kb_id="Q1", span_id="one")


def add_spans(chance, doc):
    for key in ("a", "b"):
        spans = [random_span(chance, doc) for _ in range(chance.randrange(3))]
        doc.spans[key] = SpanGroup(doc, name=f"group {key}", attrs={"scores": [0.5] * len(spans)}, spans=spans)


def add_tags(chance, doc):
    for token in doc:
        token.tag_, token.pos_ = chance.choice([("NN", "NOUN"), ("VV", "VERB")])
        token.lemma_ = f"lemma{token.i}"
        token.set_morph(chance.choice(["Number=Sing", "Polarity=Neg"]))


def add_norms(chance, doc):
    chance.choice(doc).norm_ = "norm"


def add_extensions(chance, doc):
    doc._.note, doc.user_data["plain"] = {"source": 1}, [1, 2]
    doc.user_data["held"] = {"spans": [random_span(chance, doc)]}
    if len(span := random_span(chance, doc)):
        span._.note = "on a span"
    for token in chance.choices(doc, k=3):
        token._.note = [token.idx]


def add_rest(chance, doc):
    doc.cats, doc.sentiment, doc._context = {"question": 0.5}, 0.25, object()
    doc.user_hooks["vector"] = doc.user_span_hooks["vector"] = doc.user_token_hooks["vector"] = len


def add_tensor(chance, doc):
    doc.tensor = np.array([[token.idx, len(token)] for token in doc], np.float32)


def random_doc(chance, vocab):
    doc = random_tokens(chance, vocab)
    structure = chance.choice([add_parse, add_sentences])
    share = chance.choice([0, 0.2, 0.9])
    for add in (structure, add_entities, add_spans, add_tags, add_norms, add_extensions, add_rest, add_tensor):
        if len(doc) and chance.random() < share:
            add(chance, doc)
    return doc


def place(part):
    return (part.idx, part.idx + len(part)) if isinstance(part, Token) else (part.start_char, part.end_char)


def overlap(one, other):
    return max(place(one)[0], place(other)[0]) < min(place(one)[1], place(other)[1])


def described(spans):
    return [(place(span), span.text, span.label_, span.kb_id_, span.id_) for span in spans]


def beyond_tokens(doc):
    held = doc.user_data.get("held", {"spans": []})["spans"]
    assert all(span.doc is doc for span in held)
    return {
        "text": doc.text,
        "entities": described(doc.ents),
        "sentences": doc.has_annotation("SENT_START") and [place(sentence) for sentence in doc.sents],
        "groups": {key: (group.name, group.attrs, described(group)) for key, group in doc.spans.items()},
        "held": described(held),
        "span notes": [doc.char_span(*key[2:])._.note for key in doc.user_data if key[0] == "._." and key[3]],
        "rest": (doc._.note, doc.user_data.get("plain"), doc.cats, doc.sentiment, doc._context),
        "hooks": (doc.user_hooks, doc.user_span_hooks, doc.user_token_hooks),
    }


def check_token(token, old):
    sources = [source for source in old if overlap(source, token)]
    notes = [source._.note for source in sources if source._.note]
    assert token._.note in (notes or [None])
    if old.tensor.size:
        assert tuple(token.doc.tensor[token.i]) in [(source.idx, len(source)) for source in sources]
    if place(sources[0]) == place(token):
        for name in [*ATTRIBUTES, "is_sent_start"]:
            assert getattr(token, name) == getattr(sources[0], name), name
        assert str(token.morph) == str(sources[0].morph)
        assert overlap(token.head, sources[0].head)
    else:
        assert (token.tag_, token.pos_, str(token.morph)) in [(s.tag_, s.pos_, str(s.morph)) for s in sources]
        assert token.lemma_ == (token.text if old.has_annotation("LEMMA") else "")
        assert token.norm_ == token.lex.norm_


def check_trees(doc):
    for sentence in doc.sents:
        roots = [token for token in sentence if token.head == token]
        assert [token for token in sentence if token.dep_ == "ROOT"] == roots
        assert len(roots) == 1
        for token in sentence:
            assert token.dep_
            for _ in sentence:
                token = token.head
            assert token == roots[0]


@pytest.mark.parametrize("model", ["corrector", "dictionary"])
def test_nothing_is_lost(extension, model):
    for owner in (Doc, Span, Token):
        extension(owner, "note")
    nlp, chance = spacy.blank("zh"), random.Random(model)
    settings = {"model": model, "words": ["云原生", "Type C接口"], "forced": ["的起源", "Type  C", "。我们"]}
    corrector = nlp.add_pipe("newword_corrector", config=settings)
    docs = [random_doc(chance, nlp.vocab) for _ in range(1200)]
    before = [(beyond_tokens(doc), doc.to_array(Doc._get_array_attrs()).tolist()) for doc in docs]
    changed = 0
    for old, (facts, rows), new in zip(docs, before, corrector.pipe(docs, batch_size=50), strict=True):
        assert (beyond_tokens(old), old.to_array(Doc._get_array_attrs()).tolist()) == (facts, rows)
        if not facts["sentences"] and len(new) == 1:
            facts["sentences"] = [place(new[:])]  # To spaCy, one token is always a sentence.
        assert beyond_tokens(new) == facts
        assert len(new.tensor) == (len(new) if old.tensor.size else 0)
        for token in new:
            check_token(token, old)
        if len(old) and old.has_annotation("DEP"):
            check_trees(new)
        changed += new is not old
    assert changed > len(docs) / 2


def test_a_doc_is_cut_the_same_alone_and_in_a_batch(extension):
    for owner in (Doc, Span, Token):
        extension(owner, "note")
    nlp, chance = spacy.blank("zh"), random.Random(1)
    corrector = nlp.add_pipe("newword_corrector", config={"words": ["云原生", "Type C接口"]})
    docs = [random_doc(chance, nlp.vocab) for _ in range(200)]
    assert [list(map(place, doc)) for doc in corrector.pipe(docs)] == [list(map(place, corrector(doc))) for doc in docs]
