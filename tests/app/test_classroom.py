"""A hosted site with PostgreSQL elsewhere, as Streamlit's own protocol sees it."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from benchmarks.classroom import PAGES, hold_class, open_before_class
from benchmarks.distance import converse
from benchmarks.driver import Server
from benchmarks.tab import open_tab
from memlens.hosting import TURNS_AT_ONCE
from tests.support import postgres
from tests.support.proxy import Proxy

pytestmark = pytest.mark.skipif(not postgres.available(), reason="PostgreSQL is not installed")


@pytest.fixture(scope="module")
def url():
    with postgres.server() as cluster, postgres.new_database(cluster) as url:
        yield url


@pytest.fixture(scope="module")
def proxy(url):
    with Proxy(url) as proxy:
        yield proxy


@pytest.fixture(scope="module")
def server(proxy, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site"), local=False, env={"MEMLENS_DB": proxy.url}) as server:
        open_before_class(server, echo=False)
        yield server


@pytest.fixture(scope="module")
def second(url, tmp_path_factory):
    env = {"MEMLENS_DB": url, "MEMLENS_EMBEDDER": "off"}
    with Server(tmp_path_factory.mktemp("site"), local=False, env=env) as server:
        yield server


@pytest.mark.parametrize("page", PAGES)
def test_a_message_takes_at_most_12_round_trips_and_a_reload_6(server, proxy, page):
    trips, _, reload_trips, _ = converse(server, proxy, page, turns=14)  # past the window, and past a whole redraw
    assert 0 < min(trips) <= max(trips) <= 12
    assert 0 < reload_trips <= 6


def test_a_class_on_two_processes_loses_and_crosses_nothing(server, second):
    outcome = hold_class([server, second], visitors=9, turns=4)
    assert (len(outcome.seconds), outcome.faults) == (36, [])


def test_a_page_drops_what_another_process_has_forgotten(server, second):
    token = secrets.token_hex(32)
    with open_tab(server, "assistant", token) as here, open_tab(second, "assistant", token) as there:
        here.say("My address is 12 Example Road")
        there.say("Forget my address")
        here.texts.clear()
        here.say("What is my address?")
    assert "Forget my address" in here.texts
    assert "Example Road" not in " ".join(here.texts)


def test_past_capacity_a_visitor_is_told_to_wait_and_is_answered(url, second):
    def attend(number):
        with open_tab(second, "assistant", secrets.token_hex(32)) as tab:
            tabs.append(tab)
            tab.say(f"Remember that my seat is {number}")

    tabs, visitors = [], TURNS_AT_ONCE["postgresql"] + 1
    with ThreadPoolExecutor(visitors) as pool, psycopg.connect(url) as holder:
        holder.execute("LOCK TABLE messages IN EXCLUSIVE MODE")  # so every worker is busy until this block ends
        attending = [pool.submit(attend, number) for number in range(visitors)]
        while not any(tab.told_to_wait for tab in tabs) and not any(one.done() for one in attending):
            holder.execute("SELECT pg_sleep(0.1)")
    assert [one.exception() for one in attending] == [None] * visitors
    assert any(tab.told_to_wait for tab in tabs)
    assert all(not tab.errors and "seat" in tab.texts[-1] and "Remember" not in tab.texts[-1] for tab in tabs)
