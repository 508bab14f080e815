"""Home, the shop's own controls, Memory and Lesson."""

import json
import re

from playwright.sync_api import expect

from benchmarks.driver import choose, click, go_to, say, settle, visit
from memlens.lesson.steps import STEPS
from memory import Store


def open_view(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def fill(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).press("Enter")
    settle(page)


def test_the_course_is_replayed_and_removed_and_a_real_user_is_left_alone(server, page):
    with Store(server.db, embedder=None) as store:
        store.user("Analyst").conversation("assistant").append("I am a real analyst", "Hello.")
        visit(page, server.url)
        click(page, "Replay the course")
        assert [store.user(name).count_messages() for name in ("jim001", "bond007", "Analyst")] == [6, 4, 2]
        click(page, "jim001 · Shopping")
        expect(page.locator("table:visible")).to_contain_text("SpectraTab Max")
        page.get_by_role("link", name="Home").click()
        click(page, "Remove the sample users")
        assert "jim001" in store.users()
        click(page, "Yes, remove them")
        assert store.users() == ["Analyst"]


def test_a_fact_added_edited_and_forgotten_shows_in_the_next_reply(server, page):
    def ask(question):
        go_to(page, "Assistant")
        reply = say(page, question).get_by_test_id("stText").inner_text()
        go_to(page, "Memory")
        open_view(page, "Facts")
        return reply

    with Store(server.db, embedder=None) as store:
        store.user("mover").conversation("assistant").append("I live in Lyon", "Noted.")  # it stays in the window
    visit(page, f"{server.url}/memory?user=mover&view=Facts")
    click(page, "Edit")
    fill(page, "New wording", "I live in Porto")
    expect(page.locator(".ml-chip.ml-out")).to_contain_text("I live in Lyon")
    reply = ask("where do I live?")
    assert "Porto" in reply and "Lyon" not in reply
    click(page, "Forget")
    click(page, "Yes, forget it")
    fill(page, "Add a fact", "My exam is tomorrow")
    expect(page.locator(".ml-card .ml-large")).to_have_text(re.compile(r"“My exam is tomorrow \(\d+ \w+ \d+\)”"))
    reply = ask("what do you know about me?")
    assert "exam" in reply and "Porto" not in reply and "Lyon" not in reply


def test_forgetting_and_clearing_show_what_goes_and_facts_go_unless_kept(server, page):
    with Store(server.db, embedder=None) as store:
        user = store.user("tidy")
        user.conversation("shop").append("a laptop with 16 GB RAM", "Here are two.", claims=())
        for message in ("I play the cello", "I live in Leeds", "I am 16 years old"):
            user.new_conversation("assistant").append(message, "Noted.")
        visit(page, f"{server.url}/memory?user=tidy&view=Facts")
        page.get_by_role("button", name="Forget").first.click()
        expect(page.get_by_role("dialog")).to_contain_text("It is blanked in 1 saved message")
        click(page, "Yes, forget it")
        assert user.messages(app="shop")[0].text == "a laptop with 16 GB RAM"
        open_view(page, "Rows")
        for fact, keep in (("I play the cello", True), ("I live in Leeds", False)):
            page.get_by_role("button", name="Clear conversation").nth(1).click()
            expect(page.get_by_role("dialog").locator(".ml-card")).to_contain_text(fact)
            if keep:
                page.get_by_text("Keep the facts").click()
                settle(page)
            click(page, "Yes, clear it")
        assert ([fact.text for fact in user.facts()], user.count_messages()) == (["I play the cello"], 4)


def test_an_agents_own_conversation_shows_its_tool_calls_and_the_receipt_that_was_sent(server, page):
    call = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": '{"city": "Leeds"}'}}
    turn = [
        {"role": "user", "content": "will it rain?"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": "12 C, showers"},
        {"role": "assistant", "content": None, "item": {"type": "reasoning"}},
        {"role": "assistant", "content": "Take a coat."},
    ]
    with Store(server.db, embedder=None) as store:
        chat = store.user("engineer").conversation("my-agent", key="thread-7")
        chat.append("was the zeppelin late?", "It was.")
        chat.append("and the ferry?", "On time.")
        chat.extend(turn, context=chat.context("will it rain?", 77, exchanges=1, policy="drop", recall=False))
    visit(page, f"{server.url}/memory?user=engineer")
    expect(page.locator("tr", has_text="tool call")).to_contain_text('weather({"city": "Leeds"})')
    expect(page.locator("table")).to_contain_text("No text: reasoning")
    open_view(page, "Receipts")
    expect(page.get_by_role("combobox", name="Conversation")).to_have_value(re.compile("my-agent .*thread-7"))
    expect(page.get_by_text("of 77 tokens")).to_be_visible()
    expect(page.locator(".ml-card:not(.ml-out)", has_text="and the ferry?")).to_contain_text("In the window")
    expect(page.locator(".ml-card.ml-out", has_text="zeppelin")).to_contain_text("Outside the window")
    choose(page, "Turn", "and the ferry?")
    expect(page.get_by_text("No receipt was saved with this turn")).to_be_visible()


def test_ids_are_exact_and_the_selector_finds_the_only_one_that_fits(server, page):
    with Store(server.db, embedder=None) as store:
        for name in ("Pat", "pat", "kofi"):
            store.user(name).conversation("assistant").append(f"said by {name}", "Hello.")
    visit(page, f"{server.url}/assistant?user=KOFI")
    expect(page.get_by_test_id("stText").first).to_have_text("said by kofi")
    for typed, meant in (("pat", "pat"), ("Pat", "Pat"), ("Kofi", "kofi")):
        choose(page, "User id", typed)
        expect(page.get_by_test_id("stText").first).to_have_text(f"said by {meant}")


def test_recall_and_budget_are_trials_that_save_nothing(server, page):
    with Store(server.db) as store:
        user = store.user("trial")
        chat = user.conversation("assistant")
        for message in ("I am allergic to peanuts", "My dog is called Biscuit", "I play the cello"):
            chat.append(message, "Noted, and thank you for telling me that.")
        before = json.loads(user.export())
        visit(page, f"{server.url}/memory?user=trial&view=Recall")
        fill(page, "Ask anything", "what instrument can I perform on?")
        expect(page.get_by_text("Cut-off")).to_have_count(2)
        open_view(page, "Budget")
        expect(page.get_by_text("of 4,000 tokens")).to_be_visible()
        expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()
        page.get_by_role("slider").press("Home")
        expect(page.get_by_text("0 of 0 tokens")).to_be_visible()
        expect(page.get_by_text("Over budget").first).to_be_visible()
        after = json.loads(user.export())
    assert after["conversations"] == before["conversations"]


def test_why_did_it_forget_names_a_setting_that_works(server, page):
    with Store(server.db, embedder=None) as store:
        chat = store.user("asker").conversation("assistant")
        chat.configure(exchanges=2, policy="drop", recall=False)
        for message in ("was the zeppelin late?", "and then?", "go on", "really?", "what next?"):
            chat.append(message, "So it was.")
        visit(page, f"{server.url}/memory?user=asker")
        open_view(page, "Why did it forget?")
        fill(page, "A word that it should know", "Zeppelin")
        expect(page.locator(".ml-verdict")).to_contain_text("is not in the next prompt")
        expect(page.locator(".ml-card", has_text="was the zeppelin late?")).to_contain_text("outside the window")
        expect(page.get_by_text("Widen the window to 5 exchanges")).to_be_visible()
        click(page, "Apply")
        expect(page.locator(".ml-verdict")).to_contain_text("is in the next prompt, in the window")
        assert chat.options.exchanges == 5


def test_resuming_a_checkpoint_forks_and_the_timeline_shows_it(server, page):
    with Store(server.db, embedder=None) as store:
        chat = store.user("forker").conversation("assistant")
        chat.append("I live in Lyon", "Noted.")
        chat.checkpoint("early")
        chat.append("We moved to Porto", "Noted.")
    visit(page, f"{server.url}/memory?user=forker&view=Checkpoints")
    fill(page, "Name this moment", "late")
    click(page, "Save checkpoint")
    expect(page.locator(".ml-card", has_text="+ Fact")).to_contain_text("Porto")
    choose(page, "Go on from", "early")
    click(page, "Resume")
    expect(say(page, "where do I live?").get_by_test_id("stText")).to_contain_text("Lyon")
    visit(page, f"{server.url}/memory?user=forker&view=Checkpoints")
    expect(page.locator(".ml-lane .ml-lane")).to_have_count(1)
    expect(page.get_by_role("combobox", name="Conversation")).to_have_value(re.compile("fork"))


def test_a_user_is_exported_erased_and_imported(server, page):
    with Store(server.db, embedder=None) as store:
        store.user("leaver").conversation("assistant").append("I play the cello", "Noted.")
        visit(page, f"{server.url}/memory?user=leaver")
        click(page, "Clear")
        click(page, "Cancel")
        open_view(page, "Export, import, erase")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        click(page, "Erase this user")
        click(page, "Yes, erase")
        assert "leaver" not in store.users()
        page.locator("input[type=file]").set_input_files(download.value.path())
        page.locator("button:enabled", has=page.get_by_text("Import", exact=True)).last.click()
        expect(page.get_by_role("status").or_(page.get_by_role("alert")).first).to_contain_text("2 messages")
        assert [fact.text for fact in store.user("leaver").facts()] == ["I play the cello"]


def test_every_lesson_step_runs_by_itself_has_a_link_and_touches_no_real_row(server, page):
    with Store(server.db, embedder=None) as store:
        before = store.users()
        visit(page, f"{server.url}/lesson?step={len(STEPS)}")
        for step in range(len(STEPS), 0, -1):  # backwards, so that none can rest on an earlier one
            if step < len(STEPS):
                page.get_by_role("radio", name=str(step), exact=True).click()
                expect(page).to_have_url(re.compile(f"step={step}" if step > 1 else "lesson"))
            click(page, f"Run step {step}")
            expect(page.locator(".ml-verdict")).to_be_visible()
        assert store.users() == before


def test_no_page_is_wider_than_a_phone(server, new_page):
    page = new_page(viewport={"width": 390, "height": 800}, color_scheme="dark")
    visit(page, f"{server.url}/shopping?user=shopper")
    say(page, "a tablet")
    for title in ("Shopping", "Home", "Research", "Assistant", "Memory", "Lesson", "Lab"):
        page.get_by_test_id("stExpandSidebarButton").click()
        go_to(page, title)
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth"), title
