import shutil
import subprocess
import sys

import pytest

from newwords.discovery.word import Word
from newwords.files.wordtable import write_tsv

CORPUS = """\
我想找个饭搭子一起吃午饭。
新来的饭搭子很能吃，我的饭搭子不吃辣。
这种显眼包行为让人印象深刻。
他是班里的显眼包，大家都喜欢他。
这份工作给不了我情绪价值。
朋友之间也需要情绪价值的交换。
周末去搭子市集逛了一圈。
今天的电子榨菜是一部老剧。
没有电子榨菜我就吃不下饭。
多巴胺穿搭今年很流行，她也爱多巴胺穿搭。
"""
ROWS = [
    ("饭搭子", 0.99, 3, "word", 7.5),
    ("显眼包", 0.95, 2, "word", 9.0),
    ("情绪价值", 0.8, 2, "term", 4.0),
    ("电子榨", 0.6, 2, "word", 8.0),
    ("的饭", 0.4, 2, "word", 1.0),
    ("搭子", 0.2, 4, "word", 6.0),
]


def write_list(path, rows):
    with path.open("w", encoding="utf-8") as stream:
        write_tsv([Word(*row[:4], {"cohesion": row[4], "my_figure": 1.0}) for row in rows], stream)


@pytest.fixture
def relist():
    """Write a word list from rows of word, score, count, kind and cohesion."""
    return write_list


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text(CORPUS, "utf-8")
    return path


@pytest.fixture
def word_list(tmp_path):
    path = tmp_path / "words.tsv"
    write_list(path, ROWS)
    return path


@pytest.fixture
def serve(word_list, corpus):
    """Start the real command; the process that is returned has the page's `address` and `port`."""
    processes = []

    def start(*options, words=word_list, text=corpus, port=0):
        command = [sys.executable, "-m", "newwords", "review", words, text, "--port", port, *options]
        process = subprocess.Popen(map(str, command), stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")
        processes.append(process)
        process.address = process.stdout.readline().strip()
        assert process.address, process.stderr.read()
        process.port = int(process.address.strip("/").rpartition(":")[2])
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        pytest.skip("needs Chromium on PATH")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture
def open_tab(browser):
    """Open a review in a tab. A script's error, a breach of the CSP or a request elsewhere fails the test."""
    contexts, faults = [], []

    def open_(address, locale="en-GB"):
        contexts.append(browser.new_context(locale=locale, viewport={"width": 1280, "height": 800}))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda sent: sent.url.removeprefix("blob:").startswith(address) or faults.append(sent.url))
        page.goto(address)
        page.locator("#list-name:not(:empty)").wait_for()
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not faults
