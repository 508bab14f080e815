"""Which kinds of product a message asks for, and which of its words go with each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf

from memlens.shopping.language import lexicon
from memlens.shopping.language.grammar import ARTICLES
from memlens.shopping.language.moods import ENDS, ITEMS, moods, next_item
from memlens.shopping.language.tagging import SOFT_WORDS
from memlens.shopping.language.tokens import EDGE, Tagged, at, joined, singular
from memlens.shopping.language.vocabulary import Vocabulary

MOST_KINDS = 8  # named in one message
_PREDICATES = ("of", "should", "must", "has to", "needs to", "is", "at least")  # "the camera should be ..."
_LINKS = ("stop", "and", "or", "comma", "but", "also")


@dataclass
class Stretch:
    """A stretch of a message and the kinds that it is about; none where it goes on with the standing request."""

    kinds: tuple[str, ...]
    tokens: list[Tagged]


@dataclass
class Kinds:
    vocabulary: Vocabulary
    standing: tuple[str, ...]
    refused: list[str] = field(default_factory=list)
    unsold: list[str] = field(default_factory=list)

    def read(self, given: Sequence[Tagged]) -> list[Stretch]:
        """Each kind that is asked for becomes a "head". One that is only mentioned becomes a plain word."""
        tokens = _kinds_first([self._narrowed(given, index) for index in range(len(given))])
        tokens = [self._as_department(tokens, index) or token for index, token in enumerate(tokens)]
        mood = moods(tokens)
        places = [index for index, token in enumerate(tokens) if token.tag == "kind"]
        wanted = [index for index in places if mood[index] not in ("story", "for", "drop", "not")]
        wanted = [index for index in wanted if mood[index] != "with" or not _is_had(tokens, index)]
        for index in places:
            tokens[index] = self._settled(tokens, index, mood, others=any(place != index for place in wanted[:2]))
        has_head = any(token.tag == "head" for token in tokens)
        for index, token in enumerate(tokens):
            if token.tag in ("word", "goods") and mood[index] == "" and _ends_phrase(tokens, index):
                self._try_as_kind(tokens, index, has_head)
        return _parts(tokens)

    def _narrowed(self, tokens: Sequence[Tagged], index: int) -> Tagged:
        """Among wines, "red" is the category "Red Wine"."""
        token = tokens[index]
        if token.tag in ("word", "value") and at(tokens, index + 1).tag not in ("kind", "word") and any(self.standing):
            noun = self.vocabulary.nouns.get(singular(f"{token.word} {self.standing[0].lower().split()[-1]}"))
            if noun and noun.tag == "kind" and noun.keys[0].lower().startswith(token.word):
                return replace(token, tag="kind", keys=noun.keys, values=())
        return token

    def _as_department(self, tokens: Sequence[Tagged], index: int) -> Tagged | None:
        """Under "Men > Jackets" and "Women > Jackets", "men's" is a condition on jackets, and not a second kind."""
        token = tokens[index]
        if token.tag != "kind" or token.keys[0].lower().removesuffix("'s") not in lexicon.AUDIENCES:
            return None
        named = [key for other in tokens if other.tag == "kind" and other.keys != token.keys for key in other.keys]
        kinds = [kind for kind in named or self.standing if kind and kind.lower() not in lexicon.AUDIENCES]
        return replace(token, tag="feature", keys=(), values=token.keys[:1]) if kinds else None

    def _held(self, phrase: str) -> bool:
        return any(self.standing) and bool(
            (self.vocabulary.having(phrase) & self.vocabulary.of_kinds(self.standing)).any()
        )

    def _settled(self, tokens: list[Tagged], index: int, mood: list[str], others: bool) -> Tagged:
        token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
        cue = at(tokens, next_item(tokens, index, -1))
        if after.tag == "kind" or (after.tag == "goods" and _ends_phrase(tokens, index + 1)):  # "laptop charger"
            if after.tag == "goods":
                return Tagged(token.text, token.word)
            return replace(token, tag="filler") if after.keys == token.keys else Tagged("", f"for {token.word}", "need")
        if mood[index] == "drop" and (column := self._as_a_part(tokens, index, "drop")):
            return column
        if mood[index] == "not" and self._is_a_variety(tokens, index):
            return Tagged(token.text, token.word)
        if mood[index] in ("not", "drop") and not _is_qualified(tokens, index):
            self.refused += token.keys
            return replace(token, tag="spent")
        if mood[index] == "story":
            replacing = any(t.word in ("new", "another", "replace", "replacement", "upgrade") for t in tokens[:200])
            return replace(token, tag="head" if not others and (replacing or not any(self.standing)) else "spent")
        funded = before.word == "new" and at(tokens, index - 4).tag == "number"  # "900 for my new laptop" asks for one
        if mood[index] == "for" and (others or (cue.tag == "story" and not funded)):
            return Tagged(token.text, token.word)
        if others and (cue.tag == "than" or (before.word == "the" and at(tokens, index - 2).word in ("as", "with"))):
            return replace(token, tag="spent")
        return self._as_a_part(tokens, index, mood[index]) or replace(token, tag="head")

    def _is_a_variety(self, tokens: list[Tagged], index: int) -> bool:
        """In "headphones, but not earbuds" a second name for the kind means only the products that are called so."""
        token = tokens[index]
        asked = {*self.standing, *(key for other in tokens[:index] if other.tag == "head" for key in other.keys)}
        if asked.isdisjoint(token.keys) or any(singular(token.word) in singular(key.lower()) for key in token.keys):
            return False
        called = self.vocabulary.having(token.word)[self.vocabulary.of_kinds(token.keys)]
        return bool(called.any() and not called.all())

    def _as_a_part(self, tokens: list[Tagged], index: int, mood: str) -> Tagged | None:
        """A phone's camera is a column, and a heart rate monitor a feature: neither asks for another kind."""
        token, before = tokens[index], at(tokens, index - 1)
        head = next((t for t in reversed(tokens[:index]) if t.tag in ("head", "stop")), EDGE)
        named = next((t.keys for t in reversed(tokens[:index]) if t.tag == "head" and _is_had(tokens, index)), ())
        whole = head.keys or named or self.standing
        if before.word in ("highest", "lowest") and (keys := self.vocabulary.columns_for(token.word)):
            return replace(token, tag="field", keys=keys)
        if not any(whole) or set(whole) & set(token.keys):
            return None
        of_whole = self.vocabulary.of_kinds(whole)
        if before.tag == "word":
            pair = self.vocabulary.having(f"{before.word} {token.word}")
            if (pair & of_whole).any() and not (pair & self.vocabulary.of_kinds(token.keys)).any():
                return replace(token, tag="filler", keys=())
        columns = tuple(
            key for key in self.vocabulary.columns_for(token.word) if self.vocabulary.misfit(key, whole, 1) < inf
        )
        asked_anew = any(t.tag in ("want", "instead") or t.word == "now" for t in tokens[max(index - 4, 0) : index])
        graded = before.tag == "number" or (before.adjective is not None and before.adjective.scale in ("rating", ""))
        cue = at(tokens, next_item(tokens, index, -1))
        described = mood == "with" and cue.word != "in" and not (cue.tag == "and" and before.word in ARTICLES)
        if mood == "drop":
            return replace(token, tag="field", keys=columns) if columns and not token.word.endswith("s") else None
        if token.word.endswith("s") and not head.keys and not described:
            return None
        specified = self._is_measured(tokens, index, columns) or at(tokens, index + 1).word in _PREDICATES
        if columns and (described or specified or (graded and (head.keys or not asked_anew))):
            return replace(token, tag="field", keys=columns)
        held = bool((self.vocabulary.having(token.word) & of_whole).any())
        return Tagged(token.text, token.word) if described and (held or (head.keys and cue.tag == "with")) else None

    def _is_measured(self, tokens: list[Tagged], index: int, columns: tuple[str, ...]) -> bool:
        """Among phones, "50 MP+ camera" is a spec. "A camera with 50 MP" and "now a 50 MP camera" turn to cameras."""
        before, after = tokens[max(index - 6, 0) : index], tokens[index + 1 : index + 4]
        if any(t.tag in ("also", "instead", "next") or t.word in ("now", "show") for t in (*before, *after)):
            return False
        near = before[-2:] if any(token.word in ARTICLES for token in before) else (*before[-2:], *after)
        return any(set(self.vocabulary.measuring(token.unit)) & set(columns) for token in near)

    def _try_as_kind(self, tokens: list[Tagged], index: int, has_head: bool) -> None:
        """A noun that is asked for as a thing, and is no category: a name's word ("DSLRs"), or not sold."""
        token = tokens[index]
        start = index
        while index - start < 3 and at(tokens, start - 1).tag in ("word", "goods", "adjective", "number", "value"):
            start -= 1
        lead, cue = at(tokens, start - 1), at(tokens, next_item(tokens, start, -1))
        plural = singular(token.word) != token.word and not token.word.endswith(("ie", "us", "is", "ous"))
        asked = cue.tag in ("want", "instead", "any", "back", "help") or cue.tag in ENDS
        is_thing = (plural or lead.word in ARTICLES) and ((asked and not has_head) or token.tag == "goods")
        if not (is_thing or (token.tag == "goods" and asked and not has_head)) or _is_no_thing(token):
            return
        if token.tag == "word" and self._is_about_standing(tokens, start):
            return
        phrase = joined([t for t in tokens[start : index + 1] if t.tag in ("word", "goods")][-2:], "unsold")
        holders, named = self.vocabulary.having(token.word), self.vocabulary.catalog.named(token.word)
        if self._held(token.word) and not (token.tag == "goods" and named.any()):
            return
        one_kind = len(self.vocabulary.catalog.categories) == 1  # then a noun is a feature of that kind
        if one_kind and token.tag == "word":
            return
        if named.any():
            name = self.vocabulary.spelled(token.word.removesuffix("s" * plural))
            tokens[index] = replace(token, tag="head", keys=(name,))
        elif holders.any() and token.tag == "word":  # "a DSLR" is a camera
            kinds = self.vocabulary.kinds_of(int(holders.argmax()))[-1:]
            if kinds and not (holders & ~self.vocabulary.of_kinds(kinds)).any():
                tokens[index] = replace(token, keys=kinds)
        elif token.tag == "goods" or cue.tag not in ENDS:
            self.unsold.append(phrase.text)
            tokens[start : index + 1] = [replace(t, tag="filler") for t in tokens[start : index + 1]]
            tokens[index] = phrase

    def _is_about_standing(self, tokens: list[Tagged], index: int) -> bool:
        """In "I have to get it upstairs" the thing that is wanted is "it"."""
        return any(self.standing) and at(tokens, index - 1).word in ("it", "them", "one")


def _kinds_first(tokens: list[Tagged]) -> list[Tagged]:
    """A clause such as "up to 50 for the mouse" is read as "mouse up to 50"."""
    for index, token in enumerate(tokens):
        if token.tag == "kind" and [t.word for t in tokens[max(index - 2, 0) : index]] == ["for", "the"]:
            start = index - 2
            while index - start < 6 and at(tokens, start - 1).tag in ("number", "bound"):
                start -= 1
            if at(tokens, index - 3).tag in ("number", "bound") and at(tokens, start - 1).tag in (*_LINKS, "edge"):
                tokens[start : index + 1] = [tokens[index - 1], token, *tokens[start : index - 2], tokens[index - 1]]
    return tokens


def _is_had(tokens: Sequence[Tagged], index: int) -> bool:
    """In "it must have a heart rate monitor" the monitor is part of something else."""
    return any(t.word in ("have", "has", "with") for t in tokens[max(index - 5, 0) : index])


def _is_no_thing(token: Tagged) -> bool:
    key = singular(token.word)
    is_quality = token.word.endswith("ss") and token.tag == "word"  # "wireless", "brightness"
    return is_quality or key in SOFT_WORDS or key in lexicon.TAILS or key in lexicon.COLOURS


def _ends_phrase(tokens: Sequence[Tagged], index: int) -> bool:
    after = at(tokens, index + 1)
    goes_on = after.tag in ("word", "goods", "kind", "head", "field")
    return not goes_on and singular(after.word) not in ("of", "one", "version", "model", "option", "place")


def _is_qualified(tokens: Sequence[Tagged], index: int) -> bool:
    """“I don't want a laptop over 1000” still wants a laptop."""
    following = at(tokens, next_item(tokens, index))
    qualifies = following.tag in ("bound", "with", "adjective", "field") or following.word == "without"
    return qualifies and at(tokens, index - 1).tag not in ITEMS


def _parts(tokens: list[Tagged]) -> list[Stretch]:
    heads = [
        i for i, token in enumerate(tokens) if token.tag in ("head", "unsold") or (token.tag == "word" and token.keys)
    ]
    parts = [Stretch((), [])]
    start = 0
    for previous, index in zip([-1, *heads], heads[:MOST_KINDS], strict=False):
        head = tokens[index]
        kinds = head.keys if head.tag != "unsold" else ()
        if previous >= 0 and (kinds != parts[-1].kinds or not kinds):
            cut = _cut(tokens, previous, index)
            parts[-1].tokens = tokens[start:cut]
            start = cut
            if _is_shared(tokens, parts[-1], previous, cut, index):
                start -= len(parts[-1].tokens)
                parts[-1].kinds += kinds
                continue
            left_behind = tokens[cut].word == "but" or any(
                t.word in ("instead", "actually", "now") for t in tokens[cut : index + 3]
            )
            parts = [*parts[: len(parts) - left_behind], Stretch((), [])]
        parts[-1].kinds += () if set(kinds) <= set(parts[-1].kinds) else kinds
    parts[-1].tokens = tokens[start:]
    return [part for part in parts if part.kinds or not any(token.tag == "unsold" for token in part.tokens)]


def _cut(tokens: list[Tagged], first: int, second: int) -> int:
    """Where the words about one kind end, and those about the next begin."""
    links = [index for index in range(first + 1, second) if tokens[index].tag in _LINKS]

    def strength(index: int) -> tuple[bool, bool, bool, int]:
        after = at(tokens, index + 1)
        return (
            tokens[index].tag == "stop",
            after.word in ARTICLES or after.tag == "want",
            tokens[index].tag != "comma",
            index,
        )

    return max(links, key=strength, default=second)


def _is_shared(tokens: list[Tagged], part: Stretch, first: int, cut: int, second: int) -> bool:
    """In "laptops or tablets under 600" the bound is for both; in "a charger and a tablet under 600" it is not."""
    if not part.kinds or tokens[second].tag != "head" or any(t.tag in ITEMS for t in tokens[first + 1 : second]):
        return False
    both = any(token.tag == "both" for token in tokens[second : second + 12])
    return both or tokens[cut].tag == "or" or (cut + 1 == second and tokens[cut].tag != "stop")
