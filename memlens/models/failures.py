"""What went wrong with a request to a model, in one sentence, and whether asking again could help."""

import re
from dataclasses import dataclass
from typing import Any

from memlens.models.records import ModelError

UNREADABLE = "The model's address did not answer as a model server does: check OPENAI_BASE_URL."
BROKE_OFF = "The model's reply broke off before its end."
TRUNCATED = "The model's reply was cut short at its length limit."
DECLINED = "The model declined to answer."

_NO_CREDIT = re.compile(r"insufficient_quota|credit_balance")
_BAD_KEY = re.compile(r"invalid.api.key|api.key.(not.valid|invalid)|valid api key")  # Gemini says so under 400
_TOO_LONG = re.compile(r"context.(length|size|window)|too many tokens|prompt is too long|input token count")
_NO_MODEL = re.compile(r"model_not_found|model_decommissioned|not a valid model")
# As OpenRouter, Ollama, Groq, llama.cpp and vLLM put it, under 404, 400 and 500.
_NO_TOOLS = re.compile(
    r"support (tool use|tools)\b|tool calling\W+is not supported|requires --(jinja|enable-auto-tool)"
)
_GARBLED = re.compile(r"tool_use_failed|output_parse_failed|json_validate_failed|error parsing tool call")
_TOKENS_A_MINUTE = re.compile(r"tokens per min|\btpm\b|^tokens rate_limit_exceeded(?!.*per day)")
_REPLY_LENGTH = re.compile(r"max_(completion_|output_)?tokens|in the (completion|output)")


@dataclass(eq=False)
class Failure(ModelError):
    """A failed request, with what the client needs to choose its next move."""

    sentence: str
    lasting: bool = False  # the turn's other calls would fail the same way
    retry_in: float | None = None  # seconds after which the same request may pass
    about: str = ""  # the server's complaint, when a request with other parameters may pass
    too_much: bool = False  # a request for a shorter reply may pass

    def __str__(self) -> str:
        return self.sentence


def explain(status: int, body: Any, retry_after: str, model: str, key: str) -> Failure:
    """Read an error in any provider's form. `status` is 200 for one that came inside a reply."""
    error = _error_in(body)
    if status == 200:
        status = next((error[name] for name in ("status_code", "code") if isinstance(error.get(name), int)), 0)
    upstream = error["metadata"].get("raw") if isinstance(error.get("metadata"), dict) else ""  # OpenRouter's provider
    message = _without_key(f"{error.get('message') or ''} {upstream or ''}"[:2000], key)
    said = f"{error.get('type')} {error.get('code')} {message}".lower()
    wait = float(retry_after) if re.fullmatch(r"\d+(\.\d+)?", retry_after) else 0
    reason = message[:200].rstrip(". ") or (f"error {status}" if status else "it gave no reason")

    if limit := _limit(status, said, wait):
        return limit
    if status == 401 or _BAD_KEY.search(said):
        return Failure("The model's server did not accept the API key.", lasting=True)
    if _NO_TOOLS.search(said):
        return Failure(f"The model {model} cannot call tools on this server: choose one that can in OPENAI_MODEL.")
    if _GARBLED.search(said):
        return Failure("The model wrote a tool call or JSON that its server could not read.", retry_in=0)
    # OpenRouter also answers 404 for a model that it has, when no provider of it fits the request or the account.
    if (status == 404 and not re.search("no endpoints (?!found for)", said)) or _NO_MODEL.search(said):
        return Failure(f"The server has no model named {model}: check OPENAI_MODEL and OPENAI_BASE_URL.", lasting=True)
    if status >= 500 or status in (408, 409, 498):  # 498: Groq has no capacity
        return Failure(f"The model's server is in trouble (error {status}).", lasting=True, retry_in=wait)
    if not status and "invalid_request" not in said:
        return Failure(f"The model's server broke off its reply: {reason}.", retry_in=0)
    if 0 < status < 400:
        return Failure(UNREADABLE, lasting=True)
    about = _without_key(str(error.get("param") or ""), key) + " " + (message or reason)
    return Failure(f"The model's server refused the request: {reason}.", lasting=status == 403, about=about)


def _limit(status: int, said: str, wait: float) -> Failure | None:
    """Which limit a request ran into. Several of them count the reply that was asked for as well as the prompt."""
    counts_reply = bool(_REPLY_LENGTH.search(said))
    if status == 402 or _NO_CREDIT.search(said):
        return Failure("The model's account has no credit left.", lasting=True, too_much=counts_reply)
    by_tokens = bool(_TOKENS_A_MINUTE.search(said))
    if (status == 413 and (by_tokens or "rate_limit" in said)) or (by_tokens and "too large" in said):
        allowed = re.search(r"limit (\d+)", said)
        return Failure(
            f"The request is larger than the {f'{int(allowed[1]):,} ' if allowed else ''}tokens a minute that the "
            "model's account allows: lower the memory budget, or move to a larger plan.",
            too_much=True,
        )
    if status == 429 or "rate_limit" in said:
        when = "today's allowance is used up" if re.search("per.?day", said) else "try again in a minute"
        shorten = by_tokens and not 0 < wait <= 3  # a short wait is the smaller loss
        return Failure(f"The model's rate limit was reached: {when}.", lasting=True, retry_in=wait, too_much=shorten)
    if status == 413 or _TOO_LONG.search(said):
        sentence = "The prompt is too long for the model's context: lower the memory budget."
        return Failure(sentence, too_much=counts_reply)
    return None


def _error_in(body: Any) -> dict[str, Any]:
    if isinstance(body, list) and body:  # Gemini
        body = body[0]
    if not isinstance(body, dict):
        return {}
    error = body.get("error") or body
    return error if isinstance(error, dict) else {"message": error}


def _without_key(message: str, key: str) -> str:
    """Servers echo keys whole, masked or escaped, so every word that holds a run of the key goes."""
    runs = {key[start : start + 8] for start in range(max(1, len(key) - 7))} if len(key) > 3 else set()
    words = message.encode("utf-8", "replace").decode().split()
    return " ".join("[key]" if "***" in word or any(run in word for run in runs) else word for word in words)
