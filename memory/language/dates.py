"""Which day "tomorrow" meant. The words for relative days are a closed class."""

import re
from datetime import date, datetime, timedelta

from memory.language.english import NUMBERS, WEEKDAYS

_DAYS = {
    "the day after tomorrow": 2,
    "the day before yesterday": -2,
    "tomorrow": 1,
    "tmrw": 1,
    "yesterday": -1,
    "last night": -1,
    **dict.fromkeys(("today", "tonight", "this morning", "this afternoon", "this evening"), 0),
}
_STEPS = {"last": -1, "this": 0, "next": 1}
_COUNT = rf"(?:\d{{1,3}}|an?|{'|'.join(NUMBERS)})"
_RELATIVE = re.compile(
    rf"\b(?:(?P<day>{'|'.join(_DAYS)})"
    rf"|(?P<step>last|this|next) (?P<span>weekend|week|month|year|{'|'.join(WEEKDAYS)})"
    rf"|in (?P<ahead>{_COUNT} (?:day|week))s?|(?P<ago>{_COUNT} (?:day|week))s? ago)\b(?!['’]| \()",
    re.IGNORECASE | re.ASCII,
)


def day_of(at: date) -> str:
    return f"{at.day} {at:%b %Y}"


def dated(text: str, at: datetime) -> str:
    """The text, with the day that each relative day meant where and when it was said: "tomorrow (4 May 2026)"."""
    if not 1900 < at.year < 9000:  # a stand-in for an unknown time
        return text
    return _RELATIVE.sub(lambda found: f"{found[0]} ({_meant(found, at.date())})", text)


def _meant(found: re.Match[str], today: date) -> str:
    if found["day"]:
        return day_of(today + timedelta(_DAYS[found["day"].lower()]))
    if length := found["ahead"] or found["ago"]:
        count, unit = length.lower().split()
        days = (int(count) if count.isdecimal() else NUMBERS.get(count, 1)) * (7 if unit == "week" else 1)
        return day_of(today + timedelta(days if found["ahead"] else -days))
    step, span = _STEPS[found["step"].lower()], found["span"].lower()
    if span == "year":
        return str(today.year + step)
    if span == "month":
        year, month = divmod(today.year * 12 + today.month - 1 + step, 12)
        return f"{date(year, month + 1, 1):%b %Y}"
    if span in ("week", "weekend"):
        monday = today + timedelta(7 * step - today.weekday())
        return f"the {span} of {day_of(monday + timedelta(5 * (span == 'weekend')))}"
    ahead = (WEEKDAYS.index(span) - today.weekday()) % 7
    if step == 1 and ahead and today.weekday() + ahead < 7:  # people differ on "next Friday", said on a Monday
        return f"{day_of(today + timedelta(ahead))} or the week after"
    return day_of(today + timedelta({-1: ahead - 7, 0: ahead, 1: ahead or 7}[step]))
