import random

import pytest

from newwords.errors import NewwordsError
from newwords.files.gold import raw_text, read_gold, read_spans

SENTENCES = [["他", "吃", "了", "1/2", "个", "/", "苹果"], ["#", "时速", "5", "km/h", "["]]


@pytest.fixture
def read(tmp_path):
    def saved(text, reader=read_gold, encoding="utf-8"):
        (tmp_path / "gold").write_bytes(text.encode(encoding))
        return reader(tmp_path / "gold")

    return saved


def conllu(sentences):
    rest = "\t_\tX\t_\t_\t0\troot\t_\t_\n"
    return "".join(
        f"# text = a\n1-2\tab{rest}" + "".join(f"{i}\t{word}{rest}" for i, word in enumerate(words, 1)) + "\n"
        for words in sentences
    )


def test_every_form_gives_the_same_sentences(read):
    rng = random.Random(0)
    vocabulary = [word for words in SENTENCES for word in words]
    for _ in range(300):
        sentences = [["我们", "今天", *rng.choices(vocabulary, k=rng.randrange(12))] for _ in range(3)]
        tag, space = rng.choice(["", "/n", "/NN", "_VV", "/nr1"]), rng.choice([" ", "  ", "\t", "\u3000", "\xa0"])
        text = "\r\n\n".join(space.join(word + tag for word in words) for words in sentences)
        text = rng.choice([text, text, conllu(sentences)])
        assert read(text, encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16"])) == sentences


def test_bracketed_compounds_and_partly_tagged_files(read):
    assert read("[中央/n 电视台/n]nt 说/v") == [["中央", "电视台", "说"]]
    assert read("他/r 说/v\n时速 5 km/h 以上") == [["他", "说"], ["时速", "5", "km/h", "以上"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no sentences"),
        ("我们采用云原生架构\n今天很好", "not segmented"),
        ("我们采用云原生架构 今天天气很好\n这款手机用 Type C 接口充电很快", "not segmented"),
        ("我\tB\n们\tE\n", "one label a line"),
        ('{"text": "你好", "spans": []}', "JSON Lines"),
        (conllu(SENTENCES).replace("\n2\t", "\n9\t"), "line 4"),
        (conllu(SENTENCES) + "他 说", "line 19"),
        ("他 \0 说", "NUL"),
    ],
)
def test_what_is_not_gold_is_refused(read, text, message):
    with pytest.raises(NewwordsError, match=message):
        read(text)


def test_damaged_gold_gives_words_or_our_error(read):
    rng = random.Random(0)
    for _ in range(500):
        characters = list(rng.choice([conllu(SENTENCES), "他/r 说/v 1/2/m //w\n"]))
        for _ in range(3):
            characters[rng.randrange(len(characters))] = rng.choice(["", *"\t\n/#1² ["])
        try:
            sentences = read("".join(characters))
        except NewwordsError as error:
            assert "gold" in str(error)
        else:
            assert all(words and " ".join(words).split() == words for words in sentences)


def test_raw_text():
    assert raw_text(["请", "装", "VS", "Code", "2", "吧"]) == "请装VS Code2吧"


def test_spans(read):
    text = '{"text": "你好，头疼", "spans": [[0, 3, "greeting"]]}\n\n{"text": "", "spans": []}'
    assert read(text, read_spans) == [("你好，头疼", [(0, 3)]), ("", [])]
    for spans in ["[[0, 9]]", "[[1, 1]]", "[[-1, 1]]", "[[0.5, 1]]", "[0, 1]", "null", "[[0, NaN]]", "["]:
        with pytest.raises(NewwordsError, match="line 4"):
            read(text + f'\n{{"text": "你好", "spans": {spans}}}', read_spans)
