"""English, for the library and the apps. This is its front door: import from here, not from the modules inside."""

from memory.language.caches import cached, clear_caches
from memory.language.dates import dated, day_of
from memory.language.embedder import Embedder, MiniLM, reads, ready
from memory.language.english import HELLOS, MONTHS, NUMBERS, THANKS, WEEKDAYS, clipped, counted, listing
from memory.language.features import kind
from memory.language.forms import may_be_private
from memory.language.heads import Choice, Linear, head, topics
from memory.language.people import KIN, USER, fits, person
from memory.language.privacy import NOT_SAVED, is_afterthought, off_the_record, secrets, without_private
from memory.language.reading import SMALL_TALK, Reading, Sentence, read, read_whole
from memory.language.tokens import Token, respell, split, tokenize
from memory.language.words import STOP_WORDS, fold, stem, terms

__all__ = [
    "HELLOS",
    "KIN",
    "MONTHS",
    "NOT_SAVED",
    "NUMBERS",
    "SMALL_TALK",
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
    "fits",
    "fold",
    "head",
    "is_afterthought",
    "kind",
    "listing",
    "may_be_private",
    "off_the_record",
    "person",
    "read",
    "read_whole",
    "reads",
    "ready",
    "respell",
    "secrets",
    "split",
    "stem",
    "terms",
    "tokenize",
    "topics",
    "without_private",
]
