import itertools
import json
import random
import shutil
import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

import newwords
from newwords import NewwordsError
from newwords.lexicon.entries import Lexicon
from newwords.segmenters import features
from newwords.store import SHIPPED, StoredModel, pack_arrays
from newwords.text.batch import Batch
from newwords.text.strings import Strings
from newwords_training import crf


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED / "modern", tmp_path / "model")


def test_a_model_round_trips_with_its_user_words(tmp_path):
    segmenter = newwords.load()
    segmenter.add_words(["内卷"], force=True)
    segmenter.save(tmp_path / "mine")
    assert "内卷" in newwords.load(tmp_path / "mine").cut("国内卷烟")
    assert StoredModel.from_bytes(segmenter.stored().to_bytes()).files == segmenter.stored().files


def test_shipped_models_are_small_and_hold_no_pickle():
    files = [path for path in SHIPPED.glob("*/*") if path.parent.name != "__pycache__"]
    assert sum(path.stat().st_size for path in files) <= 30_000_000
    assert {path.suffix for path in files} <= {".json", ".npz"}


def test_a_truncated_model_names_its_file(folder):
    (folder / "crf.npz").write_bytes((folder / "crf.npz").read_bytes()[:-10])
    with pytest.raises(NewwordsError, match=r"crf\.npz is missing, cut short or changed"):
        newwords.load(folder)


def test_a_newer_format_says_to_upgrade(folder):
    (folder / "manifest.json").write_text('{"newwords_format": 2}')
    with pytest.raises(NewwordsError, match="upgrade newwords"):
        newwords.load(folder)


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(NewwordsError, match=r"classical.*modern"):
        newwords.load("morden")


@pytest.mark.parametrize("value", [None, 3, b"modern", ["modern"]])
def test_what_is_no_path_is_named(value):
    with pytest.raises(NewwordsError, match=r"a model's name or folder cannot be .*: give a str or a Path"):
        newwords.load(value)
    with pytest.raises(NewwordsError, match="the output folder cannot be"):
        newwords.load("dictionary").save(value)


def test_damaged_bytes_load_whole_or_are_refused():
    model = StoredModel({"kind": "dictionary"}, {"a": b"weights"})
    content = model.to_bytes()
    for at, bit in itertools.product(range(len(content)), (1, 8, 128)):
        with suppress(NewwordsError):
            found = StoredModel.from_bytes(content[:at] + bytes([content[at] ^ bit]) + content[at + 1 :])
            assert (found.manifest, found.files) == (model.manifest, model.files)


def test_tables_that_do_not_fit_are_refused():
    model = StoredModel.read("modern")
    arrays = model.arrays("crf.npz")
    arrays["weights"] = arrays["weights"][:10]
    with pytest.raises(NewwordsError, match="do not fit"):
        StoredModel(model.manifest, {"crf.npz": pack_arrays(arrays)}).open()


def test_fuzzed_manifests_load_or_are_refused(tmp_path):
    chance = random.Random(0)
    values = [
        None,
        True,
        -1,
        1,
        1e99,
        "",
        "dictionary",
        "crf",
        "\0",
        [],
        ["x"],
        {},
        {"../x": 1},
        {"\0": 0},
        {"x": None},
    ]
    refused = 0
    for _ in range(400):
        manifest = {"newwords_format": 1, "kind": "dictionary", "files": {}}
        manifest[chance.choice(list(manifest))] = chance.choice(values)
        text = json.dumps(chance.choice([manifest] * 9 + values[:3])).encode()
        if chance.random() < 0.3:
            at = chance.randrange(len(text))
            text = text[:at] + chance.randbytes(1) + text[at + 1 :]
        (tmp_path / "manifest.json").write_bytes(text)
        try:
            assert newwords.load(tmp_path).cut("你好世界") == ["你好", "世界"]
        except NewwordsError as error:
            assert "\n" not in str(error)
            refused += 1
    assert 100 < refused < 400


def test_format_1_reads_text_and_weights_as_it_always_has():
    """Users' models depend on these. If this fails, the change needs a new format and a migration, not a new figure."""
    assert zlib.crc32(features.symbol_table()) == 1756185367
    tables = crf.untrained(Lexicon(Strings.of(["研究", "研究生", "生命", "起源于"]), np.arange(1, 5) * 0x1234567F))
    batch = Batch(["研究生命起源于三千年前，Ａ1看看看"])
    clusters = features.packed_clusters(*(np.arange(40_000) % size + 1 for size in (400, 200, 31)))
    assert zlib.crc32(replace(tables, clusters=clusters).rows(batch.codes, batch.gaps)) == 1899513094
