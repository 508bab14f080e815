"""Plain words: a feature to filter by, a soft need to order by, or something that cannot be checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

import numpy as np

from memlens.shopping.language import lexicon
from memlens.shopping.language.moods import ENDS, ITEMS, is_prose, is_wish, moods, next_item
from memlens.shopping.language.tagging import SOFT_WORDS
from memlens.shopping.language.tokens import EDGE, Tagged, at, joined, singular
from memlens.shopping.language.vocabulary import Vocabulary
from memory.language import STOP_WORDS

LONGEST_RUN = 6  # words; more than that in a row is prose, and not the name of a feature
_USES = ("travel", "office", "business", "school", "college", "fitness", "music", "gym", "productivity")
_PERSONS = ("i", "me", "my", "we", "us", "our", "you", "he", "she", "him", "her")
_HAVING = ("with", "has", "without")
_NAMED = {word for group in (*lexicon.SAME, *lexicon.RIVALS) for word in group}


def is_adjective(word: str) -> bool:
    endings = ("less", "proof", "ical", "ic", "able", "ible", "ed", "ive", "ant", "ous", "wide", "lit", "cancelling")
    return (word.endswith(endings) and len(word.rpartition(" ")[2]) > 4) or any(
        word in family for family in lexicon.FAMILIES
    )


def is_named(word: str, vocabulary: Vocabulary) -> bool:
    """A feature that one has or lacks: "good" before it makes no matter of degree of it, and chat seldom has it."""
    return word in _NAMED or word in vocabulary.brands or vocabulary.spelled(word) != word or is_adjective(word)


@dataclass
class Features:
    vocabulary: Vocabulary
    kinds: tuple[str, ...]
    social: bool  # the message greets or thanks, so a stray word in it is chat

    def read(self, given: Sequence[Tagged]) -> list[Tagged]:
        """Each run of plain words becomes "feature", "need" and "unknown" tokens."""
        tokens = [self._settled(given, index) for index in range(len(given))]
        mood = moods(tokens)
        found: list[Tagged] = []
        for is_word, places in groupby(range(len(tokens)), lambda place: tokens[place].tag == "word"):
            run = list(places)
            if not is_word:
                found += [tokens[place] for place in run]
            elif len(run) > LONGEST_RUN:
                found.append(joined(tokens[run[0] : run[0] + LONGEST_RUN], "unknown"))
            else:
                found += self._run(tokens, run[0], run[-1] + 1, mood[run[0]])
        return found

    def held(self, phrase: str) -> bool:
        """Whether any product of the kinds in question has it."""
        return bool((self.vocabulary.having(phrase) & self.vocabulary.of_kinds(self.kinds)).any())

    def _settled(self, tokens: Sequence[Tagged], index: int) -> Tagged:
        """Settle a token that could be read two ways."""
        token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
        if token.tag == "value":
            return replace(token, tag="adjective") if token.adjective and self._is_degree(token, after) else token
        labels = {*after.keys, *at(tokens, next_item(tokens, index, -1)).keys}
        value = self.vocabulary.values.get(singular(token.word))
        if value and token.tag not in ("amount", "head") and (labels & set(value.keys) or _is_initial(token, before)):
            return replace(value, text=token.text, word=token.word)  # "size M", "condition new"
        if token.tag == "word" and self._is_verb(tokens, index):
            return replace(token, tag="filler")
        if token.tag == "adjective" and after.word in lexicon.COLOURS:
            return replace(token, tag="filler")  # "light blue"
        is_word = (
            token.tag == "goods"
            or (token.tag == "adjective" and before.tag == "word" and singular(token.word) in lexicon.TAILS)
            or (token.tag == "field" and self._field_is_feature(tokens, index))
            or (token.tag in ("filler", "change") and self._filler_is_feature(tokens, index))
        )
        return replace(token, tag="word") if is_word else token

    def _is_verb(self, tokens: Sequence[Tagged], index: int) -> bool:
        """In "that shoots 8K" and "I can't justify over 200", what matters is what follows the verb."""
        token, before = tokens[index], at(tokens, index - 1)
        cue = next_item(tokens, index, -1)
        speaker = any(at(tokens, cue - back).word.partition(" ")[0] in ("i", "we") for back in range(3))
        if speaker and at(tokens, cue).tag == "not":
            rest = takewhile(
                lambda later: later.tag not in (*ENDS, "comma", "and", "or"), tokens[index + 1 : index + 8]
            )
            item = next((later for later in rest if later.tag in ITEMS), EDGE)
            is_feature = self.vocabulary.knows(token.word) and token.word not in SOFT_WORDS
            return item is not EDGE and not is_feature and (item.tag == "amount" or not _has_use([token]))
        thing = at(tokens, index + 1 + (at(tokens, index + 1).word == "in"))
        follows = before.word == "that can" or (before.word in ("that", "which") and token.word.endswith("s"))
        return follows and thing.tag == "word" and not self.vocabulary.knows(f"{token.word} {thing.word}")

    def _is_degree(self, token: Tagged, after: Tagged) -> bool:
        """“Large” is a size to choose only where these kinds come in it, and not in “large screen”."""
        of_kind = self.vocabulary.of_kinds(self.kinds)
        pairs = zip(token.keys, token.values, strict=True)
        measures = after.tag == "field" and not set(after.keys) & set(token.keys)
        held = any((self.vocabulary.with_value(key, value) & of_kind).any() for key, value in pairs)
        return not held or (measures and any(map(self.vocabulary.is_number, after.keys)))

    def _field_is_feature(self, tokens: Sequence[Tagged], index: int) -> bool:
        """A column's name may also be part of a feature: "memory foam", "with an SSD"."""
        token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
        if {"price", "rating"} & set(token.keys) or before.tag in ("adjective", "any", "same", "value", "by", "sort"):
            return False
        if before.tag == "word" and is_adjective(before.word) and token.word.endswith("s"):  # "heated seats"
            return self.vocabulary.knows(f"{before.word} {token.word}")
        if after.tag == "word":
            return self.vocabulary.knows(f"{token.word} {after.word}")
        cue = at(tokens, next_item(tokens, index, -1))
        asked = cue.word in _HAVING or (cue.word == "and" and token.text.isupper()) or after.tag == "head"
        counted = token.word.endswith("s") and after.word == "are" and is_wish(_clause(tokens, index))
        return (
            (asked or counted)  # "drawers are a must"
            and before.word not in ("the", "that")
            and (self.held(token.word) or (token.text.isupper() and self.vocabulary.knows(token.word)))
        )

    def _filler_is_feature(self, tokens: Sequence[Tagged], index: int) -> bool:
        """So may an everyday word: "a down jacket", "a dining table", "with some stretch"."""
        token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
        if token.word in _NAMED:
            return (
                before.tag in ("edge", "not", "with", "comma", "and") or after.tag == "head"
            ) and self.vocabulary.knows(token.word)
        if token.word in STOP_WORDS or len(token.word) < 4 or " " in token.word:
            return False
        if after.tag == "head":
            named = self.vocabulary.catalog.named(f"{token.word} {after.word}").any()
            return bool(named) or (token.tag == "change" and self.held(token.word))
        place = index - 1
        while at(tokens, place).word in ("a", "an", "some", "little", "bit", "of"):
            place -= 1
        cue = at(tokens, place)
        return cue.word in _HAVING and after.tag in (*ENDS, "comma", "and") and self.held(token.word)

    def _run(self, tokens: list[Tagged], start: int, end: int, mood: str) -> Iterator[Tagged]:
        words = tokens[start:end]
        before, after = at(tokens, start - 1), at(tokens, end)
        modifies = after.tag == "head" or after.word in ("one", "ones")
        named = is_named(words[0].word, self.vocabulary)
        if mood in ("for", "story"):
            yield from (Tagged("", f"for {use}", "need") for use in self._uses(words, before, mood))
        elif before.word in ("in", "of", "near", "around") and self._is_a_town(words):
            yield joined(words, "unknown")
        elif before.tag == "amount" and all(singular(word.word) in lexicon.TAILS for word in words):
            return  # "a 24 MP sensor"
        elif before.tag == "adjective" and not modifies and mood in ("", "with") and not named:
            if before.word not in ("bad", "poor", "worse", "worst"):
                yield Tagged("", joined([before, *words], "").word, "need", role="graded")  # "good sound"
        else:
            # Firm words are plainly asked for. Others may be chat, and count only where they stand fairly alone.
            firm = (
                modifies or bool(mood) or after.tag == "field" or (before.word in ("a", "an", "be") and not self.social)
            )
            beside = {at(tokens, next_item(tokens, start, -1)).tag, at(tokens, next_item(tokens, end - 1)).tag}
            alone = len(words) < 4 and not beside & {"word", "story"}
            unknown: list[Tagged] = []
            for phrase in self._phrases(words, mood):
                meant = firm or (alone and not self._is_chat(tokens, start, phrase))
                token = self._judged(phrase, meant, modifies, bool(unknown))
                unknown += [token] if token.tag == "unknown" else []
                chats = self.social and not firm and not any(t.tag in ("head", "amount") for t in tokens)
                yield from [token] if token.tag == "feature" or (token.tag == "need" and not chats) else []
            if unknown and (firm or not self.social):
                rest = joined(unknown, "unknown")
                yield replace(rest, role="firm" if firm else "aside" if _is_aside(tokens, start, rest) else "")

    def _is_a_town(self, words: list[Tagged]) -> bool:
        """Among places, “in Bath” does not ask for the few that have Bath in their name."""
        word = words[0].word
        if len(words) > 1 or not self.vocabulary.columns_for("area") or not self.vocabulary.knows(word):
            return False
        return np.array_equal(self.vocabulary.having(word), self.vocabulary.catalog.named(word))

    def _is_chat(self, tokens: list[Tagged], start: int, phrase: Tagged) -> bool:
        """“The festival is next week”, “thanks, off to put the tea on”, “clear winner?”"""
        clause = _clause(tokens, start)
        if is_wish(clause) or any(token.tag == "want" for token in clause):
            return False
        told = any(t.tag in ("head", "amount") for t in tokens) and is_prose(clause[clause.index(tokens[start]) :])
        stray = is_prose(clause) or any(t.tag == "word" and not self.vocabulary.knows(t.word) for t in clause)
        return told or (self.social and at(tokens, start - 1).word == "the") or (stray and not self.held(phrase.word))

    def _uses(self, words: list[Tagged], before: Tagged, mood: str) -> list[str]:
        """What a product is wanted for. Of a story, and of "for my dad", only what could bear on a product."""
        if mood == "story":
            return [w.word for w in words if _has_use([w]) or (w.word.endswith("ing") and self.held(w.word))]
        if before.tag == "story" and not _has_use(words) and not any(self.held(word.word) for word in words):
            return []
        leads = before.tag == "adjective" or before.word in ("a", "an", "my", "the", "our")
        return [joined([before, *words] if leads else words, "").word]

    def _phrases(self, words: list[Tagged], mood: str) -> Iterator[Tagged]:
        """Join the words that only occur together ("heart rate"), and leave out tails ("RGB lighting")."""
        whole = joined(words, "word")
        if mood in ("not", "drop") and (self.vocabulary.knows(whole.word) or (mood == "drop" and _has_use(words))):
            words = [whole] if singular(words[-1].word) not in lexicon.TAILS else words
        phrase = words[0]
        for word in words[1:]:
            longer = joined([phrase, word], "word")
            if singular(word.word) in lexicon.TAILS:
                phrase = phrase if self.vocabulary.knows(phrase.word) else longer
            elif phrase.word in lexicon.LEADS or _is_version(word) or self._is_set(phrase, word):
                phrase = longer
            else:
                yield phrase
                phrase = word
        yield phrase

    def _is_set(self, first: Tagged, second: Tagged) -> bool:
        both = self.vocabulary.having(f"{first.word} {second.word}")
        if not both.any() or _has_use([first, second]) or (is_adjective(second.word) and is_adjective(first.word)):
            return False
        if is_adjective(first.word):  # "wireless charging", "adjustable DPI"
            return second.word.endswith("ing") or np.array_equal(both, self.vocabulary.having(first.word))
        return any(np.array_equal(both, self.vocabulary.having(token.word)) for token in (first, second))

    def _judged(self, phrase: Tagged, firm: bool, modifies: bool, follows_unknown: bool) -> Tagged:
        word, named = phrase.word, is_named(phrase.word, self.vocabulary)
        if singular(word) in SOFT_WORDS:
            is_use = word.endswith(("ing", "er", "ers", "ist", "ent", "ents", "phy")) or word in _USES
            return Tagged(phrase.text, f"for {word}" if is_use else word, "need")
        if not firm and (word in lexicon.LEADS or (word.endswith("ly") and not self.vocabulary.knows(word))):
            return replace(phrase, tag="filler")
        if not self.vocabulary.knows(word) and self.vocabulary.knows(singular(word)):
            word = singular(word)
        # In "solar charging" the known word is only the end of the unknown thing.
        if not self.vocabulary.knows(word) or (follows_unknown and not modifies and not named):
            return replace(phrase, tag="unknown")
        if not firm and not named:
            return Tagged(phrase.text, f"for {word}", "need" if self.held(word) else "filler")
        typed = phrase.text.lower() if "-" in phrase.text else word
        return replace(phrase, tag="feature", word=word, values=(self.vocabulary.spelled(typed),))


def _clause(tokens: Sequence[Tagged], index: int) -> list[Tagged]:
    def goes_on(token: Tagged) -> bool:
        return token.tag not in (*ENDS, "comma", "and")

    before = list(takewhile(goes_on, reversed(tokens[max(index - 12, 0) : index])))
    return [*reversed(before), *takewhile(goes_on, tokens[index : index + 12])]


def _is_aside(tokens: Sequence[Tagged], index: int, words: Tagged) -> bool:
    """Whether unknown words stand in a clause about people, which asks for nothing: "the dog chewed my last pair"."""
    clause = _clause(tokens, index)
    before = clause[: clause.index(tokens[index])]
    personal = any(word in _PERSONS for token in clause for word in token.word.split())
    describes = words.word in lexicon.COLOURS or (is_adjective(words.word) and not words.word.endswith("ed"))
    return personal and not describes and not any(token.tag == "want" for token in before)


def _has_use(words: Sequence[Tagged]) -> bool:
    return any(singular(word.word) in SOFT_WORDS for word in words)


def _is_version(token: Tagged) -> bool:
    """The "5.0" of "Bluetooth 5.0". "8K" is a feature by itself."""
    return token.word[0].isdigit() and len(token.word) < 5 and not token.word.endswith("k")


def _is_initial(token: Tagged, before: Tagged) -> bool:
    """A capital letter by itself, as in "one in M"."""
    return len(token.text) == 1 and token.text.isupper() and token.text not in "AI" and before.tag in ("with", "or")
