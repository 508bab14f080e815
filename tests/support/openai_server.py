"""A scripted model server for the real SDK. It refuses what OpenAI refuses.

    with OpenAIServer("a text", {"some": "json"}, calls(("get_weather", {"place": "Pune"}))) as server:
        turn = take_turn(app, chat, "hello", server.model())
    server.requests  # the bodies that it was sent

Each request takes the next reply of the script, and `otherwise` when the script has run out. The fact extractor's
requests are answered from `facts` instead. A reply is a text, a dict, a `Say`, or a function of the visit, which
answers by itself (as those in FAILURES do) or returns a reply.
"""

import json
import re
import uuid
from dataclasses import dataclass

from memlens.models.client import Model
from tests.support.loopback import Loopback, drip_body, drip_headers, flood, hang, html_page, sending

KEY = "sk-test-Zq81vXw47LmNp02RtYb6"
USAGE = 11, 7
NEVER_WITHOUT_REASONING = ("gpt-6-astra", "gpt-6.1-sol")


@dataclass
class Say:
    text: str = ""
    tool_calls: tuple = ()  # (name, arguments as a dict or as raw text)
    finish: str | None = "stop"  # None cuts the stream
    refusal: str | None = None
    pause: float = 0  # seconds between the chunks of a stream


def calls(*tool_calls):
    return Say(tool_calls=tool_calls, finish="tool_calls")


def error(status, message="No.", headers=None, **fields):
    body = {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": None, **fields}}
    return sending(body, status, headers=headers)


def events(*chunks, pause=0):
    def answer(visit):
        visit.start(kind="text/event-stream")
        for chunk in chunks:
            visit.wfile.write(
                f": waiting\n\ndata: {chunk if isinstance(chunk, str) else json.dumps(chunk)}\n\n".encode()
            )
            visit.server.owner.closing.wait(pause)

    return answer


def delta(finish=None, **fields):
    return {"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


# name: (the reply, words of the sentence that it must end in)
FAILURES = {
    "wrong key": (error(401, f"Incorrect API key provided: {KEY}.", code="invalid_api_key"), "API key"),
    "no credit": (error(429, "You exceeded your current quota.", type="insufficient_quota"), "no credit"),
    "rate limit": (error(429, headers={"Retry-After": 100}, code="rate_limit_exceeded"), "rate limit"),
    "5xx": (error(503, headers={"Retry-After": 100}, type="server_error"), "error 503"),
    "unknown model": (error(404, code="model_not_found"), "no model named"),
    "refused parameter": (error(400, f"Unsupported value in messages for {KEY}.", param="messages"), "refused"),
    "hang": (hang, "did not finish"),
    "dripped headers": (drip_headers, "did not finish"),
    "dripped body": (drip_body, "did not finish"),
    "cut stream": (events(delta(content="Half a")), "broke off"),
    "html": (html_page, "did not answer as a model server"),
    "refusal": (Say(refusal="I can't help with that."), "declined"),
    "truncated": (Say('{"facts": [{"te', finish="length"), "cut short"),
    "context too long": (error(400, "Too long.", code="context_length_exceeded"), "too long"),
    "empty": (Say(""), "empty"),
    "flood": (flood, "too large"),
}


class OpenAIServer(Loopback):
    def __init__(self, *script, otherwise=None, facts=None):
        super().__init__()
        self.url = f"{self.address}/v1"
        self.script = list(script)
        self.otherwise = otherwise or error(400, "The script has run out.")
        self.facts = facts or {"facts": []}

    @property
    def requests(self):
        return [visit.body for visit in self.visits]

    @property
    def environment(self):
        return {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": self.url}

    def model(self, name="gpt-6-luna", seconds=30):
        return Model(name, KEY, self.url, seconds)

    def objection(self, body):
        """The error that this request gets whatever the script says, or None."""
        return _objection(body)

    def usage(self, body):
        return USAGE

    def dress(self, data, body):
        """A reply of Chat Completions, or a chunk of one, with this server's own additions."""
        return data

    def answer(self, visit):
        body = visit.body
        if objection := self.objection(body):
            reply = objection
        elif body.get("response_format", {}).get("json_schema", {}).get("name") == "Facts":
            reply = self.facts
        else:
            reply = self.script.pop(0) if self.script else self.otherwise
        while callable(reply):
            reply = reply(visit)
        if reply is not None:
            say = reply if isinstance(reply, Say) else Say(reply if isinstance(reply, str) else json.dumps(reply))
            made = [
                (f"call_{len(self.visits)}_{n}", name, given if isinstance(given, str) else json.dumps(given))
                for n, (name, given) in enumerate(say.tool_calls)
            ]
            (_respond if visit.route.endswith("/responses") else _complete)(visit, say, made)


def _objection(body):
    if "input" in body:
        asked = {item["call_id"] for item in body["input"] if item.get("type") == "function_call"}
        answered = {item["call_id"] for item in body["input"] if item.get("type") == "function_call_output"}
        if asked != answered:
            return error(400, "No tool output found for a function call.")
        return _parted(body["input"])
    asked = {call["id"] for message in body["messages"] for call in message.get("tool_calls", ())}
    if asked != {message["tool_call_id"] for message in body["messages"] if message["role"] == "tool"}:
        return error(400, "Each tool call needs a tool message.", param="messages")
    if not body["model"].startswith("gpt-6"):
        return None
    effort = body.get("reasoning_effort")
    if effort == "none" and body["model"] in NEVER_WITHOUT_REASONING:
        return error(400, "Unsupported value: 'none'.", param="reasoning_effort", code="unsupported_value")
    if effort != "none" and body.get("tools"):
        return error(400, "Function tools are not supported with reasoning.", param="reasoning_effort")
    refused = [name for name in ("max_tokens", "n", "stop") if name in body]
    return error(400, "Unsupported parameter.", param=refused[0]) if refused else None


def _parted(items):
    """Reasoning must come with the item that followed it, and an item that has its id with its reasoning."""
    ids = [item.get("id") or "" for item in items]
    for id, following in zip(ids, [*ids[1:], ""], strict=True):
        kind, _, answer = id.partition("_")
        if kind == "rs" and following.split("_")[1:2] != [answer]:
            return error(400, f"Item '{id}' of type 'reasoning' was provided without its required following item.")
        if kind in ("fc", "msg") and f"rs_{answer.partition('_')[0]}" not in ids:
            return error(400, f"Item '{id}' was provided without its required 'reasoning' item.")
    return None


def _words(text):
    return re.findall(r"\s*\S+|\s+", text)


def _complete(visit, say, made):
    server, body = visit.server.owner, visit.body
    usage = dict(zip(("prompt_tokens", "completion_tokens"), server.usage(body), strict=True))
    usage["total_tokens"] = sum(count for count in usage.values() if isinstance(count, int))
    tool_calls = [{"id": id, "type": "function", "function": {"name": name, "arguments": a}} for id, name, a in made]
    if not visit.body.get("stream"):
        message = {"role": "assistant", "content": say.text or None, "refusal": say.refusal}
        choice = {"index": 0, "finish_reason": say.finish, "message": message | {"tool_calls": tool_calls or None}}
        visit.send(server.dress({"id": "chat", "object": "chat.completion", "choices": [choice], "usage": usage}, body))
        return
    chunks = [delta(role="assistant", refusal=say.refusal), *(delta(content=word) for word in _words(say.text))]
    for index, (id, name, arguments) in enumerate(made):
        chunks.append(delta(tool_calls=[{"index": index, "id": id, "type": "function", "function": {"name": name}}]))
        chunks += [delta(tool_calls=[{"index": index, "function": {"arguments": word}}]) for word in _words(arguments)]
    if say.finish:
        counted = [{"choices": [], "usage": usage}] if "stream_options" in visit.body else []
        chunks += [delta(say.finish), *counted, "[DONE]"]
    events(*(chunk if chunk == "[DONE]" else server.dress(chunk, body) for chunk in chunks), pause=say.pause)(visit)


def _respond(visit, say, made):
    tag, done = uuid.uuid4().hex[:8], {"status": "completed"}
    output = [{"type": "reasoning", "id": f"rs_{tag}", "summary": [], "encrypted_content": "sealed"}]
    for n, (id, name, arguments) in enumerate(made):
        call = {"call_id": id, "name": name, "arguments": arguments}
        output.append({"type": "function_call", "id": f"fc_{tag}_{n}", **call, **done})
    if say.text or say.refusal:
        text = {"type": "output_text", "text": say.text, "annotations": []}
        piece = {"type": "refusal", "refusal": say.refusal} if say.refusal else text
        output.append({"type": "message", "id": f"msg_{tag}", "role": "assistant", "content": [piece], **done})
    status = "incomplete" if say.finish == "length" else "completed"
    usage = {"input_tokens": USAGE[0], "output_tokens": USAGE[1], "total_tokens": sum(USAGE)}
    response = {"id": f"resp_{tag}", "status": status, "output": output, "usage": usage, "error": None}
    if not visit.body.get("stream"):
        visit.send(response)
        return
    chunks = [{"type": "response.output_text.delta", "delta": word} for word in _words(say.text)]
    ending = [{"type": f"response.{status}", "response": response}] if say.finish else []
    events(*chunks, *ending, pause=say.pause)(visit)
