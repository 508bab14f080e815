"""The few exact forms, which need no head: "remember that ...", a quotation, and what a secret looks like."""

import re

_REMEMBER = re.compile(
    r"(?:^|(?<=[.!?,\n]))\s*(?:(?:and|also|oh|ok|please|pls|(?P<polite>(?:can|could|will|would) (?:you|u))) )*"
    r"(?:remember|note|note down|make a note|keep in mind|do(?: not|n['’]?t) forget)"
    r"(?: that\b| this:|:|(?= (?:the|my|i)\b))"
    r"\s*(?P<note>[^\s.!?,][^?]{0,2000}?)(?(polite)\??|)\s*\Z",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"[\"“](?:[^\s\"“”]+\s+){2,200}[^\s\"“”]+[\"”]|```.*?```|^>.+$", re.MULTILINE | re.DOTALL)
_KEY = re.compile(r"\b(?:sk|pk|gsk|tvly|ghp|hf|xox[abp])[-_][\w-]{12,}|\bAKIA[A-Z0-9]{12,}|\b\d{3}-\d\d-\d{4}\b")
_IN_URL = re.compile(r"://[^\s/:@]*:([^\s/]+)@")
_CARD = re.compile(r"(?<![\d+-])\d(?:[ -]?\d){14,18}\b")
_CREDENTIAL = re.compile(
    r"\b(?:pass(?:word|wd|code|phrase)|pw|pin(?: code| number)?|cv[vc]|(?:api|secret|private|access) (?:key|token))"
    r"(?: (?:for|to|on|at)(?: [\w.'-]+){1,4}?)?(?: is(?: now)?:? |['’]s |: ?| ?= ?)(\S*[\d_!#$%@*-]\S*|\S+(?=\s*\Z))",
    re.IGNORECASE,
)
_PRIVATE = re.compile(
    r"(?:n['’]?t|\bnot|\bnever|\bno need|without)(?: \w+){0,3}? "
    r"(?:sav|stor|record|remember|keep|log|note|memori|writ|put|add|retain|hold on)"
    r"|off the (?:record|books)|between (?:us|you and)|in confidence|confidential|private|your (?:memory|notes)"
    r"|\b(?:pass(?:word|wd|code|phrase)|pw|pin|cv[vc]|(?:api|secret|private|access) (?:key|token))\b"
)

Span = tuple[int, int]


def note_in(text: str) -> Span | None:
    """What follows "remember that", to the end of the message."""
    found = _REMEMBER.search(text)
    return found.span("note") if found else None


def quotations(text: str) -> list[Span]:
    return [found.span() for found in _QUOTED.finditer(text)]


def keys_and_cards(text: str) -> list[Span]:
    cards = (found for found in _CARD.finditer(text) if _is_card(found[0]))
    in_urls = [found.span(1) for found in _IN_URL.finditer(text)]
    return in_urls + [found.span() for found in (*_KEY.finditer(text), *cards)]


def passwords(text: str) -> list[Span]:
    return [found.span(1) for found in _CREDENTIAL.finditer(text)]


def may_be_private(text: str) -> bool:
    """A quick look, where it would take too long to read every message of a history."""
    return bool(_PRIVATE.search(text.lower()) or keys_and_cards(text))


def _is_card(number: str) -> bool:
    """Luhn's check, which nine in ten other long numbers fail."""
    digits = [int(digit) for digit in reversed(number) if digit.isdecimal()]
    return sum(sum(divmod(digit * (1 + place % 2), 10)) for place, digit in enumerate(digits)) % 10 == 0
