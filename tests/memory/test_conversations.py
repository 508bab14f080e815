"""Users, conversations and their saved rows."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import pytest

from memory import InputError, Options
from tests.support.stores import dump, open_store, texts


def test_an_exchange_is_two_rows_that_outlive_the_store(location, chat):
    saved = chat.append("Hello", "Hi there")
    with open_store(location) as again:
        assert again.user("sam").conversation("assistant").window() == [saved.message, saved.reply]
    assert [row[3:5] for row in dump(location)["messages"]] == [("user", "Hello"), ("assistant", "Hi there")]


def test_the_window_counts_exchanges_even_when_speakers_do_not_alternate(chat):
    for role, text in [("assistant", "a"), ("user", "b"), ("user", "c"), ("assistant", "d"), ("user", "e")]:
        chat.add(role, text)
    assert ["".join(texts(chat.window(n))) for n in range(6)] == ["", "e", "cde", "bcde", "abcde", "abcde"]


def test_looking_writes_nothing(location, store):
    user = store.workspace("visitor").user("nobody yet")
    chat = user.conversation("shop")
    assert (chat.window(), chat.summary(), chat.options, chat.context("hello").parts) == ([], None, Options(), ())
    assert (user.facts(), user.recall("x"), user.conversations(), user.checkpoints()) == ([], [], [], [])
    assert not user.rank("x").hits
    user.export()
    chat.erase()
    user.erase()
    store.workspace("visitor").touch()
    assert not any(dump(location).values())


def test_ids_are_exact_and_a_typed_one_finds_the_only_user_that_it_fits(store):
    for name in (" Straße ", "émile", "Pat", "pat"):
        store.user(name).conversation("shop").append(name, "x")
    assert store.users() == ["Pat", "pat", "Straße", "émile"]
    assert [store.user(name).count_messages() for name in ("Pat", "pat", "PAT", "STRASSE")] == [2, 2, 0, 0]
    typed = ("STRASSE", "E\u0301MILE", "Pat", "pat", "PAT", "new")
    assert [store.find_user(name).id for name in typed] == ["Straße", "émile", "Pat", "pat", "PAT", "new"]


@pytest.mark.parametrize("id", ["", "  ", "x" * 65, "a\nb", "a\0", "\ud800", "\u200b", None, 7])
def test_an_unusable_id_is_refused(id):
    with open_store(":memory:") as store, pytest.raises(InputError, match="user id"):
        store.user(id)


def test_bad_input_is_refused_and_leaves_no_trace(location, sam, chat):
    for bad, cause in [
        (lambda: chat.append(" ", "x"), "empty"),
        (lambda: chat.append("x", None), "reply must be text"),
        (lambda: chat.append("x" * 1_000_001, "x"), "limit is 1,000,000"),
        (lambda: chat.add("tool", "x"), "role"),
        (lambda: chat.add("user", "x", at="today"), "datetime"),
        (lambda: chat.configure(budget=-1), "budget"),
        (lambda: chat.configure(policy="keep"), "policy"),
        (lambda: chat.configure(colour="red"), "colour"),
        (lambda: chat.context("x", budget=1.5), "budget"),
        (lambda: sam.open(10**30), "no conversation"),
        (lambda: sam.forget(3), "no fact"),
        (lambda: sam.resume("never"), "no checkpoint"),
    ]:
        with pytest.raises(InputError, match=cause):
            bad()
    assert not any(dump(location).values())


def test_any_text_comes_back_the_same_from_both_databases(chat):
    typed = "'; DROP TABLE messages; -- %s :x 100% \\ 日本語 🙂\r\n"
    chat.append(typed, "a\0b\ud83dc")
    assert texts(chat.window()) == [typed, "a\ufffdb\ufffdc"]


def test_times_come_back_as_they_were_said(chat):
    india = datetime(2024, 5, 3, 1, 30, 0, 123456, tzinfo=timezone(timedelta(hours=5.5)))
    chat.add("user", "zoned", at=india, name="Sam")
    chat.add("user", "bare", at=datetime.fromisoformat("2024-05-03T23:00"))
    zoned, bare = chat.window()
    assert (zoned.at, zoned.at.tzinfo, zoned.name) == (india, india.tzinfo, "Sam")
    assert bare.at == datetime(2024, 5, 3, 23, tzinfo=UTC)


def test_search_is_literal_and_ignores_case_in_any_script(sam, chat):
    chat.append("Я живу в МОСКВЕ", "100% sure")
    sam.conversation("shop").append("москве?", "1000 sure")
    assert texts(sam.messages(search="Москве")) == ["Я живу в МОСКВЕ", "москве?"]
    assert texts(sam.messages(search="Москве", offset=1)) == ["москве?"]
    assert sam.count_messages(search="100%") == sam.count_messages(search="sure", app="shop") == 1
    assert texts(sam.messages(conversation_id=chat.id, limit=1, offset=1)) == ["100% sure"]
    assert (sam.count_messages(), sam.count_messages(app="shop")) == (4, 2)


def test_a_new_conversation_survives_a_reload_and_empty_ones_do_not_pile_up(sam, chat):
    chat.append("first   words", "x")
    for _ in range(3):
        new = sam.new_conversation("assistant")
    assert sam.conversation("assistant").id == new.id
    assert [(info.title, info.messages) for info in sam.conversations()] == [("", 0), ("first words", 2)]


def test_two_new_conversations_stay_apart(sam):
    first = sam.new_conversation("assistant")
    first.configure(budget=99)
    second = sam.new_conversation("assistant")
    second.append("two", "2")
    first.append("one", "1")
    assert (texts(first.window()), texts(second.window())) == (["one", "1"], ["two", "2"])
    assert first.options.budget == 99


def test_writing_to_an_earlier_conversation_makes_it_the_latest(sam, chat):
    chat.append("old", "x")
    sam.new_conversation("assistant").append("new", "x")
    sam.open(chat.id).append("old again", "x")
    assert sam.conversation("assistant").id == chat.id


def test_options_are_saved_with_their_conversation(sam, chat):
    chat.configure(budget=120, policy="drop")
    chat.configure(recall=False)
    assert sam.conversation("assistant").options == Options(120, 10, "drop", False)
    assert sam.new_conversation("assistant").options == Options()


def test_threads_that_share_a_store_write_whole_pairs(sam):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: sam.conversation("shop").append(f"{n}", f"re {n}"), range(32)))
    said = texts(sam.conversation("shop").window(100))
    assert sorted(map(int, said[::2])) == list(range(32))
    assert said[1::2] == [f"re {text}" for text in said[::2]]
