"""Rebuild ``newwords/models/irrelevant``, from labelled questions, recombinations of them, and prose."""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from newwords.files.gold import read_spans
from newwords.irrelevant.cleaning import without_spans
from newwords.store import SHIPPED, StoredModel
from newwords.text.characters import fold
from newwords_training.checkpoint import Checkpoint
from newwords_training.irrelevant import EMPHASIS, Example, TaggerLearner
from newwords_training.recipes.irrelevant_questions import CLAUSE, PHRASE_RULES, Grammar, written_questions
from newwords_training.recipes.sources import Sources
from newwords_training.trainer import run_epochs

EPOCHS = 5
#: How often the CRF sees each labelled question, and how many more are made from its content.
COPIES, RECOMBINATIONS = 12, 30
#: How many phrases are drawn from each rule. Each that is this short is also shown as a clause by itself.
DRAWS, SHORT = 30_000, 4
#: How many clauses are made in which the words of chatter carry content.
LOOKALIKES = 45_000
#: How many questions are made whose asking part is as short as 正常吗, with and without a clause before it.
QUERIES = 5_000
#: How many sentences of each raw file serve as text without chatter. The statutes are kept back, to test on.
PROSE = {
    "reviews": 30_000,
    "headlines": 16_000,
    "medical-answers": 3_000,
    "wiki-simplified": 5_000,
    "wiki-traditional": 5_000,
}
#: Prose is unlabelled, so a sentence with one of these, or with a clause that is a known phrase, is passed over.
CUES = re.compile(
    "[你您]好|请问|想问|问一?下|想知道|请教|咨询一?下|谢|拜托|不好意思|抱歉|对不起|哈哈|[呵嘿嘻唉哎嗯呜]|话说"
)


def prose(sources: Sources, phrases: set[str], chance: random.Random) -> Iterator[str]:
    for name, count in PROSE.items():
        sentences = sorted(set(sources.sentences(name)))
        for sentence in chance.sample(sentences, min(count, len(sentences))):
            if not CUES.search(folded := fold(sentence)) and phrases.isdisjoint(CLAUSE.findall(folded)):
                yield sentence


def made_up(questions: list[Example], sources: Sources, seed: int) -> list[Example]:
    """Prose and lookalikes without chatter, and content of every kind with chatter put around it."""
    chance = random.Random(seed)
    grammar = Grammar(chance, questions)
    drawn = sorted({grammar.phrase(rule) for rule in PHRASE_RULES for _ in range(DRAWS)})
    phrases = {*map(fold, drawn), *(fold(text[start:end]) for text, spans in questions for start, end in spans)}
    plain = list(prose(sources, phrases, chance))
    contents = [without_spans(*question) for question in questions] * RECOMBINATIONS + plain[::10]
    contents = [content for content in contents if 3 < len(content) < 60 and not {"[", "]"} & set(content)]
    clauses = [clause for content in contents for clause in CLAUSE.findall(content) if fold(clause) not in phrases]
    for _ in range(LOOKALIKES):
        if fold(lookalike := grammar.phrase("content")) not in phrases:
            (contents if chance.random() < 0.3 else plain).append(grammar.among(lookalike, clauses))
    contents += [f"{chance.choice(clauses)}，{grammar.phrase('query')}" for _ in range(QUERIES)]
    contents += [grammar.phrase("query") for _ in range(QUERIES)]
    alone = [grammar.beside(phrase, chance.choice(clauses)) for phrase in drawn * 2 if 1 < len(phrase) <= SHORT]
    return [*alone, *map(grammar.around, contents), *((sentence, []) for sentence in plain)]


def build(questions: list[Example], sources: Sources, seed: int = 0) -> StoredModel:
    labelled, others = questions * COPIES, made_up(questions, sources, seed)
    times = np.repeat([EMPHASIS // COPIES, 1], [len(labelled), len(others)])
    learner = TaggerLearner(labelled + others, times, [], None)
    run_epochs(learner, EPOCHS, None, seed, Checkpoint(None, "", ""))
    return learner.model()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED / "irrelevant")
    options = parser.parse_args()
    questions = [question for field in written_questions().values() for question in field]
    for name in ("medical", "written"):
        questions += read_spans(options.data / "irrelevant" / f"{name}.train.jsonl")
    build(questions, Sources(options.data)).save(options.output)


if __name__ == "__main__":
    main()
