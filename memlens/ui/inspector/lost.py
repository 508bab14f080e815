"""Whether a word is in a prompt, and the smallest change that would put it there. Every answer is a real context."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from memlens.ui.controls import BUDGETS
from memory import Context, Options, PartKind

WINDOWS = range(1, 2001)
LARGE_BUDGETS = [*BUDGETS, 32_000, 64_000, 128_000]


def pattern(word: str) -> re.Pattern[str]:
    """The word or its plural, in any letter case: "cat" is in "Cats", and not in "category"."""
    return re.compile(rf"(?<![a-z\d]){re.escape(word.strip())}(?:e?s)?(?![a-z\d])", re.IGNORECASE)


def holders(context: Context, word: str) -> list[PartKind]:
    """The parts of a prompt that hold the word. Their headings do not count."""
    texts: dict[PartKind, list[str]] = {
        "summary": [context.summary],
        "recalled": [part.content.partition("\n")[2] for part in context.parts if part.kind == "recalled"],
        "window": [part.content for part in context.parts if part.kind == "window"],
    }
    return [kind for kind, held in texts.items() if any(map(pattern(word).search, held))]


@dataclass(frozen=True)
class Remedy:
    changes: dict[str, Any]  # arguments for `Conversation.configure`
    context: Context  # the prompt with those changes


def remedies(word: str, options: Options, context_with: Callable[[Options], Context]) -> list[Remedy]:
    """Each single setting that brings the word back; failing the window and the budget alone, the two together."""

    def attempt(**changes: Any) -> Remedy | None:
        context = context_with(replace(options, **changes))
        changed = {name: value for name, value in changes.items() if asdict(options)[name] != value}
        return Remedy(changed, context) if changed and holders(context, word) else None

    def least(name: str, values: Sequence[int], **others: Any) -> Remedy | None:
        larger = [value for value in values if value > asdict(options)[name]]
        if not larger or not attempt(**{name: larger[-1]}, **others):
            return None
        at = bisect_left(larger, True, key=lambda value: bool(attempt(**{name: value}, **others)))
        return attempt(**{name: larger[at]}, **others)

    sizes = [least("exchanges", WINDOWS), least("budget", LARGE_BUDGETS)]
    if not any(sizes) and (roomy := least("exchanges", WINDOWS, budget=max(LARGE_BUDGETS[-1], options.budget))):
        sizes = [least("budget", LARGE_BUDGETS, exchanges=roomy.changes["exchanges"])]
    switches = [attempt(recall=True), attempt(policy="summarize"), attempt(policy="drop")]
    found = [remedy for remedy in (*switches, *sizes) if remedy]
    if not found and not options.recall:  # recall may need room as well
        found = [remedy for remedy in [least("budget", LARGE_BUDGETS, recall=True)] if remedy]
    return found
