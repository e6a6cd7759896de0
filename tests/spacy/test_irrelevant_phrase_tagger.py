import pytest
from spacy.tokens import Doc

import newwords

QUESTION = "你好，我想问一下宽带怎么续费，谢谢"


def phrases(doc):
    return [span.text for span in doc.spans["irrelevant"]]


@pytest.mark.parametrize("method", ["crf", "hmm"])
def test_after_any_tokenizer_and_without_editing_the_doc(any_tokenizer, method):
    nlp, tagger = any_tokenizer, newwords.load_tagger(method=method)
    component = nlp.add_pipe("irrelevant_phrase_tagger", config={"method": method})
    texts = [QUESTION, "", "我问了客服", " 您好  請問怎麼退貨？\n謝謝", "谢谢！"]
    docs = [nlp.make_doc(text) for text in texts]
    before = [doc.to_bytes(exclude=["spans", "strings"]) for doc in docs]
    assert docs[0]._.clean_text is None
    assert all(new is old for new, old in zip(component.pipe(docs), docs, strict=True))
    assert [doc.to_bytes(exclude=["spans", "strings"]) for doc in docs] == before
    assert [doc._.clean_text for doc in docs] == [tagger.clean(text) for text in texts]
    assert docs[0]._.clean_text == "宽带怎么续费"
    assert phrases(docs[0]) == ["你好", "我想问一下", "谢谢"]


def test_phrases_that_end_inside_tokens(blank):
    nlp = blank()
    words = ["你好，", "我", "想问", "一", "下宽带", "怎么续费，谢谢"]
    doc = nlp.add_pipe("irrelevant_phrase_tagger")(Doc(nlp.vocab, words, [False] * len(words)))
    assert doc._.clean_text == "宽带怎么续费"
    assert phrases(doc) == ["你好，", "我想问一", "怎么续费，谢谢"]
    assert doc.spans["irrelevant"].attrs["offsets"] == [[0, 2], [3, 8], [15, 17]]


def test_clean_text_follows_the_corrector_and_the_users_edits(blank):
    nlp = blank()
    nlp.add_pipe("irrelevant_phrase_tagger")
    nlp.add_pipe("newword_corrector")
    doc = nlp(QUESTION)
    assert len(doc) < len(QUESTION)
    assert doc._.clean_text == "宽带怎么续费"
    doc.spans["irrelevant"] = list(doc.spans["irrelevant"])[1:]
    assert doc._.clean_text == "你好，宽带怎么续费"


def test_an_unknown_method_is_refused(blank):
    with pytest.raises(newwords.NewwordsError, match="no method 'lstm'"):
        blank().add_pipe("irrelevant_phrase_tagger", config={"method": "lstm"})(blank()(QUESTION))
