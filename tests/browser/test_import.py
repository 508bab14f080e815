"""Bringing a history on the Memory page."""

import json

from playwright.sync_api import expect

from benchmarks.driver import settle, visit
from memory import Store


def bring(page, content):
    page.locator("input[type=file]").set_input_files({"name": "chat.json", "mimeType": "text/plain", "buffer": content})
    expect(page.get_by_text("chat.json")).to_be_visible()
    settle(page)
    page.locator("button:enabled", has=page.get_by_text("Import", exact=True)).last.click()


def test_a_history_goes_to_the_chosen_user_who_sees_what_was_learnt(server, page):
    said = [
        {"role": "User", "content": "I live in <b>Leeds</b>", "timestamp": "2025-05-03T09:30"},
        {"type": "reasoning"},
    ]
    visit(page, f"{server.url}/memory?user=newcomer&view=Export, import, erase")
    bring(page, json.dumps(said).encode()[:-9])
    expect(page.get_by_text("The file is cut short")).to_be_visible()
    page.reload()
    bring(page, json.dumps(said).encode())
    expect(page.get_by_text("Imported for newcomer: 1 conversation, 1 message, 1 fact. Skipped 1 item")).to_be_visible()
    expect(page.locator(".ml-table tbody tr")).to_contain_text(["3 May 2025I live in <b>Leeds</b>"])
    with Store(server.db, embedder=None) as store:
        assert store.user("newcomer").count_messages() == 1
