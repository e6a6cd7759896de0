"""Getting a SparkContext: the one that is running, or one of our own."""

import os
import re
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway

from newwords.discovery.options import DiscoveryOptions
from newwords.errors import NewwordsError
from newwords.parallel import available_cores
from newwords_plugins.spark.failures import root_cause

LOOPBACK = "127.0.0.1"
JAVA = "Java 17 or 21 (such as apt install openjdk-17-jre-headless)"
# In megabytes. Spark refuses a heap of under 450, and each task needs room for its buffers.
LEAST_HEAP, HEAP_PER_CORE = 512, 64


def is_on_this_machine(master: str) -> bool:
    return master.startswith("local")


def running_context() -> SparkContext | None:
    return SparkContext._active_spark_context


@contextmanager
def spark_context(options: DiscoveryOptions) -> Iterator[SparkContext]:
    """The running context, which is left running, or else a new one, which is stopped."""
    if context := running_context():
        if options.master not in (None, context.master):
            raise NewwordsError(f"Spark is already running on {context.master}: stop it, or leave out --master")
        yield context
        return
    context = _start(options)
    try:
        yield context
    finally:
        context.stop()


def _start(options: DiscoveryOptions) -> SparkContext:
    settings, defaults = {"spark.ui.showConsoleProgress": "false"}, {}
    if "PYSPARK_GATEWAY_PORT" in os.environ:  # Under spark-submit, which has made the choices.
        settings |= {"spark.master": options.master} if options.master else {}
    else:
        settings |= _own_settings(options)
        defaults = {"SPARK_LOCAL_IP": LOOPBACK} if is_on_this_machine(settings["spark.master"]) else {}
    with _environment(defaults):
        _launch_java(SparkConf(loadDefaults=False).setAll(list(settings.items())))
        configuration = SparkConf().setAll(list(settings.items())).setIfMissing("spark.app.name", "newwords")
        master = configuration.get("spark.master") or ""
        # Workers would otherwise run the python3 on PATH, which need not have newwords.
        python = {"PYSPARK_PYTHON": sys.executable} if is_on_this_machine(master) else {}
        with _environment(python), _interrupt_handler_kept():
            try:
                return SparkContext(conf=configuration)
            except Py4JJavaError as error:
                raise NewwordsError(f"Spark did not start on {master} ({root_cause(error)}): check --master") from error


def _own_settings(options: DiscoveryOptions) -> dict[str, str]:
    master = options.master or f"local[{options.threads or '*'}]"
    heap = max(options.memory_bytes // 3 >> 20, LEAST_HEAP, HEAP_PER_CORE * (options.threads or available_cores()))
    settings = {"spark.master": master, "spark.driver.memory": f"{heap}m", "spark.log.level": "OFF"}
    if is_on_this_machine(master):
        settings |= {
            "spark.driver.host": LOOPBACK,
            "spark.driver.bindAddress": LOOPBACK,
            "spark.ui.enabled": "false",
            "spark.local.dir": tempfile.gettempdir(),
        }
    return settings


def _launch_java(configuration: SparkConf) -> None:
    """Start the JVM, unless there is one, with its banners kept off the terminal."""
    if SparkContext._gateway:
        return
    home = os.environ.get("JAVA_HOME")
    if "PYSPARK_GATEWAY_PORT" not in os.environ and not shutil.which("java", path=home and Path(home, "bin")):
        where = f"JAVA_HOME ({home}) holds none" if home else "there is none on PATH"
        raise NewwordsError(f"the Spark engine needs Java, and {where}: install {JAVA}, or set JAVA_HOME to it")
    with tempfile.TemporaryFile() as output:
        try:
            gateway = launch_gateway(configuration, {"stdout": output, "stderr": output})
        except PySparkException as error:
            output.seek(0)
            said = re.search(r".*(?:Error|Exception)\b.*", output.read().decode(errors="replace"))
            reason = said[0].strip() if said else "Java ended at once"
            raise NewwordsError(f"Spark did not start ({reason}): check --master, and that you have {JAVA}") from error
    SparkContext._ensure_initialized(gateway=gateway)


@contextmanager
def _environment(defaults: Mapping[str, str]) -> Iterator[None]:
    """Some of pyspark's settings can only be given this way."""
    added = {name: value for name, value in defaults.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]


@contextmanager
def _interrupt_handler_kept() -> Iterator[None]:
    """pyspark takes over Ctrl-C for good, and its handler fails once the context has stopped."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)
