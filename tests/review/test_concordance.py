import random
import re

from newwords.files.corpus import Corpus
from newwords.lexicon.stock_jieba import stock_tokenizer
from newwords.review.concordance import CONTEXTS, REACH, WALL, Concordance
from newwords.review.cuts import cuts_of


def joined(found):
    return [tuple(map("".join, context)) for context in found.contexts]


def test_counts_and_contexts_match_a_plain_search():
    chance = random.Random(0)
    lines = ["".join(chance.choices("甲乙丙𠮷，", k=chance.randrange(90))) for _ in range(60)]
    concordance = Concordance(Corpus(lines), [])
    for _ in range(60):
        word = "".join(chance.choices("甲乙丙𠮷", k=chance.randint(1, 5)))
        expected = [
            (line[max(0, match.start() - REACH) : match.start()], word, line[match.start() + len(word) :][:REACH])
            for line in lines
            for match in re.finditer(f"(?={word})", line)
        ]
        found = concordance.find(word)
        assert found.count == len(expected)
        assert set(joined(found)) <= set(expected)
        assert len(found.contexts) == min(CONTEXTS, len(set(expected)))


def test_neighbours_are_whole_units_and_walls_count_together():
    found = Concordance(Corpus(["防晒霜", "，防晒霜好", "SPF50防晒乳", "SPF50防晒"]), []).find("防晒")
    assert dict(found.left) == {WALL: 0.5, "SPF50": 0.5}
    assert dict(found.right) == {"霜": 0.5, "乳": 0.25, WALL: 0.25}


def test_no_occurrence_cuts_a_unit():
    concordance = Concordance(Corpus(["SPF50和SPF5", "👨‍👩‍👧"]), [])
    assert [concordance.count(word) for word in ("SPF5", "SPF50", "PF", "👩", "和" * 100)] == [1, 1, 0, 0, 0]


def test_an_empty_corpus_has_no_occurrences():
    found = Concordance(Corpus([]), ["词"]).find("词")
    assert (found.count, found.contexts, found.left, found.right) == (0, [], [], [])


def test_a_large_corpus_is_sampled_but_every_listed_word_keeps_a_context():
    rare = [f"罕{chr(0x4E00 + number)}词" for number in range(20)]
    lines = [f"第{number}行是很普通的一行" for number in range(5000)] + [f"这里有{word}出现" for word in rare]
    concordance = Concordance(Corpus(lines), ["普通", *rare], limit=2000)
    assert concordance.is_sample
    assert 1000 <= concordance.characters <= 2000
    assert [joined(concordance.find(word)) for word in rare] == [[("这里有", word, "出现")] for word in rare]


def test_cuts_are_real_jiebas_and_one_word_does_not_affect_the_next():
    stock, taught = stock_tokenizer(), stock_tokenizer()
    taught.add_word("饭搭子")
    contexts = Concordance(Corpus(["好，新来的饭搭子很能吃。好"]), []).find("饭搭子").contexts
    clause = "新来的饭搭子很能吃"
    before, after = stock.lcut(clause), taught.lcut(clause)
    assert "饭搭子" in set(after) - set(before)
    assert cuts_of("饭搭子", contexts, stock) == [("新来的", before, after)]
    assert stock.lcut(clause) == before
    assert cuts_of("显眼包", [], stock) == [("", ["显眼", "包"], ["显眼包"])]
