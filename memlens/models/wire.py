"""The two forms that a request and its reply can take: Chat Completions, and OpenAI's Responses."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, ClassVar

from memlens.models.failures import BROKE_OFF, DECLINED, TRUNCATED, Failure
from memlens.models.records import Move, Round, Tool, ToolCall
from memory import Part, as_messages

Json = dict[str, Any]


class ErrorInReply(Exception):
    """The server answered 200 and put its error, the one argument, in the body."""


class Chat:
    """One exchange in Chat Completions, which every compatible server speaks."""

    path: ClassVar[str] = "/chat/completions"
    # What goes back to the server with a tool's result: the standard fields, and those in which Gemini, OpenRouter and
    # DeepSeek carry a model's thoughts. Servers refuse fields that they themselves wrote, such as Groq's `channel`.
    _REPLAYED = ("content", "reasoning_content", "reasoning_details", "extra_content")
    _REPLAYED_OF_CALL = ("id", "extra_content")

    def __init__(self) -> None:
        self.usage: tuple[int | None, int | None] = None, None
        self.from_ollama = False
        self._message: Json = {"role": "assistant"}
        self._calls: list[Json] = []
        self._latest: dict[int | None, Json] = {}  # the call that each index of a stream is writing
        self._finish: str | None = None

    @staticmethod
    def request(parts: Sequence[Part], tools: Sequence[Tool], rounds: Sequence[Round]) -> Json:
        messages: list[Json] = [*as_messages(parts)]
        for past in rounds:
            messages.append(past.move.raw)
            for call, result in zip(past.move.tool_calls, past.results, strict=True):
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        offered = [{"type": "function", "function": asdict(tool)} for tool in tools]
        return {"messages": messages} | ({"tools": offered} if tools else {})

    @property
    def text(self) -> str:
        return str(self._message.get("content") or "")

    def take(self, data: Json, whole: bool) -> None:
        """Take in a whole reply, or one chunk of a stream."""
        groq = data.get("x_groq") or {}
        if groq.get("error"):
            raise ErrorInReply(groq)
        self.from_ollama |= data.get("system_fingerprint") == "fp_ollama"
        if usage := data.get("usage") or groq.get("usage"):
            self.usage = usage.get("prompt_tokens"), usage.get("completion_tokens")
        if not whole and not data.get("choices"):
            return
        choice = data["choices"][0]
        self._finish = choice.get("finish_reason") or self._finish or ("stop" if whole else None)
        if self._finish == "error":  # OpenRouter
            raise ErrorInReply(choice)
        for name, value in (choice.get("message" if whole else "delta") or {}).items():
            if name == "tool_calls":
                for piece in value or ():
                    self._take_call(piece, whole)
            elif value and name in (*self._REPLAYED, "refusal"):
                joined = name in self._message and not isinstance(value, dict)
                self._message[name] = self._message[name] + value if joined else value

    def _take_call(self, piece: Json, whole: bool) -> None:
        # Gemini leaves the index out or gives each call the same one, so a name with a new id starts a call too.
        index, function = piece.get("index"), piece.get("function") or {}
        call = self._latest.get(index)
        if whole or not call or (function.get("name") and piece.get("id") != call["id"]):
            call = {"id": f"call_{len(self._calls)}", "type": "function", "function": {"name": "", "arguments": ""}}
            self._calls.append(call)
            self._latest[index] = call
        call.update({name: piece[name] for name in self._REPLAYED_OF_CALL if piece.get(name)})
        arguments = function.get("arguments") or ""
        call["function"]["name"] = function.get("name") or call["function"]["name"]
        call["function"]["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)

    def move(self) -> Move:
        if self._finish is None:
            raise Failure(BROKE_OFF)
        if self._finish == "content_filter" or self._message.get("refusal"):
            raise Failure(DECLINED)
        if self._finish == "length":
            raise Failure(TRUNCATED)
        if not isinstance(self._message.get("content", ""), str):
            raise TypeError("content")
        calls = self._calls
        made = tuple(ToolCall(call["id"], call["function"]["name"], call["function"]["arguments"]) for call in calls)
        return Move(self.text, made, {"content": None, **self._message, "tool_calls": calls})


class Responses:
    """One exchange in the Responses API, the only way in which some of OpenAI's models take tools."""

    path: ClassVar[str] = "/responses"
    from_ollama = False

    def __init__(self) -> None:
        self.usage: tuple[int | None, int | None] = None, None
        self.text = ""
        self._response: Json | None = None

    @staticmethod
    def request(parts: Sequence[Part], tools: Sequence[Tool], rounds: Sequence[Round]) -> Json:
        items: list[Json] = [*as_messages(parts)]
        for past in rounds:
            items += past.move.raw
            for call, result in zip(past.move.tool_calls, past.results, strict=True):
                items.append({"type": "function_call_output", "call_id": call.id, "output": result})
        offered = [{"type": "function", "strict": False, **asdict(tool)} for tool in tools]
        # With nothing stored, the model's reasoning has to travel with the rounds.
        body = {"input": items, "store": False, "include": ["reasoning.encrypted_content"]}
        return body | ({"tools": offered} if tools else {})

    def take(self, data: Json, whole: bool) -> None:
        """Take in a whole reply, or one event of a stream."""
        kind = data.get("type")
        if kind == "response.output_text.delta":
            self.text += data["delta"]
        elif kind in ("error", "response.failed"):
            raise ErrorInReply(data.get("response", data))
        elif whole or kind in ("response.completed", "response.incomplete"):
            self._response = response = data if whole else data["response"]
            usage = response.get("usage") or {}
            self.usage = usage.get("input_tokens"), usage.get("output_tokens")

    def move(self) -> Move:
        if self._response is None:
            raise Failure(BROKE_OFF)
        items = self._response["output"]
        content = [piece for item in items if item["type"] == "message" for piece in item["content"]]
        if any(piece["type"] == "refusal" for piece in content):
            raise Failure(DECLINED)
        if self._response.get("status") == "incomplete":
            raise Failure(TRUNCATED)
        calls = [item for item in items if item["type"] == "function_call"]
        made = tuple(ToolCall(call["call_id"], call["name"], call["arguments"]) for call in calls)
        return Move("".join(piece["text"] for piece in content), made, items)


Exchange = Chat | Responses
