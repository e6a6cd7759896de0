import os
import shutil
from importlib.metadata import version

import pytest

from conftest import ROOT

BROKEN = {
    "crashes": "raise RuntimeError('no luck')",
    "misspelt": "import newwords\n@newwords.hookimpl\ndef newwords_minors(): return {}",
    "usurper": "import newwords\n@newwords.hookimpl\ndef newwords_miners(): return {'entropy': None}",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory, python):
    """The command line, with the example plugin installed by pip and some faulty ones beside it."""
    folder = tmp_path_factory.mktemp("plugins")
    source, site = shutil.copytree(ROOT / "plugins" / "example", folder / "source"), folder / "site"
    python("-m", "pip", "install", "--quiet", "--no-deps", "--target", site, source)
    (site / "faulty-1.dist-info").mkdir()
    (site / "faulty-1.dist-info" / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    entries = "".join(f"{name} = {name}\n" for name in BROKEN)
    (site / "faulty-1.dist-info" / "entry_points.txt").write_text(f"[newwords]\n{entries}")
    for name, code in BROKEN.items():
        (site / f"{name}.py").write_text(code)
    return lambda *arguments, **options: python(
        "-m", "newwords", *arguments, env=os.environ | {"PYTHONPATH": str(site)}, **options
    )


def test_broken_plugins_are_named_and_the_rest_load(run):
    result = run("plugins")
    assert "miners: reduplication" in result.stdout and "miners: auto, entropy, apriori" in result.stdout
    assert "plugin crashes is broken" in result.stderr and "no luck" in result.stderr
    assert "plugin misspelt is broken" in result.stderr


@pytest.mark.parametrize("method", ["reduplication", "entropy"])
def test_a_strangers_miner_works_and_cannot_replace_ours(run, method):
    result = run("discover", "-", "--method", method, input="这家店绝绝子啊\n真是绝绝子了\n味道绝绝子哦\n")
    assert result.stdout.splitlines()[1].startswith("绝绝子\t")


def test_help_and_import_load_nothing_heavy(python):
    code = "import sys, newwords.cli as cli\ntry: cli.main(['--help'])\nfinally: print(*sys.modules)"
    assert not {"numpy", "numba", "jieba", "spacy"} & set(python("-c", code).stdout.splitlines()[-1].split())


def test_the_core_imports_no_host_and_no_other_package_of_ours(python):
    code = """
import importlib, pkgutil, sys, newwords
for module in pkgutil.walk_packages(newwords.__path__, "newwords."):
    if module.name != "newwords.__main__":
        importlib.import_module(module.name)
print(*sys.modules)"""
    result = python("-c", code)
    others = {"spacy", "torch", "pyspark", "jieba_ext", "spacy_newwords", "newwords_plugins", "newwords_training"}
    assert not others & set(result.stdout.split())
    assert not result.stderr


def test_version(cli):
    assert cli("--version").stdout == f"newwords {version('newwords')}\n"
