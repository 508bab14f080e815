"""Every kind of change, in any order, beside a plain list of what each conversation should hold."""

import random
from contextlib import suppress

import pytest

from memory import Forgetting, InputError
from tests.support.stores import dump, open_store

STEPS = ["append"] * 6 + ["checkpoint", "resume", "pop"] * 2 + ["new", "erase", "forget", "wipe", "edit", "tools"]


def ids(messages):
    return [message.id for message in messages]


def take(step, chance, user, chat, held, points):
    """Do one step, and bring `held` (a conversation's id -> its messages' ids) and `points` up to date."""
    word = f"w{chance.randrange(10**6)}"
    facts = user.facts()
    if step == "append":
        said = chance.choice(["My home is {}", "My hobby is {}", "Is {} far?"]).format(word)
        context = chat.context(said, exchanges=1) if chance.random() < 0.5 else None
        held[chat.id] += ids(chat.append(said, f"So, {word}", context=context).messages)
    elif step == "tools":
        call = {"role": "assistant", "tool_calls": [{"id": word, "function": {"name": "f", "arguments": "{}"}}]}
        held[chat.id] += ids(chat.extend([call, {"role": "tool", "tool_call_id": word, "content": word}]).messages)
    elif step == "new":
        held[(new := user.new_conversation("a")).id] = []
        new.configure(exchanges=1)
    elif step == "checkpoint":
        points[chat.checkpoint(word).name] = chat.id, list(held[chat.id])
    elif step == "resume" and points:
        name = chance.choice(list(points))
        held[user.resume(name).id] = list(points[name][1])
    elif step == "pop":
        with suppress(InputError):  # a fork shares it
            if message := chat.pop():
                assert held[chat.id].pop() == message.id
                for name, (id, said) in points.items():
                    points[name] = id, [each for each in said if (id, each) != (chat.id, message.id)]
    elif step == "erase":
        chat.erase(facts=chance.random() < 0.5)
        del held[chat.id]
        for name in [name for name, (id, _) in points.items() if id == chat.id]:
            del points[name]
    elif step == "forget" and facts:
        user.forget((fact := chance.choice(facts)).id)
        assert fact.value not in user.export()
    elif step == "wipe" and held[chat.id]:
        user.forget(Forgetting(message_ids=[chance.choice(held[chat.id])]))
    elif step == "edit" and facts:
        user.edit_fact(chance.choice(facts).id, f"My home is {word}")


@pytest.mark.parametrize("seed", range(2))
def test_conversations_facts_and_caches_stay_in_step(location, sam, seed):
    chance, held, points = random.Random(seed), {}, {}
    for _ in range(80):
        chat = sam.open(chance.choice(list(held))) if held else sam.conversation("a")
        take(chance.choice(STEPS) if held else "new", chance, sam, chat, held, points)
        for id, expected in held.items():
            glance = sam.open(id).glance(1000)
            assert (ids(glance.messages), glance.length) == (expected, len(expected))
    facts = sam.facts(history=True)
    assert {fact.replaced_by for fact in facts} <= {None, *ids(facts)}
    with open_store(location) as fresh:
        for id in held:
            cached, anew = sam.open(id), fresh.user("sam").open(id)
            assert (cached.context("home"), cached.receipts()) == (anew.context("home"), anew.receipts())
    for id in held:
        sam.open(id).erase()
    rows = dump(location)
    assert not any(rows[table] for table in ("conversations", "messages", "summaries", "receipts", "checkpoints"))
