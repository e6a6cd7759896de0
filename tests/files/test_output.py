import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from newwords.errors import NewwordsError
from newwords.files.output import check_unedited, open_output, output_folder

PRELUDE = """
import os, signal, sys
from pathlib import Path
from newwords.files.output import open_output, output_folder

def kill_at(step):
    def hook(event, arguments, steps=iter(range(1000))):
        if event in ("os.rename", "shutil.rmtree") and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(hook)
"""


def write(path, text, **options):
    with open_output(path, **options) as stream:
        stream.write(text)


def save_model(path, **files):
    with output_folder(path) as folder:
        for name, text in files.items():
            (folder / name).write_text(text)
        (folder / "manifest.json").write_text(json.dumps({"newwords_format": 1, "files": list(files)}))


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


@pytest.mark.parametrize("step", range(2))
def test_a_kill_leaves_the_old_file_and_it_is_still_ours(tmp_path, python, step):
    write(tmp_path / "out", "old", guarded=True)
    script = PRELUDE + f"with open_output(Path('out'), guarded=True) as out: out.write('new'); kill_at({step})"
    assert python("-c", script, cwd=tmp_path, check=False).returncode == -signal.SIGKILL
    assert (tmp_path / "out").read_text() == "old"
    check_unedited(tmp_path / "out", False)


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


@pytest.mark.parametrize(("step", "weights"), [(0, "old"), (1, "old"), (2, "old"), (3, "new"), (4, "new")])
def test_a_kill_never_loses_the_model(tmp_path, python, step, weights):
    model = tmp_path / "model"
    save_model(model, weights="old")
    (model / "notes").write_text("mine")
    script = f"""
with output_folder(Path("model")) as folder:
    (folder / "weights").write_text("new")
    (folder / "manifest.json").write_text('{{"newwords_format": 1}}')
    kill_at({step})"""
    assert python("-c", PRELUDE + script, cwd=tmp_path, check=False).returncode == -signal.SIGKILL
    with pytest.raises(KeyboardInterrupt), output_folder(model):
        raise KeyboardInterrupt
    assert contents(model) == {"weights": weights, "notes": "mine"}


def test_other_folders_are_refused(tmp_path, monkeypatch):
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    for path in (tmp_path, tmp_path / "manifest.json"):
        with pytest.raises(NewwordsError, match="not a newwords model"):
            output_folder(path).__enter__()
    save_model(tmp_path / "model", corpus="text")
    with pytest.raises(NewwordsError, match="input"):
        output_folder(tmp_path / "model", inputs=[tmp_path / "model" / "corpus"]).__enter__()
    monkeypatch.chdir(tmp_path / "model")
    with pytest.raises(NewwordsError, match="working folder"):
        output_folder(Path()).__enter__()
