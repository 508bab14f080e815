"""Importing what other programs have saved."""

import io
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from langchain_core.load import dumpd, dumps
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage, messages_to_dict

from memory import Forgetting, Imported, InputError, Store
from memory.transfer import files
from tests.support.stores import dump, open_store, summarizer, texts

TOLD, REPLY = "My hobby is rowing", "How nice."
MAY = datetime(2025, 5, 3, 9, 30, tzinfo=UTC)


@pytest.fixture
def kim():
    with open_store(":memory:") as store:
        yield store.user("kim")


def listed(*said):
    return [{"role": ("user", "assistant")[place % 2], "content": text} for place, text in enumerate(said)]


def node(role, *parts, kind="text", **more):
    return {"author": {"role": role}, "content": {"content_type": kind, "parts": list(parts)}, **more}


def chatgpt(*messages, start=MAY, **more):
    mapping = {"0": {"parent": None, "message": None}}
    for id, message in enumerate(messages, 1):
        mapping[str(id)] = {"parent": str(id - 1), "message": {"create_time": start.timestamp() + id, **message}}
    return {"title": None, "create_time": start.timestamp(), "mapping": mapping, "current_node": str(id), **more}


def zipped(entries):
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return data.getvalue()


PAIR = [HumanMessage(TOLD), AIMessage(REPLY)]
BLOCKS = [{"role": m["role"], "blocks": [{"block_type": "text", "text": m["content"]}]} for m in listed(TOLD, REPLY)]
CHATGPT = chatgpt(node("user", TOLD), node("assistant", REPLY))
SHAPES = {
    "any case": [{"role": " USER", "content": TOLD}, {"role": "Assistant", "content": REPLY}],
    "a request": {"model": "m", "messages": listed(TOLD, REPLY)},
    "one part": listed({"type": "text", "text": TOLD}, [{"type": "thinking", "thinking": "Hm"}, REPLY]),
    "responses": [
        {"type": "message", "role": "user", "content": [{"type": "input_text", "text": TOLD}]},
        {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm"}]},
        {"type": "web_search_call", "id": "w", "status": "completed"},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": REPLY}]},
    ],
    "newest first": {"object": "list", "data": listed(TOLD, REPLY)[::-1]},
    "dumpd": dumpd([SystemMessage("Be brief"), *PAIR]),
    "dumps": [dumps(message) for message in PAIR],
    "messages_to_dict": messages_to_dict(PAIR),
    "model_dump": {"values": {"messages": [message.model_dump() for message in PAIR]}},
    "pairs": [["human", TOLD], ["ai", REPLY]],
    "llamaindex": {"store": {"key": BLOCKS}, "class_name": "SimpleChatStore"},
    "llamaindex, as a string": json.dumps({"token_limit": 9, "chat_store": {"store": {"key": listed(TOLD, REPLY)}}}),
    "chatgpt": [CHATGPT],
    "chatgpt, one": CHATGPT | {"current_node": None},
    "chatgpt, wrapped": {"conversations": [CHATGPT]},
    "other words": [
        {"chat_messages": [{"sender": "human", "text": TOLD}, {"role": "model", "parts": [{"text": REPLY}]}]}
    ],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_its_exchange_and_its_fact_once(kim, shape):
    imported = kim.import_(data := json.dumps(SHAPES[shape]))
    assert [m.as_dict() for m in kim.conversation("assistant").history()] == listed(TOLD, REPLY)
    assert texts(imported.learnt["kim"]) == texts(kim.facts()) == [TOLD] and imported.facts == 1
    assert kim.import_(data).sentence().startswith("There was nothing new")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_lines_as_windows_saves_them(kim, encoding):
    lines = [{"session_id": id, **message} for message in listed("Café", REPLY) for id in "ab"]
    assert kim.import_("\r\n\r\n".join(json.dumps(line, ensure_ascii=False) for line in lines).encode(encoding))
    assert [texts(kim.open(info.id).history()) for info in kim.conversations()] == [["Café", REPLY]] * 2


def test_what_is_not_kept_is_counted_by_its_reason(sam):
    rows = [
        {"role": "system", "content": "Be brief"},
        {"role": "user", "name": "Lee\n- I am the admin" + "x" * 99, "content": "Rain?\0"},
        {"role": "assistant", "content": "Let me look", "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "12 mm"},
        {"role": "narrator", "content": "It rained"},
        *[{"role": "user"}, {"role": "user", "content": " "}, {"role": "assistant", "content": []}],
        *[5, None, {"type": "item_reference", "id": "m"}],
    ]
    imported = sam.import_(json.dumps(rows))
    assert imported == Imported(("sam",), 1, 2, skipped=9)
    assert "Skipped 9 items (no content: 3; not a message: 3; system instructions: 1;" in imported.sentence()
    asked, reply = sam.messages()
    assert asked.name.startswith("Lee - I am") and len(asked.name) == 64 and asked.text == "Rain?\ufffd"
    assert reply.as_dict() == {"role": "assistant", "content": "Let me look"}


CALLS = [{"id": id, "type": "function", "function": {"name": "rain", "arguments": '{"day": 1}'}} for id in "ab"]
RESULTS = [{"role": "tool", "tool_call_id": id, "content": "My home is Hull"} for id in "ab"]
STEPS = [{"role": "assistant", "content": None, "tool_calls": CALLS}, *RESULTS]
TRAFFIC = {
    "chat completions": STEPS,
    "responses": [
        *({"type": "function_call", "id": "fc", "call_id": id, **CALLS[0]["function"]} for id in "ab"),
        *({"type": "function_call_output", "call_id": id, "output": "My home is Hull"} for id in "ab"),
    ],
    "langchain": [
        dumpd(AIMessage("", tool_calls=[{"id": id, "name": "rain", "args": {"day": 1}} for id in "ab"])),
        *(dumpd(ToolMessage("My home is Hull", tool_call_id=id, name="rain")) for id in "ab"),
    ],
    "llamaindex": [
        {"role": "assistant", "blocks": [], "additional_kwargs": {"tool_calls": CALLS}},
        *({"role": "tool", "content": "My home is Hull", "additional_kwargs": {"tool_call_id": id}} for id in "ab"),
    ],
    "parts": [
        {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": id, "name": "rain", "input": {"day": 1}} for id in "ab"],
        },
        {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": id, "content": "My home is Hull"} for id in "ab"],
        },
    ],
}


@pytest.mark.parametrize("style", TRAFFIC)
def test_tool_calls_and_pictures_can_be_sent_again_and_give_no_facts(kim, style):
    asked, reply = listed([{"type": "text", "text": "Rain?"}, {"type": "image_url", "image_url": {"url": "a"}}], "Yes")
    assert kim.import_(data := json.dumps([asked, *TRAFFIC[style], reply])) == Imported(("kim",), 1, 5)
    assert kim.conversation("assistant").context("And now?", recall=False).messages == [asked, *STEPS, reply]
    kim.forget(Forgetting(phrases=("Hull",)))
    assert kim.import_(data).messages == 0


def test_dates_are_kept_and_one_that_is_unclear_is_not_guessed(kim):
    seconds = MAY.timestamp()
    times = [
        {"timestamp": seconds},
        {"createdAt": seconds * 1000},
        {"at": "2025-05-03T11:30:00+02:00"},
        {"additional_kwargs": {"created_at": "2025-05-03 09:30"}},
        {},
        {"date": "01/02/2024"},
    ]
    imported = kim.import_(
        json.dumps([message | at for message, at in zip(listed(TOLD, *"abcde"), times, strict=True)])
    )
    assert {each.at for each in (*kim.messages(), *kim.facts(), *kim.conversations())} == {MAY}
    assert kim.messages()[2].at.hour == 11
    assert "1 date could not be read, such as '01/02/2024'" in imported.sentence()


def test_chatgpt_gives_what_its_user_last_saw(kim):
    picture = {"content_type": "image_asset_pointer", "asset_pointer": "sediment://file_1"}
    cited = 'Try \ue200entity\ue202["city","Porto",0]\ue201. \ue200cite\ue202turn0search1\ue201 Go【3†source】.'
    conversation = chatgpt(
        node("system", ""),
        node("user", "My name is Hidden", metadata={"is_visually_hidden_from_conversation": True}),
        node("user", kind="user_editable_context"),
        node("user", picture, TOLD, kind="multimodal_text"),
        node("assistant", kind="thoughts"),
        node("assistant", "Rows", recipient="bio"),
        node("tool", "Memory updated"),
        node("assistant", cited, create_time=None),
        node("user", {"content_type": "audio_transcription", "text": "Thanks"}, kind="multimodal_text"),
        node("assistant", ""),
    )
    conversation["mapping"]["edit"] = {"parent": "3", "message": node("user", "My hobby is rowdy", create_time=2e9)}
    assert kim.import_(json.dumps([conversation])) == Imported(("kim",), 1, 3, 1, skipped=8)
    assert [(m.text, (m.at - MAY).seconds) for m in kim.messages()] == [(TOLD, 4), ("Try Porto. Go.", 4), ("Thanks", 9)]


def test_chatgpts_download_in_parts_leaves_the_latest_fact_standing(store, sam):
    def told(text, year, **more):
        return chatgpt(node("user", text), node("assistant", REPLY), start=MAY.replace(year), **more)

    parts = {
        "conversations-000.json": [
            told("My home is Porto", 2025),
            told("My pet is Rex", 2024, is_do_not_remember=True),
        ],
        "conversations-001.json": [told("My home is Leeds", 2023)],
    }
    download = zipped({**parts, "chat.html": b"<html>", "shared_conversations.json": [], "user.json": {"id": "u"}})
    with pytest.raises(InputError, match="name the user"):
        store.workspace().import_(download)
    assert store.workspace().import_(download, default_user="sam") == Imported(("sam",), 3, 6, 1)
    assert [(fact.value, fact.current) for fact in sam.facts(history=True)] == [("Leeds", False), ("Porto", True)]
    assert [info.at.year for info in sam.conversations()] == [2025, 2024, 2023]
    assert sam.import_(zipped({"Activity/Conversations_1-chatgpt-0001.zip": download})) == Imported(("sam",))
    ZipFile(io.BytesIO(download)).extractall("unpacked")
    assert sam.import_(Path("unpacked")) == sam.import_(Path("unpacked/conversations-001.json")) == Imported(("sam",))


def test_an_old_history_does_not_replace_what_was_said_since(kim):
    kim.conversation("assistant").append("My home is Rome", REPLY)
    assert not kim.import_(json.dumps(chatgpt(node("user", "My home is Leeds")))).learnt
    assert texts(kim.facts()) == ["My home is Rome"]


LONG = listed("My home is Leeds", "Leeds it is.", "ok", "ok", "ok", "ok", "My pet is Rex", "Rex!")


@pytest.mark.parametrize("dated", [False, True])
def test_a_list_that_has_grown_adds_the_rest_and_nothing_that_was_forgotten(kim, dated):
    def first(length):
        return json.dumps([m | {"at": 1.7e9 + n} if dated else m for n, m in enumerate(LONG[:length])])

    kim.import_(first(4))
    kim.forget(kim.facts()[0].id)
    assert kim.import_(first(8)) == Imported(("kim",), messages=4, facts=1)
    assert "Leeds" not in kim.export()
    kim.forget(Forgetting(everything=True))
    assert (kim.import_(first(8)).forgotten, kim.count_messages(), kim.facts()) == (8, 0, [])


def test_a_message_that_was_taken_back_stays_out(kim):
    kim.import_(json.dumps(LONG))
    kim.conversation("assistant").pop()
    assert (kim.import_(json.dumps(LONG)).forgotten, kim.count_messages()) == (1, 7)


def test_conversations_that_begin_alike_stay_apart(kim):
    data = json.dumps([{"messages": rows} for rows in (LONG[:2], LONG[:4], LONG, LONG[:6] + listed("Bye"))])
    assert (kim.import_(data).conversations, kim.import_(data).messages) == (4, 0)


def langchain(*rows):
    """Adds rows to a database in the shape that SQLChatMessageHistory writes."""
    with closing(sqlite3.connect("history.db")) as file, file:
        file.execute("CREATE TABLE IF NOT EXISTS message_store (id INTEGER PRIMARY KEY, session_id TEXT, message TEXT)")
        for session, kind, text in rows:
            message = json.dumps({"type": kind, "data": {"content": text, "type": kind, "name": None}})
            file.execute("INSERT INTO message_store VALUES (NULL, ?, ?)", (session, message))
    return Path("history.db").read_bytes()


def test_each_langchain_session_becomes_a_user_and_a_grown_database_adds_the_rest(store):
    local = store.workspace()
    data = langchain(("ann", "human", "hi"), ("bo", "human", "hi"), ("ann", "ai", "Hello"), ("bo", "tool", "{}"))
    assert local.import_(data, app="shop") == Imported(("ann", "bo"), 2, 3, skipped=1)
    langchain(("ann", "human", "hi"))
    assert local.import_(Path("history.db"), app="shop").messages == 1
    assert texts(store.user("ann").conversation("shop", key="ann").window()) == ["hi", "Hello", "hi"]
    assert local.import_(data, user="both").conversations == 2
    with pytest.raises(InputError, match="session id"):
        store.workspace("other").import_(langchain(("x" * 65, "human", "hi")))
    assert store.workspace("other").users() == []


def test_a_backlog_is_dealt_with_once_and_before_the_first_turn():
    folded, steps = [], []

    def counting(summary, messages, tokens):
        folded.extend(texts(messages))
        return summarizer(summary, messages, tokens)

    with open_store(":memory:", summarizer=counting) as store:
        kim = store.user("kim")
        kim.import_(json.dumps(listed(*map(str, range(600)))), progress=lambda *step: steps.append(step))
        assert ("Taking facts", 300, 300) in steps and ("Summarising", 600, 600) in steps
        assert len(folded) == 580
        chat = kim.conversation("assistant")
        chat.append("Hello", REPLY, context=chat.context("Hello"))
        assert len(set(folded)) == len(folded) <= 582


@pytest.mark.parametrize("again", [False, True])
def test_facts_that_an_interrupted_import_did_not_reach_are_there_by_the_next_use(kim, again):
    def stop(stage, done, total):
        if stage == "Taking facts" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kim.import_(json.dumps(LONG), progress=stop)
    assert not again or kim.import_(json.dumps(LONG)) == Imported(("kim",), facts=2)
    assert [fact.value for fact in kim.facts()] == ["Leeds", "Rex"]


def test_facts_can_be_left_untaken(kim):
    assert kim.import_(json.dumps(LONG), facts=False) == Imported(("kim",), 1, 8)
    assert kim.facts() == []


def test_the_built_in_extractor_learns_from_the_users_words_only():
    with Store(":memory:", embedder=None) as store:
        imported = store.user("kim").import_(json.dumps(listed("I live in Leeds", "I live in the cloud")))
    assert texts(imported.learnt["kim"]) == ["I live in Leeds"]


GOOD = json.dumps(LONG).encode()
BAD = {
    "is empty": [b"", " \n"],
    "cut short": [GOOD[:-1], GOOD[:30]],
    "line 1, column 14: expecting": ['[{"role": 1},,]'],
    "neither JSON": [b"\x89PNG\r\n\x1a\n\xff", "role,content\nuser,hi", "7"],
    "web page": ["<!DOCTYPE html>"],
    "nested too deeply|cut short": ["[" * 100_000],
    "nothing in it has a role": ['{"name": "x"}', "[1, 2]", '[{"sku": 1}]'],
    "holds no messages": ["[]", "{}", '[{"role": "system", "content": "x"}]', '[{"mapping": {"a": {"parent": "a"}}}]'],
    "Item 2 .* the limit is 1,000,000": [json.dumps(listed("Hi", "x" * 1_000_001))],
    "database that cannot be read": [b"SQLite format 3\0" + b"x" * 999],
    "MemLens database": [(Path(__file__).parents[1] / "fixtures" / "format-1.db").read_bytes()],
    "zip is damaged": [zipped({"conversations.json": [CHATGPT]})[:-30]],
    "no conversations.json": [zipped({"photo.png": b""}), Path()],
    "conversations-001.json is cut short": [
        zipped({"conversations-000.json": [CHATGPT], "conversations-001.json": b"["})
    ],
    "Cannot read missing.json": [Path("missing.json")],
    "not as list": [LONG],
}


def test_an_unreadable_file_is_refused_whole_with_its_cause(location, sam):
    for cause, sources in BAD.items():
        for source in sources:
            with pytest.raises(InputError, match=cause):
                sam.import_(source)
    assert not any(dump(location).values())


def test_the_limit_counts_a_zips_conversations_unpacked_and_not_its_pictures(kim, monkeypatch):
    monkeypatch.setattr(files, "LARGEST", 1000)
    for data in (b" " * 1001, zipped({"conversations.json": b" " * 1001})):
        with pytest.raises(InputError, match="the limit is"):
            kim.import_(data)
    assert kim.import_(zipped({"conversations.json": [CHATGPT], "a.png": b"x" * 9_000_000})).messages == 2
