import random

import pytest

from newwords.irrelevant.cleaning import without_spans
from newwords_training.recipes.irrelevant_questions import parsed


@pytest.mark.parametrize(
    ("marked", "cleaned"),
    [
        ("[你好]，[我想问一下]宽带怎么续费，[谢谢]", "宽带怎么续费"),
        ("[你好]！[在吗]？？", ""),
        ("  [谢谢]~~ ", ""),
        ("能退吗？[谢谢]！", "能退吗？"),
        ("能退吗，[谢谢]。", "能退吗。"),
        ("能退吗，[急]，[谢谢]。运费谁出", "能退吗。运费谁出"),
        ("坏了，[请问]能退吗", "坏了，能退吗"),
        ("坏了[请问]，能退吗", "坏了，能退吗"),
        ("坏了，[请问]：能退吗", "坏了，能退吗"),
        ("坏了。[请问]，能退吗", "坏了。能退吗"),
        ("坏了 [请问] 能退吗", "坏了 能退吗"),
        ("坏了[请问]能退吗", "坏了能退吗"),
        ("能退吗（[急]）", "能退吗"),
        ("【[求助]】能退吗", "能退吗"),
        ("能退吗（[急]，明天要用）", "能退吗（明天要用）"),
        ("能退吗（明天要用，[谢谢]）", "能退吗（明天要用）"),
        ("[你好]，“退款”在哪", "“退款”在哪"),
        ("[你好]，-5度能用吗", "-5度能用吗"),
        ("[请问].NET怎么装", ".NET怎么装"),
        ("[请问]¥100够吗", "¥100够吗"),
        ("能退吗[谢谢]🙏", "能退吗🙏"),
        ("转氨酶75[请问]3天能降吗", "转氨酶75 3天能降吗"),
        ("转氨酶75.[请问]3天能降吗", "转氨酶75. 3天能降吗"),
        ("[你好]！\r\n能退吗，[谢谢]\n[再见]", "\r\n能退吗\n"),
        ("，，能退吗，，", "，，能退吗，，"),
        ("[你好]，坏了，，能退吗，", "坏了，，能退吗，"),
    ],
)
def test_only_dangling_punctuation_goes(marked, cleaned):
    assert without_spans(*parsed(marked)) == cleaned


def test_spans_may_overlap_or_come_in_any_order():
    assert without_spans("你好请问能退吗谢谢", [(7, 9), (1, 4), (0, 2)]) == "能退吗"


def test_a_million_marks_before_a_phrase():
    assert without_spans("能退吗" + "，" * 1_000_000 + "谢谢", [(1_000_003, 1_000_005)]) == "能退吗"


def test_content_and_line_breaks_always_survive():
    chance = random.Random(0)
    for _ in range(2000):
        pieces = chance.choices(
            ["[好]", "[好]", "甲", "乙", "5", "%", "\n", *"，。？ ~（）“”."], k=chance.randrange(10)
        )
        text, spans = parsed("".join(pieces))
        cleaned = without_spans(text, spans)
        assert [c for c in cleaned if c in "好甲乙5%\n"] == [c for c in text if c in "甲乙5%\n"], text
