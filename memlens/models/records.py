"""What is sent to a language model, and what comes back."""

from dataclasses import dataclass
from typing import Any

from memory import MemLensError, Part, PartKind, estimate_tokens


def part(kind: PartKind, role: str, content: str) -> Part:
    return Part(kind, role, content, estimate_tokens(content))


class ModelError(MemLensError):
    """The model gave nothing usable. The text names the cause and never holds a key."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]  # a JSON schema


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON as the model wrote it, not yet checked


@dataclass(frozen=True)
class Move:
    """A model's step in a tool loop: calls to make or, with none, the answer."""

    text: str
    tool_calls: tuple[ToolCall, ...]
    raw: Any = None  # what the provider must be sent back of it, in its own form


@dataclass(frozen=True)
class Round:
    """A move that called tools, with one result for each call."""

    move: Move
    results: tuple[str, ...]


@dataclass(frozen=True)
class Call:
    """One prompt as an engine was handed it. It is recorded, never reconstructed."""

    step: str  # "rewrite", "filter", "reply"
    parts: tuple[Part, ...]
    output: str = ""
    error: str = ""
    seconds: float = 0
    tokens_in: int | None = None  # as the provider counted them
    tokens_out: int | None = None
    warning: str = ""  # that the server did not read all of the prompt
