import asyncio
import gc
import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, PIIMiddleware
from langchain_core.messages import AIMessage, ChatMessage, FunctionMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnableLambda
from langchain_core.runnables.history import RunnableWithMessageHistory
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command
from openai import BadRequestError
from sqlalchemy import create_engine

from memory import Forgetting, InputError
from memory.adapters.langchain import MemLensHistory, MemLensMiddleware
from tests.support.openai_server import KEY, calls, error
from tests.support.stores import dump, open_store, texts

pytestmark = pytest.mark.filterwarnings("ignore::langchain_core._api.LangChainDeprecationWarning")

PICTURE = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "iVBO" * 500}}
TWO_CALLS = calls(("weather", {"place": "Pune"}), ("weather", {"place": "Goa"}))
THREAD = {"configurable": {"thread_id": "t"}}
SESSION = {"configurable": {"session_id": "kim"}}


def weather(place: str) -> str:
    """The weather now."""
    return f"It is warm in {place}. " + "The wind is light. " * 10


def model_on(server, responses=False):
    return ChatOpenAI(model="local", api_key=KEY, base_url=server.url, max_retries=0, use_responses_api=responses)


def agent_on(server, *middleware, responses=False, **more):
    return create_agent(
        model_on(server, responses), [weather], system_prompt="Be brief.", middleware=middleware, **more
    )


def say(agent, *messages, config=THREAD, **more):
    for content in messages:
        result = agent.invoke({"messages": [{"role": "user", "content": content}]}, config, **more)
    return result


def sent(server):
    return json.dumps(server.requests[-1])


def history(user, key="t"):
    return user.conversation("langchain", key=key).history()


def asked(messages):
    return [message.text for message in messages if message.role == "user"]


async def astream(agent, given):
    return [chunk async for chunk in agent.astream(given, THREAD, stream_mode="messages")]


@pytest.mark.parametrize("checkpointer", [False, True])
@pytest.mark.parametrize("responses", [False, True])
def test_the_model_is_sent_what_it_would_be_without_memlens_after_a_restart(server, checkpointer, responses):
    turns = "Pune or Goa?", [{"type": "text", "text": "What is this?"}, PICTURE], "Thanks"
    server.script = [TWO_CALLS, "Both are warm.", "A cat."]
    for turn in turns:
        with open_store("memory.db") as store, SqliteSaver.from_conn_string("graph.db") as saver:
            memory = MemLensMiddleware(store.user("kim"))
            result = say(
                agent_on(server, memory, responses=responses, checkpointer=saver if checkpointer else None), turn
            )
            saved, chat = history(store.user("kim")), store.user("kim").conversation("langchain", key="t")
            receipts = chat.receipts()
    assert asked(saved) == ["Pune or Goa?", "What is this?", "Thanks"] and len(saved) == 9 and len(receipts) == 3
    assert result.keys() == {"messages"}
    assert all(sent(server).count(text) == 1 for text in ("warm in Goa", "A cat.", PICTURE["image_url"]["url"]))
    assert ("sealed" in sent(server)) == responses
    if checkpointer:
        ours = server.requests[-1]
        agent_on(server, responses=responses).invoke({"messages": result["messages"][:-1]})
        assert server.requests[-1] == ours


def test_streaming_and_async(server, kim):
    server.script = [TWO_CALLS, "Both are warm."]
    agent = agent_on(server, MemLensMiddleware(kim))
    chunks = asyncio.run(astream(agent, {"messages": "Pune or Goa?"}))
    assert "".join(chunk.text for chunk, about in chunks if about["langgraph_node"] == "model") == "Both are warm."
    list(agent.stream({"messages": "Thanks"}, THREAD, stream_mode="messages"))
    assert [message.role for message in history(kim)] == [
        "user",
        "assistant",
        "tool",
        "tool",
        "assistant",
        "user",
        "assistant",
    ]
    assert "warm in Goa" in sent(server) and len(kim.conversation("langchain", key="t").receipts()) == 2


def test_budget_summary_and_recall(server, kim):
    agent = agent_on(server, MemLensMiddleware(kim, budget=200, exchanges=2), checkpointer=InMemorySaver())
    say(agent, "My home is Leeds", *(f"Tell me about topic {n}" for n in range(5)), "Where is my home?")
    system, *rest = server.requests[-1]["messages"]
    assert system["content"].startswith("Be brief.\n\nEarlier in this") and "- My home is Leeds" in system["content"]
    assert len(rest) == 5 and 0 < kim.conversation("langchain", key="t").receipts()[-1].tokens <= 200


@pytest.mark.parametrize("responses", [False, True])
def test_the_server_accepts_the_prompt_at_every_budget(server, kim, responses):
    for budget in (0, 5, 20, 40, 90, 130, 170, 250):
        server.script = [TWO_CALLS, calls(("weather", {"place": "Leh"})), "All are warm."]
        agent = agent_on(server, MemLensMiddleware(kim, budget=budget, policy="drop"), responses=responses)
        assert say(agent, "Pune or Goa?")["messages"][-1].text == "All are warm."
        assert "warm in Leh. " + "The wind is light. " * 10 in sent(server)  # the running turn is never cut


def test_a_call_with_broken_arguments_does_not_spoil_later_turns(server, kim):
    server.script = [calls(("weather", "{broken"))]
    agent = agent_on(server, MemLensMiddleware(kim))
    assert say(agent, "Goa?", "Hello", "Thanks")["messages"][-1].text == "Noted."


@pytest.mark.parametrize("what", [Forgetting(phrases=["Harrogate"]), Forgetting(everything=True)])
@pytest.mark.parametrize("responses", [False, True])
def test_a_checkpointer_does_not_bring_back_what_was_forgotten(server, kim, what, responses):
    server.script = [calls(("weather", {"place": "Harrogate"})), "Harrogate is warm."]
    agent = agent_on(server, MemLensMiddleware(kim), responses=responses, checkpointer=InMemorySaver())
    say(agent, "My home is Harrogate")
    kim.forget(what)
    say(agent, "Hello")
    assert "Harrogate" not in sent(server) + str(dump("memory.db")) and "sealed" not in sent(server)


def test_a_caller_who_passes_the_history_again_has_it_saved_once(server, kim):
    agent, own = agent_on(server, MemLensMiddleware(kim)), [{"role": "system", "content": "Use metres."}]
    for text in ("One", "Two", "Two"):
        own.append({"role": "user", "content": text})
        own.append({"role": "assistant", "content": agent.invoke({"messages": own})["messages"][-1].text})
    assert texts(history(kim, "default")) == ["One", "Noted.", "Two", "Noted.", "Two", "Noted."]
    assert server.requests[-1]["messages"][1:] == own[:-1]


def test_a_thread_from_before_memlens_is_taken_in(server, kim):
    saver = InMemorySaver()
    say(agent_on(server, checkpointer=saver), "My home is Leeds")
    say(agent_on(server, MemLensMiddleware(kim), checkpointer=saver), "Hello", "Thanks")
    assert asked(history(kim)) == ["My home is Leeds", "Hello", "Thanks"] and texts(kim.facts()) == ["My home is Leeds"]


def test_one_agent_serves_many_users(server, store):
    @dataclass
    class Who:
        id: str

    memory = MemLensMiddleware(lambda runtime: store.user(runtime.context.id))
    agent = agent_on(server, memory, context_schema=Who)
    say(agent, "My home is Leeds", context=Who("kim"))
    for id in ("kim", "sam"):
        say(agent, "Where is my home?", config={"configurable": {"thread_id": 7}}, context=Who(id))
        assert ("Leeds" in sent(server)) == (id == "kim")


def test_what_other_middleware_changed_is_what_is_saved(server, kim):
    server.script = [calls(("weather", {"place": "Pune"})), "Warm."]
    others = PIIMiddleware("email"), HumanInTheLoopMiddleware({"weather": True})
    agent = agent_on(server, MemLensMiddleware(kim), *others, checkpointer=InMemorySaver())
    assert "__interrupt__" in say(agent, "Mail the weather to kim@example.org")
    agent.invoke(Command(resume={"decisions": [{"type": "approve"}]}), THREAD)
    assert [message.role for message in history(kim)] == ["user", "assistant", "tool", "assistant"]
    assert "example.org" not in str(dump("memory.db")) and len(kim.conversation("langchain", key="t").receipts()) == 1


def test_a_failed_run_saves_nothing_and_keeps_no_prompt(server, kim):
    server.script, memory = [error(400)], MemLensMiddleware(kim)
    with pytest.raises(BadRequestError):
        say(agent_on(server, memory), "Hello")
    gc.collect()
    assert history(kim) == [] and memory._sent == {}


def test_the_history_gives_back_every_kind_of_message_after_a_restart():
    usage = {"input_tokens": 4417, "output_tokens": 2, "total_tokens": 4419}
    broken = {"name": "weather", "args": "{oops", "id": "b", "error": None, "type": "invalid_tool_call"}
    messages = [
        SystemMessage("Be brief."),
        HumanMessage([{"type": "text", "text": "My name is Kim"}, PICTURE], id="1", name="Kim"),
        AIMessage(
            "", tool_calls=[{"name": "weather", "args": {"place": "Pü"}, "id": "a"}], invalid_tool_calls=[broken]
        ),
        ToolMessage("Warm", tool_call_id="a", artifact={"celsius": 0}),
        ToolMessage("", tool_call_id="b", status="error"),
        AIMessage("It is warm.", usage_metadata=usage, response_metadata={"model_name": "local"}),
        ChatMessage("Too short.", role="critic"),
        FunctionMessage("12:00", name="clock"),
    ]
    with open_store("memory.db") as store:
        MemLensHistory("kim", store).add_messages(messages)
    with open_store("memory.db") as store:
        saved = MemLensHistory("kim", store)
        assert saved.messages == asyncio.run(saved.aget_messages()) == messages
        store.user("kim").forget(Forgetting(phrases=["4417"]))
        assert len(saved.messages) == len(messages)
        saved.clear()
        assert saved.messages == [] == store.user("kim").facts()


@pytest.mark.parametrize("placeholder", [False, True])
def test_the_history_in_a_chain(server, store, placeholder):
    prompt = ChatPromptTemplate([("system", "Be brief."), ("placeholder", "{history}"), ("human", "{input}")])
    keys = {"input_messages_key": "input", "history_messages_key": "history"} if placeholder else {}
    inner = prompt | model_on(server) if placeholder else model_on(server)
    chain = RunnableWithMessageHistory(inner, lambda id: MemLensHistory(id, store, budget=200, exchanges=1), **keys)
    said = ["My home is Leeds", "One", "Two", "Where do I live?"]
    given = [{"input": text} if placeholder else text for text in said]
    chain.invoke(given[0], SESSION)
    list(chain.stream(given[1], SESSION))
    asyncio.run(chain.ainvoke(given[2], SESSION))
    chain.invoke(given[3], SESSION)
    chat = MemLensHistory("kim", store).chat
    assert texts(chat.history()) == [text for each in said for text in (each, "Noted.")]
    assert "- My home is Leeds" in sent(server) and "Earlier in this" in sent(server) and len(chat.receipts()) == 4


def test_a_fact_that_arrives_during_a_chain_does_not_cost_the_users_message(store, kim):
    inner = RunnableLambda(lambda messages: kim.remember("My home is Leeds") and "Noted.")
    RunnableWithMessageHistory(inner, lambda id: MemLensHistory(id, store)).invoke("Hello", SESSION)
    assert texts(history(kim, "kim")) == ["Hello", "Noted."]


def test_what_is_forgotten_during_a_chain_is_not_saved_again(store, kim):
    MemLensHistory("kim", store).add_messages([HumanMessage("My home is Leeds"), AIMessage("Leeds it is.")])
    inner = RunnableLambda(lambda messages: kim.forget(Forgetting(everything=True)) and "Done.")
    RunnableWithMessageHistory(inner, lambda id: MemLensHistory(id, store)).invoke("Forget me", SESSION)
    assert texts(history(kim, "kim")) == ["Forget me", "Done."]


def test_the_history_recalls_for_a_question_that_is_given_or_saved(store):
    MemLensHistory("monday", store, user="kim").add_user_message("The gearbox invoice came to 4417 pounds")
    friday, question = MemLensHistory("friday", store, user="kim"), "How much was the gearbox invoice?"
    assert friday.messages == [] and "4417" in friday.recall(question)[0].text
    friday.add_user_message(question)
    assert "4417" in friday.messages[0].text and friday.messages[1].text == question
    assert MemLensHistory("friday", store).recall(question) == []


def test_the_history_takes_sqlchatmessagehistorys_arguments(tmp_path):
    MemLensHistory(session_id="kim", connection="sqlite:///chat.db").add_ai_message("Hello")
    for same in (
        {"connection_string": f"sqlite:///{tmp_path}/chat.db"},
        {"connection": create_engine("sqlite:///chat.db")},
    ):
        assert MemLensHistory("kim", **same).messages == [AIMessage("Hello")]
    with pytest.raises(InputError, match=r"store\.user"):
        MemLensMiddleware("kim")


def test_langchains_own_database_is_carried_over_by_an_import(store, tmp_path):
    with closing(sqlite3.connect("old.db")) as old, old:
        old.execute("CREATE TABLE message_store (id INTEGER PRIMARY KEY, session_id TEXT, message TEXT)")
        old.execute("INSERT INTO message_store VALUES (1, 'kim', ?)", ['{"type": "human", "data": {"content": "Hi"}}'])
    store.workspace().import_((tmp_path / "old.db").read_bytes(), app="langchain")
    assert MemLensHistory("kim", store).messages == [HumanMessage("Hi")]
