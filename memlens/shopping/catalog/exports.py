"""A shop platform's export as a plain table: a row for each variant that can be bought, at today's price."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import inf

import pandas as pd
from pandas.api.typing import NaTType

from memlens.shopping.catalog.cells import NUMERAL, number
from memlens.shopping.catalog.columns import plain
from memlens.shopping.catalog.formats import FORMATS, Format, Test
from memlens.shopping.catalog.records import FileReport
from memlens.shopping.catalog.variants import Cells, Products, Variant, as_table

Row = tuple[int, Cells]  # a line number, and the filled cells by their plain headers

_HIDDEN = "hidden or not published"
_PAIR = re.compile(r'(?:^|,) ?(\w+)="?(.*?)"?(?=, ?\w+=|$)', re.DOTALL)
_DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}")
_BOOKKEEPING = re.compile(
    r"sku|price|image|display|default|.*(options|status|returnable|_type|_layout)|(gift|links|samples|use|url|ts)_.*"
)


def _header_match(pattern: str, name: str) -> re.Match[str] | None:
    """In capitals, "handleId" has lost the gap between its words."""
    return re.fullmatch(pattern.replace(" ", " ?"), name)


def format_of(headers: Sequence[str]) -> Format | None:
    names = [plain(header) for header in headers]
    return next((f for f in FORMATS if all(any(_header_match(m, name) for name in names) for m in f.marks)), None)


def read_products(cells: pd.DataFrame, chosen: Mapping[str, str], report: FileReport) -> Products:
    """`chosen` are the columns that the user gave a role. Any table but an export has a product a row."""
    form = format_of(list(cells.columns))
    if form is None:
        return Products(cells)
    report.form = form.name
    if chosen.get("price"):
        form = replace(form, price=re.escape(plain(chosen["price"])), sale="", surcharge="", discount=("", ""))
    export = _Export(form, cells, {plain(header) for header in chosen.values()}, report)
    products = as_table(list(export.products()))
    if form.caveat and products.options:
        report.warnings.append(form.caveat)
    return products


class _Export:
    def __init__(self, form: Format, cells: pd.DataFrame, chosen: Collection[str], report: FileReport):
        self.form, self.report = form, report
        self.headers = {plain(header): header for header in cells.columns}
        self.columns = cache(self._columns)
        names = [plain(header) for header in cells.columns]
        self.rows = {
            line: {name: cell for name, cell in zip(names, row, strict=True) if cell}
            for line, row in zip(cells.index.tolist(), cells.to_numpy().tolist(), strict=True)
        }
        for headers, (pattern, replacement) in form.tidied.items():
            for name, row in ((name, row) for name in self.columns(headers) for row in self.rows.values()):
                if tidy := re.sub(pattern, replacement, row.pop(name, "")):
                    row[name] = tidy
        self.kept = {name: self._title(name) for name in names if name in self.columns(form.kept) or name in chosen}
        self.priced = {name for part in (form.price, form.sale, *form.sale_dates) for name in self.columns(part)}
        self.own = {*self.columns(form.own), *self.columns(form.surcharge), *self.priced}
        self.options = [
            (name, found.expand(values))
            for pattern, values in form.options.items()
            for name in names
            if (found := _header_match(pattern, name))
        ]

    def _columns(self, pattern: str) -> list[str]:
        return [name for name in self.headers if name and _header_match(pattern, name)]

    def _title(self, name: str) -> str:
        renamed = (found.expand(new) for old, new in self.form.renamed.items() if (found := re.fullmatch(old, name)))
        return next(renamed, self.headers[name])

    def cell(self, row: Cells, header: str) -> str:
        for name in self.columns(header):
            if name in row:
                return row[name]
        return ""

    def meets(self, row: Cells, test: Test) -> bool:
        return any(re.fullmatch(pattern, self.cell(row, header), re.IGNORECASE) for header, pattern in test.items())

    def products(self) -> Iterator[list[Variant]]:
        form, rows = self.form, self.rows
        named: dict[str, int] = {}
        # Of the rows that share a name, the product's own says most.
        for line, row in sorted(rows.items(), key=lambda one: (not self.cell(one[1], "name|title"), -len(one[1]))):
            for prefix, header in form.names:
                if name := self.cell(row, header):
                    named.setdefault(_reference(prefix + name), line)
        variants: dict[int, list[Row]] = defaultdict(list)
        parts = set()  # the rows that are no product of their own
        for line, row in rows.items():
            parent = _reference(self.cell(row, form.parent))
            head = named.get(parent, line)
            if self.meets(row, form.variant):
                variants[head].append((line, row))
            if head != line:
                parts.add(line)
            elif parent and parent not in named and line in variants:
                self.report.leave_out("a variation whose parent is not in the file", [line])
                parts.add(line)
            for entry in filter(None, self.cell(row, form.listed).split("|")):
                place = named.get(_reference(dict(_PAIR.findall(entry)).get("sku", "")), line)
                variants[line].append((place, rows[place] | {"": entry}))  # no header is "": it holds the options
                parts |= {place} - {line}
        for line, row in rows.items():
            if line in parts:
                continue
            if self.meets(row, form.hidden) or self.meets(row, form.hidden_alone):
                self.report.leave_out(_HIDDEN, [line])
            elif for_sale := self._for_sale((line, row), variants.get(line, [])):
                members = (_reference(re.sub("=.*", "", name)) for name in self.cell(row, form.members).split(","))
                found = [rows[named[name]] for name in members if name in named]
                prices = [self._price(member) for member in found if not self._why_unsold(member)]
                yield [self._variant(*one, prices) for one in for_sale]

    def _for_sale(self, head: Row, variants: list[Row]) -> list[Row]:
        """Each variant that can be bought, with what it takes from its product."""
        form, shared = self.form, head[1]
        if any(line == head[0] for line, _ in variants):  # the product's row is also its first variant's
            shared = {name: cell for name, cell in shared.items() if name not in self.own}
        unpriced = {name: cell for name, cell in shared.items() if name not in self.priced}
        found = []
        for line, own in variants or [head]:
            row = (unpriced if self.cell(own, form.price) else shared) | {
                name: cell for name, cell in own.items() if name in self.own or name not in shared
            }
            if form.pairs in shared and form.pairs in own:
                row[form.pairs] = f"{shared[form.pairs]},{own[form.pairs]}"
            if why := self._why_unsold(row):
                self.report.leave_out(why, [line])
            else:
                found.append((line, row))
        return [(line, row) for line, row in found if self.cell(row, form.price)] or found

    def _why_unsold(self, row: Cells) -> str:
        if self.meets(row, self.form.hidden):
            return _HIDDEN
        return "out of stock" if all(self.meets(row, test) for test in self.form.sold_out) else ""

    def _variant(self, line: int, row: Cells, member_prices: list[str]) -> Variant:
        form = self.form
        cells = {title: row[name] for name, title in self.kept.items() if name in row}
        for name in self.columns(form.price)[:1]:
            cells[self.headers[name]] = min(filter(None, [self._price(row), *member_prices]), key=_value, default="")
        if details := [row[name] for name in self.columns(form.details) if name in row]:
            title = next((self.kept[name] for name in self.columns(".*description")), "Description")
            cells[title] = "\n".join([cells.get(title, ""), *details]).strip()
        options = {name: [value] for name, value in _pairs(row.get("", "")).items()}
        for name, header in self.options:
            if name in row and (values := self.cell(row, header)):
                split = re.split(form.separator, values) if form.separator else [values]
                options[row[name]] = [value.replace("\\,", ",").strip() for value in split if value.strip()]
        traits = {name: value.split("|") for name, value in _pairs(self.cell(row, form.pairs)).items()}
        if self.meets(row, form.fixed):
            traits, options = traits | options, {}
        return Variant(line, cells, options, traits)

    def _price(self, row: Cells) -> str:
        form = self.form
        price, sale = self.cell(row, form.price), self.cell(row, form.sale)
        if self.meets(row, form.unpriced):
            return ""
        if 0 < _value(sale) < _value(price) and _is_today_in(*(self.cell(row, end) for end in form.sale_dates)):
            price = sale
        more, less = (_value(self.cell(row, header), 0) for header in (form.surcharge, form.discount[1]))
        if not (more or less) or _value(price) == inf:
            return price
        total = _value(price) + more
        total -= total * less / 100 if self.cell(row, form.discount[0]).lower() == "percent" else less
        return NUMERAL.sub(f"{total:.2f}", price, count=1)


def _reference(name: str) -> str:
    """How one row names another, whatever a spreadsheet did to it."""
    return name.strip().casefold().removesuffix(".0").removesuffix(".")


def _pairs(cell: str) -> dict[str, str]:
    return {name: value for name, value in _PAIR.findall(cell) if value and not _BOOKKEEPING.fullmatch(name)}


def _value(price: str, otherwise: float = inf) -> float:
    found = NUMERAL.search(price)
    value = number(found[0], "") if found else otherwise
    return value if value == value else otherwise


def _is_today_in(starts: str, ends: str) -> bool:
    today = pd.Timestamp.now().normalize()
    first, last = (_DATE.findall(cell) or [cell] * bool(cell) for cell in (starts, ends))
    return all(_day(day) <= today for day in first[:1]) and all(today <= _day(day) for day in last[-1:])


def _day(text: str) -> pd.Timestamp | NaTType:
    """A date that cannot be read is neither before nor after today, so the regular price stands."""
    if re.fullmatch(r"\d{5}(\.\d+)?", text):  # as a spreadsheet counts days
        return pd.Timestamp("1899-12-30") + pd.Timedelta(days=int(text[:5]))
    return pd.to_datetime(text, errors="coerce", format="mixed", dayfirst="." in text, utc=True).tz_localize(None)
