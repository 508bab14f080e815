"""What a reload keeps, what the sidebar's choices do, and when the site is closed."""

from playwright.sync_api import expect

from benchmarks.driver import Server, choose, click, last_reply, say, send, settle, visit
from memory import Store
from tests.support.openai_server import OpenAIServer, Say

WORDS = {"MEMLENS_EMBEDDER": "off"}


def reload(page):
    page.reload()
    settle(page)


def test_a_reload_keeps_a_reopened_conversation_and_live_sources(server, page):
    with Store(server.db, embedder=None) as store:
        store.user("reader").conversation("research").append("the older question", "One.")
        store.user("reader").new_conversation("research").append("the newer question", "Two.")
    visit(page, f"{server.url}/research?user=reader")
    choose(page, "Conversation", "the older")
    page.get_by_role("radio", name="live").click()  # nothing is asked, so nothing is sent
    settle(page)
    page.get_by_role("link", name="Memory").click()
    settle(page)
    reload(page)
    page.get_by_role("link", name="Research").click()
    expect(page.get_by_test_id("stChatMessage").first).to_contain_text("the older question")
    expect(page.get_by_role("radio", name="live")).to_be_checked()
    click(page, "New conversation")
    reload(page)
    expect(page.get_by_test_id("stChatMessage")).to_have_count(0)


def test_a_running_turn_outlasts_a_reload_and_its_model_can_be_stopped(tmp_path, page):
    with (
        OpenAIServer(Say("Well, " + "let me think " * 200, pause=0.5), otherwise="From my own key.") as model,
        Server(tmp_path, env=WORDS | model.environment) as server,
    ):
        visit(page, f"{server.url}/assistant")
        send(page, "hello")
        expect(last_reply(page)).to_contain_text("Well")
        page.reload()
        expect(last_reply(page)).to_contain_text("Well")
        page.get_by_role("button", name="Stop the model").click()
        expect(last_reply(page)).to_contain_text("You stopped the model")
        settle(page)
        expect(page.get_by_test_id("stChatMessage")).to_have_count(2)

        click(page, "Engine:")
        page.get_by_text("Use the built-in engine").click()
        settle(page)
        page.get_by_label("Your API key").first.fill("sk-pasted")
        click(page, "Use for this visit")
        page.keyboard.press("Escape")
        expect(say(page, "hello again")).to_contain_text("From my own key.")
        assert model.visits[-1].headers["Authorization"] == "Bearer sk-pasted"


def test_on_a_phone_a_choice_closes_the_sidebar(server, new_page):
    page = new_page(viewport={"width": 390, "height": 800})
    sidebar = page.get_by_test_id("stSidebar")
    visit(page, f"{server.url}/assistant?user=phone")
    for choice in (
        lambda: choose(page, "User id", "another"),
        lambda: click(page, "New conversation"),
        lambda: sidebar.get_by_role("link", name="Memory").click(),
    ):
        page.get_by_test_id("stExpandSidebarButton").click()
        expect(sidebar).to_have_attribute("data-collapsed", "false")
        choice()
        expect(sidebar).to_have_attribute("data-collapsed", "true")


def test_secrets_that_cannot_be_used_close_every_page_and_quote_nothing(tmp_path, page):
    file = tmp_path / ".streamlit" / "secrets.toml"
    file.parent.mkdir()
    file.write_text('[auth]\ncookie_secret = "hunter2\n', "utf-8")
    with Server(tmp_path, local=False, env=WORDS) as server:
        for path in ("assistant", "", "memory"):  # a direct link first, as it skips app.py on a fresh server
            visit(page, f"{server.url}/{path}")
            expect(page.get_by_role("alert")).to_contain_text("line 2")
            expect(page.get_by_test_id("stChatInput")).to_have_count(0)
            expect(page.locator("body")).not_to_contain_text("hunter2")
        file.write_text("[auth]\n", "utf-8")
        visit(page, f"{server.url}/shopping")
        expect(page.get_by_role("alert")).to_contain_text("[auth] has no redirect_uri")
        expect(page.get_by_test_id("stChatInput")).to_have_count(0)
    assert not server.db.exists()
