"""Tune the two teachers, and have them label the raw text. Each finished step is kept, so a rerun resumes."""

import argparse
import random
import re
from pathlib import Path

import numpy as np

from newwords.files.gold import read_gold
from newwords_training.recipes.sources import CLASSICAL_TEXT, LABELS, MODERN_TEXT, Sources

SHARDS = 8
# How many characters of each raw file pkuseg cuts, to show the teacher the OntoNotes side of the Treebank standard.
PKUSEG_TEXT = {"hongloumeng": 30_000, "headlines": 40_000, "reviews": 30_000, "law": 15_000}
PKUSEG_TEXT |= {"wiki-simplified": 70_000, "medical-answers": 25_000}


def cut_by_pkuseg(sources: Sources, model: Path) -> list[list[str]]:
    import spacy_pkuseg

    cut = spacy_pkuseg.pkuseg(model_name=str(model.resolve()), user_dict=None).cut
    shuffler, sentences = random.Random(0), []
    for name, characters in PKUSEG_TEXT.items():
        pool = re.findall(r"[^。！？\s]+[。！？]?", sources.raw(name))
        pool = [text for text in pool if 8 <= len(text) <= 100 and not re.search("[A-Za-z]", text)]
        shuffler.shuffle(pool)
        while characters > 0:
            characters -= len(pool[-1])
            sentences.append(cut(pool.pop()))
    return sentences


def tune_teachers(sources: Sources, pkuseg_model: Path, work: Path) -> None:
    import torch

    from newwords_training.recipes.teacher import Teacher

    treebank = sources.gold("gcdt.train")
    general = {
        "ontonotes": cut_by_pkuseg(sources, pkuseg_model),
        "treebank": treebank * 2,
        "universal": sources.gold("hk") + sources.gold("cfl"),
        "medical": sources.gold("medical.train")[:1200],
    }
    modern = {"treebank": treebank + read_gold(LABELS / "modern-written.txt") * 3}
    classical = {"classical": (sources.excerpts() + read_gold(LABELS / "classical-written.txt") * 2) * 2}
    stages = [("general", None, general, 6e-5), ("modern", "general", modern, 3e-5)]
    for name, base, texts, rate in [*stages, ("classical", "general", classical, 6e-5)]:
        if not (work / f"{name}.pt").exists():
            teacher = Teacher(work / f"{base}.pt" if base else None)
            teacher.fit([(words, standard) for standard, gold in texts.items() for words in gold], rate)
            torch.save(teacher.state_dict(), work / f"{name}.pt")


def label(sources: Sources, work: Path, style: str, names: list[str]) -> None:
    from newwords_training.recipes.teacher import STANDARDS, Teacher

    teacher = Teacher(work / f"{style}.pt")
    standard = STANDARDS.index("treebank" if style == "modern" else style)
    texts = {name: sources.to_label(name) for name in names}
    for shard in range(SHARDS):
        for name in names:
            path = work / f"{name}.{shard}.npz"
            if not path.exists():
                part = texts[name][len(texts[name]) * shard // SHARDS : len(texts[name]) * (shard + 1) // SHARDS]
                logits = np.concatenate([labels[:, standard] for labels in teacher.label(part)])
                np.savez(work / f"partial-{path.name}", text="\n".join(part), logits=logits)
                (work / f"partial-{path.name}").rename(path)


def labelled(work: Path, name: str, bias: float) -> list[tuple[str, np.ndarray]]:
    """Each sentence, with the probability of a cut before each character. `bias` is added to the logits."""
    sentences: list[tuple[str, np.ndarray]] = []
    for path in sorted(work.glob(f"{name}.*.npz")):
        with np.load(path) as shard:
            texts, logits = str(shard["text"]).split("\n"), shard["logits"].astype(np.float32)
        cuts = np.split(1 / (1 + np.exp(-logits - bias)), np.cumsum([len(text) for text in texts[:-1]]))
        sentences += zip(texts, cuts, strict=True)
    return sentences


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("work", type=Path, help="where teachers and labels are kept")
    parser.add_argument("pkuseg_model", type=Path, help="tokenizer/pkuseg_model in zh_core_web_sm")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    tune_teachers(Sources(options.data), options.pkuseg_model, options.work)
    label(Sources(options.data), options.work, "modern", [*MODERN_TEXT, "lexicon"])
    label(Sources(options.data), options.work, "classical", list(CLASSICAL_TEXT))
