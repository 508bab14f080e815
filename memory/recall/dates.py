"""The day, month or year that a question names, and how near each message was said to it."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memory.language.english import MONTHS

FADE_DAYS = 10  # people tell of things afterwards, and less often as the days pass

_NUMBER = {name[:end]: n for n, name in enumerate(MONTHS, 1) for end in (3, None)} | {"sept": 9}
_DAY, _YEAR = r"[0-3]?[0-9]", r"(?:19|20)[0-9]{2}"
_ISO = re.compile(rf"\b({_YEAR})-(0[1-9]|1[0-2])-({_DAY})\b")
_IN_WORDS = re.compile(
    rf"\b(?:(?P<lead>in|of|during|last|this|since) |(?P<before>{_DAY})(?:st|nd|rd|th)? (?:of )?)?"
    rf"(?P<month>{'|'.join(_NUMBER)})\b(?: (?P<after>{_DAY})(?:st|nd|rd|th)?\b)?(?:,? ?(?P<year>{_YEAR})\b)?"
)
_YEAR_ALONE = re.compile(rf"\b(?:in|of|during) ({_YEAR})\b")


@dataclass(frozen=True)
class Period:
    words: str  # as the question put it
    year: int = 0  # each is 0 when it was not named
    month: int = 0
    day: int = 0

    def nearness(self, days: NDArray[np.int64]) -> NDArray[np.float64]:
        """For days since 1970: 1 from the eve of the period to its end, then fading."""
        years = self.year - 1970 if self.year else days.astype("M8[D]").astype("M8[Y]").astype(np.int64)
        first_month = np.asarray(years * 12 + max(self.month - 1, 0))
        start, end = (
            (first_month + months).astype("M8[M]").astype("M8[D]").astype(np.int64)
            for months in (0, 1 if self.month else 12)
        )
        if self.day:
            start, end = start + self.day - 1, start + self.day
        return np.where(days >= start - 1, np.exp(-np.maximum(days + 1 - end, 0) / FADE_DAYS), 0.0)


def find_period(text: str) -> Period | None:
    """The first date in lower-case text. A month needs company, as "may" and "april" are other things too."""
    if found := _ISO.search(text):
        return Period(found[0], *map(int, found.groups()))
    for found in _IN_WORDS.finditer(text):
        if found[0] != found["month"]:
            day = int(found["before"] or found["after"] or 0)
            return Period(found[0], int(found["year"] or 0), _NUMBER[found["month"]], day)
    found = _YEAR_ALONE.search(text)
    return Period(found[0], int(found[1])) if found else None
