"""One library call, timed in a process of its own: contenders.py NAME [FILE...].

With no file it handles one short line and exits, for timing from outside. Otherwise it prints, as JSON, the seconds for
one short line and the characters a second on each file.
"""

import json
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

SHORT_LINE = "你好，我想问一下云原生架构怎么部署"
ROUNDS, ENOUGH_SECONDS = 5, 2.5
# The slowest contenders get only the start of each file.
SLOW = ("pkuseg", "spaCy: ")
SLOW_CHARACTERS = 150_000

Call = Callable[[list[str]], Iterable[object] | None]


def one_by_one(function: Callable[[str], object]) -> Call:
    return lambda lines: map(function, lines)


def peer(name: str) -> Call:
    if name == "jieba.lcut":
        import jieba

        return one_by_one(jieba.lcut)
    if name == "rjieba, HMM off":
        import rjieba

        return lambda lines: (rjieba.cut(line, False) for line in lines)
    if name == "pkuseg":
        import spacy_pkuseg

        return one_by_one(spacy_pkuseg.pkuseg(f"{os.environ['NEWWORDS_ZH_MODEL']}/tokenizer/pkuseg_model").cut)
    from ltp_extension.perceptron import CWSModel

    return one_by_one(CWSModel.load(f"{os.environ['SCRATCH']}/ltp/cws.bin").predict)


def contender(name: str) -> Call:
    if name.startswith("spaCy: "):
        from spacy_pipelines import contender as pipeline

        return pipeline(name.removeprefix("spaCy: "))
    if name == "jieba_ext.Tokenizer().lcut":
        import jieba_ext

        return one_by_one(jieba_ext.Tokenizer().lcut)
    if name == "jieba.lcut after inject":
        import jieba_ext

        jieba_ext.inject(["云原生"])
        return peer("jieba.lcut")
    model, _, method = name.partition(" ")
    if method not in ("cut", "cut_many", "spans", "spans_many"):
        return peer(name)
    import newwords

    if method.startswith("spans"):
        tool = newwords.load_tagger(method=model)
    else:
        tool = newwords.load(f"{os.environ['SCRATCH']}/bilstm" if model == "bilstm" else model)
    return getattr(tool, method) if method.endswith("_many") else one_by_one(getattr(tool, method))


def seconds(run: Callable[[], object]) -> float:
    """The best of a few rounds. The first also warms caches and vocabularies, so there are always two."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < ROUNDS and sum(times) < ENOUGH_SECONDS):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def main(name: str, *files: str) -> None:
    call = contender(name)

    def consume(lines: list[str]) -> None:
        deque(call(lines) or (), maxlen=0)

    consume([SHORT_LINE])
    figures = [seconds(lambda: [consume([SHORT_LINE]) for _ in range(200)]) / 200] if files else []
    for file in files:
        text = Path(file).read_text("utf-8")[: SLOW_CHARACTERS if name.startswith(SLOW) else None]
        lines = [line for line in text.split("\n") if line]
        figures.append(sum(map(len, lines)) / seconds(lambda: consume(lines)))  # noqa: B023
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
