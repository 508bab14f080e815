"""The words for what can be measured, and for which way a comparison points: a closed class, so a table."""

import re
from math import prod
from typing import NamedTuple

from memory.language import KIN, cached, stem, terms, tokenize

WEATHER_MEASURES = ("temperature", "humidity", "wind", "rain")
# Each row: the nouns, of which the first names the measure; the words for more of it; the words for less.
_TABLE = (
    ("temperature degrees", "hot warm", "cold cool chilly"),
    ("humidity", "humid muggy", "dry"),
    ("wind", "windy", "calm"),
    ("rain", "wet rainy", ""),
    ("height elevation altitude", "tall", "short"),
    ("length", "long", ""),
    ("depth", "deep", "shallow"),
    ("weight weigh weighs mass", "heavy", "light"),
    ("distance away", "far farther further", "close near"),
    ("size area diameter", "big large wide", "small"),
    ("population people inhabitants residents", "populous populated", ""),
    ("price cost costs", "expensive", "cheap"),
    ("revenue revenues sales turnover", "", ""),
    ("income profit profits", "profitable", "loss losses lost lose loses losing"),
    ("growth grow grew growing", "fast", "slow slowly"),
    ("margin margins", "", ""),
    ("share eps", "", ""),
    ("gdp", "", ""),
    ("year", "young new late", "old early first"),
    ("", "high great strong rich more most", "low weak poor less least fewer fewest"),
    ("", "better best", "worse worst"),
)
NAMES = {noun: nouns.split()[0] for nouns, _, _ in _TABLE for noun in nouns.split() if noun != "year"}
_SCALES = {
    word: (nouns.partition(" ")[0], sign)
    for nouns, more, less in _TABLE
    for words, sign in ((more, 1), (less, -1))
    for word in words.split()
}
# Words that a page and a question often differ in, and that MiniLM does not find close enough.
_ALIKE = """create founded founder start, design designer architect, build complete construct finish,
    headquarters based hq, language speak, eat diet, live lifespan habitat, die death, born birth, write author,
    competitor rival, centre center, ceo boss, study school university"""
_SAME = {stem(word): group.split()[0] for group in _ALIKE.split(",") for word in group.split()}
_UNWELCOME = ("price", "wind", "rain", "humidity")  # more of these is worse
_QUARTERS = ("first", "second", "third", "fourth")
_PERIOD = re.compile(rf"\bq[1-4]\b|\b(?:{'|'.join(_QUARTERS)})(?=[ -]quarter)|(?<!\d)(?:1\d|20)\d\d(?!\d)")


class Wanted(NamedTuple):
    measure: str  # empty when any will do; else a row's name, or a thing to count, such as "moons"
    sign: int  # 1 when the larger figure wins
    word: str  # the comparative that says both, if one does: "colder"


def _scale(word: str) -> tuple[str, int] | None:
    bare = re.sub(r"e(?:r|st)$", "", word)
    forms = (word, bare, bare + "e", bare[:-1], bare[:-1] + "y") if bare != word else (word,)
    return next((_SCALES[form] for form in forms if form in _SCALES), None)


@cached(1000)
def wanted(question: str) -> Wanted:
    """The measure that a question is about. Signs multiply: "less cold" is warmer, and "lost more" is less income."""
    words = [token.word for token in tokenize(question)]
    scales = {word: scale for word in words if (scale := _scale(word))}
    named = [NAMES[word] for word in words if word in NAMES] + ["income"] * ("income" in dict(scales.values()))
    named += [measure for measure, _ in scales.values() if measure]
    counted = re.search(r"\b(?:more|fewer|most|fewest) ([a-z]+[^su\W]s)\b", question)
    measure = next((m for m in ("share", "growth", *named) if m in named), counted[1] if counted else "")
    sign = prod(sign for _, sign in scales.values())
    if judged := scales.keys() & {"better", "best", "worse", "worst"}:
        sign = scales[judged.pop()][1] * (-1 if measure in _UNWELCOME else 1)
    graded = (word for word, scale in scales.items() if scale == (measure, sign) and word.endswith(("er", "est")))
    return Wanted(measure, sign, next(graded, "") if measure not in ("", "growth", "year") else "")


def concept(word: str) -> str:
    """One term for "tall" and "height", or for "dad" and "father"."""
    measure, sign = _scale(word) or ("", 0)
    if word in ("high", "highest"):
        measure = "height"
    elif measure == "year" or (sign < 0 and measure not in ("temperature", "income")):
        measure = ""
    # Six letters join what the stemmer leaves apart: "discover" and "discovery".
    return stem(NAMES.get(word) or measure or _SAME.get(stem(word)) or KIN.get(word, word))[:6]


@cached(5000)
def concepts(text: str) -> dict[str, str]:
    """The concept of each word that carries content, with the word."""
    words = (part for token in tokenize(text) if terms(token.text) for part in token.word.split("-"))
    return {concept(word): word for word in words if terms(word)}


def periods(text: str) -> set[str]:
    """The quarters and years that a text names, each in one spelling."""
    return {
        f"q{_QUARTERS.index(found) + 1}" if found in _QUARTERS else found for found in _PERIOD.findall(text.lower())
    }
