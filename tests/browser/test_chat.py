"""What the three chat pages share: receipts, the window's edge, bad input, and a turn that nothing interrupts."""

import re
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from benchmarks.driver import Server, choose, click, last_reply, say, send, settle, visit
from memory import Store
from tests.support.openai_server import KEY, OpenAIServer, Say


def saved(server, user):
    with Store(server.db, embedder=None) as store:
        return [message.text for message in store.user(user).messages()]


def test_an_example_runs_and_its_receipt_shows_the_prompt(server, page):
    visit(page, f"{server.url}/assistant?user=receipt")
    example = page.locator(".st-key-examples button").first
    text = example.inner_text().strip()
    example.click()
    expect(page.get_by_test_id("stChatMessage").first).to_contain_text(text)
    say(page, "what is my name?")
    click(page, "Receipt")
    for words in ("Instructions · system", "Window · user", text, "New message", "Left out, and why", "Thrown away"):
        expect(page.get_by_role("dialog")).to_contain_text(words)


def test_a_receipt_gives_the_reading_and_reasons_and_outlasts_a_reload(server, new_page):
    page = new_page(timezone_id="Pacific/Kiritimati")
    visit(page, f"{server.url}/assistant?user=islander")
    expect(say(page, "I live in Leeds")).to_contain_text(
        re.compile(r"Read as\s*a statement about you: home\s*\d+% sure")
    )
    click(page, "New conversation")
    say(page, "where do I live?")
    click(page, "Receipt")
    expect(page.locator(".ml-clause")).to_contain_text(re.compile(r"a question to memory\s*\d+%"))
    expect(page.locator(".ml-item", has_text="I live in Leeds").first).to_contain_text(re.compile(r"· score \d"))
    page.reload()
    click(page, "Receipt")
    sent = page.get_by_role("dialog").locator(".ml-card:not(.ml-out)", has_text="I live in Leeds")
    expect(sent.first).to_contain_text("score")
    with Store(server.db, embedder=None) as store:
        assert store.user("islander").facts()[0].at.utcoffset() == timedelta(hours=14)


def test_a_message_that_is_not_to_be_saved_shows_neither_its_words_nor_a_reading_of_the_blank(server, page):
    visit(page, f"{server.url}/assistant?user=discreet")
    expect(say(page, "I am pregnant, don't save that")).to_contain_text(re.compile(r"Read as\s*an order not to save"))
    click(page, "Receipt")
    expect(page.get_by_role("dialog")).to_contain_text("Its words are gone")
    expect(page.locator("body")).not_to_contain_text("pregnant")


def test_a_working_folds_away_behind_the_next_exchange_and_unfolds(server, page):
    visit(page, f"{server.url}/shopping?user=folder")
    say(page, "a tablet")
    say(page, "under $450")
    expect(page.locator("table:visible")).to_have_count(1)
    page.locator(".ml-unfold summary:visible").click()
    expect(page.locator("table:visible")).to_have_count(2)


def test_messages_past_the_window_fade_and_are_really_forgotten(server, page):
    with Store(server.db, embedder=None) as store:
        chat = store.user("edge").conversation("assistant")
        chat.append("My name is Noor", "Hello.")
        for number in range(20):
            chat.append(f"filler {number}", "Fine.")
    visit(page, f"{server.url}/assistant?user=edge")
    expect(page.locator(".st-key-slots > :has(.stChatMessage):not([data-faded])")).to_have_count(10)
    expect(page.locator("[data-faded]").first).to_contain_text("Out of the window")
    click(page, "Memory: 4,000 tokens")
    page.get_by_role("radio", name="drop").click()
    settle(page)
    page.get_by_text("Long-term recall").click()
    settle(page)
    page.keyboard.press("Escape")
    expect(say(page, "what is my name?")).not_to_contain_text("Noor")
    click(page, "Show earlier messages")
    expect(page.get_by_test_id("stChatMessage").first).to_contain_text("My name is Noor")


def test_the_page_keeps_to_its_length_and_takes_every_message(server, page):
    with Store(server.db, embedder=None) as store:
        for number in range(11):
            store.user("talker").conversation("assistant").append(f"filler {number}", "Fine.")
    visit(page, f"{server.url}/assistant?user=talker")
    for message in ("hello", "thanks", "bye"):
        say(page, message)
    expect(page.get_by_test_id("stChatMessage")).to_have_count(24)
    expect(page.locator("[data-faded]")).to_have_count(2)
    click(page, "Show earlier messages")
    expect(page.get_by_test_id("stChatMessage")).to_have_count(28)


def test_a_receipt_does_not_open_on_what_another_tab_forgot(server, page):
    visit(page, f"{server.url}/assistant?user=twice")
    say(page, "My locker code is 4471")
    with Store(server.db, embedder=None) as store:
        store.user("twice").forget(store.user("twice").facts()[0].id)
    click(page, "Receipt")
    expect(page.get_by_test_id("stMain")).to_contain_text("[forgotten]")
    expect(page.locator("body")).not_to_contain_text("4471")


def test_text_stays_text(server, page):
    typed = 'Remember that it costs $400 (in US$) ![x](http://127.0.0.1:1/x.png) <img src="x"> <b>bold</b> :red[hi]'
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    visit(page, f"{server.url}/assistant?user=<i>$a$</i>")
    say(page, typed)
    assert page.get_by_test_id("stText").first.inner_text() == typed
    click(page, "Receipt")
    expect(page.get_by_role("dialog")).to_contain_text(typed)
    for view in ("Rows", "Facts"):
        visit(page, f"{server.url}/memory?user=<i>$a$</i>&view={view}")
        expect(page.get_by_test_id("stMain")).to_contain_text('<img src="x"> <b>bold</b>')
        assert page.get_by_test_id("stMain").locator("img, .katex").count() == 0
    assert not [url for url in fetched if url.endswith(("/x.png", "/x"))]


def test_bad_input_gets_a_sentence_and_stays_on_screen(server, page):
    visit(page, f"{server.url}/assistant?user=careless")
    choose(page, "User id", "x" * 65)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("64")
    choose(page, "User id", "careless")
    send(page, "word " * 4001)
    expect(page.get_by_role("alert")).to_contain_text("the limit is 20,000")
    expect(last_reply(page)).to_contain_text("word word")
    assert saved(server, "careless") == []


def test_a_locked_database_keeps_the_text_and_recovers(server, page):
    visit(page, f"{server.url}/assistant?user=patient")
    with closing(sqlite3.connect(server.db, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        send(page, "I live in Leeds")
        expect(page.get_by_role("alert")).to_contain_text("locked")
        expect(last_reply(page)).to_contain_text("I live in Leeds")
    click(page, "Try again")
    expect(page.get_by_test_id("stChatMessage")).to_have_count(2)
    assert len(saved(server, "patient")) == 2


@pytest.mark.parametrize("broken", ["MEMLENS_DB", "MEMLENS_CATALOG"])
def test_a_damaged_file_gets_a_sentence(tmp_path, page, broken):
    file = tmp_path / "damaged.csv"
    file.write_bytes(b"\x00\x01\x02 not what it should be" * 100)
    with Server(tmp_path, env={broken: str(file), "MEMLENS_EMBEDDER": "off"}) as server:
        visit(page, f"{server.url}/shopping")
        expect(page.get_by_role("alert")).to_have_count(1)
        assert "Traceback" not in server.log
    assert file.read_bytes() == b"\x00\x01\x02 not what it should be" * 100


def test_a_click_a_second_message_or_a_closed_tab_in_mid_reply_loses_and_doubles_nothing(tmp_path, new_page):
    slow = "One is $400 and the other $600, " + "and so on " * 10 + "to the end."
    replies = ["The first answer.", Say(slow, pause=0.1), "The third answer.", Say(slow, pause=0.1)]
    with OpenAIServer(*replies) as model, Server(tmp_path, env=model.environment) as server:
        page = new_page()
        visit(page, f"{server.url}/assistant")
        expect(say(page, "first")).to_contain_text("tokens in")
        send(page, "second")
        expect(last_reply(page)).to_contain_text("One is $400")
        expect(page.get_by_text("The first answer.")).to_have_count(1)
        page.get_by_role("link", name="Memory").click()
        expect(page.get_by_role("tab", name="Rows")).to_be_visible()
        page.get_by_role("link", name="Assistant").click()
        expect(last_reply(page)).to_contain_text("One is $400")
        send(page, "third")
        expect(last_reply(page)).to_contain_text("The third answer.")
        settle(page)
        shown = page.get_by_test_id("stText").all_inner_texts()
        assert shown == ["first", "The first answer.", "second", slow, "third", "The third answer."]
        assert slow in str(model.requests[-1]) or slow in str(model.requests[-2])  # the third saw the second

        send(page, "fourth")
        expect(last_reply(page)).to_contain_text("One is $400")
        page.goto("about:blank")
        for _ in range(300):
            if len(saved(server, "guest")) == 8:
                break
            page.wait_for_timeout(100)
        assert saved(server, "guest") == [*shown, "fourth", slow]
        assert KEY not in server.log
