"""Which clauses are not about products at all. The shared heads say so, and the grammar only has a veto."""

from collections.abc import Sequence
from itertools import pairwise

from memlens.shopping.caching import cached_method
from memlens.shopping.language.features import is_named
from memlens.shopping.language.grammar import ORDINALS
from memlens.shopping.language.tagging import Tagger
from memlens.shopping.language.tokens import Tagged, at
from memory.language import SMALL_TALK, Embedder, Sentence, read, read_whole

SURE = 0.6  # of a head, before a clause is set aside on its word
PLAUSIBLE = 0.25  # where the grammar agrees
FIRST_PERSON = frozenset(("i", "im", "ive", "my", "mine", "we", "our", "me"))
_GOODS = frozenset(("kind", "goods", "value", "product"))
_REQUESTS = _GOODS | {"field", "reset", "unfilter", "sort", "compare", "habits"}
_STEERS = frozenset(("drop", "dropped", "everything", "next", "detail", "help", "count", "change", "same", "barred"))
_ADVICE = frozenset(("should", "may", "would", "will", "shall", "need", "suit", "suits", "best"))
_AWAY = frozenset(
    ["back", "away", "out", "off", "break", "brb", "afk", "bbl", "wait", "hold", "hang", "see", "give", "gimme"]
)
_BRIEF = frozenset(("sec", "secs", "seconds", "minute", "minutes", "mins", "hour", "moment"))
_TIMES = ("min", "h", "days", "weeks")
_BROWSING = frozenset(("any", "anything", "there", "options", "choices", "sell", "find", "show", "get"))
_WANTING = frozenset(("ask", "asked", "asking", "looking", "searching", "shopping", "request", "search", "filter"))


class Clauses:
    def __init__(self, tagger: Tagger, embedder: Embedder | None):
        self.tagger = tagger
        self.vocabulary = tagger.vocabulary
        self.embedder = embedder

    @cached_method(1000)
    def tag(self, message: str) -> tuple[Tagged, ...]:
        """The message's tokens. A clause that is set aside becomes one, tagged with what it does."""
        reading = read(message, self.embedder)
        if reading.foreign and self._is_strange(self.tagger.tag(message)):
            return (Tagged(message, "", "foreign"),)
        tokens: list[Tagged] = []
        done = 0
        for sentence in reading.sentences:
            comma = sentence.text.rfind(",") + 1  # "under 300, back in ten" may not have been cut
            tail = read_whole(sentence.text[comma:], self.embedder) if comma else None
            start, act = sentence.start, self._aside(sentence)
            if act == "chat" and not _stands_apart(message, sentence) and not self._is_a_pause(sentence):
                act = ""  # the "so" of "500 or so"
            if not act and tail and self._is_a_pause(tail):
                start, act = start + comma, "chat"
            if act:
                tokens += [*self.tagger.tag(message[done:start]), Tagged(message[start : sentence.end], "", act)]
                done = sentence.end
        return (*tokens, *self.tagger.tag(message[done:]))

    def _is_strange(self, tokens: Sequence[Tagged]) -> bool:
        """A slip, a product's name and the words of a Spanish shop are not English either, but can be read."""
        unknown = [token.text for token in tokens if token.tag == "word" and not self.vocabulary.knows(token.word)]
        return len(unknown) > 1 or not all(map(str.isascii, unknown))

    def _aside(self, sentence: Sentence) -> str:
        act, words = sentence.act, {token.word for token in sentence.tokens}
        if self._is_a_pause(sentence):
            return "chat"
        if act.chance(*SMALL_TALK) > SURE:
            kind = max(SMALL_TALK, key=act.chance)
            return "" if self._asks(self.tagger.tag(sentence.text), kind, act.chance(*SMALL_TALK)) else kind
        if act.sure < SURE or words.isdisjoint(FIRST_PERSON) or act.label not in ("recalls", "forgets", "tells"):
            return ""
        tokens = self.tagger.tag(sentence.text)
        tags = {token.tag for token in tokens}
        if act.label == "tells":
            named = sentence.topic.label in ("name", "nickname") and sentence.topic.sure > SURE
            return "introduces" if named and not tags & {*_REQUESTS, "want", "number", "with"} else ""
        if act.label == "forgets":  # "forget my budget" is about the request
            return "" if tags & {*_REQUESTS, "everything", "bound"} or words & _WANTING else "forgets"
        if not _is_personal(sentence, tokens):
            return ""
        if words & _WANTING or any(token.tag == "field" and "price" in token.keys for token in tokens):
            return "" if tags & _GOODS else "recaps"
        return "recalls"

    def _is_a_pause(self, sentence: Sentence) -> bool:
        """The heads take any length of time for chat. It is "back in 20 hours" that is, and not "20 hours"."""
        words = {token.word for token in sentence.tokens}
        if words.isdisjoint(_AWAY) or sentence.act.chance(*SMALL_TALK) < PLAUSIBLE:
            return False
        tokens = self.tagger.tag(sentence.text)
        timed = not words.isdisjoint(_BRIEF) or any(token.unit in _TIMES for token in tokens)
        counted = any(before.word == "in" and t.tag == "number" and not t.unit for before, t in pairwise(tokens))
        asks = any(
            (t.tag in _REQUESTS and t.word not in _AWAY) or t.op not in ("", "about") or t.currency for t in tokens
        )
        return (timed or counted) and not asks and not (words & {"give", "gimme"} and "hours" in words)

    def _asks(self, tokens: Sequence[Tagged], kind: str, sure: float) -> bool:
        """Whether seeming small talk has something that only a shopper would say: "that's steep", "scratch that"."""
        for index, token in enumerate(tokens):
            graded = token.adjective and (token.adjective.degree != "plain" or token.adjective.scale == "price")
            known = token.tag == "word" and self.vocabulary.knows(token.word)
            if (
                token.tag in _REQUESTS
                or (token.word in ORDINALS and at(tokens, index - 1).word == "the")
                or token.tag == "number"
                or (kind == "chat" and (graded or token.tag in _STEERS or token.word == "go back"))
                or (known and (sure < 0.9 or is_named(token.word, self.vocabulary)))
            ):
                return True
        return False


def _stands_apart(message: str, sentence: Sentence) -> bool:
    return not (
        message[: sentence.start].rstrip(" ")[-1:].isalnum() or message[sentence.end :].lstrip(" ")[:1].isalnum()
    )


def _is_personal(sentence: Sentence, tokens: Sequence[Tagged]) -> bool:
    """“What laptop do I have?” is about the user. “Which should I buy?” and “tell me about the second” are not."""
    words = [token.word for token in sentence.tokens]
    pairs, tags = set(pairwise(words)), {token.tag for token in tokens}
    of_self = not FIRST_PERSON.isdisjoint(set(words) - {"me"}) or bool(pairs & {("about", "me"), ("call", "me")})
    for_advice = not _ADVICE.isdisjoint(words) or bool(
        pairs & {("can", "i"), ("could", "i"), ("can", "we"), ("get", "there")}
    )
    for_goods = bool(tags & _GOODS) and ("back" in tags or not _BROWSING.isdisjoint(words))
    graded = any(token.adjective and token.adjective.degree != "plain" for token in tokens)
    points = any(first == "the" and second in ORDINALS for first, second in pairs)
    return of_self and not (for_advice or for_goods or graded or points or tags & {"number", "product", "next"})
