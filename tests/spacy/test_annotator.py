import pytest
from spacy import displacy
from spacy.tokens import Doc, Token
from spacy.training import Example

from newwords import NewwordsError, Word


def marked(doc):
    return [span.text for span in doc.spans["newwords"]]


def doc_of(nlp, cut):
    return Doc(nlp.vocab, cut.split("/"), [False] * len(cut.split("/")))


def test_listed_words_are_marked_with_their_scores_after_any_tokenizer(any_tokenizer):
    nlp, text = any_tokenizer, "云原生很火，这是 Type C接口。国内卷烟销量下降，OpenAI"
    before = [token.text for token in nlp(text)]
    listed = [Word("云原生", 0.75), Word("Type C接口", 0.5), Word("内卷"), Word("AI")]
    nlp.add_pipe("newword_annotator").add_words(listed)
    doc = nlp(text)
    assert [token.text for token in doc] == before
    assert marked(doc) == ["云原生", "Type C接口"]
    assert doc.spans["newwords"].attrs["scores"] == [span._.newword_score for span in doc.spans["newwords"]]
    assert doc.spans["newwords"].attrs["scores"] == [0.75, 0.5]
    assert "".join(token.text for token in doc if token._.is_newword) == "云原生TypeC接口"
    assert doc[-2:]._.newword_score is None


def test_scores_come_from_a_discovered_table(blank, tmp_path):
    path = tmp_path / "words.tsv"
    path.write_text("word\tscore\tcount\n机器学习\t0.25\t9\n", "utf-8")
    nlp = blank()
    nlp.add_pipe("newword_annotator", config={"words": str(path)})
    doc = nlp("我喜歡機器學習")
    [span] = doc.spans["newwords"]
    assert (span.text, span._.newword_score) == ("機器學習", 0.25)


def test_the_longest_entry_wins(blank):
    nlp = blank()
    nlp.add_pipe("newword_annotator", config={"words": ["原生", "云原生", "云原生架构"]})
    assert marked(nlp("采用云原生架构，云原生很火")) == ["云原生架构", "云原生"]


def test_words_whose_edges_are_not_the_tokenizers(blank):
    nlp = blank()
    annotator = nlp.add_pipe("newword_annotator", config={"words": ["饭搭子", "内卷"]})
    glued = annotator(doc_of(nlp, "我/和饭/搭子/去/食堂"))
    assert marked(glued) == ["和饭搭子"]
    assert glued.spans["newwords"].attrs == {"words": ["饭搭子"], "scores": [1.0], "offsets": [[2, 5]]}
    assert marked(annotator(doc_of(nlp, "反对/内卷化"))) == []
    assert marked(annotator(doc_of(nlp, "国/内卷/烟/销量"))) == ["内卷"]


def test_an_empty_list_marks_nothing(blank):
    nlp = blank()
    nlp.add_pipe("newword_annotator", config={"words": []})
    assert [marked(doc) for doc in nlp.pipe(["他叫张雨绮，是演员", ""])] == [[], []]


def test_with_no_list_it_marks_confident_unknown_words(blank):
    nlp = blank()
    annotator = nlp.add_pipe("newword_annotator")
    texts = [
        "",
        "他叫张雨绮，是演员",
        "2023年12月，第一百二十三个顾客花了三千四百五十六元买iPhone",
        "我們覺得餐廳的服務很好",
    ]
    docs = list(nlp.pipe(texts))
    assert [marked(doc) for doc in docs] == [[], ["张雨绮"], [], []]
    [score] = docs[1].spans["newwords"].attrs["scores"]
    assert annotator.threshold <= score <= 1
    annotator.threshold = score + 0.001
    assert marked(nlp(texts[1])) == []


def test_marks_follow_the_text_through_the_corrector(blank):
    nlp = blank()
    nlp.add_pipe("newword_annotator").add_words([Word("云原生", 0.5)])
    nlp.add_pipe("newword_corrector", config={"words": ["云原生"]})
    doc = nlp("我们采用云原生架构")
    assert [(token.text, token._.is_newword) for token in doc][1:] == [
        ("采用", False),
        ("云原生", True),
        ("架构", False),
    ]
    assert doc[2:3]._.newword_score == 0.5


def test_displacy_shows_the_spans(blank):
    nlp = blank("jieba")
    nlp.add_pipe("newword_annotator", config={"words": ["云原生"]})
    page = displacy.render(nlp("云原生很火"), style="span", options={"spans_key": "newwords"})
    assert page.count("NEWWORD") == 1


def test_evaluate(blank):
    nlp = blank()
    nlp.add_pipe("newword_annotator", config={"words": ["云原生"]})
    reference = nlp.make_doc("云原生和大模型")
    reference.spans["newwords"] = [reference[:3], reference[4:]]
    scores = nlp.evaluate([Example(nlp.make_doc(reference.text), reference)])
    assert (scores["spans_newwords_p"], scores["spans_newwords_r"]) == (1, 0.5)


def test_mistakes(blank):
    with pytest.raises(NewwordsError, match="from 0 to 1"):
        blank().add_pipe("newword_annotator", config={"threshold": 80.0})
    Token.set_extension("is_newword", getter=len, force=True)
    try:
        with pytest.raises(NewwordsError, match="already computes Token"):
            blank().add_pipe("newword_annotator")
    finally:
        Token.remove_extension("is_newword")
