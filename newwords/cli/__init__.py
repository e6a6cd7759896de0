"""The ``newwords`` command. Each subcommand is a module with ``add_arguments`` and ``run``, imported only if chosen."""

import argparse
import gc
import importlib
import logging
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from newwords.errors import NewwordsError
from newwords.progress import log

COMMANDS = {
    "discover": "find the words that jieba lacks, best first",
    "review": "accept or reject discovered words in a browser",
    "export": "turn a word list into a dictionary for jieba or pkuseg",
    "adapt": "fit a model and jieba dictionaries to raw text",
    "segment": "cut text into words",
    "clean": "strip greetings, lead-ins and thanks from questions",
    "train": "train a model on labelled text",
    "evaluate": "score a segmentation, a word list or spans against gold",
    "plugins": "list the installed plugins",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(prog="newwords", description="Find new Chinese words, and teach them to jieba and spaCy.")
    if "--version" in arguments[:1]:  # Looking it up is too slow to do for every command.
        from importlib.metadata import version

        print("newwords", version("newwords"))
        parser.exit()
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if name in arguments[:1]:
            module = importlib.import_module(f"newwords.cli.{name}")
            module.add_arguments(command)
            command.add_argument("-q", "--quiet", action="store_true", help="show warnings and errors only")
            command.set_defaults(run=module.run)
    return parser.parse_args(arguments or ["--help"])


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse(sys.argv[1:] if arguments is None else arguments)
    handler, level = logging.StreamHandler(), log.level
    log.addHandler(handler)
    log.setLevel(logging.WARNING if options.quiet else logging.INFO)
    # Being told to stop then cleans up as Ctrl-C does.
    on_terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # As after `| head`: nobody is listening.
    except (NewwordsError, OSError) as error:
        log.error("newwords: %s", error)
        return 1
    except KeyboardInterrupt:
        log.error("newwords: interrupted")
        return 130
    finally:
        signal.signal(signal.SIGTERM, on_terminate)
        log.removeHandler(handler)
        log.setLevel(level)
    return 0


def program() -> int:
    """`main`, in a process of its own. Python's collector would spend a tenth of a short run on Numba's objects."""
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    return status
