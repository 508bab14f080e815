"""Export, and import of our own files."""

import json
import random
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import get_args

import pytest

from memory import Forgetting, Imported, InputError
from memory.schema import metadata
from memory.transfer import exporting
from memory.transfer.format import Export
from tests.support.stores import dump, open_store, texts

EXPORT = (Path(__file__).parents[1] / "fixtures" / "format-1.json").read_text(encoding="utf-8")


def story(user):
    """All that can be seen of a user, without the ids."""
    chats = [user.open(info.id) for info in user.conversations()]
    return (
        [(m.role, m.text, m.at, m.name) for m in user.messages()],
        [(f.text, f.at, f.current, f.source_id and user.message(f.source_id).text) for f in user.facts(history=True)],
        [(chat.app, chat.options, chat.context("home", pin=lambda fact: True).messages) for chat in chats],
        [(c.name, c.at, user.resume(c.name).context("home", pin=lambda f: True).messages) for c in user.checkpoints()],
    )


def test_an_export_arrives_whole_in_another_store_and_twice_adds_nothing(location, store):
    store.user("kim").conversation("shop").append("My home is York", "so that the ids differ")
    with open_store(":memory:") as origin:
        origin.workspace().import_(EXPORT)
        data = origin.user("Noor").export().encode()
        assert store.workspace().import_(data) == Imported(("Noor",), 3, 11, 3, 1)
        before = dump(location) | {"workspaces": None, "users": None}
        assert store.user("Noor").import_(data).sentence() == "There was nothing new to import for Noor."
        assert dump(location) | {"workspaces": None, "users": None} == before
        assert story(store.user("Noor")) == story(origin.user("Noor"))


def test_a_later_export_adds_only_what_is_new(store, sam, chat):
    copy = store.user("copy")
    chat.append("My home is Leeds", "1")
    copy.import_(sam.export())
    chat.append("My home is Porto", "2")
    chat.checkpoint("moved")
    assert copy.import_(sam.export()).sentence() == "Imported for copy: 2 messages, 1 fact, 1 checkpoint."
    assert story(copy) == story(sam)


def test_where_the_file_and_the_store_disagree_the_later_fact_holds(sam, chat):
    chat.append("My home is Rome. My hobby is chess", "Noted")
    chat.checkpoint("Before the move")
    sam.import_(EXPORT)
    assert sorted(fact.value for fact in sam.facts()) == ["Rome", "chess"]
    assert [point.name for point in sam.checkpoints()] == ["Before the move", "before the move (2)"]
    assert sam.import_(EXPORT) == sam.import_(sam.export()) == Imported(("sam",))


def test_importing_an_old_export_again_does_not_undo_forgetting(sam):
    sam.import_(EXPORT)
    sam.forget(Forgetting(phrases=("Porto",)))
    assert sam.import_(EXPORT) == Imported(("sam",))
    assert "Porto" not in sam.export()


def test_a_later_exports_summary_does_not_undo_forgetting(store, sam, chat):
    chat.configure(exchanges=1)
    chat.append("My home is Porto", "1")
    copy = store.user("copy")
    copy.import_(sam.export())
    copy.forget(Forgetting(phrases=("Porto",)))
    chat.append("Something else", "2", summarizer=lambda *_: "Lives in Porto")
    assert "Porto" in chat.summary().text
    copy.import_(sam.export())
    assert "Porto" not in copy.export()


CALL = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": '{"city": "Leeds"}'}}
AGENT = [
    {"role": "developer", "content": "Be brief"},
    {"role": "user", "content": [{"type": "text", "text": "Rain?"}, {"type": "image_url", "image_url": {"url": "a"}}]},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "12 mm"},
    {"role": "assistant", "content": "Yes", "name": "bot", "metadata": {"run": 7}},
]


def say(chat, text, **options):
    return chat.append(text, "Noted.", context=chat.context(text), **options)


def test_an_agents_memory_comes_back_as_it_was(store, sam):
    store.user("kim").conversation("shop").append("My home is York", "so that the ids differ")
    agent = sam.conversation("agent", key="thread-7")
    agent.configure(exchanges=2, old_tools=False)
    say(agent, "My home is Leeds", at=datetime(2025, 5, 3, 23, tzinfo=timezone(timedelta(hours=-7))))
    for text in ("My hobby is chess", "My pet is Rex", "Which home is mine?"):
        say(agent, text)
    agent.extend(AGENT, context=agent.context("Rain?"))
    sam.forget(Forgetting(phrases=("Rex",)))
    sam.new_conversation("shop", source="tents.csv").checkpoint("empty")

    copy = store.workspace("other").user("sam")
    copy.import_(sam.export())
    assert copy.export() == sam.export()
    twin = copy.conversation("agent", key="thread-7")
    assert [message.as_dict() for message in twin.history()[-5:]] == AGENT
    assert twin.history()[0].at.isoformat() == copy.facts()[0].at.isoformat() == "2025-05-03T23:00:00-07:00"
    lines = [[[(it.text, it.reason, it.score) for it in r] for r in chat.receipts()] for chat in (agent, twin)]
    assert lines[0] == lines[1] and len(lines[0]) == 5
    assert store.workspace("other").size() > 0 and copy.conversation("shop").source == "tents.csv"


def test_the_format_has_every_column_of_a_users_tables():
    owned = {name for name, table in metadata.tables.items() if "user_id" in table.c}
    assert owned - {"vectors"} == set(exporting.TABLES)
    for name in exporting.TABLES:
        (row,) = get_args(Export.model_fields[name].annotation)
        assert {"id", *row.model_fields, *exporting.DERIVED} >= set(metadata.tables[name].c.keys())


LOSSES = {
    "a fact with a message": lambda user, chat: user.forget(user.facts()[0].id),
    "a fact with none": lambda user, chat: user.forget(user.facts()[1].id),
    "a phrase": lambda user, chat: user.forget(Forgetting(phrases=("Nothing much",))),
    "a whole message": lambda user, chat: user.forget(Forgetting(message_ids=(chat.history()[2].id,))),
    "the last messages": lambda user, chat: [chat.pop() for _ in range(4)],
    "a conversation": lambda user, chat: chat.erase(),
    "a conversation and its facts": lambda user, chat: chat.erase(facts=True),
    "everything": lambda user, chat: user.forget(Forgetting(everything=True)),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_an_older_export_brings_nothing_back_here_or_after_a_move(loss):
    with open_store(":memory:") as store:
        sam, moved = store.user("sam"), store.workspace("other").user("sam")
        chat = sam.conversation("assistant")
        chat.configure(exchanges=1)
        say(chat, "My home is Leeds")
        sam.remember("My pet is Rex")
        say(chat, "Nothing much")
        chat.checkpoint("then")
        older = sam.export()
        LOSSES[loss](sam, chat)
        moved.import_(now := sam.export())
        assert now != older
        for user in (sam, moved):
            assert user.import_(older) == Imported(("sam",))
            assert user.export() == now


def test_what_stays_out_is_told_and_an_erased_user_can_be_restored(sam, chat):
    chat.append("My home is Leeds", "Noted.")
    backup = sam.export()
    sam.forget(Forgetting(everything=True))
    assert "forgotten or cleared here: 3 of its" in sam.import_(backup).sentence()
    sam.erase()
    assert texts(sam.import_(backup).learnt["sam"]) == ["My home is Leeds"]


def test_a_new_message_that_repeats_a_forgotten_fact_arrives_blanked(store, sam, chat):
    sam.remember("My home is Porto")
    copy = store.user("copy")
    copy.import_(sam.export())
    copy.forget(copy.facts()[0].id)
    chat.append("Where do I live?", "You live in Porto.")
    assert copy.import_(sam.export()).messages == 2
    assert "Porto" not in copy.export()


def test_a_key_goes_to_the_import_only_if_nothing_was_said_under_it(store, sam):
    for key in ("used", "empty"):
        sam.conversation("agent", key=key).append(f"From the file, {key}", "Noted.")
    kim = store.user("kim")
    used, empty = (kim.conversation("agent", key=key) for key in ("used", "empty"))
    used.append("From here", "Noted.")
    assert "'used' is in use here" in kim.import_(sam.export()).sentence()
    assert (used.history()[0].text, empty.history()[0].text) == ("From here", "From the file, empty")
    assert kim.count_messages() == 6


@pytest.mark.parametrize("seed", range(5))
def test_any_life_round_trips_and_none_of_its_earlier_exports_changes_it(seed):
    chance = random.Random(seed)
    with open_store(":memory:") as store:
        sam, exports = store.user("sam"), []
        sam.conversation("a").configure(exchanges=1)
        moves = [
            *[lambda: say(chat, f"My {chance.choice(['home', 'pet'])} is N{step}x")] * 4,
            lambda: chat.extend(AGENT),
            lambda: sam.remember(f"My hobby is N{step}x"),
            lambda: sam.edit_fact(chance.choice(sam.facts()).id, f"My name is N{step}x"),
            lambda: sam.forget(chance.choice(sam.facts()).id),
            lambda: chat.pop(),
            lambda: chat.erase(facts=chance.random() < 0.5),
            lambda: sam.new_conversation("a").configure(exchanges=1),
            *[lambda: chat.checkpoint(f"c{step}"), lambda: sam.resume(chance.choice(sam.checkpoints()).name)] * 2,
        ]
        for step in range(30):  # noqa: B007
            chat = sam.conversation("a")
            with suppress(IndexError, InputError):  # there is none to choose, or a fork shares the last message
                chance.choice(moves)()
            exports.append(sam.export())
        copy = store.workspace("other").user("sam")
        copy.import_(exports[-1])
        assert copy.export() == exports[-1]
        for older in exports[::3]:
            sam.import_(older)
            assert sam.export() == exports[-1]
        assert story(copy) == story(sam)


def changed(change):
    file = json.loads(EXPORT)
    change(file)
    return json.dumps(file)


def with_receipt(**run):
    lines = [{"kind": "message", "reason": "CUT", "included": True, "ids": [1], "tokens": [1], **run}]
    row = {"budget": 9, "tokens": 9, "lines": lines}
    return changed(lambda file: file.update(receipts=[{"message_id": file["messages"][0]["id"], **row}]))


BAD = {
    "newer release": changed(lambda file: file.update(version=3)),
    "at messages.3.role": changed(lambda file: file["messages"][3].update(role="narrator")),
    "must name its call": changed(lambda file: file["messages"][3].update(role="tool")),
    "two roles": changed(lambda file: file["messages"][3].update(extra={"role": "system"})),
    "tool_calls must be a list": changed(lambda file: file["messages"][3].update(extra={"tool_calls": 5})),
    "at facts.0.text": changed(lambda file: file["facts"][0].update(text=None)),
    "conversation 99 is missing": changed(lambda file: file["messages"][-1].update(conversation_id=99)),
    "replaced by an earlier": changed(lambda file: file["facts"][2].update(replaced_by=file["facts"][0]["id"])),
    "out of order": changed(lambda file: file["messages"].reverse()),
    "unknown reason": with_receipt(reason="WHIM"),
    "differ in length": with_receipt(tokens=[]),
}


def test_a_damaged_export_is_refused_whole_with_its_cause(location, sam):
    for cause, data in BAD.items():
        with pytest.raises(InputError, match=cause):
            sam.import_(data)
    assert not any(dump(location).values())
