import errno
import itertools
import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from newwords.errors import NewwordsError
from newwords.files.output import check_unedited, open_output, output_folder
from newwords.store import model_folder

PRELUDE = "from newwords.files.output import open_output\n"


def kills(work):
    """Run `work` in one child after another, each killed one step of file handling later, until one finishes."""
    for last in itertools.count():
        steps = itertools.count()

        def hook(event, arguments, last=last, steps=steps):
            if event.startswith(("open", "os.", "shutil.", "fcntl.")) and next(steps) == last:
                os.kill(os.getpid(), signal.SIGKILL)

        if not (child := os.fork()):
            try:
                sys.addaudithook(hook)
                work()
            finally:
                os._exit(0)
        if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            return
        yield


def write(path, text, **options):
    with open_output(path, **options) as stream:
        stream.write(text)


def save_model(path, **files):
    with output_folder(path) as folder:
        for name, text in files.items():
            (folder / name).write_text(text)
        (folder / "manifest.json").write_text(json.dumps({"newwords_format": 1, "files": dict.fromkeys(files, 0)}))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "manifest.json")
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def test_a_failure_leaves_the_old_file(tmp_path):
    write(tmp_path / "out", "old")
    with pytest.raises(KeyboardInterrupt), open_output(tmp_path / "out") as stream:
        stream.write("new")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"out": "old"}


def test_permissions_and_links_stay(tmp_path):
    (tmp_path / "usual").touch()
    write(tmp_path / "out", "old")
    assert (tmp_path / "out").stat().st_mode == (tmp_path / "usual").stat().st_mode
    (tmp_path / "out").chmod(0o600)
    (tmp_path / "link").symlink_to("out")
    write(tmp_path / "link", "云\ud83d\n")
    assert (tmp_path / "out").read_bytes() == "云\\ud83d\n".encode()
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=write, args=(tmp_path / "pipe", "new"), kwargs={"guarded": True}, daemon=True).start()
    assert (tmp_path / "pipe").read_text() == "new"
    assert [path.is_fifo() for path in tmp_path.iterdir()] == [True]


def test_standard_output_is_utf8_and_stays_open(python):
    script = PRELUDE + "with open_output(None) as out: out.write('\\u4e91')\nprint('!')"
    assert python("-c", script, env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout == "云!\n"


def test_a_closed_pipe_raises_once_and_quietly():
    script = PRELUDE + "try:\n with open_output(None) as out: input(); out.write('a')\nexcept BrokenPipeError: exit(7)"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"\n")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 7)


def test_a_bad_path_is_refused_on_entering(tmp_path, monkeypatch):
    source = tmp_path / "in"
    source.write_text("corpus")
    (tmp_path / "link").symlink_to(source)
    for path, message in [
        (source, "input"),
        (tmp_path / "link", "input"),
        (tmp_path, "folder"),
        (source / "a", "write"),
    ]:
        with pytest.raises(NewwordsError, match=message):
            open_output(path, inputs=[source], force=True).__enter__()
    with source.open() as stdin, pytest.raises(NewwordsError, match="input"):
        monkeypatch.setattr("sys.stdin", stdin)
        write(source, "", inputs=[Path("-")])
    assert source.read_text() == "corpus"


def test_only_our_untouched_output_is_replaced(tmp_path):
    path = tmp_path / "words.tsv"
    for text in ("one", "two"):
        write(path, text, guarded=True)
    with pytest.raises(NewwordsError, match="--force"), open_output(path, guarded=True):
        path.write_text("edited meanwhile")
    with pytest.raises(NewwordsError, match="--force"):
        open_output(path, guarded=True).__enter__()
    assert path.read_text() == "edited meanwhile"
    write(path, "three", guarded=True, force=True)
    write(path, "four", guarded=True)
    assert path.read_text() == "four"
    (tmp_path / "theirs").write_text("four")
    with pytest.raises(NewwordsError, match="--force"):
        check_unedited(tmp_path / "theirs", False)


def test_a_kill_at_any_step_leaves_a_whole_file_that_is_still_ours(tmp_path):
    path, seen = tmp_path / "out[1]", set()
    write(path, "old", guarded=True)
    for _ in kills(lambda: write(path, "new", guarded=True)):
        seen.add(path.read_text())
        write(path, "old", guarded=True)
        assert set(os.listdir(tmp_path)) == {"out[1]", ".out[1].newwords"}
    assert seen == {"old", "new"}


def test_other_writers_and_the_users_hidden_files_are_left_alone(tmp_path):
    theirs = {".out.backup.tmp": "mine", ".out.12345678.tmp": "mine", ".out.lock": "mine"}
    for name, text in theirs.items():
        (tmp_path / name).write_text(text)
    with open_output(tmp_path / "out") as stream:
        stream.write("slow")
        write(tmp_path / "out", "quick")
    assert contents(tmp_path) == {"out": "slow", **theirs}


def test_writing_needs_no_locks(tmp_path, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    with open_output(tmp_path / "out") as stream:
        stream.write("slow")
        write(tmp_path / "out", "quick")
    save_model(tmp_path / "model", weights="new")
    assert contents(tmp_path) == {"out": "slow", "model/weights": "new"}


def test_a_new_model_keeps_the_users_files(tmp_path):
    model = tmp_path / "models" / "mine"
    save_model(model, weights="old", stale="old")
    (model / "notes").mkdir()
    (model / "notes" / "todo").write_text("mine")
    with pytest.raises(KeyboardInterrupt), output_folder(model) as folder:
        (folder / "weights").write_text("half")
        raise KeyboardInterrupt
    assert contents(model) == {"weights": "old", "stale": "old", "notes/todo": "mine"}
    save_model(model, weights="new")
    assert contents(model.parent) == {"mine/weights": "new", "mine/notes/todo": "mine"}


def test_a_kill_at_any_step_loses_neither_the_model_nor_the_users_files(tmp_path):
    model, seen = tmp_path / "model", set()
    save_model(model, weights="old")
    (model / "notes").write_text("mine")
    for _ in kills(lambda: save_model(model, weights="new")):
        if not model.exists():
            seen.add("aside")
            with pytest.raises(NewwordsError, match=r"rename .*\.model\.previous"):
                model_folder(model)
        with pytest.raises(KeyboardInterrupt), output_folder(model):
            raise KeyboardInterrupt
        seen.add((model / "weights").read_text())
        assert os.listdir(tmp_path) == ["model"] and (model / "notes").read_text() == "mine"
        save_model(model, weights="old")
    assert seen == {"old", "aside", "new"}


def test_writers_of_one_model_take_turns(tmp_path):
    model = tmp_path / "model"
    save_model(model, weights="old")
    (model / "notes").write_text("mine")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda run: save_model(model, one=str(run), other=str(run)), range(100)))
    last = (model / "one").read_text()
    assert contents(tmp_path) == {"model/one": last, "model/other": last, "model/notes": "mine"}


def test_other_folders_are_refused(tmp_path, monkeypatch):
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged" / "manifest.json").write_text('{"newwords_format": 1, "files": null}')
    for path in (tmp_path, tmp_path / "manifest.json", tmp_path / "damaged"):
        with pytest.raises(NewwordsError, match="not a newwords model"):
            output_folder(path).__enter__()
    save_model(tmp_path / "model", corpus="text")
    with pytest.raises(NewwordsError, match="input"):
        output_folder(tmp_path / "model", inputs=[tmp_path / "model" / "corpus"]).__enter__()
    monkeypatch.chdir(tmp_path / "model")
    with pytest.raises(NewwordsError, match="working folder"):
        output_folder(Path()).__enter__()
