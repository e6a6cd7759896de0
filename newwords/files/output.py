"""Files and model folders that appear whole or not at all, and never replace what the user would miss."""

import hashlib
import io
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from newwords.errors import NewwordsError, checked_path
from newwords.files.decoding import STANDARD_STREAM
from newwords.files.scratch import beside, locked, scratch_name

MANIFEST = "manifest.json"
FORMAT_KEY, MODEL_FORMAT = "newwords_format", 1
CHECKSUM_HEADING = "newwords-checksums-1"
# UTF-8 has no lone surrogates. Their escapes are what JSON wants, and lose nothing elsewhere.
TEXT: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace", "newline": "\n"}


@contextmanager
def open_output(
    path: Path | None, *, inputs: Iterable[Path] = (), guarded: bool = False, force: bool = False
) -> Iterator[TextIO]:
    """A UTF-8 stream whose text replaces `path` if the block succeeds. None and ``-`` are standard output.

    Problems with the path are raised on entering. A `guarded` file is one that users edit: it is replaced only while
    it is as we wrote it, or with `force`.
    """
    if path is None or Path(path) == STANDARD_STREAM:
        with _standard_output() as stream:
            yield stream
        return
    path = Path(path)
    if path.is_dir():
        raise NewwordsError(f"{path} is a folder: give the name of a file to write")
    if _is_stream(path):
        with open(path, "a", **TEXT) as stream:
            yield stream
        return
    _refuse_inputs(path, inputs)
    check_unedited(path, force or not guarded)
    target = _real(path)
    with _replacing(target) as temporary:
        with open(temporary, "w", **TEXT) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if guarded:
            check_unedited(path, force)  # It may have been edited while we worked.
            _record_checksum(target, temporary)


def check_unedited(path: Path, force: bool = False) -> None:
    """Refuse, unless `force`, if `path` holds anything but what a guarded `open_output` wrote there."""
    path = Path(path)
    if force or path == STANDARD_STREAM or _is_stream(path) or not path.is_file() or not path.stat().st_size:
        return
    if _checksum(path) not in _recorded_checksums(_real(path)):
        raise NewwordsError(
            f"{path} has been edited, or newwords did not write it: choose another output, or replace it with --force"
        )


@contextmanager
def output_folder(path: str | Path, *, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """An empty folder that replaces the model at `path` if the block succeeds, keeping the user's own files."""
    path = checked_path(path, "the output folder")
    target = _real(path)
    if os.path.ismount(target) or Path.cwd().is_relative_to(target):
        raise NewwordsError(f"{path} is in use as the working folder or a mount: give a new folder inside it")
    with ExitStack() as stack:
        with _writing(path):
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary = stack.enter_context(scratch_name(target))
            temporary.mkdir()
        with _swapping(target):
            _refuse_inputs(path, inputs)
            _model_files(path)
            if target.exists():
                shutil.copymode(target, temporary)
        yield temporary
        with _swapping(target):
            if target.exists():
                _keep_other_files(target, temporary, {target / name for name in _model_files(path)})
                target.rename(previous_model(target))
            temporary.rename(target)


def previous_model(path: Path) -> Path:
    """Where the old model lies while the new one takes its place."""
    return beside(_real(path), "previous")


@contextmanager
def _swapping(target: Path) -> Iterator[None]:
    """One writer at a time, who finds and leaves a whole model in place, however the last swap ended."""
    with locked(beside(target, "newwords.lock")):
        _settle(target)
        try:
            yield
        finally:
            _settle(target)


def _settle(target: Path) -> None:
    previous = previous_model(target)
    if not previous.is_dir():
        return
    if not any(target.glob("*")):
        previous.rename(target)
    elif _manifest(target) is not None:
        with scratch_name(target) as discarded:
            previous.rename(discarded)  # So that a half-deleted model is never put back.


@contextmanager
def _standard_output() -> Iterator[TextIO]:
    if not hasattr(sys.stdout, "buffer"):  # As in a notebook.
        yield sys.stdout
        return
    sys.stdout.flush()
    stream = io.TextIOWrapper(sys.stdout.buffer, line_buffering=sys.stdout.isatty(), **TEXT)
    try:
        yield stream
    finally:
        try:
            stream.detach()
        except BrokenPipeError:
            # Detaching flushes first. Left attached, the wrapper would close standard output when collected.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())
            stream.detach()
            raise


def _is_stream(path: Path) -> bool:
    """A device, a pipe or an open descriptor, which is written to and never replaced."""
    if str(path).startswith(("/dev/fd/", "/dev/stdout", "/dev/stderr", "/proc/self/fd/")):
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NewwordsError(f"cannot write {path}: {error.strerror}; choose another output") from error


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    """A new, empty file with the permissions of `target`, renamed to it if the block succeeds."""
    if target.exists() and not os.access(target, os.W_OK):
        raise NewwordsError(f"{target} is read-only: choose another output")
    with ExitStack() as stack:
        with _writing(target):
            temporary = stack.enter_context(scratch_name(target))
            temporary.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, temporary)
        yield temporary
        temporary.replace(target)


def _refuse_inputs(path: Path, inputs: Iterable[Path]) -> None:
    if not path.exists():
        return
    for source in map(Path, inputs):
        if source == STANDARD_STREAM:
            same = False
            with suppress(OSError, ValueError):  # Standard input need not have a descriptor.
                same = os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
        else:
            same = source.exists() and (path.samefile(source) or _real(source).is_relative_to(_real(path)))
        if same:
            raise NewwordsError(
                f"{path} {'is or holds' if path.is_dir() else 'is also'} an input: choose another output"
            )


def _checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _recorded_checksums(target: Path) -> list[str]:
    try:
        return beside(target, "newwords").read_text("ascii", "replace").split()
    except OSError:
        return []


def _record_checksum(target: Path, successor: Path) -> None:
    """Record `successor` as ours. So that a kill before its rename does no harm, an untouched `target` stays ours."""
    checksums = [_checksum(successor)]
    if target.exists() and (current := _checksum(target)) in _recorded_checksums(target):
        checksums.append(current)
    with _replacing(beside(target, "newwords")) as temporary:
        temporary.write_text("\n".join([CHECKSUM_HEADING, *checksums, ""]), "ascii")


def _model_files(path: Path) -> list[str]:
    """The files of the model at `path`; none if it is missing or empty. Anything else there is refused."""
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return []
    manifest = _manifest(path)
    if manifest and manifest[FORMAT_KEY] not in range(MODEL_FORMAT + 1):
        raise NewwordsError(f"{path} is a model from a newer newwords: give a new or empty folder")
    if not manifest or not isinstance(manifest.get("files"), dict):
        raise NewwordsError(
            f"{path} exists and is not a newwords model, or is a damaged one: give a new or empty folder"
        )
    return [MANIFEST, *manifest["files"]]


def _manifest(folder: Path) -> dict[str, Any] | None:
    return our_manifest((folder / MANIFEST).read_bytes)


def our_manifest(read: Callable[[], bytes]) -> dict[str, Any] | None:
    """The manifest that `read` gives, if it can be read and is one of ours."""
    with suppress(OSError, ValueError):
        manifest = json.loads(read())
        if isinstance(manifest, dict) and FORMAT_KEY in manifest:
            return manifest
    return None


def is_our_output(path: Path) -> bool:
    """A model, a word list that we wrote, or review decisions: none is text of the folder that it was put in."""
    return _manifest(path) is not None if path.is_dir() else is_our_file(path, Path.exists)


def is_our_file(path: Path, exists: Callable[[Path], bool]) -> bool:
    return ".decisions.sqlite" in path.name or exists(beside(path, "newwords"))


def _keep_other_files(old: Path, new: Path, outdated: set[Path]) -> None:
    for source in old.iterdir():
        copy = new / source.name
        if source in outdated:
            continue
        if source.is_dir() and not source.is_symlink():
            copy.mkdir(exist_ok=True)
            shutil.copymode(source, copy)
            _keep_other_files(source, copy, outdated)
            if any(source.iterdir()) and not any(copy.iterdir()):
                copy.rmdir()
        elif not os.path.lexists(copy):
            shutil.copy2(source, copy, follow_symlinks=False)
