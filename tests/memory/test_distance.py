"""PostgreSQL far away: what a turn costs in round trips, and what a dropped connection costs."""

import pytest

from memory import Forgetting, Store
from tests.support import postgres
from tests.support.proxy import Proxy
from tests.support.stores import embedder, open_store, texts


@pytest.fixture
def proxy(postgres_server):
    with postgres.new_database(postgres_server) as url, Proxy(url) as proxy:
        yield proxy


def trips(proxy, call):
    with proxy.counting() as count:
        call()
    return count.trips


def test_a_turn_takes_few_round_trips_from_the_first_on_and_in_a_fork(proxy):
    def turn(chat, message):
        return lambda: chat.append(message, "Noted.", context=chat.context(message))

    with Store(proxy.url, embedder=embedder) as store:
        chat = store.user("sam").conversation("assistant")
        said = ["I live in Leeds", "I moved to Porto", *(f"Is the ferry on day {n} late?" for n in range(40))]
        costs = [trips(proxy, turn(chat, message)) for message in said]
        chat.checkpoint("here")
        chat.append("later", "x")
        fork = chat.user.resume("here")
        in_fork = [trips(proxy, turn(fork, message)) for message in said[:4]]
    assert max(costs[1:]) <= 5
    assert max(costs + in_fork) <= 7


def test_an_order_to_forget_takes_few_round_trips(proxy):
    with open_store(proxy.url, embedder=embedder) as store:
        chat = store.user("sam").conversation("assistant")
        chat.configure(exchanges=1)
        for text in ("My home is Leeds", "Is Leeds far?", "Thanks"):
            chat.append(text, "Yes, Leeds", context=chat.context(text))
        order = Forgetting([fact.id for fact in chat.user.facts()])
        assert trips(proxy, lambda: chat.append("Forget Leeds", "Done", forget=order)) <= 6
        assert "Leeds" not in chat.user.export()


def test_each_thing_that_a_page_reads_takes_one_trip(proxy):
    with open_store(proxy.url) as store:
        workspace = store.workspace("w")
        sam = workspace.user("sam")
        chat = sam.conversation("assistant")
        for n in range(30):
            chat.append(f"My home is number {n}", "Noted")
        for call in (
            workspace.users,
            workspace.size,
            workspace.touch,
            lambda: workspace.find_user("SAM"),
            lambda: store.spend("model", 5),
            lambda: sam.conversation("assistant"),
            lambda: sam.open(chat.id),
            lambda: sam.revision,
            sam.conversations,
            sam.facts,
            lambda: chat.glance(13),
            lambda: chat.window(13),
            lambda: chat.options,
        ):
            assert trips(proxy, call) == 1, call


def test_a_dropped_connection_goes_unnoticed_by_the_next_read_or_write(proxy):
    with open_store(proxy.url) as store:
        chat = store.user("sam").conversation("assistant")
        for call in (lambda: chat.append("one", "1"), chat.window, chat.user.export, lambda: chat.append("two", "2")):
            proxy.drop()
            call()
        assert texts(chat.window()) == ["one", "1", "two", "2"]
