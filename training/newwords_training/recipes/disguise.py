"""Names that no model would guess.

A novel's names are often made of everyday characters and words. The teacher misses those just as the CRF does, so its
labels alone never show the ranker a frequent word that only the counts reveal.
"""

import random
from collections import Counter
from string import ascii_letters

from newwords.lexicon.jieba_words import jieba_words
from newwords.text.strings import Strings
from newwords_training.recipes.sources import HAN_WORD
from newwords_training.segmented import Sentence

LEAST_COUNT, SHARE = 5, 0.3
NAME_TAGS, COMMONEST_NAME = (b"nr", b"ns", b"nz"), 2000
# A made-up name's pieces: c is a character, w a word of two, and l some Latin letters.
SHAPES = ["cc", "ccc", "ccc", "ccc", "cw", "cw", "cw", "wc", "ccw", "lc", "lw"]


def disguised(sentences: list[Sentence]) -> list[Sentence]:
    """The text with some of its frequent names and new words replaced, each by one random string throughout."""
    jieba, chance = jieba_words(), random.Random(0)
    counts = Counter(word for words in sentences for word in words if HAN_WORD.fullmatch(word))
    pieces = {"c": list("".join(counts)), "w": [word for word in counts if len(word) == 2]}
    pieces["l"] = ["".join(chance.choices(ascii_letters, k=length)) for length in (1, 2, 3) * 100]
    frequent = [word for word, count in counts.items() if count >= LEAST_COUNT]
    disguises = {}
    for word, row in zip(frequent, jieba.trie.values(Strings.of(frequent).folded()) - 1, strict=True):
        is_name = row < 0 or (jieba.tags[row].startswith(NAME_TAGS) and jieba.frequencies[row] < COMMONEST_NAME)
        if is_name and chance.random() < SHARE:
            disguises[word] = "".join(chance.choice(pieces[kind]) for kind in chance.choice(SHAPES))
    return [[disguises.get(word, word) for word in words] for words in sentences]
