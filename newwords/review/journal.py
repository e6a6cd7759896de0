"""Writing decisions. Each step is one transaction, and can be undone and redone, also after a restart."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from newwords.review.decisions import APPLICATION_ID, COLUMNS, FORMAT_VERSION, Decision, connect, is_blank

FIELDS = "verdict TEXT, replacement TEXT, score REAL NOT NULL, occurrences INTEGER NOT NULL, kind TEXT NOT NULL"
SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
    # A decision that is taken back stays as a row with no verdict, so that every open page hears of it.
    f"CREATE TABLE decisions (word TEXT PRIMARY KEY, {FIELDS}, revision INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE INDEX decisions_by_revision ON decisions (revision)",
    "CREATE TABLE steps (id INTEGER PRIMARY KEY, action TEXT, word TEXT, size INTEGER, undone INTEGER DEFAULT 0)",
    # What undoing a step puts back or, if it has been undone, what redoing it does.
    f"CREATE TABLE reversals (step INTEGER, word TEXT, {FIELDS}, PRIMARY KEY (step, word)) WITHOUT ROWID",
    "CREATE TABLE file AS SELECT hex(randomblob(8)) AS identity",
)
STANDING = "SELECT verdict, replacement FROM decisions WHERE word = ?"
LAST_DONE = "SELECT id, action, word, size FROM steps WHERE NOT undone ORDER BY id DESC LIMIT 1"
FIRST_UNDONE = "SELECT id, action, word, size FROM steps WHERE undone ORDER BY id LIMIT 1"


class Step(NamedTuple):
    id: int
    action: str
    #: The first of the `size` words that it changed.
    word: str
    size: int


@dataclass(frozen=True)
class Changes:
    #: Tells this file from one that has taken its place, whose revisions mean something else.
    identity: str
    revision: int
    decisions: list[Decision]
    undo: Step | None
    redo: Step | None


class Journal:
    """The decisions file at `path`, created if need be. Any number of threads and processes may share it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._transaction() as database:
            database.execute("UPDATE file SET identity = identity")  # Fail now if it is read-only, not at a decision.

    def record(self, action: str, decisions: Iterable[Decision], *, overrule: bool = True) -> Step | None:
        """Save `decisions` as one step; None if they change nothing. Unless they `overrule`, earlier ones stand."""
        with self._transaction() as database:
            new = []
            for decision in decisions:
                standing = database.execute(STANDING, [decision.word]).fetchone() or (None, None)
                if standing != (decision.verdict, decision.replacement) and (overrule or standing[0] is None):
                    new.append(decision)
            if not new:
                return None
            database.execute("DELETE FROM reversals WHERE step IN (SELECT id FROM steps WHERE undone)")
            database.execute("DELETE FROM steps WHERE undone")
            database.execute("INSERT INTO steps (action, word, size) VALUES (?, ?, ?)", [action, new[0].word, len(new)])
            step = Step(*database.execute(LAST_DONE).fetchone())
            database.executemany(f"INSERT INTO reversals VALUES ({step.id}, ?, ?, ?, ?, ?, ?)", new)
            _swap(database, step)
            return step

    def undo(self) -> Step | None:
        return self._reverse(LAST_DONE)

    def redo(self) -> Step | None:
        return self._reverse(FIRST_UNDONE)

    def decision_on(self, word: str) -> Decision | None:
        with self._transaction() as database:
            row = database.execute(f"SELECT {COLUMNS} FROM decisions WHERE word = ? AND verdict NOT NULL", [word])
            return next(map(Decision._make, row), None)

    def changes(self, since: int = 0) -> Changes:
        """The decisions made or taken back after revision `since`."""
        with self._transaction() as database:
            rows = database.execute(f"SELECT {COLUMNS} FROM decisions WHERE revision > ?", [since])
            decisions = list(map(Decision._make, rows))
            (identity,) = database.execute("SELECT identity FROM file").fetchone()
            undo, redo = _step(database, LAST_DONE), _step(database, FIRST_UNDONE)
            return Changes(identity, _revision(database), decisions, undo, redo)

    def _reverse(self, query: str) -> Step | None:
        with self._transaction() as database:
            if step := _step(database, query):
                _swap(database, step)
                database.execute("UPDATE steps SET undone = NOT undone WHERE id = ?", [step.id])
            return step

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        # With the default rollback journal, not WAL: the one file is then all that a user has to copy.
        with connect(self.path, create=True) as database:
            is_blank(database, self.path)  # Refuses another program's file before locking it.
            database.execute("BEGIN IMMEDIATE")
            if is_blank(database, self.path):
                for statement in SCHEMA:
                    database.execute(statement)
            yield database
            database.execute("COMMIT")


def _step(database: sqlite3.Connection, query: str) -> Step | None:
    row = database.execute(query).fetchone()
    return Step(*row) if row else None


def _revision(database: sqlite3.Connection) -> int:
    return database.execute("SELECT ifnull(max(revision), 0) FROM decisions").fetchone()[0]


def _swap(database: sqlite3.Connection, step: Step) -> None:
    """Exchange the decisions in force with those kept for `step`. Doing, undoing and redoing are all this."""
    database.execute(
        """CREATE TEMPORARY TABLE outgoing AS
        SELECT step, word, old.verdict, old.replacement, ifnull(old.score, new.score),
            ifnull(old.occurrences, new.occurrences), ifnull(old.kind, new.kind)
        FROM reversals AS new LEFT JOIN decisions AS old USING (word) WHERE step = ?""",
        [step.id],
    )
    incoming = f"REPLACE INTO decisions SELECT {COLUMNS}, ? FROM reversals WHERE step = ?"
    database.execute(incoming, [_revision(database) + 1, step.id])
    database.execute("REPLACE INTO reversals SELECT * FROM outgoing")
