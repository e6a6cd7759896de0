import json
import pickle
import random
from functools import cache

import numpy as np
import pytest

import newwords
from newwords import NewwordsError
from newwords.lexicon.jieba_words import jieba_words
from newwords.segmenters.choice import suitable_model
from newwords.text.batch import Batch
from newwords.text.characters import character_table, encode, fold
from newwords.text.units import CUT, JOIN, unit_gaps

MODELS = ["modern", "classical", "corrector", "dictionary"]
PIECES = ["我们", "研究", "生命", "起源", "學習", "的", "，", "。", " ", "  ", "\n", "\r", "\r\n", "\0", "\1", "\ud800"]
PIECES += ["USB", "3.14", "👍🏽", "\u0301", "𠮷", "·", "内卷", "国内", "卷烟"]
shared = cache(newwords.load)


def random_texts(seed, count=300):
    chance = random.Random(seed)
    return ["".join(chance.choices(PIECES, k=chance.randrange(15))) for _ in range(count)]


@pytest.fixture(params=["modern", "corrector", "dictionary"])
def segmenter(request):
    return newwords.load(request.param)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("words", [[], ["内卷", "USB 研究", "生命，"]])
def test_words_spell_the_text_whatever_the_batch_or_threads(name, words):
    segmenter, texts = newwords.load(name, threads=2), random_texts(len(name))
    segmenter.add_words(words)
    alone = [segmenter.cut(text) for text in texts]
    assert ["".join(cut) for cut in alone] == texts and all(map(all, alone))
    assert list(segmenter.cut_many(iter(texts))) == alone
    assert [[text[start:end] for start, end in segmenter.offsets(text)] for text in texts] == alone
    assert list(pickle.loads(pickle.dumps(segmenter)).cut_many(texts[::-1])) == alone[::-1]


def test_a_remembering_copy_cuts_like_the_original(segmenter):
    twin, batches = segmenter.remembering(), [Batch(random_texts(seed, 20)) for seed in (0, 1)]
    for batch in (batches[0], *batches, batches[0]):
        assert np.array_equal(twin.cuts(batch.codes, batch.gaps), segmenter.cuts(batch.codes, batch.gaps))


def test_a_long_text_is_cut_like_its_lines():
    lines = [text.replace("\r", "") for text in random_texts(1, 4000)]
    expected = [word for line in lines for word in (*shared("modern").cut(line), "\n")]
    assert shared("modern").cut("\n".join([*lines, ""])) == expected


@pytest.mark.parametrize("name", ["modern", "dictionary"])
def test_one_character_repeated_millions_of_times(name):
    assert "".join(shared(name).cut("哈" * 3_000_000)) == "哈" * 3_000_000


@cache
def jieba_vocabulary():
    words = jieba_words().words.tolist()
    return words, set(fold(" ".join(words)).split())


@pytest.mark.parametrize("seed", range(6))
def test_dictionary_is_forward_maximum_matching(seed):
    chance, segmenter = random.Random(seed), newwords.load("dictionary")
    vocabulary, known = jieba_vocabulary()
    others = [word for word in vocabulary if min(word) < "一" or (len(word) == 2 and "鱼" < max(word) < "鹿")]
    pieces = chance.choices(vocabulary, k=900) + chance.choices(others, k=200) + random_texts(seed, 60)
    text = "".join(chance.sample(pieces, len(pieces)))
    own = [text[at : at + chance.randint(2, 5)] for at in chance.sample(range(len(text) - 5), seed % 2 * 80)]
    own = {fold(word) for word in own if word.isprintable() and word == word.strip()}
    segmenter.add_words(own)
    gaps, folded, expected, start = unit_gaps(encode(text), character_table()), fold(text), [], 0
    while start < len(text):
        unit, *longer = (end for end in range(start + 1, min(start + 60, len(text) + 1)) if gaps[end] != JOIN)
        listed = [end for end in longer if folded[start:end] in known and max(gaps[start + 1 : end]) < CUT]
        end = max([unit, *listed, *(end for end in longer if folded[start:end] in own)])
        expected.append(text[start:end])
        start = end
    assert segmenter.cut(text) == expected


@pytest.mark.parametrize(
    ("entries", "text", "wanted"),
    [
        (["Type C接口"], "这款手机用Type C接口", "Type C接口"),
        (["*ST星河"], "今天*ST星河涨停", "今天/*ST星河/涨停"),
        (["[旺柴]"], "好的[旺柴]明天见", "[旺柴]"),
        (["玛丽·居里"], "我读过玛丽·居里的传记", "玛丽·居里"),
        (["app"], "这个app让人happy", "app/让/人/happy"),
        (["AI"], "OpenAI的AI", "OpenAI/的/AI"),
        (["苹果", "苹果手机壳"], "苹果手感不错", "苹果/手感/不错"),
        (["苹果", "苹果手机壳"], "买苹果手机壳", "买/苹果手机壳"),
        (["内卷"], "国内卷烟销量下降", "国内/卷烟/销量/下降"),
        (["内卷"], "这个行业内卷严重", "内卷/严重"),
        (["大模型"], "国产大模型发布", "国产/大模型/发布"),
        (["大模型"], "这是最大模型", "最大/模型"),
        (["COVID-19"], "预防COVID-19感染", "预防/COVID-19/感染"),
        (["苯二氮䓬"], "慎用苯二氮䓬类药物", "苯二氮䓬"),
        (["𩽾𩾌鱼"], "今晚吃𩽾𩾌鱼", "吃/𩽾𩾌鱼"),
        (["云原生"], "採用雲原生架構", "雲原生"),
        ([], "真棒👍🏽我们👨‍👩‍👧出发", "👍🏽/我们/👨‍👩‍👧/出发"),
        ([], "我們在臺灣學習機器學習與資料庫", "我們/在/臺灣"),
        ([], "這間餐廳的服務態度讓顧客覺得滿意", "讓/顧客/覺得"),
        ([], "★★新款SPF50防晒霜配USB风扇", "配/USB/风扇"),
        ([], "买了ＵＳＢ风扇和café", "ＵＳＢ/风扇/和/café"),
        ([], "请安装 VS Code  再重启\n", " /VS/ /Code/  /再/重启/\n"),
    ],
)
def test_reported_faults(segmenter, entries, text, wanted):
    segmenter.add_words(entries)
    assert f"/{wanted}/" in "/".join(["", *segmenter.cut(text), ""])


@pytest.mark.parametrize("name", ["modern", "corrector"])
def test_what_takes_context_to_decide(name):
    assert shared(name).cut("我們在臺灣學習機器學習與資料庫")[:4] == ["我們", "在", "臺灣", "學習"]
    assert "/".join(shared(name).cut("这道菜太咸，汤很鲜")) == "这/道/菜/太/咸/，/汤/很/鲜"


def test_forced_words_always_win_and_stay_with_their_segmenter(segmenter):
    segmenter.add_words(["内卷", "app"], force=True)
    segmenter.add_words(["内卷", "国内卷"])
    assert "内卷" in segmenter.cut("国内卷烟销量下降") and "happy" in segmenter.cut("让人happy")
    assert "内卷" not in shared("modern").cut("国内卷烟销量下降")
    segmenter.remove_words(["内卷", "国内卷"])
    assert "内卷" not in segmenter.cut("国内卷烟销量下降")


def test_cut_probabilities_follow_the_cuts():
    probabilities = shared("modern").cut_probabilities("我们喜欢USB")
    assert np.round(probabilities).tolist() == [1, 0, 1, 0, 1, 0, 0, 1]
    assert 0 < probabilities[1] < 0.5 and probabilities[5] == 0


@pytest.mark.parametrize(
    "call", [lambda s: s.cut(None), lambda s: list(s.cut_many(["好", 1.5])), lambda s: list(s.cut_many("好"))]
)
def test_what_is_not_text_is_refused(call):
    with pytest.raises(NewwordsError, match="expected"):
        call(shared("modern"))


def test_classical_text_gets_the_classical_model():
    verse = "明月几时有，把酒问青天。不知天上宫阙，今夕是何年。我欲乘风归去，又恐琼楼玉宇，高处不胜寒。"
    assert suitable_model([verse]) == "classical"
    assert suitable_model(["今天自己找饭搭子", "和饭搭子去食堂"]) == suitable_model([]) == "modern"
    assert {"宫阙", "明月"} <= set(shared("classical").cut(verse))


def test_segment_command_writes_a_line_for_each_line(cli, tmp_path):
    (tmp_path / "in.txt").write_bytes("我们采用云原生架构\r\n\r\n请安装 VS Code\r\n".encode("gbk"))
    (tmp_path / "words.txt").write_text("云原生 500 nz\n", "utf-8-sig")
    result = cli("segment", tmp_path / "in.txt", "--userdict", tmp_path / "words.txt")
    assert result.stdout == "我们 采用 云原生 架构\n\n请 安装 VS Code\n"
    rows = [json.loads(row) for row in cli("segment", tmp_path / "in.txt", "--format", "jsonl").stdout.splitlines()]
    assert rows[2]["offsets"][rows[2]["words"].index("VS")] == [4, 6]
    (tmp_path / "in.csv").write_text('text\n"你好\n世界"\n', "utf-8")
    assert cli("segment", tmp_path / "in.csv").stdout == "你好 世界\n"


@pytest.mark.parametrize(
    ("name", "gold", "least"), [("modern", "open/gcdt.dev", 96), ("classical", "research/zuozhuan.train", 85)]
)
def test_shipped_accuracy(cli, data, name, gold, least):
    assert json.loads(cli("evaluate", "segmentation", data / f"{gold}.txt", "--model", name).stdout)["f1"] >= least
