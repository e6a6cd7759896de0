"""Find new Chinese words in raw text, segment with them, and strip chatter from questions."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from newwords.discovery.adapt import adapt
    from newwords.discovery.discover import discover
    from newwords.discovery.word import Word
    from newwords.errors import NewwordsError
    from newwords.hookspecs import hookimpl
    from newwords.irrelevant.tagger import clean, load_tagger
    from newwords.segmenters.segmenter import Segmenter, load

__all__ = ["NewwordsError", "Segmenter", "Word", "adapt", "clean", "discover", "hookimpl", "load", "load_tagger"]

# Imported on first use: spaCy and the command line both load this package long before they need NumPy or Numba.
_MODULES = {
    "adapt": "discovery.adapt",
    "discover": "discovery.discover",
    "Word": "discovery.word",
    "NewwordsError": "errors",
    "hookimpl": "hookspecs",
    "clean": "irrelevant.tagger",
    "load_tagger": "irrelevant.tagger",
    "Segmenter": "segmenters.segmenter",
    "load": "segmenters.segmenter",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'newwords' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"newwords.{_MODULES[name]}"), name)
    return globals()[name]
