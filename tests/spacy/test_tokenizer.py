import random

import pytest
import spacy
from spacy.util import get_words_and_spaces

import newwords
from newwords.errors import NewwordsError

OURS = {"@tokenizers": "newwords.Tokenizer.v1"}
PIECES = [
    "我们",
    "研究生命",
    "，",
    " ",
    " ",
    "\n",
    "\r\n",
    "\t",
    "\u3000",
    "\xa0",
    "\x1c",
    "\x85",
    "\0",
    "VS",
    "👍🏽",
    "\u0301",
]


def words(doc):
    return [token.text for token in doc]


@pytest.mark.parametrize("model", ["modern", "classical", "dictionary", "corrector"])
def test_the_tokens_are_the_segmenters(blank, model):
    text = "学而时习之，我们在研究生命的起源。"
    assert words(blank("newwords", model=model)(text)) == newwords.load(model).cut(text)


def test_text_is_kept_and_white_space_is_laid_out_as_spacy_does(blank):
    nlp, chance = blank("newwords"), random.Random(0)
    texts = ["".join(chance.choices(PIECES, k=chance.randrange(9))) for _ in range(1500)]
    for text, piped in zip(texts, nlp.tokenizer.pipe(texts), strict=True):
        doc = nlp(text)
        assert doc.text == piped.text == text
        expected = get_words_and_spaces(nlp.tokenizer.segmenter.cut(text), text)
        assert (words(doc), [bool(token.whitespace_) for token in doc]) == expected
        assert words(piped) == words(doc)


@pytest.mark.parametrize("text", ["我们好\ud83d", "我 好\ud83d了"])
def test_a_lone_surrogate_is_named(blank, text):
    nlp = blank("newwords")
    for call in (nlp, lambda text: list(nlp.tokenizer.pipe(["你好", text]))):
        with pytest.raises(NewwordsError, match=r"lone surrogate '\\ud83d', at offset 3 "):
            call(text)


def test_context_overrules_words_but_not_forced_ones(blank):
    assert "内卷" not in words(blank("newwords", words=["内卷"])("国内卷烟销量下降"))
    assert "内卷" in words(blank("newwords", forced=["内卷"])("国内卷烟销量下降"))


def test_words_that_look_like_config_syntax_survive_saving(blank, tmp_path):
    awkward = ["$美元符", "100%纯", "[旺柴]", "a=b型", "#话题#"]
    blank("newwords", forced=awkward).to_disk(tmp_path)
    assert words(spacy.load(tmp_path)("，".join(awkward)))[::2] == awkward


def test_one_line_puts_it_into_zh_core_web_sm_and_saving_keeps_it(zh_path, tmp_path):
    nlp = spacy.load(zh_path, config={"nlp": {"tokenizer": OURS | {"words": ["苹果手机壳"]}}})
    nlp.to_disk(tmp_path)
    for pipeline in (nlp, spacy.load(tmp_path)):
        doc = pipeline("我在北京买的苹果手机壳配USB风扇")
        assert {"苹果手机壳", "USB"} <= set(words(doc))
        assert doc[0].tag_ == "PN"
        assert "北京" in [entity.text for entity in doc.ents]


def test_initialize_keeps_the_words(blank):
    nlp = blank("newwords")
    nlp.tokenizer.add_words(["的起源"], force=True)
    nlp.initialize()
    assert "的起源" in words(nlp("生命的起源"))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "nowhere"}, "nowhere is not a model"),
        ({"model": "irrelevant"}, "does not segment"),
        ({"words": "饭搭子"}, "饭搭子 is not a word list"),
    ],
)
def test_a_wrong_setting_is_named(blank, settings, message):
    with pytest.raises(NewwordsError, match=message):
        blank("newwords", **settings)("你好")


def test_a_saved_pipeline_that_lost_its_model_does_not_load(blank, tmp_path):
    blank("newwords").to_disk(tmp_path)
    (tmp_path / "tokenizer" / "manifest.json").unlink()
    with pytest.raises(NewwordsError, match="not a model"):
        spacy.load(tmp_path)
