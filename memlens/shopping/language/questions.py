"""Sentences that ask about particular products, and so leave the request as it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from memlens.shopping.language.features import is_adjective
from memlens.shopping.language.grammar import ASKING, ORDINALS, PRONOUNS
from memlens.shopping.language.lexicon import TAILS
from memlens.shopping.language.moods import moods, next_item
from memlens.shopping.language.tokens import Tagged, at, joined, singular
from memlens.shopping.language.vocabulary import Vocabulary
from memlens.shopping.search import ShopState

MOST_ASKED = 5  # products in one answer
_OPENERS = ("hello", "thanks", "and", "but", "comma", "also")
_NAME_PARTS = ("word", "number", "value", "goods")
_WHOLE = frozenset(("your", "sell", "carry", "stock", "overall", "total", "altogether", "shop", "store"))
_AVERAGES = frozenset(("average", "mean", "typical"))
_NO_PRODUCTS = ("time", "search", "thing")  # "the first time"
_AFTER_ORDINAL = (
    "one",
    "option",
    "pick",
    "choice",
    "item",
    "product",
    "result",
    "suggestion",
    "row",
    "entry",
    "listing",
)


@dataclass(frozen=True)
class ProductQuestion:
    rows: tuple[int, ...]  # empty where the product meant was never shown
    about: tuple[Tagged, ...]  # the columns, features and adjectives that it asks about
    named: bool = False  # by name or by place, and not as "it"
    choices: bool = False  # it asks which values a column has, and not about one product; with no column, what is sold
    kinds: tuple[str, ...] = ()  # among these, where it names them
    whole_shop: bool = False  # and not among the matches
    average: bool = False


@dataclass
class QuestionFinder:
    vocabulary: Vocabulary
    state: ShopState
    table: Callable[[], Sequence[int]]  # the rows on screen; a reply names only the first few

    def resolve(self, sentence: Sequence[Tagged]) -> list[Tagged]:
        """Turn "the second one" and "the Air" into products."""
        tokens = list(sentence)
        framed = any(token.tag in ("compare", "detail", "like") for token in tokens) or _opener(tokens).word in ASKING
        framed &= _opener(tokens).word != "which" or any(token.tag == "or" for token in tokens)
        for index in range(len(tokens)):
            token = tokens[index]
            if rows := self._ordinal(tokens, index):
                tokens[index] = Tagged(token.text, token.word, "product", rows=tuple(row for row in rows if row >= 0))
            elif token.tag == "product":
                tokens[index] = self._full_name(tokens, index, framed)
            elif _could_name(tokens, index, framed):
                self._short_name(tokens, index)
        for index in range(len(tokens)):  # "the Pro and the Air": the one that is found tells which the other is
            if _could_name(tokens, index, framed) and any(token.rows for token in tokens):
                self._short_name(tokens, index)
        return tokens

    def _ordinal(self, tokens: list[Tagged], index: int) -> Sequence[int]:
        """The rows meant, with -1 for a place that the list does not have."""
        token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
        listed = self.state.shown.listed or self.state.shown.latest
        counted = after.tag == "number" and not after.unit and after.number in (2, 3, 4, 5)
        if (
            token.word in ("first", "top", "last")
            and counted
            and any(t.tag == "compare" or t.word in ASKING for t in tokens[:8])
        ):
            tokens[index + 1] = replace(after, tag="filler")
            return listed[-int(after.number) :] if token.word == "last" else listed[: int(after.number)]
        if token.word == "other" and before.word == "the" and after.word == "one":
            return [row for row in listed if row not in self.state.shown.latest[:1]][:1] or [-1]
        if token.tag == "number" and token.word.isdecimal() and 1 <= token.number <= 50:
            compared = any(t.tag == "compare" for t in tokens[:8]) and before.word not in ("the", "those", "these")
            if not (
                before.word in ("#", "number", "option", "item", "pick", "row") or (compared and token.number < 13)
            ):
                return ()
            place = int(token.number) - 1
            if before.word == "row":
                tokens[index - 1] = replace(before, tag="filler")
        elif token.word in ORDINALS or (token.word == "top" and after.word in ("one", "pick")):
            named = after.word in _AFTER_ORDINAL or (after.tag == "kind" and before.word == "the")
            bare = after.tag not in ("word", "field", "number", "goods") and after.word not in _NO_PRODUCTS
            if not (named or (bare and (before.word == "the" or any(t.tag == "compare" for t in tokens[:8])))):
                return ()
            if after.tag == "kind" or after.word in _AFTER_ORDINAL:
                tokens[index + 1] = replace(after, tag="filler")
            place = ORDINALS.get(token.word, 0)
        else:
            return ()
        listed = tuple(self.table()) if place >= len(listed) else listed
        return [listed[place] if -len(listed) <= place < len(listed) else -1]

    def _full_name(self, tokens: list[Tagged], index: int, framed: bool) -> Tagged:
        """A one-word name that other names share ("a Beanie") is a word to search by, unless it is asked about."""
        token = tokens[index]
        shared = " " not in token.word and self.vocabulary.catalog.named(token.word).sum() > len(token.rows)
        before = at(tokens, index - 1).word
        if (shared and not framed and before != "the") or (" " not in token.word and before in ("a", "an")):
            return replace(token, tag="word", rows=())
        seen = [row for row in token.rows if row in self.state.shown.listed]
        return replace(token, rows=tuple(seen or token.rows)[:1])

    def _short_name(self, tokens: list[Tagged], start: int) -> None:
        """Some words of one product's name, looked for among those just shown, then in this kind, then in all."""
        end = start
        while end < start + 5 and (at(tokens, end).tag in _NAME_PARTS or at(tokens, end).text[:1].isupper()):
            end += 1
        if tokens[start].tag == "kind" and at(tokens, start - 1).word == "the":
            end = max(end, start + 1)
        for stop in range(end, start, -1):
            words = tokens[start:stop]
            if all(word.tag in ("number", "value") for word in words) or at(tokens, stop).word == "ones":
                continue
            named = np.logical_and.reduce([self.vocabulary.catalog.named(word.word) for word in words])
            of_kind = named & self.vocabulary.of_kinds(self.state.search.kinds)
            shown = [row for row in self.state.shown.listed if named[row]]
            brands = [self.vocabulary.catalog.cell("name", t.rows[0]).split()[0] for t in tokens if t.rows]
            sibling = np.flatnonzero(named & self.vocabulary.catalog.named(brands[0])) if brands else ()
            exact = self.vocabulary.product_at(words, 0)
            for rows in (
                exact[1] if exact[0] == len(words) else (),
                shown,
                sibling,
                np.flatnonzero(of_kind),
                np.flatnonzero(named),
            ):
                if len(rows) and len(self.vocabulary.catalog.once(np.asarray(rows))) == 1:
                    tokens[start:stop] = [replace(word, tag="filler") for word in words]
                    tokens[start] = replace(joined(words, "product"), rows=(int(rows[0]),))
                    return

    def find(self, tokens: list[Tagged]) -> ProductQuestion | None:
        """The question that a resolved sentence asks, if it is one."""
        tags = {token.tag for token in tokens}
        mood = moods(tokens)
        opener = _opener(tokens)
        products = [index for index, token in enumerate(tokens) if token.tag == "product"]
        subjects = [
            i for i in products if mood[i] in ("", "with", "allow") or (opener.word in ASKING and mood[i] != "not")
        ]
        subjects = [i for i in subjects if not _is_yardstick(tokens, i)]
        barred = any(condition.field == "name" for condition in self.state.search.conditions)
        subjects = [i for i in subjects if not (barred and mood[i] == "allow")]
        about = _about(tokens)
        comparative = any(token.adjective and token.adjective.degree == "more" for token in about)
        pronoun = any(_is_subject(tokens, index) for index in range(len(tokens)))
        latest, listed = self.state.shown.latest, self.state.shown.listed
        if subjects and (not comparative or len(products) > 1 or opener.word in ASKING):
            rows = [row for index in products for row in tokens[index].rows]
            if not all(tokens[index].rows for index in products):
                return ProductQuestion((), about, named=True)
            if len(rows) == 1 and "compare" in tags:
                rows = [*(row for row in latest[:1] if row not in rows), *rows]
            return ProductQuestion(tuple(dict.fromkeys(rows))[:MOST_ASKED], about, named=True)
        if products or tags & {"drop", "dropped", "sort", "change", "same", "reset", "back"}:
            return None
        searches = "kind" in tags or any(t.adjective and t.adjective.degree == "most" for t in about)
        if ("compare" in tags and not searches) or (
            opener.word == "which" and comparative and latest != listed and latest[1:]
        ):
            return ProductQuestion(latest if len(latest) > 1 else listed, about)
        if survey := _survey(tokens):
            return survey
        if searches or tags & {"any", "instead", "next", "not", "than"} or opener.word == "which":
            return None
        only_columns = bool(about) and all(token.tag == "field" for token in about)
        asks = opener.word in ASKING and pronoun and bool(about) and "want" not in tags
        if (
            asks
            or (only_columns and (opener.word in ASKING or tokens[-1].word == "?"))
            or ("detail" in tags and not about)
        ):
            several = any(token.word in ("they", "their", "them", "those", "these", "each", "both") for token in tokens)
            return ProductQuestion(latest if several else latest[:1], about)
        return None


def _could_name(tokens: Sequence[Tagged], index: int, framed: bool) -> bool:
    """Whether a product's short name could start here. "The wireless one" asks for a feature."""
    token, before = tokens[index], at(tokens, index - 1)
    if is_adjective(token.word) and token.text.islower():
        return False
    versus = token.tag == "word" and at(tokens, index + 1).word in ("vs", "versus")
    if at(tokens, next_item(tokens, index, -1)).tag == "than" or before.tag == "compare" or versus:
        return True
    return framed and (
        before.word == "the" or (before.tag in ("and", "with") and any(t.tag == "compare" for t in tokens))
    )


def _opener(tokens: Sequence[Tagged]) -> Tagged:
    """The first word that is not a greeting or an "ok"."""
    for token in tokens[:8]:
        first = token.word.partition(" ")[0]
        if first in ASKING and token.tag not in ("hello", "instead", "want") and token.word != "has to":
            return Tagged(first, first)
        if token.tag not in (*_OPENERS, "filler") or token.word in ("i", "can", "could", "the", *PRONOUNS):
            return token
    return Tagged("", "")


def _is_subject(tokens: Sequence[Tagged], index: int) -> bool:
    token, before = tokens[index], at(tokens, index - 1)
    if token.word in ("they", "those", "these") and before.word in ("do", "are"):
        return _opener(tokens).word != before.word  # "do they have GPS?" sifts the list
    if token.word == "that" and before.word not in (*ASKING, "much", "about", "on"):
        return False  # "one that folds"
    points = token.word in ("that", "this") and at(tokens, index + 1).tag in ("word", "value")
    if points and (tokens[0].word, before.word) == ("what", "is"):
        return False  # "what is that Thai place?"
    return token.word in PRONOUNS and (before.word != "of" or token.word in ("it", "that", "this"))


def _is_yardstick(tokens: Sequence[Tagged], index: int) -> bool:
    """A product that others are measured by: "cheaper than the Air", "something like the Air"."""
    cue = next_item(tokens, index, -1)
    as_big = any(token.word == "as" or token.word.endswith(" as") for token in tokens[max(cue, 0) : index])
    return at(tokens, cue).tag in ("than", "like") or as_big


def _about(tokens: Sequence[Tagged]) -> tuple[Tagged, ...]:
    about: list[Tagged] = []
    for index, token in enumerate(tokens):
        if at(tokens, index - 1).tag == "word" and token.tag in ("word", "field", "goods"):
            if token.tag != "field" and singular(token.word) not in TAILS:
                about[-1] = joined([about[-1], token], "word")
        elif (
            token.tag in ("field", "word", "value", "adjective", "number", "goods")
            and at(tokens, index + 1).tag != "for"
        ):
            about.append(token)
    for index, token in enumerate(tokens):
        if token.word == "much" and at(tokens, index - 1).word == "how" and not any(t.tag == "field" for t in about):
            about.append(Tagged("price", "price", "field", keys=("price",)))
    return tuple(about[:12])


def _survey(tokens: Sequence[Tagged]) -> ProductQuestion | None:
    """A question about many products at once: “what brands do you have?”, “how many things do you sell?”"""
    words, tags = {token.word for token in tokens}, {token.tag for token in tokens}
    average = bool(words & _AVERAGES)
    about = _about([token for token in tokens if token.word not in _AVERAGES | _WHOLE])
    kinds = tuple(kind for token in tokens if token.tag == "kind" for kind in token.keys)
    whole = "everything" in tags or bool(words & _WHOLE)
    if "count" in tags and not about and not kinds and "bound" not in tags:
        return ProductQuestion((), (), choices=True) if whole or words & {"you have", "help", "categories"} else None
    if not about and not kinds and words & {"kinds", "types", "sorts"} and (whole or "you have" in words):
        return ProductQuestion((), (), choices=True)
    asks = _opener(tokens).word in ("what", "which") or "count" in tags or average
    if len(about) != 1 or about[0].tag != "field" or not asks:
        return None
    plural = singular(about[0].word) != about[0].word and not words & {"their", "the"}
    spans = average or (whole and "range" in " ".join(words).split())
    if not (plural or spans or words & {"available", "you have", "are there", "types", "kinds"}):
        return None
    return ProductQuestion((), about, choices=True, kinds=kinds, whole_shop=whole, average=average)
