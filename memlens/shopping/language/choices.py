"""Features and column values: when a new one joins the old, and when it takes an old one's place."""

import re
from collections.abc import Sequence
from functools import partial

from memlens.shopping.language import lexicon
from memlens.shopping.language.draft import SearchEdit
from memlens.shopping.language.moods import next_item
from memlens.shopping.language.tokens import Tagged, at
from memlens.shopping.records import TEXT, Condition
from memlens.shopping.search import Conditions, without_words
from memory.language import fold, terms

MOST_ALTERNATIVES = 12


def with_alternatives(tokens: Sequence[Tagged]) -> list[Tagged]:
    """Join "GPS or LTE" into one feature that either will meet."""
    found: list[Tagged] = []
    for token in tokens:
        link = next_item(found, len(found), -1)
        last = at(found, link - 1)
        if at(found, link).tag == "or" and {last.tag, token.tag} in ({"feature"}, {"feature", "value"}):
            values = [value for one in (last, token) for value in one.values[: None if one.tag == "feature" else 1]]
            found[link - 1 :] = [Tagged(last.text, last.word, "feature", values=tuple(values[:MOST_ALTERNATIVES]))]
        else:
            found.append(token)
    return found


def apply_value(draft: SearchEdit, tokens: list[Tagged], index: int, mood: str) -> None:
    """Of several columns with this value, it is for the one named beside it, else the one where these kinds have it."""
    token, cue = tokens[index], at(tokens, next_item(tokens, index, -1))
    named, of_kind = {*cue.keys, *at(tokens, index + 1).keys}, draft.vocabulary.of_kinds(draft.kinds)
    value = dict(zip(token.keys, token.values, strict=True))
    key = max(value, key=lambda key: (key in named, (draft.vocabulary.with_value(key, value[key]) & of_kind).sum()))
    apply_words(draft, key, (value[key],), mood, cue)


def apply_words(draft: SearchEdit, key: str, words: tuple[str, ...], mood: str, cue: Tagged) -> None:
    """`cue` is the token that leads into the words, such as "or"."""
    earlier = [condition for condition in (*draft.standing, *draft.lasting) if condition.field == key]
    held = {word for condition in earlier for word in condition.words}
    same = {old for old in held if old in words or (key == TEXT and _is_same(old, words, mood))}
    ruled_out = any(condition.op == "not in" and same & set(condition.words) for condition in earlier)
    if mood == "drop" or (mood == "allow" and ruled_out):
        draft.edit(partial(without_words, key=key, words=same))
        draft.waive(*(word for condition in draft.lasting for word in condition.words if word in same))
    elif mood == "allow" and "also" in draft.cues and not any(condition.op == "in" for condition in earlier):
        draft.edit()  # "yellow is fine too" widens a choice, and here none was made
    else:
        rivals = {old for old in held if mood != "not" and _is_rival(draft, key, old, words[0], cue)}
        if key != TEXT and mood != "not":
            draft.drop(lambda old: (old.field, old.op) == (key, "not in"))
            _drop_clashing_names(draft, key, words[0])
        draft.edit(
            partial(_put, draft, Condition(key, "not in" if mood == "not" else "in", words), mood, cue, same, rivals)
        )


def _put(
    draft: SearchEdit, new: Condition, mood: str, cue: Tagged, same: set[str], rivals: set[str], conditions: Conditions
) -> Conditions:
    alike = [old for old in conditions if (old.field, old.op) == (new.field, new.op)]
    contested = [old for old in alike if new.field != TEXT or rivals & set(old.words)]
    adds = "also" in draft.cues or cue.word in ("include", "add")
    joins = cue.tag == "or" or mood == "not" or (adds and (new.field != TEXT or mood == "allow"))
    joined = [old for old in contested if joins or old in draft.said]
    if cue.tag == "or" and mood != "not":
        joined = joined or alike[-1:]
    words = dict.fromkeys((*(word for old in joined for word in old.words), *new.words))
    merged = Condition(new.field, new.op, tuple(words)[-MOST_ALTERNATIVES:])
    draft.said.add(merged)
    rest = tuple(old for old in conditions if old not in joined and old not in contested)
    return (*without_words(rest, new.field, same), merged)


def _is_same(old: str, words: Sequence[str], mood: str) -> bool:
    """Another form or a synonym. To take "heart rate" away, "heart" is enough."""
    theirs = set(terms(old))
    for word in words:
        mine = set(terms(word))
        if old.istitle() and word.startswith(old) and word[len(old) :][:1].isupper():  # "Zeta", then "ZetaBuds"
            return True
        partly = mood in ("drop", "not") and (mine <= theirs or theirs <= mine)
        if (mine and theirs and (partly or mine == theirs)) or any(
            {fold(old), fold(word)} <= set(g) for g in lexicon.SAME
        ):
            return True
    return False


def _is_rival(draft: SearchEdit, key: str, old: str, new: str, cue: Tagged) -> bool:
    """Another value of a column, another colour or brand, or anything "instead"."""
    if key != TEXT:
        return True
    first, second = (fold(word).rpartition(" ")[2] for word in (old, new))
    if cue.tag != "and" and any({first, second} <= family for family in lexicon.RIVALS):
        return True
    if not first.isalpha() and _series(old) == _series(new):
        return True
    vocabulary = draft.vocabulary
    apart = not (vocabulary.having(old) & vocabulary.having(new) & vocabulary.of_kinds(draft.kinds)).any()
    if {fold(old), fold(new)} <= vocabulary.brands:
        return apart
    features = [c for c in draft.standing if (c.field, c.op) == (TEXT, "in") and c not in draft.said]
    if draft.cues & {"also", "drop"} or cue.tag == "and" or not any(old in c.words for c in features):
        return False
    return ("swap" in draft.cues and old in features[-1].words) or (apart and bool(draft.cues & {"instead", "change"}))


def _series(phrase: str) -> str:
    """What "i5" shares with "Core i7", and "Ryzen 5" with "Ryzen 7" but not with "Windows 11"."""
    words = re.sub(r"[\d.]+", "0", fold(phrase)).split()
    return " ".join(words[-2:] if words[-1:] == ["0"] else words[-1:])


def _drop_clashing_names(draft: SearchEdit, key: str, value: str) -> None:
    """A value takes the place of an earlier word that only names have, where no product has both."""
    vocabulary = draft.vocabulary

    def clashes(old: Condition) -> bool:
        if (old.field, old.op) != (TEXT, "in"):
            return False
        excused = vocabulary.with_value(key, value) | ~vocabulary.catalog.named(old.words[0])
        return not (vocabulary.having(old.words[0]) & excused).any()

    draft.drop(clashes)
