import pickle
import random
import re
from dataclasses import replace

import numpy as np
import pytest

import newwords
from newwords.errors import NewwordsError
from newwords.evaluation import span_scores
from newwords.files.gold import read_spans
from newwords.irrelevant.sentences import LONGEST_CLAUSE
from newwords.irrelevant.tagger import CRF_FILE, HMM_FILE, Tagger, load_tagger
from newwords.store import StoredModel, pack_arrays

QUESTION = "你好，我想问一下宽带怎么续费，谢谢"
SPANS = [(0, 2), (3, 8), (15, 17)]


@pytest.fixture(scope="module", params=["crf", "hmm"])
def tagger(request):
    return load_tagger(method=request.param)


def messages(count):
    chance = random.Random(0)
    pieces = ["你好", "请问", "谢谢", "宽带", "怎么续费", "hi", "3.5", "👨‍👩‍👧", "𠮷", "\ud800", "e\u0301", "\r\n"]
    pieces += "，。？ \n\t\0\1“”《》（）.@/%\ufe0f"
    return ["".join(chance.choices(pieces, k=chance.randrange(12))) for _ in range(count)]


def test_a_question_loses_its_chatter(tagger):
    assert tagger.spans(QUESTION) == SPANS
    assert tagger.clean(QUESTION) == newwords.clean(QUESTION) == "宽带怎么续费"
    assert list(tagger.clean_many(["", "您好！", QUESTION])) == ["", "", "宽带怎么续费"]


@pytest.mark.parametrize("lead", ["请问", "请问一下", "你好请问", "想问一下", "麻烦问下"])
def test_a_lead_in_goes_however_short_the_question(lead):
    questions = ["怎么退货", "如何退款", "在哪里开发票", "可以退吗", "会员多少钱"]
    assert [newwords.clean(lead + question) for question in questions] == questions


def test_traditional_text_keeps_its_script(tagger):
    assert tagger.clean("您好，請問寬頻怎麼續費？謝謝") == "寬頻怎麼續費？"


@pytest.mark.parametrize("text", ["我问了客服", "手续太麻烦", "他连谢谢都没说", "帮我改地址", "医生说要复查", "怎么办"])
def test_the_same_words_stay_when_they_carry_content(text):
    assert newwords.clean(text) == text


@pytest.mark.parametrize(
    "text", ["《你好，李焕英》几点开场", "他只回了“好的，谢谢！”", "发到 hi@thanks.com 了", "ok.txt 打不开"]
)
def test_quotations_and_addresses_are_never_touched(tagger, text):
    assert tagger.spans(text) == []


def test_quotation_marks_around_a_whole_line_hide_nothing(tagger):
    assert tagger.clean(f"“{QUESTION}”") == "“宽带怎么续费”"


def test_batches_give_what_single_texts_do(tagger):
    texts = messages(1500)
    batched = list(tagger.spans_many(iter(texts)))
    assert batched == [tagger.spans(text) for text in texts]
    phrases = [text[start:end] for text, spans in zip(texts, batched, strict=True) for start, end in spans]
    assert len(phrases) > 300
    assert not [phrase for phrase in phrases if not phrase or re.search(r"[，。？\s\0\1“”《》（）.@/%👨]", phrase)]


def test_a_long_message_is_read_sentence_by_sentence(tagger):
    sentence, times = QUESTION + "。", 5000
    expected = [(i * len(sentence) + start, i * len(sentence) + end) for i in range(times) for start, end in SPANS]
    assert tagger.spans(sentence * times) == expected


def test_an_endless_sentence_is_read_and_an_endless_clause_refused(tagger):
    assert tagger.clean("宽带坏了，" * 30_000 + "谢谢") == "宽带坏了，" * 29_999 + "宽带坏了"
    with pytest.raises(NewwordsError, match="without punctuation"):
        tagger.spans("宽" * (LONGEST_CLAUSE + 5000))


def test_pickling_and_saving_keep_the_tagger(tagger, tmp_path):
    tagger.stored().save(tmp_path / "saved")
    texts = messages(100)
    for copy in (pickle.loads(pickle.dumps(tagger)), load_tagger(tmp_path / "saved", tagger.method)):
        assert copy.method == tagger.method
        assert list(copy.spans_many(texts)) == list(tagger.spans_many(texts))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: newwords.clean(None), "expected a str"),
        (lambda: newwords.clean(QUESTION.encode()), "expected a str"),
        (lambda: list(load_tagger().spans_many(QUESTION)), "put it in a list"),
        (lambda: list(load_tagger().clean_many(["好", 3])), "expected a str"),
        (lambda: load_tagger(method="svm"), "choose crf or hmm"),
        (lambda: load_tagger("dictionary"), "does not find irrelevant phrases"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(NewwordsError, match=message):
        call()


@pytest.mark.parametrize(("file", "array"), [(CRF_FILE, "weights"), (CRF_FILE, "phrase_counts"), (HMM_FILE, "tags")])
def test_tables_of_the_wrong_size_are_refused(file, array):
    model = StoredModel.read("irrelevant")
    damaged = pack_arrays(model.arrays(file) | {array: np.zeros((3, 8), np.int8)})
    with pytest.raises(NewwordsError, match="not a whole irrelevant model"):
        Tagger(replace(model, files=model.files | {file: damaged}))


@pytest.mark.parametrize(("name", "least"), [("medical", {"crf": 93, "hmm": 88}), ("written", {"crf": 88, "hmm": 72})])
def test_accuracy(data, tagger, name, least):
    gold = read_spans(data / "irrelevant" / f"{name}.dev.jsonl")
    assert span_scores(gold, list(tagger.labelled(text for text, _ in gold)))["f1"] >= least[tagger.method]


def test_the_default_seldom_alters_text_without_chatter(data):
    gold = [example for path in (data / "irrelevant").glob("*.dev.jsonl") for example in read_spans(path)]
    questions = [text for text, spans in gold if not spans]
    statutes = (data / "raw" / "law.txt").read_text("utf-8").splitlines()
    for texts, share in ((questions, 0.01), (statutes, 0.001)):
        assert sum(map(bool, load_tagger().spans_many(texts))) <= share * len(texts)
