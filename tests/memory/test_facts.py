"""Keeping and changing facts."""

from datetime import datetime, timedelta, timezone

import pytest

from memory import Claim, InputError, Reason
from tests.support.stores import dump, open_store, texts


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


def test_another_process_sees_new_replaced_and_forgotten_facts_at_once(location, sam, chat):
    with open_store(location) as other:
        seen = other.user("sam")
        for text in ("My home is Leeds", "My hobby is chess", "My home is Porto"):
            chat.append(text, "Noted")
            assert seen.facts(history=True) == sam.facts(history=True)
        assert texts(seen.facts()) == ["My hobby is chess", "My home is Porto"]
        sam.forget(sam.facts()[0].id)
        assert texts(seen.facts()) == ["My home is Porto"]


@pytest.mark.parametrize("policy", ["drop", "summarize"])
def test_an_edited_fact_stands_beside_the_old_statement_whatever_is_asked(sam, chat, policy):
    (old,) = chat.append("My home is Leeds", "Noted").facts
    sam.edit_fact(old.id, "My home is York")
    context = chat.context("Any good pubs round here?", policy=policy)
    assert 'in place of "My home is Leeds"' in context.messages[0]["content"]
    assert (texts(context.facts), texts(context.outdated)) == (["My home is York"], ["My home is Leeds"])
    assert [line.reason for line in context.receipt if line.kind == "fact" and line.included] == [Reason.CORRECTION]


def test_the_same_words_are_one_fact_however_they_are_labelled_and_the_same_value_is_not(sam, chat):
    chat.append("x", "", claims=[Claim("I love jazz", "user", "likes", "jazz")])
    chat.append("x", "", claims=[Claim("I love jazz!", "user", "likes music", "jazz")])
    assert sam.remember("i love JAZZ").text == "I love jazz"
    chat.append("x", "", claims=[Claim("I play jazz", "user", "likes", "jazz")])
    assert texts(sam.facts()) == ["I love jazz", "I play jazz"]


def test_tomorrow_said_on_two_days_is_two_facts_and_each_names_its_day(sam, chat):
    for day in (3, 10):
        late = datetime(2026, 5, day, 23, 30, tzinfo=timezone(timedelta(hours=-7)))
        chat.append("My exam is tomorrow", "Good luck", at=late)
    first, second = (
        sam.new_conversation("a").context("exam", pin=lambda fact: True).messages[0]["content"].split("\n")[1:3]
    )
    assert {"4 May" in first + second, "11 May" in first + second} == {True}


class Killed(BaseException):
    pass


def test_facts_that_a_dead_process_did_not_get_to_are_there_by_the_next_use(location, chat):
    def dies(text, background):
        raise Killed

    with pytest.raises(Killed):
        chat.append("My home is Leeds", "Noted", extractor=dies)
    with open_store(location) as other:
        other.user("sam").remember("My hobby is chess")
        assert sorted(texts(other.user("sam").facts())) == ["My hobby is chess", "My home is Leeds"]
    assert dump(location)["unread"] == []
