"""Quality figures, as percentages, for segmentations, word lists, jieba dictionaries and spans."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import accumulate, zip_longest
from pathlib import Path
from typing import Any

from newwords.errors import NewwordsError
from newwords.files.decoding import error_at, excerpt, name_of, read_lines
from newwords.files.gold import raw_text
from newwords.files.wordlist import LONGEST_ENTRY
from newwords.lexicon.stock_jieba import import_jieba, stock_tokenizer

Sentences = Sequence[Sequence[str]]
Labelled = Sequence[tuple[str, Iterable[Sequence[int]]]]
Scores = dict[str, float]

NEW_WORD = re.compile("[\u4e00-\u9fff]{2,6}")
NUMERAL = re.compile("[零〇一二两兩三四五六七八九十百千万萬亿億]*")
TOP = 100
#: In JSON, sentences or a table of many columns. jieba takes any such line for a word, which then never matches.
NOT_AN_ENTRY = re.compile(r'[{}"，。！？]|(\t[^\t]*){3}')


def segmentation_scores(gold: Sentences, predicted: Iterable[Sequence[str]], train: Sentences | None = None) -> Scores:
    """Precision, recall and F1 of words; with `train`, also the recall of the words that it lacks."""
    predicted = [" ".join(words).split() for words in predicted]
    _check_same_texts(map("".join, gold), map("".join, predicted))
    true, guessed = _located(gold), _located(predicted)
    scores = _overlap(true, guessed)
    if train:
        vocabulary = _vocabulary(train)
        scores["oov_recall"] = _overlap({place for place in true if place[-1] not in vocabulary}, guessed)["r"]
    return scores


def new_words(gold: Sentences, min_count: int = 2) -> set[str]:
    """The words that discovery should find.

    They are unknown, have 2 to 6 Han characters, occur `min_count` times, and are a word in at least half of those.
    """
    as_word = Counter(word for words in gold for word in words if NEW_WORD.fullmatch(word))
    unknown = as_word.keys() - _known(as_word)
    text = "\n".join(map("".join, gold))
    occurrences: Counter[str] = Counter()
    for length in set(map(len, unknown)):
        occurrences.update(filter(unknown.__contains__, (text[i : i + length] for i in range(len(text) - length + 1))))
    return {word for word in unknown if min_count <= occurrences[word] <= 2 * as_word[word]}


def discovery_scores(gold: Sentences, ranked: Iterable[str], min_count: int = 2) -> Scores:
    """How well a list, best first, finds `new_words`. Known words and the other gold words count neither way."""
    wanted = new_words(gold, min_count)
    distinct = list(dict.fromkeys(ranked))
    known = _known(distinct)
    neutral = known | (_vocabulary(gold) - wanted)
    judged = [word for word in distinct if word not in neutral]
    hits, precisions = 0, 0.0
    for rank, word in enumerate(judged, 1):
        if word in wanted:
            hits += 1
            precisions += hits / rank
    return {
        "ap": _percent(precisions, len(wanted)),
        "p_at_100": _percent(len(wanted.intersection(judged[:TOP])), TOP),
        **_overlap(wanted, set(judged)),
        "known_share": _percent(len(known), len(distinct)),
        "new_words": len(wanted),
        "listed": len(judged),
    }


def userdict_scores(
    gold: Sentences, dictionary: Path, *, main: bool = False, hmm: bool = True, encoding: str | None = None
) -> Scores:
    """The F1 of stock jieba, then of jieba with `dictionary`, which jieba itself parses, and the difference.

    A `main` dictionary replaces jieba's own. `hmm` applies only to the cut with the dictionary.
    """
    jieba = import_jieba()
    name, lines = name_of(dictionary), read_lines(dictionary, encoding)
    entries = list(filter(str.strip, lines))
    if 2 * len(strays := list(filter(NOT_AN_ENTRY.search, entries))) > len(entries):
        raise NewwordsError(
            f"{name} is not a jieba dictionary, having lines such as {excerpt(strays[0])}: "
            "give one that newwords export wrote, or a word and its frequency on each line"
        )
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_ENTRY:  # jieba would list every prefix of it.
            raise error_at(name, number, f"it has more than {LONGEST_ENTRY} characters: give one entry a line")
        frequency = jieba.re_userdict.match(line.strip())
        if frequency and frequency[2] and not int(frequency[2]):
            raise error_at(name, number, "frequency 0 changes every jieba tokenizer in a process: remove the entry")
        if main and not re.match(r"\S+ [0-9]+( |$)", line.strip()):
            raise error_at(name, number, "a main dictionary needs a word, a space and a frequency on every line")
    if main and not entries:
        raise NewwordsError(f"{name} is empty: a main dictionary needs at least one word")

    def f1(hmm: bool) -> float:
        return segmentation_scores(gold, (tokenizer.lcut(raw_text(list(words)), HMM=hmm) for words in gold))["f1"]

    tokenizer = stock_tokenizer()
    before = f1(True)
    if main:
        tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(io.BytesIO("\n".join(lines).encode()))
    else:
        tokenizer.load_userdict(lines)
    after = f1(hmm)
    return {"before": before, "after": after, "gain": round(after - before, 2)}


def span_scores(gold: Labelled, predicted: Labelled) -> Scores:
    """Precision, recall and F1 of exact spans, given each text with its spans."""
    _check_same_texts((text for text, _ in gold), (text for text, _ in predicted))
    true, guessed = (
        {(row, *span[:2]) for row, (_, spans) in enumerate(labelled) for span in spans}
        for labelled in (gold, predicted)
    )
    return _overlap(true, guessed)


def _check_same_texts(gold: Iterable[str], predicted: Iterable[str]) -> None:
    for number, pair in enumerate(zip_longest(gold, predicted), 1):
        if pair[0] != pair[1]:
            true, guessed = ("missing" if text is None else excerpt(text) for text in pair)
            raise NewwordsError(
                f"text {number} is {true} in the gold but {guessed} in the prediction: give the same texts in order"
            )


def _located(sentences: Sentences) -> set[tuple[int, str]]:
    """Each word with its offset in the whole text."""
    words = [word for words in sentences for word in words]
    return set(zip(accumulate(map(len, words), initial=0), words, strict=False))


def _vocabulary(sentences: Sentences) -> set[str]:
    return set().union(*sentences)


def _known(words: Iterable[str]) -> set[str]:
    from newwords.lexicon.known import is_known

    words = list(words)
    return {word for word, known in zip(words, is_known(words), strict=True) if known or NUMERAL.fullmatch(word)}


def _overlap(true: Set[Any], guessed: Set[Any]) -> Scores:
    shared = len(true & guessed)
    sizes = {"p": len(guessed), "r": len(true), "f1": (len(true) + len(guessed)) / 2}
    return {name: _percent(shared, size) for name, size in sizes.items()}


def _percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2) if whole else 0.0
