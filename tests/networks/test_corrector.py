"""The shipped corrector."""

import random
import tracemalloc
from dataclasses import replace
from functools import cache

import jieba
import numpy as np
import pytest

import newwords
from newwords import NewwordsError
from newwords.evaluation import segmentation_scores
from newwords.files.gold import raw_text, read_gold
from newwords.segmenters import crf, network
from newwords.store import StoredModel, pack_arrays

shared = cache(newwords.load)
FIRST_STAGES = {
    "characters": list,
    "dictionary": lambda text: shared("dictionary").cut(text),
    "jieba": jieba.lcut,
    "crf": lambda text: shared("modern").cut(text),
}


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("我市区/域/空气/质量", "我市/区域/空气/质量"),
        ("研究生/命/的/起源", "研究/生命/的/起源"),
        ("这/道菜/太咸/，/汤/很鲜", "这/道/菜/太/咸/，/汤/很/鲜"),
        ("买/U/SB风/扇 和/ 电脑", "买/USB/风扇/ /和/ /电脑"),
    ],
)
def test_cuts_are_inserted_and_deleted(given, wanted):
    assert "/".join(shared("corrector").correct(given.split("/"))) == wanted


def test_any_pieces_give_words_that_spell_the_same_text():
    chance, pieces = random.Random(0), ["", "我", "们研", "究", " ", "\r", "\n", "U", "SB", "👍", "🏽", "\0", "\ud800"]
    for _ in range(300):
        words = chance.choices(pieces, k=chance.randrange(10))
        corrected = shared("corrector").correct(iter(words))
        assert "".join(corrected) == "".join(words) and all(corrected)


def test_cut_corrects_maximum_matching():
    for text in ["南京市长江大桥今天通车", "结婚的和尚未结婚的都来了"]:
        assert shared("corrector").cut(text) == shared("corrector").correct(shared("dictionary").cut(text))


def test_user_words_hold_against_the_first_stage():
    segmenter, words = newwords.load("corrector"), ["国内", "卷烟", "行业", "内", "卷", "严重"]
    segmenter.add_words(["内卷"])
    assert segmenter.correct(words) == ["国内", "卷烟", "行业", "内卷", "严重"]
    segmenter.add_words(["内卷"], force=True)
    assert segmenter.correct(words).count("内卷") == 2


@pytest.mark.parametrize(("words", "message"), [("我市区域", "one str"), (["我市", None], "NoneType")])
def test_what_is_not_a_list_of_words_is_refused(words, message):
    with pytest.raises(NewwordsError, match=message):
        shared("corrector").correct(words)


def test_its_crf_is_the_modern_one():
    assert StoredModel.read("corrector").files[crf.FILE] == StoredModel.read("modern").files[crf.FILE]


@pytest.mark.parametrize("name", ["embeddings", "recurrent.weight_ih_l0", "output.weight", "crf.transitions"])
def test_a_network_of_the_wrong_shape_is_refused(name):
    model = StoredModel.read("corrector")
    arrays = model.arrays(network.FILE)
    files = model.files | {network.FILE: pack_arrays(arrays | {name: arrays[name][:-1]})}
    with pytest.raises(NewwordsError, match="not a whole corrector model"):
        replace(model, files=files).open()


def test_the_network_needs_no_more_memory_for_a_longer_line():
    def peak(size):
        tracemalloc.start()
        probabilities = shared("corrector").cut_probabilities("哈" * size)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert np.isfinite(probabilities).all()
        return used

    peak(10)
    # The text, its lattice and the decoder's arrays take about 110 bytes a character; the network's would add 270.
    assert peak(600_000) - peak(300_000) < 300_000 * 150


def test_it_runs_without_torch(python):
    script = (
        "import sys; sys.modules['torch'] = None; import newwords; print(*newwords.load('corrector').cut('空气质量'))"
    )
    assert python("-X", "utf8", "-c", script).stdout.split() == ["空气", "质量"]


@pytest.mark.parametrize("first_stage", FIRST_STAGES)
def test_accuracy_after_each_first_stage(data, first_stage):
    gold = read_gold(data / "open" / "gcdt.dev.txt")
    firsts = [FIRST_STAGES[first_stage](raw_text(words)) for words in gold]
    corrected = [shared("corrector").correct(words) for words in firsts]
    assert segmentation_scores(gold, corrected)["f1"] >= max(96, segmentation_scores(gold, firsts)["f1"])
