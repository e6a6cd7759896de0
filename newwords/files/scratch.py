"""Hidden names beside an output, for work in progress. What a killed process leaves there, the next writer clears."""

import glob
import hashlib
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ID_DIGITS = 8


def beside(target: Path, ending: str) -> Path:
    """A hidden name that belongs to `target`."""
    name = target.name
    if len(os.fsencode(name)) > 200:
        name = hashlib.sha256(os.fsencode(name)).hexdigest()
    return target.parent / f".{name}.{ending}"


@contextmanager
def scratch_name(target: Path) -> Iterator[Path]:
    """An unused name beside `target`. Any file or folder that has it when the block ends is removed."""
    # A lock is held before its scratch is made and until that has gone, so a free lock means a dead writer.
    stem = beside(target, "newwords-")
    for lock in stem.parent.glob(glob.escape(stem.name) + "[0-9a-f]" * ID_DIGITS + ".lock"):
        with suppress(OSError), locked(lock, wait=False) as is_held:
            if is_held:
                _remove(lock.with_suffix(".tmp"))
    lock = stem.with_name(f"{stem.name}{secrets.token_hex(ID_DIGITS // 2)}.lock")
    with locked(lock):
        try:
            yield lock.with_suffix(".tmp")
        finally:
            _remove(lock.with_suffix(".tmp"))


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[bool]:
    """Hold a lock file, which a kill releases too. False where there are no locks; unless `wait`, a busy one raises."""
    if sys.platform == "win32":
        yield False
        return
    import fcntl

    while True:
        with open(os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666), "rb") as file:
            is_held = True
            try:
                fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except OSError:
                if not wait:
                    raise
                is_held = False  # Some network file systems have no locks.
            try:
                if not os.path.samestat(os.fstat(file.fileno()), path.stat()):
                    continue
            except FileNotFoundError:
                continue  # Its last holder has removed it.
            try:
                yield is_held
            finally:
                path.unlink(missing_ok=True)
            return


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
