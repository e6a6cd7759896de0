import json
from importlib.metadata import entry_points

import spacy

OPTIONAL = ["torch", "torchcrf", "gensim", "pyspark", "spacy_pkuseg"]


def test_every_declared_name_resolves():
    nlp = spacy.blank("zh")
    factories = [entry for entry in entry_points(group="spacy_factories") if entry.dist.name == "newwords"]
    assert len(factories) == 3
    for entry in factories:
        nlp.add_pipe(entry.name)
    assert nlp.get_pipe_meta("newword_corrector").retokenizes
    assert nlp.analyze_pipes()["problems"] == {entry.name: [] for entry in factories}


def test_other_languages_import_nothing_of_ours_but_the_factories(python):
    code = f"""
import json, sys
sys.modules.update(dict.fromkeys({[*OPTIONAL, "numba", "jieba", "opencc"]!r}))
import spacy
assert len(spacy.blank("en")("Hello there")) == 2
print(json.dumps([name for name in sys.modules if "newwords" in name and "editable" not in name]))
"""
    result = python("-c", code)
    assert sorted(json.loads(result.stdout)) == ["spacy_newwords", "spacy_newwords.factories"]
    assert result.stderr == ""


def test_it_works_quietly_with_no_import_of_ours_and_no_extras(python):
    code = f"""
import json, sys
sys.modules.update(dict.fromkeys({OPTIONAL!r}))
import spacy
nlp = spacy.blank("zh")
for name in ["newword_corrector", "newword_annotator", "irrelevant_phrase_tagger"]:
    nlp.add_pipe(name)
print(json.dumps([token.text for token in nlp("我们喜欢世界")]))
"""
    result = python("-c", code)
    assert (json.loads(result.stdout), result.stderr) == (["我们", "喜欢", "世界"], "")
