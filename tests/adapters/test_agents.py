import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from agents import Agent, OpenAIChatCompletionsModel, OpenAIResponsesModel, Runner, RunState, Session, function_tool
from openai import AsyncOpenAI

from memory import Forgetting, InputError, Reason
from memory.adapters.agents import MemLensSession
from tests.support.openai_server import KEY, calls
from tests.support.stores import dump, open_store, texts

PICTURE = {"type": "input_image", "image_url": "data:image/png;base64," + "iVBO" * 500, "detail": "auto"}
TWO_CALLS = calls(("weather", {"place": "Pune"}), ("weather", {"place": "Goa"}))
APIS = pytest.mark.parametrize("api", [OpenAIResponsesModel, OpenAIChatCompletionsModel])


@function_tool
def weather(place: str) -> str:
    return f"It is warm in {place}. " + "The wind is light. " * 10


@function_tool(needs_approval=True)
def book(place: str) -> str:
    return f"Booked {place}."


def agent_on(server, api=OpenAIResponsesModel, **more):
    model = api("local", AsyncOpenAI(api_key=KEY, base_url=server.url, max_retries=0))
    return Agent("Helper", instructions="Be brief.", model=model, tools=[weather, book], **more)


def talk(server, session, *inputs, api=OpenAIResponsesModel, streamed=False, recall=True, **more):
    async def run():
        agent, config = agent_on(server, api, **more), session.run_config if recall else None
        for said in inputs:
            if streamed:
                result = Runner.run_streamed(agent, said, session=session, run_config=config)
                [event async for event in result.stream_events()]
            else:
                result = await Runner.run(agent, said, session=session, run_config=config)
        return result

    return asyncio.run(run())


def sent(server):
    return json.dumps(server.requests[-1])


@APIS
@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("recall", [False, True])
def test_tools_and_pictures_go_back_as_given_after_a_restart(server, api, streamed, recall):
    server.script = [TWO_CALLS, "Both are warm.", "A cat."]
    look = [{"role": "user", "content": [{"type": "input_text", "text": "What is this?"}, PICTURE]}]
    how = {"api": api, "streamed": streamed, "recall": recall}
    with open_store("memory.db") as store:
        whole = talk(server, MemLensSession(store.user("kim"), "t"), "Pune or Goa?", look, **how).to_input_list()
    with open_store("memory.db") as store:
        session = MemLensSession(store.user("kim"), "t")
        assert isinstance(session, Session)
        assert asyncio.run(session.get_items()) == whole
        talk(server, session, "Thanks", **how)
        assert [m.text for m in session.chat.history() if m.role == "user"] == [
            "Pune or Goa?",
            "What is this?",
            "Thanks",
        ]
        assert len(session.chat.receipts()) == len(server.requests) == 4
    assert PICTURE["image_url"] in sent(server) and "warm in Goa" in sent(server)


@pytest.mark.parametrize("recall", [False, True])
def test_an_old_fact_and_a_summary_come_back_within_the_budget(server, kim, recall):
    session = MemLensSession(kim, "t", budget=200, exchanges=2)
    talk(server, session, "My home is Leeds", *(f"Tell me about topic {n}" for n in range(5)), recall=recall)
    talk(server, session, "Where is my home?", recall=recall)
    note, *window, _ = server.requests[-1]["input"]
    assert "Earlier in this conversation" in note["content"] and "- My home is Leeds" in note["content"]
    assert [item["content"] for item in window if item.get("role") == "user"] == [
        f"Tell me about topic {n}" for n in (3, 4)
    ]
    receipt = session.chat.receipt(session.chat.history()[-1].id)
    assert 0 < receipt.tokens <= receipt.budget == 200
    assert [line.text for line in receipt if line.kind == "fact" and line.included] == ["My home is Leeds"]
    assert {message.role for message in session.chat.history()} == {"user", "assistant"}


def test_an_old_message_of_another_session_is_recalled_for_its_user_only(server, store):
    talk(server, MemLensSession(store.user("kim"), "monday"), "The gearbox invoice came to 4417 pounds")
    for user in ("kim", "Kim"):
        talk(server, MemLensSession(store.user(user), "friday"), "How much was the gearbox invoice?")
        assert ("4417" in sent(server)) == (user == "kim")


def test_with_no_question_each_topic_keeps_a_fact_however_old(kim):
    kim.remember("My name is Kim")
    for n in range(60):
        kim.remember(f"My wish is number {n}")
    (note,) = asyncio.run(MemLensSession(kim, "t", budget=200).get_items())
    assert "Kim" in note["content"] and "number 59" in note["content"] and "number 1 " not in note["content"]
    assert asyncio.run(MemLensSession(kim, "t", recall=False).get_items()) == []


@APIS
def test_the_server_accepts_the_prompt_at_every_budget(server, kim, api):
    for budget in (0, 5, 20, 40, 60, 90, 130, 170, 250):
        for old_tools in (True, False):
            server.script = [TWO_CALLS, calls(("weather", {"place": "Leh"})), "All are warm."]
            session = MemLensSession(kim, f"{old_tools}", budget=budget, old_tools=old_tools, policy="drop")
            assert talk(server, session, "Pune or Goa?", api=api).final_output == "All are warm."
            assert session.chat.receipts(1)[-1].tokens <= budget


def test_what_is_forgotten_leaves_the_prompt_and_takes_sealed_reasoning_along(server, kim):
    server.script = [calls(("weather", {"place": "Harrogate"})), "Harrogate is warm."]
    session = MemLensSession(kim, "t")
    talk(server, session, "My home is Harrogate", "Thanks")
    assert "sealed" in sent(server)
    kim.forget(kim.facts()[0].id)
    talk(server, session, "Hello")
    assert "Harrogate" not in sent(server) + str(dump("memory.db")) and "sealed" not in sent(server)
    kim.forget(Forgetting(message_ids=[message.id for message in session.chat.history()]))
    assert talk(server, session, "Hello").final_output == "Noted."


def test_pop_limit_and_clear(server, kim):
    server.script = ["Hi.", TWO_CALLS, "Warm."]
    session = MemLensSession(kim, "t")
    whole = talk(server, session, "My name is Kim", "My home is Leeds").to_input_list()

    async def check():
        assert [await session.get_items(n) for n in (0, 1, 4, 99)] == [[], whole[-1:], whole[-4:], whole]
        assert [await session.pop_item() for _ in whole[3:]] == whole[:2:-1]
        assert texts(kim.facts()) == ["My name is Kim"]
        await session.clear_session()
        assert (await session.get_items(), await session.pop_item(), kim.facts()) == ([], None, [])

    asyncio.run(check())
    talk(server, session, "Again")
    assert len(MemLensSession(kim, "t").chat.history()) == 3


def test_a_run_that_waits_for_approval_goes_on_after_a_restart(server, kim):
    server.script = [calls(("book", {"place": "Goa"})), "It is booked."]
    paused = talk(server, MemLensSession(kim, "t"), "Book Goa").to_state().to_json()

    async def resume():
        agent = agent_on(server)
        state = await RunState.from_json(agent, paused)
        state.approve(state.get_interruptions()[0])
        return await Runner.run(agent, state, session=MemLensSession(kim, "t"))

    assert asyncio.run(resume()).final_output == "It is booked."
    talk(server, MemLensSession(kim, "t"), "Thanks")
    assert [sent(server).count(text) for text in ("Book Goa", "Booked Goa.", "It is booked.")] == [1, 1, 1]


def test_a_call_that_was_never_answered_is_left_out(server, kim):
    server.script = [calls(("book", {"place": "Goa"}))]
    session = MemLensSession(kim, "t")
    talk(server, session, "Book Goa", "Never mind")
    assert "sealed" not in sent(server)
    assert Reason.UNPAIRED in {line.reason for line in session.chat.receipts()[-1]}


def test_a_run_that_ends_in_a_tool_has_a_receipt_and_the_next_has_the_facts(server, kim):
    server.script = [calls(("weather", {"place": "Goa"}))]
    session = MemLensSession(kim, "t")
    talk(server, session, "Goa?", tool_use_behavior="stop_on_first_tool")
    assert len(session.chat.receipts()) == 1
    kim.remember("My name is Kim")
    talk(server, session, "Who am I?", recall=False)
    assert "My name is Kim" in sent(server)


@pytest.mark.parametrize("streamed", [False, True])
def test_a_handoff_passes_the_memory_on_and_saves_none_of_it(server, kim, streamed):
    kim.remember("My home is Leeds")
    server.script, session = [calls(("transfer_to_guide", {})), "In Leeds."], MemLensSession(kim, "t")
    talk(server, session, "Where is my home?", streamed=streamed, handoffs=[agent_on(server).clone(name="Guide")])
    assert "My home is Leeds" in sent(server)
    assert [message.text for message in session.chat.history() if "Leeds" in message.text] == ["In Leeds."]


def test_other_kinds_of_item_come_back_whole_and_count_against_the_budget(kim):
    screen = {"type": "computer_screenshot", "image_url": PICTURE["image_url"]}
    items = [
        {"role": "developer", "content": "Take care."},
        {"role": "user", "content": "Tidy up"},
        {"type": "web_search_call", "id": "ws_1", "status": "completed", "action": {"type": "search", "query": "tidy"}},
        {"type": "computer_call", "id": "cu_1", "call_id": "a", "action": {"type": "screenshot"}},
        {"type": "computer_call_output", "call_id": "a", "output": screen},
        {"type": "function_call", "call_id": "b", "name": "draw", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "b", "output": [PICTURE]},
        {"type": "function_call", "call_id": "c", "name": "wait", "arguments": ""},
        {"type": "function_call_output", "call_id": "c", "output": ""},
        {"type": "shell_call", "call_id": "d", "action": {"commands": ["ls"]}},
        {"type": "shell_call_output", "call_id": "d", "output": [{"stdout": "a file " * 500, "stderr": ""}]},
    ]
    session = MemLensSession(kim, "t")
    asyncio.run(session.add_items(items))
    assert asyncio.run(session.get_items()) == items
    short = asyncio.run(MemLensSession(kim, "t", budget=200, policy="drop").get_items())
    assert len(json.dumps(short)) < 1200 and short[-1]["call_id"] == short[-2]["call_id"] == "d"


def test_a_conversation_saved_by_the_library_is_continued(server, kim):
    call = {"id": "a", "type": "function", "function": {"name": "weather", "arguments": "{}"}}
    said = [
        {"role": "assistant", "content": "Looking.", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "a", "content": "Warm"},
    ]
    kim.conversation("agents", key="t").extend([{"role": "user", "content": "Goa?", "name": "Kim"}, *said])
    talk(server, MemLensSession(kim, "t"), "Thanks")
    kinds = [item.get("type") or item["role"] for item in server.requests[-1]["input"]]
    assert kinds == ["user", "assistant", "function_call", "function_call_output", "user"]


def test_the_loop_runs_on_while_a_write_waits_for_the_database(kim):
    async def check():
        with closing(sqlite3.connect("memory.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            session = MemLensSession(kim, "t")
            writing = asyncio.create_task(session.add_items([{"role": "user", "content": "Hello"}]))
            await asyncio.sleep(0.05)
            assert not writing.done()
        await writing
        return await session.get_items()

    assert asyncio.run(check()) == [{"role": "user", "content": "Hello"}]


def test_mistakes_are_named(kim):
    for make, words in [
        (lambda: MemLensSession("kim", "t"), "store.user"),
        (lambda: MemLensSession(kim, 7), "key must be text"),
        (lambda: MemLensSession(kim, "t", buget=5), "no option 'buget'"),
        (lambda: MemLensSession(kim, "t", budget=-1), "whole number"),
        (lambda: asyncio.run(MemLensSession(kim, "t").add_items([{"role": "user", "content": "Hi"}, "x"])), "a role"),
    ]:
        with pytest.raises(InputError, match=words):
            make()
    assert kim.count_messages() == 0
