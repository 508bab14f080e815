import pytest

from memory.language.embedder import MiniLM
from tests.support.stores import open_store


@pytest.fixture(scope="session")
def minilm():
    model = MiniLM()
    model.wait()
    assert model.ready, model.problem
    return model


@pytest.fixture(params=["by words", "by meaning"])
def embedder(request):
    return request.getfixturevalue("minilm") if request.param == "by meaning" else None


@pytest.fixture
def sam(embedder):
    """A test that takes `sam` runs twice: by words alone, and with MiniLM."""
    with open_store("memory.db", embedder=embedder) as store:
        yield store.user("sam")
