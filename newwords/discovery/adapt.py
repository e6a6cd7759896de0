"""From a field's raw text to a model that knows its words, and dictionaries for jieba."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from newwords.discovery.discover import checked_options, listed_words, open_engine
from newwords.discovery.export import Export, write_export
from newwords.discovery.leanings import leaning_on
from newwords.discovery.mining import Search
from newwords.discovery.options import DiscoveryOptions
from newwords.discovery.word import Word
from newwords.errors import NewwordsError, checked_path
from newwords.files.output import check_unedited, open_output, output_folder
from newwords.files.wordlist import as_words
from newwords.lexicon.field_words import FieldWords
from newwords.review.decisions import apply_decisions, find_decisions, rejected_words
from newwords.segmenters.crf import knowing
from newwords.segmenters.segmenter import Segmenter
from newwords.text.strings import Strings

WORD_LIST = "words.tsv"
OUTPUTS = {WORD_LIST: "tsv", "userdict.txt": "jieba", "jieba.dict": "jieba-main"}
SAMPLE_CHARACTERS = 500_000


@dataclass(frozen=True)
class Adaptation:
    before: Segmenter
    after: Segmenter
    words: list[Word]
    #: How many lines were compared (a sample, of a large corpus), and both cuts of each that changed.
    compared: int
    changes: list[tuple[list[str], list[str]]]


def adapt(
    texts: Iterable[str] | Path | Iterable[Path],
    output: str | Path,
    *,
    words: Iterable[Any] | Path = (),
    decisions: Path | None = None,
    force: bool = False,
    **options: Any,
) -> Adaptation:
    """Write a model folder that also holds words.tsv, userdict.txt and jieba.dict.

    `words` are the user's own, which are always kept. The other options are those of `discover`.
    """
    folder = checked_path(output, "the output folder")
    return adapt_with(texts, folder, checked_options(options), words, decisions, force)


def adapt_with(
    texts: Any, output: Path, options: DiscoveryOptions, own: Iterable[Any] | Path, decisions: Path | None, force: bool
) -> Adaptation:
    given, own_list = as_words(own), own if isinstance(own, Path) else None
    with open_engine(texts, options) as engine:
        inputs = [*engine.corpus.paths, *filter(None, [own_list])]
        with output_folder(output, inputs=inputs) as folder:
            _check_unedited(output, force)
            # A review may lie beside the user's list, and another beside the list that an earlier run left here.
            reviews = [find_decisions(None, own_list), find_decisions(decisions, output / WORD_LIST)]
            search = Search(engine, options)
            if not search.vocabulary.total:
                raise NewwordsError("the input has no text to adapt to: check the path and --column")
            words = _merged(listed_words(search), given)
            for review in reviews:
                words = apply_decisions(words, review, None)
            lines = engine.corpus.sample(SAMPLE_CHARACTERS)
            model = leaning_on(adapted_model(search.model, words, search.vocabulary.total), lines)
            model.stored().write_into(folder)
            rejected = rejected_words(reviews[0]) | rejected_words(reviews[1])
            export = Export(words, engine.corpus, lambda: model, rejected, options.threads)
            for name, format in OUTPUTS.items():
                with open_output(folder / name, guarded=True) as stream:
                    write_export(export, format, stream, f"{name}: ")
            _check_unedited(output, force)  # They may have been edited while we worked.
    cuts = zip(search.model.cut_many(lines), model.cut_many(lines), strict=True)
    return Adaptation(search.model, model, words, len(lines), [(old, new) for old, new in cuts if old != new])


def _check_unedited(output: Path, force: bool) -> None:
    for name in OUTPUTS:
        check_unedited(output / name, force)


def _merged(found: Sequence[Word], given: Sequence[Word]) -> list[Word]:
    merged = {word.word: word for word in found}
    for word in given:
        known = merged.get(word.word)
        merged[word.word] = (
            replace(known, accepted=word.accepted, tag=word.tag, frequency=word.frequency) if known else word
        )
    return list(merged.values())


def adapted_model(model: Segmenter, words: Sequence[Word], corpus_size: int) -> Segmenter:
    """Likely words join the lexicon. The user's own, and those that the model would still split, are user words too."""
    taught = [word for word in words if word.accepted or (word.kind != "term" and word.is_likely)]
    counts = np.array([max(word.count, 1) for word in taught], np.int64)
    adapted = knowing(
        model, FieldWords.of(Strings.of([w.word for w in taught]), counts, np.ones(len(taught)), corpus_size)
    )
    adapted.add_words([word for word in taught if word.accepted or word.is_split_by_model])
    return adapted
