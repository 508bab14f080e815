import asyncio
import re

import pytest
from mcp import Client

from memory import estimate_tokens
from memory.adapters.mcp import make_server
from tests.support.stores import dump, texts


@pytest.fixture
def call(kim):
    def call(tool, fails=False, **arguments):
        async def ask():
            async with Client(make_server(kim)) as client:
                return await client.call_tool(tool, arguments)

        result = asyncio.run(ask())
        assert result.is_error == fails, result.content
        return result.content[0].text

    return call


def test_remember_recall_list_and_forget(call, kim):
    call("remember", text="My home is Leeds")
    assert re.search("Saved.*Harrogate.*replaces.*Leeds", call("remember", text="My home is Harrogate"), re.S)
    recalled = call("recall", query="Is my home Harrogate?")
    assert "Harrogate" in recalled and "Leeds" not in recalled
    (receipt,) = kim.conversation("mcp", key="recalls").receipts()
    assert [line.text for line in receipt if line.included] == ["My home is Harrogate"]
    (id,) = re.findall(r"id (\d+)", call("list"))
    assert "Deleted 2 facts" in call("forget", id=int(id))
    assert (
        call("list") == "No facts." and call("recall", query="Where is my home?") == "Nothing is remembered about that."
    )
    assert "Harrogate" not in str(dump("memory.db"))


def test_saved_exchanges_give_facts_and_a_summary_within_the_budget(call):
    assert "My home is Leeds" in call("save_exchange", message="My home is Leeds", reply="Noted.")
    for n in range(12):
        call("save_exchange", message=f"Tell me about gearbox number {n}", reply="It turns.")
    recalled = call("recall", query="Where is my home?", budget=100)
    assert "Earlier in this" in recalled and "- My home is Leeds" in recalled and estimate_tokens(recalled) <= 100
    assert call("recall", query="Where is my home?", budget=3) == "Nothing fits in that budget."


def test_a_query_is_not_remembered(call, kim):
    for _ in range(2):
        assert call("recall", query="My home is Leeds") == "Nothing is remembered about that."
    assert kim.facts() == []


def test_a_phrase_is_forgotten_only_after_a_yes(call, kim):
    call("save_exchange", message="My dentist is Okafor", reply="Okafor, noted.")
    assert "1 fact, and words in 2 messages" in call("forget", phrase="Okafor") and len(kim.facts()) == 1
    call("forget", phrase="Okafor", confirm=True)
    assert "Okafor" not in str(dump("memory.db"))


def test_another_user_is_out_of_reach(call, store):
    fact = store.user("Kim").remember("My home is Leeds")
    assert "Leeds" not in call("recall", query="Where is my home?", user="Kim") + call("list")
    assert "no fact" in call("forget", fails=True, id=fact.id)
    call("forget", phrase="Leeds", confirm=True)
    assert texts(store.user("Kim").facts()) == ["My home is Leeds"]


def test_a_long_list_comes_in_pages(call, kim):
    kim.conversation("chat").append(". ".join(f"My wish is number {n}" for n in range(20)), "Noted.")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("memory.adapters.mcp.PAGE", 15)
        assert call("list").endswith("offset=15.") and call("list", offset=15).count("- id") == 5
    assert call("list", containing="NUMBER 19").count("- id") == 1


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("remember", {"text": " "}, "empty"),
        ("recall", {"query": ""}, "call list"),
        ("recall", {"query": "home", "budget": -1}, "budget"),
        ("forget", {}, "either"),
        ("forget", {"id": True}, "integer"),
        ("forget", {"id": 10**30}, "no fact"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(call, kim, tool, arguments, words):
    kim.remember("My home is Leeds")
    assert words in call(tool, fails=True, **arguments) and len(kim.facts()) == 1


def test_no_tool_saves_a_secret_or_what_is_off_the_record(call):
    for said in ("My password is hunter2", "Don't save this, but I have asthma"):
        assert "Nothing was saved" in call("remember", fails=True, text=said)
        call("recall", query=said)
        assert "less what is secret" in call("save_exchange", message=said, reply=f"You said: {said}")
    assert "call forget" in call("save_exchange", message="Don't save that", reply="I won't.")
    assert not re.search("hunter2|asthma", str(dump("memory.db")))
