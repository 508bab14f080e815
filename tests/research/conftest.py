import pytest

from memlens.research.app import Research
from memlens.research.sample import SampleSources
from memlens.turn import take_turn
from memory import MiniLM, Store

SAMPLES = SampleSources()


@pytest.fixture(scope="session")
def minilm():
    model = MiniLM()
    model.wait()
    if not model.ready:
        pytest.skip(model.problem)
    return model


@pytest.fixture
def embedder():
    """Words alone, unless a module says otherwise."""


@pytest.fixture
def user(tmp_path, embedder):
    with Store(tmp_path / "memory.db", embedder=embedder) as store:
        yield store.user("sam")


@pytest.fixture
def chat(user):
    return user.conversation("research")


@pytest.fixture
def say(chat, embedder):
    """Send some messages in order, and get the last turn."""

    def send(*messages, sources=SAMPLES, keep_sources=False, **options):
        app = Research(sources, keep_sources, embedder)
        return [take_turn(app, chat, message, **options) for message in messages][-1]

    return send
