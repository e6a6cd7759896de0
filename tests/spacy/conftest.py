import copy
import os

import pytest
import spacy

TOKENIZERS = {
    "char": {"segmenter": "char"},
    "jieba": {"segmenter": "jieba"},
    "newwords": {"@tokenizers": "newwords.Tokenizer.v1"},
}


@pytest.fixture(scope="session")
def zh_path():
    if not os.environ.get("NEWWORDS_ZH_MODEL"):
        pytest.skip("set NEWWORDS_ZH_MODEL to the folder of zh_core_web_sm")
    return os.environ["NEWWORDS_ZH_MODEL"]


@pytest.fixture(scope="session")
def stock(zh_path):
    """zh_core_web_sm, which no test may change."""
    return spacy.load(zh_path)


@pytest.fixture
def own_jieba(monkeypatch):
    """The jieba module. What a test adds to its global dictionary is gone afterwards."""
    import jieba

    jieba.initialize()
    monkeypatch.setattr(jieba.dt, "FREQ", dict(jieba.dt.FREQ))
    monkeypatch.setattr(jieba.dt, "total", jieba.dt.total)
    monkeypatch.setattr(jieba.dt, "user_word_tag_tab", {})
    return jieba


@pytest.fixture
def blank(request):
    """Makes a pipeline with only a tokenizer: char, jieba, pkuseg or newwords."""

    def make(tokenizer="char", **settings):
        if tokenizer != "pkuseg":
            return spacy.blank("zh", config={"nlp": {"tokenizer": TOKENIZERS[tokenizer] | settings}})
        nlp = spacy.blank("zh", config={"nlp": {"tokenizer": {"segmenter": "pkuseg"}}})
        nlp.tokenizer.pkuseg_seg = copy.copy(request.getfixturevalue("stock").tokenizer.pkuseg_seg)
        nlp.tokenizer.pkuseg_update_user_dict([], reset=True)
        return nlp

    return make


@pytest.fixture(params=["char", "jieba", "pkuseg", "newwords"])
def any_tokenizer(request, blank):
    return blank(request.param)


@pytest.fixture
def extension():
    """Registers an extension for the length of a test."""
    registered = []

    def register(owner, name, **settings):
        owner.set_extension(name, **(settings or {"default": None}))
        registered.append((owner, name))

    yield register
    for owner, name in registered:
        owner.remove_extension(name)
