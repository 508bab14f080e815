"""A receipt: every candidate for a prompt, and what became of it."""

import html
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Literal, Self

from memory.language import clipped


class Reason(StrEnum):
    """Why a candidate is in the prompt, or is not."""

    IN_WINDOW = "in the window"
    CUT = "cut to fit"
    SUMMARY = "stands for older messages"
    RECALLED = "recalled"
    PINNED = "asked for by the app"
    CORRECTION = "corrects what the prompt says"
    OUTSIDE_WINDOW = "outside the window"
    OVER_BUDGET = "over budget"
    FOLDED = "folded into the summary"
    NOT_KEPT = "not kept by the summary"
    FAR_PAST = "gone, but for what the summary kept"
    OLD_TOOLS = "old tool traffic"
    UNPAIRED = "a call or result without the other"
    REPLACED = "replaced"
    LOW_SCORE = "scored too low"
    POLICY = "left out by the policy"
    DUPLICATE = "already in the prompt"


@dataclass(frozen=True)
class Line:
    kind: Literal["message", "summary", "fact"]
    id: int | None
    text: str
    tokens: int
    included: bool
    reason: Reason
    score: float | None = None  # set on the candidates of recall, and only on them
    count: int = 1  # the far past of a long conversation shares one line
    role: str = ""  # a message's
    span: tuple[int, int] | None = None  # where `text` stands in its message, if it is only a part


def far_past(count: int) -> str:
    return f"{count:,} earlier messages"


class Receipt(tuple[Line, ...]):
    """A tuple of lines. It prints as a table, shows as one in a notebook, and turns into JSON."""

    budget: int
    tokens: int  # what the prompt took of the budget
    message_id: int | None  # the reply that it was saved with

    def __new__(
        cls, lines: Iterable[Line] = (), budget: int = 0, tokens: int = 0, message_id: int | None = None
    ) -> Self:
        receipt = super().__new__(cls, lines)
        receipt.budget, receipt.tokens, receipt.message_id = budget, tokens, message_id
        return receipt

    def to_json(self) -> str:
        return json.dumps(vars(self) | {"lines": [asdict(line) for line in self]}, ensure_ascii=False)

    def __str__(self) -> str:
        rows = self._table(60)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        layout = "  ".join(f"{{:{side}{width}}}" for side, width in zip("<<>><<", widths, strict=True))
        return "\n".join([*(layout.format(*row).rstrip() for row in rows), self._total()])

    def _repr_html_(self) -> str:
        rows = (
            "".join(f'<{tag} style="text-align:left">{html.escape(cell)}</{tag}>' for cell in row)
            for tag, row in zip(["th", *["td"] * len(self)], self._table(200), strict=True)
        )
        return f"<table><caption>{self._total()}</caption>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"

    def _total(self) -> str:
        return f"{self.tokens:,} of {self.budget:,} tokens"

    def _table(self, longest: int) -> list[tuple[str, ...]]:
        def cells(line: Line) -> tuple[str, ...]:
            score = "" if line.score is None else f"{line.score:.2f}"
            # Saved text must not move a terminal's cursor.
            text = "".join(filter(str.isprintable, clipped(" ".join(line.text.split()), longest)))
            sent = "yes" if line.included else "no"
            return sent, line.role or line.kind, f"{line.tokens:,}", score, line.reason.value, text

        return [("sent", "what", "tokens", "score", "why", "text"), *map(cells, self)]
