"""Say what each stretch of a message is, by the longest phrase that the grammar or the catalogue knows."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from memlens.shopping.catalog.units import unit_of
from memlens.shopping.language import lexicon
from memlens.shopping.language.grammar import ADJECTIVES, ARTICLES, BOUNDS, CUES, FILLER, Adjective
from memlens.shopping.language.sayings import without_sayings
from memlens.shopping.language.tokens import Tagged, at, joined, scan, singular
from memlens.shopping.language.vocabulary import Vocabulary, is_common, is_filler
from memory.language import STOP_WORDS, respell

LONGEST_PHRASE = 5  # words
MOST_GUESSES = 40  # of misspelled words in one message
SOFT_WORDS = {
    singular(word): [other for group in lexicon.SOFT if word in group for other in group]
    for row in lexicon.SOFT
    for word in row
}
_SET_PHRASES = {*SOFT_WORDS, *(singular(word) for group in lexicon.SAME for word in group)} - FILLER
_EVERYDAY = {*_SET_PHRASES, *(word for family in lexicon.FAMILIES for word in family), *lexicon.TAILS, *lexicon.LEADS}
_GRAMMAR_WORDS = {word for phrase in (*CUES, *BOUNDS, *ADJECTIVES) for word in phrase.split()}
_SHORT_WORDS = {*(word for word in BOUNDS if word.isalpha()), "the", "and", "for", "not", "any", "less", "more"}
_DRAWBACKS = {ADJECTIVES[word] for word in ("heavy", "expensive", "bad", "slow")}
_SOLID_GRAMMAR = {phrase.replace(" ", ""): phrase for phrase in (*CUES, *BOUNDS) if " " in phrase}  # "atleast"


class Tagger:
    def __init__(self, vocabulary: Vocabulary):
        self.vocabulary = vocabulary
        own = [word for key, noun in vocabulary.nouns.items() if noun.keys for word in key.split()]
        self._own_words = dict.fromkeys(own)
        self._asking_words = dict.fromkeys([*own, *sorted(_GRAMMAR_WORDS)])
        self._other_words = [word for word in vocabulary.catalog.vocabulary if word.isalpha()][:20_000]
        self._other_words += sorted(word for word in FILLER if len(word) > 7)

    def tag(self, message: str) -> tuple[Tagged, ...]:
        words = self._mended(self._with_abilities(without_sayings(scan(message))))
        tokens: list[Tagged] = []
        index = 0
        while index < len(words):
            length, token = self._phrase_at(words, index)
            mistyped = next((word.mistyped for word in words[index : index + length] if word.mistyped), "")
            tokens.append(replace(token, mistyped=mistyped) if mistyped else token)
            index += length
        return tuple(_graded(tokens))

    def _phrase_at(self, words: list[Tagged], start: int) -> tuple[int, Tagged]:
        length, token = 1, words[start]
        for size in range(min(LONGEST_PHRASE, len(words) - start), 0, -1):
            if found := self._look_up(words[start : start + size], at(words, start - 1), at(words, start + size)):
                length, token = size, found
                break
        size, rows = self.vocabulary.product_at(words, start)
        name = words[start : start + size]
        stands_out = at(words, start - 1).word in ("a", "the") and not at(words, start + size).word[:1].isalnum()
        if (
            size >= length
            and (size > length or not token.keys)
            and (stands_out or not all(is_common(w.word) for w in name))
        ):
            return size, replace(joined(name, "product"), rows=rows)
        return length, token

    def _look_up(self, words: list[Tagged], before: Tagged, after: Tagged) -> Tagged | None:
        if len(words) == 1 and words[0].tag == "number":
            return None
        token = joined(words, "word")
        grammar = _grammar(token, after)
        key = singular(token.word)
        noun = self.vocabulary.nouns.get(key) or self._respaced(words, key) or self._unit_as_column(token.word, before)
        if noun and _is_noun(token, noun, grammar, before, after):
            adjective = grammar.adjective if grammar else None
            return replace(noun, text=token.text, word=token.word, adjective=adjective)
        if len(words) == 2 and words[0].word in lexicon.COMPASS and words[1].word in lexicon.REGIONS:
            whole = self.vocabulary.values.get(words[1].word)  # "south Indian" is Indian, and not in the south
            is_part = whole and whole.values[0].lower() == words[1].word
            return replace(whole, text=token.text, word=words[1].word) if whole and is_part else token
        is_use = before.word == "for" and (key in SOFT_WORDS or key in self.vocabulary.values)
        if grammar or is_use or key in _SET_PHRASES:
            return grammar or token
        return replace(token, tag="filler") if len(words) == 1 and _is_blank(token.word) else None

    def _respaced(self, words: list[Tagged], key: str) -> Tagged | None:
        """“Smart watch”, “cellphone”. Only a kind is made of everyday words: “lap top”, “key board”."""
        noun = self.vocabulary.solid.get(key.replace(" ", ""))
        common = [word.word for word in words if is_common(word.word)]
        is_kind = noun and noun.tag == "kind" and len(common) < len(words) and STOP_WORDS.isdisjoint(common)
        return noun if is_kind or not common else None

    def _unit_as_column(self, word: str, before: Tagged) -> Tagged | None:
        """“More megapixels”, “forget the watts”."""
        named = before.word in ADJECTIVES or before.word in ("many", "the", "any", "about")
        keys = self.vocabulary.measuring(unit_of(word)) if named and not is_common(word) else ()
        return Tagged("", "", "field", keys=keys) if keys else None

    def _with_abilities(self, words: list[Tagged]) -> list[Tagged]:
        """“That can be washed” and “I can dim” ask for what the catalogue calls washable and dimmable."""
        found: list[Tagged] = []
        for token in words:
            lead = [word.word for word in found[-3:]]
            size = 3 if lead[1:] == ["can", "be"] else 2 if lead[-1:] == ["can"] else 0
            root = token.word.removesuffix("ed").removesuffix("e")
            is_verb = 0 < size <= len(found) and root.isalpha() and not is_common(token.word) and root != "afford"
            forms = (f"{root}able", f"{root}eable", f"{root}{root[-1]}able", f"{root}ible") if is_verb else ()
            form = next((form for form in forms if form in self._other_words), "")
            if form and found[-size].word in ("i", "you", "we", "that", "which", "it"):
                found[-size:] = scan(f"that is {form}")
            else:
                found.append(token)
        return found

    def _mended(self, words: list[Tagged]) -> list[Tagged]:
        """Split what was run together or hyphenated, and guess at what was misspelled."""
        mended: list[Tagged] = []
        guesses = 0
        for token in words:
            word = token.word
            if token.tag == "number" or self._is_known(word):
                mended.append(token)
            elif word in _SOLID_GRAMMAR or (word.startswith("non") and self.vocabulary.knows(word[3:])):
                mended += scan(_SOLID_GRAMMAR.get(word) or f"non {word[3:]}")
            elif " " in word and (word.startswith("non ") or all(map(self._is_known, word.split()))):
                mended += scan(word)
            elif (guesses := guesses + 1) <= MOST_GUESSES and (guess := self._guess(word)):
                mended.append(Tagged(guess, guess, mistyped=token.text))
            else:
                mended.append(token)
        return mended

    def _is_known(self, word: str) -> bool:
        key = singular(word)
        if key in self.vocabulary.nouns or key.replace(" ", "") in self.vocabulary.solid or key in _EVERYDAY:
            return True
        if (
            word in self._asking_words
            or key in _GRAMMAR_WORDS
            or word in ADJECTIVES
            or is_common(word)
            or unit_of(word)
        ):
            return True
        return not word.startswith("non ") and self.vocabulary.knows(word)

    def _guess(self, word: str) -> str:
        """The shop's own words are tried first. Only they and the bounds are few enough to guess short words by."""
        lists: list[tuple[Collection[str], bool]] = [
            (self._own_words, True),
            (_SHORT_WORDS, True),
            (_GRAMMAR_WORDS, False),
        ]
        for typed in dict.fromkeys((word, singular(word))):
            for known, short in lists + [(self._other_words, False)] * (len(word) > 5):
                guess = respell(typed, known, short=short)
                # One changed letter makes a cue of too many real words: "concert" is not "concern".
                changed = guess and len(guess) == len(typed) and sorted(guess) != sorted(typed)
                plain = len(typed) > 6 and (guess in BOUNDS or guess in ADJECTIVES)  # "cheepest", "maximun"
                if guess and not (changed and guess in _GRAMMAR_WORDS and not plain):
                    return guess
        return ""


def _is_blank(word: str) -> bool:
    return is_filler(word) or not word[0].isalnum() or (len(word) == 1 and word.isascii())


def _grammar(token: Tagged, after: Tagged) -> Tagged | None:
    if token.word in ADJECTIVES:
        return replace(token, tag="adjective", adjective=ADJECTIVES[token.word])
    if token.word in BOUNDS:
        # "over 100 and under 500" starts a second bound, where "500 and under" ends the first.
        if token.word.startswith(("and ", "or ")) and (
            after.tag == "number" or after.word in ("than", "expensive", "costly")
        ):
            return None
        if token.word in ("north of", "south of") and after.tag != "number":
            return None
        return replace(token, tag="bound", op=BOUNDS[token.word])
    return replace(token, tag=CUES[token.word]) if token.word in CUES else None


def _is_noun(token: Tagged, noun: Tagged, grammar: Tagged | None, before: Tagged, after: Tagged) -> bool:
    """“Cap”, “top” and “case” are things to buy only where a noun would stand."""
    if token.word in STOP_WORDS:
        return False
    if noun.tag == "value" or not (grammar or is_filler(token.word)):
        return True
    if noun.tag == "field":
        return not grammar
    ends = after.tag != "number" and (not after.word or is_common(after.word)) and after.word not in ("of", "at", "it")
    follows = before.word in ARTICLES or (not is_common(before.word) and before.tag != "number")
    return ends and (follows or (noun.tag == "kind" and token.word.endswith("s") and before.tag != "number"))


def _graded(tokens: Sequence[Tagged]) -> list[Tagged]:
    """Join "less expensive", "most compact" and "too heavy" into one adjective each."""
    graded: list[Tagged] = []
    for token in tokens:
        last, adjective = at(graded, len(graded) - 1), token.adjective
        if adjective and adjective.degree == "plain":
            grade = last.adjective
            negated = any(at(graded, len(graded) - back).tag == "not" for back in range(2, 6))
            if grade and last.word.split()[0] in ("more", "less", "most", "least"):
                adjective = Adjective(adjective.scale, adjective.up == grade.up, grade.degree)
            elif last.word == "too" and not negated:
                adjective = Adjective(adjective.scale, not adjective.up, "more")
            elif (
                last.word == "so"
                and not negated
                and adjective in _DRAWBACKS
                and at(graded, len(graded) - 2).word in ("is", "are", "just")
            ):  # "cast iron is so heavy"
                graded[-1], adjective = replace(last, word="too"), Adjective(adjective.scale, not adjective.up, "more")
            if adjective != token.adjective:
                token = replace(joined([graded.pop(), token], "adjective"), adjective=adjective)
        graded.append(token)
    return graded
