"""The file of decisions that a review leaves, and what it means for a word list. `journal` writes it."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from newwords.discovery.word import Word
from newwords.errors import NewwordsError
from newwords.progress import log

APPLICATION_ID = int.from_bytes(b"NWrv")
FORMAT_VERSION = 1
LOCK_WAIT_SECONDS = 20
ACCEPTED, REJECTED, CORRECTED = "accepted", "rejected", "corrected"


class Decision(NamedTuple):
    word: str
    #: None once a decision has been taken back.
    verdict: str | None
    #: What a corrected word should have been. That word has a decision of its own.
    replacement: str | None = None
    #: The word's figures when it was decided, for lists that lack it.
    score: float = 1.0
    occurrences: int = 0
    kind: str = "word"


COLUMNS = ", ".join(Decision._fields)


def default_path(word_list: Path) -> Path:
    return word_list.with_name(f"{word_list.name}.decisions.sqlite")


def find_decisions(decisions: Path | None, word_list: Path | None) -> Path | None:
    """The file that was asked for, or else the one beside `word_list`, if there is one."""
    if decisions is not None:
        if not Path(decisions).is_file():
            raise NewwordsError(f"there is no decisions file {decisions}: check the path, or run newwords review")
        return Path(decisions)
    if word_list is not None and Path(word_list).name and default_path(Path(word_list)).is_file():
        return default_path(Path(word_list))
    return None


@contextmanager
def connect(path: Path, *, create: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection with no implicit transactions. SQLite's errors become ours."""
    # Not mode=ro, even for reading: that could not roll back a write that a kill cut short.
    address = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=LOCK_WAIT_SECONDS, isolation_level=None)) as database:
            yield database
    except sqlite3.OperationalError as error:
        fix = "check its permissions and the disk, or name another file with --decisions"
        raise NewwordsError(f"cannot use the decisions in {path} ({error}): {fix}") from error
    except sqlite3.DatabaseError as error:
        raise _not_ours(path) from error


def is_blank(database: sqlite3.Connection, path: Path) -> bool:
    """Whether nothing has been written to the file yet. Another program's file, or a newer release's, is an error."""
    query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    application, version, tables = database.execute(query).fetchone()
    # SQLite takes any file of one byte for an empty database.
    if not (application or version or tables) and path.stat().st_size != 1:
        return True
    if application != APPLICATION_ID:
        raise _not_ours(path)
    if version > FORMAT_VERSION:
        raise NewwordsError(f"{path} has format {version}, and this release reads {FORMAT_VERSION}: upgrade newwords")
    return False


def _not_ours(path: Path) -> NewwordsError:
    return NewwordsError(f"{path} is damaged, or not a decisions file: give the one that newwords review wrote")


def read_decisions(path: Path) -> dict[str, Decision]:
    """The decisions in force, by word."""
    with connect(path) as database:
        if is_blank(database, path):
            return {}
        rows = database.execute(f"SELECT {COLUMNS} FROM decisions WHERE verdict NOT NULL ORDER BY score DESC, word")
        return {row[0]: Decision(*row) for row in rows}


def decided(words: list[Word], decisions: dict[str, Decision]) -> list[Word]:
    """`words` as the decisions leave them. A correction stands where the word that it corrects stood."""
    listed = {word.word for word in words}
    names = words[0].evidence if words else ()
    lacking = {
        word: Word(word, made.score, made.occurrences, made.kind, dict.fromkeys(names, 0.0), accepted=True)
        for word, made in decisions.items()
        if made.verdict == ACCEPTED and word not in listed
    }
    kept = []
    for word in words:
        decision = decisions.get(word.word)
        if decision is None:
            kept.append(word)
        elif decision.verdict == ACCEPTED:
            kept.append(replace(word, accepted=True))
        elif decision.replacement in lacking:
            kept.append(replace(lacking.pop(decision.replacement), score=word.score, tag=word.tag))
    return [*kept, *lacking.values()]


def apply_decisions(words: list[Word], decisions: Path | None, word_list: Path | None) -> list[Word]:
    """`words` without the rejected, with corrections made, and with every accepted word, marked as such.

    The decisions are those in the file `decisions`, or else those beside `word_list`, if any.
    """
    path = find_decisions(decisions, word_list)
    made = read_decisions(path) if path else {}
    if not made:
        return words
    verdicts = Counter(decision.verdict for decision in made.values())
    tally = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in (ACCEPTED, REJECTED, CORRECTED))
    log.info("Applied the decisions in %s: %s.", path, tally)
    return decided(words, made)


def accepted_words(decisions: Path | None, word_list: Path | None) -> list[str]:
    """The words that were accepted, added, or given as corrections. The file is found as by `apply_decisions`."""
    path = find_decisions(decisions, word_list)
    return [word for word, made in read_decisions(path).items() if made.verdict == ACCEPTED] if path else []


def rejected_words(path: Path | None) -> frozenset[str]:
    """The words that were rejected or corrected in the decisions file at `path`, if there is one."""
    return frozenset(word for word, made in (read_decisions(path) if path else {}).items() if made.verdict != ACCEPTED)
