"""The product as a user gets it: installed from a git URL, with no extras, outside the checkout."""

import configparser
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import ROOT

OLDEST, NEWEST = "3.11", "3.13"
USE = """
import importlib.util, jieba, jieba_ext, newwords, spacy
assert not any(map(importlib.util.find_spec, ["torch", "pyspark", "gensim"]))
jieba.load_userdict("userdict.txt")
assert "饭搭子" in jieba.lcut("找个饭搭子")
nlp = spacy.blank("zh")
nlp.add_pipe("newword_corrector")
nlp.add_pipe("irrelevant_phrase_tagger")
doc = nlp("你好，宽带怎么续费")
assert "宽带" in [token.text for token in doc] and doc._.clean_text == "宽带怎么续费"
"""


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).stdout.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for command in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m."],
    ):
        run("git", *command, cwd=folder)
    return folder


def interpreter(version):
    if sys.version.startswith(version):
        return sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = [*pyenv.glob(f"versions/{version}.*/bin/python"), *filter(None, [shutil.which(f"python{version}")])]
    return found[0] if found else pytest.skip(f"Python {version} is not installed")


@pytest.mark.parametrize("version", [OLDEST, NEWEST])
def test_the_base_install_does_the_main_job(version, repository, tmp_path):
    run(interpreter(version), "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    run(programs / "pip", "install", "--quiet", "--no-compile", f"git+{repository.as_uri()}")
    options = {"cwd": tmp_path, "env": {"PATH": str(programs), "HOME": str(tmp_path)}}
    run("newwords", "discover", ROOT / "examples" / "corpus.txt", "--format", "jieba", "-o", "userdict.txt", **options)
    run("python", "-c", USE, **options)
    for command, extra in (
        ("train bilstm {}/gold.txt -o model", "train"),
        ("discover {}/corpus.txt --engine spark", "spark"),
    ):
        arguments = [part.format(ROOT / "examples") for part in command.split()]
        result = subprocess.run(["newwords", *arguments], capture_output=True, encoding="utf-8", **options)
        assert result.returncode == 1 and f'pip install ".[{extra}]"' in result.stderr.splitlines()[-1]


def test_every_package_is_declared():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    homes = dict(line.split(" = ") for line in setup["options"]["package_dir"].strip().splitlines())
    found = {
        ".".join([name, *path.parent.relative_to(ROOT / home).parts])
        for name, home in homes.items()
        for path in (ROOT / home).rglob("*.py")
    }
    assert found == set(setup["options"]["packages"].split())


def test_nowhere_to_keep_compiled_kernels(python, tmp_path):
    """As with a read-only install and home. Root can write anywhere, so here the folders' names are taken by files."""
    shutil.copytree(ROOT / "newwords", tmp_path / "newwords", ignore=shutil.ignore_patterns("__pycache__"))
    for package in (tmp_path / "newwords").rglob("__init__.py"):
        (package.parent / "__pycache__").touch()
    (tmp_path / "home").touch()
    code = "import newwords; print(newwords.__file__, *newwords.load('dictionary').cut('你好世界'))"
    result = python("-c", code, cwd=tmp_path, env={"HOME": str(tmp_path / "home"), "PYTHONIOENCODING": "utf-8"})
    assert result.stdout.split() == [str(tmp_path / "newwords" / "__init__.py"), "你好", "世界"] and not result.stderr
