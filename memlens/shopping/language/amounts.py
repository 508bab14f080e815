"""Numbers: which column each is for, and which way it bounds it."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from memlens.shopping.language.bounds import NumberPhrase, around_number, with_ranges
from memlens.shopping.language.grammar import FACTORS, LIMITS
from memlens.shopping.language.moods import ENDS, moods, next_item
from memlens.shopping.language.tokens import Tagged, at, joined, singular
from memlens.shopping.language.vocabulary import Vocabulary
from memlens.shopping.records import Condition

NEAR = 3  # a number within this factor of a column's values could be meant for it
_PEOPLE = ("people", "seats")
_DATING = ("after", "before", "since", "from", "in", "a")
_FUNDS = ("gave", "given", "giving", "voucher", "card", "saved", "allowance", "won", "lent")
_COUNTED = ("option", "choice", "result", "pick", "suggestion", "recommendation", "item", "product", "of", "thing")


@dataclass
class Amounts:
    vocabulary: Vocabulary
    kinds: tuple[str, ...]
    standing: Sequence[Condition]  # oldest first
    correcting: bool  # the message says "make it" or the like
    last_key: str = ""
    _is_bare: bool = False  # the message is a figure and no more, so a correction of the last one

    def read(self, given: Sequence[Tagged]) -> list[Tagged]:
        """Each number, with its bound and its column's name, becomes one "amount"."""
        tokens = with_ranges([self._number_or_name(given, index) for index in range(len(given))])
        mood = moods(tokens)
        self._is_bare = not any(t.tag in ("field", "head", "story", "for") or t.word == "have" for t in tokens)
        for index, token in enumerate(tokens):
            if token.tag == "number":
                around = around_number(tokens, index)
                share = token.number / 100 * {"+": 1, "-": -1}.get(around.op, 0) * (token.unit == "%")
                if not (share and self._scale(tokens, index, 1 + share)):
                    tokens[index] = self._amount(tokens, index, around, mood[index])
                for place in around.used:
                    tokens[place] = replace(tokens[place], tag="used")
            elif _is_factor(tokens, index):
                self._scale(tokens, index, FACTORS[token.word])
        return [token for token in tokens if token.tag != "used"]

    def _scale(self, tokens: list[Tagged], index: int, factor: float) -> bool:
        """“Double the RAM”, “20% less”: move the bound on the column named, else on the price, else the latest."""
        near = range(max(index - 4, 0), min(index + 5, len(tokens)))
        places = sorted((place for place in near if tokens[place].tag == "field"), key=lambda p: abs(p - index - 1))
        bounds = [c for c in reversed(self.standing) if not c.words and c.op != "not about"]
        keys = tokens[places[0]].keys if places else ("price", *(bound.field for bound in bounds))
        old = next((bound for key in keys for bound in bounds if bound.field == key), None)
        if old is None or any(tokens[place].tag == "product" for place in near):
            return False
        for place in (*places[:1], *(place for place in near if place > index and tokens[place].adjective)):
            tokens[place] = replace(tokens[place], tag="used")
        tokens[index] = Tagged("", "", "amount", keys=(old.field,), number=old.number * factor, op=old.op)
        return True

    def _number_or_name(self, tokens: Sequence[Tagged], index: int) -> Tagged:
        """“Bluetooth 5.0” and “4K” are names; “between 1k and 2k” is not."""
        token, before = tokens[index], at(tokens, index - 1)
        if re.fullmatch(r"\dk", token.word) and not token.currency:
            beside = (at(tokens, next_item(tokens, index, -1)), at(tokens, index + 1))
            counted = any((t.tag in ("bound", "than", "between") and t.op != ">=") or "price" in t.keys for t in beside)
            low = at(tokens, index - 2)
            ranged = before.tag in ("to", "and") and low.word[:1].isdigit() and not low.unit
            fits = self._misfit("price", int(token.word[0]) * 1000) <= NEAR and not self.vocabulary.knows(token.word)
            describes = before.tag == "with" or at(tokens, index + 1).tag in ("head", "word", "field")
            if counted or ranged or (fits and not describes):
                return Tagged(token.text, token.word, "number", number=int(token.word[0]) * 1000)
            return Tagged(token.text, token.word)
        if token.tag == "number" and not token.currency and before.tag in ("word", "value"):
            versioned = not token.unit and self._misfit("price", token.number) > NEAR and before.tag == "word"
            if (versioned and at(tokens, index + 1).tag not in ("field", "bound", "or")) or (
                not token.unit and self.vocabulary.knows(f"{before.word} {token.word}")
            ):
                return Tagged(token.text, token.word)
        return token

    def _misfit(self, key: str, number: float) -> float:
        return self.vocabulary.misfit(key, self.kinds, number)

    def _amount(self, tokens: list[Tagged], index: int, around: NumberPhrase, mood: str) -> Tagged:
        token = self._with_unit(tokens[index], at(tokens, index - 1), around)
        if value := self._as_value(tokens, index, around):
            return value
        key = self._labelled(token, tokens, index, around) or self._year(token, tokens, index, around)
        if not key and _is_chatter(token, tokens, index, around, mood):
            return replace(token, tag="filler")
        foreign = [] if key else self._foreign_label(token, tokens, index, around)
        key = key or ("" if foreign else self._unlabelled(token, around, mood))
        if key:
            self.last_key = key
            return self._converted(token, key, around)
        around.used += foreign
        phrase = joined(tokens[min([index, *around.used]) : max([index, *around.used]) + 1], "word")
        checkable = not around.op and self.vocabulary.knows(phrase.word)
        return replace(phrase, tag="filler" if mood in ("story", "for") else "word" if checkable else "unknown")

    def _with_unit(self, token: Tagged, before: Tagged, around: NumberPhrase) -> Tagged:
        """Pounds may be money and ounces fluid. "For two" counts people, in whichever column these kinds have."""
        if token.unit == "lb" and "pound" in token.word and self._is_sterling(token, around):
            return replace(token, unit="", currency="GBP")
        if token.unit == "oz" and self._is_measured_in("fl oz") and not self._is_measured_in("oz"):
            return replace(token, unit="fl oz")
        party = before.word == "for" and not token.unit and not token.currency and token.number < 13
        for unit in (token.unit, *_PEOPLE) if party or token.unit in _PEOPLE else ():
            if self._is_measured_in(unit):
                return replace(token, unit=unit)
        return token

    def _is_measured_in(self, unit: str) -> bool:
        return any(self.vocabulary.span(key, self.kinds) for key in self.vocabulary.measuring(unit))

    def _foreign_label(self, token: Tagged, tokens: list[Tagged], index: int, around: NumberPhrase) -> list[int]:
        """The place of a word that says the number is of something with no column: "3 pockets", "weight under 2"."""
        if token.currency or self._is_price(token, around):
            return []
        after = at(tokens, index + 1)
        no_price = after.word.endswith("s") or self._misfit("price", token.number) > NEAR
        if not token.unit and after.tag in ("word", "goods") and no_price:
            return [index + 1]
        return [place for place in around.labels if not tokens[place].keys][:1]

    def _year(self, token: Tagged, tokens: list[Tagged], index: int, around: NumberPhrase) -> str:
        """The year's column, for a number that is dated ("since 2020") or that could be no price."""
        key = self.vocabulary.column_for("year", self.kinds)
        if not key or token.unit or token.currency or not token.word[:4].isdigit() or not 1900 <= token.number <= 2100:
            return ""
        dated = at(tokens, index - 1).word in _DATING or around.scale == "year"
        return key if dated or self._misfit("price", token.number) > 1 else ""

    def _is_price(self, token: Tagged, around: NumberPhrase) -> bool:
        return not token.unit and around.op in ("<", "<=") and self._misfit("price", token.number) <= NEAR

    def _is_sterling(self, token: Tagged, around: NumberPhrase) -> bool:
        weights = [self._misfit(key, self._in_unit(token, key)) for key in self.vocabulary.measuring("lb")]
        return around.scale != "weight" and self._misfit("price", token.number) < min(weights, default=math.inf)

    def _as_value(self, tokens: list[Tagged], index: int, around: NumberPhrase) -> Tagged | None:
        """“Size 10”, where sizes are a list of choices."""
        value = self.vocabulary.values.get(singular(tokens[index].word))
        named = value and any(set(tokens[place].keys) & set(value.keys) for place in around.labels)
        if (
            value
            and not around.op
            and (named or (tokens[index].unit and not self.vocabulary.measuring(tokens[index].unit)))
        ):
            return replace(value, text=tokens[index].text, word=tokens[index].word)
        return None

    def _in_unit(self, token: Tagged, key: str, number: float | None = None) -> float:
        number = token.number if number is None else number
        converted = self.vocabulary.catalog.fields[key].figure(number, token.unit) if token.unit else None
        return number if converted is None else converted

    def _labelled(self, token: Tagged, tokens: list[Tagged], index: int, around: NumberPhrase) -> str:
        """The column that is named beside the number, if the number could be one of its values."""
        for place in around.labels:
            label = tokens[place]
            keys = [key for key in label.keys if self._takes(key, token)]
            keys = ["rating"] if "rating" in keys else keys  # "rated 4" is no temperature
            key = min(keys, key=lambda key: self._misfit(key, self._in_unit(token, key)), default="")
            graded = at(tokens, place - 1).tag == "adjective" and place - 1 not in around.used
            if key and key != "price" and not token.unit:
                misfit = self._misfit(key, token.number)
                tied = at(tokens, place + 1).word in ("of", "is", "to") or (place == index + 1 and misfit <= NEAR)
                loose = graded or place > index or bool(self.vocabulary.catalog.fields[key].unit)
                if loose and not tied and self._is_price(token, around) and (misfit > 1 or graded or key != "rating"):
                    continue
            if key:
                around.used += [] if graded and place < index else [place]
                around.op = around.op or ("<=" if label.word == "budget" else "")
                return key
        return ""

    def _takes(self, key: str, token: Tagged) -> bool:
        if not self.vocabulary.is_number(key) or token.currency:
            return key == "price"
        unitless = not self.vocabulary.catalog.fields[key].unit and key not in ("price", "rating")
        return not token.unit or unitless or key in self.vocabulary.measuring(token.unit)

    def _unlabelled(self, token: Tagged, around: NumberPhrase, mood: str) -> str:
        if token.currency:
            return "price" if self.vocabulary.is_number("price") else ""
        meant = self.vocabulary.column_for(around.scale, self.kinds) if around.scale else ""
        if meant and self._takes(meant, token) and around.scale != "rating":
            return meant
        bounded = [condition.field for condition in reversed(self.standing) if not condition.words]
        if token.unit:
            keys = sorted(self.vocabulary.measuring(token.unit), key=lambda key: key not in bounded[:1])
            return min(keys, key=lambda key: self._misfit(key, self._in_unit(token, key)), default="")
        ratings, prices = (self.vocabulary.span(key, self.kinds) for key in ("rating", "price"))
        price = self._misfit("price", token.number)
        recent = bounded if self.correcting or around.op in ("+", "-") else []
        if self.last_key:  # "over 20 MP but under 30"
            recent = [self.last_key] if price > NEAR or self.last_key == "price" else []
        for key in recent:
            misfit = self._misfit(key, token.number)
            if (misfit <= NEAR and (misfit < price or key == "price")) or (key == "price" and token.number > 10):
                return key
        could_rate = ratings and 1 <= token.number <= max(5, math.ceil(ratings[1]))
        if could_rate and (not prices or token.number < prices[0] or around.scale == "rating"):
            return "rating"
        fitting = [key for key in self.vocabulary.catalog.fields if self._misfit(key, token.number) == 1]
        if price > NEAR and mood == "with" and fitting:  # "a laptop with 16"
            return fitting[0]
        if price > 2 * NEAR and bounded and self._misfit(bounded[0], token.number) <= 1.5:
            return bounded[0]
        return "price" if self.vocabulary.is_number("price") else ""

    def _converted(self, token: Tagged, key: str, around: NumberPhrase) -> Tagged:
        number, op = self._in_unit(token, key), around.op
        upto = None if token.upto is None else self._in_unit(token, key, token.upto)
        unit = self.vocabulary.catalog.fields[key].unit
        typed_in = token.unit or unit
        sized = typed_in in ("in", "cm", "ft") or (typed_in == "mm" and token.number < 200)
        old = [condition for condition in self.standing if condition.field == key and condition.op != "not about"]
        if token.op == "or" and upto is not None and key == "price":
            number = upto
        if op in ("+", "-"):  # "another 100"
            number, op = (old[-1].number + (number if op == "+" else -number), old[-1].op) if old else (number, "")
        if not op and upto is None and old and (self.correcting or (key == "price" and self._is_bare)):
            op = ">=" if token.unit and old[-1].op == ">" else old[-1].op  # "36 MP, actually" takes in 36
        if token.op == "or" and upto is not None:  # "13 or 14 inch", "8 or 16 GB"
            op, upto = ("class", upto + 1) if sized else (op or ("<=" if key == "price" else ">="), None)
        elif sized and op in ("", "about") and upto is None:
            op, upto = ("about", None) if typed_in == unit else ("class", self._in_unit(token, key, token.number + 1))
        elif op == "about" and upto is None and key != "rating":
            number, upto = round(number * 0.8, 2), round(number * 1.2, 2)
        elif op in ("", "about"):
            less_is_better = key == "price" or (unit.startswith("°") and number < 20)
            op = "<=" if less_is_better else "=" if key in ("size", "year") else ">="
        role: Literal["", "bare"] = "" if around.op else "bare"
        return replace(token, tag="amount", keys=(key,), number=number, upto=upto, op=op, role=role)


def _is_factor(tokens: Sequence[Tagged], index: int) -> bool:
    """“Double the budget” and “half that” move a bound. “Double check” and “half an hour” do not."""
    if tokens[index].word not in FACTORS:
        return False
    before, after = at(tokens, index - 1), at(tokens, index + 1)
    after = at(tokens, index + 2) if after.word in ("the", "my", "our", "of") else after
    alone = after.tag in (*ENDS, "comma") and (before.word in ("", "in", "by") or before.tag in ("change", "comma"))
    return alone or after.tag == "field" or after.word in ("that", "it", "as") or after.word in LIMITS


def _is_chatter(token: Tagged, tokens: list[Tagged], index: int, around: NumberPhrase, mood: str) -> bool:
    """“Top 3”, “two options”, “I'm 34” and “my son is 12” bound nothing."""
    before, after = at(tokens, index - 1), at(tokens, index + 1)
    if before.word == "am" and not token.currency and (token.unit in ("", "years") or after.word == "tall"):
        return True
    if token.currency or (around.op and mood != "story"):
        return False
    if mood == "story":
        if not token.unit and token.number >= 20 and any(t.word in _FUNDS for t in tokens[:index][-5:]):
            return False  # "my aunt gave me 300"
        return not around.op or token.number < 20
    if token.unit or token.number > 12 or token.number % 1:
        return False
    counts = after.tag in ("head", "adjective") or singular(after.word) in _COUNTED
    return counts or mood == "for" or before.word in ("top", "best", "first", "those", "these", "the", "me")
