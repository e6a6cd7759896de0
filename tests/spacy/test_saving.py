"""A pipeline of all our parts behaves the same wherever it is sent."""

import json
import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

import newwords

TEXTS = ["你好，我想问一下云原生怎么样，谢谢", "我和饭搭子去北京大学", "", "Type C接口  很好\n"]
# Also run in other processes, where it is the only code.
SUMMARY = """
def summary(docs):
    return [
        [
            [[token.text_with_ws, token._.is_newword] for token in doc],
            [[span.text, span.label_, span._.newword_score] for span in doc.spans["newwords"]],
            [span.text for span in doc.spans["irrelevant"]],
            doc._.clean_text,
        ]
        for doc in docs
    ]
"""
namespace = {}
exec(SUMMARY, namespace)
summary = namespace["summary"]


@pytest.fixture(scope="module")
def nlp(tmp_path_factory):
    """Built from files, which are then deleted."""
    folder = tmp_path_factory.mktemp("sources")
    for name in ("modern", "corrector"):
        newwords.load(name).save(folder / name)
    newwords.load_tagger().stored().save(folder / "irrelevant")
    (folder / "tokenizer.txt").write_text("去北京\n", "utf-8")
    (folder / "words.tsv").write_text("word\tscore\tcount\n云原生\t0.75\t9\n", "utf-8")
    path = {item.name: str(item) for item in folder.iterdir()}
    tokenizer = {"@tokenizers": "newwords.Tokenizer.v1", "model": path["modern"], "forced": path["tokenizer.txt"]}
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})
    corrector = nlp.add_pipe("newword_corrector", config={"model": path["corrector"], "words": path["words.tsv"]})
    annotator = nlp.add_pipe("newword_annotator", config={"model": path["modern"], "words": path["words.tsv"]})
    nlp.add_pipe("irrelevant_phrase_tagger", config={"model": path["irrelevant"], "method": "hmm"})
    shutil.rmtree(folder)
    corrector.add_words(["我和"], force=True)
    annotator.add_words([newwords.Word("饭搭子", 0.5)])
    return nlp


@pytest.fixture(scope="module")
def expected(nlp):
    result = summary(nlp.pipe(TEXTS))
    assert (result[0][1], result[0][3]) == ([["云原生", "NEWWORD", 0.75]], "云原生怎么样")
    assert result[1][1] == [["饭搭子", "NEWWORD", 0.5]]
    assert {"我和", "去北京"} <= {text for text, _ in result[1][0]}
    return result


@pytest.fixture(scope="module")
def saved(nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    nlp.to_disk(folder)
    return folder


def test_to_disk(saved, expected):
    loaded = spacy.load(saved)
    assert summary(loaded.pipe(TEXTS)) == expected
    assert loaded.get_pipe("irrelevant_phrase_tagger").tagger.method == "hmm"


def test_to_bytes(nlp, expected):
    loaded = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert summary(loaded.pipe(TEXTS)) == expected


def test_pickle(nlp, expected):
    assert summary(pickle.loads(pickle.dumps(nlp)).pipe(TEXTS)) == expected


def test_the_corrector_alone_can_be_pickled_after_jieba(blank, own_jieba):
    nlp = blank("jieba")
    own_jieba.add_word("很喜欢", 500_000)
    corrector = pickle.loads(pickle.dumps(nlp.add_pipe("newword_corrector")))
    assert [token.text for token in corrector(nlp.make_doc("今天下午很喜欢"))] == ["今天", "下午", "很喜欢"]


def test_docbin_needs_no_user_data(nlp, expected):
    content = DocBin(docs=nlp.pipe(TEXTS)).to_bytes()
    assert summary(DocBin().from_bytes(content).get_docs(spacy.blank("zh").vocab)) == expected


def test_an_annotator_with_no_list_stays_so(blank):
    state = blank().add_pipe("newword_annotator").to_bytes()
    nlp = blank()
    nlp.add_pipe("newword_annotator", config={"words": ["演员"]}).from_bytes(state)
    doc = nlp("他叫张雨绮，是演员")
    assert [span.text for span in doc.spans["newwords"]] == ["张雨绮"]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes(saved, expected, python, tmp_path, method):
    script = tmp_path / "work.py"
    script.write_text(
        f"""{SUMMARY}
import json, multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.load({str(saved)!r})
    nlp("父进程先运行")
    pairs = list(nlp.pipe(zip({TEXTS!r}, "abcd"), as_tuples=True, n_process=2, batch_size=1))
    print(json.dumps([summary(doc for doc, _ in pairs), "".join(context for _, context in pairs)]))
""",
        "utf-8",
    )
    result = python(script)
    assert json.loads(result.stdout) == [expected, "abcd"]
    assert result.stderr == ""


def test_spacy_package(saved, expected, python, tmp_path):
    from spacy.cli.package import package

    package(saved, tmp_path, name="demo", version="1.0.0", create_sdist=False)
    project, site = tmp_path / "zh_demo-1.0.0", tmp_path / "site"
    requirements = json.loads((project / "meta.json").read_text("utf-8"))["requirements"]
    assert any(requirement.startswith("newwords>=") for requirement in requirements)
    subprocess.run([sys.executable, "setup.py", "-q", "build", "--build-lib", site], cwd=project, check=True)
    code = f"{SUMMARY}\nimport json, zh_demo\nprint(json.dumps(summary(zh_demo.load().pipe({TEXTS!r}))))"
    assert json.loads(python("-c", code, cwd=site).stdout) == expected
