import random
from itertools import pairwise

import numpy as np
import pytest

from newwords.lexicon.jieba_words import jieba_words
from newwords.lexicon.known import is_known
from newwords.text.batch import Batch, grouped
from newwords.text.characters import fold
from newwords.text.strings import Strings
from newwords.text.trie import Trie
from newwords.text.units import BREAK, JOIN, LONGEST_STRETCH


def units(text):
    edges = np.flatnonzero(Batch([text]).gaps[: len(text) + 1] != JOIN)
    return [text[start:end] for start, end in pairwise(edges)]


@pytest.mark.parametrize(
    "expected",
    [
        ["新", "款", "SPF50", "霜"],
        ["3.14", "元", ".", "5", "."],
        ["ＵＳＢ", "和", "café", "和", "cafe\u0301"],
        ["葛\U000e0100", "𠮷", "䶮", "〇"],
        ["棒", "👍🏽", "👨‍👩‍👧", "❤️", "🇨🇳", "🇯🇵", "1️⃣"],
        ["COVID", "-", "19"],
        ["a", "  ", "b", "\r\n", "\n", "\t\u3000", "c"],
        ["\ud800", "\0", "好"],
    ],
)
def test_units(expected):
    assert units("".join(expected)) == expected


def test_folding_is_one_code_point_for_one():
    assert fold("ＵＳＢ臺灣İ㈱，") == "usb台湾İ㈱,"


@pytest.mark.parametrize("piece", ["好", "好好，"])
def test_a_long_line_is_broken_into_bounded_stretches(piece):
    breaks = np.flatnonzero(Batch([piece * 200_000]).gaps == BREAK)
    assert np.diff(breaks).max() <= LONGEST_STRETCH


@pytest.mark.parametrize("seed", range(20))
def test_trie_finds_what_a_search_finds(seed):
    chance = random.Random(seed)
    words = sorted({"".join(chance.choices("甲乙丙𠮷", k=chance.randint(1, 4))) for _ in range(30)}, key=hash)
    text = "".join(chance.choices("甲乙丙丁𠮷\n", k=200))
    batch, trie = Batch([text]), Trie.numbered(Strings.of(words))
    expected = [(i, i + len(w), n) for i in range(len(text)) for n, w in enumerate(words, 1) if text.startswith(w, i)]
    assert list(map(tuple, trie.matches(batch.codes, batch.gaps).T.tolist())) == sorted(expected)
    assert trie.values(Strings.of([*words, "丁"])).tolist() == [*range(1, len(words) + 1), 0]


def test_groups_keep_every_text_in_order():
    texts = ["字" * (n % 97) for n in range(5000)]
    groups = list(grouped(iter(texts), 1000))
    assert [text for group in groups for text in group] == texts
    assert len(groups) < 500


def test_jiebas_words_are_read_as_jieba_reads_them():
    import jieba

    expected, total = jieba.Tokenizer.gen_pfdict(jieba.Tokenizer().get_dict_file())
    ours = jieba_words()
    assert dict(zip(ours.words.tolist(), ours.frequencies.tolist(), strict=True)) == {
        word: count for word, count in expected.items() if count
    }
    assert ours.frequencies.sum() == total


def test_known_in_either_script():
    words = ["今天", "學習", "瞭解", "乾坤", "饭搭子", "\ud800好", "a\nb", ""]
    assert is_known(words).tolist() == [True] * 4 + [False] * 4
