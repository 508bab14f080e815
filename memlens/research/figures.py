"""Read the figures out of replies, and set them side by side."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from memlens.research.measures import NAMES, WEATHER_MEASURES, Wanted, wanted
from memlens.research.passages import sentences
from memory.language import MONTHS, STOP_WORDS

# The words that say what a figure measures. Any other figure is known by its unit: "95 moons".
_MEASURES = NAMES | {"loss": "income", "lost": "income", "feels": "feels"}
_MEASURES |= {"tall": "height", "long": "length", "deep": "depth", "wide": "size"}
_EVENTS = {word: word for word in ("born", "died", "founded", "built", "published", "released", "launched")}
_EVENTS |= {"die": "died", "completed": "built"}
_KINDS = ("data centre", "data center", "full-year", "gross", "operating", "net")  # "gross margin" is not any margin
_UNITS = {  # each as a multiple of its base unit
    **dict.fromkeys(("m", "metre", "meter"), ("m", 1.0)),
    **dict.fromkeys(("km", "kilometre", "kilometer"), ("m", 1000.0)),
    **dict.fromkeys(("feet", "ft"), ("m", 0.3048)),
    **dict.fromkeys(("percent", "%"), ("%", 1.0)),
    **dict.fromkeys(("people", "inhabitant", "resident"), ("", 1.0)),
    "mile": ("m", 1609.344),
    "mph": ("km/h", 1.609344),
    "tonne": ("kg", 1000.0),
}
_SIZES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
_FIGURE = re.compile(
    r"(?<![\w.,-])(?P<fall>(?:down|fell|loss of|lost|declined) (?:by )?|[-−])?(?P<currency>[$€£₹])?"
    r"(?P<number>\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,9})?)(?: (?P<size>thousand|million|billion|bn|trillion))?"
    r"(?: ?(?P<unit>%|°[CF]|K\b|km/h|(?:square )?[a-z]{1,20}\b))?"
)
_MONTH = "|".join(MONTHS)
_DATE = re.compile(rf"\b(?:{_MONTH}) (?:\d\d?, )?\d{{4}}", re.I)
_DAY = re.compile(rf"\b\d\d? (?={_MONTH})|\b(?:{_MONTH}) \d\d?\b", re.I)


@dataclass(frozen=True)
class Figure:
    measure: str
    kind: str
    unit: str
    value: float
    text: str  # as it was written

    @property
    def label(self) -> str:
        measure = {"share": "earnings per share", "feels": "feels like"}.get(self.measure, self.measure)
        return self.kind if measure == "year" else f"{self.kind} {measure}".strip()


def event_in(text: str) -> str:
    """What a year would be the year of."""
    return next((_EVENTS[word] for word in reversed(re.findall(r"[a-z]+", text)) if word in _EVENTS), "")


def figures_in(text: str) -> list[Figure]:
    found: list[Figure] = []
    for sentence in sentences(_DAY.sub("", text)):
        position, last = 0, None
        for match in _FIGURE.finditer(sentence):
            before, after = (
                sentence[position : match.start()],
                re.split(r"[,.;]", sentence[match.end("number") :][:40])[0],
            )
            figure = _figure(match, f"{before}{match['fall'] or ''}".lower(), after.lower(), last)
            found.append(figure)
            if figure.measure != "year":
                position, last = match.end(), figure
    return found


def _figure(match: re.Match[str], before: str, after: str, last: Figure | None) -> Figure:
    value = float(match["number"].replace(",", "")) * _SIZES.get(match["size"], 1) * (-1 if match["fall"] else 1)
    word = match["unit"] or ""
    if match["currency"] or word in STOP_WORDS or word in ("tall", "long", "high") or word.endswith("ed"):
        word = ""
    text = match[0] if word else match.string[match.start() : match.end("size" if match["size"] else "number")]
    if re.fullmatch(r"1\d{3}|20\d\d", match["number"]) and not (match["currency"] or word.rstrip("s") in _UNITS):
        return Figure("year", event_in(before), "year", value, match["number"])
    unit, factor = _UNITS.get(word.removesuffix("s"), (match["currency"] or word, 1.0))
    named = [_MEASURES[name] for name in re.findall(r"[a-z]+", before) if name in _MEASURES]
    named = named or [_MEASURES[name] for name in re.findall(r"[a-z]+", after)[:3] if name in _MEASURES]
    measure = "share" if "share" in named else named[-1] if named else ""
    kind = next((kind for kind in _KINDS if kind in before), "").replace("center", "centre")
    if unit == "%" and (match["fall"] or re.search(r"\b(?:up|rose|grew|increased)(?: by)? $", before)):
        of = last.label if last and measure in ("", "growth") else f"{kind} {measure}".replace("growth", "").strip()
        return Figure("growth", of, unit, value, text if match["fall"] else f"up {text}")
    if unit in ("°C", "°F", "K"):
        celsius = {"°C": value, "°F": (value - 32) / 1.8, "K": value - 273.15}[unit]
        return Figure("feels" if measure == "feels" else "temperature", "", "°C", celsius, text)
    return Figure(measure, kind, unit, value * factor, text)


def shared(question: str, texts: Mapping[str, str]) -> list[dict[str, Figure]]:
    """The figures that every side has and that bear on the question: one row for each measure."""
    measure = wanted(question).measure
    tables = {
        name: {(f.measure, f.kind, f.unit): f for f in reversed(figures_in(text))} for name, text in texts.items()
    }
    first = next(iter(texts.values()))
    keys = dict.fromkeys((figure.measure, figure.kind, figure.unit) for figure in figures_in(first))
    keys = {key: None for key in keys if all(key in table for table in tables.values())}
    asked = question.lower().replace("center", "centre")
    if measure == "size" and not any(key[0] == measure for key in keys):  # a company or a city is big in other ways
        chosen = [key for key in keys if key[0] in ("revenue", "population", "height", "length")]
    elif measure == "year":
        events = {event_in(asked)} - {""} or set(_EVENTS.values()) - {"died", "published"}
        chosen = [key for key in keys if key[0] == measure and key[1] in events]
    elif measure:
        chosen = [key for key in keys if measure in key or (measure in ("height", "length") and key == ("", "", "m"))]
        chosen = [key for key in chosen if key[0] == measure] or chosen  # the revenue itself, before its growth
        chosen = chosen or [key for key in keys if key[0] == "length" and "short" in asked]
    else:
        chosen = [key for key in keys if key[0] not in ("year", "feels") and (key[0] or key[2])]
    if measure or not _is_overall(question):
        chosen = sorted(chosen, key=lambda key: not (key[1] and key[1].split()[0] in asked))[:1]
    else:
        chosen = [key for key in chosen if key[0] != "growth" or key[1] in ("", "revenue")][:5]
    return [{name: table[key] for name, table in tables.items()} for key in chosen]


def _is_overall(question: str) -> bool:
    return bool(re.search(r"\b(?:better|best|worse|worst|strong|weak|nicer|compar|differ|versus|vs)", question, re.I))


def compare(question: str, texts: Mapping[str, str]) -> str:
    """A verdict, then each side's figures as they were written. Empty when the sides share no figure."""
    texts = {name.title() if name.islower() else name: text for name, text in texts.items()}
    rows = shared(question, texts)
    if not rows:
        return ""
    lines = [f"• {name}: " + "; ".join(f"{row[name].label} {row[name].text}".strip() for row in rows) for name in texts]
    dates = {name: match[0] for name, text in texts.items() if (match := _DATE.search(text))}
    if len(set(dates.values())) > 1 and any(next(iter(row.values())).unit in ("$", "€", "£", "₹") for row in rows):
        lines.append("The periods differ: " + ", ".join(f"{date} for {name}" for name, date in dates.items()) + ".")
    return "\n".join([_verdict(wanted(question), rows), *lines])


def _leader(row: dict[str, Figure], sign: int) -> str:
    best, second = sorted(row, key=lambda name: -sign * row[name].value)[:2]
    return "" if abs(row[best].value - row[second].value) < 1e-9 else best


def _verdict(asked: Wanted, rows: list[dict[str, Figure]]) -> str:
    figure, sign = next(iter(rows[0].values())), asked.sign
    leaders = [_leader(row, sign) for row in rows]
    if len(rows) > 1 and figure.measure not in WEATHER_MEASURES:
        leader = max(rows[0], key=leaders.count)
        if leaders.count(leader) * 2 <= len(rows):
            return "Neither leads on most of these figures."
        share = f"all {len(rows)}" if len(set(leaders)) == 1 else f"{leaders.count(leader)} of the {len(rows)}"
        return f"{leader} is {'ahead' if sign > 0 else 'behind'} on {share} figures that can be compared."
    label = figure.label or f"number of {figure.unit}"
    if not leaders[0]:
        return "The year is the same." if figure.measure == "year" else f"They are level on {label}."
    if asked.word and asked.measure == figure.measure:
        return f"{leaders[0]} is {'the ' * asked.word.endswith('est')}{asked.word}{_margin(rows[0])}."
    if figure.measure == "year":
        return f"{leaders[0]} came {'later' if sign > 0 else 'first'}."
    extreme = ("higher", "highest") if sign > 0 else ("lower", "lowest")
    return f"{leaders[0]} has the {extreme[len(rows[0]) > 2]} {label}{_margin(rows[0])}."


def _margin(row: dict[str, Figure]) -> str:
    """The gap between two figures, if they are written alike: ", by $7.8 billion"."""
    if len(row) != 2:
        return ""
    first, second = row.values()
    if first.unit == "°C":
        fahrenheit = "F" in first.text and "F" in second.text
        return f", by {round(abs(first.value - second.value) * (1.8 if fahrenheit else 1), 1):g}°{'CF'[fahrenheit]}"
    shapes = {re.sub(r"\d[\d,.]*", "{}", figure.text) for figure in row.values()}
    if len(shapes) != 1 or re.match("[-−a-z]", shape := shapes.pop()):
        return ""
    numbers = [float(re.sub(r"[^\d.]", "", figure.text)) for figure in row.values()]
    return ", by " + shape.replace("%", " points").format(f"{round(abs(numbers[0] - numbers[1]), 2):,.12g}")
