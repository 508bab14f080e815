import asyncio
import json
import threading

import pytest
from pydantic import BaseModel

from memlens.models.client import Model
from memlens.models.records import ModelError, Round, Tool
from memory import Part
from tests.support.openai_server import KEY, USAGE, OpenAIServer, Say, calls, delta, error, events

PARTS = (Part("instructions", "system", "Be brief.", 3), Part("message", "user", "Hello", 2))
TOOLS = [Tool("get_weather", "The weather.", {"type": "object", "properties": {"place": {"type": "string"}}})]
TWO_CITIES = calls(("get_weather", {"place": "Pune"}), ("get_weather", {"place": "Goa"}))


class Wish(BaseModel):
    thing: str
    price: float | None = None


def places(move):
    return [json.loads(call.arguments)["place"] for call in move.tool_calls]


def test_a_reply_streams_to_the_callers_thread_and_is_recorded():
    heard, go_on = [], threading.Event()

    def in_two_halves(visit):
        events(delta(content="Good"))(visit)
        go_on.wait(20)
        visit.wfile.write(f"data: {json.dumps(delta('stop', content=' morning'))}\n\n".encode())

    def hear(text):
        heard.append((text, threading.current_thread()))
        go_on.set()

    with OpenAIServer(in_two_halves) as server:
        model = server.model()
        assert model.write("reply", PARTS, hear) == "Good morning"
    assert (heard[0][0], heard[-1][0]) == ("Good", "Good morning")
    assert {thread for _, thread in heard} == {threading.current_thread()}
    assert [(call.step, call.parts, call.output, call.error) for call in model.calls] == [
        ("reply", PARTS, "Good morning", "")
    ]
    assert server.requests[0]["messages"] == [{"role": part.role, "content": part.content} for part in PARTS]


def test_a_caller_with_a_running_event_loop_is_served():
    async def in_a_notebook():
        return server.model().write("reply", PARTS)

    with OpenAIServer("Hi") as server:
        assert asyncio.run(in_a_notebook()) == "Hi"


@pytest.mark.parametrize("text", ['{"thing": "tent"}', '```json\n{"thing": "tent"}\n```', 'Sure: {"thing": "tent"}!'])
def test_structured_output_is_strict_and_is_found_inside_fences(text):
    with OpenAIServer(text) as server:
        assert server.model().fill("wish", PARTS, Wish) == Wish(thing="tent")
    asked = server.requests[0]["response_format"]["json_schema"]
    assert asked["strict"] and asked["schema"]["required"] == ["thing", "price"]
    assert "stream" not in server.requests[0]


@pytest.mark.parametrize("text", ['{"thing": "te', "[1, 2]", '{"thing": 5}', "No idea.", '{"a":' * 3000 + "}"])
def test_json_that_does_not_fit_is_an_error_and_is_recorded(text):
    with OpenAIServer(text) as server, pytest.raises(ModelError, match="not the JSON"):
        (model := server.model()).fill("wish", PARTS, Wish)
    assert model.calls[0].output == text


@pytest.mark.parametrize("on_text", [None, lambda text: None], ids=["whole", "streamed"])
@pytest.mark.parametrize(("name", "route"), [("gpt-6-luna", "/v1/chat/completions"), ("gpt-6-astra", "/v1/responses")])
def test_parallel_tool_calls_go_round_and_nothing_is_stored(name, route, on_text):
    with OpenAIServer(TWO_CITIES, "Goa is hotter.") as server:
        model = server.model(name)
        first = model.move("agent", PARTS, TOOLS, [], on_text=on_text)
        last = model.move("agent", PARTS, TOOLS, [Round(first, ("28 C", "33 C"))], on_text=on_text)
    assert places(first) == ["Pune", "Goa"]
    assert (last.text, last.tool_calls) == ("Goa is hotter.", ())
    assert server.visits[-1].route == route
    assert all(request["store"] is False for request in server.requests)
    assert "33 C" in json.dumps(server.requests[-1])
    assert [(part.kind, part.role) for part in model.calls[1].parts[2:]] == [
        ("data", role) for role in ("assistant", "tool", "tool")
    ]
    assert [(call.tokens_in, call.tokens_out) for call in model.calls] == [USAGE, USAGE]


def test_a_reasoning_models_sealed_thoughts_go_back_to_it():
    with OpenAIServer(TWO_CITIES, "Goa.") as server:
        model = server.model("gpt-6-astra")
        first = model.move("agent", PARTS, TOOLS, [])
        model.move("agent", PARTS, TOOLS, [Round(first, ("1", "2"))], must_answer=True)
    assert server.requests[-1]["input"][2]["encrypted_content"] == "sealed"


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Say("Half", finish=None), "broke off"),
        (Say("Half", finish="length"), "cut short"),
        (Say(refusal="No."), "declined"),
        (events({"type": "response.failed", "response": {"error": {"code": "insufficient_quota"}}}), "no credit"),
    ],
)
def test_an_unfinished_response_is_an_error(reply, words):
    with OpenAIServer(reply) as server, pytest.raises(ModelError, match=words):
        server.model("gpt-6-astra").move("agent", PARTS, TOOLS, [], on_text=lambda text: None)


def test_a_model_that_must_answer_gets_no_tools_and_its_calls_are_ignored():
    with OpenAIServer(Say("Warm.", TWO_CITIES.tool_calls), TWO_CITIES) as server:
        model = server.model()
        assert model.move("agent", PARTS, TOOLS, [], must_answer=True).tool_calls == ()
        with pytest.raises(ModelError, match="empty"):
            model.move("agent", PARTS, TOOLS, [], must_answer=True)
    assert not any("tools" in request or "tool_choice" in request for request in server.requests)


def test_a_swarm_of_tool_calls_is_refused():
    with OpenAIServer(calls(*TWO_CITIES.tool_calls * 7)) as server, pytest.raises(ModelError, match="at once"):
        server.model().move("agent", PARTS, TOOLS, [])


@pytest.mark.parametrize("index", [{}, {"index": 0}])
@pytest.mark.parametrize("ids", [("a", "b"), ("", "")])
def test_geminis_calls_are_told_apart_and_their_signatures_go_back(index, ids):
    signed = {"extra_content": {"google": {"thought_signature": "sig"}}}
    pieces = [
        {"id": id, "function": {"name": "get_weather", "arguments": json.dumps({"place": place})}, **index, **signed}
        for id, place in zip(ids, ("Pune", "Goa"), strict=True)
    ]
    with OpenAIServer(events(*(delta(tool_calls=[piece]) for piece in pieces), delta("stop")), "Goa.") as server:
        model = server.model("gemini-flash")
        first = model.move("agent", PARTS, TOOLS, [], on_text=lambda text: None)
        model.move("agent", PARTS, TOOLS, [Round(first, ("1", "2"))])
    assert places(first) == ["Pune", "Goa"]
    assert len({call.id for call in first.tool_calls}) == 2
    assert all(signed.items() <= call.items() for call in server.requests[1]["messages"][2]["tool_calls"])


def test_other_servers_get_none_of_openais_own_parameters():
    with OpenAIServer("<think>Hmm.</think>\nI run on ollama.") as server:
        assert Model("qwen3", "ollama", server.url).write("reply", PARTS) == "I run on ollama."
    assert set(server.requests[0]) == {"model", "messages", "max_tokens", "reasoning_effort"}


@pytest.mark.parametrize(
    ("refusal", "gone"),
    [
        (error(400, param="reasoning_effort"), "reasoning_effort"),
        (error(422, "Extra inputs are not permitted: stream_options"), "stream_options"),
        (error(400, "Your organization must be verified to stream this model.", param="stream"), "stream"),
        (error(400, "Unknown name 'max_completion_tokens'"), "max_completion_tokens"),
    ],
)
def test_a_refused_parameter_is_left_out_for_the_rest_of_the_turn(refusal, gone):
    heard = []
    with OpenAIServer(refusal, "One", "Two") as server:
        model = server.model()
        assert [model.write("reply", PARTS, heard.append) for _ in range(2)] == ["One", "Two"]
    assert [gone in request for request in server.requests] == [True, False, False]
    assert heard[-1] == "Two"


def test_a_server_that_wants_the_newer_length_limit_gets_it():
    with OpenAIServer(error(400, "Use 'max_completion_tokens' instead.", param="max_tokens"), "Hi") as server:
        server.model("our-deployment").write("reply", PARTS)
    assert set(server.requests[1]) == {"model", "messages", "max_completion_tokens", "reasoning_effort"}


def test_a_model_without_structured_output_is_told_the_schema_and_the_call_shows_it():
    refusal = error(400, "This model does not support response format `json_schema`.")
    with OpenAIServer(refusal, {"thing": "tent"}) as server:
        model = server.model("llama-on-groq")
        assert model.fill("wish", PARTS, Wish).thing == "tent"
    assert "response_format" not in server.requests[1]
    assert '"thing"' in model.calls[0].parts[0].content
    assert model.calls[0].parts[0].content in server.requests[1]["messages"][0]["content"]


def test_a_whole_reply_to_a_request_for_a_stream_is_taken():
    heard = []
    with OpenAIServer(lambda visit: visit.send({"choices": [{"message": {"content": "Hi"}}]})) as server:
        assert server.model().write("reply", PARTS, heard.append) == "Hi"
    assert heard == ["Hi"]


def test_characters_that_a_database_refuses_are_taken_out():
    with OpenAIServer("a\0b\ud83dc") as server:
        assert server.model().write("reply", PARTS) == "ab?c"


def test_nothing_from_the_environment_reaches_the_server(monkeypatch):
    with OpenAIServer() as operators, OpenAIServer("Hi", "Hi") as server:
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "operators-secret")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: operators-secret\nX-Key: operators-secret")
        monkeypatch.setenv("OPENAI_BASE_URL", operators.url)
        monkeypatch.setattr("memlens.models.client.OPENAI_URL", server.url)
        Model("gpt-6-luna", f" {KEY}\n").write("reply", PARTS)
        Model("gpt-6-luna", None).write("reply", PARTS)
    assert operators.visits == []
    assert [visit.headers["Authorization"] for visit in server.visits] == [f"Bearer {KEY}", "Bearer no-key"]
    assert not any("operators-secret" in str(visit.headers) for visit in server.visits)
