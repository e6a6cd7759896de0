from collections.abc import Callable
from typing import Any

from newwords.hookspecs import hookimpl
from newwords.plugins import Deferred


@hookimpl
def newwords_engines() -> dict[str, Callable[..., Any]]:
    return {"spark": Deferred("newwords_plugins.spark.engine:SparkEngine")}
