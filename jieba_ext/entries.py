"""What jieba can and cannot be told about a word."""

import re
from collections.abc import Iterable, Mapping

from newwords.discovery.word import Word

# Of the tags that textrank keeps by default (ns, n, vn, v), the one that suits most new words.
DEFAULT_TAG = "n"
TAG = re.compile("[a-z]+")
JOINABLE = re.compile(r"[\u4e00-\u9fd5a-zA-Z0-9+#&._%-]+")
NAMED_IN_A_NOTE = 20

UNJOINABLE = "jieba never joins across a space, a symbol or a rare character; jieba_ext.Tokenizer does"
LATIN = "jieba keeps letters and digits together unaided, and an entry would cut longer words apart"
TERM = "a term of several words is not a dictionary entry unless you accept it"


def usable_words(words: Iterable[Word]) -> tuple[list[Word], dict[str, str]]:
    """The distinct words that jieba can be given, in order, and the reason for leaving out each of the others."""
    distinct: dict[str, Word] = {}
    for word in words:
        if word.word not in distinct or word.accepted:
            distinct[word.word] = word
    left_out = {text: reason for text, word in distinct.items() if (reason := _obstacle(word))}
    return [word for text, word in distinct.items() if text not in left_out], left_out


def _obstacle(word: Word) -> str | None:
    if word.kind == "term" and not word.accepted:
        return TERM
    if not JOINABLE.fullmatch(word.word):
        return UNJOINABLE
    return LATIN if word.word.isascii() and word.word.isalnum() else None


def given_tag(word: Word) -> str | None:
    """jieba reads only a to z in a tag, so NR becomes nr, and so does nr1."""
    letters = TAG.search((word.tag or "").lower())
    return letters[0] if letters else None


def notes(verb: str, reasons: Mapping[str, str], always_named: Iterable[str] = ()) -> list[str]:
    """A line for each reason. It names the first few words, and every one that the user asked for."""
    wanted = set(always_named)
    groups: dict[str, list[str]] = {}
    for word, reason in reasons.items():
        groups.setdefault(reason, []).append(word)
    lines = []
    for reason, words in groups.items():
        named = [word for i, word in enumerate(words) if i < NAMED_IN_A_NOTE or word in wanted]
        more = f" and {len(words) - len(named):,} more" if len(named) < len(words) else ""
        lines.append(f"{verb} {'、'.join(named)}{more}: {reason}.")
    return lines
