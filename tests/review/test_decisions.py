import logging
import random
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from newwords.errors import NewwordsError
from newwords.files.wordlist import read_words
from newwords.review.decisions import Decision, accepted_words, apply_decisions, default_path, read_decisions
from newwords.review.journal import Journal

#: A file as the first release wrote it. Every later one must read it, and write to it.
FORMAT_1 = """
PRAGMA application_id = 1314353782; PRAGMA user_version = 1;
CREATE TABLE decisions (word TEXT PRIMARY KEY, verdict TEXT, replacement TEXT, score REAL NOT NULL,
    occurrences INTEGER NOT NULL, kind TEXT NOT NULL, revision INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX decisions_by_revision ON decisions (revision);
CREATE TABLE steps (id INTEGER PRIMARY KEY, action TEXT, word TEXT, size INTEGER, undone INTEGER DEFAULT 0);
CREATE TABLE reversals (step INTEGER, word TEXT, verdict TEXT, replacement TEXT, score REAL NOT NULL,
    occurrences INTEGER NOT NULL, kind TEXT NOT NULL, PRIMARY KEY (step, word)) WITHOUT ROWID;
CREATE TABLE file AS SELECT 'A1' AS identity;
INSERT INTO decisions VALUES ('饭搭子', 'accepted', NULL, 0.9, 3, 'word', 1);
INSERT INTO steps VALUES (1, 'accepted', '饭搭子', 1, 0);
INSERT INTO reversals VALUES (1, '饭搭子', NULL, NULL, 0.9, 3, 'word');
"""


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_decisions_beside_the_list_are_applied_and_left_untouched(word_list, caplog):
    journal = Journal(default_path(word_list))
    journal.record("accepted", [Decision("情绪价值", "accepted"), Decision("的饭", "rejected")])
    journal.record(
        "corrected", [Decision("电子榨", "corrected", "电子榨菜"), Decision("电子榨菜", "accepted", None, 0.1, 2)]
    )
    journal.record("added", [Decision("多巴胺穿搭", "accepted", None, 1.0, 2), Decision("不在表里", "rejected")])
    stored, original = journal.path.read_bytes(), read_words(word_list)
    with caplog.at_level(logging.INFO, "newwords"):
        words = apply_decisions(original, None, word_list)
    assert [(word.word, word.score, word.count, word.accepted) for word in words] == [
        ("饭搭子", 0.99, 3, False),
        ("显眼包", 0.95, 2, False),
        ("情绪价值", 0.8, 2, True),
        ("电子榨菜", 0.6, 2, True),
        ("搭子", 0.2, 4, False),
        ("多巴胺穿搭", 1.0, 2, True),
    ]
    assert {tuple(word.evidence) for word in words} == {("cohesion", "my_figure")}
    assert caplog.messages == [f"Applied the decisions in {journal.path}: 3 accepted, 2 rejected, 1 corrected."]
    assert set(accepted_words(None, word_list)) == {"情绪价值", "电子榨菜", "多巴胺穿搭"}
    assert apply_decisions(words, None, word_list) == words
    assert (journal.path.read_bytes(), original) == (stored, read_words(word_list))


@pytest.mark.parametrize(("verdict", "kept"), [("accepted", ["饭搭子"]), ("rejected", [])])
def test_a_correction_to_a_listed_word_follows_that_words_decision(word_list, verdict, kept):
    Journal(default_path(word_list)).record(
        "corrected", [Decision("搭子", "corrected", "饭搭子"), Decision("饭搭子", verdict)]
    )
    assert [word.word for word in apply_decisions(read_words(word_list), None, word_list) if "搭" in word.word] == kept


def test_without_a_file_nothing_changes_and_none_is_made(word_list, tmp_path):
    words = read_words(word_list)
    assert apply_decisions(words, None, word_list) == apply_decisions(words, None, Path(".")) == words
    assert accepted_words(None, None) == []
    with pytest.raises(NewwordsError, match="there is no decisions file"):
        apply_decisions(words, tmp_path / "typo.sqlite", word_list)
    assert list(tmp_path.iterdir()) == [word_list]


def test_a_named_file_wins_whatever_its_name(word_list, tmp_path):
    Journal(default_path(word_list)).record("accepted", [Decision("饭搭子", "accepted")])
    named = tmp_path / "我的 #1 %41.db"
    Journal(named).record("accepted", [Decision("显眼包", "accepted")])
    assert accepted_words(named, word_list) == ["显眼包"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("word\tscore\n" * 50), "not a decisions file"),
        (lambda path: path.write_text("a"), "not a decisions file"),
        (lambda path: run_sql(path, "CREATE TABLE invoices (total)"), "not a decisions file"),
        (lambda path: run_sql(path, FORMAT_1 + "PRAGMA user_version = 2"), "has format 2.*upgrade newwords"),
        (lambda path: (run_sql(path, FORMAT_1), path.write_bytes(path.read_bytes()[:5000])), "damaged"),
    ],
)
@pytest.mark.parametrize("use", [read_decisions, Journal])
def test_other_files_are_refused_and_left_alone(tmp_path, make, message, use):
    path = tmp_path / "other"
    make(path)
    before = path.read_bytes()
    with pytest.raises(NewwordsError, match=message):
        use(path)
    assert path.read_bytes() == before


def test_the_first_format_still_opens(tmp_path):
    path = tmp_path / "old.sqlite"
    run_sql(path, FORMAT_1)
    assert accepted_words(path, None) == ["饭搭子"]
    assert Journal(path).undo().word == "饭搭子"
    assert accepted_words(path, None) == []


def test_any_run_of_steps_undos_and_redos_matches_a_stack_of_snapshots(tmp_path):
    chance = random.Random(1)
    journal = Journal(tmp_path / "d.sqlite")
    past, future, heard, revision = [{}], [], {}, 0
    for _ in range(150):
        move = chance.choice(["record", "record", "undo", "undo", "redo"])
        if move == "record":
            overrule = chance.random() < 0.7
            made = {word: chance.choice(["accepted", "rejected", None]) for word in chance.sample("甲乙丙丁", 2)}
            journal.record("step", [Decision(*item) for item in made.items()], overrule=overrule)
            merged = past[-1] | made if overrule else made | past[-1]
            if (state := {word: verdict for word, verdict in merged.items() if verdict}) != past[-1]:
                past, future = [*past, state], []
        elif move == "undo":
            assert bool(journal.undo()) == (len(past) > 1)
            future += [past.pop()] if len(past) > 1 else []
        else:
            assert bool(journal.redo()) == bool(future)
            past += [future.pop()] if future else []
        changes = journal.changes(revision)
        heard, revision = heard | {made.word: made.verdict for made in changes.decisions}, changes.revision
        assert {word: made.verdict for word, made in read_decisions(journal.path).items()} == past[-1]
        assert {word: verdict for word, verdict in heard.items() if verdict} == past[-1]


def test_writers_at_once_lose_nothing(tmp_path):
    path, words = tmp_path / "d.sqlite", [f"词{number}" for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda word: Journal(path).record("accepted", [Decision(word, "accepted")]), words))
    assert set(accepted_words(path, None)) == set(words)


def test_a_kill_in_the_middle_of_a_step_leaves_the_steps_before_it(tmp_path):
    path = tmp_path / "d.sqlite"
    Journal(path).record("accepted", [Decision("饭搭子", "accepted")])
    size = path.stat().st_size
    script = """
import os, pathlib, sys
from newwords.review import journal
swap = journal._swap
journal._swap = lambda *arguments: (swap(*arguments), os._exit(9))
journal.Journal(pathlib.Path(sys.argv[1])).record("", [journal.Decision(f"{n:060}", "accepted") for n in range(20000)])
"""
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.stat().st_size > size  # Part of the step did reach the disk.
    assert accepted_words(path, None) == ["饭搭子"]


def test_adapt_honours_and_keeps_the_decisions_in_its_folder(cli, corpus, tmp_path):
    folder = tmp_path / "domain"
    assert cli("adapt", corpus, "--threads", 1, "-o", folder).returncode == 0
    best = read_words(folder / "words.tsv")[0].word
    journal = Journal(default_path(folder / "words.tsv"))
    journal.record("both", [Decision(best, "rejected"), Decision("周末市集", "accepted")])
    assert cli("adapt", corpus, "--threads", 1, "-o", folder).returncode == 0
    for name in ("words.tsv", "userdict.txt"):
        assert {word.word for word in read_words(folder / name)} & {best, "周末市集"} == {"周末市集"}
    assert accepted_words(journal.path, None) == ["周末市集"]
