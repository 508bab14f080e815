"""The typed filter, and all that a shopping turn has to show."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from memlens.shopping.catalog import Catalog
from memlens.turn import Answer

Rows = NDArray[np.intp]  # positions in the catalogue's table
Mask = NDArray[np.bool_]  # one truth value a row
Source = Literal["message", "conversation", "fact"]
Op = Literal["<", "<=", ">", ">=", "=", "about", "not about", "in", "not in"]

CATEGORY = "category"
TEXT = "text"  # stands for a product's name, description and columns together


@dataclass(frozen=True)
class Condition:
    """A number against a bound, or a column or the text against words, any one of which will do."""

    field: str
    op: Op  # "about" is a size class: 15 takes 15.0 to 15.9
    value: float | tuple[str, ...]
    category: str | None = None  # with two kinds of product in one request, the kind that it is for
    otherwise: "Condition | None" = None  # a second bound that will do as well: "under 500 or over 1000"

    @property
    def sides(self) -> tuple["Condition", ...]:
        """Its one or two plain conditions."""
        return (replace(self, otherwise=None), self.otherwise) if self.otherwise else (self,)

    @property
    def words(self) -> tuple[str, ...]:
        return self.value if isinstance(self.value, tuple) else ()

    @property
    def number(self) -> float:
        return np.nan if isinstance(self.value, tuple) else self.value

    def json(self) -> dict[str, Any]:
        value = list(self.words) or (int(self.number) if self.number % 1 == 0 else self.number)
        scope = {"category": self.category} if self.category else {}
        either = {"or": self.otherwise.json()} if self.otherwise else {}
        return {"field": self.field, "op": self.op, "value": value, **either, **scope}


@dataclass(frozen=True)
class Sort:
    field: str
    descending: bool


@dataclass(frozen=True)
class Filter:
    """Conditions exclude products. The order and the soft needs only arrange what is left."""

    conditions: tuple[Condition, ...] = ()
    sort: tuple[Sort, ...] = ()
    needs: tuple[str, ...] = ()

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of product asked for; "" stands for any."""
        return next((c.words for c in self.conditions if (c.field, c.op) == (CATEGORY, "in")), ("",))

    def json(self) -> dict[str, Any]:
        return {
            "conditions": [condition.json() for condition in self.conditions],
            "sort": [{"field": order.field, "descending": order.descending} for order in self.sort] or None,
            "needs": list(self.needs),
        }


@dataclass(frozen=True)
class Piece:
    """A stretch of the rewrite, and where its words came from. The pieces' texts, joined, are the rewrite."""

    text: str
    source: Source


@dataclass(frozen=True)
class Chip:
    """One part of the filter in plain words, and what this turn did to it."""

    text: str
    change: Literal["added", "kept", "changed", "removed"]
    from_fact: bool = False
    was: str = ""  # the text before a change


@dataclass(frozen=True)
class Count:
    """How many products a condition leaves."""

    text: str
    alone: int
    together: int  # with the conditions before it


@dataclass(frozen=True, kw_only=True, eq=False)
class ShopAnswer(Answer):
    """Small talk has no rewrite, no filter and no rows. A question keeps those of the standing request."""

    catalog: Catalog
    pieces: tuple[Piece, ...] = ()
    filter: Filter | None = None
    chips: tuple[Chip, ...] = ()
    rows: Rows = field(default_factory=lambda: np.empty(0, np.intp))  # picks first; on a fallback, all, nearest first
    picks: tuple[int, ...] = ()  # table positions
    fallback: bool = False
    counts: tuple[Count, ...] = ()
    columns: tuple[str, ...] = ()  # of the table, worth showing for this request
    asked: tuple[int, ...] = ()  # the table positions that a question or a comparison is about

    @property
    def rewrite(self) -> str | None:
        return "".join(piece.text for piece in self.pieces) or None

    @property
    def matches(self) -> int:
        return 0 if self.fallback else len(self.rows)

    def fields(self) -> dict[str, Any]:
        ids = self.catalog.table["id"]
        return {
            "rewrite": self.rewrite,
            "filter": self.filter.json() if self.filter else None,
            "matches": ids.iloc[self.rows[: self.matches]].tolist() if self.filter else None,
            "picks": ids.iloc[list(self.picks)].tolist(),
            "fallback": self.fallback,
        }
