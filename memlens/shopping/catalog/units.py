"""Numbers and their units, read the same way in a catalogue's text and in a shopper's request."""

import re
from typing import NamedTuple

from memlens.shopping.catalog.measures import DIMENSION, SIZE, SYMBOL
from memory.language import NUMBERS

NUMBER = r"(?:\d{1,3}(?:(?:,\d\d){0,3},\d{3}){1,4}(?!\d)(?:\.\d{1,6})?|\d{1,12}(?:[.,]\d{1,6})?|\.\d{1,6})"
_DIGITS = re.compile(r"\d+")
_UNUSUAL = "|".join(re.escape(s) for s in sorted(SYMBOL, key=len, reverse=True) if not s.isalpha())
_QUANTITY = re.compile(
    rf"(?:(?<![^\W_])(?<!\d\.)|(?<=\dx)|(?<=\dcmx)|(?<=\brs))({NUMBER})(?!\d)"
    rf"(\+?[ \xa0]?[-‑]?[ \xa0]?)((?:{_UNUSUAL})(?!(?<=[a-z])[a-z])|[^\W\d_]{{1,12}}(?![^\W\d_]))?",
    re.IGNORECASE,
)
_COUNTED_AFTER = re.compile(r"\b(sleeps|seats|serves|ages|(?:set|pack|box|case) of)(?: up to)?:? $", re.IGNORECASE)
_MULTIPLES = {"k": 1e3, "grand": 1e3, "thousand": 1e3, "lakh": 1e5, "lakhs": 1e5, "crore": 1e7, "million": 1e6}
_AFTER_INCHES = re.compile(
    r" ?(?:\Z|[^\w\s]|(?:screen|display|laptop|monitor|tv|tablet|wheel|or|and|with|to|x|f?hd|wide|long|tall)s?\b)"
)
_MONEY_BEFORE = re.compile(r"(?:[$€£₹¥]|\b(?:rs\.?|under|below|than|to|budget(?: of| is)?|max|around)) ?$", re.I)


class Quantity(NamedTuple):
    """A number in a text, with the symbol of its unit, or "" if it has none."""

    value: float
    unit: str
    start: int
    end: int


def unit_of(word: str) -> str:
    """The symbol that a word spells ("gigs" gives "GB"), or ""."""
    return SYMBOL.get(word.strip().lower(), "")


def convert(value: float, unit: str, to: str) -> float | None:
    """The same amount in another unit, or None if that one measures something else."""
    if unit == to:
        return value
    if unit not in DIMENSION or DIMENSION[unit] != DIMENSION.get(to):
        return None
    if DIMENSION[unit] == "temperature":
        return round((value - 32) / 1.8 if to == "°C" else value * 1.8 + 32, 1)
    # Rounded, so that 1200 g in a request equals 1.2 kg in a catalogue.
    return float(f"{value * SIZE[unit] / SIZE[to]:.6g}")


def read_number(text: str, decimal: str = "") -> float | None:
    """Read "1,299.50", "1.299,50", "1 299" or "1,29,999". `decimal` is the decimal mark, where it is known."""
    digits = re.sub(r"[\s'’]", "", text).replace("−", "-")
    if not re.fullmatch(r"[-+]?[\d.,]{1,24}", digits):
        return None
    if (decimal or decimal_mark(digits)) == ",":
        digits = digits.replace(".", "").replace(",", ".")
    elif digits.count(".") > 1:
        return None
    try:
        return float(digits.replace(",", ""))
    except ValueError:
        return None


def decimal_mark(number: str) -> str:
    """The decimal mark that a number's spelling proves, or "" if it proves none, as with "12" and "1,299"."""
    last = max(number.rfind("."), number.rfind(","))
    if last < 0:
        return ""
    mark, other = (".", ",") if number[last] == "." else (",", ".")
    if number.count(mark) > 1:
        return other if len(number) - last == 4 else ""
    whole = number[:last].lstrip("+-")
    could_group = len(number) - last == 4 and other not in whole and 0 < len(whole) <= 3 and whole != "0"
    return "" if could_group else mark


def quantities(text: str) -> list[Quantity]:
    """Every amount in a text. Digits that are part of a name (i7, 5G, 4K, 1080p, X515-14W) are none."""
    found = []
    end = 0
    for digits in _DIGITS.finditer(text):  # far quicker than trying the whole pattern at every character
        start = digits.start()
        if start >= end and (match := _QUANTITY.match(text, start - _starts_with_point(text, start))):
            end = match.end()
            if quantity := _quantity(text, match):
                found.append(quantity)
    return found


def _starts_with_point(text: str, digit: int) -> bool:
    return text[digit - 1 : digit] == "." and text[max(digit - 2, 0) : digit - 1] in ("", " ", "$", "(")


def _quantity(text: str, match: re.Match[str]) -> Quantity | None:
    number, gap, word = match.groups("")
    start, end = match.span()
    value = read_number(number) if "," in number else float(number)
    if value is None:
        return None
    unit = SYMBOL.get(word.lower(), "")
    if unit and _is_unit(text, match, unit):
        below_zero = (
            unit[0] == "°" and text[start - 1 : start] in ("-", "−") and not text[start - 2 : start - 1].isdigit()
        )
        return Quantity(-value, unit, start - 1, end) if below_zero else Quantity(value, unit, start, end)
    before = text[max(start - 14, 0) : start]
    if word.lower() in _MULTIPLES:
        resolution = word in ("k", "K") and number in ("2", "4", "5", "8") and not _MONEY_BEFORE.search(before)
        return None if resolution else Quantity(round(value * _MULTIPLES[word.lower()], 2), "", start, end)
    if word and not gap and word.lower() not in ("x", "usd", "eur", "gbp", "inr", "rs", "dollars", "bucks", "ish"):
        return None
    if counted := _COUNTED_AFTER.search(before):
        if counted[1].lower() == "ages":
            return Quantity(value, "years", start, match.end(1))
        unit = "pieces" if " " in counted[1] else "people"
        return Quantity(value, unit, start - len(counted[0]), match.end(1))
    return Quantity(value, "", start, match.end(1))


def _is_unit(text: str, match: re.Match[str], unit: str) -> bool:
    """Short spellings are also letters of model names, and "in" is also a word."""
    number, gap, word = match.groups("")
    start, end = match.span()
    if word[-1].isalpha() and text[end : end + 1].isdigit():
        return False
    if len(word) > 2 or not word.isalpha():
        return word != "Core"  # "IdeaPad 3 Core i3"
    if start > 1 and text[start - 1] == "-" and text[start - 2].isalpha() and unit not in ("GB", "TB"):
        return False
    if unit == "in":
        after = text[end : end + 10].lower()
        return not re.match(r"[- ]?(?:1|one)(?![\w.])", after) and (gap != " " or bool(_AFTER_INCHES.match(after)))
    if word in ("G", "g"):
        network = number in ("2", "3", "4", "5", "2.4") and not gap
        return not network and (word == "g" or (len(number) == 3 and number[2] in "05"))
    return word not in ("M", "H", "Mi", "MI", "HP", "PC", "MS") or (word == "H" and len(number) < 3 and not gap)


def show(value: float, unit: str = "") -> str:
    """An amount as people write it: "16 GB", "1,250", "13.5%"."""
    number = f"{value:,.3f}".rstrip("0").rstrip(".")
    if value == 1 and unit.islower() and len(unit) > 3 and DIMENSION.get(unit):
        unit = "person" if unit == "people" else unit.removesuffix("s")
    return f"{number}{unit}" if unit[:1] in "%°" else f"{number} {unit}"


_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "JPY": "¥", "KRW": "₩", "TRY": "₺", "RUB": "₽", "BRL": "R$"}
_CURRENCIES = {sign: code for code, sign in _SIGNS.items()} | {
    **{"A$": "AUD", "AU$": "AUD", "C$": "CAD", "CA$": "CAD", "NZ$": "NZD", "S$": "SGD", "HK$": "HKD", "US$": "USD"},
    **{"DOLLAR": "USD", "EURO": "EUR", "RUPEE": "INR", "RS": "INR", "POUND": "GBP", "YEN": "JPY", "ZŁ": "PLN"},
    "DIRHAM": "AED",
}
_CODES = "AED AUD CAD CHF CNY CZK DKK EGP HKD HUF IDR ILS KES MXN MYR NGN NOK NZD PHP PKR PLN SAR SEK SGD THB VND ZAR"
_CURRENCIES |= {code: code for code in [*_SIGNS, *_CODES.split()]}


def currency_of(text: str) -> str:
    """The ISO code of the currency in a price or a header ("₹1,299", "Price_USD"), or ""."""
    for word in re.findall(r"(?<![A-Z])[A-Z]{1,2}\$|[^\W\d_]+|[^\w\s]", text.upper()):
        if code := _CURRENCIES.get(word) or _CURRENCIES.get(word.removesuffix("S")):
            return code
    return ""


def money(value: float, currency: str) -> str:
    """A price as people write it: "$1,200", "€1.79", "AED 95"."""
    number = f"{value:,.2f}".removesuffix(".00")
    return f"{_SIGNS[currency]}{number}" if currency in _SIGNS else f"{currency} {number}".strip()


_SCALES = {"hundred": 100, "thousand": 1000, "grand": 1000, "lakh": 100_000, "million": 1_000_000}
_WORD, _SCALE = "|".join(NUMBERS), "|".join(_SCALES)
_SPELLED = re.compile(
    rf"\b(?:(?:half a|a|\d{{1,3}}(?:\.\d)?) (?:{_SCALE})|{_WORD}|hundred|thousand)\b"
    rf"(?:(?:[ -]|(?<=dred|sand) and (?!\w{{3,9}} hundred)| point )(?:{_WORD}|{_SCALE})\b| and a half\b){{0,12}}"
    r"(?=[ -]?(\w*))",
    re.IGNORECASE,
)


def in_digits(text: str) -> str:
    """Rewrite numbers in words as digits. "One" alone is a pronoun ("a cheap one"), unless a unit follows."""

    def digits(match: re.Match[str]) -> str:
        spelled = match[0].lower()
        if spelled == "one" and (not unit_of(match[1]) or match[1].lower() == "in"):
            return match[0]
        whole, _, fraction = spelled.replace("and a half", "point five").replace("half a", "0.5").partition(" point ")
        total = group = 0.0
        for word in re.findall(r"[\w.]+", whole):
            if word == "hundred":
                group = (group or 1) * 100
            elif word in _SCALES:
                total, group = total + (group or 1) * _SCALES[word], 0
            elif word in NUMBERS:  # "twelve fifty" and "four ninety-nine" leave the "hundred" unsaid
                group = group * (100 if 0 < group < 20 and NUMBERS[word] >= 10 else 1) + NUMBERS[word]
            elif word[0].isdigit():
                group = float(word)
        tail = re.findall(r"\w+", fraction)
        total += group + float("0." + "".join(str(NUMBERS.get(word, "")) for word in tail))
        return show(total * max(_SCALES.get(word, 1) for word in ["", *tail])).replace(",", "")

    return _SPELLED.sub(digits, text)
