"""Getting a SparkContext: the one that is running, or one of our own."""

import os
import re
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from py4j.java_gateway import JavaGateway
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
ON_ONE_MACHINE = {
    "spark.driver.host": LOOPBACK,
    "spark.driver.bindAddress": LOOPBACK,
    "spark.ui.enabled": "false",
    # The JVM only moves bytes, and none over a network: optimising its code and packing them cost more than they save.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m",
    "spark.rdd.compress": "false",
    "spark.shuffle.compress": "false",
    "spark.shuffle.spill.compress": "false",
    "spark.shuffle.checksum.enabled": "false",
}


def is_on_this_machine(master: str | None) -> bool:
    return (master or "").startswith("local")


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
    # spark-submit has started the JVM, and its arguments have made the choices.
    is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    settings = {"spark.ui.showConsoleProgress": "false"} | ({} if is_submitted else _own_settings(options))
    settings |= {"spark.master": options.master} if options.master else {}
    with ExitStack() as cleanup:
        if not is_submitted and not SparkContext._gateway:
            cleanup.enter_context(_java(settings))
        context = _start(settings)
        cleanup.callback(context.stop)
        yield context


def _own_settings(options: DiscoveryOptions) -> dict[str, str]:
    master = options.master or f"local[{options.threads or '*'}]"
    heap = max(options.memory_bytes // 3 >> 20, LEAST_HEAP, HEAP_PER_CORE * (options.threads or available_cores()))
    settings = {"spark.master": master, "spark.driver.memory": f"{heap}m"}
    if is_on_this_machine(master):
        settings |= ON_ONE_MACHINE | {"spark.local.dir": tempfile.gettempdir()}
    return settings


def _start(settings: dict[str, str]) -> SparkContext:
    SparkContext._ensure_initialized()
    configuration = SparkConf().setAll(list(settings.items())).setIfMissing("spark.app.name", "newwords")
    master = configuration.get("spark.master")
    # Workers would otherwise run the python3 on PATH, which need not have newwords.
    python = {"PYSPARK_PYTHON": sys.executable} if is_on_this_machine(master) else {}
    with _environment(python), _interrupt_handler_kept():
        try:
            return SparkContext(conf=configuration)
        except Py4JJavaError as error:
            raise NewwordsError(f"Spark did not start on {master} ({root_cause(error)}): check --master") from error


@contextmanager
def _java(settings: dict[str, str]) -> Iterator[None]:
    """A JVM whose log is kept off the terminal. It is ended afterwards, or a later session would get our settings."""
    # In a thread, because a launch that Ctrl-C cuts short leaves a JVM that never ends.
    with ThreadPoolExecutor(1) as pool:
        launching = pool.submit(_launched, settings)
        try:
            SparkContext._ensure_initialized(gateway=launching.result())
            yield
        finally:
            if not launching.exception():
                SparkContext._gateway = SparkContext._jvm = None
                launching.result().close()
                launching.result().proc.communicate()  # It ends, and removes its folders, when its input does.


def _launched(settings: dict[str, str]) -> JavaGateway:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=Path(home, "bin") if home else None):
        where = f"JAVA_HOME ({home}) holds none" if home else "there is none on PATH"
        raise NewwordsError(f"the Spark engine needs Java, and {where}: install {JAVA}, or set JAVA_HOME to it")
    configuration = SparkConf(loadDefaults=False).setAll(list(settings.items()))
    address = {"SPARK_LOCAL_IP": LOOPBACK} if is_on_this_machine(settings["spark.master"]) else {}
    with tempfile.TemporaryFile() as output, _environment(address):
        try:
            return launch_gateway(configuration, {"stdout": output, "stderr": output})
        except PySparkException as error:
            output.seek(0)
            said = re.search(r".*(?:Error|Exception)\b.*", output.read().decode(errors="replace"))
            reason = said[0].strip() if said else "Java ended at once"
            raise NewwordsError(f"Spark did not start ({reason}): check --master, and that you have {JAVA}") from error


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
