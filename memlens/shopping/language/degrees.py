"""Adjectives: "cheap" and "cheapest" order the list, and "cheaper" bounds it by a product."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from memlens.shopping.language.choices import apply_words
from memlens.shopping.language.draft import SearchEdit
from memlens.shopping.language.grammar import Adjective
from memlens.shopping.language.moods import ITEMS
from memlens.shopping.language.tokens import Tagged, at
from memlens.shopping.records import Op, Sort

_BOUNDS: dict[tuple[bool, bool], Op] = {
    (False, False): "<",
    (False, True): "<=",
    (True, False): ">",
    (True, True): ">=",
}
_PARTING = ITEMS | {"comma", "and", "but", "stop", "head"}
_FORGETTING = ("drop", "any", "dropped", "same")


def with_columns(tokens: Sequence[Tagged]) -> list[Tagged]:
    """Join an adjective and the column that it measures: "big screen", "the price should be lower"."""
    found: list[Tagged] = []
    for token in tokens:
        near = range(len(found) - 1, max(len(found) - 5, -1), -1)
        place = next((place for place in near if found[place].tag in _PARTING), -1)
        last = at(found, place)
        if (last.tag, token.tag) == ("adjective", "field") and not last.role:
            adjective, column, joins = last, token, at(found, place + 1).tag in ("filler", "edge")
        else:
            forgotten = any(other.tag in _FORGETTING for other in found[max(place - 3, 0) :])
            forgotten &= not (token.adjective and token.adjective.degree == "most")  # "whichever costs the least"
            adjective, column, joins = token, last, (last.tag, token.tag) == ("field", "adjective") and not forgotten
        priced = adjective.adjective and adjective.adjective.scale == "price" and adjective.adjective.degree == "most"
        if joins and not (priced and column.keys and "price" not in column.keys):  # "the cheapest one's storage"
            word = f"{adjective.word} {column.word}"
            found[place] = replace(adjective, text=word, word=word, keys=column.keys, role="measures")
        else:
            found.append(token)
    return found


def yardstick(tokens: Sequence[Tagged], index: int) -> int | None:
    """The product that the word there is measured against, if one is named."""
    named = (token.rows[0] for token in (*tokens[index : index + 8], *reversed(tokens[:index])) if token.rows)
    return next(named, None)


def apply_adjective(draft: SearchEdit, tokens: list[Tagged], index: int, mood: str) -> None:
    token = tokens[index]
    assert token.adjective
    if _says_nothing(tokens, index, token.adjective, mood):
        return
    scale, up, degree = token.adjective
    key = _column(draft, tokens, index, token.adjective)
    prices = scale == "price" or (
        not scale and token.word.endswith(("price", "prices", "priced", "cost", "pay", "spend"))
    )
    price_band = draft.vocabulary.values.get("expensive" if up else "cheap") if prices else None
    rates = token.word.endswith("rated") or (token.word.endswith("rating") and (scale == "rating" or not key))
    if rates and key != "rating":
        draft.unchecked.append(token)
    elif key and mood == "drop":
        draft.drop_order([key])
        if at(tokens, index - 1).word in ("how", "however"):  # "I don't care how big it is"
            draft.drop(lambda old: old.field == key)
    elif degree == "more" and yardstick(tokens, index) is None and _has_figure(tokens, key):
        return  # in "I can pay more, up to 900" the figure says it all
    elif key:
        up = up != ((key, scale) == ("price", "rating"))  # a good price is a low one
        up = up != any(t.word == "bottom" for t in tokens[index + 1 : index + 6])  # "dear ones at the bottom"
        _measure(draft, tokens, index, key, Adjective(scale, up != (mood == "not"), degree), mood == "not")
    elif price_band:  # a column that says "cheap" in place of a price
        apply_words(draft, price_band.keys[0], price_band.values[:1], mood, token)
    elif mood in ("not", "drop"):
        if not draft.drop_need(token.word) and mood == "not":
            draft.unchecked.append(replace(token, text=f"not {token.text}"))
    elif scale or token.role:
        draft.need(token.word)


def _has_figure(tokens: Sequence[Tagged], key: str) -> bool:
    return any(token.tag == "amount" and key in token.keys for token in tokens)


def _says_nothing(tokens: list[Tagged], index: int, adjective: Adjective, mood: str) -> bool:
    """In "a good laptop" and "best for travel" it adds nothing, as ratings already break ties."""
    token, plain = tokens[index], adjective.degree == "plain"
    if at(tokens, index + 1).role == "graded" or (mood in ("story", "for") and plain and adjective.scale != "price"):
        return True
    if at(tokens, index - 1).tag == "to" and at(tokens, index - 2).tag == "adjective":
        return True  # "cheapest to dearest"
    aimed = any(other.tag == "need" for other in tokens[index : index + 5])
    return adjective.scale == "rating" and not token.role and (aimed or (plain and token.word != "popular"))


def _column(draft: SearchEdit, tokens: list[Tagged], index: int, adjective: Adjective) -> str:
    token, vocabulary = tokens[index], draft.vocabulary
    if token.role == "measures":
        return next((key for key in token.keys if vocabulary.span(key, draft.search.kinds)), "")
    if not adjective.scale and adjective.degree == "more" and yardstick(tokens, index) is not None:
        bounded = [condition.field for condition in draft.standing if not condition.words]  # "but more than the Air"
        bounded += [t.keys[0] for t in tokens[index : index + 6] if t.role == "bare"][:1]  # "than the Air's 8 GB"
        return bounded[-1] if bounded else vocabulary.column_for("price", draft.kinds)
    compares = adjective.degree == "more" and vocabulary.column_for(adjective.scale, draft.kinds)
    return compares or vocabulary.column_for(adjective.scale, draft.search.kinds)  # an order is for all the kinds


def _measure(
    draft: SearchEdit, tokens: list[Tagged], index: int, key: str, adjective: Adjective, negated: bool
) -> None:
    """A comparative is measured against a named product, else against the last reply's first."""
    catalog, before = draft.vocabulary.catalog, at(tokens, index - 1)
    row = yardstick(tokens, index)
    as_much = row is not None and before.word == "as"
    chooses = tokens[0].word == "which" or before.word == "the" or at(tokens, index + 1).word == "first"
    if row is None and not chooses:
        of_kind = draft.vocabulary.of_kinds(draft.kinds)
        row = next((shown for shown in draft.state.shown.latest[:1] if of_kind[shown]), None)
    if row is None or not (adjective.degree == "more" or as_much):
        draft.order(Sort(key, adjective.up), superlative=adjective.degree != "plain")
    elif np.isnan(number := catalog.numbers(key)[row]):
        name, label = catalog.cell("name", row), catalog.fields[key].label
        draft.notes.append(f"The catalogue gives no {label} for {name}, so I only ordered the list by it.")
        draft.order(Sort(key, adjective.up), superlative=True)
    else:
        draft.bound(key, _BOUNDS[adjective.up, negated != as_much], float(number))
