import io
import os
import random
from pathlib import Path

import pytest
import spacy_pkuseg

from newwords.discovery.export import Export
from newwords.discovery.word import Word
from newwords.files.corpus import Corpus
from newwords.files.wordlist import as_words
from newwords_plugins.pkuseg import export_pkuseg, safe_entries

GOLD = ["国内 卷烟 销量 下降", "国内 卷烟 涨价", "大家 都 在 内卷", "和 饭搭子 吃饭", "看 startup 主页"]


class GoldModel:
    """Cuts the lines of GOLD as they are labelled."""

    def cut_many(self, lines):
        cuts = {line.replace(" ", ""): line.split() for line in GOLD}
        return (cuts[line] for line in lines)


def export(words):
    stream = io.StringIO()
    remarks = export_pkuseg(Export(words, Corpus([line.replace(" ", "") for line in GOLD]), GoldModel), stream)
    return stream.getvalue(), remarks


@pytest.fixture(scope="module")
def segmenter():
    if "NEWWORDS_ZH_MODEL" not in os.environ:
        pytest.skip("set NEWWORDS_ZH_MODEL to the folder of zh_core_web_sm")
    return spacy_pkuseg.pkuseg(str(Path(os.environ["NEWWORDS_ZH_MODEL"], "tokenizer", "pkuseg_model")))


@pytest.mark.parametrize(
    ("words", "text", "right"),
    [
        (as_words(["app"]), "这个app让人happy", "happy"),
        (as_words(["苹果", "苹果手机壳"]), "苹果手感不错", "苹果/手感/不错"),
        ([Word("内卷")], "国内卷烟销量下降", "国内/卷烟/销量/下降"),
    ],
)
def test_real_pkuseg_is_not_harmed(segmenter, tmp_path, words, text, right):
    segmenter.preprocesser = spacy_pkuseg.Preprocesser([word.word for word in words])
    assert right not in "/".join(segmenter.cut(text))
    content, remarks = export([*words, *as_words([("饭搭子", 5, "n"), "玛丽·居里"])])
    (tmp_path / "words").write_text(content, "utf-8")
    segmenter.preprocesser = spacy_pkuseg.Preprocesser(str(tmp_path / "words"))
    assert right in "/".join(segmenter.cut(text))
    assert {"饭搭子", "玛丽·居里"} < set(segmenter.cut("玛丽·居里的饭搭子"))
    assert [remark.startswith(f"left out {words[0].word}:") for remark in remarks] == [True]


def test_pkuseg_only_ever_matches_an_entry():
    rng = random.Random(0)
    for _ in range(500):
        words = [Word("".join(rng.choices("甲乙丙", k=rng.randint(1, 5)))) for _ in range(8)]
        entries, remarks = safe_entries(words)
        kept = [word.word for word in entries]
        assert kept[0] == words[0].word
        assert len(kept) + len(remarks) == len({word.word for word in words})
        pieces, matched, _ = spacy_pkuseg.Preprocesser(kept).solve("".join(rng.choices("甲乙丙", k=200)))
        assert all(piece in kept for piece, is_entry in zip(pieces, matched, strict=True) if is_entry)


def test_entries_that_grow_by_one_character_all_stay():
    assert export([Word("云原"), Word("云原生化"), Word("云原生")]) == ("云原\n云原生化\n云原生\n", [])


def test_what_is_left_out_is_reported():
    words = [Word("Type C接口", accepted=True), Word("机器学习平台", kind="term"), Word("up主"), Word("饭搭子")]
    content, remarks = export(words)
    assert content == "饭搭子\n"
    for reason, remark in zip(["white space", "term", "startup/主页"], remarks, strict=True):
        assert reason in remark


def test_accepted_words_stay():
    words = [Word("饭搭"), Word("饭搭子们", kind="term", accepted=True), Word("内卷", accepted=True)]
    content, remarks = export(words)
    assert content == "饭搭子们\n内卷\n"
    assert remarks[-1].startswith("kept 内卷") and "国内/卷烟" in remarks[-1]
