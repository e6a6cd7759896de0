import gzip
import io
import json
import logging
import os
import random
import tempfile
import threading
from pathlib import Path

import pytest

from newwords.errors import NewwordsError
from newwords.files.corpus import LONGEST_SAMPLED, Corpus

TEXTS = ["今天自己找饭搭子", "我的饭搭子, 今天请假", '新"饭搭子"来了']
A, B, C = TEXTS
QUOTED_C = '"新""饭搭子""来了"'
CSV = f'id,review\n1,{A}\n2,"{B}"\n3,{QUOTED_C}\n'
JSONL = "".join(json.dumps({"id": i, "body": text}) + "\n" for i, text in enumerate(TEXTS))


@pytest.fixture
def save(tmp_path):
    def write(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((gzip.compress if name.endswith(".gz") else bytes)(text.encode(encoding)))
        return path

    return write


@pytest.fixture
def spools(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("spools")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize(
    ("name", "text", "column"),
    [
        ("a.txt", "\r".join(TEXTS), None),
        ("a.CSV.gz", CSV, None),
        ("a.csv", CSV, "Review"),
        ("a.csv", CSV, "2"),
        ("a.csv", CSV + CSV[:10], None),
        ("a.csv", f"评论导出,\n\n{CSV},\n", None),
        ("a.csv", f"sep=;\nid;评论\n1;{A}\n\n2;{B}\n3;{QUOTED_C}\n", None),
        ("a.csv", f',text\n0,{A}\n1,"{B}"\n2,{QUOTED_C}\n', None),
        ("a.csv", f'标题,内容\n甲,{A}\n乙,"{B}"\n丙,{QUOTED_C}\n', "内容"),
        ("a.csv", f"导出\n\nreview\n{A}\n{B}\n{C}\n", None),
        ("a.csv", "\n".join(TEXTS), None),
        ("a.tsv", f"pos\t{A}\nneg\t{B}\npos\t{C}\n", None),
        ("a.tsv", f"甲\t{A}\n乙\t{B}\n丙\t{C}\n", "2"),
        ("a.tsv", f'note\ttext\n"open\t{A}\n"a" b\t{B}\nc\t{C}\n', None),
        ("excel.txt", f"id\tbody\n1\t{A}\n2\t{B}\n3\t{QUOTED_C}\n", "body"),
        ("a.jsonl", JSONL + "\n", None),
        ("part-0", JSONL, None),
        ("a.json", json.dumps(TEXTS), None),
        ("a.json", json.dumps([{"text": text, "label": "好"} for text in TEXTS], indent=1), None),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_every_form_gives_the_same_texts(save, name, text, column, encoding):
    corpus = Corpus(save(name, text, encoding), column=column)
    assert list(corpus.lines()) == TEXTS
    assert list(corpus.batches()) == ["\n".join(TEXTS) + "\n"]


@pytest.mark.parametrize(
    ("name", "text", "column", "message"),
    [
        ("a.csv", "title,body\n甲,乙\n", None, "--column one of 'title', 'body'"),
        ("a.csv", CSV, "text", "no column 'text'.*'id', 'review'"),
        ("a.csv", "id,type,body\n1,text,甲\n2,link,乙\n", "text", "no column 'text'"),
        ("a.csv", CSV + "4,甲,乙\n", None, "line 5: more than 2 cells"),
        ("a.txt", "甲\n乙\n", "body", "no column 'body'"),
        ("a.jsonl", JSONL, "text", "'id', 'body'"),
        ("a.jsonl", JSONL + '{"body": "甲', None, "line 4: .* not JSON"),
        ("a.jsonl", JSONL + '{"body": ["甲"]}', None, "line 4"),
        ("a.json", '[\n"甲",\n"乙', None, "line 3"),
    ],
)
def test_what_cannot_be_read_says_why(save, name, text, column, message):
    with pytest.raises(NewwordsError, match=message):
        list(Corpus(save(name, text), column=column).lines())


def test_a_record_is_one_item_however_long_or_empty(save):
    article = "饭搭子\n" * 50_000
    assert list(Corpus(save("a.csv", f'id,text\n1,"{article}"\n2,\n')).lines()) == [article, ""]
    assert list(Corpus(save("a.jsonl", '{"text": "甲"}\n{"text": null}\n{}')).lines()) == ["甲", "", ""]
    assert list(Corpus(save("a.txt", "\n甲\n\n \n")).lines()) == ["", "甲", "", " "]


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz", "a.csv", "a.jsonl"])
def test_empty_files(save, name):
    corpus = Corpus(save(name, ""))
    assert list(corpus.lines()) == list(corpus.batches()) == corpus.sample(10) == []


def test_a_folder_is_read_in_order_without_hidden_files(save, tmp_path):
    paths = [save("a.txt", "甲"), save("b/c.csv", "x,y\n乙,丙"), save("d.txt", "丁")]
    save(".notes", "戊")
    save(".git/config", "己")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    corpus = Corpus(tmp_path, column="y")
    assert corpus.paths == paths
    assert corpus.size == sum(path.stat().st_size for path in paths)
    assert list(corpus.batches()) == ["甲\n丙\n丁\n"]


def test_remarks_are_made_once_however_many_passes(save, caplog):
    caplog.set_level(logging.INFO, "newwords")
    corpus = Corpus(save("a.csv", CSV, "gb18030"))
    assert list(corpus.lines()) == list(corpus.lines())
    assert len(caplog.messages) == 2


@pytest.mark.parametrize("wrap", [list, iter])
def test_python_strings_survive(wrap, spools):
    texts = ["甲\ud83d", "\ud83d\ude00\0", "", "乙\r\n丙\u2028"] * 40
    with Corpus(wrap(texts)) as corpus:
        assert list(corpus.lines()) == list(corpus.lines()) == texts
        assert "".join(corpus.batches(5)) == "\n".join(texts).replace("\r", "") + "\n"
        assert len(corpus.sample(100)) == 4
        assert corpus.size > 0
        assert any(spools.iterdir()) == (wrap is iter)
    assert not any(spools.iterdir())


def test_standard_input_and_pipes_can_be_read_twice(monkeypatch, tmp_path, spools):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CSV.encode("gb18030")))))
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_text, args=(CSV, "utf-8"), daemon=True).start()
    with Corpus([Path("-"), tmp_path / "pipe"], column="review") as corpus:
        assert list(corpus.lines()) == list(corpus.lines()) == TEXTS * 2
    assert not any(spools.iterdir())


@pytest.mark.parametrize(
    "source",
    ["corpus.txt", b"x", None, {"a": "b"}, ["甲", None], iter(["甲", float("nan")]), [b"x"], [Path(__file__), "甲"]],
)
def test_what_is_not_text_is_refused(source, spools):
    with pytest.raises(NewwordsError, match="corpus"):
        Corpus(source)
    assert not any(spools.iterdir())


@pytest.mark.parametrize(("name", "head", "line"), [("b.txt", "", 3), ("b.csv", "text\n", 4)])
def test_an_overlong_line_is_named(save, monkeypatch, name, head, line):
    for module in ("batches", "corpus"):
        monkeypatch.setattr(f"newwords.files.{module}.STRETCH_LIMIT", 70_000)
    paths = [
        save("a.txt", "甲\n"),
        save(name, f"{head}{'饭搭子，' * 20_000}\n\n{'哈' * 80_000}\n"),
        save("c.txt", "乙"),
    ]
    with pytest.raises(NewwordsError, match=f"{name}, line {line}: .*without punctuation"):
        list(Corpus(paths).batches())
    monkeypatch.setattr("newwords.files.decoding.LONGEST_LINE", 70_000)
    with pytest.raises(NewwordsError, match=r"d\.txt, line 3: it has more than"):
        list(Corpus(save("d.txt", "甲\n乙\n" + "哈" * 80_000)))


def test_missing_input(tmp_path):
    with pytest.raises(NewwordsError, match="does not exist"):
        Corpus(tmp_path / "missing")
    with pytest.raises(NewwordsError, match="no files"):
        Corpus(tmp_path)


def test_a_sample_depends_on_content_alone(save):
    rng = random.Random(0)
    lines = ["".join(rng.choices("今天自己找饭搭子 ", k=rng.randrange(30))) for _ in range(40_000)]
    sample = Corpus(lines).sample(5000)
    assert 5000 <= sum(map(len, sample)) < 5030
    assert all(map(str.strip, sample))
    assert set(sample) < set(lines)
    rng.shuffle(lines)
    parts = [save("a.txt", "\r\n".join(lines[:999]), "gb18030"), save("b.txt.gz", "\n".join(lines[900:]))]
    assert Corpus(parts).sample(5000) == sample
    assert Corpus(lines).sample(10**7)[: len(sample)] == sample


def test_long_lines_do_not_overflow_a_sample():
    assert Corpus(["哈" * 1_000_000]).sample(5000) == ["哈" * LONGEST_SAMPLED]
    rng = random.Random(0)
    lines = ["".join(rng.choices("今天自己找饭搭子", k=length)) for length in (100_000, 9000, 1500, 20)]
    sample = Corpus(lines).sample(5000)
    assert 5000 <= sum(map(len, sample)) < 5000 + LONGEST_SAMPLED
    assert Corpus(lines[::-1]).sample(5000) == sample
    # Spark merges the samples of parts by sampling them again.
    assert Corpus(Corpus(lines[:1]).sample(5000) + Corpus(lines[1:]).sample(5000)).sample(5000) == sample
    assert sum(map(len, Corpus(lines).sample(10**6))) == sum(map(len, lines))
