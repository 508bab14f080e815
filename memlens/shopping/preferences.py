"""Lasting conditions, read from the user's facts: "I hate Asus", "I only buy wireless mice"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memlens.shopping.caching import cached_method
from memlens.shopping.language.clauses import FIRST_PERSON, SURE
from memlens.shopping.language.reader import Reader
from memlens.shopping.language.tokens import scan, singular
from memlens.shopping.language.vocabulary import is_common
from memlens.shopping.matching import passing
from memlens.shopping.records import CATEGORY, TEXT, Condition
from memlens.shopping.search import Search, ShopState, without_words
from memory import Fact
from memory.language import USER, Embedder, Sentence, fold, read_whole, terms, tokenize

_ALWAYS = frozenset(("only", "always", "usually", "mostly", "generally"))
_FOR_NOW = frozenset(("time", "today", "once", "too"))  # "Asus is fine this time", "steel is too heavy"
_WISHING = frozenset(("want", "wants", "need", "needs", "id", "would", "could", "looking", "meant", "budget"))
_INDIFFERENT = frozenset(("mind", "preference"))  # "I changed my mind", "I have no preference"
_NEVER = frozenset(("never", "avoid", "boycott", "allergic"))
_DISLIKING = _NEVER | {"hate", "dislike", "not"}


@dataclass(frozen=True)
class Preference:
    """A lasting condition, for some kinds or (with the kind "") for all."""

    condition: Condition
    kinds: tuple[str, ...]
    fact: Fact


@dataclass(frozen=True)
class Leaning:
    """What one sentence means for shopping. A mere liking excludes nothing, but it ends an older dislike."""

    conditions: tuple[Condition, ...] = ()
    kinds: tuple[str, ...] = ("",)
    frees: frozenset[str] = frozenset()  # terms


class Preferences:
    def __init__(self, reader: Reader, embedder: Embedder | None):
        self.reader = reader
        self.vocabulary = reader.vocabulary
        self.embedder = embedder

    def matters(self, fact: Fact) -> bool:
        return fact.current and fact.subject == USER and self.leaning(fact.text) != Leaning()

    def lasts(self, sentence: Sentence) -> bool:
        """Whether a clause that reads like news is worth a fact. Most of a shopper's are only part of the request."""
        words, topic = {token.word for token in sentence.tokens}, sentence.topic
        personal = not words.isdisjoint(FIRST_PERSON - {"me"})
        if not words.isdisjoint(_WISHING):
            return False
        if self.leaning(sentence.text) != Leaning():
            return personal or not words.isdisjoint(("is", "are", "'s"))  # "Asus is fine now"
        if topic.label in ("name", "nickname"):
            return personal or "me" in words or topic.sure > 0.9
        plain = topic.label not in ("none", "same", "anything") and min(topic.sure, sentence.act.sure) > SURE
        alone = self.reader.read(sentence.text, ShopState())
        if alone.cues & {"drop", "dropped"} or not words.isdisjoint(_INDIFFERENT):
            return False
        asks = (
            bool(alone.said)
            and sentence.feeling.label == "none"
            and ("story" not in alone.cues or "number" in alone.cues)
        )
        if personal:
            return not asks and (plain or sentence.feeling.label != "none")
        return plain and sentence.about.label == "other" and not alone.acted

    @cached_method(2000)
    def leaning(self, text: str) -> Leaning:
        # A quick look at the words spares most facts a reading.
        sold = any(self._is_sold(t.word) and not self.vocabulary.columns_for(t.word) for t in tokenize(text))
        sentence = read_whole(text, self.embedder) if sold else None
        if sentence is None:
            return Leaning()
        words = {token.word for token in sentence.tokens}
        if "wrong" in words or {"changed", "mind"} <= words:
            return Leaning(frees=frozenset(terms(text)))
        if words & _FOR_NOW or sentence.standing.label == "once":
            return Leaning()
        avoids = sentence.feeling.label == "dislikes" or bool(words & _NEVER)
        denied = bool(words & {"dont", "longer"} and words & {"hate", "dislike", "mind", "avoid"})
        if denied or sentence.standing.label == "ended" or not (avoids or words & _ALWAYS):
            changed = denied or sentence.feeling.label != "none" or sentence.standing.label in ("changed", "ended")
            return Leaning(frees=frozenset(terms(text) * changed))
        if not all(self._is_sold(t.word) or is_common(t.word) or t.tag == "number" for t in scan(sentence.value)):
            return Leaning()  # "I hate blue cheese" says nothing of blue tents
        return self._conditions(sentence, avoids)

    def _is_sold(self, word: str) -> bool:
        forms = {word, singular(word), f"{word}s"}
        known = (self.vocabulary.catalog.vocabulary, self.vocabulary.nouns, self.vocabulary.brands)
        return not is_common(word) and any(form in words for form in forms for words in known)

    def _conditions(self, sentence: Sentence, avoids: bool) -> Leaning:
        for text in (sentence.text, f"{'not' if avoids else 'with'} {sentence.value}"):
            search = self.reader.read(text, ShopState()).state.search
            if found := [c for c in search.conditions if c.field != CATEGORY and not (avoids and c.op == "in")]:
                return Leaning(tuple(found), search.kinds)
        return Leaning()

    def among(self, facts: Sequence[Fact]) -> list[Preference]:
        found: list[Preference] = []
        for fact in sorted(filter(self.matters, facts), key=lambda fact: fact.id):
            leaning = self.leaning(fact.text)
            found = [kept for old in found for kept in _outlasting(old, leaning)]
            found += [Preference(condition, leaning.kinds, fact) for condition in leaning.conditions]
        return found

    def disliked(self, question: str, preferences: Sequence[Preference]) -> list[Fact]:
        """The facts that answer "which brand do I dislike?". Only the catalogue knows that a word is a brand."""
        words = {singular(token.word) for token in scan(question)}
        if words.isdisjoint(_DISLIKING):
            return []
        keys = {key for word in words for key in self.vocabulary.columns_for(word)}
        brands = self.vocabulary.brands if "brand" in words else set()
        return [
            each.fact
            for each in preferences
            if each.condition.op == "not in"
            and (each.condition.field in keys or not brands.isdisjoint(map(fold, each.condition.words)))
        ]

    def applied_to(self, search: Search, preferences: Sequence[Preference]) -> tuple[Search, list[Preference]]:
        """The search with the preferences that bear on it and that it does not overrule, and which those are."""
        wants, applied = dict(search.wants), []
        for kind, own in search.wants.items():
            for preference in preferences:
                if self._bears_on(preference, kind) and not self._is_overruled(
                    preference.condition, own, search.waived
                ):
                    wants[kind] = tuple(dict.fromkeys((*wants[kind], preference.condition)))
                    applied.append(preference)
        return replace(search, wants=wants), applied

    def _bears_on(self, preference: Preference, kind: str) -> bool:
        """“I only buy Sony” says nothing about tents, and “I never buy Asus” need not be said of them."""
        of_kind = self.vocabulary.of_kind(kind)
        if any(preference.kinds) and (of_kind & ~self.vocabulary.of_kinds(preference.kinds)).any():
            return False
        passes = passing(self.vocabulary, preference.condition)[of_kind]
        return not passes.all() if preference.condition.op == "not in" else bool(passes.any())

    def _is_overruled(self, lasting: Condition, own: Sequence[Condition], waived: Sequence[str]) -> bool:
        if {"", lasting.field, *lasting.words} & set(waived):
            return True
        passes = passing(self.vocabulary, lasting)
        for condition in own:
            if condition.field == lasting.field and condition != lasting:
                replaces = lasting.field != TEXT and "not in" not in (lasting.op, condition.op)
                if replaces or not (passes & passing(self.vocabulary, condition)).any():
                    return True
        return False


def _outlasting(old: Preference, newer: Leaning) -> list[Preference]:
    """What is left of a preference once a newer fact has had its say."""
    condition = old.condition
    named = {word for new in newer.conditions for word in new.words}
    freed = {word for word in condition.words if condition.op == "not in" and set(terms(word)) <= newer.frees}
    return [replace(old, condition=rest) for rest in without_words((condition,), condition.field, named | freed)]
