import csv
import io
import random

import numpy as np
import pytest

from newwords.discovery.export import Export
from newwords.discovery.word import Word
from newwords.errors import NewwordsError
from newwords.files.corpus import Corpus
from newwords.files.wordlist import as_words, parse_words, read_words
from newwords_plugins.tables import export_jsonl, export_tsv

WORDS = [
    Word("饭搭子", 0.953, 1234, "word", {"pmi": -1.25}, "饭/搭子", '新"饭搭子"来了, 好;\t吗\n是'),
    Word("=Type C接口", 0.5, 7, "term", {"pmi": 1e-07}, "=/Type", "@某人"),
    Word("3-5", 0.25, 2, "word", {"pmi": 3.0}, "3/-/5", "'=1"),
]


def exported(words, exporter=export_tsv):
    stream = io.StringIO()
    assert exporter(Export(words, Corpus([]), None), stream) == []
    return stream.getvalue()


def parse(text):
    return parse_words(text.split("\n"), "list.txt")


def entries(text):
    return [(word.word, word.frequency, word.tag) for word in parse(text)]


@pytest.mark.parametrize(
    "line",
    [
        "云原生 500 nz",
        "云原生 nz 500",
        " 云原生  500\u3000nz ",
        "云原生\t500\tnz",
        "云原生\t500 nz",
        "云原生 5e2 nz",
        "云原生 500.0 nz",
        "云原生 ５００ nz",
        "云原生,500,nz,,",
        "云原生，500，nz",
        '"云原生";"500";"nz"',
        "# a comment\n\n云原生 500 nz\r",
        "词语,词性,词频\n云原生,nz,500",
    ],
)
def test_a_jieba_line_as_people_write_it(line):
    assert entries(line) == [("云原生", 500, "nz")]


@pytest.mark.parametrize(
    "word",
    [
        "Type C接口",
        "*ST星河",
        "[旺柴]",
        "玛丽·居里",
        "C++",
        "#话题#",
        "1,3-丁二烯",
        "维生素 C",
        "machine learning",
        "110",
    ],
)
def test_entries_with_spaces_and_symbols(word):
    assert entries(word) == [(word, None, None)]
    assert entries(f"{word}\tnz") == entries(f"{word} nz") == [(word, None, "nz")]
    assert entries(f"{word} 5 NR") == [(word, 5, "NR")]
    assert entries(f'"{word}" 5') == [(word, 5, None)]


def test_other_lines_settle_a_number_after_a_latin_word():
    assert entries("Python 100\n云原生 5\n饭搭子")[0] == ("Python", 100, None)
    assert entries('云原生\n"iPhone 15"\niPhone 15 Pro')[1:] == [
        ("iPhone 15", None, None),
        ("iPhone 15 Pro", None, None),
    ]
    assert entries("小米 14\t20") == [("小米 14", 20, None)]
    assert entries("iPhone 15 20 nz") == [("iPhone 15", 20, "nz")]


@pytest.mark.parametrize(
    "line",
    [
        *(
            "iPhone 15",
            "微信 app",
            "云原生 0",
            "云原生 -3",
            "云原生 500 名词",
            "云原生 500 nz 好",
            "云原生 5 6",
            "云原生 大模型",
        ),
        *(
            "云原生\t5\t6",
            "\t500",
            '"云原生',
            "云\0原生",
            "云" * 201,
            "云原生,500,名词",
            "云原生,大模型,5",
            "云原生 5 nz,",
            "云原生, 5 nz",
        ),
    ],
)
def test_an_unclear_line_is_an_error_with_its_number(line):
    with pytest.raises(NewwordsError, match=r"list\.txt, line 3: "):
        parse(f"饭搭子\n\n{line}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_dictionary_saved_on_windows(tmp_path, encoding):
    (tmp_path / "a").write_bytes("云原生 50 nz\r\n".encode(encoding))
    assert read_words(tmp_path / "a") == [Word("云原生", accepted=True, frequency=50, tag="nz")]


def test_a_title_and_a_total_around_a_table_without_a_header():
    table = "词表\n\n甲乙\t1 500\n丙丁\t2\n戊己\t3\n合计\t"
    assert entries(table + "1505") == [("甲乙", 1500, None), ("丙丁", 2, None), ("戊己", 3, None)]
    assert entries(table + "9")[-1] == ("合计", 9, None)


@pytest.mark.parametrize("exporter", [export_tsv, export_jsonl])
def test_our_lists_read_back(exporter):
    words = [*WORDS, Word("云原生", accepted=True, frequency=5, tag="nz")]
    assert parse(exported(words, exporter)) == words
    assert parse(exported([], exporter)) == []
    assert parse(exported([Word("甲", np.float32(0.5), np.int64(3))], exporter)) == [Word("甲", 0.5, 3)]


def test_the_table_has_a_header_and_no_formulas():
    assert exported([]) == "word\tscore\tcount\tkind\tjieba\texample\n"
    header, *rows = csv.reader(io.StringIO(exported(WORDS)), delimiter="\t")
    assert header == ["word", "score", "count", "kind", "pmi", "jieba", "example"]
    assert [row[0] for row in rows] == ["饭搭子", "'=Type C接口", "'3-5"]
    assert rows[1][-2:] == ["'=/Type", "'@某人"]


def test_a_table_after_a_spreadsheet_saved_it(tmp_path):
    rng = random.Random(0)
    for _ in range(200):
        header, *rows = csv.reader(io.StringIO(exported(WORDS)), delimiter="\t")
        point, group = rng.choice([".,", ",.", ", "])
        for row in rows:
            row[1], row[4] = row[1].replace(".", point), row[4].replace(".", point)
            row[2] = f"{int(row[2]):,}".replace(",", group)
        rows = [[*row, "备注"] for row in rows] + [["云原生"] + [""] * 7]
        rows.insert(rng.choice([0, 0, 2]), [rng.choice([name, name.upper()]) for name in header] + ["notes"])
        order = rng.sample(range(8), 8)
        with open(tmp_path / "a", "w", encoding=rng.choice(["utf-8-sig", "utf-16", "gb18030"]), newline="") as stream:
            writer = csv.writer(stream, delimiter=rng.choice("\t,;"), quoting=rng.choice([0, 1]))
            writer.writerows(rng.choice([[], [["新词表"], []]]))
            writer.writerows([row[i] for i in order] for row in [*rows, [""] * 8])
        found = read_words(tmp_path / "a")
        for word in found:
            word.evidence = {name.lower(): value for name, value in word.evidence.items()}
        assert found == [*WORDS, Word("云原生", accepted=True)]


def test_rows_typed_into_our_table():
    assert parse(exported(WORDS) + "Type C接口\n")[-1] == Word("Type C接口", accepted=True)
    assert parse("word\n饭搭子") == [Word("饭搭子", accepted=True)]
    for row in ["云原生 500 nz", "云原生 nz", "云原生\thigh", "\t0.5", "云原生\t0.5\t1.5", "云原生\t1\t1\tverb"]:
        with pytest.raises(NewwordsError, match="line 2"):
            parse(exported([]) + row)


def test_odd_tables_give_our_error():
    with pytest.raises(NewwordsError, match="line 2: the header is inside a quote"):
        parse('"新词\nword\tscore\n饭搭子"')
    with pytest.raises(NewwordsError, match=r"line 2: .* is not a score"):
        parse("word\tscore\n饭搭子\t5" + "%" * 5000)


def test_any_text_survives_the_table():
    rng = random.Random(0)
    for _ in range(1000):
        word, example = ("".join(rng.choices("云a1'\"=-+@,;\t\n #`", k=rng.randint(1, 6))) for _ in range(2))
        if word.strip() and example.strip():
            words = [Word(word.strip(), 0.5, 1, example=example)]
            assert parse(exported(words)) == words


def test_a_scrambled_entry_is_right_or_refused():
    rng = random.Random(0)
    read = 0
    for _ in range(3000):
        word = rng.choice(["云原生", "up主", "Type C接口", "*ST星河", "维生素B12"])
        fields = rng.sample([rng.choice(["5", "1.5", "1e3", "-3", "0"]), rng.choice(["nz", "NR", "n", "名词"])], 2)
        line = word + "".join(rng.choice([" ", "  ", "\t", "\u3000", ",", ", ", ";"]) + field for field in fields)
        if fields[0] == "名词":
            continue  # Straight after the word, it can be the rest of an entry, as in Type C 接口.
        try:
            found = parse(line)
        except NewwordsError:
            continue
        assert [entry.word for entry in found] == [word], line
        read += 1
    assert read > 300  # Most lines are wrong on purpose, but refusing them all would not do.


def test_noise_gives_words_or_our_error():
    rng = random.Random(0)
    parts = [*"云 \t\n\n,;\"'#{}[]:5.-n\0\ufeff²٣", "word", "score", "count", '{"word":', '"甲"', "1e999", "nz", "\r"]
    for _ in range(10_000):
        try:
            words = parse(text := "".join(rng.choices(parts, k=rng.randrange(12))))
        except NewwordsError as error:
            assert "line" in str(error) and "\n" not in str(error)
        else:
            assert all(word.word == word.word.strip() != "" for word in words), text


def test_as_words(tmp_path):
    (tmp_path / "a").write_text("云原生 5", "utf-8")
    expected = [Word("云原生", accepted=True, frequency=5)]
    with open(tmp_path / "a", "rb") as stream:
        assert as_words(stream) == expected
    assert as_words(tmp_path / "a") == as_words([("云原生", 5)]) == as_words({"云原生": 5}) == expected
    assert as_words(["iPhone 15\n", ("甲", None, "n"), WORDS[0]]) == [
        Word("iPhone 15", accepted=True),
        Word("甲", accepted=True, tag="n"),
        WORDS[0],
    ]
    with pytest.raises(NewwordsError, match="Path"):
        as_words("words.txt")
    for item in [None, "", (), ("甲", 0), ("甲", 1, 2), b"a"]:
        with pytest.raises(NewwordsError):
            as_words([item])
