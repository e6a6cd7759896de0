"""`inject` and `install_dictionary` on the real jieba."""

import itertools
import os
import random

import jieba
import jieba.analyse
import jieba.posseg
import pytest

import jieba_ext
from jieba_ext import inject, install_dictionary
from newwords import NewwordsError, Word
from newwords.lexicon.stock_jieba import initialize_quietly, stock_tokenizer

TEXT = "我们采用云原生架构"


def state(tokenizer):
    return dict(tokenizer.FREQ), tokenizer.total, dict(tokenizer.user_word_tag_tab), set(vars(tokenizer))


def tagged(tagger, text, **options):
    return " ".join(map(str, tagger.cut(text, **options)))


@pytest.fixture
def small(tmp_path):
    """Makes tokenizers over a dictionary of a few words, whose whole state is quick to compare."""
    path = tmp_path / "small.dict"
    path.write_text("云 900 n\n原生 400 b\n生态 300 n\n中国 700 ns\n人 800 n\n架构 50 n\n", "utf-8")

    def make():
        initialize_quietly(tokenizer := jieba.Tokenizer(str(path)))
        return tokenizer

    return make


@pytest.fixture
def main_dictionary(tmp_path):
    (tmp_path / "model").mkdir()
    path = tmp_path / "model" / "jieba.dict"
    path.write_text("云原生 50 nz\n我们 90 r\n采用 40 v\n架构 30 vn\n中 9 f\n国 9 n\n", "utf-8")
    return path


def test_cut_posseg_and_analyse_see_the_words_and_forget_them():
    initialize_quietly(jieba.dt)
    text = "公司采用云原生架构，云原生技术降低成本"
    tagged(jieba.posseg, text)
    before, tags = state(jieba.dt), dict(jieba.posseg.dt.word_tag_tab)
    with inject(["云原生", ("架构", None, "vn")]):
        assert jieba.lcut(TEXT) == ["我们", "采用", "云原生", "架构"]
        assert tagged(jieba.posseg, "云原生架构") == "云原生/n 架构/vn"
        assert "云原生" in jieba.analyse.extract_tags(text) and "云原生" in jieba.analyse.textrank(text)
        assert "云原生" not in stock_tokenizer().lcut(TEXT)
    assert state(jieba.dt) == before and jieba.posseg.dt.word_tag_tab == tags


def test_every_source_of_words(tokenizer, tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes("云原生 nz 500\r\n饭搭子\r\n松弛感\r\n".encode("gbk"))
    with path.open(encoding="gbk") as stream:
        for source in (path, stream, ["云原生"], [Word("云原生", 0.9, 2)], {"云原生": 2}, iter(["云原生"])):
            with inject(source, tokenizer):
                assert "云原生" in tokenizer.lcut(TEXT, HMM=False)
            assert "云原生" not in tokenizer.lcut(TEXT, HMM=False)


def test_frequencies_are_raised_and_never_lowered(tokenizer):
    inject([("大模型", 2), ("中国", 3)], tokenizer)
    assert tokenizer.lcut("国产大模型发布") == ["国产", "大模型", "发布"]
    assert tokenizer.lcut("这是最大模型")[-2:] == ["最大", "模型"]
    assert tokenizer.FREQ["中国"] == 129470 and "中国" not in tokenizer.user_word_tag_tab


def test_a_corpus_settles_the_frequencies(tokenizer):
    injection = inject([("大模型", 1000), Word("我在")], tokenizer, corpus=["这是最大模型", "我在看书"])
    assert tokenizer.lcut("这是最大模型")[-2:] == ["最大", "模型"]
    assert injection.words == ["大模型"] and list(injection.left_out) == ["我在"]


def test_what_jieba_cannot_honour_is_reported(tokenizer, caplog):
    injection = inject(["Type C接口", "𩽾𩾌鱼", "app", Word("移动终端", kind="term"), "云原生"], tokenizer)
    assert injection.words == ["云原生"] and list(injection.left_out) == ["Type C接口", "𩽾𩾌鱼", "app", "移动终端"]
    assert "Type C接口、𩽾𩾌鱼" in caplog.text
    assert tokenizer.lcut("这个app让人happy")[-1] == "happy"


def test_injecting_again_changes_nothing(small):
    tokenizer, words = small(), ["云原生", "云原生态", ("中国", 900, "n")]
    first = inject(words, tokenizer)
    once = state(tokenizer)
    second = inject(words, tokenizer)
    assert state(tokenizer) == once
    first.undo()
    first.undo()
    assert state(tokenizer) == once
    second.undo()
    assert state(tokenizer) == state(small())


def test_undoing_in_any_order_equals_never_having_done_it(small, main_dictionary):
    steps = [
        lambda tokenizer: inject([("云原生", 5000, "nz"), "原生态"], tokenizer),
        lambda tokenizer: inject(["云原生态", ("中国", 900, "n"), "X-1"], tokenizer),
        lambda tokenizer: install_dictionary(main_dictionary, tokenizer),
        lambda tokenizer: inject(["云原", "云原生"], tokenizer),
    ]
    for order in random.Random(0).sample(list(itertools.permutations(range(4))), 6):
        tokenizer = small()
        standing = {i: step(tokenizer) for i, step in enumerate(steps)}
        for gone in order:
            standing.pop(gone).undo()
            expected = small()
            for i in standing:
                steps[i](expected)
            assert state(tokenizer) == state(expected)


def test_undoing_keeps_what_the_owner_did_meanwhile(small):
    tokenizer, expected = small(), small()
    with inject(["云原生", "中国人", "人生"], tokenizer):
        for target in (tokenizer, expected):
            target.add_word("云原生态", 70, "nz")
            target.add_word("中国人", 5000, "nr")
    assert state(tokenizer) == state(expected)


def test_set_dictionary_discards_injections(small, main_dictionary, tmp_path):
    tokenizer = small()
    tokenizer.tmp_dir = str(tmp_path)
    with inject(["云原生", "中国人"], tokenizer):
        tokenizer.set_dictionary(str(main_dictionary))
    assert tokenizer.FREQ["云原生"] == 50 and "中国人" not in tokenizer.FREQ and tokenizer.total == 228


def test_private_taggers_old_and_new_see_and_forget_the_tags(small):
    tokenizer = small()
    old = jieba.posseg.POSTokenizer(tokenizer)
    tags = dict(old.word_tag_tab)
    with inject([("云原生", None, "NZ"), ("中国", None, "n")], tokenizer):
        new = jieba.posseg.POSTokenizer(tokenizer)
        assert tagged(new, "中国云原生") == tagged(old, "中国云原生") == "中国/n 云原生/nz"
    assert old.word_tag_tab == new.word_tag_tab == tags


@pytest.mark.parametrize("hmm", [True, False])
def test_posseg_agrees_with_cut_on_hyphens(small, hmm):
    tokenizer, text = small(), "中国COVID-19人，5%的a-b"
    other = jieba.posseg.POSTokenizer(small())
    before = tagged(other, text, HMM=hmm)
    with inject([("COVID-19", 500, "nz")], tokenizer):
        tagger = jieba.posseg.POSTokenizer(tokenizer)
        assert tagged(tagger, text, HMM=hmm) == before.replace(
            "COVID/eng -/x 19/" + ("m" if hmm else "eng"), "COVID-19/nz"
        )
        assert "COVID-19/nz" in tagged(tagger, text, HMM=hmm) and tagged(other, text, HMM=hmm) == before
    assert tagged(tagger, text, HMM=hmm) == before


def test_a_main_dictionary_is_installed_as_jieba_would_load_it(tokenizer, main_dictionary):
    tagger, before = jieba.posseg.POSTokenizer(tokenizer), state(tokenizer)
    with install_dictionary(main_dictionary.parent, tokenizer):
        assert tagged(tagger, TEXT) == "我们/r 采用/v 云原生/nz 架构/vn"
        assert tokenizer.lcut("中国", HMM=False) == ["中", "国"]
        assert sum(tokenizer.FREQ.values()) == 228 and tokenizer.total < 240  # jieba counts one word twice.
    assert state(tokenizer) == before and tagged(tagger, "架构") == "架构/n"


def test_a_main_dictionary_keeps_added_words_and_replaces_another(small, main_dictionary, tmp_path):
    tokenizer = small()
    tokenizer.add_word("饭搭子", 7)
    inject(["松弛感"], tokenizer)
    install_dictionary(main_dictionary, tokenizer)
    once = state(tokenizer)
    install_dictionary(str(main_dictionary), tokenizer)
    assert state(tokenizer) == once
    (tmp_path / "other").write_bytes("\ufeff人设 5 n\r\n\r\n内卷 4\r\n".encode())
    with install_dictionary(tmp_path / "other", tokenizer):
        assert {word for word, count in tokenizer.FREQ.items() if count} == {"饭搭子", "松弛感", "人设", "内卷"}
    assert state(tokenizer) == once


def test_mistakes_change_nothing(small, tmp_path):
    tokenizer, path = small(), tmp_path / "bad.dict"
    for content, message in [("人设 5 n\n内卷 n\n", "line 2"), ("\n", "no words")]:
        path.write_text(content, "utf-8")
        with pytest.raises(NewwordsError, match=message):
            install_dictionary(path, tokenizer)
    for words, message in [
        ("云原生", "bare str"),
        (["人设", ("云原生", 0)], "above 0"),
        (["人设", None], "not a word"),
    ]:
        with pytest.raises(NewwordsError, match=message):
            inject(words, tokenizer)
    with pytest.raises(NewwordsError, match="add_word"):
        inject(["云原生"], jieba_ext.Tokenizer())
    assert state(tokenizer) == state(small()) and not jieba.finalseg.Force_Split_Words


def test_a_fresh_process_is_quiet_needs_no_cache_and_reaches_parallel_workers(python, tmp_path):
    code = """
import jieba_ext
jieba_ext.inject(["饭搭子"])
import jieba
jieba.enable_parallel(2)
with jieba_ext.inject(["云原生"]):
    print(*jieba.cut("云原生", HMM=False))
print(*jieba.cut("云原生", HMM=False))
jieba.disable_parallel()
print(*jieba.cut("你好世界"))
print(*jieba_ext.Tokenizer().cut("我们的世界"))
"""
    (tmp_path / "jieba.cache").write_bytes(b"someone else's")
    result = python("-c", code, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert (result.stdout, result.stderr) == ("云原生\n云 原生\n你好 世界\n我们 的 世界\n", "")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"someone else's"]


def test_a_user_dictionary_is_not_taken_for_a_main_one(tokenizer, tmp_path):
    (tmp_path / "userdict.txt").write_text("".join(f"{chr(0x4E00 + n)}搭子 5 n\n" for n in range(30)), "utf-8")
    with pytest.raises(NewwordsError, match="give it to inject"):
        install_dictionary(tmp_path / "userdict.txt", tokenizer)
