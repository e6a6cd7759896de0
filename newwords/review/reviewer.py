"""What a review can do, apart from how a browser asks for it."""

import io
import re
import threading
from functools import cache
from pathlib import Path

from newwords import plugins
from newwords.discovery.export import Export
from newwords.discovery.word import Word
from newwords.errors import NewwordsError
from newwords.files.corpus import Corpus
from newwords.files.wordlist import LONGEST_ENTRY
from newwords.lexicon.stock_jieba import stock_tokenizer
from newwords.review.candidates import WatchedList
from newwords.review.concordance import Concordance, Occurrences
from newwords.review.cuts import Cut, cuts_of
from newwords.review.decisions import ACCEPTED, CORRECTED, Decision, decided, read_decisions, rejected_words
from newwords.review.journal import Journal, Step
from newwords.segmenters.choice import model_for

NOT_IN_A_WORD = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")
SURROGATE = re.compile("[\ud800-\udfff]")


class Reviewer:
    """A word list, its corpus and its decisions. Its methods may be called from several threads."""

    def __init__(self, word_list: Path, corpus: Corpus, decisions: Path, words_encoding: str | None = None) -> None:
        self.word_list = WatchedList(word_list, words_encoding)
        self.concordance = Concordance(corpus, list(self.word_list.current().by_word))
        self.journal = Journal(decisions)
        self._corpus = corpus
        self._jieba = stock_tokenizer()
        self._model = cache(lambda: model_for("auto", corpus))
        self._exporting = threading.Lock()

    def inspect(self, word: str) -> tuple[Occurrences, list[Cut]]:
        found = self.concordance.find(word if word in self.word_list.current().by_word else _checked(word))
        return found, cuts_of(word, found.contexts, self._jieba)

    def decide(self, word: str, verdict: str | None) -> Step | None:
        """Accept or reject `word`, or with None leave it undecided. Accepting a word that the list lacks adds it."""
        is_new = verdict == ACCEPTED and word not in self.word_list.current().by_word
        return self.journal.record("added" if is_new else verdict or "cleared", [_decision(self._row(word), verdict)])

    def correct(self, word: str, replacement: str) -> Step | None:
        """Drop `word`, and accept `replacement` in its place."""
        if replacement == word:
            return self.decide(word, ACCEPTED)
        wrong = self._row(word)
        right = self._row(replacement, wrong.score)
        return self.journal.record(CORRECTED, [_decision(wrong, CORRECTED, right.word), _decision(right, ACCEPTED)])

    def accept_above(self, score: float) -> Step | None:
        """Accept every undecided word that scores `score` or more."""
        rows = self.word_list.current().by_word.values()
        chosen = [_decision(row, ACCEPTED) for row in rows if row.score >= score and not SURROGATE.search(row.word)]
        return self.journal.record("acceptedAbove", chosen, overrule=False)

    def export(self, host: str, *, undecided: bool) -> tuple[str, list[str]]:
        """The text of a dictionary for `host`, and the exporter's remarks."""
        decisions = read_decisions(self.journal.path)
        words = decided(self.word_list.current().words, decisions)
        if not undecided:
            words = [word for word in words if word.word in decisions]
        stream, rejected = io.StringIO(), rejected_words(self.journal.path)
        with self._exporting:
            remarks = plugins.find("exporters", host)(Export(words, self._corpus, self._model, rejected), stream)
        return stream.getvalue(), remarks

    def _row(self, word: str, score: float = 1.0) -> Word:
        """From the list, or else as an earlier list had it, or else counted afresh."""
        if SURROGATE.search(word):
            raise NewwordsError(f"{word!r:.40} has half of a character, and cannot be saved: mend the word")
        if listed := self.word_list.current().by_word.get(word):
            return listed
        if earlier := self.journal.decision_on(word):
            return Word(word, earlier.score, earlier.occurrences, earlier.kind)
        return Word(word, score, self.concordance.count(_checked(word)))


def _decision(row: Word, verdict: str | None, replacement: str | None = None) -> Decision:
    return Decision(row.word, verdict, replacement, row.score, row.count, row.kind)


def _checked(word: str) -> str:
    if not 0 < len(word) <= LONGEST_ENTRY or word != word.strip() or NOT_IN_A_WORD.search(word):
        raise NewwordsError(
            f"{word!r:.40} cannot be a word: give 1 to {LONGEST_ENTRY} characters, with no tab or break"
        )
    return word
