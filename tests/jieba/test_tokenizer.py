"""`jieba_ext.Tokenizer`."""

import inspect
import io
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import jieba
import pytest

from jieba_ext import Tokenizer
from newwords import NewwordsError
from newwords.segmenters.user_words import UserWords

METHODS = ["cut", "cut_for_search", "tokenize", "add_word", "del_word", "suggest_freq", "load_userdict"]


@pytest.fixture
def ours():
    return Tokenizer()


@pytest.mark.parametrize("name", METHODS)
def test_signatures_are_jiebas(name):
    def shape(method):
        return [(parameter.name, parameter.default) for parameter in inspect.signature(method).parameters.values()]

    assert shape(getattr(Tokenizer, name)) == shape(getattr(jieba.Tokenizer, name))
    if name.startswith("cut"):
        assert shape(getattr(Tokenizer, "l" + name)) == shape(getattr(jieba.Tokenizer, name))


def test_it_cuts_as_its_model_does(modern, ours, random_lines):
    for line in [*random_lines(50, [" ", "\n", "👍🏽", "3.14"]), ""]:
        assert ours.lcut(line) == list(ours.cut(line)) == ours.lcut(line.encode()) == modern.cut(line)
    with pytest.raises(NewwordsError, match="NoneType"):
        ours.lcut(None)


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("云原生", "我们采用云原生架构"),
        ("大模型", "国产大模型发布"),
        ("Type C接口", "这款手机用Type C接口"),
        ("*ST星河", "今天*ST星河涨停"),
        ("[旺柴]", "好的[旺柴]明天见"),
        ("玛丽·居里", "我读过玛丽·居里的传记"),
        ("COVID-19", "预防COVID-19感染"),
        ("苯二氮䓬", "慎用苯二氮䓬类药物"),
        ("𩽾𩾌鱼", "今晚吃𩽾𩾌鱼"),
    ],
)
def test_it_joins_any_entry(ours, entry, text):
    ours.add_word(entry, 2, "nz")
    assert entry in ours.lcut(text)


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["大模型"], "这/是/最大/模型"),
        (["app"], "app/让/人/happy"),
        (["内卷"], "国内/卷烟/销量/下降"),
        (["苹果", "苹果手机壳"], "苹果/手感/不错"),
        ([], "这/道/菜/太/咸/，/汤/很/鲜"),
        ([], "👍🏽/我们/👨‍👩‍👧/出发"),
        ([], "我們/在/臺灣/學習"),
        ([], "配/USB/风扇/和/ＵＳＢ/风扇/和/café"),
    ],
)
def test_faults_of_jieba_are_absent(ours, entries, expected):
    ours.load_userdict(entries)
    assert "/".join(ours.lcut(expected.replace("/", ""))) == expected


def test_offsets_point_into_the_text(ours):
    text = "请安装 VS Code  再重启中华人民共和国\n"
    assert {("VS", 4, 6), ("Code", 7, 11), ("再", 13, 14)} <= set(ours.tokenize(text))
    searched = list(ours.tokenize(text, "search"))
    assert all(text[start:end] == word for word, start, end in searched)
    assert [word for word, _, _ in searched] == ours.lcut_for_search(text) == list(ours.cut_for_search(text))
    with pytest.raises(NewwordsError, match="search"):
        ours.tokenize(text, "fine")


def test_search_and_full_modes_give_what_jiebas_do(ours, tokenizer):
    for target in (ours, tokenizer):
        for word in ("中国科学院", "清华大学", "饭搭子", "饭搭"):
            target.add_word(word, 1_000_000)
    for text in ("中国科学院", "饭搭子"):
        assert ours.lcut_for_search(text) == tokenizer.lcut_for_search(text)
    assert ours.lcut("我来到北京清华大学", cut_all=True) == tokenizer.lcut("我来到北京清华大学", cut_all=True)


def test_a_million_forces_a_word(ours):
    ours.add_word("内卷", 1_000_000)
    assert "内卷" in ours.lcut("国内卷烟销量下降")
    ours.add_word("内卷", 5)
    assert "内卷" not in ours.lcut("国内卷烟销量下降")


def test_deleting_takes_effect_here_alone(ours, modern, tokenizer):
    text, other = "我们喜欢自行车", Tokenizer(modern)
    for word in ("我们", "自行车", "自行"):
        ours.del_word(word)
        other.add_word("喜欢自行车", 1_000_000)
    assert ours.lcut(text)[:4] == ["我", "们", "喜欢", "自"] and "".join(ours.lcut(text)) == text
    assert not {"我们", "自行车", "自行"} & {*ours.lcut(text, cut_all=True), *ours.lcut_for_search(text)}
    assert modern.cut(text) == tokenizer.lcut(text) == ["我们", "喜欢", "自行车"]
    assert not jieba.finalseg.Force_Split_Words
    ours.add_word("我们")
    assert ours.lcut(text)[0] == "我们"


def test_a_unit_cannot_be_deleted(ours):
    ours.del_word("USB")
    ours.del_word("的")
    assert ours.lcut("我的USB") == ["我", "的", "USB"]


def test_suggest_freq_splits_and_joins(ours):
    assert ours.suggest_freq(("自", "行车")) == 0 and ours.lcut("自行车") == ["自行车"]
    ours.suggest_freq(("自", "行车"), tune=True)
    assert ours.lcut("自行车") == ["自", "行车"]
    assert ours.suggest_freq("很好吃") > 0 and "很好吃" not in ours.lcut("这个很好吃")
    ours.suggest_freq("很好吃", True)
    ours.add_word("自行车", ours.suggest_freq("自行车"))
    assert "很好吃" in ours.lcut("这个很好吃") and ours.lcut("自行车") == ["自行车"]


def test_user_dictionaries_in_every_form(modern, tmp_path):
    content = "很好吃 5 a\r\n\r\n我们 0\r\nEdu Trust认证 2000\r\n凱特琳 nz\r\n"
    path, gbk = tmp_path / "utf8.txt", tmp_path / "gbk.txt"
    path.write_bytes(content.encode("utf-8-sig"))
    gbk.write_bytes(content.encode("gbk"))
    streams = [io.BytesIO(path.read_bytes()), io.StringIO("\ufeff" + content), content.splitlines()]
    for source in [path, str(path), gbk, *streams]:
        ours = Tokenizer(modern)
        ours.load_userdict(source)
        assert ours.lcut("我们，很好吃，Edu Trust认证") == ["我", "们", "，", "很好吃", "，", "Edu Trust认证"]


def test_mistakes_change_nothing(ours):
    with pytest.raises(NewwordsError, match="line 3"):
        ours.load_userdict(["很好吃 5", "我们 0", "云原生 -3"])
    for word, frequency in [
        ("", 1),
        (None, 1),
        ("很\n好", 1),
        ("很好吃", -1),
        ("很好吃", "many"),
        ("很好吃", float("nan")),
    ]:
        with pytest.raises(NewwordsError):
            ours.add_word(word, frequency)
    assert ours.lcut("我们，很好吃")[:3] == ["我们", "，", "很"]


def test_many_additions_build_the_trie_once(ours, monkeypatch):
    built, original = [], UserWords.__init__
    monkeypatch.setattr(UserWords, "__init__", lambda self, words: built.append(original(self, words)))
    for number in range(5000):
        ours.add_word(f"第{number}号很好吃")
    assert ours.lcut("第4999号很好吃") == ["第4999号很好吃"] and len(built) < 5


def test_threads_add_and_cut_at_once(ours):
    def work(number):
        word = f"第{number}号很好吃"
        ours.add_word(word)
        added = ours.lcut(word)
        ours.del_word(word)
        return added == [word] != ours.lcut(word)

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(400)))


def test_words_reach_worker_processes(ours):
    ours.add_word("很好吃")
    ours.del_word("我们")
    expected = ["我", "们", "，", "很好吃"]
    assert pickle.loads(pickle.dumps(ours)).lcut("我们，很好吃") == expected
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(ours.lcut, ["我们，很好吃"]) == [expected]
