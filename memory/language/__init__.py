"""English, for the library and the apps. This is its front door: import from here, not from the modules inside."""

from memory.language.caches import cached, clear_caches
from memory.language.dates import dated, day_of
from memory.language.embedder import Embedder, MiniLM, reads, ready
from memory.language.english import HELLOS, MONTHS, NUMBERS, THANKS, WEEKDAYS, clipped, counted, listing
from memory.language.heads import Choice, Linear, head, topics
from memory.language.people import USER
from memory.language.reading import Reading, Sentence, read
from memory.language.tokens import Token, respell, split, tokenize
from memory.language.words import STOP_WORDS, fold, stem, terms

__all__ = [
    "HELLOS",
    "MONTHS",
    "NUMBERS",
    "STOP_WORDS",
    "THANKS",
    "USER",
    "WEEKDAYS",
    "Choice",
    "Embedder",
    "Linear",
    "MiniLM",
    "Reading",
    "Sentence",
    "Token",
    "cached",
    "clear_caches",
    "clipped",
    "counted",
    "dated",
    "day_of",
    "fold",
    "head",
    "listing",
    "read",
    "reads",
    "ready",
    "respell",
    "split",
    "stem",
    "terms",
    "tokenize",
    "topics",
]
