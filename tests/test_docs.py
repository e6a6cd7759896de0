"""The examples in the manual run, page by page, in a scratch folder that holds a copy of examples/."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import ROOT

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(python|bash)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A line `expression  # => value` claims that value.
CLAIM = re.compile(r"^(\S.*?)  # => (.+)$", re.MULTILINE)
NEEDS = {"spark": "pyspark", "training": "torch"}


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=name_of)
def test_examples_run(page, tmp_path, python):
    if page.stem in NEEDS:
        pytest.importorskip(NEEDS[page.stem])
    if page.stem == "spark" and not shutil.which("java"):
        pytest.skip("Spark needs Java")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    steps = ["import subprocess"]
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        shell = f"subprocess.run(['bash', '-euo', 'pipefail', '-c', {code!r}], check=True)"
        steps.append(CLAIM.sub(r"assert (got := \1) == (\2), got", code) if language == "python" else shell)
    (tmp_path / "page.py").write_text("\n".join(steps), "utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    python("page.py", cwd=tmp_path, env=os.environ | {"PATH": path}, stdin=subprocess.DEVNULL)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
