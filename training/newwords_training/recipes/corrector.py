"""Rebuild the shipped model ``corrector``: the CRF of ``modern``, and a network that learns from the same labels."""

import argparse
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import spacy_pkuseg

from newwords.segmenters.crf import CrfTables
from newwords.segmenters.decoder import best_cuts
from newwords.store import SHIPPED, StoredModel
from newwords.text.batch import Batch
from newwords.text.strings import Strings
from newwords_training import first_stages
from newwords_training.checkpoint import Checkpoint
from newwords_training.corrector import HIDDEN_SIZE, SHARE, WIDTH
from newwords_training.corrector_learner import CorrectorLearner, Lessons, held_out_rows, hiding, untrained_corrector
from newwords_training.crf import CrfLearner
from newwords_training.network import NetworkSettings
from newwords_training.recipes import modern
from newwords_training.recipes.crfs import fitted
from newwords_training.recipes.sources import Sources
from newwords_training.recipes.teacher import Teacher
from newwords_training.segmented import Labelled
from newwords_training.trainer import run_epochs

SETTINGS = NetworkSettings(
    rate=8e-3, decay=0.8, hiding=hiding(0.02, 0.3, 0.15), dropout=0.0, batch_characters=4096, least_counts=(3, 6)
)
EPOCHS = 16
# Neighbouring sentences share names and topics, so text is held out in blocks of this many.
BLOCK = 500
PKUSEG_EVERY = 8

Sentences = Sequence[tuple[str, np.ndarray]]


def teachers_vectors(teacher: Teacher, codes: np.ndarray) -> tuple[Strings, np.ndarray]:
    """The principal components of BERT's embeddings of the characters that occur in `codes`."""
    characters = sorted(teacher.vocabulary.keys() & set(map(chr, np.unique(codes))))
    embeddings = teacher.encoder.embeddings.word_embeddings.weight.numpy()
    vectors = embeddings[[teacher.vocabulary[character] for character in characters]]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    left, lengths, _ = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    components = left[:, :WIDTH] * lengths[:WIDTH]
    return Strings.of(characters), 0.3 * components / components.std()


def held_out_cuts(base: CrfTables, sentences: Sentences, batch: Batch) -> np.ndarray:
    """Each half is cut by a CRF fitted on the other: on its own training text a CRF leaves nothing to correct."""
    halves = np.arange(len(sentences)) // BLOCK % 2
    cuts = []
    for half in (0, 1):
        tables = fitted(base, [sentences[i] for i in np.flatnonzero(halves != half).tolist()], modern.SETTINGS)
        cuts.append(best_cuts(tables.lattice(batch.codes, batch.gaps), batch.gaps))
    return np.where(by_gap(halves, batch), cuts[1], cuts[0])


def by_gap(of_sentences: np.ndarray, batch: Batch) -> np.ndarray:
    return np.append(np.repeat(of_sentences, batch.ends + 1 - batch.starts), False)


def lessons(base: CrfTables, sentences: Sentences, pkuseg_model: Path) -> Lessons:
    text = Labelled.from_probabilities(sentences)
    firsts = [first_stages.first_stage_named(name)(text.batch) for name in ("characters", "dictionary", "jieba")]
    # pkuseg is slow, so it takes the place of our CRF on a part of the text.
    strong = held_out_cuts(base, sentences, text.batch)
    for_pkuseg = by_gap(np.arange(len(sentences)) % PKUSEG_EVERY == 0, text.batch)
    pkuseg = first_stages.cutting_with(spacy_pkuseg.pkuseg(model_name=str(pkuseg_model.resolve()), user_dict=None).cut)
    strong[for_pkuseg] = pkuseg(Batch([sentence for sentence, _ in sentences[::PKUSEG_EVERY]]))[:-1]
    return Lessons(text, held_out_rows(CrfLearner(base, text, None, modern.SETTINGS)), [*firsts, strong])


def build(sources: Sources, work: Path, pkuseg_model: Path) -> StoredModel:
    crf = StoredModel.read("modern")
    train = lessons(modern.base_tables(sources, work), modern.training_text(sources, work), pkuseg_model)
    vectors = teachers_vectors(Teacher(work / "modern.pt"), train.text.batch.codes)
    learner = CorrectorLearner(crf.files, untrained_corrector(*vectors, HIDDEN_SIZE, 0), train, None, SETTINGS, [SHARE])
    checkpoint = Checkpoint(work / "corrector", "search", f"{SETTINGS} {zlib.crc32(crf.to_bytes())}")
    run_epochs(learner, EPOCHS, None, 0, checkpoint)
    model = learner.model()
    return StoredModel(crf.manifest | model.manifest, model.files)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "work", "pkuseg_model"):
        parser.add_argument(name, type=Path, help="as for the labelling recipe")
    options = parser.parse_args()
    build(Sources(options.data), options.work, options.pkuseg_model).write_into(SHIPPED / "corrector")
