"""Score the shipped models, training, discovery and adaptation on the gold sets. Prints Markdown.

python benchmarks/accuracy.py [shipped] [training] [features] [discovery] [adaptation]
"""

import importlib
import os
import sys
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path

from common import DATA, heading, row
from contenders import seconds

import newwords
from newwords.evaluation import discovery_scores, new_words, segmentation_scores, userdict_scores
from newwords.files.gold import raw_text, read_gold
from newwords.lexicon.stock_jieba import stock_tokenizer
from newwords.segmenters.segmenter import open_segmenter
from newwords.training import TrainingOptions

Gold = list[list[str]]
TRAINABLE = ("zhuxian", "gsdsimp", "zuozhuan")
FIELDS = ("zhuxian.test", "dermatology.test", "zuozhuan.test")


@cache
def gold(name: str) -> Gold:
    return read_gold(next(DATA.glob(f"*/{name}.txt")))


def raw(name: str) -> list[str]:
    return [raw_text(words) for words in gold(name)]


def scores(cut: Callable[[str], Iterable[str]], name: str, train: Gold | None = None) -> dict[str, float]:
    return segmentation_scores(gold(name), [" ".join(cut(text)).split() for text in raw(name)], train)


@cache
def pkuseg() -> Callable[[str], list[str]]:
    import spacy_pkuseg

    return spacy_pkuseg.pkuseg(f"{os.environ['NEWWORDS_ZH_MODEL']}/tokenizer/pkuseg_model").cut


@cache
def trained(kind: str, name: str, lines: int | None = None, **options: object) -> newwords.Segmenter:
    task = importlib.import_module(f"newwords_training.{kind}").TASK
    return open_segmenter(task.train(gold(f"{name}.train")[:lines], None, TrainingOptions(**options)).model)


def with_oov(model: newwords.Segmenter, name: str, lines: int | None = None) -> str:
    result = scores(model.cut, f"{name}.test", gold(f"{name}.train")[:lines])
    return f"{result['f1']:.1f} ({result['oov_recall']:.1f})"


def shipped() -> None:
    names = ("gcdt.dev", *FIELDS)
    heading("Word F1", *names)
    cutters = {"jieba": stock_tokenizer().lcut, "pkuseg": pkuseg()}
    cutters |= {f"`{name}`": newwords.load(name).cut for name in ("dictionary", "modern", "classical", "corrector")}
    for label, cut in cutters.items():
        row(label, *(f"{scores(cut, name)['f1']:.2f}" for name in names))
    correct = newwords.load("corrector").correct
    for label, first in {"characters": list, **{k: cutters[k] for k in ("jieba", "pkuseg", "`modern`")}}.items():
        results = (scores(lambda text: correct(first(text)), name) for name in names)  # noqa: B023
        row(f"`corrector` after {label}", *(f"{result['f1']:.2f}" for result in results))


def training() -> None:
    def with_training_words(name: str) -> newwords.Segmenter:
        model = newwords.load("dictionary")
        model.add_words({word for words in gold(f"{name}.train") for word in words})
        return model

    def speed(model: newwords.Segmenter) -> str:
        best = seconds(lambda: deque(model.cut_many(headlines), maxlen=0))
        return f"{sum(map(len, headlines)) / best / 1e6:.2f}"

    headlines = (DATA / "raw" / "headlines.txt").read_text("utf-8").splitlines()
    heading("F1 (OOV recall)", *TRAINABLE, "Headlines M/s")
    kinds = {"`dictionary` with the training words": with_training_words}
    kinds |= {f"`train {kind}`": partial(trained, kind) for kind in ("crf", "corrector", "bilstm")}
    for label, make in kinds.items():
        row(label, *(with_oov(make(name), name) for name in TRAINABLE), speed(make("gsdsimp")))
    small = {name: trained("crf", name, 300) for name in TRAINABLE}
    cells = (with_oov(model, name, 300) for name, model in small.items())
    row("`train crf`, first 300 lines", *cells, speed(small["gsdsimp"]))


def features() -> None:
    modern = tuple(DATA / "raw" / f"{name}.txt" for name in ("hongloumeng", "wiki-simplified", "wiki-traditional"))
    texts = {"zhuxian": modern, "gsdsimp": modern, "zuozhuan": (DATA / "raw" / "songshi.txt",)}
    families = ("kmeans", "brown", "dictionary")
    heading("From scratch: F1 (OOV recall)", *TRAINABLE)
    for used in ((), ("kmeans",), ("brown",), ("kmeans", "brown"), ("dictionary",), families):
        options = {"from_scratch": True, "without": tuple(family for family in families if family not in used)}
        models = {name: trained("crf", name, raw=texts[name], **options) for name in TRAINABLE}
        row(" + ".join(("characters", *used)), *(with_oov(model, name) for name, model in models.items()))


def discovery() -> None:
    def cell(name: str, min_count: int = 2, **options: object) -> str:
        lists = (newwords.discover(raw(name), min_count=min_count, all=every, **options) for every in (True, False))
        everything, default = (
            discovery_scores(gold(name), [word.word for word in words], min_count) for words in lists
        )
        return f"{everything['ap']:.1f} / {default['f1']:.1f}"

    def counted(name: str) -> str:
        text, counts = "\n".join(raw(name)), Counter(word for line in raw(name) for word in pkuseg()(line))
        words = [
            w
            for w, _ in counts.most_common()
            if 2 <= len(w) <= 6 and min(w) >= "一" and w.isalpha() and text.count(w) > 1
        ]
        result = discovery_scores(gold(name), words)
        return f"{result['ap']:.1f} / {result['f1']:.1f}"

    own = trained("crf", "zuozhuan")
    heading("AP of `--all` / F1 of the default list", *FIELDS, "zuozhuan.test, trained model")
    row("cut with pkuseg and count", *map(counted, FIELDS), "")
    methods = {"`auto`": {}, "`entropy`": {"method": "entropy"}}
    methods |= {f"`apriori`, {rule}": {"method": "apriori", "rule": rule} for rule in ("strict", "loose")}
    methods |= {
        f"{label}, `--min-count 1`": options | {"min_count": 1}
        for label, options in methods.items()
        if "entropy" not in label
    }
    for label, options in methods.items():
        row(label, *(cell(name, **options) for name in FIELDS), cell(FIELDS[2], model=own, **options))
    bands = ((0.1, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1))
    heading("Share of right words, by score", *(f"{low} to {high}" for low, high in bands))
    for name in FIELDS:
        wanted, used = new_words(gold(name)), {word for words in gold(name) for word in words}
        judged = [
            w for w in newwords.discover(raw(name), min_count=2, all=True) if w.word in wanted or w.word not in used
        ]
        groups = [[w.word in wanted for w in judged if low < w.score <= high] for low, high in bands]
        row(name, *(f"{sum(group) / len(group):.0%} of {len(group)}" for group in groups))


def adaptation() -> None:
    held_out = {"".join(text.split()) for text in raw("dermatology.test")}
    textbook = (DATA / "research" / "dermatology.raw.txt").read_text("utf-8").split("\n")
    runs = [(f"{name} itself", raw(name), [name]) for name in FIELDS]
    runs.append(("zhuxian.train", raw("zhuxian.train"), ["zhuxian.test", "gcdt.dev"]))
    unseen = [line for line in textbook if "".join(line.split()) not in held_out]
    runs.append(("dermatology.raw less the test lines", unseen, ["dermatology.test", "gcdt.dev"]))
    names = ("Adapted on", "Scored on", "Model", "jieba + userdict.txt", "jieba.dict", "jieba.dict, HMM off")
    heading(*names, text_columns=2)
    for label, texts, targets in runs:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "adapted")
            result = newwords.adapt(texts, folder, min_count=2)
            for name in targets:
                gains = [scores(result.after.cut, name)["f1"] - scores(result.before.cut, name)["f1"]]
                gains.append(userdict_scores(gold(name), folder / "userdict.txt")["gain"])
                gains += [
                    userdict_scores(gold(name), folder / "jieba.dict", main=True, hmm=hmm)["gain"]
                    for hmm in (True, False)
                ]
                row(label, name, *(f"{gain:+.2f}" for gain in gains))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (shipped, training, features, discovery, adaptation)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
