import pytest

from tests.support.openai_server import OpenAIServer
from tests.support.stores import open_store


@pytest.fixture
def store():
    with open_store("memory.db") as store:
        yield store


@pytest.fixture
def kim(store):
    return store.user("kim")


@pytest.fixture
def server():
    with OpenAIServer(otherwise="Noted.") as server:
        yield server
