"""The day and the unit of a weather question, and its report in words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from memlens.research.asks import Weather
from memlens.research.phrases import Phrase
from memlens.research.sources import Conditions, Day, Report
from memory.language import MONTHS, NUMBERS, WEEKDAYS, respell

_COUNTS = NUMBERS | {"couple": 2, "few": 3}
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_NOW = frozenset(("now", "right", "today", "at", "the", "moment", "present", "currently", "later"))
UNITS = {"fahrenheit": "Fahrenheit", "f": "Fahrenheit", "kelvin": "Kelvin", "celsius": "", "centigrade": "", "c": ""}
_FALLING = {"rain": ("rain", "drizzle", "shower", "thunder"), "snow": ("snow", "sleet")}


def amended(ask: Weather, days: Sequence[Phrase], words: set[str]) -> Weather:
    """The question, with the day and the unit that a message gives."""
    later = [day.text.removesuffix("'s") for day in days if not set(day.word.removesuffix("'s").split()) <= _NOW]
    when = later[-1] if later else "" if days else ask.when or "in the coming days" * ("forecast" in words)
    when = re.sub(r"(?i)(?:the )?(?:next|following) day$", "the day after", when)
    if step := re.match(r"(?i)(.*(?:day|week)s?) (after|later|before|earlier|from \w+)(?: that)?$", when):
        start = ask.when.removeprefix("on ") if "from" not in step[2] else ""  # from the day last spoken of
        when = f"{step[1]} {'before' if step[2] in ('before', 'earlier') else 'after'} {start or 'today'}"
    units = [UNITS[unit] for word in sorted(words) if (unit := respell(word, UNITS))]
    falling = next((kind for kind in _FALLING if any(word.startswith(kind) for word in words)), "")
    return replace(ask, when=when, unit=next((u for u in units if u != ask.unit), ask.unit), falling=falling)


def degrees(celsius: float, unit: str) -> str:
    if unit == "Kelvin":
        return f"{round(celsius + 273.15)} K"
    return f"{round(celsius * 1.8 + 32)}°F" if unit else f"{round(celsius, 1) + 0:g}°C"


def reading_text(now: Conditions, unit: str = "") -> str:
    details = [degrees(now.celsius, unit), now.sky]
    if now.feels_like is not None:
        details.append(f"feels like {degrees(now.feels_like, unit)}")
    if now.humidity is not None:
        details.append(f"humidity {now.humidity:g}%")
    if now.wind_kmh is not None:
        imperial = unit == "Fahrenheit"
        details.append(
            f"wind {now.wind_kmh / 1.609344:.0f} mph" if imperial else f"wind {round(now.wind_kmh, 1):g} km/h"
        )
    return ", ".join(filter(None, details))


def day_text(day: Day, unit: str = "") -> str:
    details = [f"high {degrees(day.high, unit)}", f"low {degrees(day.low, unit)}", day.sky]
    if day.rain_chance is not None:
        details.append(f"chance of rain {day.rain_chance:g}%")
    return f"{day.date:%A} {day.date.day} {day.date:%B}: {', '.join(filter(None, details))}"


def full_name(report: Report) -> str:
    return ", ".join(dict.fromkeys(filter(None, (report.place, report.region, report.country))))


def describe(ask: Weather, place: str, report: Report) -> str:
    typed = place.split(",")[0].strip()
    known = report.place.lower() in typed.lower() or typed.lower() in report.place.lower()
    name = full_name(report) if known else f"{typed.title() if typed.islower() else typed} ({full_name(report)})"
    days = days_meant(ask.when, report.days) if ask.when and report.days else []
    if days:
        lines = [f"Weather in {name}:", *(f"• {day_text(day, ask.unit)}" for day in days)]
        return "\n".join(lines) if len(days) > 1 else f"Weather in {name}, on {day_text(days[0], ask.unit)}."
    text = f"Weather in {name}: {reading_text(report.now, ask.unit)}."
    if ask.when and report.days:
        end = report.days[-1].date
        return f"{text} That is now: the forecast runs only from today to {end.day} {end:%B}."
    if ask.when:
        return f"{text} That is now: I have only the current reading, and no forecast."
    if ask.falling and report.now.sky:
        falling = any(word in report.now.sky for word in _FALLING[ask.falling])
        return f"{text} It is {'' if falling else 'not '}{ask.falling}ing at the moment."
    return text


def days_meant(when: str, days: tuple[Day, ...]) -> list[Day]:
    dates = _dates(when.lower(), [day.date for day in days])
    return [day for day in days if day.date in dates]


def _dates(when: str, known: list[date]) -> list[date]:
    today, words = known[0], re.findall(r"[a-z]+", when)
    if step := re.match(r"(?:(\w+) )?(day|week)s? (after|before) ", when):
        times = int(step[1][:2]) if re.fullmatch(r"\d+", step[1] or "") else _COUNTS.get(step[1], 1)
        days = times * (7 if step[2] == "week" else 1) * (1 if step[3] == "after" else -1)
        return [day + timedelta(days) for day in _dates(when[step.end() :], known)]
    if {"yesterday", "last"} & set(words):
        return []
    if words[-1:] in (["tonight"], ["today"]) or (
        words[:1] == ["this"] and words[-1] in ("morning", "afternoon", "evening")
    ):
        return [today]
    if {"tomorrow", "tmrw"} & set(words):
        return [today + timedelta(1)]
    if "/" in when:
        return []  # 3/4 is in March for some and in April for others
    if nth := next((n for n, name in enumerate(_ORDINALS.split(), 1) if name in words), 0):
        when = f"{nth + 20 * ('twenty' in words) + 30 * ('thirty' in words)} {when}"
    number = re.search(r"\b\d\d?(?!\d)", when)
    count = int(number[0]) if number else next((_COUNTS[word] for word in words if word in _COUNTS), len(known))
    if {"day", "days"} & set(words):
        return [today + timedelta(count)] if words[0] == "in" and "coming" not in words else known[1:][:count]
    if number:
        months = [index for index, name in enumerate(MONTHS, 1) if name[:3] in {word[:3] for word in words}]
        year = re.search(r"\d{4}", when)
        on_day = (day for day in known if day.day == count and day.month in (months or [day.month]))
        return (
            [day for day in on_day if not year or day.year == int(year[0])]
            if words
            else [d for d in known if str(d) == when]
        )
    monday = today + timedelta(7 - today.weekday())
    span = [day for day in known if day >= monday] if "next" in words and "week" in words else known
    if weekdays := [n for n, name in enumerate(WEEKDAYS) if any(name.startswith(word) for word in words if word[2:])]:
        return [day for day in span if day.weekday() in weekdays and (day > today or "next" not in words)][:1]
    if "weekend" in words:
        return [day for day in known if day.weekday() > 4 and (day >= monday) == ("next" in words)]
    return [] if "month" in words else span
