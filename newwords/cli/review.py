import argparse
import logging
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from newwords.cli.arguments import add_corpus, add_word_list
from newwords.errors import NewwordsError
from newwords.progress import log

LOOPBACK = "127.0.0.1"
#: The same each time if it can be, so that an open tab finds a restarted server.
USUAL_PORT = 8642


def _port(value: str) -> int:
    if not value.isdecimal() or int(value) > 65535:
        raise argparse.ArgumentTypeError(f"{value!r} is not a port from 0 to 65535")
    return int(value)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_word_list(parser)
    add_corpus(parser)
    decisions = "where decisions are kept (default: WORDS.decisions.sqlite)"
    parser.add_argument("--decisions", metavar="FILE", type=Path, help=decisions)
    ports = f"0 takes any free port (default: {USUAL_PORT}, or any if that is in use)"
    parser.add_argument("--port", metavar="N", type=_port, help=ports)
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def run(options: argparse.Namespace) -> None:
    from waitress.server import create_server

    from newwords.files.corpus import Corpus
    from newwords.review.app import create_app
    from newwords.review.decisions import default_path
    from newwords.review.reviewer import Reviewer

    if not options.words.is_file():
        raise NewwordsError(f"{options.words} is not a file: give the word list first, then the corpus")
    decisions = options.decisions or default_path(options.words)
    with (
        _listen(options.port) as listener,
        Corpus(options.inputs, column=options.column, encoding=options.encoding) as corpus,
    ):
        # Either may lie in the corpus's folder, and neither is text to quote from.
        own = {options.words.resolve(), decisions.resolve()}
        corpus.paths = [path for path in corpus.paths if path.resolve() not in own]
        app = create_app(Reviewer(options.words, corpus, decisions, options.words_encoding))
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever a request waits for a thread.
        server = create_server(app, sockets=[listener])
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        log.info("Each decision is saved in %s. Ctrl-C stops the review, which is at:", decisions)
        print(address, flush=True)
        if not options.no_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run()  # Returns on Ctrl-C.


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        raise NewwordsError(f"port {port} is in use or not allowed: choose another, or leave out --port") from error


def _has_screen() -> bool:
    """Whether someone is watching. Over SSH, webbrowser would start a text browser in this very terminal."""
    is_graphical = sys.platform != "linux" or any(map(os.environ.get, ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"]))
    return sys.stdout.isatty() and is_graphical
