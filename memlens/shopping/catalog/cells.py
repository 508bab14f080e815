"""Cells as values: prices, ratings, numbers, and text without its markup."""

import html
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from math import nan

import pandas as pd
from price_parser import Price

from memlens.shopping.catalog.records import FileReport, name_lines
from memlens.shopping.catalog.units import currency_of, decimal_mark, quantities, read_number

BLANK = frozenset(
    ["", "-", "--", "–", "—", "?", "n/a", "n.a.", "na", "#n/a", "nan", "null", "unknown", "tbd", "tbc", "\\n"]
)
NUMERAL = re.compile(
    r"[-−+]?(?:\d{1,3}(?:[ '’\u202f\u2009]\d{3}(?!\d))+(?:[.,]\d+)?|\d[\d.,]*\d|[.,]?\d+)(?:[eE][-+]?\d\d?)?"
)
_PLAIN = re.compile(r"\d{1,12}(?:\.\d\d?)?")
_HIDDEN = re.compile(r"<(script|style)\b[^<]*</\1>|<!--[^<>]*-->", re.IGNORECASE)
_BLOCK = re.compile(r"</?(?:p|br|li|ul|ol|div|tr|h\d|table)\b[^<>]*>|\\n|' '|', '", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>|^\['|'\]$")
_NO_PRICE = re.compile(r"#|\D{0,4}[-−(]\D{0,4}\d|\d+e\d|\d+[-/]\d+[-/]\d")  # "#DIV/0!", a debt, a date


def clean(text: str) -> str:
    """Plain text from a cell that may hold HTML or a printed list. Its parts stay on lines of their own."""
    marked_up = "<" in text or "&" in text or "\\" in text or text[:2] == "['"
    if not (marked_up or "\n" in text or "\r" in text or "\t" in text or "  " in text):  # far quicker than a pattern
        return text
    text = html.unescape(_TAG.sub("", _BLOCK.sub("\n", _HIDDEN.sub("", text)).replace("</td>", " ")))
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())


def proven_mark(cells: Iterable[str]) -> str:
    """The decimal mark that most of these cells prove, or ""."""
    marks = Counter(decimal_mark(found[0]) for cell in islice(cells, 5000) if (found := NUMERAL.search(cell[:60])))
    return max(".,", key=marks.__getitem__) if marks["."] or marks[","] else ""


def number(numeral: str, mark: str) -> float:
    """A numeral's value, or NaN. `mark` settles a numeral that could be read two ways."""
    if _PLAIN.fullmatch(numeral):
        return float(numeral)
    digits, _, exponent = numeral.lower().partition("e")
    value = read_number(digits, decimal_mark(digits) or mark)
    return nan if value is None else round(value * 10 ** int(exponent or 0), 9)


def read_prices(cells: "pd.Series[str]", header: str, currencies: list[str], report: FileReport) -> list[float]:
    """Each price, and the catalogue's currency. `currencies` is what a currency column says, row by row."""
    distinct = dict.fromkeys(cells.tolist())
    mark = proven_mark(distinct)
    dotted = [] if mark else [cell for cell in cells.tolist() if re.search(r"\d\.\d{3}", cell)][:1]
    if dotted:  # prices have at most two decimals
        mark = ","
        report.warnings.append(f"In “{header}”, a point was read as marking thousands, as in {dotted[0]}.")
    read = {cell: _price(cell, mark) for cell in distinct}
    prices = [read[cell][0] for cell in cells.tolist()]
    named = [read[cell][1] or other for cell, other in zip(cells.tolist(), currencies, strict=True)]
    counts = Counter(filter(None, named))
    stated = currency_of(header)
    report.currency = counts.most_common(1)[0][0] if counts else stated
    _warn_unread(cells, prices, "price", report)
    foreign = [at for at, currency in enumerate(named) if currency not in ("", report.currency)]
    if foreign:
        lines = name_lines([cells.index[at] for at in foreign])
        report.warnings.append(f"Prices that are not in {report.currency} count as unknown ({lines}); convert them.")
    for at in foreign:
        prices[at] = nan
    if report.currency == "USD" and stated:  # "$" under "Price (CAD)"
        report.currency = stated
    return prices


def _price(cell: str, mark: str) -> tuple[float, str]:
    if _PLAIN.fullmatch(cell):
        return float(cell), ""
    if NUMERAL.fullmatch(cell):
        value, currency = number(cell, mark), ""
    elif len(cell) > 60 or _NO_PRICE.match(cell):
        return nan, ""
    else:
        price = Price.fromstring(re.sub(r"(?<=\d)['’](?=\d{3})", "", cell))
        currency = currency_of(" ".join(re.findall(r"\b[A-Z]{3}\b", cell))) or currency_of(cell) or price.currency or ""
        if re.search(r"\d ?(?:k|lakhs?|crore|million)\b", cell, re.IGNORECASE) and (found := quantities(cell)):
            value = found[0].value
        else:
            value = 0.0 if price.amount == 0 else number(price.amount_text or "", mark)
    return (value if value >= 0 else nan), currency


def read_ratings(cells: "pd.Series[str]", report: FileReport) -> list[float]:
    """Each rating, on the scale that most cells use."""
    read = {cell: _rating(cell) for cell in set(cells.tolist())}
    scale_of = {cell: scale or (5 if value <= 5 else 0) for cell, (value, scale) in read.items() if value >= 0}
    scales = Counter(map(scale_of.__getitem__, filter(scale_of.__contains__, cells.tolist())))
    usual = scales.most_common(1)[0][0] if scales else 0
    scaled = {
        cell: round(value * usual / scale, 2) if scale and usual else value for cell, (value, scale) in read.items()
    }
    ratings = [scaled[cell] for cell in cells.tolist()]
    _warn_unread(cells, ratings, "rating", report)
    return ratings


def _rating(cell: str) -> tuple[float, float]:
    """A rating, and the top of its scale or 0."""
    found = NUMERAL.search(cell[:60])
    if not found or cell.startswith("#"):
        stars = cell.count("★") + cell.count("⭐") + cell.count("½") / 2
        return stars or nan, 5
    value = number(found[0], "," if "," in found[0] else ".")
    top = re.match(r" ?(?:stars? )?(?:/|out of|of|von|sur|de) ?(5|10|100)\b", cell[found.end() :])
    return (value if 0 <= value <= 100 else nan), float(top[1]) if top else 0


def _warn_unread(cells: "pd.Series[str]", values: list[float], what: str, report: FileReport) -> None:
    unread = {
        line: cell
        for line, cell, value in zip(cells.index.tolist(), cells.tolist(), values, strict=True)
        if value != value and cell.lower() not in BLANK
    }
    if unread:
        example = next(iter(unread.values()))[:40]
        report.warnings.append(
            f"A {what} such as “{example}” cannot be read and counts as unknown ({name_lines(list(unread))}); "
            "write it as a number."
        )
