import pytest

import spacy
from newwords import NewwordsError, Word
from spacy_newwords.pkuseg import inject


def words(doc):
    return [token.text for token in doc]


def test_words_go_in_without_the_prefix_bug_and_survive_saving(blank, tmp_path):
    nlp = blank("pkuseg")
    assert "云原生" not in words(nlp("我们采用云原生架构"))
    remarks = inject([Word("云原生"), Word("苹果"), Word("苹果手机壳"), Word("AI"), Word("Type C接口")], nlp)
    assert [remark.split(":")[0] for remark in remarks] == ["left out 苹果手机壳", "left out AI", "left out Type C接口"]
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        assert "云原生" in words(pipeline("我们采用云原生架构"))
        assert words(pipeline("苹果手感不错")) == ["苹果", "手感", "不错"]


@pytest.mark.parametrize(("old", "new"), [("苹果", "苹果手机壳"), ("苹果手机壳", "苹果")])
def test_entries_already_there_stay_and_count(blank, old, new):
    nlp = blank("pkuseg")
    nlp.tokenizer.pkuseg_update_user_dict([old, "app"])
    [remark] = inject([new, old, "云原生"], nlp)
    assert remark.startswith(f"left out {new}:")
    assert words(nlp("苹果手感不错"))[0] == "苹果"
    assert {old, "云原生"} <= set(words(nlp("云原生苹果手机壳")))


def test_another_tokenizer_is_refused(blank):
    with pytest.raises(NewwordsError, match="not pkuseg"):
        inject(["云原生"], blank("jieba"))
