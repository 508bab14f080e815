"""The parameters of a turn's requests. Servers differ, so each starts from the same ones and drops what is refused."""

import re

from memlens.models.failures import Failure
from memlens.models.wire import Json

OPENAI_URL = "https://api.openai.com/v1"

# The length of one reply, reasoning included. Some servers count all that is asked for against a minute's allowance,
# which is 8,000 on Groq's free plan, so a prompt with the default memory budget must fit beside it.
REPLY_TOKENS = 2000
OPENAI_REPLY_TOKENS = 4000
LEAST_REPLY_TOKENS = 500

_OPTIONAL = {
    "reasoning_effort",
    "stream_options",
    "stream",
    "max_completion_tokens",
    "max_tokens",
    "response_format",
    "store",
}
_REASONER = re.compile(r"gpt-([5-9]|\d\d)|o\d")
# Servers that cannot stop a model thinking seldom name the parameter: they speak of thinking, or of the whole request.
_VAGUE = re.compile(r"(?i)think|reason|budget|param|argument|field|extra|schema|(bad|invalid) request|error 4")


class Parameters:
    def __init__(self, model: str, url: str) -> None:
        self.by_responses = False  # for tools; everything else goes by Chat Completions
        self._reasoner = bool(_REASONER.match(model))
        self._tokens = OPENAI_REPLY_TOKENS if self._reasoner else REPLY_TOKENS
        # Thinking spends the reply's tokens and the turn's time. gpt-oss cannot do without, only with little.
        self._effort = "low" if "gpt-oss" in model else "none"
        # OpenAI's reasoners refuse max_tokens, and Ollama knows nothing else.
        self.left_out = {"max_tokens" if self._reasoner else "max_completion_tokens"}
        if not self._reasoner:
            self.left_out.add("reasoning_effort" if url == OPENAI_URL else "store")

    def for_chat(self, stream: bool) -> Json:
        wanted: Json = {"max_tokens": self._tokens, "max_completion_tokens": self._tokens}
        wanted |= {"reasoning_effort": self._effort, "store": False}
        if stream and "stream" not in self.left_out:
            wanted |= {"stream": True, "stream_options": {"include_usage": True}}
        return {name: value for name, value in wanted.items() if name not in self.left_out}

    def for_responses(self, stream: bool) -> Json:
        return {"max_output_tokens": self._tokens} | (
            {"stream": True} if stream and "stream" not in self.left_out else {}
        )

    def adapt(self, failure: Failure, body: Json, first_move: bool) -> bool:
        """Change what the server complains of, for the rest of the turn. False when there is nothing left to change."""
        if failure.too_much and self._tokens > LEAST_REPLY_TOKENS:
            self._tokens //= 2
            return True
        words = re.findall(r"\w+", re.sub(r"(?i)json.schema|response format", "response_format", failure.about))
        wants_responses = "responses" in words or (self._reasoner and "reasoning_effort" in words)
        if first_move and wants_responses and not self.by_responses:
            self.by_responses = True
            return True
        refused = next((word for word in words if word in body and word in _OPTIONAL - self.left_out), None)
        if not refused and not self._reasoner and "reasoning_effort" in body and _VAGUE.search(failure.about):
            refused = "reasoning_effort"
        if refused:
            self.left_out.add(refused)
            if refused == "max_tokens" and "max_completion_tokens" in words and not self._reasoner:
                self.left_out.discard("max_completion_tokens")
        return refused is not None
