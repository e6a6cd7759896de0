"""What the commands have in common: how they report their result, and a mistake."""

import os

import pytest

from conftest import ROOT
from newwords.errors import NewwordsError, needs_extra
from newwords.irrelevant.sentences import LONGEST_CLAUSE

CORPUS = ROOT / "examples" / "corpus.txt"


@pytest.fixture
def words(tmp_path):
    (tmp_path / "words.txt").write_text("云原生\n饭搭子\nType C接口\n", "utf-8")
    return tmp_path / "words.txt"


def test_export_says_how_much_it_wrote(cli, words, tmp_path):
    output = tmp_path / "pkuseg.txt"
    result = cli("export", words, CORPUS, "--format", "pkuseg", "-o", output)
    assert result.stderr.splitlines()[-1] == f"Wrote {output}: 2 lines, from a list of 3 words."


def test_adapt_reports_in_any_locale(python, tmp_path):
    command = ["-m", "newwords", "adapt", CORPUS, "--threads", 1, "-o", "领域"]
    result = python(*command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert result.stdout.startswith("Wrote 领域: ")


def test_a_wrong_model_is_refused_where_none_is_needed(cli, words):
    for command in (["export", words, CORPUS, "--format", "tsv"], ["discover", CORPUS, "--method", "entropy"]):
        result = cli(*command, "--model", "nope")
        assert (result.returncode, result.stdout) == (1, "") and "nope is not a model" in result.stderr


def test_clean_names_an_overlong_line(cli, tmp_path):
    (tmp_path / "a.txt").write_text("你好\n\n" + "宽" * (LONGEST_CLAUSE + 5000) + "\n谢谢\n", "utf-8")
    result = cli("clean", CORPUS, tmp_path / "a.txt")
    assert result.returncode == 1 and f"{tmp_path / 'a.txt'}, line 3: " in result.stderr


def test_a_missing_extra_is_explained_for_a_checkout_and_a_wheel():
    message = r'needs nonesuch: .*"\.\[train\]" .*checkout, or add \[train\] to the wheel'
    with pytest.raises(NewwordsError, match=message), needs_extra("train", "training"):
        __import__("nonesuch")
