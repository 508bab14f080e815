"""Join a message's tokens into phrases, and apply each phrase to the search in the mood that it stands in."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from memlens.shopping.language import lexicon
from memlens.shopping.language.amounts import Amounts
from memlens.shopping.language.choices import apply_value, apply_words, with_alternatives
from memlens.shopping.language.degrees import apply_adjective, with_columns, yardstick
from memlens.shopping.language.draft import SearchEdit
from memlens.shopping.language.features import Features
from memlens.shopping.language.grammar import LIMITS, SOCIAL
from memlens.shopping.language.moods import moods, next_item
from memlens.shopping.language.tagging import SOFT_WORDS
from memlens.shopping.language.tokens import Tagged, at, singular
from memlens.shopping.records import TEXT, Condition, Op, Sort
from memlens.shopping.search import together
from memory.language import fold

_OPPOSITE: dict[str, Op] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_AS_BEFORE = ("unchanged", "gave", "said", "mentioned", "before", "earlier", "still", "stays")
_DOLLARS = {"USD", "AUD", "CAD", "NZD", "SGD", "HKD"}


def apply(draft: SearchEdit, given: Sequence[Tagged]) -> None:
    vocabulary, kinds = draft.vocabulary, draft.kinds
    tokens = Amounts(vocabulary, kinds, draft.standing, correcting=bool(draft.cues & {"change", "instead"})).read(given)
    tokens = Features(vocabulary, kinds, social=bool(draft.cues & SOCIAL)).read(tokens)
    tokens = with_alternatives(with_columns(tokens))
    for index, mood in enumerate(moods(tokens)):
        token, cue = tokens[index], at(tokens, next_item(tokens, index, -1))
        asked = mood != "story" or cue.word == "in"  # "my hotel is in the south"
        asked |= token.word in SOFT_WORDS and at(tokens, index - 1).word in ("i am a", "i am an")  # "I'm a beginner"
        match token.tag:
            case "amount":
                link = next_item(tokens, index, -1)  # "or more than 100" leaves its "than" between
                _amount(draft, token, mood, at(tokens, link - 1) if cue.tag == "than" else cue)
            case "adjective":
                apply_adjective(draft, tokens, index, mood)
            case "value" if asked:
                apply_value(draft, tokens, index, mood)
            case "feature" if asked:
                apply_words(draft, TEXT, token.values, mood, cue)
            case "field" if mood != "story":
                _column(draft, tokens, index, mood)
            case "bound" if mood in ("drop", "not") and token.word in LIMITS:
                _lift(draft, token, tokens[max(index - 1, 0) : index + 2])
            case "need":
                _need(draft, token, mood)
            case "product" if mood in ("not", "drop", "allow") and token.rows:
                name = vocabulary.catalog.cell("name", token.rows[0])
                apply_words(draft, "name", (name,), "drop" if mood == "allow" else "not", cue)
            case "unknown" if mood == "drop":
                draft.drop_need(token.word)
            case "unknown" if mood != "story":
                draft.unchecked.append(token)
    if draft.acted:
        draft.unchecked = [token for token in draft.unchecked if token.role != "aside"]


def _amount(draft: SearchEdit, token: Tagged, mood: str, cue: Tagged) -> None:
    key, currency = token.keys[0], draft.vocabulary.catalog.currency
    if token.role == "bare" and any(Condition(key, op, token.number) in draft.said for op in _OPPOSITE.values()):
        return  # in "lighter than the Duo's 2 kg" the figure only repeats the product's
    other = draft.last_bound if cue.tag == "or" and token.upto is None and mood != "not" else None
    if mood == "drop":
        draft.drop(lambda old: old.field == key)
    elif token.upto is not None and mood == "not":
        draft.either(
            Condition(key, "<", token.number), Condition(key, ">=" if token.op == "class" else ">", token.upto)
        )
    elif other and token.op in _OPPOSITE and (other.field != key or other.op[0] != token.op[0]):
        draft.either(other, Condition(key, cast(Op, token.op), token.number))
    elif token.upto is not None:
        draft.drop(lambda old: old.field == key)
        draft.bound(key, ">=", token.number)
        draft.bound(key, "<" if token.op == "class" else "<=", token.upto)
    elif mood != "not":
        if "retracts" in draft.cues:  # "over 250", then "no, under 300"
            older = draft.state.before.conditions if draft.state.before else []
            latest = [old for old in draft.standing if old.field == key and old not in older]
            draft.drop(lambda old: [old] == latest)
        draft.bound(key, cast(Op, token.op), token.number)
    elif token.op in _OPPOSITE and token.role != "bare":
        draft.bound(key, _OPPOSITE[token.op], token.number)
    elif key != "price":  # "not 500, 400" rules out nothing
        draft.bound(key, "not about", token.number)
    if cue.tag == "or" and not other and any(isinstance(said, Condition) and said.field != key for said in draft.said):
        draft.notes.append("I can't join these conditions by “or”, so both apply.")
    if token.currency and currency and token.currency != currency and not {token.currency, currency} <= _DOLLARS:
        draft.notes.append(f"Prices here are in {currency}. I took your figure as {currency} and did not convert it.")


def _need(draft: SearchEdit, token: Tagged, mood: str) -> None:
    if mood not in ("not", "drop"):
        draft.need(token.word)
    elif not draft.drop_need(token.word) and mood == "not":
        draft.unchecked.append(replace(token, text=f"not {token.word}"))


def _lift(draft: SearchEdit, bound: Tagged, beside: Sequence[Tagged]) -> None:
    """Take away one side ("no upper limit"): of the column named beside it, else of the price, else the latest."""
    on_side = [c for c in draft.standing if not c.words and (c.op[0] == bound.op[0] or bound.word == "limit")]
    bounded = [condition.field for condition in reversed(on_side)]
    named = [key for token in beside if token.tag == "field" for key in token.keys]
    key = next((key for key in named or ("price", *bounded) if key in bounded), "")
    draft.drop(lambda old: old.field == key and old in on_side)


def _column(draft: SearchEdit, tokens: list[Tagged], index: int, mood: str) -> None:
    """A column's name with no value: forget it, sort by it, carry it over, or just show it."""
    token = tokens[index]
    before, after = at(tokens, next_item(tokens, index, -1)), at(tokens, next_item(tokens, index))
    if before.tag in ("value", "feature", "unknown", "amount") or after.tag == "value":
        return
    numbers = [key for key in token.keys if draft.vocabulary.is_number(key)]
    switched = draft.search.kinds != draft.state.search.kinds
    if mood in ("drop", "not", "allow"):
        if before.word not in LIMITS:
            _forget(draft, token)
    elif numbers and (before.tag in ("sort", "by") or draft.cues & {"rising", "falling"}):
        falling = "falling" in draft.cues or (numbers[0] != "price" and "rising" not in draft.cues)
        draft.order(Sort(numbers[0], falling), superlative=True)
    elif before.tag == "same" or (switched and _points_back(tokens, index)):
        _carry(draft, token, yardstick(tokens, index))
    elif token.keys:
        draft.columns += token.keys
    elif token.word not in lexicon.PRICE and mood != "for":
        draft.unchecked.append(token)


def _points_back(tokens: Sequence[Tagged], index: int) -> bool:
    """“That budget”, “the budget I gave you”."""
    after = {token.word for token in tokens[index + 1 : index + 4]}
    return at(tokens, index - 1).word in ("that", "my") or not after.isdisjoint(_AS_BEFORE)


def _is_on(draft: SearchEdit, name: Tagged, condition: Condition) -> bool:
    """Whether a condition is on the property so named, be that a column or only words in the text."""
    word = singular(name.word)
    family = draft.vocabulary.brands if word == "brand" else lexicon.FAMILY_OF.get(word, ())
    keys = name.keys or (draft.vocabulary.column_for(word, draft.kinds),)
    if condition.field != TEXT:
        return any(side.field in keys for side in condition.sides)
    # "An OLED display" is on the display, but not on its size.
    names = [other for group in lexicon.PROPERTIES if word in group and " " not in word for other in group]
    phrases = (f"{value} {other}" for value in condition.words for other in names if word != "size")
    described = any(map(draft.vocabulary.knows, phrases))
    return described or any(part == word or part in family for value in condition.words for part in fold(value).split())


def _forget(draft: SearchEdit, name: Tagged) -> None:
    draft.drop(lambda old: _is_on(draft, name, old))
    draft.drop_order(name.keys)
    draft.drop_need(name.word)
    draft.waive(*(c.words[0] if c.field == TEXT else c.field for c in draft.lasting if _is_on(draft, name, c)))


def _carry(draft: SearchEdit, name: Tagged, row: int | None) -> None:
    """From a named product ("the same size as the Air"), else from the latest request that had one."""
    key = next(iter(name.keys), "")
    if row is not None and draft.vocabulary.is_number(key):
        if not np.isnan(number := draft.vocabulary.catalog.numbers(key)[row]):
            draft.bound(key, "=", float(number))
        return
    searches = (draft.state.search, *reversed(draft.state.earlier))
    found = ([c for c in search.conditions if _is_on(draft, name, c)] for search in searches)
    if carried := next(filter(None, found), None):
        draft.edit(lambda old: old if any(_is_on(draft, name, c) for c in old) else together((*old, *carried)))
    elif not draft.standing:
        draft.notes.append(f"There is no earlier {name.word} to carry over.")
