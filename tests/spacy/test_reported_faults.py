"""Faults that users of other tools report, through our tokenizer and through the corrector after each of spaCy's."""

import pytest
from spacy.tokens import Doc

TEXTS = [
    (["Type C接口"], "这款手机用Type C接口", "Type C接口"),
    (["*ST星河"], "今天*ST星河涨停", "今天/*ST星河/涨停"),
    (["[旺柴]"], "好的[旺柴]明天见", "[旺柴]"),
    (["玛丽·居里"], "我读过玛丽·居里的传记", "玛丽·居里/的/传记"),
    (["app"], "这个app让人happy", "app/让/人/happy"),
    (["AI"], "OpenAI发布了AI模型", "OpenAI"),
    (["苹果", "苹果手机壳"], "苹果手感不错", "苹果/手感/不错"),
    (["内卷"], "国内卷烟销量下降", "国内/卷烟/销量/下降"),
    ([], "这道菜太咸，汤很鲜", "菜/太/咸/，/汤/很/鲜"),
    (["COVID-19"], "预防COVID-19感染", "预防/COVID-19/感染"),
    (["苯二氮䓬"], "慎用苯二氮䓬类药物", "苯二氮䓬"),
    (["𩽾𩾌鱼"], "今晚吃𩽾𩾌鱼", "吃/𩽾𩾌鱼"),
    ([], "真棒👍🏽我们👨‍👩‍👧出发", "👍🏽/我们/👨‍👩‍👧/出发"),
    ([], "我們在臺灣學習機器學習與資料庫", "我們/在/臺灣/學習"),
    ([], "這間餐廳的服務態度讓顧客覺得滿意", "讓/顧客/覺得"),
    ([], "★★新款SPF50防晒霜配USB风扇", "配/USB/风扇"),
    ([], "买了ＵＳＢ风扇和café", "ＵＳＢ/风扇/和/café"),
]


@pytest.fixture(params=["tokenizer", "char", "jieba", "pkuseg", "newwords"])
def pipeline(request, blank):
    def make(**settings):
        if request.param == "tokenizer":
            nlp = blank("newwords", **settings)
            return nlp, nlp.tokenizer
        nlp = blank(request.param)
        return nlp, nlp.add_pipe("newword_corrector", config=settings)

    return make


def slashed(doc):
    return "/" + "".join(f"{token.text}/" for token in doc)


def test_entries_characters_and_scripts(pipeline):
    nlp, ours = pipeline()
    wrong = []
    for entries, text, expected in TEXTS:
        ours.add_words(entries)
        doc = nlp(text)
        assert doc.text == text
        if f"/{expected}/" not in slashed(doc):
            wrong.append(slashed(doc))
        ours.segmenter.remove_words(entries)
    assert wrong == []


def test_a_first_greeting(blank):
    assert slashed(blank("newwords")("你好世界")) == "/你好/世界/"


def test_white_space_keeps_later_stages_in_step(pipeline):
    text = "请安装 VS Code  再重启\n"
    doc = pipeline()[0](text)
    assert doc.text == text
    assert {("VS", 4), ("Code", 7), ("再", 13)} <= {(token.text, token.idx) for token in doc}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_dictionaries_saved_on_windows(blank, tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_bytes("采用云 50 nz\r\n\r\n大模型 5 n\r\n饭搭子 5 n\r\n".encode(encoding))
    corrected = blank()
    corrected.add_pipe("newword_corrector", config={"forced": str(path)})
    for nlp in (blank("newwords", forced=str(path)), corrected):
        assert "/采用云/" in slashed(nlp("我们采用云原生架构"))


def test_span_groups_keep_their_text_after_a_merge(blank):
    nlp = blank()
    corrector = nlp.add_pipe("newword_corrector", config={"words": ["云原生"]})
    doc = Doc(nlp.vocab, ["云", "原生", "很", "火", "你", "知道", "吧"], [False] * 7)
    doc.spans["marked"] = [doc[2:4], doc[4:7]]
    corrected = corrector(doc)
    assert corrected[0].text == "云原生"
    assert [span.text for span in corrected.spans["marked"]] == ["很火", "你知道吧"]


def test_words_do_not_leak_between_pipelines(pipeline):
    (one, ours), (other, _) = pipeline(), pipeline()
    before = slashed(other("这道菜太咸"))
    ours.add_words(["菜太"], force=True)
    assert "/菜太/" in slashed(one("这道菜太咸"))
    assert slashed(other("这道菜太咸")) == before
