import http.client
import socket

import psutil
import pytest

from newwords.files.corpus import Corpus
from newwords.review.app import create_app
from newwords.review.decisions import accepted_words, default_path
from newwords.review.reviewer import Reviewer

ACCEPT = '{"word": "abc", "verdict": "accepted"}'


@pytest.fixture
def client(word_list, corpus):
    return create_app(Reviewer(word_list, Corpus(corpus), default_path(word_list))).test_client()


def test_it_listens_on_loopback_refuses_other_sites_and_stops_cleanly(serve, word_list):
    server = serve()
    own = f"127.0.0.1:{server.port}"

    def status(method, path, headers):
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        body = ACCEPT if method == "POST" else None
        connection.request(method, path, body, {"Content-Type": "application/json", **headers})
        code = connection.getresponse().status
        connection.close()
        return code

    listening = [each.laddr for each in psutil.Process(server.pid).net_connections() if each.status == "LISTEN"]
    assert listening == [("127.0.0.1", server.port)]
    foreign = [
        {"Host": "other.example"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": f"localhost.other.example:{server.port}"},
        {"Host": f"{own}@other.example"},
        {"Host": ""},
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": f"http://{own}.other.example"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ]
    for headers in foreign:
        for request in [("GET", "/"), ("GET", "/static/main.js"), ("GET", "/api/words"), ("POST", "/api/decide")]:
            assert status(*request, headers) == 403, (request, headers)
    assert status("POST", "/api/decide", {"Content-Type": "text/plain"}) == 415  # What a plain form can send.
    assert status("GET", "/api/undo", {}) == 405
    assert accepted_words(None, word_list) == []
    assert status("GET", "/", {"Host": "localhost:9000"}) == 200  # Through a tunnel.
    assert status("POST", "/api/decide", {"Origin": f"http://{own}", "Sec-Fetch-Site": "same-origin"}) == 200
    assert accepted_words(None, word_list) == ["abc"]
    server.terminate()
    assert server.wait() == 0
    assert server.stderr.read().count("\n") == 1


@pytest.mark.parametrize(
    ("path", "body"),
    [
        *(
            ("decide", {"word": word, "verdict": "accepted"})
            for word in ["", " 词", "a\tb", "\0", "\ud800", "长" * 201, 5]
        ),
        ("decide", {"word": "饭搭子", "verdict": "corrected"}),
        ("decide", {"word": "饭搭子"}),
        ("decide", ["word"]),
        ("correct", {"word": "饭搭子", "replacement": "a\nb"}),
        ("accept-above", {"score": float("nan"), "stamp": ""}),
        ("accept-above", {"score": 0.5, "stamp": "of an earlier list"}),
        ("export", {"host": "tsv", "undecided": True}),
    ],
)
def test_a_bad_request_gets_one_line_and_changes_nothing(client, path, body):
    response = client.post(f"/api/{path}", json=body)
    assert response.status_code == 400
    assert len(response.json["error"].splitlines()) == 1
    assert client.get("/api/changes").json["revision"] == 0


def test_a_tab_of_another_review_cannot_write(client):
    assert client.post("/api/decide?review=other", json={"word": "饭搭子", "verdict": "accepted"}).status_code == 409
    assert client.get("/api/changes").json["revision"] == 0


def test_a_list_that_breaks_or_vanishes_is_still_served(client, word_list):
    before = client.get("/api/words").json
    word_list.write_text("word\tscore\n饭搭子\tmany\n", "utf-8")
    assert client.get("/api/words").json == before
    word_list.unlink()
    assert client.get("/api/words").json == before
    word_list.write_text("内卷\n躺平\n内卷\n", "utf-8")
    assert client.get("/api/words").json["word"] == ["内卷", "躺平"]


@pytest.mark.parametrize("host", ["jieba", "pkuseg"])
def test_a_download_is_what_export_writes(client, cli, word_list, corpus, host):
    client.post("/api/decide", json={"word": "显眼包", "verdict": "rejected"})
    client.post("/api/correct", json={"word": "电子榨", "replacement": "电子榨菜"})
    answer = client.post("/api/export", json={"host": host, "undecided": True}).json
    assert answer["text"] == cli("export", word_list, corpus, "--format", host).stdout
    entries = {line.split()[0] for line in answer["text"].splitlines()}
    assert entries & {"显眼包", "电子榨", "电子榨菜"} == {"电子榨菜"}


def test_mistakes_on_the_command_line_get_one_line(cli, word_list, corpus, tmp_path):
    listed = word_list.read_bytes()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        mistakes = {
            "give the word list first": [tmp_path, word_list],
            "does not exist": [word_list, tmp_path / "missing", "--port", 0],
            "is in use": [word_list, corpus, "--port", taken.getsockname()[1]],
            "is not a port": [word_list, corpus, "--port", 70000],
            "not a decisions file": [word_list, corpus, "--decisions", word_list, "--port", 0],
            "cannot use the decisions": [word_list, corpus, "--decisions", tmp_path / "no" / "d.sqlite", "--port", 0],
        }
        for message, arguments in mistakes.items():
            result = cli("review", *arguments)
            assert result.returncode != 0
            assert message in result.stderr.splitlines()[-1]
    assert word_list.read_bytes() == listed
    assert not default_path(word_list).exists()
