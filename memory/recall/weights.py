"""Every weight of the ranking. `python -m benchmarks.fit_recall` prints the fitted ones."""

import math
from typing import NamedTuple


class Weight(NamedTuple):
    signal: str  # the name that a hit shows; several clues can share one
    with_meaning: float
    words_alone: float


CUTOFF = 1.0  # a hit that scores less is never put into a prompt
FAINT = 0.3  # and one that scores less than this is not even worth showing to someone who searches

# How close a text is to the question in itself. This is a fact's whole score. Only words against meaning is fitted:
# the size of the weights decides what passes the cut-off, which no ranking can teach.
CLOSENESS = {
    "meaning": Weight("meaning", 3.2, 0.0),
    "words": Weight("words", 0.4, 2.6),
    "key words": Weight("words", 0.8, 0.0),
    "topic": Weight("words", 0.3, 0.4),
}

# What puts old messages in order. `clues.py` measures each clue, from 0 to 1.
CLUES = {
    "words": Weight("words", 0.9, 1.8),
    "topic": Weight("words", 0.5, 0.8),
    "phrase": Weight("words", 0.9, 1.1),
    "meaning": Weight("meaning", 2.0, 0.0),
    "words just before": Weight("neighbours", 0.7, 1.4),
    "words around": Weight("neighbours", 0.6, 1.6),
    "words around an event": Weight("neighbours", 1.5, 1.3),
    "words in conversation": Weight("neighbours", 0.9, 1.3),
    "meaning of its question": Weight("neighbours", 0.7, 0.0),
    "meaning in context": Weight("neighbours", 0.9, 0.0),
    "meaning around": Weight("neighbours", 0.9, 0.0),
    "meaning around a short one": Weight("neighbours", 0.8, 0.0),
    "meaning further off": Weight("neighbours", 1.4, 0.0),
    "speaker": Weight("speaker", 2.0, 1.6),
    "speaker, of themselves": Weight("speaker", 0.9, 1.5),
    "date": Weight("date", 2.6, 2.8),
    "date, closely": Weight("date", 2.1, 2.0),
    "date, and early": Weight("date", 1.6, 1.8),
    "tells when": Weight("detail", 1.6, 1.6),
    "tells a name": Weight("detail", 1.6, 1.8),
    "tells a figure": Weight("detail", 1.1, 1.1),
    "tells a liking": Weight("detail", 0.9, 1.1),
    "tells of the past": Weight("detail", 0.5, 0.6),
    "has a time": Weight("detail", 0.2, 0.1),
    "first person": Weight("detail", 0.3, 0.3),
    "new words": Weight("detail", 0.7, 0.6),
    "early": Weight("detail", 0.6, 0.5),
    "ends in a statement": Weight("detail", 0.3, 0.0),
}

# What picks the passages that are worth measuring for closeness. Chosen, not fitted.
PASSAGE_CLUES = {"words": 1.0, "its question": 0.2, "figure": 0.3}

# Chosen, not fitted: what each of these counts for, out of 1.
WEAK = 0.3  # a common word, or a piece of a word, beside a full one
BY_TOPIC = 0.8  # "pet", for a fact that says "dog"
DOUBT = 0.55  # a likeness to a general question, or one that rests on common words alone
SLIGHT_DOUBT = 0.8  # a likeness to a short question whose key word is missing, or with no figure for "how much?"
UNRELATED = 0.1  # a cosine under this
REPLY = 0.85  # what the user told comes before what the assistant made of it
EMPTY = 0.2  # an earlier question, "Noted" or "I don't know"
ASKING = 0.8  # the same from a named person: friends' questions tell what they talk of
FURTHER = 0.8  # a passage, beside the one before it
ELSEWHERE = 0.5  # a word that is in another passage of the same message


def beyond_chance(messages: int) -> float:
    """What a message's closeness counts for. The more there are, the closer one will come by chance."""
    return max(0.65, 1 - 0.04 * math.log(messages))


def weights_of(table: dict[str, Weight], by_meaning: bool) -> dict[str, float]:
    return {clue: weight.with_meaning if by_meaning else weight.words_alone for clue, weight in table.items()}
