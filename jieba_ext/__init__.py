"""New words for jieba, and jieba's interface on the newwords segmenters."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jieba_ext.injection import Injection, inject, install_dictionary
    from jieba_ext.tokenizer import Tokenizer

__all__ = ["Injection", "Tokenizer", "inject", "install_dictionary"]


def __getattr__(name: str) -> Any:
    # Every command imports this package for its exporters' names, and most never need jieba or Numba.
    if name not in __all__:
        raise AttributeError(f"module 'jieba_ext' has no attribute {name!r}")
    return getattr(
        importlib.import_module("jieba_ext.tokenizer" if name == "Tokenizer" else "jieba_ext.injection"), name
    )
