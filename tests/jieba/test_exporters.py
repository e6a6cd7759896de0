"""Exported dictionaries, loaded into the real jieba."""

import re

import jieba
import jieba.analyse
import jieba.posseg
import pytest

import newwords
from newwords import Word
from newwords.evaluation import segmentation_scores
from newwords.files.batches import BATCH_SIZE
from newwords.lexicon.jieba_words import jieba_words
from newwords.lexicon.stock_jieba import initialize_quietly, stock_tokenizer

LINE = re.compile(r"\S+ [1-9]\d* [a-z]+")
both_modes = pytest.mark.parametrize("hmm", [True, False])
both_formats = pytest.mark.parametrize("format", ["jieba", "jieba-main"])


@pytest.fixture
def loaded(tmp_path):
    """A real tokenizer that has read the text as its user or main dictionary."""

    def load(text, format="jieba"):
        path = tmp_path / format
        path.write_text(text, "utf-8")
        if format == "jieba":
            tokenizer = stock_tokenizer()
            tokenizer.load_userdict(str(path))
        else:
            initialize_quietly(tokenizer := jieba.Tokenizer(str(path)))
        return tokenizer

    return load


@both_modes
@pytest.mark.parametrize("frequency", [None, 2, 1000])
def test_a_frequency_is_neither_too_low_nor_too_high(exported, loaded, frequency, hmm):
    tokenizer = loaded(exported([("大模型", frequency)], ["国产大模型发布", "这是最大模型"])[0])
    assert tokenizer.lcut("国产大模型发布", HMM=hmm) == ["国产", "大模型", "发布"]
    assert tokenizer.lcut("这是最大模型", HMM=hmm)[-2:] == ["最大", "模型"]


def test_a_frequency_rises_as_far_as_the_corpus_needs(exported, loaded, tokenizer):
    model = newwords.load()
    model.add_words(["元宇宙"], force=True)
    texts = ["元宇宙飞船", "元宇宙飞船来了", "买元宇宙飞船"]
    tokenizer.add_word("元宇宙")
    assert "元宇宙" not in tokenizer.lcut(texts[0])
    assert loaded(exported(["元宇宙"], texts, model=model)[0]).lcut(texts[0]) == ["元宇宙", "飞船"]


def test_a_frequency_that_works_is_kept(exported):
    assert exported([("云原生", 500, "NZ1")], ["我们采用云原生架构"]) == ("云原生 500 nz\n", "")


def test_a_built_in_word_keeps_its_frequency_and_tag(exported, loaded):
    text, _ = exported([("中国", 3)], ["中国人很多"])
    assert text == "中国 129470 ns\n"
    assert loaded(text).lcut("中国人很多") == stock_tokenizer().lcut("中国人很多")


@pytest.mark.parametrize("accepted", [True, False])
def test_no_entry_breaks_a_built_in_word(exported, loaded, tokenizer, accepted):
    whole = [word for word in jieba_words().words.tolist()[::150] if len(word) > 2]
    whole = [word for word in whole if tokenizer.lcut(word, HMM=False) == [word]]
    fragments = [word[:-1] for word in whole[::2]] + [word[1:] for word in whole[1::2]]
    model = newwords.load()
    model.add_words(fragments, force=True)
    words = [Word(fragment, accepted=accepted, frequency=100_000) for fragment in fragments]
    text, _ = exported(words, whole + fragments, model=model)
    changed = loaded(text)
    assert len(text.splitlines()) > len(fragments) / 2
    assert [word for word in whole if changed.lcut(word, HMM=False) != [word]] == []
    assert all(changed.FREQ[word] >= frequency for word, frequency in tokenizer.FREQ.items())


def test_a_built_in_word_rises_above_an_accepted_part(exported, loaded):
    text, notes = exported(["会在"], [])
    raised = [line.split()[0] for line in text.splitlines()[1:]]
    assert raised and notes.startswith(f"Added {'、'.join(raised)}: ")
    assert all(loaded(text).lcut(word, HMM=False) == [word] for word in raised)


@both_formats
def test_a_harmful_word_is_left_out_unless_accepted(exported, loaded, format):
    texts = ["我在看书", "我在做饭", "今天我在北京"]
    text, notes = exported([Word("我在", 0.6, 3)], texts, format)
    assert "\n我在 " not in "\n" + text and re.match("Left out 我在: .*worse", notes)
    text, notes = exported(["我在"], texts, format)
    assert loaded(text, format).lcut("我在", HMM=False) == ["我在"] and "我在" not in notes


def test_a_likely_word_outweighs_the_models_cuts(exported):
    def found(score, evidence):
        return exported([Word("我在", score, 2, evidence=evidence)], ["我在看书", "我在做饭"])[0]

    assert found(0.9, {"probability": 0.3}).startswith("我在 ")
    assert found(0.4, {"probability": 0.3}) == found(0.9, {"cohesion": 3.0}) == ""


def test_a_new_word_does_not_cross_old_ones(exported, loaded):
    tokenizer = loaded(exported(["内卷"], ["国内卷烟销量下降", "大家都在内卷", "行业内卷严重"])[0])
    assert tokenizer.lcut("国内卷烟销量下降") == ["国内", "卷烟", "销量", "下降"]
    assert tokenizer.lcut("内卷严重", HMM=False) == ["内卷", "严重"]


def test_a_term_is_left_out_unless_accepted(exported):
    words = [Word("移动终端设备", kind="term"), Word("智能终端产品", kind="term", accepted=True)]
    text, notes = exported(words, ["移动终端设备和智能终端产品"])
    assert [line.split()[0] for line in text.splitlines()] == ["智能终端产品"]
    assert re.fullmatch("Left out 移动终端设备: a term.*", notes)


@both_formats
def test_what_jieba_cannot_join_is_reported(exported, format):
    words = ["Type C接口", "*ST星河", "[旺柴]", "玛丽·居里", "苯二氮䓬", "𩽾𩾌鱼", "👍🏽", "ＵＳＢ风扇"]
    text, notes = exported(words, words, format)
    assert all(word in notes and word not in text for word in words)
    assert "jieba_ext.Tokenizer" in notes


def test_latin_entries_do_not_cut_longer_words(exported, loaded):
    texts = ["这个app让人happy", "OpenAI发布5G芯片", "预防COVID-19感染", "关注up主了", "USB风扇", "买USB风扇"]
    text, notes = exported(["app", "AI", "5G", "COVID-19", "up主", Word("B风扇")], texts)
    tokenizer = loaded(text)
    assert tokenizer.lcut(texts[0]) == ["这个", "app", "让", "人", "happy"]
    assert {"OpenAI", "5G", "COVID-19", "up主"} <= set(tokenizer.lcut("。".join(texts)))
    assert "app、AI、5G" in notes and "B风扇" not in text


def test_keyword_extraction_keeps_the_entries(exported, loaded):
    tokenizer = loaded(exported(["云原生"], ["我们采用云原生架构"])[0])
    textrank, tfidf = jieba.analyse.TextRank(), jieba.analyse.TFIDF()
    textrank.tokenizer, tfidf.tokenizer = jieba.posseg.POSTokenizer(tokenizer), tokenizer
    text = "公司采用云原生架构，云原生技术降低成本"
    assert "云原生" in textrank.textrank(text) and "云原生" in tfidf.extract_tags(text)


@both_formats
def test_traditional_text_gets_the_spellings_that_jieba_lacks(exported, loaded, format):
    texts = ["我們在臺灣學習機器學習與資料庫", "這間餐廳的服務態度讓顧客覺得滿意"]
    text, _ = exported([], texts, format)
    assert re.search(r"^我們 \d+ r$", text, re.MULTILINE)
    assert loaded(text, format).lcut(texts[0])[:4] == ["我們", "在", "臺灣", "學習"]


def test_an_empty_list_or_corpus_works(exported):
    assert exported([], ["我们采用云原生架构"]) == ("", "")
    text, notes = exported(["云原生", "云原生"], [])
    assert text == "云原生 10 n\n" and notes.startswith("Could not try 云原生: ")


def test_notes_stay_short_but_name_every_accepted_word(exported):
    words = [Word(f"词{number}·甲") for number in range(3000)] + [Word("玛丽·居里", accepted=True)]
    _, notes = exported(words, ["你好"])
    assert len(notes) < 400 and "玛丽·居里 and 2,980 more" in notes


@both_formats
def test_order_and_files_change_nothing(exported, random_lines, tmp_path, format):
    extras = ["云原生", "饭搭子", "内卷", "大模型", "松弛感"]
    lines = random_lines(1500, extras)
    (tmp_path / "a.txt").write_text("\n".join(lines[700:][::-1]), "gb18030")
    (tmp_path / "b.txt").write_text("\r\n".join(lines[:700]), "utf-8-sig")
    words = [Word(word) for word in extras[:3]] + extras[3:]
    text, notes = exported(words, lines, format)
    assert "松弛感 " in text and all(map(LINE.fullmatch, text.splitlines()))
    assert (text, notes) == exported(words, tmp_path, format)


@both_formats
def test_an_endless_line_is_tried_in_parts(exported, loaded, modern, monkeypatch, format):
    sizes, cuts = [], type(modern).cuts
    monkeypatch.setattr(
        type(modern), "cuts", lambda self, codes, gaps: sizes.append(len(codes)) or cuts(self, codes, gaps)
    )
    text, _ = exported(["哈哈哈哈哈"], ["哈" * 3 * BATCH_SIZE], format)
    assert loaded(text, format).lcut("哈哈哈哈哈") == ["哈哈哈哈哈"]
    assert max(sizes) < 1.5 * BATCH_SIZE


@both_formats
def test_threads_change_nothing(exported, random_lines, format):
    lines = random_lines(20_000, ["云原生", "饭搭子"])
    assert sum(map(len, lines)) > BATCH_SIZE
    assert exported(["云原生"], lines, format, threads=2) == exported(["云原生"], lines, format, threads=1)


def test_the_main_dictionary_is_complete_and_weighted(exported, loaded, tokenizer):
    texts = [f"{who}的皮疹和丘疹{how}" for who in ("患者", "孩子", "老人") for how in ("消退", "加重", "复发")] * 300
    main = loaded(exported(["云原生"], texts, "jieba-main")[0], "jieba-main")
    assert main.FREQ["丘疹"] / main.total > 100 * tokenizer.FREQ["丘疹"] / tokenizer.total
    assert sum(not main.FREQ.get(word) for word, frequency in tokenizer.FREQ.items() if frequency) < 10
    general = "国务院总理昨天在北京会见了来访的外国客人"
    assert main.lcut(general) == tokenizer.lcut(general)
    assert [tuple(pair) for pair in jieba.posseg.POSTokenizer(main).cut("北京云原生")] == [
        ("北京", "ns"),
        ("云原生", "n"),
    ]


def test_the_main_dictionary_drops_phrases_unless_accepted(exported, loaded):
    texts = ["今天天气很好", "我觉得今天天气不错"]
    text, notes = exported([], texts, "jieba-main")
    assert loaded(text, "jieba-main").lcut("今天天气") == ["今天", "天气"] and notes.startswith("Dropped 今天天气")
    assert loaded(exported(["今天天气"], texts, "jieba-main")[0], "jieba-main").lcut("今天天气") == ["今天天气"]


def test_both_dictionaries_raise_f1_on_real_text(exported, loaded, tokenizer, data):
    def gold(name):
        return [line.split() for line in (data / name).read_text("utf-8").splitlines() if line.strip()]

    def f1(tokenizer, sentences):
        return segmentation_scores(sentences, [tokenizer.lcut("".join(words)) for words in sentences])["f1"]

    novel, unrelated = gold("research/zhuxian.dev.txt"), gold("open/gcdt.dev.txt")
    texts = ["".join(words) for words in novel]
    words = list(newwords.discover(texts, min_count=2))
    for format, least in [("jieba", 0.7), ("jieba-main", 3.5)]:
        changed = loaded(exported(words, texts, format)[0], format)
        assert f1(changed, novel) > f1(tokenizer, novel) + least
        assert f1(changed, unrelated) > f1(tokenizer, unrelated) - 0.3
