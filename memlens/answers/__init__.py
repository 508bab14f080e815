"""Answers about the user, from what is in the prompt. Any app can give them."""

from memlens.answers.finding import Match, Told, closest, facts_told, matches, messages_told
from memlens.answers.pinning import bears_on, is_users_name, pin_for
from memlens.answers.queries import Query, query_of
from memlens.answers.quoting import UNKNOWN, answer, quoted, recollect

__all__ = [
    "UNKNOWN",
    "Match",
    "Query",
    "Told",
    "answer",
    "bears_on",
    "closest",
    "facts_told",
    "is_users_name",
    "matches",
    "messages_told",
    "pin_for",
    "query_of",
    "quoted",
    "recollect",
]
