"""jieba as it comes, without its start-up noise or the cache file that all users of a machine share."""

import warnings
from functools import cache
from types import ModuleType
from typing import Any


@cache
def import_jieba() -> ModuleType:
    """Newer Pythons and setuptools warn about jieba's source when it is first imported."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import jieba

    return jieba


@cache
def _default_dictionary() -> tuple[dict[str, int], int]:
    tokenizer = import_jieba().Tokenizer()
    return tokenizer.gen_pfdict(tokenizer.get_dict_file())


def initialize_quietly(tokenizer: Any) -> None:
    """What a jieba.Tokenizer does before its first cut, but with no log lines and no cache file."""
    with tokenizer.lock:
        if tokenizer.initialized:
            return
        if tokenizer.dictionary is None:
            frequencies, total = _default_dictionary()
            tokenizer.FREQ, tokenizer.total = frequencies.copy(), total
        else:
            tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
        tokenizer.initialized = True


def stock_tokenizer() -> Any:
    """A new jieba.Tokenizer over the default dictionary, which shares no words with any other."""
    tokenizer = import_jieba().Tokenizer()
    initialize_quietly(tokenizer)
    return tokenizer
