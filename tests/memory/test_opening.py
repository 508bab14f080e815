"""Which databases open, and what is said of the others."""

import shutil
import sqlite3
import subprocess
import sys
import traceback
import uuid
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, NullPool, create_engine, make_url

from memory import Claim, Forgetting, StorageError, Store, migrations
from memory.database import Database
from memory.engines import read_location
from memory.schema import metadata
from tests.support import postgres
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


def as_release_1_left_it(location):
    """`format-1-apps.db` is release 1.0's own, from a talk with all three apps. A server gets its rows."""
    if "://" not in location:
        return shutil.copy(FIXTURES / "format-1-apps.db", location)
    source = create_engine(f"sqlite:///{shutil.copy(FIXTURES / 'format-1-apps.db', '.')}", poolclass=NullPool)
    with source.connect() as old, create_engine(read_location(location), poolclass=NullPool).begin() as new:
        migrations.upgrade(new, "0001")
        (tables := MetaData()).reflect(old)
        for table in tables.sorted_tables:
            if table.name != migrations.VERSION_TABLE and (rows := old.execute(table.select()).mappings().all()):
                new.execute(table.insert(), rows)
                if "id" in table.c:
                    new.exec_driver_sql(f"SELECT setval('{table.name}_id_seq', max(id)) FROM {table.name}")
    return location


def test_a_database_of_release_1_goes_on_where_it_was(new_location):
    with Store(as_release_1_left_it(new_location), embedder=None) as store:
        assert (store.users(), store.user("priya").facts()) == (["jim001", "Priya"], [])
        priya = store.find_user("priya")
        assert (priya.count_messages(), len(priya.facts()), len(priya.facts(history=True))) == (30, 14, 15)
        assert [each.app for each in priya.conversations()] == ["research", "shop", "assistant"]
        chat = priya.conversation("assistant")
        assert (chat.options.budget, chat.summary().text[:16]) == (200, "My name is Priya")
        assert "The gate code is 4471" in texts(priya.new_conversation("a").context("What is the gate code?").facts)

        saved = chat.append("x", "", claims=[Claim("We are in York now", "user", "home", "York", single=True)])
        assert (saved.facts[0].id, texts(saved.replaced)) == (17, ["I moved to Leeds"])
        priya.forget(Forgetting([fact.id for fact in priya.facts() if fact.attribute in ("age", "home")]))
        left = "\n".join(texts(priya.messages()))
        assert ("Bath" in left, "Leeds" in left, "are 16" in left) == (False,) * 3
        assert ("I take a bath" in left, left.count("16 GB")) == (True, 4)


def test_another_role_of_the_server_reads_and_writes_nothing(postgres_server):
    """As on Supabase, where the role behind the public key is granted every table."""
    role = f"anon_{uuid.uuid4().hex}"
    with postgres.new_database(postgres_server) as url, psycopg.connect(url, autocommit=True) as sql:
        with open_store(url) as store:
            store.user("sam").conversation("a").append("My home is Leeds", "Noted")
        tables = [name for (name,) in sql.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]
        assert set(tables) == {*metadata.tables, migrations.VERSION_TABLE}
        assert (
            sql.execute(
                "SELECT relname FROM pg_class WHERE relname = ANY(%s) AND NOT relrowsecurity", [tables]
            ).rowcount
            == 0
        )
        sql.execute(f"CREATE ROLE {role}; GRANT ALL ON ALL TABLES IN SCHEMA public TO {role}; SET ROLE {role}")
        try:
            assert not any(sql.execute(f"SELECT * FROM {table}").fetchall() for table in tables)
            assert sql.execute("DELETE FROM messages").rowcount == 0
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                sql.execute("INSERT INTO counters VALUES ('model', now(), 0)")
            as_role = make_url(url).update_query_dict({"options": f"-c role={role}"})
            with pytest.raises(StorageError, match="role that owns"):
                open_store(as_role.render_as_string(hide_password=False))
        finally:
            sql.execute(f"RESET ROLE; DROP OWNED BY {role}; DROP ROLE {role}")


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
