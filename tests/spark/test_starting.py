"""The engine starts Spark itself, or says in one line why it cannot."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from newwords.discovery.discover import open_engine
from newwords.discovery.options import DiscoveryOptions
from newwords.errors import NewwordsError

WITHOUT_PYSPARK = "import sys; sys.modules['pyspark'] = None; from newwords.cli import main; sys.exit(main())"


@pytest.fixture
def command(corpora):
    return ["discover", corpora[1], "--method", "entropy", "--engine", "spark"]


def test_the_command_starts_spark_quietly_and_leaves_nothing(python, cli, command, tmp_path):
    pytest.importorskip("pyspark")
    result = python("-m", "newwords", *command, "--quiet", cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert result.stdout == cli(*command[:-2]).stdout
    assert result.stderr == ""
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_spark_listens_on_loopback_only(spark):
    java = psutil.Process(spark.sparkContext._gateway.proc.pid)
    addresses = {socket.laddr.ip for socket in java.net_connections() if socket.status == psutil.CONN_LISTEN}
    assert {address.removeprefix("::ffff:") for address in addresses} == {"127.0.0.1"}
    assert spark.sparkContext.pythonExec == os.environ.get("PYSPARK_PYTHON", sys.executable)


def test_without_pyspark(python, command):
    result = python("-c", WITHOUT_PYSPARK, *command, check=False)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert 'needs pyspark: run pip install ".[spark]"' in result.stderr


def test_without_java(python, command, tmp_path):
    pytest.importorskip("pyspark")
    environment = {name: value for name, value in os.environ.items() if name != "JAVA_HOME"} | {"PATH": str(tmp_path)}
    result = python("-m", "newwords", *command, env=environment, check=False)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "needs Java, and there is none on PATH: install Java 17" in result.stderr


def test_a_master_that_makes_no_sense(python, command):
    pytest.importorskip("pyspark")
    result = python("-m", "newwords", *command, "--master", "nonsense", check=False)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "check --master" in result.stderr


def test_another_master_than_the_running_one(spark):
    with pytest.raises(NewwordsError, match=r"already running on local\[2\]"):
        open_engine(["你好"], DiscoveryOptions(engine="spark", master="local[3]"))


def test_listing_plugins_does_not_import_pyspark(python):
    listing = "import sys, newwords.plugins as p; print(p.find('engines', 'spark').target, 'pyspark' in sys.modules)"
    assert python("-c", listing).stdout.split() == ["newwords_plugins.spark.engine:SparkEngine", "False"]


def test_an_interrupt_while_java_starts_leaves_no_process(command, tmp_path):
    pytest.importorskip("pyspark")
    arguments = [sys.executable, "-m", "newwords", *map(str, command)]
    process = psutil.Popen(arguments, stderr=subprocess.PIPE, text=True, env=os.environ | {"TMPDIR": str(tmp_path)})
    while not (java := process.children()) and process.poll() is None:
        time.sleep(0.02)
    process.terminate()
    assert process.communicate()[1] == "newwords: interrupted\n"
    assert [child.is_running() for child in java] == [False]
    assert list(tmp_path.iterdir()) == []
