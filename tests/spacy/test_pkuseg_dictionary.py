import random
from itertools import chain, compress

import pytest
import spacy

from newwords import NewwordsError, Word
from spacy_newwords.pkuseg import inject


def words(doc):
    return [token.text for token in doc]


def test_words_go_in_without_the_prefix_bug_and_survive_saving(blank, tmp_path):
    nlp = blank("pkuseg")
    assert "很喜欢" not in words(nlp("他很喜欢这本书"))
    remarks = inject([Word("很喜欢"), Word("苹果"), Word("苹果手机壳"), Word("AI"), Word("Type C接口")], nlp)
    assert [remark.split(":")[0] for remark in remarks] == ["left out 苹果手机壳", "left out AI", "left out Type C接口"]
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        assert "很喜欢" in words(pipeline("他很喜欢这本书"))
        assert words(pipeline("苹果手感不错")) == ["苹果", "手感", "不错"]


@pytest.mark.parametrize(("old", "new"), [("苹果", "苹果手机壳"), ("苹果手机壳", "苹果")])
def test_entries_already_there_stay_and_count(blank, old, new):
    nlp = blank("pkuseg")
    nlp.tokenizer.pkuseg_update_user_dict([old, "app"])
    [remark] = inject([new, old, "云原生"], nlp)
    assert remark.startswith(f"left out {new}:")
    assert words(nlp("苹果手感不错"))[0] == "苹果"
    assert {old, "云原生"} <= set(words(nlp("云原生苹果手机壳")))


def test_a_word_that_would_stop_the_pipeline_being_saved_is_left_out(blank, tmp_path):
    nlp = blank("pkuseg")
    [remark] = inject(["表情\ud83d", "云原生"], nlp)
    assert remark.endswith("lone surrogate")
    nlp.to_disk(tmp_path)


def test_another_tokenizer_is_refused(blank):
    with pytest.raises(NewwordsError, match="not pkuseg"):
        inject(["云原生"], blank("jieba"))


def test_pkuseg_never_matches_what_is_no_entry(blank):
    nlp, chance = blank("pkuseg"), random.Random(0)

    def some_words(count):
        return ["".join(chance.choices("苹果手", k=chance.randint(1, 5))) for _ in range(count)]

    for _ in range(150):
        nlp.tokenizer.pkuseg_update_user_dict([], reset=True)
        offered = [some_words(4) for _ in range(3)]
        for batch in offered:
            inject(batch, nlp)
        pieces, are_matches, _ = nlp.tokenizer.pkuseg_seg.preprocesser.solve("".join(some_words(60)))
        assert set(compress(pieces, are_matches)) <= set(chain(*offered))
