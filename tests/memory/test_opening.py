"""Which databases open, and what is said of the others."""

import shutil
import sqlite3
import subprocess
import sys
import traceback
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import make_url

from memory import StorageError, migrations
from memory.database import Database
from memory.engines import read_location
from memory.schema import metadata
from tests.support.stores import open_store, texts

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_the_migrations_arrive_at_the_schema(new_location):
    with closing(Database(new_location)) as database, database.read() as sql:
        context = MigrationContext.configure(sql, opts={"version_table": migrations.VERSION_TABLE})
        assert compare_metadata(context, metadata) == []
    scripts = ScriptDirectory(str(Path(migrations.__file__).parent)).walk_revisions()
    assert tuple(script.revision for script in scripts)[::-1] == migrations.REVISIONS


@pytest.mark.parametrize("fixture", ["format-1.db", "format-1.json"])
def test_the_files_of_every_earlier_release_open(fixture):
    if fixture.endswith(".db"):
        shutil.copy(FIXTURES / fixture, "memory.db")
    with open_store("memory.db") as store:
        if fixture.endswith(".json"):
            store.workspace().import_((FIXTURES / fixture).read_bytes())
        noor = store.find_user("noor")
        assert (noor.id, noor.count_messages()) == ("Noor", 11)
        assert [(fact.value, fact.current) for fact in noor.facts(history=True)] == [
            ("Leeds", False),
            ("chess", True),
            ("Porto", True),
        ]
        assert texts(noor.conversation("assistant").window())[-3:] == ["Noted.", "Καλημέρα", "Good morning."]
        context = noor.resume("before the move").context("home?", pin=lambda fact: True)
        assert (context.budget, context.summary) == (300, "My home is Leeds")
        assert sorted(fact.value for fact in context.facts) == ["Leeds", "chess"]


def test_opening_a_current_database_loads_nothing_heavy():
    open_store("a/new/folder/memory.db").close()
    heavy = "{'alembic', 'numpy', 'pydantic', 'psycopg', 'onnxruntime'}"
    script = f"import memory, sys; memory.Store('a/new/folder/memory.db').users(); print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_database_from_a_newer_release_is_refused(new_location):
    with closing(Database(new_location)) as database, database.write() as sql:
        sql.exec_driver_sql("UPDATE memlens_version SET version_num = '9999'")
    before = [file.read_bytes() for file in Path().glob("*.db*")]
    with pytest.raises(StorageError, match="newer release"):
        open_store(new_location)
    assert [file.read_bytes() for file in Path().glob("*.db*")] == before


def foreign(file):
    with closing(sqlite3.connect(file)) as other:
        other.execute("CREATE TABLE invoices (total)")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (foreign, "not MemLens's .*invoices"),
        (lambda file: file.write_bytes(b"id,name\n" * 50), "not a SQLite file"),
        (lambda file: file.write_bytes((FIXTURES / "format-1.db").read_bytes()[:5000]), "damaged"),
    ],
)
def test_a_file_that_is_not_ours_or_is_damaged_is_refused_untouched(make, cause):
    make(file := Path("other.db"))
    before = file.read_bytes()
    with pytest.raises(StorageError, match=cause):
        open_store(file)
    assert (file.read_bytes(), list(Path().glob("other*"))) == (before, [file])


@pytest.mark.parametrize(
    ("location", "cause"),
    [("", "not usable"), (".", "cannot be opened"), ("file/x.db", "folder"), ("mysql://h/db", "mysql"), ("://", "URL")],
)
def test_an_unusable_location_is_refused(location, cause):
    Path("file").touch()
    with pytest.raises(StorageError, match=cause):
        open_store(location)


@pytest.mark.parametrize(
    "url",
    [
        "postgres://me:p%40ss@127.0.0.1:6543/db?sslmode=require",
        " postgresql://me:p@ss@127.0.0.1:6543/db?sslmode=require&pgbouncer=true\n",
        "postgresql+psycopg2://me:p%40ss@127.0.0.1:6543/db?sslmode=require",
    ],
)
def test_providers_spellings_mean_the_same(url):
    assert read_location(url) == make_url("postgresql+psycopg://me:p%40ss@127.0.0.1:6543/db?sslmode=require")


@pytest.mark.parametrize("login", ["me:hunter2", "me:hunter2@x/y", "me:a:hunter2#"])
@pytest.mark.parametrize("rest", ["127.0.0.1:1/db", "127.0.0.1:port/db", "127.0.0.1:1/db?nonsense=1"])
def test_no_error_shows_the_password(login, rest):
    url = f"postgres://{login}@{rest}"
    with pytest.raises(StorageError) as caught:
        open_store(url)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


def test_a_missing_driver_gets_a_sentence(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StorageError, match="pip install"):
        open_store("postgres://127.0.0.1:1/db")
