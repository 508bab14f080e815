from uuid import uuid4

import pytest

from memlens.assistant.app import Assistant
from memlens.turn import take_turn
from memory import Store


@pytest.fixture(scope="module")
def store():
    with Store(":memory:") as store:
        yield store


@pytest.fixture
def user(store):
    return store.user(uuid4().hex)


@pytest.fixture
def talk(user):
    def talk(script, model=None, user=user, **options):
        """A turn for each message that " | " parts; gives the last. A leading "!" starts a new conversation."""
        for message in script.split(" | "):
            chat = user.new_conversation("assistant") if message.startswith("!") else user.conversation("assistant")
            turn = take_turn(Assistant(), chat, message.removeprefix("!"), model, **options)
        return turn

    return talk
