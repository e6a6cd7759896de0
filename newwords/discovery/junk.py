"""Strings that are never new words, however a model cuts them."""

import re

import numpy as np

from newwords.text.characters import HAN, LETTER, NAME_DOT, classes_of, encode
from newwords.text.strings import Strings

NUMERALS = "0123456789零〇一二三四五六七八九十百千万亿两廿卅"
NUMBER = f"[{NUMERALS}][{NUMERALS}.点有余多几又]*"
MEASURES = "[年月日号时点分秒条款项章节编卷回集期届级等个次岁元块角倍成度天周人名位件种类层楼米里斤克]"
# A number, alone or with what counts or orders it. Names such as 三阳 and 5G网络 are not matched.
QUANTITY = re.compile(
    f"(?:[第初数几上近约]|百分之|周|星期)?(?:{NUMBER}{MEASURES}?[份代度半多前后]?)+|{NUMBER}分之{NUMBER}|[0-9.]+\\D"
)
# Function words of two characters that jieba happens to lack, Classical ones mostly.
STOP_WORDS = (
    "之以 之于 而不 者也 也者 矣乎 乎哉 也夫 也哉 焉耳 云尔 而已矣 何以为 的了 了的 了吗 了吧 了呢 的吧 的呢 的啊"
)
# A particle that belongs to the phrase around it, not to a word.
NEVER_FIRST, NEVER_LAST = "的了吗呢啊呀嘛矣们", "的吗呢啊嘛矣"


def is_junk(words: Strings) -> np.ndarray:
    """Numerals, dates, stop words, and what is not Chinese or dangles a dot or a particle."""
    folded = words.folded()
    first, last = folded.ends()
    classes = classes_of(folded.codes)
    junk = (words.count((classes == HAN) | (classes == LETTER)) == 0) | (words.lengths < 2)
    junk |= (classes_of(first) == NAME_DOT) | (classes_of(last) == NAME_DOT)
    junk |= np.isin(first, encode(NEVER_FIRST)) | np.isin(last, encode(NEVER_LAST))
    stop_words = set(STOP_WORDS.split())
    suspect = np.isin(first, encode("".join(word[0] for word in stop_words))) & (words.lengths <= 3)
    suspect |= words.count(np.isin(folded.codes, encode(NUMERALS))) > 0
    suspect &= ~junk
    junk[suspect] = [word in stop_words or bool(QUANTITY.fullmatch(word)) for word in folded[suspect].tolist()]
    return junk
