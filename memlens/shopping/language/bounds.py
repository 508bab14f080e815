"""The words around a number: its range, the way that it bounds, and the names that could be its column's."""

from dataclasses import dataclass, field, replace

from memlens.shopping.catalog.units import convert
from memlens.shopping.language.moods import next_item
from memlens.shopping.language.tokens import Tagged, at, joined

_ROOMS = ("gap", "alcove", "recess", "wall")
_LEADS_UP = ("filler", "bound", "than", "to", "by", "between", "with", "change", "not", "only", "instead", "want")


@dataclass
class NumberPhrase:
    """What stands beside a number."""

    op: str = ""
    scale: str = ""
    labels: list[int] = field(default_factory=list)  # places of column names that may be its own
    used: list[int] = field(default_factory=list)


def around_number(tokens: list[Tagged], index: int) -> NumberPhrase:
    around = NumberPhrase()
    _look_left(tokens, index, around)
    _look_right(tokens, index, around)
    rooms = [place for place in range(index - 4, index + 3) if at(tokens, place).word in _ROOMS]
    if rooms and tokens[index].unit and not around.op:  # "it goes in a 2 m gap"
        around.op = "<="
        around.used += rooms
    return around


def with_ranges(tokens: list[Tagged]) -> list[Tagged]:
    """Join "500 - 1000", "between 13 and 15 inches" and "8 or 16 GB"."""
    joined_up: list[Tagged] = []
    for token in tokens:
        low, link = at(joined_up, len(joined_up) - 2), at(joined_up, len(joined_up) - 1)
        between = link.tag == "and" and any(t.tag == "between" or t.word == "range" for t in joined_up[-6:])
        linked = link.tag in ("to", "or") or between or link.word == "up to"
        if token.tag == low.tag == "number" and linked and low.upto is None:
            unit = token.unit or low.unit
            start = convert(low.number, low.unit or unit, unit)
            if start is not None:
                start *= 1000 if token.word.endswith("k") and start * 1000 <= token.number else 1
                whole = joined([low, joined_up.pop(), token], "number")
                ends = sorted((start, token.number))
                currency = low.currency or token.currency
                joined_up[-1] = replace(whole, number=ends[0], upto=ends[1], unit=unit, currency=currency, op=link.tag)
                continue
        joined_up.append(token)
    return joined_up


def _look_left(tokens: list[Tagged], index: int, around: NumberPhrase) -> None:
    for place in range(index - 1, max(index - 10, -1), -1):
        token = tokens[place]
        adjective = token.adjective
        if token.tag == "field" and not around.labels:
            around.labels.append(place)
        elif adjective and adjective.degree == "more" and not around.op:
            compares = any(t.tag == "than" for t in tokens[place:index]) or place == index - 1
            if not compares:  # "lower to 400", "cheaper, say 400"
                break
            around.op, around.scale = ">" if adjective.up else "<", adjective.scale
            around.used.append(place)
        elif token.tag == "bound" and around.op in ("", "about") and not token.word.startswith(("or ", "and ", "+")):
            around.op = token.op
            around.used.append(place)
        elif token.word in ("another", "extra", "add") or (token.word == "by" and place == index - 1):
            lowers = any(
                t.word.startswith(("lower", "reduce", "decrease", "cut", "drop", "down")) for t in tokens[:index][-6:]
            )
            around.op = "-" if lowers else "+"
        elif token.word == "from" and place == index - 1 and tokens[index].upto is None:
            around.op = ">="
        elif token.tag == "drop" and at(tokens, index - 1).tag in ("to", "by"):  # "drop it to 400"
            around.used.append(place)
        elif token.tag not in _LEADS_UP:
            break


def _look_right(tokens: list[Tagged], index: int, around: NumberPhrase) -> None:
    labelled = False
    for place in range(index + 1, min(index + 6, len(tokens))):
        token, before = tokens[place], tokens[place - 1]
        adjective = token.adjective
        starts_another = at(tokens, place + 1).tag in ("number", "than") or (
            at(tokens, place + 1).tag == "bound" and at(tokens, place + 2).tag == "number"
        )
        if token.tag == "field" and not labelled:
            if tokens[index].unit or (not starts_another and place <= index + 2) or token.word.startswith("star"):
                around.labels.insert(len(around.labels) if starts_another else 0, place)
            labelled = True
        elif token.tag == "bound" and not starts_another and around.op in ("", "about"):
            if at(tokens, next_item(tokens, place)).tag == "number":
                break
            around.op = token.op
            around.used.append(place)
        elif adjective and token.text.startswith("too") and before.word == "is":  # "over 15 inches is too big"
            inclusive = "=" if around.op in ("<", ">") else ""
            around.op, around.scale = (">" if adjective.up else "<") + inclusive, adjective.scale
            around.used.append(place)
        elif token.word == "off" and place == index + 1 and not tokens[index].unit:  # "take 100 off"
            around.op = "-"
            around.used.append(place)
        elif adjective and adjective.degree == "more" and not starts_another and at(tokens, place + 1).tag != "field":
            signs = (">=", "<=") if before.tag in ("or", "and") else ("+", "-")
            if (before.tag == "and" and adjective.scale) or (signs[0] == "+" and place > index + 1):
                break
            around.op, around.scale = signs[not adjective.up], adjective.scale
            around.used += [place, place - 1] if before.tag in ("or", "and") else [place]
        elif adjective and place == index + 1 and adjective.scale in ("length", "width", "height"):  # "2 m long"
            around.scale = adjective.scale
            around.used.append(place)
        elif not _may_follow(token, at(tokens, place + 1)):
            break


def _may_follow(token: Tagged, after: Tagged) -> bool:
    if token.tag in ("or", "and"):
        return after.tag == "adjective"
    return token.word in ("of", "in", "the", "a", "at", "is", "my") or (token.tag == "word" and after.tag == "field")
