"""The standing request in a conversation's summary: typed data, a JSON line each, which a model can read too."""

from pydantic import BaseModel, Field, ValidationError

from memlens.shopping.language.vocabulary import Vocabulary
from memlens.shopping.records import CATEGORY, TEXT, Condition, Op, Sort
from memlens.shopping.search import Search, ShopState

_Words = tuple[str, Op, tuple[str, ...] | float]
_Either = tuple[str, Op, float, str, Op, float]


class SavedSearch(BaseModel):
    wants: dict[str, list[_Words | _Either]]  # by kind of product
    sort: list[tuple[str, bool]] = Field(default_factory=list)  # a column, and whether it descends
    needs: tuple[str, ...] = ()
    waived: tuple[str, ...] = ()


class SummaryLine(BaseModel):
    earlier: SavedSearch | None = None
    recommended: list[str] | None = None  # names
    request: SavedSearch | None = None


def summary_lines(state: ShopState, names: list[str]) -> list[str]:
    """The least needed come first."""
    lines = [SummaryLine(earlier=_saved(search)) for search in state.earlier]
    lines += [SummaryLine(recommended=names)] * bool(names)
    lines += [SummaryLine(request=_saved(state.search))] * bool(state.search.wants)
    return [line.model_dump_json(exclude_defaults=True) for line in lines]


def parse_line(text: str) -> SummaryLine | None:
    try:
        return SummaryLine.model_validate_json(text)
    except ValidationError:
        return None


def _saved(search: Search) -> SavedSearch:
    def row(condition: Condition) -> _Words | _Either:
        if other := condition.otherwise:
            return condition.field, condition.op, condition.number, other.field, other.op, other.number
        return condition.field, condition.op, condition.value

    wants = {kind: [row(condition) for condition in own] for kind, own in search.wants.items()}
    sort = [(one.field, one.descending) for one in search.sort]
    return SavedSearch(wants=wants, sort=sort, needs=search.needs, waived=search.waived)


def restored(saved: SavedSearch, vocabulary: Vocabulary) -> Search:
    """Without whatever this catalogue cannot check: a summary may be imported, or have had words forgotten."""

    def fits(condition: Condition) -> bool:
        if condition.op not in ("in", "not in"):
            return all(isinstance(c.value, float) and vocabulary.is_number(c.field) for c in condition.sides)
        column = vocabulary.catalog.fields.get(condition.field)
        worded = condition.field in (TEXT, CATEGORY, "name") or bool(column and column.kind == "choice")
        return worded and bool(condition.words) and not any("[forgotten]" in word for word in condition.words)

    def condition(row: _Words | _Either) -> Condition:
        return Condition(*row) if len(row) == 3 else Condition(*row[:3], otherwise=Condition(*row[3:]))

    sold = {kind: rows for kind, rows in saved.wants.items() if vocabulary.of_kind(kind).any()}
    wants = {kind: tuple(filter(fits, map(condition, rows))) for kind, rows in sold.items()}
    sort = tuple(Sort(key, descending) for key, descending in saved.sort if vocabulary.is_number(key))
    return Search(wants, sort, saved.needs, saved.waived)
