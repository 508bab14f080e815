"""Reduce a page to the sentences that bear on a question."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from memory.language import terms

LONGEST = 600  # characters; a longer run with no full stop is a table or a menu, not a sentence
_BREAK = re.compile(r"(?<=[.!?])\s+(?=[\"“(]?[A-Z0-9$])|(?<=[.!?][\"”])\s+(?=[A-Z])|(?<=[。！？])")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|No|vs|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|c)\.$")


def sentences(text: str) -> list[str]:
    found: list[str] = []
    for line in text.splitlines():
        joins = False
        for piece in _BREAK.split(" ".join(line.split())):
            if joins and len(found[-1]) < LONGEST:
                found[-1] += " " + piece
            elif piece:
                found.append(piece)
            joins = bool(_ABBREVIATION.search(piece[-8:]))
    return found


def relevance(question: str, texts: Sequence[str]) -> list[float]:
    """How much of the question each text holds. A word that few of the texts have counts for more."""
    asked = set(terms(question))
    held = [asked.intersection(terms(text)) for text in texts]
    spread = Counter(word for words in held for word in words)
    return [sum(math.log(1 + len(texts) / spread[word]) for word in sorted(words)) for words in held]


def passages(text: str, question: str, most: int = 8) -> tuple[str, ...]:
    """The best sentences, word for word and in the page's order. There are none if the page is beside the point."""
    candidates = [sentence for sentence in dict.fromkeys(sentences(text)) if len(sentence) <= LONGEST]
    scores = relevance(question, candidates)
    if not any(scores):
        return ()
    best = sorted(range(len(candidates)), key=lambda index: -scores[index])[:most]
    return tuple(candidates[index] for index in sorted(best))
