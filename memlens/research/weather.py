"""Put a weather report into words."""

import re
from datetime import date, timedelta

from memlens.research import lexicon as lex
from memlens.research.focus import Weather
from memlens.research.sources import Day, Reading, Report
from memory.language import MONTHS, NUMBERS, WEEKDAYS

NO_REPORT = "No weather for "
REPORT_OPENINGS = ("Weather in ", NO_REPORT)
_REPORTED = re.compile(rf"^(?:{'|'.join(REPORT_OPENINGS)})([^,:(\n]+?)(?:[,:]| \()", re.M)
_COUNTS = NUMBERS | {"couple": 2, "few": 3}
_FALLING = {"rain": ("rain", "drizzle", "shower", "thunder"), "snow": ("snow", "sleet")}


def place_reported(reply: str) -> str:
    match = _REPORTED.search(reply)
    return match[1] if match else ""


def report_on(name: str, reply: str) -> str:
    """The part of a saved reply that is about one of several places or sides."""
    blocks = re.split(r"\n(?=Weather in |No weather for |• [^“\n]{1,80}: )", reply)
    opening = re.compile(rf"(?:Weather in |No weather for |• ){re.escape(name.split(',')[0])}\b", re.I)
    return "\n".join(block for block in blocks if opening.match(block)) or reply


def degrees(celsius: float, unit: str) -> str:
    if unit == "Kelvin":
        return f"{round(celsius + 273.15)} K"
    return f"{round(celsius * 1.8 + 32)}°F" if unit else f"{round(celsius, 1) + 0:g}°C"


def reading_text(now: Reading, unit: str = "") -> str:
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
    if ask.about in _FALLING and report.now.sky:
        falling = any(word in report.now.sky for word in _FALLING[ask.about])
        return f"{text} It is {'' if falling else 'not '}{ask.about}ing at the moment."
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
    if words in (["tonight"], ["today"]):
        return [today]
    if words[-1:] in (["tomorrow"], ["tmrw"]):
        return [today + timedelta(1)]
    if "/" in when:
        return []  # 3/4 is in March for some and in April for others
    if nth := next((n for n, name in enumerate(lex.ORDINALS, 1) if name in words), 0):
        when = f"{nth + 20 * ('twenty' in words) + 30 * ('thirty' in words)} {when}"
    number = re.search(r"\b\d\d?(?!\d)", when)
    count = int(number[0]) if number else next((_COUNTS[word] for word in words if word in _COUNTS), len(known))
    if {"day", "days"} & set(words):
        return [today + timedelta(count)] if words[0] == "in" else known[1:][:count]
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
