"""The chat around a request. In "power cuts again, so I want a lantern" the first clause asks for nothing."""

from collections.abc import Sequence
from itertools import pairwise

from memlens.shopping.language.features import is_named
from memlens.shopping.language.grammar import PRONOUNS, listed
from memlens.shopping.language.moods import is_prose, is_wish
from memlens.shopping.language.tokens import Tagged, at
from memlens.shopping.language.vocabulary import Vocabulary

_PARTING = ("stop", "comma", "but")
_ASKING = listed("want, number, value, product, not, drop, dropped, allow, allowed, barred, instead, sort, same, reset")
_STORY, _STOP = Tagged("", "", "story"), Tagged("", ".", "stop")


def with_remarks_apart(tokens: Sequence[Tagged], vocabulary: Vocabulary) -> list[Tagged]:
    """Make a story of each remark that leads up to a request."""
    clauses: list[list[Tagged]] = [[]]
    for index, token in enumerate(tokens):
        is_dash = token.word == "-" and "number" not in (at(tokens, index - 1).tag, at(tokens, index + 1).tag)
        turns = token.tag == "and" and any(t.tag == "want" for t in tokens[index + 1 : index + 4])
        if token.tag in _PARTING or is_dash or turns:
            clauses.append([])
        clauses[-1].append(token)
    found: list[Tagged] = []
    for place, clause in enumerate(clauses):
        later = [token for other in clauses[place + 1 : place + 6] for token in other]
        if _is_remark(clause, later, vocabulary):
            start = int(clause[0].tag in (*_PARTING, "to", "and"))
            found += [*clause[:start], _STORY, *clause[start:], _STOP]
        else:
            found += clause
    return found


def _is_remark(clause: Sequence[Tagged], later: Sequence[Tagged], vocabulary: Vocabulary) -> bool:
    items = [token for token in clause if token.tag in ("word", "goods", "kind", "field", "adjective")]
    explains = any(token.word == "so" for token in later[:2])
    chosen = {token.keys for token in later if token.tag == "value"} if explains else ()
    # Neither "nights get cold" nor the oak of "oak dents easily, so pine" asks.
    asking = any(t.tag in _ASKING and t.word != "get" and t.keys not in chosen for t in clause)
    points_back = any(t.word == "with" and after.word in PRONOUNS for t, after in pairwise(later))
    if not items or asking or points_back or is_wish(clause):
        return False
    if any(t.adjective and (t.adjective.degree == "most" or t.adjective.scale == "price") for t in items):
        return False
    lead = clause[: clause.index(items[0])]
    if any(token.tag in ("with", "for", "story", "only", "any", "change", "want") for token in lead):
        return False
    kinds = [index for index, token in enumerate(clause) if token.tag == "kind"]
    if kinds:  # "phone died, so I need a charger"
        told = is_prose(clause) or at(clause, kinds[-1] + 1).word.endswith(("ed", "oke"))
        told &= not any(token.word in ("a", "an") for token in lead)
        return told and any(t.tag == "kind" for t in later) and not any(t.tag == "also" for t in later)
    if not (explains or is_wish(later) or any(token.tag in ("kind", "want", "number", "value") for token in later)):
        return False
    words = [token.word for token in items if token.tag in ("word", "goods")]
    named = [word for word in words if is_named(word, vocabulary) and vocabulary.knows(word)]
    if named == words:  # with no plain word, only "long day at work" is chat
        return is_prose(clause) and all(token.tag == "adjective" for token in items)
    strange = not all(map(vocabulary.knows, words)) and (explains or not named)
    return is_prose(clause) or (strange and len(items) > 1)
