"""From a file to a Catalog, step by step."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import count, islice
from math import nan
from pathlib import Path

import numpy as np
import pandas as pd

from memlens.shopping.catalog.amounts import Amount
from memlens.shopping.catalog.catalog import Catalog, Rows
from memlens.shopping.catalog.cells import BLANK, NUMERAL, clean, proven_mark, read_prices, read_ratings
from memlens.shopping.catalog.columns import choose_roles, plain, sample
from memlens.shopping.catalog.counts import count_columns
from memlens.shopping.catalog.exports import read_products
from memlens.shopping.catalog.fields import Column, add_specs, read_column
from memlens.shopping.catalog.measures import Spec
from memlens.shopping.catalog.records import (
    MAX_BYTES,
    MAX_PRODUCTS,
    ROWS_A_PRODUCT,
    Field,
    FileReport,
    name_lines,
    too_large,
    too_many,
)
from memlens.shopping.catalog.sheet import read_sheet
from memlens.shopping.catalog.specs import Clauses, SpecReader, Statement, statement
from memlens.shopping.catalog.units import currency_of
from memlens.shopping.catalog.variants import is_measure
from memory import InputError

Progress = Callable[[float, str], object]

_ROLE_FIELDS = (
    Field("price", "price", "number", words=("price", "cost", "budget")),
    Field("rating", "rating", "number", words=("rating", "rated", "stars")),
)
_TOTAL = re.compile(r"(?:grand |sub ?-?)?totals?:?(?: \(?\d.*)?|sum|summe|gesamt|average", re.IGNORECASE)
_SALE_HEADERS = ("sale price", "special price", "offer price", "discount price", "discounted price")


def load_catalog(
    source: Path | bytes,
    name: str = "",
    columns: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    max_bytes: int = MAX_BYTES,
) -> Catalog:
    """Read a CSV, TSV or xlsx file. `columns` maps roles to headers; `progress` hears a share and a step."""
    tell = progress or (lambda share, step: None)
    name = name or ("The file" if isinstance(source, bytes) else source.name)
    tell(0, "Reading the file")
    sheet = read_sheet(_read_bytes(source, name, max_bytes), name, max_bytes)
    report = sheet.report
    chosen = columns or {}
    products = read_products(_with_products(sheet.cells, name, report), chosen, report)
    cells = _with_products(products.cells, name, report)
    named_freely = (products.options | products.traits) - set(chosen.values())  # an option "Model" is not the name
    roles = report.roles = choose_roles(cells.drop(columns=list(named_freely)), chosen, name, report)
    kept = _product_rows(cells, roles, report)
    cells = _with_products(cells.iloc[kept], name, report)
    product_of = np.unique(np.array(products.product_of or range(kept[-1] + 1))[kept], return_inverse=True)[1]
    report.products = int(product_of[-1]) + 1
    if report.products > MAX_PRODUCTS or len(cells) > MAX_PRODUCTS * ROWS_A_PRODUCT:
        raise too_many(name)

    tell(0.1, "Reading the columns")
    table, used = _role_columns(cells, roles, product_of, "price" in chosen, report)
    others = _other_columns(cells, used, products.options, report)
    others = add_specs(others, *_find_specs(table, others, tell))
    others += count_columns(table, [*_ROLE_FIELDS, *(column.field for column in others)])
    table = pd.concat([table, pd.DataFrame({column.field.key: column.values for column in others})], axis=1)
    fields = [field for field in _ROLE_FIELDS if table[field.key].notna().any()] + [column.field for column in others]
    for field in (column.field for column in others):
        filled = table[field.key].notna() if field.kind == "number" else table[field.key] != ""
        label = field.label if field.unit in ("", field.label) else f"{field.label} ({field.unit})"
        report.specs[label] = int(np.count_nonzero(np.bincount(product_of[filled.to_numpy()])))

    tell(0.7, "Indexing the words")
    catalog = Catalog(name, table, fields, report, product_of)
    tell(1, "Ready")
    return catalog


def _read_bytes(source: Path | bytes, name: str, max_bytes: int) -> bytes:
    if not isinstance(source, bytes):
        try:
            with source.open("rb") as file:
                source = file.read(max_bytes + 1)
        except FileNotFoundError:
            raise InputError(f"There is no catalogue at {source!s}.") from None
        except OSError as error:
            raise InputError(f"The catalogue {source!s} cannot be read: {(error.strerror or '').lower()}.") from None
    if len(source) > max_bytes:
        raise too_large(name, max_bytes)
    return source


def _with_products(cells: pd.DataFrame, name: str, report: FileReport) -> pd.DataFrame:
    if not len(cells):
        reasons = [f"{name_lines(lines)}: {why}" for why, lines in report.left_out.items()]
        raise InputError(f"{name} has no products below its headers{f' ({reasons[-1]})' if reasons else ''}.")
    return cells


def _product_rows(cells: pd.DataFrame, roles: dict[str, str], report: FileReport) -> list[int]:
    """The rows' positions, without the totals, notes and repeats that people leave among the products."""
    at = list(cells.columns).index(roles["name"])
    names, firsts, lines = cells.iloc[:, at].tolist(), cells.iloc[:, 0].tolist(), cells.index.tolist()
    filled = (cells.to_numpy() != "").sum(axis=1)
    alone = ((filled == 1) & (at == 0) & (np.sort(filled[:500])[min(len(filled), 500) // 2] > 2)).tolist()
    repeats = "id" in roles and not cells[roles["id"]].is_unique
    repeated = cells.duplicated().tolist() if repeats else [False] * len(cells)
    kept = []
    for position, (name, first) in enumerate(zip(names, firsts, strict=True)):
        if _TOTAL.fullmatch(name) or (not name[:1].isalpha() and _TOTAL.fullmatch(first)):
            report.leave_out("a total", [lines[position]])
        elif not name:
            report.leave_out("no name", [lines[position]])
        elif alone[position]:
            report.leave_out("a heading or a note, with nothing beside it", [lines[position]])
        elif repeated[position]:
            report.leave_out("the same as an earlier row", [lines[position]])
        else:
            kept.append(position)
    return kept


def _role_columns(
    cells: pd.DataFrame, roles: dict[str, str], product_of: Rows, price_chosen: bool, report: FileReport
) -> tuple[pd.DataFrame, set[str]]:
    """The six columns that every catalogue's table has, and the headers that went into them."""
    used = set(roles.values())

    def column(*names: str) -> list[str]:
        header = next((header for header in cells.columns if plain(header) in names and header not in used), "")
        used.add(header)
        return cells[header].tolist() if header else [""] * len(cells)

    def text(role: str) -> list[str]:
        values = cells[roles[role]].tolist() if role in roles else [""] * len(cells)
        tidy = map(lru_cache(1)(clean), values)  # a product's variants share their text
        return [cell if role == "name" or len(cell) > 7 or cell.lower() not in BLANK else "" for cell in tidy]

    prices = [nan] * len(cells)
    if "price" in roles:
        asked = cells[roles["price"]]
        if not price_chosen and any(sales := column(*_SALE_HEADERS)):
            sale = pd.Series(sales, index=cells.index, dtype=object)
            asked = asked.mask(sale.str.contains("[1-9]"), sale)
        named = column("currency", "currency code", "price currency")
        codes = {cell: currency_of(cell) for cell in set(named)}
        prices = read_prices(asked, roles["price"], [codes[cell] for cell in named], report)
    else:
        report.warnings.append("No column of prices was found, so prices cannot be checked.")
    below = column("subcategory", "sub category") if "category" in roles else [""] * len(cells)
    table = {
        "id": _ids(cells, roles.get("id", ""), product_of, report),
        "name": [name.replace("\n", " ") for name in text("name")],
        "category": [
            (f"{top} > {sub}" if top and sub else top or sub).replace("\n", ", ")
            for top, sub in zip(text("category"), below, strict=True)
        ],
        "price": prices,
        "rating": read_ratings(cells[roles["rating"]], report) if "rating" in roles else [nan] * len(cells),
        "description": pd.Series(text("description"), dtype=object),  # held once, however many rows share it
    }
    return pd.DataFrame(table), used


def _ids(cells: pd.DataFrame, header: str, product_of: Rows, report: FileReport) -> list[str]:
    """An id that no other product has: its own, or else its position."""
    given = cells[header].tolist() if header else [""] * len(cells)
    given = [own[:-2] if own.endswith(".0") and own[:-2].isdigit() else own for own in given]  # as pandas writes 741
    taken = set(given)
    if len(taken) == len(given) and all(given):
        return given
    holders: dict[str, int] = {}
    ids, changed = [], []
    for line, own, product in zip(cells.index.tolist(), given, product_of.tolist(), strict=True):
        if not own or holders.setdefault(own, product) != product:
            own = f"{own}-{product + 1}".lstrip("-")
            while own in taken:
                own += "-2"
            changed.append(line)
        ids.append(own)
    if header and changed:
        report.warnings.append(
            f"Missing or repeated ids in “{header}” were made distinct by position ({name_lines(changed)})."
        )
    return ids


def _other_columns(cells: pd.DataFrame, used: set[str], options: set[str], report: FileReport) -> list[Column]:
    numerals = (cell for header in cells.columns for cell in sample(cells[header]) if NUMERAL.fullmatch(cell))
    mark = proven_mark(numerals)
    columns = []
    for header in cells.columns:
        if header not in used and (column := read_column(cells[header], header, mark, report, header in options)):
            columns.append(column)
        elif header not in used and any(cells[header].tolist()):
            report.unused.append(header)
    return columns


def _find_specs(
    table: pd.DataFrame, others: list[Column], tell: Progress
) -> tuple[dict[Spec, dict[int, Amount]], Rows]:
    """Each spec's amount by the place of the statement that gives it, and each row's place."""
    names, categories, descriptions = (table[role].tolist() for role in ("name", "category", "description"))
    if texts := [column.values for column in others if column.field.kind == "text"]:
        descriptions = list(map("\n".join, zip(descriptions, *texts, strict=True)))
    stated = map(lru_cache(1)(statement), names, categories, descriptions)  # a product's variants share their text
    chosen = _measured_options(others, len(table))
    found: dict[Spec, dict[int, Amount]] = defaultdict(dict)
    read, places = SpecReader().read, count()

    @lru_cache(5000)
    def place_of(said: Statement, options: Clauses) -> int:
        place = next(places)
        for spec, amount in (read(*said) | read(said[0], options) if options else read(*said)).items():
            found[spec][place] = amount  # a dict kept for each product would keep the garbage collector busy
        return place

    placed = map(place_of, stated, chosen)
    rows: list[int] = []
    while len(rows) < len(table):
        tell(0.3 + 0.4 * len(rows) / len(table), "Finding specs")
        rows += islice(placed, 5000)
    return found, np.array(rows)


def _measured_options(others: list[Column], size: int) -> list[Clauses]:
    """For each row, the options that are amounts ("Storage: 256GB"). They outrank what the product's text says."""
    chosen: list[Clauses] = [()] * size
    for column in (column for column in others if column.field.option):
        measures = {cell for cell in set(column.values) if is_measure(str(cell))}
        for row, cell in enumerate(column.values):
            chosen[row] += (f"{column.field.label}: {cell}\n",) * (cell in measures)
    return chosen
