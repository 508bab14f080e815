"""A search in plain English, for showing it. The rewrite stands alone: typed again, it gives the same filter."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from memlens.shopping.catalog.measures import DIMENSION
from memlens.shopping.catalog.units import money, show
from memlens.shopping.language import lexicon
from memlens.shopping.language.features import is_adjective
from memlens.shopping.language.tokens import singular
from memlens.shopping.language.vocabulary import Vocabulary, is_common, key_of
from memlens.shopping.records import CATEGORY, TEXT, Chip, Condition, Filter, Piece, Sort, Source
from memlens.shopping.search import Search
from memory.language import listing

Sourcing = Callable[[Condition | Sort | str], Source]

_PRICE = {"<": "under", "<=": "up to", ">": "over", ">=": "at least", "=": "exactly", "about": "about"}
_AMOUNT = _PRICE | {"<": "less than", "<=": "at most", ">": "more than"}
_ORDERS = {
    Sort("price", False): ("cheapest first", "cheap"),
    Sort("price", True): ("most expensive first", "expensive"),
    Sort("rating", True): ("best rated first", "highly rated"),
}
_ENDS = {"GB": ("least", "most"), "h": ("shortest", "longest")}
_ENDS |= dict.fromkeys(("in", "cm", "L", "people"), ("smallest", "largest"))
_IN_FULL = {"in": "inches", "h": "hours"}
_UNCOUNTED = ("ing", "wear", "ware", "ture", "ry", "ment", "gear", "decor", "music", "audio", "s", "food", "age")


def plural(kind: str) -> str:
    """A kind's name as it reads in a sentence."""
    shouted = kind.isupper() and len(kind) > 5  # not initials
    name = " ".join(word.lower() if word.istitle() or shouted else word for word in kind.split()) or "product"
    if name.lower() in ("tv", "tvs"):
        return "TVs"
    if name.endswith(("mouse", "mice")):
        return name.replace("mouse", "mice")
    if name.endswith(("knife", "shelf", "scarf", "loaf")):
        return name.removesuffix("e")[:-1] + "ves"
    if name.endswith(("ch", "sh", "x", "ss")):
        return name + "es"
    if (name.endswith(_UNCOUNTED) and not name.endswith(("ring", "battery"))) or not name[-1].isalpha():
        return name
    return name[:-1] + "ies" if name.endswith("y") and name[-2:-1] not in "aeiou" else name + "s"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


class Phrasing:
    def __init__(self, vocabulary: Vocabulary):
        self.vocabulary = vocabulary
        self.fields = vocabulary.catalog.fields

    def figure(self, key: str, number: float) -> str:
        if key in self.vocabulary.columns_for("year"):
            return f"{number:g}"
        return (
            money(number, self.vocabulary.catalog.currency)
            if key == "price"
            else show(number, self.fields[key].unit).strip()
        )

    def spec(self, key: str, figure: str) -> str:
        """“16 GB RAM”, but “rated 4.5” and “year 2020”."""
        field = self.fields[key]
        if key in ("price", "rating"):
            return figure if key == "price" else f"rated {figure}"
        said_by_unit = (singular(field.unit), "sleep", "capacity" if field.unit == "people" else "")
        if field.unit and singular(field.label) in said_by_unit:
            return figure
        return f"{figure} {field.label}" if field.unit else f"{field.label} {figure}"

    def condition(self, condition: Condition) -> str:
        """A condition that stands alone, as on a chip."""
        key, op = condition.field, condition.op
        if condition.otherwise:
            return " or ".join(map(self.condition, condition.sides))
        if key == CATEGORY:
            return "not " * (op == "not in") + listing([plural(kind) for kind in condition.words], "or")
        if op == "not about":
            return f"not {self.spec(key, self.figure(key, condition.number).replace(' in', ' inch'))}"
        if not condition.words:
            bound = (_PRICE if key in ("price", "rating") else _AMOUNT)[op]
            return self._bound(key, bound, condition.number)
        words = listing(condition.words, "or")
        if key == "name":
            return "not " + listing([f"the {name}" for name in condition.words], "or")
        if key == TEXT:
            return words if op == "in" else f"{'not' if self._goes_before(condition) else 'without'} {words}"
        return f"{self.fields[key].label} {words}" if op == "in" else f"{self.fields[key].label} not {words}"

    def _bound(self, key: str, bound: str, number: float) -> str:
        """“At least 16 GB of RAM”, “a screen of more than 10 inches”, “a 27-inch screen”."""
        field, figure = self.fields[key], self.figure(key, number)
        is_a_kind = field.label.lower() in (kind.lower() for kind in self.vocabulary.catalog.categories[:50])
        if self.spec(key, figure) == figure or is_a_kind or key == "rating":
            return f"{'rated ' * (key == 'rating')}{bound} {figure}"
        if bound == "about":
            article = "an" if re.match(r"8|1[18](?![\d,])", show(number)) else "a"
            return f"{article} {show(number).strip()}-{'inch' if field.unit == 'in' else field.unit} {field.label}"
        figure = f"{show(number).strip()} {_IN_FULL[field.unit]}" if field.unit in _IN_FULL else figure
        if DIMENSION.get(field.unit) in ("data", "time", "share"):
            return f"{bound} {figure} of {field.label}"
        return f"{'an' if field.label[0] in 'aeiou' else 'a'} {field.label} of {bound} {figure}"

    def order(self, order: Sort, blended: bool = False) -> str:
        if order in _ORDERS:
            return _ORDERS[order][blended]
        field = self.fields[order.field]
        if blended:
            return f"{'high' if order.descending else 'low'} {field.label}"
        return f"{_ENDS.get(field.unit, ('lowest', 'highest'))[order.descending]} {field.label} first"

    def _goes_before(self, condition: Condition) -> bool:
        """“Wireless mice” and “Italian restaurants”, but “phones with GPS”."""
        if condition.field == TEXT:
            return all(is_adjective(word) or word.lower() in self.vocabulary.brands for word in condition.words)
        values = [self.vocabulary.nouns.get(key_of(word)) for word in condition.words]
        plain = all(value and value.tag == "value" and value.keys == (condition.field,) for value in values)
        worded = all(word[0].isalpha() and len(word) > 1 and not is_common(word.lower()) for word in condition.words)
        return bool(values) and plain and worded and not _is_audience(condition) and condition.field != "area"

    def _after(self, condition: Condition, first: bool) -> tuple[str, str]:
        """A condition that follows the kind, and the words that lead into it."""
        text, key = self.condition(condition), condition.field
        if condition.op.startswith("not"):
            named = bool(condition.words) and key not in (TEXT, CATEGORY, "name") and self._goes_before(condition)
            return ", ", f"not {listing(condition.words, 'or')}" if named else text
        if key == "area" and condition.words:
            return " " if first else ", ", f"in the {listing(condition.words, 'or')} {self.fields[key].label}"
        if _is_audience(condition):
            return " " if first else ", ", f"for {listing(condition.words, 'or')}"
        if key == "price":
            priced = condition.op in (">=", "=") or not self.vocabulary.catalog.currency
            return " " if first else ", ", f"priced {text}" if priced else text
        lead = "" if key == "rating" else "for " if key != TEXT and self.fields[key].unit == "people" else "with "
        return (" " if first else ", ") + lead, text

    def rewrite(self, search: Search, source: Sourcing, waived: Sequence[str] = ()) -> tuple[Piece, ...]:
        """The search as one sentence that needs no conversation."""
        owns = list(search.wants.values()) or [()]
        alike = all(set(own) == set(owns[0]) for own in owns)
        groups = [(search.kinds, owns[0])] if alike else [((kind,), own) for kind, own in search.wants.items()]
        pieces: list[Piece] = []
        for kinds, own in groups:
            pieces += [Piece("; and ", "message")] if pieces else []
            pieces += self._group(kinds, own, source)
        extras = [(need, source(need)) for need in search.needs]
        extras += [(self.order(order, len(search.sort) > 1), source(order)) for order in search.sort]
        for word in waived:
            label = self.fields[word].label if word in self.fields else word
            extras.append((f"{label} does not matter" if word else "ignoring my preferences", "conversation"))
        for text, origin in extras:
            pieces += [Piece(", ", "message"), Piece(text, origin)]
        return (replace(pieces[0], text=capital(pieces[0].text)), *pieces[1:])

    def _group(self, kinds: Sequence[str], own: Sequence[Condition], source: Sourcing) -> Iterator[Piece]:
        before = [c for c in own if c.op == "in" and self._goes_before(c)]
        for condition in before:
            words = [
                word.lower() if any(word.lower() in family for family in lexicon.FAMILIES) else word
                for word in condition.words
            ]
            yield Piece(listing(words, "or"), source(condition))
            yield Piece(" " if condition is before[-1] else ", ", "message")
        for place, kind in enumerate(kinds):
            yield from [Piece(" or ", "message")] * bool(place)
            yield Piece(self._kind(kind) if kind or own else "all products", source(kind))
        lead = ""
        plain = [c for c in own if not c.otherwise]
        floors = {c.field: c for c in plain if c.op == ">=" and any((o.field, o.op) == (c.field, "<=") for o in plain)}
        for place, condition in enumerate(c for c in own if c not in before and c not in floors.values()):
            previous, (lead, text) = lead, self._after(condition, first=not place)
            if condition.op == "<=" and condition in plain and (floor := floors.get(condition.field)):
                start = self.figure(floor.field, floor.number).removesuffix(f" {self.fields[floor.field].unit}")
                text = self._bound(floor.field, f"between {start} and", condition.number)
            yield Piece(" and " if lead == ", with " and previous.endswith("with ") else lead, "message")
            yield Piece(text, source(condition))

    def _kind(self, kind: str) -> str:
        """The plural, unless it would be read as something else."""
        known = self.vocabulary.nouns.get(key_of(plural(kind)))
        sure = (
            known.keys == (kind,) if known and known.tag == "kind" else kind not in self.vocabulary.catalog.categories
        )
        return plural(kind) if sure or not kind else kind

    def sentence(self, search: Search) -> str:
        return "".join(piece.text for piece in self.rewrite(search, lambda item: "message", search.waived))

    def labelled(self, condition: Condition) -> str:
        scope = f"{plural(condition.category)}: " if condition.category else ""
        return scope + self.condition(condition)

    def chips(self, now: Filter, before: Filter, lasting: Sequence[Condition]) -> tuple[Chip, ...]:
        """The filter's parts, each set against the last turn's."""
        new, old = self._parts(now), self._parts(before)
        gone = {text: slot for text, slot in old.items() if text not in new}
        remembered = {
            self.labelled(c) for c in (*now.conditions, *before.conditions) if replace(c, category=None) in lasting
        }
        chips = []
        for text, slot in new.items():
            was = "" if text in old else next((other for other in gone if slot and gone[other] == slot), "")
            gone.pop(was, None)
            chips.append(Chip(text, "kept" if text in old else "changed" if was else "added", text in remembered, was))
        return (*chips, *(Chip(text, "removed", text in remembered) for text in gone))

    def _parts(self, found: Filter) -> dict[str, str]:
        """Each part's text, and the slot that a later part could take from it."""
        parts = {self.labelled(c): "" if c.field == TEXT and not _is_colour(c) else c.field for c in found.conditions}
        parts |= {self.order(order, len(found.sort) > 1): "the order" for order in found.sort}
        return parts | dict.fromkeys(found.needs, "")


def _is_audience(condition: Condition) -> bool:
    named = [word for word in condition.words if condition.field != TEXT or word.istitle()]  # as a department is
    return any(word.lower() in lexicon.AUDIENCES for word in named)


def _is_colour(condition: Condition) -> bool:
    return condition.words[0].lower() in lexicon.COLOURS
