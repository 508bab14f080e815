import logging
import traceback
from urllib.parse import quote

import pytest

from memlens.models.client import Model
from memlens.models.records import ModelError
from memory import Part
from tests.support.loopback import sending
from tests.support.openai_server import FAILURES, KEY, OpenAIServer, Say, delta, error, events

PARTS = (Part("message", "user", "Hello", 2),)


def failure_of(model):
    with pytest.raises(ModelError) as raised:
        model.write("reply", PARTS, lambda text: None)
    return raised.value


@pytest.mark.parametrize("name", FAILURES)
def test_each_failure_ends_in_one_sentence_with_no_key(name, caplog):
    caplog.set_level(logging.DEBUG)
    reply, words = FAILURES[name]
    with OpenAIServer(otherwise=reply) as server:
        model = server.model(seconds=0.4 if words == "did not finish" else 30)
        failure = failure_of(model)
    assert words in str(failure) and str(failure).endswith(".") and "\n" not in str(failure)
    assert [call.error for call in model.calls] == [str(failure)]
    assert KEY not in "".join([*traceback.format_exception(failure), repr(model), repr(model.calls), caplog.text])


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (sending([{"error": {"code": 400, "message": "API key not valid."}}], 400), "accept the API key"),
        (error(402, "Insufficient credits"), "no credit"),
        (sending({"error": {"code": 402, "message": "Top up"}}), "no credit"),
        (events(delta(content="So"), {"error": {"code": 402, "message": "Top up"}}), "no credit"),
        (sending({"choices": [{"finish_reason": "error", "error": {"code": 402}}]}), "no credit"),
        (sending({"error": "model 'x' not found"}, 404), "no model named"),
        (error(400, "The request exceeds the available context size", type="exceed_context_size_error"), "too long"),
        (error(413, "Request Entity Too Large"), "too long"),
        (error(403, "Country not supported"), "refused the request: Country not supported"),
        (Say("Well", finish="content_filter"), "declined"),
        (sending(b"", 307, headers={"Location": "/elsewhere"}), "check OPENAI_BASE_URL"),
        (sending("{broken"), "check OPENAI_BASE_URL"),
        (sending({"choices": None}), "check OPENAI_BASE_URL"),
        (sending({"choices": [{"message": {"content": 7}}]}), "check OPENAI_BASE_URL"),
        (sending([]), "check OPENAI_BASE_URL"),
        (events("{broken"), "check OPENAI_BASE_URL"),
        (lambda visit: None, "broke off"),
        (lambda visit: visit.start(headers={"Content-Length": 50}), "broke off"),
        (Say("long" * 6000), "too large"),
        (sending("x" * 5_000_000, 400), "too large"),
    ],
)
def test_every_providers_way_of_failing_is_understood(reply, words):
    with OpenAIServer(otherwise=reply) as server:
        assert words in str(failure_of(server.model()))
    assert len(server.visits) == 1


@pytest.mark.parametrize(
    "url", ["http://127.0.0.1:1/v1", "127.0.0.1:1", "http://127.0.0.1:port", "http://127.0.0.1:99999"]
)
def test_a_wrong_address_names_the_setting(url):
    assert "OPENAI_BASE_URL" in str(failure_of(Model("any", KEY, url)))


@pytest.mark.parametrize(
    "stumble", [error(500), error(429, headers={"Retry-After": 0}), error(400, code="tool_use_failed")]
)
def test_a_passing_failure_is_tried_again(stumble):
    with OpenAIServer(stumble, "Hi") as server:
        assert server.model().write("reply", PARTS) == "Hi"


def test_a_server_in_trouble_gets_three_tries_in_a_turn():
    with OpenAIServer(otherwise=error(502)) as server:
        model = server.model()
        assert str(failure_of(model)) == str(failure_of(model))
    assert (len(server.visits), len(model.calls)) == (3, 2)


@pytest.mark.parametrize("name", ["wrong key", "no credit", "rate limit", "unknown model", "html", "hang"])
def test_a_failure_that_would_repeat_ends_the_turns_calls(name):
    with OpenAIServer(FAILURES[name][0], "Hi") as server:
        model = server.model(seconds=0.4 if name == "hang" else 30)
        assert str(failure_of(model)) == str(failure_of(model))
    assert server.script[-1:] == ["Hi"]


@pytest.mark.parametrize("name", ["refusal", "truncated", "cut stream", "context too long", "refused parameter"])
def test_a_failure_of_one_prompt_leaves_the_next_its_chance(name):
    with OpenAIServer(FAILURES[name][0], "Hi") as server:
        failure_of(model := server.model())
        assert model.write("reply", PARTS) == "Hi"


def test_a_stream_that_never_ends_meets_the_deadline():
    with OpenAIServer(Say("and " * 2000, pause=0.05)) as server:
        assert "0.4 seconds" in str(failure_of(server.model(seconds=0.4)))


@pytest.mark.parametrize(
    "key", ["sk-abc\u200bdef-secret", "sk-abc\nX-Evil: secret", "“sk-abcdef-secret”", "sk-a secret"]
)
def test_a_key_with_odd_characters_is_neither_sent_nor_shown(key):
    with OpenAIServer("Hi") as server:
        sentence = str(failure_of(Model("any", key, server.url)))
    assert "paste it again" in sentence and "secret" not in sentence
    assert server.visits == []


def test_a_key_that_is_echoed_escaped_or_masked_is_hidden():
    key = 'sk-"Odd/one"+Zq81vXw47LmN'
    with OpenAIServer(error(400, f"Bad: {quote(key)} {key!r} sk-***7LmN end")) as server:
        assert str(failure_of(Model("any", key, server.url))).endswith("Bad: [key] [key] [key] end.")


def test_a_key_that_is_echoed_in_a_reply_is_hidden_even_half_written():
    heard = []
    halves = events(delta(content=f"It is {KEY[:20]}"), delta("stop", content=KEY[20:]), pause=0.05)
    with OpenAIServer(halves) as server:
        assert server.model().write("reply", PARTS, heard.append) == "It is [key]"
    assert set(heard) == {"It is [key]"}
