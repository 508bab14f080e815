"""Answers about the user, from what is in the prompt. Any app can give them."""

from memlens.answers.finding import Match, Query, Told, best, facts_told, messages_told, query_of
from memlens.answers.pinning import pin_for
from memlens.answers.quoting import UNKNOWN, answer, quoted, recollect

__all__ = [
    "UNKNOWN",
    "Match",
    "Query",
    "Told",
    "answer",
    "best",
    "facts_told",
    "messages_told",
    "pin_for",
    "query_of",
    "quoted",
    "recollect",
]
