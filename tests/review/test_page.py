"""The real command, driven in Chromium."""

import pytest

from newwords.files.wordlist import read_words
from newwords.lexicon.stock_jieba import stock_tokenizer
from newwords.review.decisions import accepted_words, default_path, read_decisions
from newwords.review.journal import Journal

expect = pytest.importorskip("playwright.sync_api").expect


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def expect_words(page, words, status=""):
    expect(page.locator(f"#rows > {status or 'div'} b")).to_have_text(words)


def expect_toast(page, text):
    expect(page.locator("#toast")).to_have_text(text)


def saved(page, word_list):
    page.evaluate("new Promise(requestAnimationFrame)")
    expect(page.locator("#saved")).to_have_class("saved")
    return {word: made.replacement or made.verdict for word, made in read_decisions(default_path(word_list)).items()}


def test_a_whole_review_from_the_keyboard(serve, open_tab, word_list):
    page = open_tab(serve().address)
    expect(page.locator("#headword")).to_have_text("饭搭子")
    expect(page.locator("#evidence .figure")).to_have_text(["Cohesion7.5", "My figure1"])
    expect(page.locator(".context").first).to_have_text("我想找个饭搭子一起吃午饭。")
    expect(page.locator("#neighbours .left .figure")).to_have_text(["的67%", "个33%"])
    expect(page.locator("#cuts .after .whole")).to_have_text(["饭搭子", "饭搭子"])
    expect(page.locator("#cuts .before .whole")).to_have_count(0)

    press(page, "a", "a", "u", "r", "j", "e")  # Faster than the server answers.
    expect(page.locator("#strip mark")).to_have_text(list("电子榨"))
    press(page, "Shift+ArrowLeft", "ArrowDown")
    expect(page.locator("#spelling")).to_have_value("有电子榨")
    press(page, "Shift+ArrowRight", "ArrowRight")
    expect(page.locator("#spelling-note")).to_have_text("Occurs 2 times.")
    press(page, "Enter")
    expect(page.locator("#headword")).to_have_text("的饭")
    press(page, "x", "+")
    page.keyboard.insert_text(" 多巴胺穿搭 ")
    press(page, "Enter")
    expect(page.locator("#headword")).to_have_text("多巴胺穿搭")
    expect(page.locator("#facts")).to_have_text("2 occurrences")
    made = dict.fromkeys(["饭搭子", "电子榨菜", "多巴胺穿搭"], "accepted")
    made |= {"显眼包": "rejected", "的饭": "rejected", "电子榨": "电子榨菜"}
    assert saved(page, word_list) == made

    press(page, "n", "t", "Shift+A")
    expect(page.locator("#bulk-score")).to_have_value("0.8")
    expect(page.locator("#bulk-text")).to_contain_text("accepts 1 undecided word,")
    page.keyboard.type("0.2")
    press(page, "Enter")
    expect_toast(page, "Accepted 2 words")
    assert saved(page, word_list) == made | {"情绪价值": "accepted", "搭子": "accepted"}

    press(page, "u")
    assert saved(page, word_list) == made
    press(page, "Control+z", "u", "u")
    expect_toast(page, "Undone: Corrected 电子榨")
    expect_words(page, ["饭搭子", "显眼包", "情绪价值", "电子榨", "的饭", "搭子"])
    press(page, "Shift+U")
    expect_words(page, ["饭搭子", "电子榨菜"], ".accepted")
    press(page, "Home", "c")
    assert saved(page, word_list) == {"显眼包": "rejected", "电子榨": "电子榨菜", "电子榨菜": "accepted"}


def test_search_sorting_filters_the_mouse_and_chinese(serve, open_tab, word_list):
    address = serve().address
    page = open_tab(address)
    press(page, "/", "a", "r")  # Letters typed into a field decide nothing.
    expect(page.locator("#empty")).to_contain_text("No word matches")
    page.locator("#search").fill("搭子")
    expect_words(page, ["饭搭子", "搭子"])
    expect(page.locator("#headword")).to_have_text("搭子")
    press(page, "Enter", "Escape", "s", "s")
    expect_words(page, ["搭子", "饭搭子", "显眼包", "情绪价值", "电子榨", "的饭"])
    page.locator("#sort").select_option(label="Sort: Cohesion")
    press(page, "Shift+S")
    expect_words(page, ["的饭", "情绪价值", "搭子", "饭搭子", "电子榨", "显眼包"])
    page.get_by_role("button", name="Word", exact=True).click()
    expect_words(page, ["搭子", "的饭", "电子榨", "饭搭子", "情绪价值", "显眼包"])
    page.locator("#kind").select_option("term")
    expect_words(page, ["情绪价值"])
    page.locator("#kind").select_option("")
    page.locator("#length").select_option("2")
    expect_words(page, ["搭子", "的饭"])
    page.locator("#min-count").fill("3")
    expect_words(page, ["搭子"])
    assert saved(page, word_list) == {}

    press(page, "Escape", "Escape", "s", "s", "s", "2", "a")
    page.keyboard.down("r")
    page.keyboard.down("r")  # Held, so it repeats.
    page.keyboard.up("r")
    expect_words(page, ["情绪价值", "电子榨", "的饭", "搭子"])
    page.get_by_role("option", name="电子榨").click()
    page.get_by_title("Correct to 电子榨菜").click()
    expect(page.locator("#strip mark")).to_have_text(list("电子榨菜"))
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#headword")).to_have_text("的饭")
    page.locator("#verdicts").get_by_role("button", name="Reject").click()
    press(page, "4")
    expect_words(page, ["显眼包", "电子榨", "的饭"])
    page.locator("#plot").click(position={"x": 0.45 * page.locator("#plot").bounding_box()["width"], "y": 30})
    expect(page.locator("#threshold")).to_have_value("0.8")
    expect(page.locator("#cutoff-text")).to_have_text("3 at or above: 1 accepted, 1 rejected, 1 undecided")

    press(page, "l")
    page.reload()
    for tab in (page, open_tab(address, "zh-CN")):
        expect(tab.locator("#progress-text")).to_have_text("已审 5 / 7")
        expect(tab.locator("#evidence .figure").first).to_contain_text("凝固度")
        expect(tab.locator("#headword")).to_have_text("情绪价值")  # The first that is undecided.
    press(page, "?")
    expect(page.locator("#where-saved")).to_contain_text(str(default_path(word_list)))


def test_decisions_survive_a_second_tab_a_kill_and_a_new_list(serve, open_tab, word_list, relist):
    server = serve()
    page, other = open_tab(server.address), open_tab(server.address)
    press(page, "a")
    press(other, "j", "r")
    for tab in (page, other):
        expect_words(tab, ["饭搭子"], ".accepted")
        expect_words(tab, ["显眼包"], ".rejected")

    server.kill()
    server.wait()
    press(other, "a")
    expect(other.locator("#problem")).to_contain_text("Not saved: 情绪价值. The server is not answering")
    expect_words(other, ["饭搭子"], ".accepted")
    assert accepted_words(None, word_list) == ["饭搭子"]

    serve(port=server.port)
    expect(other.locator("#saved")).to_have_text("Saved")
    expect(other.locator("#problem span")).to_have_text("Not saved: 情绪价值.")
    relist(word_list, [("显眼包", 0.9, 2, "word", 1.0), ("市集", 0.5, 1, "word", 1.0)])
    expect_words(page, ["饭搭子", "显眼包", "市集"])
    expect(page.locator("#rows .accepted")).to_contain_text("not in the list")
    expect_words(page, ["显眼包"], ".rejected")
    press(page, "u", "u")
    expect_words(other, ["显眼包", "市集"], ".undecided")
    expect_words(other, ["显眼包", "市集"])
    assert saved(page, word_list) == {}


def test_downloads_load_into_their_hosts(serve, open_tab):
    page = open_tab(serve().address)
    press(page, "a", "r", "d")
    expect(page.locator("#scope-kept")).to_contain_text("1 accepted and 4 undecided")
    with page.expect_download(timeout=300_000) as download:
        press(page, "Enter")
    assert download.value.suggested_filename == "words.jieba.txt"
    jieba = stock_tokenizer()
    with download.value.path().open("rb") as stream:
        jieba.load_userdict(stream)
    assert {"饭搭子", "显眼包"} & set(jieba.cut("新来的饭搭子是显眼包")) == {"饭搭子"}

    with page.expect_download():
        press(page, "ArrowDown", "Enter")
    expect(page.locator("#remarks")).to_contain_text("left out 情绪价值")
    with page.expect_download() as download:
        press(page, "Tab", "ArrowDown", "Enter")
    assert download.value.path().read_text("utf-8") == "饭搭子\n"
    expect(page.locator("#download-result")).to_have_text("Downloaded words.pkuseg.txt, with 1 entry.")


def test_markup_is_shown_as_text(serve, open_tab, corpus, tmp_path, relist):
    image, line = "<img src=x onerror=alert(1)>", "<script>alert(2)</script>饭搭子<b>&amp;{n}$&</b>"
    corpus.write_text(f"{line}\n前{image}后\n", "utf-8")
    words = tmp_path / "&lt;i&gt;.tsv"
    relist(words, [("饭搭子", 0.9, 1, "word", 1.0), (image, 0.8, 1, "word", 1.0), ("__proto__", 0.7, 1, "word", 1.0)])
    words.write_text(words.read_text("utf-8").replace("my_figure", "<u>figure</u>"), "utf-8")
    page = open_tab(serve(words=words).address)
    expect(page.locator("#list-name")).to_have_text("&lt;i&gt;.tsv")
    expect(page.locator(".context")).to_have_text(line)
    expect(page.locator("#evidence")).to_contain_text("<u>figure</u>")
    press(page, "j", "a", "a", "k", "e")
    expect(page.locator("#editor-title")).to_have_text(f"Correct {image}")
    expect(page.locator(".context")).to_have_text(f"前{image}后")
    expect_words(page, [image, "__proto__"], ".accepted")
    expect(page.locator("body script, body img[onerror], body u, .context b")).to_have_count(0)


def test_an_empty_list_can_be_added_to(serve, open_tab, word_list, relist):
    relist(word_list, [])
    word_list.write_text(word_list.read_text("utf-8"), "utf-16-le")
    page = open_tab(serve("--words-encoding", "utf-16-le").address)
    expect(page.locator("#empty")).to_contain_text("The list is empty")
    press(page, "a", "e", "t", "End", "n", "u", "Shift+A", "Enter", "+")
    page.keyboard.insert_text("饭搭子")
    press(page, "Enter")
    expect(page.locator(".context")).to_have_count(3)
    assert saved(page, word_list) == {"饭搭子": "accepted"}


def test_a_hundred_thousand_candidates(serve, open_tab, word_list, relist):
    words = [f"词{chr(0x4E00 + number // 400)}{chr(0x5E00 + number % 400)}" for number in range(100_000)]
    relist(word_list, [(word, 1 - number / 100_000, number, "word", 1.0) for number, word in enumerate(words)])
    page = open_tab(serve().address)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    press(page, "End")
    expect(page.locator("[aria-selected=true] b")).to_have_text(words[-1])
    expect(page.locator("[aria-selected=true]")).to_be_in_viewport(ratio=1)
    page.locator("#list").evaluate("list => list.scrollTop = list.scrollHeight / 2")
    expect(page.get_by_role("option", name=words[50_000])).to_be_in_viewport()
    press(page, "s", "s")
    expect(page.locator("#rows b").first).to_have_text(words[-1])
    page.locator("#search").fill(words[777])
    expect_words(page, [words[777]])
    press(page, "Enter", "r", "Escape", "Shift+A", "0", "Enter")
    expect_toast(page, "Accepted 99,999 words")
    assert len(accepted_words(None, word_list)) == 99_999
    press(page, "u")
    expect(page.locator("#progress-text")).to_have_text("1 of 100,000 decided")
    # What keeps it instant: the page holds only the rows in sight, and never asks for the list again.
    assert page.locator("*").count() < 1000
    assert not [url for url in asked if "/api/words" in url]


def test_discover_honours_a_review_of_its_list(serve, open_tab, cli, tmp_path):
    text, words = tmp_path / "text.txt", tmp_path / "found.tsv"
    text.write_text((tmp_path / "corpus.txt").read_text("utf-8") * 3, "utf-8")
    discover = ["discover", text, "--all", "--threads", 1, "-o", words]
    assert cli(*discover).returncode == 0
    first, second = (word.word for word in read_words(words)[:2])
    page = open_tab(serve(words=words, text=text).address)
    press(page, "r", "a", "+")
    page.keyboard.insert_text("没出现过的词")
    press(page, "Enter")
    assert saved(page, words) == {first: "rejected", second: "accepted", "没出现过的词": "accepted"}

    assert cli(*discover).returncode == 0
    again = {word.word: word.accepted for word in read_words(words)}
    assert [again.get(word) for word in (first, second, "没出现过的词")] == [None, True, True]
    expect(page.locator("#rows .rejected")).to_contain_text(f"{first}not in the list")


def test_the_list_and_its_decisions_may_lie_in_the_corpus_folder(serve, open_tab, word_list, tmp_path):
    Journal(default_path(word_list))
    expect(open_tab(serve(text=tmp_path).address).locator(".context")).to_have_count(3)
