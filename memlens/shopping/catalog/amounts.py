"""The amounts in a product's text, with the shorthand of shop titles spelled out."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from memlens.shopping.catalog.measures import DIMENSION, Spec
from memlens.shopping.catalog.units import Quantity, convert, quantities


class Amount(NamedTuple):
    value: float
    unit: str
    also: tuple[float, str] = (0, "")  # the same amount, said again in another unit


COMPOUNDS = (("lb", "oz"), ("ft", "in"), ("h", "min"))
_REACH = 40  # characters on each side of an amount in which its name is looked for
_TIMES = re.compile(r" ?[x×*] ?")
_SIDE = re.compile(r" ?(?:\(?[lwhd]\)?)? ?[x×,]? ?(?:[lwhdø]:? ?)?")
_MEMORY_SIZES = (1, 1.5, 2, 3, 4, 6, 8, 12, 16, 18, 24, 32, 64, 128, 256, 512)
_NUMBERED_NAME = re.compile(r"(?:-|(?:gen|ryzen|core|ultra|windows|win) )$")

# Spellings that mean something only in one kind of goods: the kinds, the spelling, and what it stands for.
_SHORTHAND = {
    "gadget": re.compile(
        r"(?=\d)(?:(?P<gigabytes>\b(?:[68]|12|16|32|64|128|256|512|[234](?=G ?(?:RAM|\+)))G\b"
        r"|\d/GB|\d ?GB(?=SSD|HDD|RAM|ROM))"
        r"|(?P<inches>(?<![\w.])(?:1[01]\.[16]|1[2-7]\.[1-6])(?=\s*(?:$|[/,)+\x94]|[A-Z]{0,3}HD|IPS|OLED|WUXGA))))"
    ),
    "tent": re.compile(r"(?P<people>\b\d ?[Pp]\b)"),
    "any": re.compile(r"(?P<side>[LWHDØ](?<!\w.)(?=\d[\d.]{0,5} ?(?:[x×] ?[LWHD]|[cm]m\b)))"),
}
_SPELLED = {"gigabytes": "GB ", "inches": '"', "people": "-person", "side": " "}


@dataclass(slots=True)
class Mention:
    """An amount, with the text between it and its neighbours."""

    value: float
    unit: str
    before: str
    after: str = ""
    also: tuple[float, str] = (0, "")
    spec: Spec | None = None

    def copy(self) -> "Mention":
        return Mention(self.value, self.unit, self.before, self.after, self.also, self.spec)

    def fits(self, spec: Spec) -> bool:
        return _fits(self.value, self.unit, spec)


@lru_cache(maxsize=10_000)
def _fits(value: float, unit: str, spec: Spec) -> bool:
    return spec.bounds[0] <= (convert(value, unit, spec.unit) or 0) <= spec.bounds[1]


def _spell_out(match: re.Match[str]) -> str:
    return match[0].rstrip("GBPp/ ") + _SPELLED[match.lastgroup or ""]


def find_amounts(text: str, kind: str) -> list[Mention]:
    """Every number that has a unit, in order. `kind` is "gadget", "tent" or "any"."""
    text = _SHORTHAND[kind].sub(_spell_out, text)
    amounts: list[Mention] = []
    done = 0  # where the last amount ended
    bare: list[Quantity] = []
    for quantity in quantities(text):
        if not quantity.unit:
            bare.append(quantity)
            continue
        if not is_meant(quantity.unit, text):
            continue
        for value, unit, start, end in _share_unit(text, bare, quantity) if bare else (quantity,):
            _add(amounts, value, unit, text[done:start].lower())
            done = end
        bare.clear()
    if amounts:
        amounts[-1].after = text[done : done + _REACH].lower()
    return amounts


def is_meant(unit: str, text: str) -> bool:
    """A chip's "7 nm" and a laser's "650 nm" are nanometres, which no shopper compares, and not newton metres."""
    return unit != "Nm" or "Nm" in text or "torque" in text.lower()


def is_restated(first: tuple[float, str], second: tuple[float, str]) -> bool:
    """As in "35.6 cm (14 inch)"."""
    same = convert(*second, first[1])
    return first[1] != second[1] and same is not None and abs(same - first[0]) <= 0.04 * abs(first[0])


def _share_unit(text: str, bare: list[Quantity], last: Quantity) -> list[Quantity]:
    """Bare numbers just before an amount share its unit: "20 x 30 cm", "W 120 x D 60 cm", "8/256GB", "2 x 8GB"."""
    run = [last]
    for other in bare[:-4:-1]:
        joint = text[other.end : run[0].start][:12].lower()
        if DIMENSION[last.unit] == "length" and joint.strip(" ,") and _SIDE.fullmatch(joint):
            run.insert(0, other._replace(unit=last.unit))
        elif last.unit in ("GB", "TB") and other.value in (2, 4) and _TIMES.fullmatch(joint):
            return [last._replace(value=last.value * other.value, start=other.start)]
        elif last.unit in ("GB", "TB") and joint.strip() in ("/", "+") and _is_memory(text, other, last):
            return [other._replace(unit="GB"), last]
        else:
            break
    return run


def _is_memory(text: str, number: Quantity, following: Quantity) -> bool:
    """The 8 of "Note 10 8/256GB" is; that of "Ryzen 3/8GB" or "iPhone 12/128GB" is part of a name."""
    before = text[max(number.start - 8, 0) : number.start].lower()
    small = following.unit == "GB" and following.value < 64
    return number.value in _MEMORY_SIZES and not (
        before.endswith("iphone ") or (small and _NUMBERED_NAME.search(before))
    )


def _add(amounts: list[Mention], value: float, unit: str, between: str) -> None:
    if amounts:
        last = amounts[-1]
        if len(between) < 8 and unit == "oz" and is_restated((last.value, last.unit), (value, "fl oz")):
            unit = "fl oz"  # "946 ml (32 oz)"
        elif len(between) < 8 and last.unit == "oz" and is_restated((last.value, "fl oz"), (value, unit)):
            last.unit = "fl oz"
        if len(between) < 8 and DIMENSION[unit] == DIMENSION[last.unit]:
            same = convert(value, unit, last.unit) or 0
            if is_restated((last.value, last.unit), (value, unit)):
                last.also = (value, unit)
                return
            if (last.unit, unit) in COMPOUNDS and not between.strip(" ."):
                last.value += same
                return
            if _TIMES.fullmatch(between):  # "20 x 30 cm" has its longest side for a size
                last.value = max(last.value, same)
                return
        last.after = between[:_REACH]
    amounts.append(Mention(value, unit, between[-_REACH:]))
