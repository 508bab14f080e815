"""“Cast iron is too heavy” rules cast iron out. Of a product or a column, the same words set a bound."""

from collections.abc import Sequence

from memlens.shopping.language.grammar import PRONOUNS
from memlens.shopping.language.moods import next_item
from memlens.shopping.language.tokens import Tagged, at

_VERBS = frozenset(("is", "are", "was", "were", "be", "feel", "seem", "look", "get", "weigh", "cost", "take"))
_SUBJECTS = ("word", "value", "kind")
_FAULTS = ("filler", "word", "adjective", "only", "for", "story", "to", "field")
_BARRED = Tagged("", "too", "barred")


def with_complaints(given: Sequence[Tagged]) -> list[Tagged]:
    """Put one cue in place of all that is said against a thing."""
    tokens, index = list(given), 0
    while index < len(tokens):
        subject = _subject(tokens, index) if _is_excess(tokens, index) else None
        if subject is not None:
            end = index + 1
            while at(tokens, end).tag in _FAULTS and at(tokens, end + 1).tag != "number":
                end += 1
            tokens[subject + 1 : end], index = [_BARRED], subject + 1
        index += 1
    return tokens


def _is_excess(tokens: Sequence[Tagged], index: int) -> bool:
    """The “too” of “too heavy” and “too itchy”, and not that of “blue too”."""
    token, after = tokens[index], at(tokens, index + 1)
    if token.word == "too":
        return after.tag in ("word", "adjective") or after.word in ("much", "many", "often")
    return token.tag == "adjective" and token.word.startswith("too ")


def _subject(tokens: Sequence[Tagged], too: int) -> int | None:
    for place in range(too - 1, max(too - 7, 0), -1):
        token = tokens[place]
        if token.word in PRONOUNS or token.tag not in ("filler", "only", "word", "adjective", "field", "want"):
            break
        if token.word.removesuffix("s") in _VERBS or token.word in _VERBS:
            return _before(tokens, place)
    last = next_item(tokens, too, -1)
    subject = at(tokens, last - 1)
    agrees = subject.word.endswith("s") != at(tokens, last).word.endswith("s")  # so the last word is a verb
    if at(tokens, last).tag == "word" and agrees and (subject.tag in _SUBJECTS or subject.word == "ones"):
        return _before(tokens, last)  # "leather stains too easily"
    return _before(tokens, too) if tokens[too].adjective else None  # "I find cast iron too heavy"


def _before(tokens: Sequence[Tagged], verb: int) -> int | None:
    place = next_item(tokens, verb, -1)
    place = next_item(tokens, place, -1) if at(tokens, place).tag == "only" else place
    if any(token.word in PRONOUNS for token in tokens[max(place, 0) : verb]):
        return None
    if at(tokens, place).tag == "kind" and at(tokens, place - 1).tag in ("word", "value"):  # "cast iron pans are ..."
        place -= 1
    if at(tokens, place).tag == "kind":  # "tents are too heavy" gives them up only for another kind
        return place if any(t.tag == "kind" and t.keys != tokens[place].keys for t in tokens) else None
    return place if at(tokens, place).tag in _SUBJECTS else None
