import json
from itertools import islice, repeat

import pytest
from hanlp_common.document import Document

import newwords
from newwords.hanlp import document, document_lines

TEXTS = ["你好，我想问一下， 云原生怎么学，谢谢", "", "他叫张雨绮，是演员", "  "]


@pytest.fixture(scope="module")
def segmenter():
    segmenter = newwords.load()
    segmenter.add_words(["云原生"])
    return segmenter


def test_each_text_is_a_sentence_and_offsets_count_its_tokens(segmenter):
    doc = document(iter(TEXTS), segmenter)
    assert isinstance(doc, Document)
    assert doc.count_sentences() == len(TEXTS)
    assert doc["tok"] == [[word for word in segmenter.cut(text) if word.strip()] for text in TEXTS]
    assert [span[:2] for span in doc["ner"][0]] == [
        ["你好", "IRRELEVANT"],
        ["我想问一下", "IRRELEVANT"],
        ["云原生", "NEWWORD"],
        ["谢谢", "IRRELEVANT"],
    ]
    assert [[span[0] for span in spans] for spans in doc["newwords"]] == [["云原生"], [], ["张雨绮"], []]
    assert doc["clean"] == list(map(newwords.clean, TEXTS))
    for key in ("ner", "newwords", "irrelevant"):
        for tokens, spans in zip(doc["tok"], doc[key], strict=True):
            assert all("".join(tokens[start:end]) == text for text, _, start, end in spans)


def test_hanlp_can_save_and_draw_it():
    doc = document("你好，记者张雨绮在哪里")
    assert json.loads(doc.to_json()) == doc
    assert type(doc["newwords"][0][0][1]) is float
    [drawn] = doc.to_pretty()
    assert "NEWWORD" in drawn
    assert "IRRELEVANT" in drawn
    assert [word.form for word in doc.to_conll()[0]] == doc["tok"][0]


def test_a_new_word_in_a_phrase_is_drawn_once():
    segmenter = newwords.load()
    segmenter.add_words(["想问"], force=True)
    doc = document("我想问一下宽带怎么续费", segmenter)
    assert "想问" in [span[0] for span in doc["newwords"][0]]
    assert [span[:2] for span in doc["ner"][0] if span[2] < 3] == [["我想问一下", "IRRELEVANT"]]


def test_lines_stream(segmenter):
    lines = list(islice(document_lines(repeat(segmenter.cut(TEXTS[0])), segmenter), 3))
    assert list(map(json.loads, lines)) == [document(TEXTS[0], segmenter)] * 3


def test_the_command_writes_a_document_for_each_line(cli, tmp_path):
    path = tmp_path / "questions.txt"
    path.write_text("\n".join(TEXTS[:3]) + "\n", "utf-8")
    result = cli("segment", path, "--format", "hanlp")
    assert [Document(json.loads(line)) for line in result.stdout.splitlines()] == list(map(document, TEXTS[:3]))


def test_spacy_is_not_imported(python):
    python("-c", "import sys, newwords.hanlp; assert 'spacy' not in sys.modules")
