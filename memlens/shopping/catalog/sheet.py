"""A file's bytes as a table of text: which separator, which worksheet, and which row holds the headers."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from memlens.shopping.catalog.columns import recognised
from memlens.shopping.catalog.exports import format_of
from memlens.shopping.catalog.records import MAX_PRODUCTS, ROWS_A_PRODUCT, FileReport, too_large, too_many
from memlens.shopping.catalog.units import currency_of
from memory import InputError

Row = tuple[int, list[str]]  # a line number and its cells

MAX_CELLS = 20_000_000
MAX_COLUMNS = 1_000
_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
_HEAD = 40  # the headers are looked for in this many rows
_MAX_LINES = 3_000_000
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1f\x7f\u200b\ufeff]")
_CONTROLS = bytes([*range(9), *range(14, 32), 127])
_FULL_WIDTH = re.compile(r"[\uff01-\uff5e\u3000\xa0]+")
_SAVE_AS = "save the products as CSV, TSV or xlsx"


@dataclass
class Sheet:
    """Cells as text. The index is each row's line number in the file, for messages."""

    cells: pd.DataFrame
    report: FileReport


def read_sheet(data: bytes, name: str, max_bytes: int) -> Sheet:
    report = FileReport()
    rows = (
        _workbook_rows(data, name, max_bytes, report)
        if data[:2] == b"PK" and b"\0" in data[:99]
        else _text_rows(data, name, report)
    )
    head = list(islice(rows, _HEAD))
    if not head:
        raise InputError(f"{name} is empty.")
    _, at = _find_headers(head)
    report.leave_out("above the headers", [line for line, _ in head[:at]])
    headers = head[at][1]
    if len(headers) > MAX_COLUMNS:
        raise InputError(f"{name} has {len(headers):,} columns, and the limit is {MAX_COLUMNS:,}.")
    width = max([len(headers), *(len(cells) for _, cells in head[at:] if "workbook" in report.form)])
    most_rows = MAX_PRODUCTS * (ROWS_A_PRODUCT if format_of(headers) else 1.05)
    most_cells = MAX_CELLS // width
    lines: list[int] = []
    kept: list[str] = []  # row after row. A list for each would keep the garbage collector busy
    for line, cells in chain(head[at + 1 :], rows):
        if cells[0] == headers[0] and cells[: len(headers)] == headers:
            report.leave_out("the headers again", [line])
        elif len(cells) > width and any(cells[width:]) and "workbook" not in report.form:
            report.leave_out("more cells than headers (put quotes around a cell that holds the separator)", [line])
        else:
            lines.append(line)
            kept += cells if len(cells) == width else [*cells, *[""] * width][:width]
        if len(lines) > most_rows:
            raise too_many(name)
        if len(lines) > most_cells:
            raise InputError(f"{name} has more than {MAX_CELLS:,} cells; remove the columns that shoppers do not need.")
    report.headers = _distinct([*headers, *[""] * width][:width])
    table = np.array(kept, dtype=object).reshape(len(lines), width)
    return Sheet(pd.DataFrame(table, index=np.array(lines), columns=report.headers, dtype=object), report)


def _distinct(headers: list[str]) -> list[str]:
    seen: dict[str, None] = {}
    for place, header in enumerate(headers, 1):
        name = " ".join(header.split()) or f"Column {place}"
        while name in seen:
            name += f" {place}"
        seen[name] = None
    return list(seen)


def _find_headers(head: list[Row]) -> tuple[tuple[int, int], int]:
    """How much these rows look like a catalogue, and which of them holds the headers."""
    if not head:
        return (0, 0), 0
    filled = [sum(map(bool, cells)) for _, cells in head]
    usual = sorted(filled)[len(filled) // 2]
    wide = [at for at, count in enumerate(filled) if count > usual / 2 and count >= min(usual, 2)]
    known = {at: recognised(head[at][1][:MAX_COLUMNS]) for at in wide}
    best = max(wide, key=known.__getitem__)
    at = best if known[best] > 1 else wide[0]
    width = len(head[at][1])
    return (known[at] * (width > 1), sum(len(cells) == width > 1 for _, cells in head[at:])), at


def _text_rows(data: bytes, name: str, report: FileReport) -> Iterator[Row]:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or password-protected Excel file; {_SAVE_AS}, with no password.")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or ""
    if not encoding.startswith("utf"):
        report.warnings.append(f"The file was read as {encoding}. If letters look wrong, save it as UTF-8.")
    start = text[:2000].lstrip()
    if len(_INVISIBLE.findall(start.replace("\u200b", ""))) > len(start) / 25 + 1 or re.match(
        r"%PDF|[<{]|\[\s*[{\[]", start
    ):
        raise InputError(f"{name} is not a table; {_SAVE_AS}.")
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise too_many(name)
    lines = io.StringIO(text, newline=None).readlines()

    def likeness(separator: str) -> tuple[int, int]:
        rows = csv.reader(
            (line[:20_000] for line in lines[:500] if line.strip()), delimiter=separator, skipinitialspace=True
        )
        try:
            return _find_headers(list(islice(_filled(enumerate(rows)), _HEAD)))[0]
        except csv.Error:
            return 0, 0

    separator = max(_SEPARATORS, key=likeness)
    report.form = f"{_SEPARATORS[separator]}-separated file"
    is_tidy = text.isascii() and len(text.encode().translate(None, _CONTROLS)) == len(text)
    return _filled(_split(lines, separator, name), is_tidy)


def _split(lines: list[str], separator: str, name: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while (done := reader.line_num) < len(lines):
        try:
            yield done + 1, next(reader)
        except csv.Error as error:
            # A stray quote within one line harms nothing. One that runs on would swallow the products after it.
            if reader.line_num > done + 1 or "expected after" not in str(error):
                raise InputError(
                    f"{name} has a quote that is not closed on line {done + 1}, or a cell of over "
                    f"{csv.field_size_limit():,} characters; close the quote or shorten the cell."
                ) from None
            yield done + 1, next(csv.reader([lines[done]], delimiter=separator, skipinitialspace=True))


def _filled(rows: Iterable[Row], is_tidy: bool = False) -> Iterator[Row]:
    for line, cells in rows:
        if not is_tidy:
            cells = [cell if cell.isascii() and cell.isprintable() else _tidy(cell) for cell in cells]
        if any(stripped := list(map(str.strip, cells))):
            yield line, stripped


def _tidy(cell: str) -> str:
    """One spelling for accents, spaces and full-width digits, and no invisible characters."""
    cell = _FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), _INVISIBLE.sub("", cell))
    return unicodedata.normalize("NFC", cell)


def _workbook_rows(data: bytes, name: str, max_bytes: int, report: FileReport) -> Iterator[Row]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in archive.infolist()) > max_bytes:
                raise too_large(f"{name}, once unpacked,", max_bytes)
            parts = [part for part in archive.namelist() if part.startswith("xl/worksheets/")]
            if any(archive.read(part).count(b"</c></row>") > MAX_PRODUCTS + _HEAD for part in parts):
                raise too_many(name)
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        chosen = max(sheets, key=lambda sheet: _find_headers(list(islice(_sheet_rows(sheet), _HEAD)))[0])
        report.form = "workbook"
        if len(sheets) > 1:
            report.warnings.append(f"Of the {len(sheets)} worksheets, only “{chosen.title}” was read.")
        yield from _sheet_rows(chosen)
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError(f"{name} is damaged, or is not an xlsx workbook; {_SAVE_AS}.") from None


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # the size that a worksheet declares is often wrong
    width = max(map(len, islice(sheet.iter_rows(values_only=True), 500)), default=0)
    rows = islice(sheet.iter_rows(max_col=min(width, MAX_COLUMNS) or 1), 1_048_576)
    return _filled((line, [_as_text(cell) for cell in row]) for line, row in enumerate(rows, 1))


def _as_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    shown = re.sub(r"\[\$([^-\]]*)[^\]]*\]", r"\1", cell.number_format)
    if "%" in shown:
        return f"{value * 100:.10g}%"
    if isinstance(value, int) and set(shown) == {"0"}:
        return str(value).zfill(len(shown))
    number = str(value) if isinstance(value, int) else f"{value:.15g}"
    number += "0" * (number[-4:-3] == ".")  # "1.2340" cannot be taken for a thousand and more
    return number if shown == "General" else f"{number} {currency_of(shown)}"
