import gzip
import io
import logging
import random

import pytest

from newwords.errors import NewwordsError
from newwords.files import decoding
from newwords.files.decoding import Decoder, read_lines

SIMPLIFIED = "我们采用云原生架构，今天和饭搭子去食堂。\n苯二氮䓬与𩽾𩾌鱼\n"
TRADITIONAL = "我們在臺灣學習機器學習與資料庫，這間餐廳的服務態度讓顧客覺得滿意。\n瑪麗‧居禮在裏面～\n"


def decoded(data, encoding=None):
    return "".join(Decoder("sample.txt", encoding).blocks(io.BytesIO(data)))


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize("repeats", [1, 600])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(SIMPLIFIED, name) for name in ("utf-8", "utf-8-sig", "utf-16", "gb18030")]
    + [(TRADITIONAL, name) for name in ("cp950", "gb18030")],
)
def test_every_encoding_gives_the_same_text(text, encoding, repeats, compress):
    assert decoded(compress((text * repeats).replace("\n", "\r\n").encode(encoding))) == text * repeats


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030", "cp950"])
@pytest.mark.parametrize("head", [100_000, decoding.BLOCK_BYTES - 1, 3_000_000])
def test_a_long_ascii_head_does_not_mislead(encoding, head):
    text = ("plain text\n" * head)[:head] + TRADITIONAL
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_blocks_may_end_inside_a_character_or_a_line_end(monkeypatch, encoding):
    text = "a\r\n\r\rb\n" + SIMPLIFIED.replace("\n", "\r\n") + "\r"
    for size in range(5, 20):
        monkeypatch.setattr(decoding, "BLOCK_BYTES", size)
        assert decoded(text.encode(encoding), encoding) == "a\n\n\nb\n" + SIMPLIFIED + "\n"


def test_encoding_overrides_an_ambiguous_file():
    assert decoded("模式".encode("gbk"), "gbk") == "模式"
    assert decoded("云原生".encode("utf-16-le"), "utf-16-le") == "云原生"


def test_only_other_encodings_are_remarked_on(caplog):
    caplog.set_level(logging.INFO, "newwords")
    decoded(SIMPLIFIED.encode("utf-8-sig"))
    assert not caplog.messages
    decoded(SIMPLIFIED.encode("gb18030"))
    assert ["sample.txt" in message and "gb18030" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (random.Random(1).randbytes(5000), "sample.txt"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "sample.txt"),
        ("你好\n世\0界".encode(), "sample.txt, line 2: a NUL"),
        ("hello".encode("utf-16-le"), "NUL"),
        (SIMPLIFIED.encode()[:-2], "line 2: not valid utf-8"),
        (SIMPLIFIED.encode() * 20_000 + SIMPLIFIED.encode("gb18030"), "line 40001: not valid utf-8"),
        (gzip.compress(SIMPLIFIED.encode())[:-9], "sample.txt is a damaged gzip"),
    ],
    ids=["random", "picture", "nul", "no-mark", "cut-short", "mixed", "gzip"],
)
def test_bad_bytes_are_an_error_that_names_the_file(data, message):
    with pytest.raises(NewwordsError, match=message):
        decoded(data)


@pytest.mark.parametrize("encoding", ["klingon", "hex", ""])
def test_unknown_encoding(encoding):
    with pytest.raises(NewwordsError, match="not an encoding"):
        decoded(b"", encoding)


def test_only_line_feeds_and_carriage_returns_end_lines(tmp_path):
    (tmp_path / "a").write_text("甲\u2028乙\x0c丙\n\n丁", "utf-8")
    assert read_lines(tmp_path / "a") == ["甲\u2028乙\x0c丙", "", "丁"]
