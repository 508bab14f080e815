"""Keeping, changing and forgetting facts."""

from pathlib import Path

import pytest

from memory import Claim, Forgetting, InputError, Store
from memory.blanking import blanker
from memory.mentions import Mentions
from tests.support.stores import dump, embedder, open_store, summarizer, texts


def test_a_fact_links_to_its_message_and_is_stored_once(sam, chat):
    saved = chat.append("My hobby is chess", "Noted")
    assert chat.append("my hobby is CHESS!", "Yes").facts == ()
    assert sam.facts() == list(saved.facts)
    assert sam.message(saved.facts[0].source_id) == saved.message


def test_a_change_replaces_only_what_cannot_hold_with_it(sam, chat):
    chat.append("My home is Leeds. My hobby is chess. My sister's home is York", "Noted")
    saved = chat.append("My home is Porto. My hobby is golf", "Noted")
    assert [fact.value for fact in sam.facts()] == ["chess", "York", "Porto", "golf"]
    assert [(fact.value, fact.replaced_by) for fact in saved.replaced] == [("Leeds", saved.facts[0].id)]
    chat.append("My home is Leeds", "Back again")
    assert [(f.value, f.current) for f in sam.facts(history=True) if (f.subject, f.attribute) == ("user", "home")] == [
        ("Leeds", False),
        ("Porto", False),
        ("Leeds", True),
    ]


def test_an_extractor_sees_the_background_and_may_replace_only_this_users_facts(store, sam, chat):
    other = store.user("kim").remember("My car is red")
    chat.append("My car is blue", "Nice")

    def selling(text, background):
        assert texts(background.messages) == ["My car is blue", "Nice"]
        return [Claim(text, replaces=(background.facts[0].id, other.id, 10**30))]

    saved = chat.append("I sold it", "Noted", extractor=selling)
    assert (texts(saved.replaced), texts(sam.facts())) == (["My car is blue"], ["I sold it"])
    assert store.user("kim").facts() == [other]


def test_remember_keeps_the_words_and_files_them_by_meaning(sam):
    first = sam.remember("  For the record, my home is Leeds.")
    assert (first.text, first.attribute, first.value) == ("For the record, my home is Leeds.", "home", "Leeds")
    assert sam.remember("for the record my home is LEEDS") == first
    sam.remember("My home is Porto")
    note = sam.remember("The key is under the mat")
    assert sam.remember("the key is under the mat.") == note
    assert texts(sam.facts()) == ["My home is Porto", "The key is under the mat"]


def test_editing_keeps_the_old_wording_as_history(sam):
    old = sam.remember("My hobby is chess")
    new = sam.edit_fact(old.id, "My hobby is go")
    assert [(fact.value, fact.replaced_by) for fact in sam.facts(history=True)] == [("chess", new.id), ("go", None)]
    with pytest.raises(InputError, match="no current fact"):
        sam.edit_fact(old.id, "anything")


@pytest.mark.parametrize(
    ("phrase", "text", "blanked"),
    [
        ("Sam", "SAM's sample, Samuel, sam.", "[forgotten]'s sample, Samuel, [forgotten]."),
        ("12 Elm Road", "at 12  elm\nroad, not 112 Elm Road", "at [forgotten], not 112 Elm Road"),
        ("555-0142", "call 555 0142", "call [forgotten]"),
        ("34", "34 years, $34.99, 1,340", "[forgotten] years, $34.99, 1,340"),
        ("C++", "I write C++ and C", "I write [forgotten] and C"),
        ("Straße", "STRASSE", "[forgotten]"),
        ("José", "Jose\u0301 and Jose", "[forgotten] and Jose"),
        ("東京", "私は東京に住む", "私は[forgotten]に住む"),
        ("राम", "राम और रामायण", "[forgotten] और रामायण"),
        ("forgotten", "[forgotten] is forgotten", "[forgotten] is [forgotten]"),
        ("ha ha", "ha ha ha!", "[forgotten]!"),
        ("?!", "what?!", "what?!"),
    ],
)
def test_whole_words_are_blanked_in_any_case_spacing_and_script(phrase, text, blanked):
    assert blanker(Mentions([], phrases=[phrase]), "", set())(text, "") == blanked


def test_forgetting_reaches_history_replies_summaries_titles_vectors_and_checkpoints(location):
    with open_store(location, embedder=embedder) as store:
        sam = store.user("sam")
        chat = sam.conversation("assistant")
        chat.configure(exchanges=1)
        chat.append("My home is Leeds", "Leeds it is")
        chat.checkpoint("early")
        home = chat.append("My home is Porto. My hobby is chess", "PORTO, noted").facts[0]
        chat.append("more", "x")
        chat.checkpoint("late")
        sam.recall("home")
        vectors = len(dump(location)["vectors"])
        saved = chat.append("Forget that I live in Porto", "Done", forget=Forgetting((home.id,)))

        assert saved.message.text == "Forget that I live in [forgotten]"
        assert texts(sam.facts(history=True)) == ["My hobby is chess"]
        assert sam.count_messages() == 8
        assert sam.conversations()[0].title == "My home is [forgotten]"
        assert len(dump(location)["vectors"]) <= vectors - 4
        prompts = [sam.resume(name).context("home", pin=lambda fact: True) for name in ("early", "late")]
        everything = str([dump(location), sam.rank("home Leeds Porto"), prompts]).lower()
    assert "leeds" not in everything
    assert "porto" not in everything


def test_another_fact_with_the_same_value_stays(sam, chat):
    mine, hers = chat.append("My home is Leeds. My sister's home is Leeds", "Noted").facts
    sam.forget(mine.id)
    assert sam.facts() == [hers]


def test_a_message_goes_whole_when_its_fact_was_reworded(sam, chat):
    saved = chat.append("I was born on 3/4/90", "Noted", extractor=lambda *_: [Claim("Born", value="3 April 1990")])
    sam.forget(saved.facts[0].id)
    assert texts(chat.window()) == ["[forgotten]", "Noted"]


def test_a_reworded_fact_takes_its_message_though_part_of_that_is_blank_already(sam, chat):
    claims = [Claim("In Leeds", value="Leeds"), Claim("Born", value="3 April 1990")]
    for fact in chat.append("Leeds, born 3/4/90", "Noted", extractor=lambda *_: claims).facts:
        sam.forget(fact.id)
    assert texts(chat.window()) == ["[forgotten]", "Noted"]


@pytest.mark.parametrize("message", ["My city is Leeds", "No fact here"])
def test_what_is_forgotten_while_a_summary_is_being_written_does_not_come_back(sam, chat, message):
    chat.configure(exchanges=1)
    chat.append("Hello", "Hi")
    chat.append("My home is Leeds", "Noted")

    def slow(summary, messages, tokens):
        sam.forget(Forgetting(everything=True))
        return summarizer(summary, messages, tokens)

    chat.append(message, "x", summarizer=slow)
    assert "Leeds" not in sam.export()


def test_erasing_a_conversation_keeps_its_facts_and_the_other_conversations(sam, chat):
    chat.append("My home is Leeds; and a secret", "Noted")
    chat.checkpoint("here")
    sam.conversation("shop").append("tablet", "x")
    chat.erase()
    assert (texts(sam.messages()), sam.checkpoints(), sam.recall("secret")) == (["tablet", "x"], [], [])
    assert [(fact.value, fact.source_id) for fact in sam.facts()] == [("Leeds", None)]


@pytest.mark.parametrize("how", ["user", "workspace", "conversation", "fact"])
def test_what_is_erased_is_in_no_byte_of_the_file_or_its_log(how):
    def on_disk():
        return b"".join(file.read_bytes() for file in Path().glob("memory.db*")).lower()

    with Store("memory.db", embedder=embedder) as store, Store("memory.db", embedder=None) as other:
        gone = store.workspace("w").user("zanzibar" if how == "user" else "sam")
        chat = gone.conversation("assistant")
        for n in range(15):
            chat.append(f"Zanzibar {n}? " * (1 + n % 3 * 300), "zanzibar")
            other.user("kim").conversation("assistant").append(f"Kept {n}", "kept")
        chat.checkpoint("here")
        gone.recall("anything")
        assert b"zanzibar" in on_disk()
        {
            "user": gone.erase,
            "workspace": store.workspace("w").erase,
            "conversation": chat.erase,
            "fact": lambda: gone.forget(Forgetting(phrases=("Zanzibar",))),
        }[how]()
        assert b"zanzibar" not in on_disk()
        assert other.user("kim").count_messages() == 30


def test_another_process_sees_new_replaced_and_forgotten_facts_at_once(location, sam, chat):
    with open_store(location) as other:
        seen = other.user("sam")
        for text in ("My home is Leeds", "My hobby is chess", "My home is Porto"):
            chat.append(text, "Noted")
            assert seen.facts(history=True) == sam.facts(history=True)
        assert texts(seen.facts()) == ["My hobby is chess", "My home is Porto"]
        sam.forget(sam.facts()[0].id)
        assert texts(seen.facts()) == ["My home is Porto"]
