from collections.abc import Callable
from typing import Any

from newwords.hookspecs import hookimpl
from newwords.plugins import Deferred


@hookimpl
def newwords_miners() -> dict[str, Callable[..., Any]]:
    return {name: Deferred(f"newwords_plugins.{name}:mine") for name in ("auto", "entropy", "apriori")}


@hookimpl
def newwords_exporters() -> dict[str, Callable[..., Any]]:
    return {
        "tsv": Deferred("newwords_plugins.tables:export_tsv"),
        "jsonl": Deferred("newwords_plugins.tables:export_jsonl"),
        "pkuseg": Deferred("newwords_plugins.pkuseg:export_pkuseg"),
    }
