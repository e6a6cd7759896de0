"""Whatever the source, the executors get the text that the local engine reads."""

import csv
import gzip
import io
import json
import random
from collections import Counter
from pathlib import Path

import pytest

import newwords
from newwords.discovery.discover import open_engine
from newwords.discovery.options import DiscoveryOptions
from newwords.errors import NewwordsError
from newwords.files.corpus import Corpus
from newwords.files.output import open_output

pytestmark = pytest.mark.usefixtures("small_tasks")


def engine_for(source, **options):
    return open_engine(source, DiscoveryOptions(engine="spark", **options))


def lines_in(batches):
    return Counter(line for batch in batches for line in batch.split("\n") if line)


def on_executors(engine):
    return lines_in(engine.corpus.spread()[0].collect())


def through_hadoop(path):
    return Path(f"file://{path}")


def table(texts):
    stream = io.StringIO()
    csv.writer(stream).writerows([("id", "正文"), *enumerate(f'{text}\n"{text[:3]}",' for text in texts)])
    return stream.getvalue()


def json_lines(texts, **how):
    # Only the first rows show which key holds the text.
    rows = [{"id": "甲" if i > 300 else "a", "body": text} for i, text in enumerate(texts)]
    return "".join(json.dumps(row, **how) + "\n" for row in rows)


@pytest.fixture(scope="module")
def files(tmp_path_factory, texts):
    """A folder of files as people save them."""
    folder, text = tmp_path_factory.mktemp("files"), "\n".join(texts)
    contents = {
        "plain.txt": text.encode(),
        "gbk.txt": text.replace("\n", "\r\n").encode("gb18030"),
        "late gbk 100%.txt": ("ascii only\n" * 2000 + text).encode("gb18030"),
        "joined[1].txt": "".join(f"\ufeff{line}\n" for line in texts).encode(),
        "notepad.txt": (text + "\n").encode("utf-16"),
        "big-endian.txt.gz": gzip.compress(f"\ufeff{text}\n".encode("utf-16-be")),
        "packed.txt.gz": gzip.compress(text.encode("gb18030")),
        "packed-without-saying.txt": gzip.compress(text.encode()),
        "one-line.txt": "".join(texts * 3).encode(),
        "old-mac.txt": text.replace("\n", "\r").encode(),
        "table.csv": table(texts).encode("gb18030"),
        "rows.jsonl": json_lines(texts, ensure_ascii=False).encode(),
        "escaped-rows.txt": json_lines(texts).encode(),
        "array.json": json.dumps([{"text": text} for text in texts], ensure_ascii=False, indent=1).encode(),
        "empty.txt": b"",
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize("reach", [Path, through_hadoop])
def test_files_are_read_as_they_are_locally(files, reach, monkeypatch, remarks):
    monkeypatch.setattr("newwords_plugins.spark.file_corpus.SMALL_SHARE", 0)
    monkeypatch.setattr("newwords_plugins.spark.file_corpus.task_count", lambda context, size: 40)
    with Corpus(files) as local, engine_for(reach(files)) as engine:
        expected = lines_in(local.batches())
        said = {message.replace(f"{files}/", "") for message in remarks.messages}
        remarks.clear()
        assert on_executors(engine) == expected
        heard = {message.replace("file:", "").replace(f"{files}/", "") for message in remarks.messages}
        assert heard == said > {"table.csv: reading column '正文'"}
        corpus = engine.corpus
        assert (corpus.paths, corpus.sample(5000)) == (local.paths, local.sample(5000))
        assert corpus.size == pytest.approx(local.size, rel=0 if reach is Path else 0.1)
        assert list(corpus.lines()) == list(local.lines())
        assert list(corpus.batches(10_000)) == list(local.batches(10_000))


@pytest.mark.parametrize("reach", [Path, through_hadoop])
def test_one_plain_file_is_read_by_several_tasks(files, reach):
    with engine_for(reach(files / "gbk.txt")) as engine:
        sizes = engine.corpus._load()[1]
    assert len(sizes) == 2
    assert min(sizes) > 0.9 * max(sizes)


def test_a_file_that_cannot_be_split_is_dealt_out_after_reading(tmp_path, texts):
    (tmp_path / "a.gz").write_bytes(gzip.compress("\n".join(texts * 8).encode()))
    with engine_for(tmp_path / "a.gz") as engine:
        sizes = engine.corpus.spread()[0].glom().map(len).collect()
    assert len(sizes) == 2
    assert min(sizes) > 0


def test_any_way_of_cutting_a_file_gives_each_line_once(tmp_path):
    from newwords_plugins.spark.shared_files import SharedFile

    chance, path = random.Random(0), tmp_path / "a"
    for _ in range(200):
        content = bytes(chance.choices(b"abc\n", k=chance.randrange(3, 30)))
        path.write_bytes(content)
        cuts = [0, *sorted(chance.sample(range(1, len(content)), 2)), len(content)]
        parts = [b"".join(SharedFile("a", path, len(content)).chunks(*cuts[i : i + 2])) for i in range(3)]
        assert b"".join(parts) == content
        assert all(part[:1] in (b"", b"\n") for part in parts[1:])


@pytest.mark.parametrize("reach", [Path, through_hadoop])
def test_a_bad_byte_in_a_later_split_is_the_local_error(tmp_path, texts, reach):
    (path := tmp_path / "bad.txt").write_bytes("\n".join(texts * 25).encode() + b"\n\xff\n")
    with pytest.raises(NewwordsError, match=f"line {25 * len(texts) + 1}: not valid utf-8") as local:
        newwords.discover(path)
    with pytest.raises(NewwordsError) as on_spark:
        newwords.discover(reach(path), engine="spark")
    assert str(on_spark.value).removeprefix("file:") == str(local.value)


def test_wildcards_and_the_names_that_spark_passes_over(tmp_path, remarks):
    for name in ("part-0", "part-1", "_notes.txt"):
        (tmp_path / name).write_text(f"文件{name}", "utf-8")
    (tmp_path / "_SUCCESS").touch()
    with engine_for([tmp_path / "part-*", through_hadoop(tmp_path / "_notes.txt")]) as engine:
        assert on_executors(engine) == Counter(["文件part-0", "文件part-1", "文件_notes.txt"])
    with engine_for(through_hadoop(tmp_path)) as engine:
        assert [path.name for path in engine.corpus.paths] == ["part-0", "part-1"]
    assert [message.split()[:4] for message in remarks.messages] == [
        [f"file:{tmp_path}/_notes.txt", "is", "left", "out,"]
    ]


def test_our_own_outputs_are_no_part_of_a_folder(tmp_path):
    for name, content in {
        "a.txt": "正文",
        "site/manifest.json": '"别人的"',
        "words.tsv.decisions.sqlite": "\0",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content, "utf-8")
    newwords.load("dictionary").save(tmp_path / "model")
    with open_output(tmp_path / "words.tsv", guarded=True) as stream:
        stream.write("word\n云原生\n")
    with engine_for(through_hadoop(tmp_path)) as engine:
        assert engine.corpus.paths == Corpus(tmp_path).paths == [tmp_path / "a.txt", tmp_path / "site/manifest.json"]
    with engine_for(through_hadoop(tmp_path / "words.tsv")) as engine:
        assert on_executors(engine) == Counter(["云原生"])


def test_the_slashes_that_path_drops_are_restored(spark):
    from newwords_plugins.spark.hadoop_files import FileSystems

    for name in ("hdfs://namenode:8020/a/b.txt", "s3a://bucket/a/*.gz", "file:///a/b", "/a/b:c", "a/b"):
        assert FileSystems(spark.sparkContext).restored(Path(name).as_posix()) == name


def test_paths_that_cannot_be_read(tmp_path):
    with pytest.raises(NewwordsError, match=r"missing\.txt does not exist"):
        engine_for(tmp_path / "missing.txt")
    with pytest.raises(NewwordsError, match="has no files to read"):
        engine_for(through_hadoop(tmp_path))
    with pytest.raises(NewwordsError, match=r"Spark cannot read nothing://here/a .*No FileSystem for scheme"):
        engine_for(Path("nothing://here/a"))
    (path := tmp_path / "a.txt.gz").write_bytes(gzip.compress("你好".encode())[:-5])
    for source in (path, through_hadoop(path)):
        with pytest.raises(NewwordsError, match=r"^[^\n]*a\.txt\.gz[^\n]*$"):
            newwords.discover(source, engine="spark")
    with engine_for(path) as engine, pytest.raises(NewwordsError, match="is not the same on Spark's executors"):
        path.unlink()
        engine.corpus.sample(10)


@pytest.mark.parametrize("kind", ["list", "generator", "Corpus", "cluster", "standard input", "RDD", "DataFrame"])
def test_texts_from_anywhere(spark, texts, kind, monkeypatch):
    texts = [*texts, "", "两行\r\n文字", "".join(texts * 2)]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(texts).encode("gb18030"))))
    if kind == "cluster":
        monkeypatch.setattr("newwords_plugins.spark.driver_corpus.is_on_this_machine", lambda master: False)
    source = {
        "generator": lambda: iter(texts),
        "Corpus": lambda: Corpus(texts),
        "standard input": lambda: [Path("-")],
        "RDD": lambda: spark.sparkContext.parallelize([*texts, None], 9),
        "DataFrame": lambda: spark.createDataFrame(list(enumerate([*texts, None])), "id int, `a.b` string"),
    }.get(kind, lambda: texts)()
    local = Corpus(texts)
    with engine_for(source) as engine:
        assert on_executors(engine) == lines_in(engine.corpus.batches()) == lines_in(local.batches())
        assert engine.corpus.sample(2000) == local.sample(2000)


def test_a_dataframe_needs_no_engine_named_and_its_session_lives_on(spark, texts):
    frame = spark.createDataFrame([("标题", text) for text in texts], "title string, body string")
    assert newwords.discover(frame, column="body", method="entropy") == newwords.discover(texts, method="entropy") != []
    assert frame.count() == len(texts)
    with pytest.raises(NewwordsError, match="no text column 'text': give column= one of 'title', 'body'"):
        newwords.discover(frame)
    with pytest.raises(NewwordsError, match="cannot be a Column"):
        newwords.discover(frame.body)
    with pytest.raises(NewwordsError, match=r"the RDD holds Row\(title.*, not a str"):
        newwords.discover(frame.rdd)


def test_a_dataframe_of_gbk_is_not_read_as_replacement_characters(spark, files, texts):
    frame = spark.read.text(str(files / "gbk.txt"))
    with pytest.raises(NewwordsError, match="the column 'value' is not valid utf-8"):
        newwords.discover(frame)
    with engine_for(frame, encoding="gb18030") as engine:
        assert on_executors(engine) == lines_in(texts)


@pytest.mark.parametrize("kind", ["list", "RDD"])
def test_no_text_gives_no_words(spark, kind, remarks):
    assert newwords.discover([] if kind == "list" else spark.sparkContext.emptyRDD(), engine="spark") == []
    assert "the input has no text" in remarks.text
