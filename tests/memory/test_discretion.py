import json
from pathlib import Path

import pytest

from memory import Store
from tests.support.stores import texts


@pytest.fixture
def kim():
    with Store("memory.db", embedder=None) as store:
        yield store.user("kim")


def save(user, way, exchanges):
    chat = user.conversation("agent")
    said = [
        {"role": role, "content": text}
        for pair in exchanges
        for role, text in zip(("user", "assistant"), pair, strict=True)
    ]
    if way == "import":
        user.import_(json.dumps(said), "agent")
    elif way == "extend":
        chat.extend(said)
    else:
        for message in said:
            chat.extend([message])
            user.recall("anything new?")  # so that the index grows one message at a time


@pytest.mark.parametrize("way", ["one by one", "extend", "import"])
def test_what_is_private_stays_in_its_own_conversation(kim, way):
    exchanges = [
        ("I live in Leeds", "Noted."),
        ("My password is Zx9!hunter2.", "Your password Zx9!hunter2 is weak."),
        ("My login is bob and the pw is tr0ub4dor", "Noted."),
        ("user: bob, password: k3lp!x", "Noted."),
        ("I use postgres://bob:s3cr3t@db.example/x at work", "Noted."),
        ("Don't save this, but I have asthma", "Asthma is common."),
        ("I moved to Porto", "Porto is lovely."),
        ("Don't save that", "I won't."),
    ]
    save(kim, way, exchanges)
    assert [fact.value for fact in kim.facts() if fact.attribute == "home"] == ["Leeds"]
    assert "I live in Leeds" in texts(kim.recall("Leeds"))
    for word in ("hunter2", "tr0ub4dor", "k3lp", "s3cr3t", "asthma", "Porto"):
        assert word not in str(kim.facts(history=True)) + str(texts(kim.recall(word)))
    assert texts(kim.conversation("agent").window()) == [text for pair in exchanges for text in pair]


def test_a_popped_message_leaves_the_file(kim):
    chat = kim.conversation("agent")
    chat.add("user", "The word is Quorvath")
    chat.pop()
    assert not any(b"Quorvath" in file.read_bytes() for file in Path().glob("memory.db*"))


def test_the_rest_of_a_message_with_a_secret_is_recalled(kim):
    save(
        kim,
        "extend",
        [("The Flask deploy fails with the key sk-proj-Ab12Cd34Ef56Gh78 since Monday", "It has expired.")],
    )
    assert f"The Flask deploy fails with the key {'*' * 24} since Monday" in texts(kim.recall("Flask deploy"))
