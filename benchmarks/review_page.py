"""How long the review page keeps its user waiting."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from newwords.discovery.word import Word
from newwords.files.wordtable import write_tsv

TIMED_WORDS = 20


def review_seconds(words: Path, corpus: Path) -> tuple[float, float, float]:
    """From starting the command until the list has arrived; then the median for a word's detail and for a decision."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--decisions", f"{folder}/decisions.sqlite", "--port", "0", "--no-browser", "--quiet"]
        command = [sys.executable, "-m", "newwords", "review", str(words), str(corpus), *options]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                if not (address := server.stdout.readline().strip()):
                    raise RuntimeError("newwords review did not start")
                with closing(HTTPConnection(urlsplit(address).netloc)) as connection:
                    _, listed = _ask(connection, "words")
                    first_list = time.perf_counter() - start
                    chosen = listed["word"][:TIMED_WORDS]
                    details = [_ask(connection, "word?" + urlencode({"text": word}))[0] for word in chosen]
                    decisions = [_ask(connection, "decide", {"word": w, "verdict": "accepted"})[0] for w in chosen]
            finally:
                server.terminate()
    return first_list, statistics.median(details), statistics.median(decisions)


def _ask(connection: HTTPConnection, path: str, body: Any = None) -> tuple[float, Any]:
    start = time.perf_counter()
    method, content = ("POST", json.dumps(body).encode()) if body else ("GET", None)
    connection.request(method, f"/api/{path}", content, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = json.load(response)
    if response.status != 200:
        raise RuntimeError(answer["error"])
    return time.perf_counter() - start, answer


def write_candidates(corpus: Path, path: Path, size: int = 100_000) -> None:
    """A list of the corpus's first `size` distinct three-letter strings, with five figures of evidence each."""
    text = corpus.read_text("utf-8")[: 20 * size]
    starts = {text[i : i + 3]: i for i in range(len(text) - 2) if text[i : i + 3].isalpha()}
    words = [
        Word(word, 1 - rank / size, 2, "word", dict.fromkeys("abcde", rank / 7), word, text[start : start + 20])
        for rank, (word, start) in enumerate(islice(starts.items(), size))
    ]
    if len(words) < size:
        raise ValueError(f"{corpus} is too small for {size:,} candidates")
    with path.open("w", encoding="utf-8") as stream:
        write_tsv(words, stream)
