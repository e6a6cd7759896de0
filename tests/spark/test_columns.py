import pytest

import newwords

TEXTS = ["我们在云原生平台上找饭搭子", "医生您好，请问头疼怎么办？谢谢", "", None]


@pytest.fixture
def frame(spark):
    return spark.createDataFrame([(text,) for text in TEXTS], "text string")


def each(function):
    return [None if text is None else function(text) for text in TEXTS]


def test_models_and_user_words_reach_the_executors(frame, tmp_path):
    from newwords_plugins.spark.columns import segment

    (tmp_path / "words.txt").write_text("上找饭\n", "utf-8")
    stock, taught, forced = newwords.load("dictionary"), newwords.load("dictionary"), newwords.load()
    taught.add_words(["云原生"])
    forced.add_words(["上找饭"], force=True)
    columns = (
        segment("text", taught),
        segment(frame.text, stock, words=["云原生"]),
        segment("text", stock),
        segment("text", words=tmp_path / "words.txt", force=True),
    )
    results = [list(column) for column in zip(*frame.select(*columns).collect(), strict=True)]
    assert results == [each(taught.cut), each(taught.cut), each(stock.cut), each(forced.cut)]
    assert ["云原生" in column[0] for column in results[:3]] == [True, True, False]
    assert "上找饭" in results[3][0]


def test_cleaning(frame):
    from newwords_plugins.spark.columns import clean

    hmm = newwords.load_tagger(method="hmm")
    rows = frame.select(clean("text"), clean("text", hmm)).collect()
    assert [tuple(row) for row in rows] == list(zip(each(newwords.clean), each(hmm.clean), strict=True))
    assert "谢谢" not in rows[1][0]


def test_invalid_text_is_an_error(spark):
    from newwords_plugins.spark.columns import segment

    frame = spark.createDataFrame([("你好".encode("gbk"),)], "text binary")
    with pytest.raises(Exception, match="the column is not valid UTF-8"):
        frame.select(segment("text", "dictionary")).collect()
