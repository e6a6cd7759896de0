"""Between spaCy's examples and the shared trainer."""

import pkgutil
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Corpus, Example
from spacy.util import get_words_and_spaces

from newwords.errors import NewwordsError, needs_extra
from newwords.files.gold import raw_text, read_gold
from newwords.segmenters.segmenter import Segmenter, open_segmenter
from newwords.training import TrainingOptions

TRAINABLE = ("corrector", "crf", "bilstm")


def gold_examples(path: Path | None, nlp: Language) -> Iterator[Example]:
    """From a .spacy file or a folder of them, or from any gold text that `newwords train` reads."""
    if path is None:
        raise NewwordsError("a corpus has no path: give --paths.train and --paths.dev")
    if Path(path).is_dir() or Path(path).suffix == ".spacy":
        yield from Corpus(path)(nlp)
        return
    for words in read_gold(Path(path)):
        text = raw_text(words)
        yield Example(nlp.make_doc(text), Doc(nlp.vocab, *get_words_and_spaces(words, text)))


def _sentences(examples: Iterable[Example]) -> list[list[str]]:
    sentences = []
    for example in examples:
        doc = example.reference
        for sentence in doc.sents if doc.has_annotation("SENT_START") else [doc[:]]:
            if words := [word for token in sentence for word in token.text.split()]:
                sentences.append(words)
    return sentences


def trained(
    segmenter: Segmenter, examples: Iterable[Example], dev: Iterable[Example] | None, options: TrainingOptions
) -> Segmenter:
    """A new segmenter of the same kind, with the same user words, that starts from this one."""
    base = segmenter.stored()
    kind = base.manifest["kind"]
    if kind not in TRAINABLE:
        raise NewwordsError(f"a {kind} model cannot be trained: set the component's model to corrector or modern")
    with needs_extra("train", f"training a {kind} model"), tempfile.TemporaryDirectory() as folder:
        task = pkgutil.resolve_name(f"newwords_training.{kind}:TASK")
        base.write_into(Path(folder))
        held = None if dev is None else _sentences(dev)
        result = open_segmenter(task.train(_sentences(examples), held, replace(options, base=Path(folder))).model)
    result.user_words = segmenter.user_words
    return result
