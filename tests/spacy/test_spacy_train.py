import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from newwords import NewwordsError
from spacy_newwords import TRAINING_CONFIG

# A standard that no shipped model follows: 很 belongs to its adjective.
SUBJECTS = ["我们", "他们", "老师", "学生", "朋友", "孩子", "医生", "司机", "客人", "妈妈"]
GOLD = [[subject, "今天", f"很{state}", "。"] for subject in SUBJECTS for state in "好忙累饿冷热困急"]


def words(doc):
    return [token.text for token in doc]


def test_spacy_train_with_the_shipped_config(blank, tmp_path):
    pytest.importorskip("torch")
    vocab = spacy.blank("zh").vocab
    (tmp_path / "train.txt").write_text("\n".join(map(" ".join, GOLD[8:] * 4)), "utf-8")
    DocBin(docs=[Doc(vocab, cut, [False] * 4) for cut in GOLD[:8]]).to_disk(tmp_path / "dev.spacy")
    overrides = {
        "paths.train": str(tmp_path / "train.txt"),
        "paths.dev": str(tmp_path / "dev.spacy"),
        "components.newword_corrector.forced": ["的起源"],
    }
    train(TRAINING_CONFIG, tmp_path / "out", overrides=overrides)
    trained = spacy.load(tmp_path / "out" / "model-best")
    assert trained.meta["performance"]["token_f"] == 1
    assert "的起源" in words(trained("生命的起源"))

    before, after = blank(), blank("jieba")
    before.add_pipe("newword_corrector")
    after.add_pipe("newword_corrector", config={"model": str(tmp_path / "out" / "model-best" / "newword_corrector")})
    assert words(before("我们今天很忙。")) != words(after("我们今天很忙。")) == GOLD[1]


def test_initialize_trains_only_when_asked(blank):
    nlp = blank()
    corrector = nlp.add_pipe("newword_corrector", config={"model": "modern"})
    examples = [Example(nlp.make_doc("".join(cut)), Doc(nlp.vocab, cut, [False] * 4)) for cut in GOLD]
    state = corrector.to_bytes()
    nlp.initialize(lambda: examples)
    assert corrector.to_bytes() == state
    assert nlp.evaluate(examples)["token_f"] < 0.8
    corrector.initialize(lambda: examples, nlp=nlp, train=True)
    assert nlp.evaluate(examples)["token_f"] == 1


def test_mistakes(blank, tmp_path):
    pytest.importorskip("torch")
    with pytest.raises(NewwordsError, match="cannot be trained"):
        blank().add_pipe("newword_corrector", config={"model": "dictionary"}).initialize(list, train=True)
    with pytest.raises(NewwordsError, match=r"--paths\.train"):
        train(TRAINING_CONFIG, tmp_path)
