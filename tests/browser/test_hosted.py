"""A public address: two real browsers, one server."""

import sqlite3
from contextlib import closing

from playwright.sync_api import expect
from websockets.sync.client import connect

from benchmarks.driver import Server, click, last_reply, say, send, visit
from benchmarks.tab import Tab
from memory import Store
from tests.support.login_server import LoginServer
from tests.support.openai_server import KEY, OpenAIServer

WORDS = {"MEMLENS_EMBEDDER": "off"}


def test_each_browser_has_a_private_workspace_that_survives_a_reload_and_a_restart(tmp_path, new_page):
    with Store(tmp_path / "memory.db", embedder=None) as store:
        store.user("jim001").conversation("assistant").append("My name is Teacher", "Hello.")
    one, two = new_page(), new_page()
    with Server(tmp_path, local=False, env=WORDS) as server:
        visit(one, f"{server.url}/assistant?user=jim001")
        expect(one.get_by_test_id("stChatMessage")).to_have_count(0)
        for words in ("private to this browser", "14 idle days", "wipe its disk", "make run"):
            expect(one.get_by_test_id("stSidebar")).to_contain_text(words)
        say(one, "My name is Kofi")
        token = one.evaluate("localStorage.getItem('memlens-token')")
        assert len(token) == 64 and token not in one.url

        visit(two, f"{server.url}/assistant?user=jim001&workspace=local&local=1")
        reply = say(two, "what is my name?").inner_text()
        assert "Kofi" not in reply and "Teacher" not in reply
        two.evaluate("localStorage.setItem('memlens-token', 'local')")
        visit(two, f"{server.url}/memory?user=jim001")
        expect(two.get_by_role("alert")).to_contain_text("token")

        server.restart()
        visit(one, f"{server.url}/assistant?user=jim001")
        expect(say(one, "what is my name?")).to_contain_text("Kofi")
        with closing(sqlite3.connect(server.db)) as db:
            assert token not in "\n".join(db.iterdump())


def test_limits_and_keys(tmp_path, new_page):
    limits = {"MEMLENS_MODEL_TURNS_A_DAY": "1", "MEMLENS_MESSAGES_A_MINUTE": "2"}
    one, two = new_page(), new_page()
    with (
        OpenAIServer(otherwise="From the model.") as model,
        Server(tmp_path, local=False, env=WORDS | limits | model.environment) as server,
    ):
        visit(one, f"{server.url}/assistant")
        click(one, "Engine:")
        expect(one.get_by_label("Base URL")).to_have_count(0)
        one.get_by_label("Your API key").first.fill("sk-a-visitors-own-key")
        click(one, "Use for this visit")
        one.keyboard.press("Escape")

        visit(two, f"{server.url}/assistant")
        expect(say(two, "hello")).to_contain_text("From the model.")
        expect(say(two, "hello again")).to_contain_text("today's share")
        send(two, "and again")
        expect(last_reply(two)).to_contain_text("2 messages a minute")
        expect(last_reply(two)).to_contain_text("and again")
        assert {seen.headers["Authorization"] for seen in model.visits} == {f"Bearer {KEY}"}

        expect(say(one, "hello")).to_contain_text("From the model.")  # the cap is on the operator's key alone
        assert model.visits[-1].headers["Authorization"] == "Bearer sk-a-visitors-own-key"
        kept = b"".join(file.read_bytes() for file in tmp_path.iterdir() if file.is_file())
        assert b"sk-a-visitors-own-key" not in kept and KEY.encode() not in kept


def test_a_shared_workspace_says_so_and_secrets_set_it(tmp_path, new_page):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text("MEMLENS_SHARED_WORKSPACE = true\n", "utf-8")
    one, two = new_page(), new_page()
    with Server(tmp_path, local=False, env=WORDS) as server:
        visit(one, f"{server.url}/assistant?user=jim001")
        say(one, "My name is Kofi")
        visit(two, f"{server.url}/memory?user=jim001")
        expect(two.get_by_test_id("stSidebar")).to_contain_text("everyone on this site can read")
        expect(two.locator("table")).to_contain_text("My name is Kofi")


def test_with_a_login_the_workspace_follows_the_person_and_not_the_browser(tmp_path, new_page):
    def log_in(subject):
        page, login.subject = new_page(), subject
        visit(page, f"{server.url}/assistant")
        expect(page.get_by_test_id("stChatInput")).to_have_count(0)
        page.get_by_role("button", name="Log in").click()
        expect(page.get_by_test_id("stSidebar")).to_contain_text("private to your login")
        visit(page, f"{server.url}/assistant")
        return page

    server = Server(tmp_path, local=False, env=WORDS)
    with LoginServer() as login:
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit" / "secrets.toml").write_text(login.secrets(server.url), "utf-8")
        with server:
            say(log_in("one"), "My name is Kofi")
            expect(log_in("one").get_by_test_id("stChatMessage")).to_have_count(2)
            expect(say(log_in("two"), "what is my name?")).not_to_contain_text("Kofi")


def test_the_open_workspace_is_refused_to_a_request_that_came_from_elsewhere(server):
    for headers, refused in (({"X-Forwarded-For": "127.0.0.2"}, True), ({}, False)):
        with connect(server.url.replace("http", "ws") + "/_stcore/stream", additional_headers=headers) as socket:
            tab = Tab(socket, "assistant", "")
            tab.say("from afar")
        with Store(server.db, embedder=None) as store:
            assert (bool(tab.errors), store.user("jim001").count_messages(search="from afar") > 0) == (
                refused,
                not refused,
            )
