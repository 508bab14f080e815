"""What an agent needs: its own keys, tool calls, and taking a message back."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessage

from memory import Forgetting, InputError, Reason
from tests.support.stores import dump, open_store, texts


def user(text):
    return {"role": "user", "content": text}


def reply(text):
    return {"role": "assistant", "content": text}


def calls(*ids, **arguments):
    function = {"name": "weather", "arguments": json.dumps(arguments)}
    return {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": id, "type": "function", "function": function} for id in ids],
    }


def result(id, text):
    return {"role": "tool", "tool_call_id": id, "content": text}


PICTURE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
TURN = [
    {"role": "system", "content": "Be brief. My name is Robot"},
    {"role": "user", "name": "sam", "content": [{"type": "text", "text": "My home is Malmö"}, PICTURE]},
    calls("a", "b", city="Malmö"),
    result("a", '{"city": "Malmö", "celsius": 12, "note": "My hobby is rain"}'),
    result("b", [{"type": "text", "text": "windy"}]),
    {"role": "assistant", "content": "It is 12° in Malmö.", "refusal": None, "metadata": {"cost": 0.1, "tags": []}},
]


def test_a_key_names_one_conversation_exactly(store, sam):
    keys = ["t-7", "T-7", "t-7 ", "t_7", "%", "ü"]
    ids = [sam.conversation("a", key=key).id for key in keys]
    others = [sam.conversation("b", key="t-7").id, store.user("kim").conversation("a", key="t-7").id]
    assert len({*ids, *others} - {None}) == 8
    sam.new_conversation("a")
    assert [sam.conversation("a", key=key).id for key in keys] == ids
    assert [sam.open(id).key for id in ids] == keys


def test_threads_that_ask_for_one_key_get_one_conversation(sam):
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(lambda _: sam.conversation("a", key="new").id, range(12)))) == 1


def test_an_id_stays_valid_while_its_conversation_is_empty(sam):
    first = sam.new_conversation("a").id
    sam.new_conversation("a").append("Hello", "Hi")
    assert sam.open(first).append("Back", "Yes").message.conversation_id == first


def test_a_key_starts_afresh_after_an_erase(sam):
    chat, other = sam.conversation("a", key="k"), sam.conversation("a", key="k")
    chat.append("one", "1")
    chat.erase()
    chat.append("two", "2")
    assert (texts(other.history()), other.id) == (["two", "2"], chat.id)


def test_messages_come_back_as_given_and_only_the_users_words_make_facts(location, chat):
    saved = chat.extend(TURN)
    assert texts(saved.facts) == ["My home is Malmö"]
    with open_store(location) as other:
        again = other.user("sam").conversation("assistant")
        assert again.context("next", recall=False).messages == TURN
        assert [message.as_dict() for message in again.history()] == TURN


@pytest.mark.parametrize(
    "message", [reply(""), reply(None), {"role": "assistant"}, user([]), user("  "), {**reply("x"), "tool_calls": None}]
)
def test_an_empty_message_comes_back_as_given(message):
    with open_store(":memory:") as store:
        chat = store.user("sam").conversation("a")
        chat.extend([message])
        assert chat.context("next").messages == [message]


def test_the_sdks_own_message_is_taken(chat):
    chat.extend([user("Hi"), ChatCompletionMessage(**calls("a")), result("a", "ok")])
    assert chat.context("next").messages[1] == calls("a")


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("hello", "dictionary"),
        ({"content": "x"}, "role"),
        (user(5), "content"),
        ({"role": "tool", "content": "x"}, "tool_call_id"),
        ({"role": "assistant", "tool_calls": [{}]}, "tool_calls"),
        ({**reply("x"), "metadata": object()}, "JSON"),
    ],
)
def test_one_bad_message_refuses_them_all(bad, cause):
    with open_store(":memory:") as store:
        with pytest.raises(InputError, match=cause):
            store.user("sam").conversation("a").extend([user("fine"), bad])
        assert store.users() == []


def test_rows_are_readable_in_a_sql_shell():
    with open_store("memory.db") as store:
        store.user("sam").conversation("a").extend(TURN)
    with closing(sqlite3.connect("memory.db")) as shell:
        rows = shell.execute(
            "SELECT text, json_extract(extra, '$.tool_calls[0].function.name') FROM messages"
        ).fetchall()
    assert (rows[1], rows[2], rows[4]) == (("My home is Malmö", None), ("", "weather"), ("windy", None))


@pytest.fixture(scope="module")
def agent():
    with open_store(":memory:") as store:
        chats = []
        for last in (reply("done"), calls("z"), result("nobody's", "late")):
            chats.append(store.user("sam").new_conversation("a"))
            for n in range(6):
                steps = [calls("a", "b", n=n), result("b", "rain " * 10 ** (n % 3)), result("a", "sun"), calls("a")]
                chats[-1].extend([user(f"weather {n}?"), *steps, *[result("a", "x " * 90)] * (n != 3), reply("so")])
            chats[-1].extend([user("and now?"), calls("c"), result("c", "hail " * 200), last])
        yield chats


@given(
    which=st.integers(0, 2),
    budget=st.integers(0, 120) | st.integers(0, 1500),
    exchanges=st.integers(0, 8),
    old_tools=st.booleans(),
    policy=st.sampled_from(["drop", "summarize", lambda said, _: said[::2], lambda said, _: said[-3:][::-1]]),
)
def test_at_no_budget_is_a_call_parted_from_its_results(agent, which, budget, exchanges, old_tools, policy):
    context = agent[which].context("weather", budget, exchanges=exchanges, old_tools=old_tools, policy=policy)
    waiting = set()
    for message in context.messages:
        if message["role"] == "tool":
            waiting.remove(message["tool_call_id"])
        else:
            assert not waiting
            waiting = {call["id"] for call in message.get("tool_calls", ())}
    assert not waiting
    assert context.tokens <= budget


def test_a_call_may_wait_for_its_result_until_the_user_speaks_again(chat):
    chat.extend([user("Weather?"), calls("a")])
    assert chat.context("Weather?").messages == [user("Weather?"), calls("a")]
    context = chat.context("Never mind")
    assert (context.messages, context.receipt[-1].reason) == ([user("Weather?")], Reason.UNPAIRED)


def test_old_tool_traffic_can_be_left_out_with_a_reason_of_its_own(chat):
    chat.extend([user("Weather?"), calls("a"), result("a", "barometer 1013"), reply("Fair.")])
    latest = [user("And tomorrow?"), calls("b"), result("b", "rain"), reply("Wet.")]
    chat.extend(latest)
    chat.configure(old_tools=False)
    context = chat.context("What was the barometer?")
    assert context.messages == [user("Weather?"), reply("Fair."), *latest]
    assert {line.reason for line in context.receipt if not line.included} <= {Reason.OLD_TOOLS, Reason.LOW_SCORE}
    assert [line.reason for line in context.receipt if line.score is None][1:3] == [Reason.OLD_TOOLS] * 2
    assert len(chat.context("next", old_tools=True).window) == 8


def test_forgetting_reaches_parts_arguments_and_results_and_leaves_them_fit_to_send(location, sam, chat):
    sam.forget(chat.extend(TURN).facts[0].id)
    assert "Malm" not in str(dump(location))
    _, asked, call, answer, _, last = chat.context("next").messages
    assert asked["content"] == [{"type": "text", "text": "My home is [forgotten]"}, PICTURE]
    assert json.loads(call["tool_calls"][0]["function"]["arguments"]) == {"city": "[forgotten]"}
    assert (json.loads(answer["content"])["celsius"], last["metadata"]) == (12, TURN[-1]["metadata"])


def test_a_number_in_a_call_goes_by_its_key(sam, chat):
    saved = chat.extend([user("My age is 16"), calls("a", age=16, ram_gb=16), result("a", "data: you are 16")])
    sam.forget(saved.facts[0].id)
    assert [message.as_dict() for message in chat.history()[1:]] == [
        calls("a", age="[forgotten]", ram_gb=16),
        result("a", "data: you are [forgotten]"),
    ]


def test_in_the_middle_of_a_turn_recall_goes_by_the_unanswered_message(sam, chat):
    sam.remember("My locker is 42")
    for message in (user("Which is my locker?"), calls("a"), result("a", "ok")):
        chat.extend([message])
        assert (texts(chat.context().facts), chat.context().messages[-1]) == (["My locker is 42"], message)


def test_a_call_that_is_forgotten_whole_keeps_its_results(sam, chat):
    saved = chat.extend(TURN)
    sam.forget(Forgetting(message_ids=[message.id for message in saved.messages]))
    sent = chat.context("next").messages
    assert ([call["id"] for call in sent[2]["tool_calls"]], sent[3]) == (["a", "b"], result("a", "[forgotten]"))
    assert "Malm" not in sam.export()


def test_checkpoints_and_exports_cover_tool_traffic(store, sam):
    chat = sam.conversation("a", key="k")
    chat.extend(TURN)
    chat.checkpoint("here")
    chat.append("later", "x")
    assert sam.resume("here").context("next", recall=False).messages == TURN
    store.user("copy").import_(sam.export())
    assert [message.as_dict() for message in store.user("copy").conversation("a", key="k").history()[:6]] == TURN


def test_pop_takes_a_message_back_with_its_facts_and_its_place_in_the_summary(location, sam, chat):
    assert chat.pop() is None
    chat.configure(exchanges=1)
    chat.append("My home is Leeds", "1")
    chat.append("My home is Porto", "2")
    chat.extend([user("three")])
    assert "Porto" in chat.summary().text
    assert [chat.pop().text for _ in range(3)] == ["three", "2", "My home is Porto"]
    assert texts(sam.facts()) == ["My home is Leeds"]
    assert "Porto" not in str([dump(location), chat.context("home"), sam.rank("Porto").hits])
    assert (chat.glance().length, texts(chat.history())) == (2, ["My home is Leeds", "1"])


def test_pop_in_a_fork_leaves_the_parent_whole_and_the_parent_cannot_take_from_the_fork(sam, chat):
    chat.append("one", "1")
    chat.checkpoint("here")
    chat.extend([user("two")])
    fork = sam.resume("here")
    assert chat.pop().text == "two"
    with pytest.raises(InputError, match="fork"):
        chat.pop()
    assert fork.pop().text == "1"
    assert (texts(fork.history()), texts(chat.history())) == (["one"], ["one", "1"])
