"""Registers the jieba exporters. Every command imports this module, so it stays light."""

from collections.abc import Callable
from typing import Any

from newwords.hookspecs import hookimpl
from newwords.plugins import Deferred


@hookimpl
def newwords_exporters() -> dict[str, Callable[..., Any]]:
    return {
        "jieba": Deferred("jieba_ext.user_dictionary:export_user_dictionary"),
        "jieba-main": Deferred("jieba_ext.main_dictionary:export_main_dictionary"),
    }
