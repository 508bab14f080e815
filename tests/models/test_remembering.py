from datetime import UTC, datetime

import pytest

from memlens.assistant.app import Assistant
from memlens.models.records import ModelError
from memlens.models.remembering import model_claims, model_summarizer
from memlens.turn import take_turn
from memory import Claim, Fact, Message, Store
from memory.language import read
from tests.support.openai_server import OpenAIServer

NOW = datetime(2031, 3, 1, tzinfo=UTC)
KNOWN = [
    Fact(3, "My sister lives in Oslo", "sister", "home", "Oslo", NOW),
    Fact(2, "I live in Leeds", "user", "home", "Leeds", NOW),
    Fact(1, "My name is Sam", "user", "name", "Sam", NOW),
]
TALK = [Message(1, 1, "user", "We can spend 1,200 on the trip", NOW), Message(2, 1, "assistant", "Noted.", NOW)]


def extracted(message, value, attribute="likes", subject="user", replaces=()):
    found = {"subject": subject, "attribute": attribute, "value": value, "replaces": replaces}
    with OpenAIServer(facts={"facts": [found, found]}) as server:
        return model_claims(server.model(), read(message), KNOWN)


def test_a_fact_beyond_the_heads_is_kept_in_the_users_words_and_replaces_only_its_rival():
    claims = extracted("Hola. Ahora vivo en Madrid.", "madrid", "home", replaces=[1, 2, 3, 99])
    assert claims == [Claim("Ahora vivo en Madrid", "user", "home", "Madrid", single=True, replaces=(2,))]


@pytest.mark.parametrize(
    ("message", "found", "kept"),
    [
        ("I keep bees", [], [("user", "bees")]),
        ("My brother lives in Bergen", [("user", "home", "Bergen")], [("brother", "Bergen")]),
        ("Ahora vivo en Madrid", [("user", "likes", "Madrid")], [("user", "Madrid")]),
    ],
)
def test_a_silent_or_mistaken_model_loses_no_fact(message, found, kept):
    facts = [{"subject": who, "attribute": what, "value": value, "replaces": [1]} for who, what, value in found]
    with Store(":memory:", embedder=None) as store, OpenAIServer("Fine.", facts={"facts": facts}) as server:
        user = store.user("sam")
        user.remember("I live in Leeds")
        take_turn(Assistant(), user.conversation("assistant"), message, server.model())
        assert [(fact.subject, fact.value) for fact in user.facts()] == [("user", "Leeds"), *kept]


def test_the_model_cannot_turn_a_remark_into_something_that_the_apps_act_on():
    claims = extracted("Nothing beats Lisbon in my opinion", "Lisbon", "home", replaces=[1, 2])
    assert not any(claim.attribute or claim.replaces for claim in claims)


@pytest.mark.parametrize(
    ("message", "value", "subject"),
    [
        ("I enjoy chess", "poker", "user"),
        ("I enjoy chess", "", "user"),
        ("I enjoy chess", "he", "user"),
        ("Do I enjoy chess?", "chess", "user"),
        ("If I moved to Rome I would be happy", "Rome", "user"),
        ("I want a camera with a good lens", "camera", "user"),
        ("weather in Quito", "Quito", "user"),
        ("headphones", "headphones", "user"),
        ("I live in Leeds", "Leeds", "user"),
        ("Ahora vivo en Madrid", "Madrid", "uncle"),
    ],
)
def test_what_was_not_stated_or_is_not_new_is_not_kept(message, value, subject):
    assert extracted(message, value, subject=subject) == []


def test_a_summary_is_extended_from_the_old_one():
    with OpenAIServer("Sam has 1200 for a trip.") as server:
        assert model_summarizer(server.model())("The user is Sam.", TALK, 50) == "Sam has 1200 for a trip."
    assert all(words in server.requests[0]["messages"][1]["content"] for words in ("The user is Sam.", TALK[0].text))


@pytest.mark.parametrize(("summary", "why"), [("A trip. " * 40, "longer"), ("They have 2,100.", "nobody had said")])
def test_a_summary_that_overruns_or_invents_a_figure_is_refused(summary, why):
    with OpenAIServer(summary) as server, pytest.raises(ModelError, match=why):
        model_summarizer(server.model())("", TALK, 50)
