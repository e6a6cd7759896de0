import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI nothing may be skipped for want of Spark, torch or a browser; only the corpora are optional."""
    report = yield
    if report.skipped and os.environ.get("CI") and "data" not in item.fixturenames:
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora."""
    folder = Path(os.environ.get("NEWWORDS_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set NEWWORDS_DATA to the folder of corpora")
    return folder


@pytest.fixture
def cli(capsys):
    """Run a command in this process; the result has returncode, stdout and stderr."""
    from newwords.cli import main

    def run(*arguments):
        capsys.readouterr()
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return subprocess.CompletedProcess(arguments, code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def python():
    """Run this Python in a new process, which must succeed unless check=False."""

    def run(*arguments, check=True, **options):
        command = [sys.executable, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)
        assert not check or result.returncode == 0, result.stderr
        return result

    return run
