"""Model-written questions, and more that a grammar of irrelevant phrases makes from them."""

import random
import re
from collections import defaultdict

import numpy as np

from newwords.lexicon.jieba_words import jieba_words
from newwords_training.irrelevant import Example
from newwords_training.recipes.sources import LABELS

PHRASE = re.compile(r"\[(.+?)\]")
CLAUSE = re.compile(r"\w+")
CHOICES = re.compile(r"\{([^{}]*)\}")
PHRASE_RULES = ("interjection", "greeting", "remark", "lead", "request", "thanks", "farewell")
PAUSES = "，，，，，，，，  ,！。：~…"
#: The grammar's nouns and verbs are at least this frequent in jieba's dictionary, and have none of these in them.
COMMON = 300
POLITE = re.compile("[问谢请询教答烦扰帮告]|知道|了解|看看|回复|指[点导]")
AGENT = re.compile(".{1,2}[员师者长友官]")
ASKS = re.compile(r"[吗么呢嘛怎哪何啥咋否几？?嗎麼]|(.)[不没]\1|多[少久大长]|[不没]$")
#: The share of greetings, lead-ins and requests that are drawn from the labelled questions, as often as those use them.
NATURAL = 0.3


def parsed(marked: str) -> Example:
    """From text whose phrases are in square brackets. Neighbouring phrases are one."""
    marked = marked.replace("][", "")
    spans = [(found.start() - 2 * i, found.end() - 2 * i - 2) for i, found in enumerate(PHRASE.finditer(marked))]
    return PHRASE.sub(r"\1", marked), spans


def written_questions() -> dict[str, list[Example]]:
    """The model-written questions of each field."""
    sections = (LABELS / "questions.txt").read_text("utf-8").split("\n## ")[1:]
    return {field: list(map(parsed, lines)) for field, *lines in map(str.splitlines, sections)}


def _rules() -> dict[str, list[str]]:
    rules: dict[str, list[str]] = defaultdict(list)
    for line in (LABELS / "questions-phrases.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            name, choices = line.split(" = ")
            rules[name] += choices.split()
    jieba = jieba_words()
    for name, tag in (("noun", b"n"), ("verb", b"v")):
        common = (jieba.tags == tag) & (jieba.frequencies >= COMMON) & (jieba.words.lengths == 2)
        rules[name] = [word for word in jieba.words[np.flatnonzero(common)].tolist() if not POLITE.search(word)]
    nouns = jieba.words[np.flatnonzero((jieba.tags == b"n") & (jieba.frequencies >= COMMON // 10))].tolist()
    rules["agent"] = list(filter(AGENT.fullmatch, nouns))
    return rules


def _phrases_by_rule(questions: list[Example]) -> dict[str, list[str]]:
    """Judging each phrase by where it stands."""
    phrases: dict[str, list[str]] = defaultdict(list)
    for text, spans in questions:
        for start, end in spans:
            if text[end : end + 1].isalnum():
                phrases["lead"] += [text[start:end]] * (end - start > 1)
            elif start == 0:
                phrases["greeting"].append(text[:end])
            elif not CLAUSE.search(text, end):
                phrases["request"].append(text[start:end])
    return phrases


class Grammar:
    """Makes up phrases, and questions that hold them."""

    def __init__(self, chance: random.Random, questions: list[Example]) -> None:
        self.chance, self.rules, self.natural = chance, _rules(), _phrases_by_rule(questions)

    def phrase(self, rule: str) -> str:
        text = self.chance.choice(self.rules[rule])
        while CHOICES.search(text):
            text = CHOICES.sub(lambda found: self.chance.choice(found[1].split("|")), text)
        return re.sub(r"<(\w+)>", lambda found: self.phrase(found[1]), text)

    def _maybe(self, rule: str, share: float, joined: float) -> str:
        """In a `share` of calls, a marked phrase; `joined` is the chance that no pause follows it."""
        if self.chance.random() >= share:
            return ""
        natural = self.natural[rule] and self.chance.random() < NATURAL
        phrase = self.chance.choice(self.natural[rule]) if natural else self.phrase(rule)
        # With no pause after it, a short phrase such as 好 or 老师 would be read as part of the question.
        clear = rule in ("lead", "thanks") or len(phrase) > 3 or phrase in ("你好", "您好")
        return f"[{phrase}]" + ("" if clear and self.chance.random() < joined else self.chance.choice(PAUSES))

    def around(self, content: str) -> Example:
        """A question, with phrases put where people put them."""
        chance, maybe = self.chance, self._maybe
        opening = maybe("interjection", 0.15, 0.05) + maybe("greeting", 0.3, 0.15) + maybe("remark", 0.1, 0.1)
        cut = chance.choice([0, *[found.end() for found in re.finditer(r"[，。 ](?=\w)", content)][-2:]])
        before, lead = content[:cut], maybe("lead", 0.55 if ASKS.search(content, cut) else 0.05, 0.6)
        if lead and chance.random() < 0.2:
            before = before[:-1]
        closing = maybe("request", 0.3, 0.1) + maybe("thanks", 0.25, 0.05) + maybe("farewell", 0.05, 0)
        if closing and content[-1].isalnum() and (len(closing) < 5 or chance.random() < 0.88):
            closing = chance.choice("，，，，？？？。 ,?") + closing
        if closing and not closing.endswith("]"):
            closing = closing[:-1] + chance.choice(["", "", "", *"。！！？~，"])
        return parsed(opening + before + lead + content[cut:] + closing)

    def beside(self, phrase: str, clause: str) -> Example:
        return parsed(
            self.chance.choice(["[{0}]，{1}", "[{0}] {1}", "{1}，[{0}]", "{1}？[{0}]！"]).format(phrase, clause)
        )

    def among(self, clause: str, others: list[str]) -> str:
        """A sentence of this clause and up to two others."""
        parts = [clause, *self.chance.sample(others, self.chance.randrange(3))]
        return "，".join(self.chance.sample(parts, len(parts))) + self.chance.choice(["", "", "。", "？"])
