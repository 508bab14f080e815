"""The assistant through whole turns, with the built-in engine and the real MiniLM."""

from datetime import datetime, timedelta, timezone
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlens.assistant.app import Assistant
from memlens.turn import load_context, take_turn
from memory import Store
from memory.language import MiniLM
from tests.support.openai_server import OpenAIServer


@pytest.mark.parametrize(
    ("script", "reply"),
    [
        ("hello", "Hello!"),
        ("My name is Tariq | !good morning", "Hello again, Tariq!"),
        ("I live in Bath", "Noted: “I live in Bath”."),
        ("I live in Bath | !We moved to Hull", "Updated: “We moved to Hull”."),
        ("I live in Bath | !I live in Bath", "I know: you have told me that already."),
        ("I'm so tired | what did I just say?", "You said: “I'm so tired”."),
    ],
)
def test_it_says_what_it_did(talk, script, reply):
    assert talk(script).reply == reply


@pytest.mark.parametrize(
    ("script", "quoted"),
    [
        ("I'm Al and I live in Bath | !where do I live?", "I live in Bath"),
        ("I play the harp | I play golf | !what instrument do I play?", "I play the harp"),
        ("I hate olives | !do I like olives?", "I hate olives"),
        ("My son is called Leo | !do I have kids?", "My son is called Leo"),
        ("My wife Ana is a vet | !what does Ana do?", "My wife Ana is a vet"),
        ("I live in Bath | my dad lives in York | !where do I live | and my dad?", "my dad lives in York"),
        ("My dentist appointment is on Friday | !dentist", "My dentist appointment is on Friday"),
        ("I live in Bath | I moved to Hull | !where did I live before?", "I live in Bath"),
        ("I sing along to the radio in my Peugeot | !what do I drive?", "I sing along to the radio in my Peugeot"),
        ("I get migraines if I have red wine | !what sets off my migraines", "I get migraines if I have red wine"),
        ("Remember that 会议在星期五 | !会议", "会议在星期五"),
    ],
)
def test_an_answer_quotes_what_was_asked_for_and_no_more(talk, script, quoted):
    assert talk(script).reply == f"You told me today: “{quoted}”."


@pytest.mark.parametrize(
    ("script", "candidate"),
    [
        ("Is my name Bob? | what's my name?", "Bob"),
        ("If I lived in Oslo I'd ski | where do I live?", "Oslo"),
        ("My sister lives in Rome | where do I live?", "Rome"),
        ("My dog is called Rex | what's my cat called?", "Rex"),
        ("I have a tortoise. His name is Basil | what's my name?", "Basil"),
        ("My locker number is 88 | what's my passport number?", "88"),
        ("My favourite film is Alien | what's my favourite book?", "Alien"),
        ("I work at Acme | I no longer work at Acme | where do I work?", "Acme"),
        ("My daughter's number is 555 0142 | what is Edna's phone number", "0142"),
        ("I wear glasses at home | where do I work?", "glasses"),
        ("I have 3 cats | what is 3+3?", "cats"),
    ],
)
def test_what_it_does_not_know_it_says_and_names_no_candidate(talk, script, candidate):
    reply = talk(script).reply
    assert reply.startswith("I don't know")
    assert candidate not in reply


@pytest.mark.parametrize("message", ["what's the capital of Peru?", "who won the cup?", "write me a poem"])
def test_an_unrelated_message_puts_nothing_into_the_prompt(talk, message):
    turn = talk(f"I'm Al and I live in Bath | My sister Ana likes jazz | !{message}")
    assert turn.context.recalled == ()
    assert "language model" in turn.reply


def test_where_it_is_unsure_of_a_change_both_stay_and_the_newer_answers_first(talk):
    reply = talk("I drive a Fiat | I drive a Saab | !what do I drive?").reply
    assert reply == "You told me today: “I drive a Saab” and “I drive a Fiat”."


def test_a_standing_request_is_in_every_prompt(talk):
    rule = "Whenever I ask for a recipe, give it in grams"
    assert [fact.text for fact in talk(f"{rule} | !write me a poem").context.facts] == [rule]


def test_tomorrow_is_the_day_that_it_meant_where_it_was_said(talk):
    late = datetime(2031, 5, 3, 23, 30, tzinfo=timezone(timedelta(hours=-7)))  # already 4 May in UTC
    talk("My driving test is tomorrow", at=late)
    reply = talk("!when is my driving test?", at=late + timedelta(days=7)).reply
    assert reply == "You told me on 3 May 2031: “My driving test is tomorrow (4 May 2031)”."


@pytest.mark.parametrize(
    ("message", "word"), [("Ich wohne seit Mai in Freiburg", "Freiburg"), ("Я живу в Казани", "Казани")]
)
def test_another_language_gets_an_honest_reply_and_is_found_again(talk, message, word):
    assert "only understand English" in talk(message).reply
    assert message in talk(f"!{word}").reply


@pytest.mark.parametrize(("policy", "knows"), [("drop", False), ("summarize", True)])
def test_with_recall_off_only_the_prompt_remembers(talk, user, policy, knows):
    user.conversation("assistant").configure(budget=100, policy=policy, recall=False)
    chatter = " | ".join(["it is a lovely afternoon and the sun is out at last"] * 6)
    assert ("Bath" in talk(f"I live in Bath | {chatter} | where do I live?").reply) == knows


def test_a_change_made_in_another_conversation_outranks_the_window(talk, user):
    first = talk("I live in Bath").saved.message.conversation_id
    talk("!We moved to Hull")
    assert (
        take_turn(Assistant(), user.open(first), "where do I live?").reply == "You told me today: “We moved to Hull”."
    )


def test_a_message_is_embedded_once_a_turn(talk, monkeypatch):
    embedded, real = [], MiniLM.in_context
    monkeypatch.setattr(MiniLM, "in_context", lambda self, words: embedded.append(" ".join(words)) or real(self, words))
    talk("I keep a narrowboat on the Ouse")
    assert embedded == ["I keep a narrowboat on the Ouse"]


def test_it_works_by_words_alone(talk):
    with Store(":memory:", embedder=None) as store:
        turn = talk("I'm Al and I live in Bath | We moved to Hull | !where do I live?", user=store.user("al"))
    assert (turn.reading.embedder, turn.reply) == (None, "You told me today: “We moved to Hull”.")


def test_a_model_writes_the_reply_from_the_same_prompt(talk):
    talk("I live in Bath")
    with OpenAIServer("In Bath.") as server:
        turn = talk("!where do I live?", server.model())
    assert (turn.reply, turn.by_model) == ("In Bath.", True)
    assert any("I live in Bath" in part.content for part in turn.calls[0].parts)


def test_the_built_in_engine_answers_when_the_model_fails(talk):
    talk("I live in Bath")
    with OpenAIServer() as server:
        turn = talk("!where do I live?", server.model())
    assert turn.reply == "You told me today: “I live in Bath”."
    assert any("took over" in note for note in turn.notes)
    assert not turn.by_model


def test_the_examples_tell_change_list_and_forget(talk, user):
    told, moved, listed, forgot = map(talk, Assistant().examples())
    assert len(told.saved.facts) == 3
    assert moved.saved.replaced
    assert "Porto" in listed.reply
    assert forgot.answer.forget
    assert len(user.facts(history=True)) == 2


PIECES = """
    I my me is am not no and , . ? ! ' " ( ) - : 's she her it the a called have forget remember that what where who
    about sister dog Ana name live in to moved Friday at 3pm 9999999999 like now sorry if 猫 кот 🙂 [forgotten]
    yes everything except password save
"""
MESSAGES = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=9).map(" ".join)


@given(st.lists(MESSAGES | st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1), max_size=4))
def test_any_text_gets_a_reply_that_claims_only_what_was_saved(store, messages):
    chat = store.user(uuid4().hex).conversation("assistant")
    chat.configure(exchanges=1)
    for message in filter(str.strip, messages):
        turn = take_turn(Assistant(), chat, message)
        assert turn.reply.strip()
        assert not turn.saved.notes
        assert not turn.reply.startswith(("Noted", "Updated")) or turn.saved.facts


@pytest.mark.parametrize("piece", ["a", "my ", "I like x, ", "Remember that 猫 ", "what ", "hi ", '"', "not a "])
def test_the_longest_message_is_answered(talk, piece):
    assert talk((piece * 20_000)[:20_000]).reply


def test_an_empty_message_pins_nothing(talk, user):
    talk("I'm Al")
    assert load_context(Assistant(), user.conversation("assistant"), "").facts == []
