import pytest

from newwords.review.decisions import ACCEPTED, REJECTED, Decision, default_path
from newwords.review.journal import Journal


@pytest.fixture
def files(tmp_path):
    (tmp_path / "corpus.txt").write_text("我们采用云原生架构\n我的饭搭子今天请假\n", "utf-8")
    (tmp_path / "words.txt").write_text("云原生\n饭搭子\n", "utf-8")
    return tmp_path / "words.txt", tmp_path / "corpus.txt", tmp_path / "userdict.txt"


@pytest.mark.parametrize(
    "content",
    [
        "云原生 nz 500\n".encode(),
        "云原生\t500\tNZ\r\n\r\n".encode(),
        "云原生 500.0 nz".encode(),
        "云原生 500 nz\n".encode("utf-8-sig"),
        "云原生 500 nz\n饭搭子\n松弛感\n".encode("gbk"),
    ],
)
def test_lists_that_jieba_misreads_come_out_right(cli, files, tokenizer, content):
    words, corpus, output = files
    words.write_bytes(content)
    assert cli("export", words, corpus, "-o", output).returncode == 0
    assert output.read_bytes().startswith("云原生 500 nz\n".encode())
    tokenizer.load_userdict(str(output))
    assert tokenizer.lcut("我们采用云原生架构") == ["我们", "采用", "云原生", "架构"]


def test_results_and_notes_go_to_their_own_streams(cli, files):
    words, corpus, _ = files
    words.write_text("云原生\n玛丽·居里\n", "utf-8")
    result = cli("export", words, corpus, "--quiet")
    assert result.stdout == "云原生 10 n\n"
    assert result.stderr.startswith("Left out 玛丽·居里: ")


def test_the_decisions_beside_the_list_apply(cli, files):
    words, corpus, _ = files
    Journal(default_path(words)).record("review", [Decision("云原生", REJECTED), Decision("松弛感", ACCEPTED)])
    assert [line.split()[0] for line in cli("export", words, corpus).stdout.splitlines()] == ["饭搭子", "松弛感"]


def test_the_list_and_the_corpus_have_their_own_encodings(cli, files):
    words, corpus, _ = files
    words.write_bytes("模式".encode("gbk"))  # Valid UTF-8 too.
    assert cli("export", words, corpus, "--words-encoding", "gbk", "--encoding", "utf-8").stdout.startswith("模式 ")


def test_standard_input_is_read_once(cli):
    assert "cannot both" in cli("export", "-", "-").stderr


def test_other_formats(cli, files):
    assert cli("export", *files[:2], "--format", "pkuseg").stdout == "云原生\n饭搭子\n"


def test_an_edited_output_needs_force(cli, files):
    words, corpus, output = files
    assert cli("export", words, corpus, "-o", output).returncode == 0
    assert cli("export", words, corpus, "-o", output).returncode == 0
    output.write_text("我的词 5 n\n", "utf-8")
    refused = cli("export", words, corpus, "-o", output)
    assert refused.returncode == 1 and "--force" in refused.stderr and output.read_text("utf-8") == "我的词 5 n\n"
    assert cli("export", words, corpus, "-o", output, "--force").returncode == 0
    assert "云原生" in output.read_text("utf-8")


@pytest.mark.parametrize("position", [0, 1])
def test_an_input_is_never_the_output(cli, files, position):
    before = files[position].read_bytes()
    result = cli("export", *files[:2], "-o", files[position], "--force")
    assert result.returncode == 1 and "input" in result.stderr and files[position].read_bytes() == before


@pytest.mark.parametrize(
    ("option", "message"),
    [("--format", "choose from"), ("--model", "is not a model"), ("--decisions", "no decisions file")],
)
def test_a_mistake_gets_one_line_and_no_file(cli, files, option, message):
    words, corpus, output = files
    result = cli("export", words, corpus, "-o", output, option, "nonesuch")
    assert result.returncode == 1 and message in result.stderr and result.stderr.count("\n") == 1
    assert not output.exists()


def test_listing_the_exporters_imports_nothing_heavy(python):
    code = "import sys, jieba_ext.plugin; print({'jieba', 'numba', 'numpy'} & set(sys.modules))"
    assert python("-c", code).stdout == "set()\n"
