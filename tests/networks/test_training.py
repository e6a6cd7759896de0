"""Training both networks, as a user does."""

import pickle
import random
import re
from dataclasses import replace

import pytest

import newwords
from newwords import NewwordsError
from newwords.evaluation import segmentation_scores
from newwords.store import StoredModel
from newwords.training import TrainingOptions

pytest.importorskip("torch")
from newwords_training import bilstm, checkpoint, corrector
from newwords_training.network import NetworkLearner

SLOTS = [
    ["欧阳 锋", "司马 光", "诸葛 亮"],
    ["很喜欢", "吃了", "没有买"],
    ["大西瓜", "一本书", "USB线", "x y"],
    ["。", "吗 ？"],
]
SAMPLE = ["司马", "光", "没有买", "大西瓜", "吗", "？"]


def invented(count, seed=0):
    """Sentences in a standard that no shipped model follows."""
    chance = random.Random(seed)
    return [" ".join(map(chance.choice, SLOTS)).split() for _ in range(count)]


def written(path, sentences):
    path.write_text("".join(" ".join(words) + "\n" for words in sentences), "utf-8")
    return path


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    return written(tmp_path_factory.mktemp("gold") / "gold.txt", invented(300))


@pytest.fixture(scope="module")
def lstm(gold):
    bilstm.TASK(TrainingOptions(gold=gold, output=gold.with_name("lstm"), epochs=8))
    return gold.with_name("lstm")


@pytest.mark.parametrize("arguments", [[], ["--from-scratch"], ["--base", "classical", "--first-stage", "jieba"]])
def test_a_corrector_learns_a_new_standard(cli, gold, tmp_path, arguments):
    result = cli("train", "corrector", gold, "-o", tmp_path / "model", "--dev", gold, "--epochs", 4, *arguments)
    assert "100.00 after" in result.stderr and ("before (corrector)" in result.stderr) == (not arguments)
    trained, text = newwords.load(tmp_path / "model"), "".join(SAMPLE)
    assert trained.cut(text) == trained.correct(list(text)) == trained.correct([text]) == SAMPLE


def test_a_corrector_learns_to_trust_a_first_stage_that_knows_more(tmp_path):
    """The words are random, so only the first stage can tell where they end. It always cuts before 的, wrongly."""
    chance = random.Random(0)

    def word():
        return "".join(chance.choices("甲乙丙丁戊己庚辛", k=chance.randint(1, 3))) + chance.choice(["", "", "的"])

    sentences = [[word() for _ in range(8)] for _ in range(900)]
    firsts = [" ".join(words).replace("的", " 的").split() for words in sentences]
    first_stage = str(written(tmp_path / "first.txt", firsts[::-1]))
    options = TrainingOptions(first_stage=first_stage, from_scratch=True, epochs=5)
    trained = corrector.TASK.train(sentences[:800], sentences[800:850], options).model.open()
    corrected = [trained.correct(words) for words in firsts[850:]]
    before, after = (segmentation_scores(sentences[850:], cut)["f1"] for cut in (firsts[850:], corrected))
    assert before < 70 and after > 95


@pytest.mark.parametrize("base", ["corrector", "modern"])
def test_gold_that_does_harm_leaves_the_base_as_it_was(base):
    texts = ["我们喜欢学习中文", "今天天气非常寒冷", "他们正在研究问题"]
    dev = list(newwords.load(base).cut_many(texts))
    harmful = [[text[:1], text[1:5], text[5:]] for text in texts] * 30
    outcome = corrector.TASK.train(harmful, dev, TrainingOptions(base=base, epochs=1))
    assert outcome.before == outcome.after == 100 and outcome.model.manifest["kind"] == "corrector"
    assert list(outcome.model.open().cut_many(texts)) == dev


def test_a_bilstm_learns_and_gives_cut_probabilities(lstm):
    segmenter, text = newwords.load(lstm), "".join(SAMPLE)
    assert segmenter.cut(text) == pickle.loads(pickle.dumps(segmenter)).cut(text) == SAMPLE
    probabilities = segmenter.cut_probabilities(text)
    assert probabilities.round().tolist() == [1, 0, 1, 1, 0, 0, 1, 0, 0, 1, 1, 1] and 0 < probabilities[1] < 0.5
    texts = [text, "", "從未見過 USB 3.14👍🏽\r\n", text[::-1] * 200]
    assert list(segmenter.cut_many(texts)) == [segmenter.cut(text) for text in texts]
    segmenter.add_words(["光没"], force=True)
    assert "光没" in segmenter.cut(text)


def test_a_bilstm_trains_on_from_where_it_was_and_keeps_its_words(cli, gold, lstm, tmp_path):
    base = newwords.load(lstm)
    base.add_words(["熊猫眼"], force=True)
    base.save(tmp_path / "base")
    more = written(tmp_path / "more.txt", invented(60) + [["鲸鱼", "游", "走了"]] * 60)
    result = cli("train", "bilstm", more, "-o", tmp_path / "model", "--base", tmp_path / "base", "--dev", more)
    assert re.search(r" [5-9]\d\.\d\d before .* 100\.00 after", result.stderr)
    trained = newwords.load(tmp_path / "model")
    assert trained.cut("鲸鱼游走了") == ["鲸鱼", "游", "走了"] and "熊猫眼" in trained.cut("吃了熊猫眼")


def test_raw_text_gives_vectors_to_characters_that_the_gold_lacks(gold, lstm, tmp_path):
    raw = written(tmp_path / "raw.txt", [[f"鲸鱼吃了{count}个大西瓜"] for count in range(20)])
    network = (
        bilstm.TASK(TrainingOptions(gold=gold, output=tmp_path / "model", raw=[raw], epochs=1)).model.open().network
    )
    assert network.embeddings[1 + network.ngrams.tolist().index("鲸")].any()
    assert "鲸" not in newwords.load(lstm).network.ngrams.tolist()
    with pytest.raises(NewwordsError, match="either --base or --raw"):
        bilstm.TASK(TrainingOptions(gold=gold, output=tmp_path / "other", raw=[raw], base=lstm))


@pytest.mark.parametrize("task", [bilstm.TASK, corrector.TASK], ids=lambda task: task.kind)
def test_an_interrupted_run_ends_as_an_unbroken_one_does(task, gold, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "INTERVAL_SECONDS", 0)
    options = TrainingOptions(gold=gold, dev=gold, output=tmp_path / "unbroken", from_scratch=True, epochs=3)
    unbroken, begun = task(options).model, []

    def interrupting(learner, epoch, chance, train_epoch=NetworkLearner.train_epoch):
        begun.append(epoch)
        if len(begun) == 2:
            raise KeyboardInterrupt
        train_epoch(learner, epoch, chance)

    monkeypatch.setattr(NetworkLearner, "train_epoch", interrupting)
    options = replace(options, output=tmp_path / "resumed")
    with pytest.raises(KeyboardInterrupt):
        task(options)
    task(options)
    assert begun == [0, 1, 1, 2] and StoredModel.read(options.output).files == unbroken.files


def test_a_first_stage_that_cannot_be_used_is_refused(cli, gold, tmp_path):
    partial = written(tmp_path / "partial.txt", invented(3))
    for first_stage, message in [("jeiba", "jeiba is not a first stage"), (partial, "lacks the sentence")]:
        result = cli("train", "corrector", gold, "-o", tmp_path / "model", "--first-stage", first_stage)
        assert result.returncode != 0 and message in result.stderr and not (tmp_path / "model").exists()


@pytest.mark.parametrize("kind", ["bilstm", "corrector"])
def test_without_torch_the_error_says_what_to_install(python, gold, tmp_path, kind):
    script = "import sys; sys.modules['torch'] = None; from newwords.cli import main; sys.exit(main(sys.argv[1:]))"
    result = python("-c", script, "train", kind, gold, "-o", tmp_path / "model", check=False)
    assert result.returncode != 0 and '".[train]"' in result.stderr and "Traceback" not in result.stderr
