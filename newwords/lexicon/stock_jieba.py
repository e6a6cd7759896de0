"""jieba as it comes, without its start-up noise or the cache file that all users of a machine share."""

import importlib
import warnings
from functools import cache
from typing import Any


@cache
def import_jieba(module: str = "jieba") -> Any:
    """Newer Pythons and setuptools warn about jieba's source when it is first imported."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return importlib.import_module(module)


@cache
def _default_dictionary() -> tuple[dict[str, int], int]:
    tokenizer = import_jieba().Tokenizer()
    return tokenizer.gen_pfdict(tokenizer.get_dict_file())


def dictionary_of(tokenizer: Any) -> tuple[dict[str, int], int]:
    """The FREQ and total of a jieba.Tokenizer's main dictionary, without added words. They may be shared: only read."""
    return _default_dictionary() if tokenizer.dictionary is None else tokenizer.gen_pfdict(tokenizer.get_dict_file())


def initialize_quietly(tokenizer: Any) -> None:
    """What a jieba.Tokenizer does before its first cut, but with no log lines and no cache file."""
    with tokenizer.lock:
        if not tokenizer.initialized:
            frequencies, total = dictionary_of(tokenizer)
            tokenizer.FREQ, tokenizer.total, tokenizer.initialized = frequencies.copy(), total, True


def stock_tokenizer() -> Any:
    """A new jieba.Tokenizer over the default dictionary, which shares no words with any other."""
    tokenizer = import_jieba().Tokenizer()
    initialize_quietly(tokenizer)
    return tokenizer
