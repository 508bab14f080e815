"""A test that takes `location`, `store`, `sam` or `chat` runs twice: on SQLite and on PostgreSQL."""

import shutil
from contextlib import ExitStack

import psycopg
import pytest

from tests.support import postgres
from tests.support.stores import open_store


@pytest.fixture(scope="session")
def postgres_server():
    if not postgres.available():
        pytest.skip("PostgreSQL is not installed, and TEST_POSTGRES_URL is not set")
    with postgres.server() as url:
        yield url


@pytest.fixture(scope="session")
def postgres_database(postgres_server):
    with postgres.new_database(postgres_server) as url:
        open_store(url).close()
        yield url


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    open_store(file := tmp_path_factory.mktemp("empty") / "memory.db").close()
    return file


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """A database with no rows."""
    if request.param == "sqlite":
        return str(shutil.copy(request.getfixturevalue("empty_file"), tmp_path))
    url = request.getfixturevalue("postgres_database")
    with psycopg.connect(url) as connection:  # quicker than making one for each test
        connection.execute("DELETE FROM workspaces; DELETE FROM counters")
    return url


@pytest.fixture(params=["sqlite", "postgresql"])
def new_location(request, tmp_path):
    """A database with no tables."""
    with ExitStack() as stack:
        if request.param == "sqlite":
            yield str(tmp_path / "new.db")
        else:
            yield stack.enter_context(postgres.new_database(request.getfixturevalue("postgres_server")))


@pytest.fixture
def store(location):
    with open_store(location) as store:
        yield store


@pytest.fixture
def sam(store):
    return store.user("sam")


@pytest.fixture
def chat(sam):
    return sam.conversation("assistant")
