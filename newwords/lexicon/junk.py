"""Strings that are never new words, however a model cuts them."""

import re

import numpy as np

from newwords.lexicon.jieba_words import jieba_words
from newwords.text.characters import HAN, LETTER, NAME_DOT, classes_of, encode
from newwords.text.strings import Strings

FIGURES = "0123456789〇○零一二两三四五六七八九十廿卅百千万亿"
MEASURES = "年月日号时点分秒条款项章节编卷回集期届级等个次岁元块角倍成度天周人名位件种类层楼米里斤克"
# A number, ordinal, fraction, date or time, alone or with its measure; folded. 三阳 and 5G网络 are not matched.
NUMERAL = re.compile(
    rf"(?:星期|[第周初数几上近约])?[{FIGURES}](?:[-.,:%/~多余几半有又{FIGURES}]|分之|年代|年度|世纪|月份|[{MEASURES}](?![{MEASURES}]))*"
)
# A number that has stuck to a neighbour (减100, 3楼), or a year of a reign (崇祯十七年).
WITH_NUMBER = re.compile(rf"\D[\d.]+|[\d.]+\D|..[{FIGURES}]+年")
# Function words that jieba happens to lack, Classical ones mostly.
STOP_WORDS = {"之以", "之于", "而不", "者也", "也者", "乎哉", "也夫", "也哉", "焉耳", "云尔"}
# Particles, which belong to the phrase around them; and what the Treebank attaches to a known word, as in 尤其是.
NEVER_FIRST, NEVER_LAST, ATTACHED = "的了吗呢啊呀嘛矣们", "的吗呢啊嘛矣", "是于"


def is_junk(words: Strings) -> np.ndarray:
    """Numerals, dates, stop words, and what is not Chinese or dangles a dot or a particle."""
    folded = words.folded()
    first, last = folded.ends()
    classes = classes_of(folded.codes)
    junk = (words.count((classes == HAN) | (classes == LETTER)) == 0) | (words.lengths < 2)
    junk |= (classes_of(first) == NAME_DOT) | (classes_of(last) == NAME_DOT)
    junk |= np.isin(first, encode(NEVER_FIRST)) | np.isin(last, encode(NEVER_LAST))
    longer = np.flatnonzero(np.isin(last, encode(ATTACHED)) & (words.lengths > 2))
    stems = Strings.from_spans(folded.codes, folded.offsets[longer], folded.offsets[longer + 1] - 1)
    junk[longer] |= jieba_words().frequency_of(stems) > 0
    suspect = np.isin(first, encode("".join(word[0] for word in STOP_WORDS))) & (words.lengths == 2)
    suspect |= words.count(np.isin(folded.codes, encode(FIGURES))) > 0
    suspect &= ~junk
    junk[suspect] = [
        word in STOP_WORDS or bool(NUMERAL.fullmatch(word) or WITH_NUMBER.fullmatch(word))
        for word in folded[suspect].tolist()
    ]
    return junk
