"""Turns of phrase, put in plain terms before the rest is read: "a budget phone", "good value", "too much"."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from memlens.shopping.language.grammar import ADJECTIVES, ARTICLES, LIMITS
from memlens.shopping.language.moods import ENDS, next_item
from memlens.shopping.language.tokens import Tagged, at, singular
from memlens.shopping.language.vocabulary import Vocabulary

_DATED = {"after": ">", "since": ">=", "before": "<", "until": "<="}
_PARTIES = ("family", "group", "party", "household")
_POINTING = (("those", "are"), ("these", "are"), ("they", "are"))
_TURNS = ("now", "again", "nowadays", "days", "after all")
_THINGS = ("thing", "things", "item", "items", "product", "products")
_SELLING = frozenset(
    ("sell", "you have", "you got", "stock", "carry", "offer", "overall", "here", "altogether", "sale")
)
_SORTS = ("type", "kind", "sort", "style")
_UTMOST = ("possible", "can", "you have", "you got")


def in_plain_terms(tokens: Sequence[Tagged], vocabulary: Vocabulary, fresh: bool) -> list[Tagged]:
    """`fresh` is whether nothing has been asked for yet."""
    area = vocabulary.columns_for("area")  # a catalogue that has one lists places
    found: list[Tagged] = []
    for index, token in enumerate(tokens):
        before, after = found[-6:], at(tokens, index + 1)
        if _relents(tokens, index, fresh):
            found.append(replace(token, tag="drop"))
        elif token.tag == "outside":
            ranged = any(t.tag == "number" for t in tokens[index : index + 6])
            found.append(replace(token, tag="not" if ranged else "word"))
        elif token.word in _THINGS and _is_of_the_shop(tokens, index):
            found.append(Tagged(token.text, "any product", "everything"))
        elif (adjectives := _as_adjectives(tokens, index, before)) is not None:
            found += [Tagged(token.text, word, "adjective", adjective=ADJECTIVES[word]) for word in adjectives]
        elif _lets_go(tokens, index):
            found.append(replace(token, word="any", tag="any"))
        elif area and _is_a_phone_number(tokens, index):
            found.append(Tagged("phone number", "phone number", "field", keys=vocabulary.columns_for("phone number")))
        elif token.word == "too bad" and not any(
            t.tag in ("field", "not") for t in before[-3:]
        ):  # "too bad, Thai then"
            found.append(replace(token, tag="filler", adjective=None))
        elif token.word == "elsewhere" or (
            token.word == "anywhere"
            and (after.tag in ("edge", "stop", "comma", "allowed") or after.word in ("in", "else", "at"))
        ):
            found += [replace(token, tag="any"), Tagged("area", "area", "field", keys=area) if area else token]
        elif token.word == "of" and at(tokens, index - 1).word in _PARTIES and after.tag == "number" and found:
            found[-1] = Tagged("for", "for", "for")  # "a family of five"
        else:
            found.append(_as_cue(token, before, tokens[index + 1 : index + 3]))
    return found


def _lets_go(tokens: Sequence[Tagged], index: int) -> bool:
    """“In another colour”, “any other type of food” and “all areas” set a column free."""
    token, before = tokens[index], at(tokens, index - 1)
    sorts = singular(at(tokens, index + 1).word) in _SORTS and at(tokens, index + 2).word == "of"
    if at(tokens, index + 1 + 2 * sorts).tag != "field":
        return False
    if token.word == "all":  # but not in "show me all prices"
        return before.tag in (*ENDS, "comma", "with", "instead")
    if token.word == "any other":  # "any other locations nearby?" asks for more of the same
        return sorts or not at(tokens, index + 1).word.endswith("s")
    return token.word in ("another", "other", "different") and before.word != "the"


def _is_a_phone_number(tokens: Sequence[Tagged], index: int) -> bool:
    """Of a place, “their phone” and “the number” ask how to call it."""
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if token.word == "number":
        owned = before.word in ("the", "their", "its", "and") or before.tag in (*ENDS, "comma")
        return owned and after.tag != "number" and after.word not in ("of", "one")
    return (token.word, token.tag) == ("phone", "goods") and before.word not in ARTICLES


def _relents(tokens: Sequence[Tagged], index: int, fresh: bool) -> bool:
    """“I like Asus now” takes a dislike back. It does not ask for nothing but Asus."""
    if tokens[index].word not in ("like", "love") or at(tokens, index - 1).word == "would":
        return False
    before, rest = tokens[max(index - 3, 0) : index], tokens[index + 1 : index + 5]
    turned = any(t.word in _TURNS or (fresh and t.word == "actually") for t in (*before, *rest))
    asks = any(t.tag in ("number", "adjective") or t.word in ("to", "a", "an", "the") for t in rest)
    return turned and not asks and not any(t.tag == "not" for t in before)


def _is_of_the_shop(tokens: Sequence[Tagged], index: int) -> bool:
    """“The cheapest thing you sell” looks past the standing request, where “the cheapest one” does not."""
    grade = at(tokens, index - 1).adjective or at(tokens, index - 2).adjective
    graded = grade is not None and grade.degree == "most"
    rest = {token.word for token in tokens[index + 1 : index + 5]}
    yours = any(token.word == "your" for token in tokens[max(index - 3, 0) : index])
    return graded and (yours or bool(rest & _SELLING))


def _as_adjectives(tokens: Sequence[Tagged], index: int, before: Sequence[Tagged]) -> tuple[str, ...] | None:
    """The adjectives that a token comes to, which may be none at all; None where it stays as it is."""
    token, after = tokens[index], at(tokens, index + 1)
    if token.tag == "bargain":
        return ("cheap", "popular")
    is_verb = after.tag == "word" and (after.word.endswith(("es", "ed")) or at(tokens, index - 1).tag == "story")
    describes = (after.tag in ("kind", "word", "goods") and not is_verb) or after.word in ("one", "option")
    if token.word == "budget" and describes:  # but not in "my budget stretches to 800"
        return ("cheap",)
    if (token.word, after.word) == ("too", "much") and at(tokens, index + 2).tag not in ("field", "word"):
        return ("expensive",) if any(other.tag == "not" for other in before) else ("cheaper",)
    if token.adjective == ADJECTIVES["pricey"] and _is_remark(before):
        return () if _forgets(tokens) else ("cheaper",)  # "that's steep, forget the rating" only explains
    if token.word.endswith("not enough") and after.tag == "field":
        return ("more",)
    if extreme := _as_extreme(tokens, index, before):
        return (extreme,)
    if token.word in ("better", "best") and _is_preferring(before, after):
        return ()
    return None


def _as_extreme(tokens: Sequence[Tagged], index: int, before: Sequence[Tagged]) -> str:
    """“As much RAM as possible” and “minimum weight” give no figure, so they ask for the most or the least."""
    token, rest = tokens[index], tokens[index + 1 : index + 7]
    if any(t.tag in ("number", "product") for t in (*before, *rest)) or any(t.tag in ("not", "drop") for t in before):
        return ""
    word = token.word.removesuffix(" as").removeprefix("as ")
    if (word != token.word or at(before, len(before) - 1).word == "as") and any(t.word in _UTMOST for t in rest):
        return {"much": "most", "many": "most", "high": "most", "little": "least", "few": "least"}.get(word, "")
    column = at(tokens, next_item(tokens, index))
    if column.tag == "field" and "price" not in column.keys and not any(t.tag == "dropped" for t in rest):
        return {"max": "most", "maximum": "most", "minimum": "least"}.get(token.word, "")
    return ""


def _as_cue(token: Tagged, before: Sequence[Tagged], rest: Sequence[Tagged]) -> Tagged:
    after, measured = at(rest, 0), any(other.tag == "field" for other in rest)
    last = at(before, len(before) - 1)
    corrects = (after.tag == "number" or after.op in ("<", "<=")) and after.word not in LIMITS
    if token.word == "no" and not before and corrects:  # "no 400"
        return replace(token, tag="instead")
    if token.word in _DATED and after.tag == "number" and (after.number >= 1900 or token.word == "until"):
        return replace(token, tag="bound", op=_DATED[token.word])
    if token.word in ("region", "area") and last.tag == "number":  # "in the 500 to 700 region"
        return replace(token, tag="filler", keys=())
    if (
        (last.word, token.word) == ("how", "much")
        and after.word in ("it", "they")
        and _forgets(before)
        and not measured
    ):
        return Tagged("price", "price", "field", keys=("price",))
    slips = token.word in ("of", "that", "as") and after.tag == "number"  # "less of 900"
    if (slips or token.word == "then") and _is_comparative(last) and after.tag not in ("edge", "stop"):
        return Tagged("than", "than", "than")
    if token.word == "but" and _excepts(before, after):
        return replace(token, tag="not")
    if token.word == "everything" and last.tag == "word":  # "the kids spill everything"
        return replace(token, tag="filler")
    if token.word == "off" and any(other.word in ("take", "leave") for other in before):
        return replace(token, tag="dropped")
    return token


def _forgets(tokens: Sequence[Tagged]) -> bool:
    return any(token.tag in ("drop", "dropped") for token in tokens)


def _is_comparative(token: Tagged) -> bool:
    return token.adjective is not None and token.adjective.degree == "more"


def _excepts(before: Sequence[Tagged], after: Tagged) -> bool:
    """“Any colour but red” and “anywhere but the centre” rule out what follows."""
    last, second_last = at(before, len(before) - 1), at(before, len(before) - 2)
    sweeping = last.word in ("anywhere", "anyone", "all") or (last.tag, second_last.tag) == ("field", "any")
    return sweeping and ((after.tag in ("word", "value") and not after.adjective) or after.word == "the")


def _is_preferring(before: Sequence[Tagged], after: Tagged) -> bool:
    """“A tablet would be better” and “the bigger the better” say nothing of ratings. “Which would be better?” does."""
    words = [token.word for token in before]
    if words[-1:] == ["the"]:
        return any(map(_is_comparative, before[-4:])) and after.tag not in ("field", "word")
    return words[-1:] == ["be"] and after.tag in (*ENDS, "comma") and not {"which", "what", "rating"} & set(words)


def _is_remark(before: Sequence[Tagged]) -> bool:
    """“That is a bit pricey” is a remark on the last pick, where “one that is pricey” is a request."""
    words = [token.word for token in before]
    points = "that is" in words or any(pair in pairwise(words) for pair in _POINTING)
    return points and all(t.tag in ("filler", "comma", "with") and t.word != "one" for t in before)
