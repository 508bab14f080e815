"""The course's three demonstrations, in a real browser with no key."""

import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from benchmarks.driver import choose, click, go_to, say, settle, visit


def products(reply):
    return reply.locator("tbody tr").count()


def test_two_shoppers_never_mix_and_their_rows_survive_a_restart(server, page):
    visit(page, f"{server.url}/shopping")  # a direct link to a fresh server
    turns = [
        ("jim001", "looking for a tablet", 3, "BetaTab"),
        ("bond007", "I want a laptop with a high rating", 3, "OmniBook Elite"),
        (" JIM001 ", "want one which has display larger than 10 inches", 2, "BetaTab S"),
        ("bond007", "want atleast 16GB memory", 2, "AlphaBook Pro"),
        ("jim001", "need at least 128GB disk space", 1, "SpectraTab Max"),
    ]
    for user, message, count, product in turns:
        choose(page, "User id", user)
        reply = say(page, message)
        assert products(reply) == count
        expect(reply.locator("table")).to_contain_text(product)
    expect(reply.locator("mark").first).to_contain_text("tablet", ignore_case=True)
    expect(reply.get_by_test_id("stText").first).to_be_in_viewport()

    page.get_by_role("link", name="Memory").click()
    expect(page.get_by_role("heading", name="jim001: 6 rows")).to_be_visible()
    server.restart()
    page.reload()
    settle(page)
    expect(page.get_by_role("heading", name="jim001: 6 rows")).to_be_visible()
    choose(page, "Beside another user", "bond007")
    expect(page.get_by_role("heading", name="bond007: 4 rows")).to_be_visible()
    page.get_by_role("link", name="Shopping").click()
    expect(page.get_by_text("the table were not saved")).to_be_visible()
    expect(page.get_by_test_id("stChatMessage")).to_have_count(6)


def test_research_follows_up_compares_from_memory_and_saves_no_tool_result(server, page):
    visit(page, f"{server.url}/research?user=analyst")
    expect(say(page, "Summarize the key points discussed in Nvidia's Q4 2024 earnings call")).to_contain_text("22.1")
    reply = say(page, "What about Intel?")
    for words in ("search_web", "Intel's Q4 2024 earnings", "not saved", "Saved: two rows", "(sample)"):
        expect(reply).to_contain_text(words)
    expect(say(page, "Which company seems to be doing better?")).to_contain_text("No tool was called")
    expect(say(page, "how is the weather in Bangalore today?")).to_contain_text("get_weather")
    expect(say(page, "what about Mumbai?")).to_contain_text("get_weather")
    reply = say(page, "which city is hotter?")
    expect(reply).to_contain_text("No tool was called")
    expect(reply.get_by_test_id("stText")).to_contain_text("Mumbai")
    click(page, "Tokens chart")
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()

    page.keyboard.press("Escape")
    go_to(page, "Memory")
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()  # though the chat was scrolled to its end
    go_to(page, "Research")
    page.reload()
    expect(page.get_by_text("Their traces are gone")).to_be_visible()
    expect(page.get_by_test_id("stChatMessage")).to_have_count(12)
    expect(page.get_by_text("search_web")).to_have_count(0)
    with closing(sqlite3.connect(server.db)) as db:
        dump = "\n".join(db.iterdump())
    assert "What about Intel?" in dump
    assert "search_web" not in dump and "get_weather" not in dump


def test_the_assistant_greets_only_the_user_who_gave_their_name(server, page):
    visit(page, f"{server.url}/assistant?user=first")
    say(page, "My name is Sam")
    server.restart()
    visit(page, f"{server.url}/assistant?user=first")
    click(page, "New conversation")
    expect(page.get_by_test_id("stChatMessage")).to_have_count(0)
    expect(say(page, "hello").get_by_test_id("stText")).to_contain_text("Sam")
    choose(page, "Conversation", "My name is Sam")
    expect(page.get_by_test_id("stChatMessage").first).to_contain_text("My name is Sam")
    choose(page, "User id", "second")
    expect(say(page, "hello")).not_to_contain_text("Sam")
