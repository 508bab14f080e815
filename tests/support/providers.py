"""The compatible servers, each with the habits that its documentation and its users report."""

import json
import re

from memlens.models.client import Model
from tests.support.loopback import sending
from tests.support.openai_server import KEY, OpenAIServer, error


def tokens(message):
    """As a real tokenizer would count a message of English: its words and marks, and a few for the template."""
    return 4 + len(re.findall(r"\w+|[^\w\s]", message.get("content") or ""))


def message_of(data):
    choices = data.get("choices") or [{}]
    return choices[0].get("delta") or choices[0].get("message") or {}


class Provider(OpenAIServer):
    name = ""

    def model(self, name=None, seconds=30):
        return Model(name or self.name, KEY, self.url, seconds)

    def read(self, body):
        """How many tokens of the prompt it reads."""
        return sum(map(tokens, body["messages"]))

    def usage(self, body):
        return self.read(body), 7


class Groq(Provider):
    """The free plan."""

    name = "openai/gpt-oss-120b"
    A_MINUTE = 8000

    def objection(self, body):
        for at, message in enumerate(body["messages"]):
            for name in message.keys() - {"role", "content", "tool_calls", "tool_call_id"}:
                return error(400, f"'messages.{at}' : property '{name}' is unsupported")
        for name in body.keys() & {"store", "logprobs", "logit_bias"}:
            return error(400, f"property '{name}' is unsupported")
        if "gpt-oss" not in body["model"]:
            if "reasoning_effort" in body:
                return error(400, "`reasoning_effort` is not supported with this model")
            if "response_format" in body:
                return error(400, "This model does not support response format `json_schema`.")
        elif body.get("reasoning_effort") == "none":
            return error(400, "`reasoning_effort` must be one of `low`, `medium`, or `high`")
        asked = self.read(body) + body.get("max_tokens", 0)
        if asked > self.A_MINUTE:
            text = f"Request too large on tokens per minute (TPM): Limit {self.A_MINUTE}, Requested {asked}"
            return error(413, text, type="tokens", code="rate_limit_exceeded")
        return super().objection(body)

    def dress(self, data, body):
        if message := message_of(data):
            message |= {"reasoning": "Hm. "} | ({"channel": "analysis"} if body.get("stream") else {})
        return data


class OpenRouter(Provider):
    name = "vendor/model"
    tools = True
    affordable = 100_000

    def objection(self, body):
        if "tools" in body and not self.tools:
            return sending({"error": {"code": 404, "message": "No endpoints found that support tool use."}}, 404)
        if body.get("reasoning_effort") == "none":
            return sending({"error": {"code": 400, "message": "Reasoning is mandatory for this endpoint."}}, 400)
        if body["max_tokens"] > self.affordable:
            return error(402, f"This request requires more credits, or fewer max_tokens: at most {self.affordable}.")
        if any("tool_calls" in message and not message.get("reasoning_details") for message in body["messages"]):
            upstream = {"raw": "A thinking block must come before a tool call."}
            return error(400, "Provider returned error", metadata=upstream)
        return super().objection(body)

    def dress(self, data, body):
        if message_of(data).get("role"):
            message_of(data)["reasoning_details"] = [{"type": "reasoning.encrypted", "data": "sealed"}]
        return data


class Ollama(Provider):
    """A thinking model, which thinks its reply away unless it is told not to."""

    name = "qwen3:8b"
    context = 4096

    def read(self, body):
        """The oldest messages go first, but not the system's. If the rest is still too long, half a context stays."""
        messages = list(body["messages"])
        for message in [message for message in messages[:-1] if message["role"] != "system"]:
            if sum(map(tokens, messages)) > self.context:
                messages.remove(message)
        total = sum(map(tokens, messages))
        return total if total <= self.context else self.context // 2 + 2

    def dress(self, data, body):
        if body.get("reasoning_effort") != "none" and data.get("choices"):
            thought = {"delta" if body.get("stream") else "message": {"content": "", "reasoning": "Hm. "}}
            data["choices"] = [{"finish_reason": "length", **thought}]
        return data | {"system_fingerprint": "fp_ollama"}


class Gemini(Provider):
    name = "gemini-3-pro"

    def objection(self, body):
        def refusal(text):
            return sending([{"error": {"code": 400, "message": text, "status": "INVALID_ARGUMENT"}}], 400)

        if "store" in body:
            return refusal('Invalid JSON payload received. Unknown name "store"')
        if body.get("reasoning_effort") == "none":
            return refusal("Budget 0 is invalid. This model only works in thinking mode.")
        made = [call for message in body["messages"] for call in message.get("tool_calls", ())]
        if any("thought_signature" not in json.dumps(call) for call in made):
            return refusal("Function call is missing a thought_signature.")
        return super().objection(body)

    def dress(self, data, body):
        for call in message_of(data).get("tool_calls") or ():
            call.pop("index", None)
            if "id" in call:
                call["extra_content"] = {"google": {"thought_signature": "signed"}}
        for choice in data.get("choices", ()):
            if choice["finish_reason"] == "tool_calls":
                choice["finish_reason"] = "stop"
        return data


PROVIDERS = [Groq, OpenRouter, Ollama, Gemini]
