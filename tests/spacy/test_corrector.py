import pytest
import spacy
from spacy.tokens import Doc, Span, Token
from spacy.training import Example
from spacy.util import ignore_error

import jieba_ext
import newwords
from newwords.errors import NewwordsError
from newwords.review.decisions import REJECTED, Decision, default_path
from newwords.review.journal import Journal

LINES = ["今天自己找饭搭子", "我的饭搭子今天请假", "有饭搭子比自己吃好", "新饭搭子来了", "和饭搭子去食堂"]
TEXT = "我在杭州买了新款SPF50防晒霜配USB风扇。这道菜太咸，云原生很火。"


def words(doc):
    return [token.text for token in doc]


def doc_of(nlp, cut, **annotations):
    return Doc(nlp.vocab, cut.split("/"), [False] * len(cut.split("/")), **annotations)


def test_it_merges_splits_and_moves_boundaries(blank):
    nlp = blank()
    corrector = nlp.add_pipe("newword_corrector")
    corrected = corrector(doc_of(nlp, "我/们/研究生/命/的起源"))
    assert words(corrected) == ["我们", "研究", "生命", "的", "起源"]
    assert not corrected.has_annotation("SENT_START")


def test_it_cuts_as_the_core_does(blank):
    nlp = blank("jieba")
    first = words(nlp(TEXT))
    nlp.add_pipe("newword_corrector")
    assert words(nlp(TEXT)) == newwords.load("corrector").correct(first) != first


def test_a_doc_whose_tokens_stand_is_returned_itself(blank):
    nlp = blank()
    docs = [doc_of(nlp, "我们/喜欢/北京"), nlp(""), nlp(" \n")]
    assert all(new is old for new, old in zip(nlp.add_pipe("newword_corrector").pipe(docs), docs, strict=True))


def test_pieces_hang_from_the_piece_that_keeps_the_relation(blank):
    nlp = blank()
    corrector = nlp.add_pipe("newword_corrector")
    parse = {"heads": [1, 2, 2, 4, 2], "deps": ["det", "nsubj", "ROOT", "nn", "dobj"]}
    doc = corrector(doc_of(nlp, "我/们/很喜欢/北/京", tags=["X", "PN", "VV", "X", "NR"], **parse))
    assert [(token.text, token.tag_, token.dep_, token.head.text) for token in doc] == [
        ("我们", "PN", "nsubj", "喜欢"),
        ("很", "VV", "dep", "喜欢"),
        ("喜欢", "VV", "ROOT", "喜欢"),
        ("北京", "NR", "dobj", "喜欢"),
    ]


def test_sentences_outlast_a_parse_that_covers_only_some_of_them(blank):
    nlp = blank()
    doc = doc_of(nlp, "我/们/来/。/很喜欢/北/京", sent_starts=[True, False, False, False, True, False, False])
    doc[0].dep_ = "ROOT"
    corrected = nlp.add_pipe("newword_corrector")(doc)
    assert [words(sentence) for sentence in corrected.sents] == [["我们", "来", "。"], ["很", "喜欢", "北京"]]


def test_even_a_forced_word_stops_at_an_edge(blank):
    nlp = blank()
    corrector = nlp.add_pipe("newword_corrector", config={"forced": ["在杭州"]})
    assert "在杭州" in words(corrector(nlp.make_doc("我在杭州")))
    doc = nlp.make_doc("我在杭州")
    doc.ents = [Span(doc, 2, 4, "GPE")]
    assert words(corrector(doc)) == ["我", "在", "杭州"]


def test_a_merged_token_keeps_a_flag_from_any_piece_and_split_ones_get_their_own_copies(blank, extension):
    extension(Token, "flag", default=False)
    extension(Token, "notes")
    nlp = blank()
    doc = doc_of(nlp, "我/们/很喜欢")
    doc[0]._.flag, doc[1]._.flag, doc[2]._.notes = True, False, ["one"]
    doc.user_data["first"] = doc[1]
    doc = nlp.add_pipe("newword_corrector")(doc)
    doc[1]._.notes.append("two")
    assert [(token._.flag, token._.notes) for token in doc] == [(True, None), (False, ["one", "two"]), (False, ["one"])]
    assert doc.user_data["first"] == doc[0]


@pytest.mark.parametrize("where", [{}, {"first": True}, {"after": "tok2vec"}, {"after": "parser"}], ids=str)
def test_anywhere_in_zh_core_web_sm(stock, where):
    expected = stock(TEXT)
    stock.add_pipe("newword_corrector", config={"words": ["云原生"]}, **where)
    try:
        [(doc, context)] = stock.pipe([(TEXT, {"id": 7})], as_tuples=True)
    finally:
        stock.remove_pipe("newword_corrector")
    assert (doc.text, context) == (TEXT, {"id": 7})
    assert {"太", "咸"} <= set(words(doc))
    assert words(doc) != words(expected)
    assert doc.tensor.shape == (len(doc), expected.tensor.shape[1])
    assert doc.tensor.any(axis=1).all()
    assert [token.tag_ for token in doc[:3]] == ["PN", "P", "NR"]
    assert doc.has_annotation("DEP", require_complete=True)
    assert ("杭州", "GPE") in [(entity.text, entity.label_) for entity in doc.ents]
    assert all(sum(token.dep_ == "ROOT" for token in sentence) == 1 for sentence in doc.sents)
    if not where:
        assert [(span.text, span.label_) for span in doc.ents] == [(span.text, span.label_) for span in expected.ents]
        assert [span.text for span in doc.sents] == [span.text for span in expected.sents]


@pytest.mark.parametrize("tokenizer", ["jieba", "pkuseg", "newwords"])
@pytest.mark.parametrize("word", ["很喜欢", "很好"])
def test_words_given_to_the_tokenizer_are_not_undone(blank, own_jieba, tokenizer, word):
    nlp, text = blank(tokenizer), f"他说{word}这本书"
    nlp.add_pipe("newword_corrector")
    assert word not in words(nlp(text))
    if tokenizer == "jieba":
        own_jieba.add_word(word, 500_000)
    elif tokenizer == "pkuseg":
        nlp.tokenizer.pkuseg_update_user_dict([word])
    else:
        nlp.tokenizer.add_words([word], force=True)
    assert word in words(nlp(text))


def test_raising_the_frequency_of_one_of_jiebas_own_words_gives_it(blank, own_jieba):
    nlp = blank("jieba")
    nlp.add_pipe("newword_corrector")
    assert "今天下午" in words(nlp.make_doc("今天下午开会"))
    assert "今天下午" not in words(nlp("今天下午开会"))
    own_jieba.add_word("今天下午", 9999)
    assert "今天下午" in words(nlp("今天下午开会"))


def test_injecting_a_word_that_jieba_already_finds_gives_it(blank, own_jieba):
    nlp = blank("jieba")
    nlp.add_pipe("newword_corrector")
    with jieba_ext.inject(["今天下午"]):
        assert "今天下午" in words(nlp("今天下午开会"))
    assert "今天下午" not in words(nlp("今天下午开会"))


def test_a_corrector_from_another_pipeline_is_told_its_new_tokenizer(blank):
    source, nlp = blank(), blank("newwords", forced=["很喜欢"])
    source.add_pipe("newword_corrector")
    nlp.add_pipe("newword_corrector", source=source).initialize(nlp=nlp)
    assert "很喜欢" in words(nlp("他很喜欢这本书"))


def test_a_whole_new_dictionary_for_jieba_gives_only_its_new_words(blank, own_jieba):
    nlp = blank("jieba")
    nlp.add_pipe("newword_corrector")
    own_jieba.dt.FREQ = {word: 2 * count for word, count in own_jieba.dt.FREQ.items()}
    own_jieba.add_word("很喜欢", 500_000)
    assert words(nlp("今天下午很喜欢")) == ["今天", "下午", "很喜欢"]


def test_false_matches_of_given_words_are_mended(blank, own_jieba):
    own_jieba.add_word("app")
    with_jieba, with_pkuseg = blank("jieba"), blank("pkuseg")
    with_pkuseg.tokenizer.pkuseg_update_user_dict(["app", "苹果", "苹果手机壳"])
    for nlp in (with_jieba, with_pkuseg):
        nlp.add_pipe("newword_corrector")
        assert words(nlp.make_doc("让人happy"))[-3:] == ["h", "app", "y"]
        assert words(nlp("让人happy"))[-1] == "happy"
    assert words(with_pkuseg.make_doc("苹果手感不错"))[0] == "苹果手"
    assert words(with_pkuseg("苹果手感不错")) == ["苹果", "手感", "不错"]


def test_discover_then_inject_then_correct(blank, own_jieba):
    found = newwords.discover(LINES)
    nlp = blank("jieba")
    # This model knows no word that jieba lacks, so it would undo any that were not protected.
    nlp.add_pipe("newword_corrector", config={"model": "dictionary"})
    assert "饭搭子" not in words(nlp(LINES[1]))
    with jieba_ext.inject(found):
        assert "饭搭子" in words(nlp(LINES[1]))
    assert "饭搭子" not in words(nlp(LINES[1]))


@pytest.fixture
def adapted(tmp_path):
    newwords.adapt(LINES, tmp_path / "domain")
    return tmp_path / "domain"


def test_a_folder_from_adapt_serves_as_model_and_as_words(blank, adapted):
    as_model, as_words = blank(), blank()
    as_model.add_pipe("newword_corrector", config={"model": str(adapted)})
    assert list(map(words, as_model.pipe(LINES))) == list(newwords.load(adapted).cut_many(LINES))
    as_words.add_pipe("newword_corrector", config={"words": str(adapted)})
    as_words.add_pipe("newword_annotator").add_words(adapted)
    assert [[token.text for token in doc if token._.is_newword] for doc in as_words.pipe(LINES)] == [["饭搭子"]] * 5


def test_the_words_of_an_adapted_tokenizer_are_not_undone(blank, adapted):
    nlp = blank("newwords", model=str(adapted))
    found = ["饭搭子" in words(doc) for doc in nlp.pipe(LINES)]
    assert any(found)
    nlp.add_pipe("newword_corrector", config={"model": "dictionary"})
    assert ["饭搭子" in words(doc) for doc in nlp.pipe(LINES)] == found


def test_a_word_rejected_in_review_is_not_used(blank, tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("很喜欢\n本书\n", "utf-8")
    Journal(default_path(path)).record("reject", [Decision("很喜欢", REJECTED)])
    nlp = blank()
    nlp.add_pipe("newword_corrector", config={"forced": str(path)})
    assert words(nlp("他很喜欢这本书")) == ["他", "很", "喜欢", "这", "本书"]


def test_a_long_line_keeps_given_words_and_entities_across_its_breaks(blank):
    nlp = blank("newwords", forced=["好，我"])
    doc = nlp("我们很好，" * 9000)
    doc.ents = [Span(doc, 5, len(doc) - 5, "LONG")]
    corrected = nlp.add_pipe("newword_corrector", config={"forced": ["们很"]})(doc)
    assert corrected is not doc
    assert words(corrected).count("好，我") == 8999
    assert corrected.ents[0].text == doc.ents[0].text


def test_docs_of_another_vocabulary(blank):
    nlp, other = blank(), spacy.blank("zh")
    docs = list(nlp.add_pipe("newword_corrector").pipe([nlp.make_doc("我们"), other("北京")]))
    assert [(words(doc), doc.vocab) for doc in docs] == [(["我们"], nlp.vocab), (["北京"], other.vocab)]


def test_evaluate_scores_the_corrected_tokens(blank):
    nlp = blank()
    examples = [Example(nlp.make_doc("我们喜欢北京"), doc_of(nlp, "我们/喜欢/北京"))]
    assert nlp.evaluate(examples)["token_f"] == 0
    nlp.add_pipe("newword_corrector")
    assert nlp.evaluate(examples)["token_f"] == 1
    assert blank("newwords").evaluate([Example(doc_of(nlp, "我们/喜/欢北京"), examples[0].y)])["token_f"] == 1 / 3


def test_errors_reach_the_pipelines_handler(blank):
    nlp = blank()
    nlp.add_pipe("newword_corrector", config={"model": "nowhere"})
    with pytest.raises(NewwordsError, match="nowhere is not a model"):
        list(nlp.pipe(["你好"]))
    nlp.set_error_handler(ignore_error)
    assert list(nlp.pipe(["你好"])) == []
