"""The fields that a filter can name: a catalogue's other columns, and the specs found in its text."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import nan

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from memlens.shopping.catalog.amounts import COMPOUNDS, Amount, is_meant, is_restated
from memlens.shopping.catalog.cells import BLANK, NUMERAL, clean, number, proven_mark
from memlens.shopping.catalog.columns import header_words, sample
from memlens.shopping.catalog.measures import CLOTHES_SIZES, COUNTS, DIMENSION, SPECS, Spec
from memlens.shopping.catalog.records import BOTH, ROLES, SEPARATOR, YES_NO, Field, FileReport, name_lines
from memlens.shopping.catalog.units import convert, currency_of, quantities, unit_of
from memory.language import STOP_WORDS

_NOT_FOR_SHOPPERS = re.compile(
    "urls?|links?|images?|img|thumbnail|photos?|id|sku|gtin|mpn|upc|ean|isbn|barcode|asin|category|slug|handle|seo"
    "|timestamp|created|updated|unnamed|index|currency"
)
_YES = frozenset(["yes", "y", "true", "1", "x", "✓", "✔", "ja", "oui", "si", "sí", "wahr"])
_NO = frozenset(["no", "n", "false", "0", "✗", "✘", "nein", "non", "none", "falsch"])
_NO_AMOUNT = BLANK | _NO - {"0"}
_VAGUE = frozenset(["size", "capacity", "life", "time", "max", "total", "product", "item", "number", "no", "of", "num"])
_LEAD_IN = re.compile(r"[^\w#]*(?:up to|approx|about|ca|sleeps|rs|usd|eur|gbp|inr|aed|chf)?[^\w#]*", re.IGNORECASE)
_ALSO_CALLED = (
    ("colour", "color"),
    ("brand", "vendor", "manufacturer", "maker"),
    ("neighbourhood", "neighborhood"),
    ("flavour", "flavor"),
)
_SIZE_OF = {name.strip(): row.split(",")[0].strip() for row in CLOTHES_SIZES.split(";") for name in row.split(",")}
_SIDES = re.compile(r"\d ?[a-z\"']{0,2} ?[x×] ?\d")
_MOST_CHOICES = 2_000
_MOST_LABELLED_SPECS = 20
_KEY_UNITS = {"%": "percent", "m²": "m2", "h": "hours"}


@dataclass
class Column:
    field: Field
    values: list[str] | list[float]
    spec: Spec | None = None  # the spec that it holds, where its header names one


def _key(*parts: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", " ".join(parts).lower())) or "column"


def _unit_key(name: str, unit: str) -> str:
    return _key(name, "" if unit in COUNTS else _KEY_UNITS.get(unit, unit))


def read_column(
    cells: "pd.Series[str]", header: str, mark: str, report: FileReport, option: bool = False
) -> Column | None:
    """A column as a field, or None if it is of no use to a shopper. `mark` is the file's decimal mark."""
    said = header_words(header)
    distinct = [cell for cell in dict.fromkeys(cells.tolist()) if cell.lower() not in BLANK]
    if not distinct or re.fullmatch(r"Column \d+", header) or distinct[0].startswith(("http://", "https://")):
        return None
    answers = {cell.lower() for cell in distinct}
    label, unit = _split_header(header)
    if answers <= _YES | _NO and not (answers <= {"0", "1"} and unit):
        label = re.sub(r"^(?:is|has) | y(?:es)? no?$", "", " ".join(said))
        meaning = {cell: YES_NO[cell.lower() in _YES] for cell in distinct}
        field = Field(_key(label), label, "choice", words=_naming(label), values=YES_NO)
        return Column(field, [meaning.get(cell, "") for cell in cells.tolist()])
    if said and _NOT_FOR_SHOPPERS.fullmatch(said[-1]):
        return None
    if option and not all(_is_one_measure(cell) for cell in distinct):  # any value must stay there to be chosen
        return _text_column(cells, " ".join(said), distinct, option)
    some = [cell for cell in sample(cells) if cell.lower() not in _NO_AMOUNT]
    amounts = [
        amount for cell in some if (amount := _amount(cell, mark, unit)) and is_meant(amount.unit, header + cell)
    ]
    # Bare numbers among words may be labels, as in sizes "S", "M" and "10". With units, they are measures.
    if amounts and len(amounts) >= (0.5 if any(amount.unit for amount in amounts) else 0.75) * len(some):
        mark = proven_mark(distinct) or mark
        return _number_column(cells, header, {cell: _amount(cell, mark, unit) for cell in distinct}, report)
    return _text_column(cells, " ".join(said), distinct, option)


def _is_one_measure(cell: str) -> bool:
    found = quantities(cell)
    return len(found) == 1 and bool(found[0].unit) and (found[0].start, found[0].end) == (0, len(cell))


def _naming(label: str) -> tuple[str, ...]:
    said = [word for word in label.lower().split() if word not in STOP_WORDS]
    others = [word for group in _ALSO_CALLED if label in group for word in group]
    return tuple(dict.fromkeys(said + others))


def _split_header(header: str) -> tuple[str, str]:
    """ "Weight (kg)", "weight_kg" and "Weight in kg" are all ("weight", "kg")."""
    bracket = re.search(r"[(\[]([^()\[\]]{1,20})[)\]]|%", header)
    if bracket and (unit := unit_of(bracket[1] or "%") or unit_of(f"°{bracket[1]}")):
        return " ".join(header_words(header.replace(bracket[0], " "))) or unit, unit
    said = header_words(header)
    for count in (2, 1):
        last = " ".join(said[-count:])
        unit = unit_of(last) or (unit_of(f"°{last}") if "temp" in header.lower() else "")
        if unit in COUNTS and last not in ("speed", "count", "season", "pack"):
            return " ".join(said), unit
        if unit and unit not in COUNTS and last != "year" and len(said) >= count and (len(said) > 1 or len(last) > 1):
            return " ".join(said[:-count]).removesuffix(" in") or last, unit
    return " ".join(said), ""


def _amount(cell: str, mark: str, unit: str) -> Amount | None:
    """The number in a cell such as "1,5", "2 kg", "512GB SSD", "4 lb 2 oz" or "£30"."""
    found = NUMERAL.search(cell) if len(cell) < 50 else None
    if not found or not _LEAD_IN.fullmatch(cell[: found.start()]):
        return None
    value, rest = number(found[0], mark), cell[found.end() :]
    if value != value:
        return None
    if rest.strip() in ("", "+") or currency_of(rest) == rest.strip() or rest.strip() in "€£$":
        return Amount(value, unit)
    if rest.strip().lower() == "p":  # a "2P" tent, but not a "1080p" screen
        return Amount(value, "people") if value < 20 else None
    amounts = quantities(f"1{rest}")
    own = unit_of(rest) or (amounts[0].unit if amounts and amounts[0].start == 0 else "")
    if not own:  # "670 ratings" is a number; "3rd", "4K", "2024-01-05" and "12 Mill Road" are not
        return Amount(value, unit) if re.match(r" (?:[a-z]+$|(?i:ratings|reviews|off)\b)", rest) else None
    if len(amounts) == 2 and (own, amounts[1].unit) in COMPOUNDS:
        value += convert(amounts[1].value, amounts[1].unit, own) or 0
    elif len(amounts) > 1 and is_restated((value, own), amounts[1][:2]):
        return Amount(value, own, amounts[1][:2])
    return Amount(value, own)


def _spec_named(label: str, unit: str) -> Spec | None:
    said = set(label.split())
    for spec in SPECS:
        assumed = spec.name in ("ram", "storage", "screen", "refresh", "people", "alcohol") and said - _VAGUE
        if DIMENSION[unit] == spec.dimension if unit else assumed:
            called = {*spec.words.split(), *spec.hints.split(), spec.name}
            own_unit = unit and spec.goods == "*" and (said <= _VAGUE or unit_of(label) == unit)
            inches = spec.name == "screen" and label == "inches"
            if (
                (said & called and said <= called | _VAGUE and (said - _VAGUE or spec.name == "storage"))
                or own_unit
                or inches
            ):
                return spec
    return None


def _number_column(cells: "pd.Series[str]", header: str, read: dict[str, Amount | None], report: FileReport) -> Column:
    label, unit = _split_header(header)
    units = Counter(amount.unit for cell in cells.tolist() if (amount := read.get(cell)) and amount.unit)
    unit = unit if unit in units or not units else units.most_common(1)[0][0]
    spec = _spec_named(label, unit)
    bare = unit or (spec.unit if spec else "")  # what a number with no unit of its own is in
    unit = spec.unit if spec and spec.fixed else bare
    field = Field(_unit_key(label, unit), label, "number", unit, _naming(label))
    if spec:
        known = _spec_field(spec, unit)
        field = replace(known, words=tuple(dict.fromkeys(known.words + field.words)))
    field = _with_stated(field, filter(None, read.values()))
    values = {cell: _figure(field, one._replace(unit=one.unit or bare)) for cell, one in read.items() if one}
    unread = [
        line for line, cell in cells.items() if cell in read and values.get(cell) is None and cell.lower() not in _NO
    ]
    if unread:
        lines = name_lines([int(str(line)) for line in unread])
        report.warnings.append(f"In “{header}”, cells that are not amounts count as unknown ({lines}).")
    return Column(field, [nan if (value := values.get(cell)) is None else value for cell in cells.tolist()], spec)


def _with_stated(field: Field, amounts: Iterable[Amount]) -> Field:
    twice = [((one.value, one.unit), one.also) for one in amounts if one.also[1]]
    stated = {said: same[0] for pair in twice for said, same in (pair, pair[::-1]) if same[1] == field.unit}
    return replace(field, stated={**stated, **field.stated})


def _figure(field: Field, amount: Amount) -> float | None:
    return amount.also[0] if amount.also[1] == field.unit != "" else field.figure(amount.value, amount.unit)


def _text_column(cells: "pd.Series[str]", label: str, distinct: list[str], option: bool) -> Column:
    texts = {cell: clean(cell) for cell in distinct}
    spelled: dict[str, str] = {}
    sizes = _SIZE_OF if "size" in label else {}

    def as_first_spelled(value: str) -> str:
        """ "Blue" and "blue" are one value, and so are the sizes "XXL" and "2X-Large"."""
        return spelled.setdefault(sizes.get(value.casefold().replace("-", " "), value.casefold()), value)

    choices = {
        cell: [list(map(as_first_spelled, one)) for one in _choices(text, option)] for cell, text in texts.items()
    }
    short = sum(len(value.split()) <= 4 for value in spelled) >= 0.9 * len(spelled)
    if len(spelled) > _MOST_CHOICES or not (option or (short and len(spelled) <= max(60, len(cells) // 2))):
        return Column(
            Field(_key(label), label, "text", words=_naming(label)), [texts.get(c, "") for c in cells.tolist()]
        )
    counts: Counter[str] = Counter()
    for cell, times in Counter(cells.tolist()).items():
        counts.update({value: times for one in choices.get(cell, ()) for value in one})
    commonest = tuple(value for value, _ in counts.most_common())
    field = Field(_key(label), label, "choice", words=_naming(label), values=commonest, option=option)
    joined = {cell: SEPARATOR.join(dict.fromkeys(map(BOTH.join, found))) for cell, found in choices.items()}
    return Column(field, [joined.get(cell, "") for cell in cells.tolist()])


def _choices(text: str, option: bool) -> list[list[str]]:
    """A cell's values. Those that make up one option, such as "Black/White", stay together."""
    if option:
        return [parts for one in text.split(SEPARATOR) if (parts := _parts(one.replace(BOTH, "|")))]
    return [[part] for part in _parts(text)]


def _parts(text: str) -> list[str]:
    pieces = re.split(
        r"[;|\n]|,(?!\d| (?:Inc|Ltd|LLC|Jr)\b)|(?<=[^\W\d]{3}) ?/ ?(?=[^\W\d]{3})|(?<=[SML])/(?=X*[SML]\b)", text
    )
    return [part for piece in pieces if (part := piece.strip())]


def _spec_field(spec: Spec, unit: str) -> Field:
    label = spec.label or spec.name.replace("_", " ")
    return Field(_unit_key(spec.name, unit), label, "number", unit, tuple(spec.words.split()))


def add_specs(columns: list[Column], found: dict[Spec, dict[int, Amount]], set_of: NDArray[np.intp]) -> list[Column]:
    """The columns, with the specs found in text filling their gaps or standing beside them.

    Rows that state the same share a set of specs. `found` holds the amounts by set, and `set_of` each row's set.
    """
    shared_by = np.bincount(set_of)
    stated_by = {spec: shared_by[list(amounts)].sum() for spec, amounts in found.items()}
    held = {column.spec: column for column in reversed(columns)}
    taken = {column.field.label for column in columns if not _leaves_room(column.field)}
    added = []
    labelled = 0
    for spec, amounts in sorted(found.items(), key=lambda item: -stated_by[item[0]]):
        if spec not in SPECS:  # named by a label in the text, which may be an accident unless it recurs
            labelled += 1
            if stated_by[spec] < 2 or labelled > _MOST_LABELLED_SPECS:
                continue
        if not (column := held.get(spec)):
            unit = spec.unit if spec.fixed else Counter(one.unit for one in amounts.values()).most_common(1)[0][0]
            column = Column(_spec_field(spec, unit), [nan] * len(set_of), spec)
            if column.field.label in taken:
                continue
            added.append(column)
        values = np.array(column.values, dtype=float)
        distinct = dict.fromkeys(amounts.values())
        column.field = _with_stated(column.field, distinct)
        converted = {amount: _figure(column.field, amount) for amount in distinct}
        stated = np.full(len(shared_by), nan)
        stated[list(amounts)] = [converted[amount] for amount in amounts.values()]
        column.values = np.where(np.isnan(values), stated[set_of], values).tolist()
    return _with_distinct_keys(columns + added)


def _leaves_room(field: Field) -> bool:
    """Whether a spec of the same name may stand beside it. Of sizes, only those like "120 x 170 cm" are measured."""
    return field.option and (field.label != "size" or any(map(_SIDES.search, field.values)))


def _with_distinct_keys(columns: list[Column]) -> list[Column]:
    used = set(ROLES)
    for column in columns:
        key = column.field.key
        while key in used:
            key += "_level" if key in ("price", "rating") else "_2"
        used.add(key)
        column.field = replace(column.field, key=key)
    return columns
