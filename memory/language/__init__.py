"""English, for the library and the apps. This is its front door: import from here, not from the modules inside."""

from memory.language.embedder import Embedder, MiniLM, drop_recent_vectors, reads, ready
from memory.language.english import HELLOS, MONTHS, NUMBERS, THANKS, WEEKDAYS, clipped, counted, listing
from memory.language.words import STOP_WORDS, drop_stems, fold, stem, terms

__all__ = [
    "HELLOS",
    "MONTHS",
    "NUMBERS",
    "STOP_WORDS",
    "THANKS",
    "WEEKDAYS",
    "Embedder",
    "MiniLM",
    "clear_caches",
    "clipped",
    "counted",
    "fold",
    "listing",
    "reads",
    "ready",
    "stem",
    "terms",
]


def clear_caches() -> None:
    """Drop all that this package keeps of the texts that it has read, as must follow an erasure."""
    drop_stems()
    drop_recent_vectors()
