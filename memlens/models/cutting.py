"""Ollama cuts a prompt that is longer than its context, and answers as usual. Only its count of tokens shows it."""

import re
from collections.abc import Sequence

from memlens.models.records import Tool
from memory import Part

LEAST_CONTEXT = 1000  # tokens: no server cuts a prompt shorter than this
LEAST_COUNT = 100  # and none leaves less of it, so a lower figure is no count at all
_PIECE = re.compile(r"[^\W\d_]+(?:['’]\w+)?|\d{1,3}|[^\w\s]+(?!\w)")


def fewest_tokens(text: str) -> int:
    """No tokenizer in use joins two words or more than three digits, so any of them counts at least this many."""
    return len(_PIECE.findall(text))


def cut_warning(parts: Sequence[Part], tools: Sequence[Tool], counted: int | None, ollama: bool) -> str:
    """A sentence if the server read less than it was sent; otherwise nothing."""
    estimate = sum(part.tokens for part in parts)
    if counted is None or counted < LEAST_COUNT or estimate < LEAST_CONTEXT:
        return ""
    texts = [*(part.content for part in parts), *(tool.description for tool in tools)]
    certain = counted < min(sum(map(fewest_tokens, texts)), estimate)
    # Dropping a message or two leaves a count just under the size of the context, which is a power of two.
    size = 1 << (counted - 1).bit_length()
    if not certain and not (ollama and 0.9 * size < counted <= size < estimate):
        return ""
    return (
        f"The model's server {'cut' if certain else 'seems to have cut'} the prompt: it read {counted:,} tokens of "
        f"about {estimate:,}, so the model did not see all that the receipt shows. "
        "Raise the server's context size (OLLAMA_CONTEXT_LENGTH in Ollama), or lower the memory budget."
    )
