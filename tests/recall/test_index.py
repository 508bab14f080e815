"""The index in the process, and the vectors in the database, never disagree with the rows."""

import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from memory import Forgetting
from memory.language.words import terms
from memory.recall import recaller
from tests.support import postgres
from tests.support.stores import dump, open_store, texts

NOTES = ["The kayak is in the shed", "My boat is yellow", "We painted the shed green", "The oars need varnish"]


class Hashing:
    """A small embedder with no name, which remembers what it was given."""

    def __init__(self, seed=0):
        self.seed, self.seen = seed, []

    def __call__(self, batch):
        self.seen += batch
        rows = np.full((len(batch), 64), 0.01, np.float32)
        for row, text in zip(rows, batch, strict=True):
            for term in terms(text):
                row[zlib.crc32(term.encode(), self.seed) % 64] += 1
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def tell(store, notes=NOTES, user="sam"):
    for note in notes:
        store.user(user).conversation("assistant").append(note, "Noted.")
    return store.user(user)


def scores(user, question="what is in my shed?"):
    return [(hit.text, hit.signals) for hit in user.rank(question).hits]


def test_an_index_that_grew_step_by_step_ranks_as_a_new_one_does(embedder):
    with open_store("memory.db", embedder=embedder) as store:
        for note in NOTES:
            grown = scores(tell(store, [note]))
        store.user("sam").recall("shed")
    with open_store("memory.db", embedder=embedder) as store:
        assert scores(store.user("sam")) == grown != []


def test_postgresql_ranks_as_sqlite_does():
    if not postgres.available():
        pytest.skip("PostgreSQL is not installed, and TEST_POSTGRES_URL is not set")
    with open_store("memory.db", embedder=Hashing()) as store:
        expected = scores(tell(store))
    with postgres.server() as server, postgres.new_database(server) as url:
        with open_store(url, embedder=Hashing()) as store:
            tell(store).recall("shed")
        with open_store(url, embedder=(restarted := Hashing())) as store:
            assert scores(store.user("sam")) == expected
    assert not set(restarted.seen) & set(NOTES)


def test_a_resumed_checkpoint_ranks_as_it_did_whatever_was_said_since(embedder):
    with open_store("memory.db", embedder=embedder) as store:
        chat = tell(store).new_conversation("assistant")
        chat.checkpoint("then")
        then = chat.context("what is in my shed?").recalled
        tell(store, ["My shed is locked", "The kayak left the shed"])
    with open_store("memory.db", embedder=embedder) as store:
        assert store.user("sam").resume("then").context("what is in my shed?").recalled == then != ()


def test_another_store_s_writes_forgetting_and_erasing_are_noticed():
    with open_store("memory.db", embedder=Hashing()) as here, open_store("memory.db") as there:
        sam = tell(here)
        assert sam.recall("anchor") == []
        tell(there, ["The anchor is rusty"])
        assert sam.recall("anchor")[0].text == "The anchor is rusty"
        there.user("sam").forget(Forgetting(phrases=("rusty",)))
        assert "rusty" not in str(sam.rank("rusty anchor"))
        there.user("sam").erase()
        tell(there, ["A fresh start"])
        assert "kayak" not in str(sam.rank("kayak"))


def test_one_user_s_text_is_never_another_s_hit():
    with open_store("memory.db") as store:
        assert tell(store).recall("kayak")
        assert tell(store, ["I bake bread"], "ana").recall("kayak") == []
        assert store.workspace("other").user("sam").recall("kayak") == []


def test_context_stores_no_vector_and_append_embeds_no_text():
    with open_store("memory.db", embedder=(embedder := Hashing())) as store:
        chat = tell(store).new_conversation("assistant")
        assert embedder.seen == []
        before = dump("memory.db")
        chat.context("kayak")
        assert dump("memory.db") == before
        embedder.seen.clear()
        chat.append("kayak", "It is in the shed.")
        assert embedder.seen == []
    assert len(dump("memory.db")["vectors"]) == 2 * len(NOTES) + 1  # and one fact


def test_a_waiting_vector_is_not_stored_once_its_text_is_forgotten_elsewhere():
    with open_store("memory.db", embedder=Hashing()) as here, open_store("memory.db") as there:
        sam = tell(here, ["My boat is yellow"])
        sam.rank("boat")
        there.user("sam").forget(sam.facts()[0].id)
        tell(here, ["Never mind"])
    assert dump("memory.db")["vectors"] == []


def test_a_change_of_embedder_never_mixes_vectors():
    with open_store("memory.db", embedder=Hashing(1)) as store:
        tell(store).recall("shed")
    stored = len(dump("memory.db")["vectors"])
    with open_store("memory.db", embedder=Hashing(2)) as store, open_store("new.db", embedder=Hashing(2)) as new:
        assert scores(store.user("sam")) == scores(tell(new))
        store.user("sam").recall("shed")
    assert len(dump("memory.db")["vectors"]) == stored


def test_a_failing_embedder_leaves_words_and_a_note():
    def broken(batch):
        raise ConnectionError

    with open_store("memory.db", embedder=broken) as store:
        ranking = tell(store).rank("kayak")
    assert ranking.hits[0].text == NOTES[0]
    assert ranking.notes == ("The embedder failed (ConnectionError). Recall went by words alone.",)


def test_without_waiting_a_backlog_is_embedded_in_the_background():
    go, hashing, asker = threading.Event(), Hashing(), threading.current_thread()

    def slow(batch):
        assert threading.current_thread() is asker or go.wait(30)
        return hashing(batch)

    with open_store("memory.db", embedder=slow, wait=False) as store:
        sam = tell(store, NOTES * 25)
        meanwhile = sam.rank("kayak")
        assert (meanwhile.hits[0].text, meanwhile.by_meaning) == (NOTES[0], False)
        assert "words alone" in meanwhile.notes[0]
        workers = [thread for thread in threading.enumerate() if thread.name == "embed"]
        go.set()
        for worker in workers:
            worker.join()
        assert sam.rank("kayak").by_meaning


def test_the_longest_unused_index_is_let_go(monkeypatch):
    monkeypatch.setattr(recaller, "CACHE_BYTES", 1)
    with open_store("memory.db", embedder=(embedder := Hashing())) as store:
        sam, ana = tell(store), tell(store, ["I bake bread"], "ana")
        for user in (sam, sam, ana, sam):
            user.rank("kayak")  # it stores no vectors, so a new index embeds again
    assert embedder.seen.count(NOTES[0]) == 2


def test_threads_can_write_and_recall_for_one_user_at_once():
    with open_store("memory.db", embedder=Hashing(), wait=False) as store:
        sam = tell(store)

        def turn(n):
            sam.new_conversation("assistant").append(f"Parcel zx{n} has come", "Okay.")
            return texts(sam.recall(f"zx{n}"))[0]

        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(turn, range(10, 42))) == [f"Parcel zx{n} has come" for n in range(10, 42)]


def backlog(store, size=150):
    sam = store.user("sam")
    sam.conversation("assistant").extend([{"role": "assistant", "content": f"Crate {n} is here"} for n in range(size)])
    return sam


def test_a_prepared_backlog_is_embedded_once_and_reports_its_progress():
    steps = []
    with open_store("memory.db", embedder=(embedder := Hashing())) as store:
        backlog(store).prepare(lambda done, total: steps.append((done, total)))
        store.user("sam").recall("crate")
    with open_store("memory.db", embedder=embedder) as store:
        store.user("sam").prepare()
        assert store.user("sam").rank("crate").by_meaning
    assert embedder.seen.count("Crate 7 is here") == 1
    assert steps == sorted(steps) != [steps[-1]]
    assert steps[-1] == (150, 150)


def test_a_background_backlog_is_stored_without_a_further_turn():
    with open_store("memory.db", embedder=Hashing(), wait=False) as store:
        backlog(store).prepare()
        for worker in [thread for thread in threading.enumerate() if thread.name == "embed"]:
            worker.join()
    assert len(dump("memory.db")["vectors"]) == 150


def test_a_backlog_stores_nothing_of_what_is_erased_while_it_is_embedded():
    with open_store("memory.db", embedder=Hashing()) as here, open_store("memory.db") as there:
        backlog(here).prepare(lambda done, _: done == 16 and there.user("sam").forget(Forgetting(phrases=("Crate",))))
        assert dump("memory.db")["vectors"] == []
        assert here.user("sam").recall("crate") == []
