import json
import threading

import pytest
from pydantic import BaseModel

from memlens.doctor import check
from memlens.models.records import ModelError, Round, Tool, part
from memlens.settings import Settings
from tests.support.loopback import drip_body, drip_headers, hang
from tests.support.openai_server import KEY, OpenAIServer, Say, calls, delta, error, events
from tests.support.providers import PROVIDERS, Gemini, Groq, Ollama, OpenRouter

HELLO = (part("message", "user", "Hello"),)
TOOLS = [Tool("get_weather", "The weather.", {"type": "object", "properties": {"place": {"type": "string"}}})]
TEN_TOKENS = "We walked along the river until the light faded. "


class Wish(BaseModel):
    thing: str


def talk(tokens, each=100):
    """A conversation of about so many tokens."""
    old = [part("window", "user", f"{n} " + TEN_TOKENS * (each // 10)) for n in range(tokens // each)]
    return (part("instructions", "system", TEN_TOKENS * 12), *old, *HELLO)


def failure_of(server, parts=HELLO):
    with server, pytest.raises(ModelError) as raised:
        server.model().move("agent", parts, TOOLS, [], on_text=print)
    return str(raised.value)


@pytest.mark.parametrize("on_text", [None, print], ids=["whole", "streamed"])
@pytest.mark.parametrize("provider", PROVIDERS)
def test_tools_go_round_twice(provider, on_text):
    two = calls(("get_weather", {"place": "Pune"}), ("get_weather", {"place": "Goa"}))
    with provider(two, calls(("get_weather", {"place": "Leh"})), "Goa is hottest.") as server:
        model, rounds = server.model(), []
        while (move := model.move("agent", HELLO, TOOLS, rounds, on_text=on_text)).tool_calls:
            rounds.append(Round(move, ("warm",) * len(move.tool_calls)))
    asked = [json.loads(call.arguments)["place"] for past in rounds for call in past.move.tool_calls]
    assert (asked, move.text) == (["Pune", "Goa", "Leh"], "Goa is hottest.")
    assert not any(call.error or call.warning for call in model.calls)


@pytest.mark.parametrize(("provider", "name"), [*((p, p.name) for p in PROVIDERS), (Groq, "llama-3.3-70b-versatile")])
def test_the_doctor_finds_each_provider_well(provider, name):
    with provider("Hello", {"total": 5}, calls(("get_time", {})), "It is noon.") as server:
        settings = Settings(embedder="off", openai_api_key=KEY, openai_base_url=server.url, openai_model=name)
        assert [finding.text for finding in check(settings) if not finding.ok] == []
    assert server.script == [] and {visit.route for visit in server.visits} == {"/v1/chat/completions"}


def test_a_full_memory_budget_fits_groqs_free_plan_at_the_first_try():
    with Groq("Hi") as server:
        assert server.model().write("reply", talk(5000)) == "Hi"
    assert len(server.visits) == 1


def test_a_shorter_reply_is_asked_for_when_the_request_is_over_the_minutes_tokens():
    with Groq("One", "Two") as server:
        model = server.model()
        assert [model.write("reply", talk(6500)) for _ in range(2)] == ["One", "Two"]
    assert [request["max_tokens"] for request in server.requests] == [2000, 1000, 1000]


def test_a_prompt_over_the_minutes_tokens_is_blamed_on_the_plan():
    sentence = failure_of(Groq(), talk(9000))
    assert "8,000 tokens a minute" in sentence and "context" not in sentence


def test_a_shorter_reply_is_asked_for_when_credit_is_low():
    with OpenRouter("Hi") as server:
        server.affordable = 700
        assert server.model().write("reply", HELLO) == "Hi"


def in_stream(**fields):
    return events(delta(content="So"), {"error": fields})


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (in_stream(message="Failed to call a function.", code="tool_use_failed", status_code=400), "could not read"),
        (in_stream(message="Parsing failed.", code="output_parse_failed"), "could not read"),
        (in_stream(message="Tool choice is none", status_code=400), "refused the request: Tool choice is none."),
        (in_stream(message="Bad role", type="invalid_request_error"), "refused the request: Bad role."),
        (in_stream(message="Slow down", status_code=429), "rate limit"),
        (in_stream(message="Oops", status_code=503), "error 503"),
        (in_stream(message="Upstream went away"), "broke off its reply: Upstream went away."),
        (events(delta(content="So") | {"x_groq": {"error": "over capacity"}}), "over capacity"),
        (error(429, "Limit reached on tokens per day (TPD)", {"Retry-After": 900}), "today's allowance"),
        (error(404, "No endpoints found matching your data policy"), "your data policy"),
        (error(404, "No endpoints found for vendor/model."), "no model named"),
        (error(400, "Provider returned error", metadata={"raw": "roles must alternate"}), "roles must alternate"),
        (error(400, "library/gemma does not support tools"), "cannot call tools"),
        (error(400, "`tool calling` is not supported with this model"), "cannot call tools"),
        (error(500, "tools param requires --jinja flag"), "cannot call tools"),
    ],
)
def test_a_failure_is_given_its_own_cause(reply, words, monkeypatch):
    monkeypatch.setattr("memlens.models.client.PAUSES", ())
    assert words in failure_of(OpenAIServer(otherwise=reply))


def test_a_model_without_tools_still_does_the_turns_other_steps():
    with OpenRouter({"thing": "tent"}) as server:
        server.tools, model = False, server.model()
        with pytest.raises(ModelError, match="vendor/model cannot call tools"):
            model.move("agent", HELLO, TOOLS, [])
        assert model.fill("wish", HELLO, Wish).thing == "tent"


def test_a_refusal_to_stop_thinking_is_met_once_a_turn():
    with Gemini("One", "Two") as server:
        model = server.model()
        assert [model.write("reply", HELLO) for _ in range(2)] == ["One", "Two"]
    assert [request.get("reasoning_effort") for request in server.requests] == ["none", None, None]


@pytest.mark.parametrize("on_text", [None, print], ids=["whole", "streamed"])
@pytest.mark.parametrize(
    "prompt",
    [talk(6000), talk(3900), talk(5000, each=5000), (part("message", "user", TEN_TOKENS * 450),)],
    ids=["many dropped", "one or two dropped", "a long one dropped", "halved"],
)
def test_a_prompt_that_ollama_cut_is_noticed(prompt, on_text):
    with Ollama("Hi") as server:
        (model := server.model()).write("reply", prompt, on_text)
    assert "cut the prompt" in model.calls[0].warning and f"{model.calls[0].tokens_in:,}" in model.calls[0].warning


@pytest.mark.parametrize(("provider", "size"), [(Ollama, 300), (Ollama, 3000), (Ollama, 9000), (Gemini, 3700)])
def test_a_prompt_that_was_read_whole_gets_no_warning(provider, size):
    with provider("Hi") as server:
        server.context = 32_768
        (model := server.model()).write("reply", talk(size))
    assert model.calls[0].warning == ""


@pytest.mark.parametrize(
    "slow", [hang, drip_headers, drip_body, Say("and " * 2000, pause=0.05), error(500, headers={"Retry-After": 10})]
)
def test_another_thread_can_stop_the_model(slow):
    def stopping(visit):
        threading.Timer(0.1, model.cancel).start()
        return slow

    with OpenAIServer(stopping, "Hi") as server:
        model = server.model()
        for _ in range(2):
            with pytest.raises(ModelError, match="You stopped the model"):
                model.write("reply", HELLO, print)
    assert len(server.visits) == 1 and model.calls[0].seconds < 9


def test_stopping_hangs_up_so_that_the_server_can_stop_too():
    hung_up = threading.Event()

    def until_hung_up(visit):
        model.cancel()
        visit.rfile.read()
        hung_up.set()

    with OpenAIServer(until_hung_up) as server:
        model = server.model()
        with pytest.raises(ModelError):
            model.write("reply", HELLO)
        assert hung_up.wait(10)
