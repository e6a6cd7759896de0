"""Taking spans out of a text, with the punctuation that they leave dangling."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

ENDS = "。．.｡！!？?…‼⁇⁈⁉﹖﹗"
PAUSES = "，,、；;：:～~〜—﹐﹑﹔﹕､"
BLANKS = " \t\u00a0\u3000" + "".join(map(chr, range(0x2000, 0x200C)))
SEPARATORS = ENDS + PAUSES + BLANKS
BRACKETS = dict(zip("（(【[〔“「『", "）)】]〕”」』", strict=True))
LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
# The point of .NET or .5 belongs to what follows.
LEADING = re.compile(rf"(?:(?!\.[A-Za-z0-9])[{re.escape(SEPARATORS)}])*")
ONE_WORD = re.compile(r"[A-Za-z0-9０-９]\.?\|\.?[A-Za-z0-9０-９]")


def _separator(before: str, after: str, opens: bool, closes: bool) -> str:
    """What to keep of the punctuation on the two sides of a phrase. `opens` and `closes`: no text is on that side."""
    if opens:
        return ""
    for marks in (before, after):
        if any(mark in ENDS for mark in marks):
            kept = marks.strip(BLANKS) if closes else marks if marks is before else marks.lstrip(BLANKS)
            return kept.rstrip(PAUSES) if closes else kept
    if closes:
        return ""
    return after.lstrip(BLANKS) if after.strip(BLANKS) and not before.strip(BLANKS) else before or after


def without_spans(text: str, spans: Iterable[Sequence[int]]) -> str:
    """The text without these spans. Of the punctuation on the two sides of one, only what still separates text stays.

    Line breaks stay, so a line that is all chatter becomes an empty line.
    """
    ordered = sorted((span[0], span[1]) for span in spans)
    if not ordered:
        return text
    kept: list[str] = []  # Characters, since those at the end may yet turn out to dangle.
    done = 0
    for start, end in ordered:
        kept += text[done:start]
        done = max(done, end)
        while True:
            before = "".join(takewhile(SEPARATORS.__contains__, reversed(kept)))[::-1]
            del kept[len(kept) - len(before) :]
            after = LEADING.match(text, done).group()  # type: ignore[union-attr]
            done += len(after)
            left, right = kept[-1] if kept else "\n", text[done : done + 1] or "\n"
            if BRACKETS.get(left) != right:
                break
            kept.pop()  # The brackets are now empty, and go as the phrase did.
            done += 1
        opens, closes = left in LINE_BREAKS or left in BRACKETS, right in LINE_BREAKS or right in BRACKETS.values()
        kept += _separator(before, after, opens, closes)
        if ONE_WORD.search("".join(kept[-2:]) + "|" + text[done : done + 2]):
            kept.append(" ")  # Two numbers must not become one.
    return "".join(kept) + text[done:]
