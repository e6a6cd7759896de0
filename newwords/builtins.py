"""What the core itself offers, registered like any other plugin."""

from collections.abc import Callable
from typing import Any

from newwords.hookspecs import hookimpl
from newwords.plugins import Deferred


@hookimpl
def newwords_model_loaders() -> dict[str, Callable[..., Any]]:
    return {
        "dictionary": Deferred("newwords.segmenters.dictionary:Dictionary"),
        "crf": Deferred("newwords.segmenters.crf:Crf"),
        "corrector": Deferred("newwords.segmenters.corrector:Corrector"),
        "bilstm": Deferred("newwords.segmenters.bilstm:BiLstm"),
        "irrelevant": Deferred("newwords.irrelevant.tagger:Tagger"),
    }


@hookimpl
def newwords_engines() -> dict[str, Callable[..., Any]]:
    return {"local": Deferred("newwords.counting.local:LocalEngine")}
