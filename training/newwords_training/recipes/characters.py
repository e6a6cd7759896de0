"""Rebuild ``newwords/text/characters.npz``: the class and the folded form of every code point.

The table is shipped, not computed at run time, so that a newer Unicode or OpenCC cannot change what a model sees.
"""

import sys
import unicodedata
from functools import partial

import numpy as np
import opencc
import regex

from newwords.text import characters as kinds

# Later patterns win.
PATTERNS = [
    (kinds.LETTER, r"[\p{L}\p{Nl}]"),
    (kinds.HAN, r"[\p{Han}&&[\p{L}\p{Nl}]]|[\U00020000-\U0003fffd]"),
    (kinds.LATIN, r"[[\p{Latin}\p{Greek}\p{Cyrillic}]&&\p{L}]"),
    (kinds.DIGIT, r"\p{Nd}"),
    (kinds.SPACE, r"[\s\x1c-\x1f]"),
    (kinds.NEWLINE, r"\n"),
    (kinds.POINT, r"[.．]"),
    (kinds.NAME_DOT, r"[·・‧•]"),
    (kinds.PICTURE, r"\p{Extended_Pictographic}"),
    (kinds.FLAG, r"\p{Regional_Indicator}"),
    (kinds.MARK, r"[\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=V}\p{GCB=T}]"),
    (kinds.JOINER, "\u200d"),
]
# Variants that OpenCC leaves alone because they are also simplified characters in their own right.
VARIANTS = dict(zip("著麽妳牠祂馀「」『』・‧•", "着么你它他余“”‘’···", strict=True))


def build() -> dict[str, np.ndarray]:
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    classes = np.full(len(everything), kinds.SYMBOL, np.uint8)
    for kind, pattern in PATTERNS:
        for run in regex.finditer(f"(?:{pattern})+", everything, regex.V1):
            classes[run.start() : run.end()] = kind
    simplify = opencc.OpenCC("t2s").convert
    pairs = []
    for character in everything:
        folded = character
        for _ in range(2):  # One conversion can give a character that converts again.
            for step in (partial(unicodedata.normalize, "NFKC"), str.lower):
                folded = step(folded) if len(step(folded)) == 1 else folded
            folded = VARIANTS.get(folded, folded)
            if classes[ord(folded)] == kinds.HAN and len(simplify(folded)) == 1:
                folded = simplify(folded)
        if folded != character:
            pairs.append((ord(character), ord(folded)))
    return {"classes": classes, "folds": np.array(pairs, np.uint32)}


if __name__ == "__main__":
    table = build()
    np.savez_compressed(kinds.TABLE_PATH, classes=table["classes"], folds=table["folds"])
