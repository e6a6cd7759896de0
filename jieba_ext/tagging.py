"""Reaching jieba's part-of-speech taggers, which keep tags of their own and cut in their own way."""

import gc
import sys
from collections.abc import Callable, Collection, Iterator
from functools import wraps
from typing import Any

from newwords.lexicon.stock_jieba import import_jieba

#: The attribute of a jieba.Tokenizer that holds the added words which posseg would take apart.
KEPT_WHOLE = "_newwords_kept_whole"


def tag_tables(tokenizer: Any) -> list[dict[str, str]]:
    """Of every tagger that uses `tokenizer`. jieba keeps no list of them, so the collector has to be asked."""
    if (posseg := sys.modules.get("jieba.posseg")) is None:
        return []
    kind = posseg.POSTokenizer
    taggers = {posseg.dt, *(item for item in gc.get_referrers(kind) if type(item) is kind)}
    return [tagger.word_tag_tab for tagger in taggers if vars(tagger).get("tokenizer") is tokenizer]


def dictionary_tags(tokenizer: Any) -> dict[str, str]:
    """The tags that a new tagger would start with."""
    with tokenizer.get_dict_file() as stream:
        rows = map(str.split, stream.read().decode("utf-8").split("\n"))
    return {row[0]: row[2] for row in rows if len(row) > 2}


def keep_whole(tokenizer: Any, words: Collection[str]) -> None:
    """Make taggers on `tokenizer` agree with `cut` on those of `words` that hold - or %, where posseg always cuts."""
    vars(tokenizer).pop(KEPT_WHOLE, None)
    if awkward := {word for word in words if "-" in word or "%" in word}:
        setattr(tokenizer, KEPT_WHOLE, awkward)
        tagger = import_jieba("jieba.posseg").POSTokenizer
        if not hasattr(tagger._POSTokenizer__cut_internal, "__wrapped__"):
            tagger._POSTokenizer__cut_internal = _around_kept_words(tagger._POSTokenizer__cut_internal)


def _around_kept_words(cut: Callable[..., Iterator[Any]]) -> Callable[..., Iterator[Any]]:
    """On the class, since a tagger may be made later. It changes nothing for a tokenizer without such words."""

    @wraps(cut)
    def cut_around(tagger: Any, sentence: str, HMM: bool = True) -> Iterator[Any]:
        words, done = getattr(tagger.tokenizer, KEPT_WHOLE, ()), 0
        sentence = import_jieba().strdecode(sentence)
        if words and ("-" in sentence or "%" in sentence):
            tagger.makesure_userdict_loaded()
            for word, start, end in tagger.tokenizer.tokenize(sentence, HMM=HMM):
                if word in words:
                    yield from cut(tagger, sentence[done:start], HMM)
                    yield import_jieba("jieba.posseg").pair(word, tagger.word_tag_tab.get(word, "x"))
                    done = end
        yield from cut(tagger, sentence[done:], HMM)

    return cut_around
