"""A clause as a row of phrases, and what it asks of the agent. Two heads say, from `training/followups.py`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise
from math import log
from typing import TYPE_CHECKING

from memory.language import (
    SMALL_TALK,
    STOP_WORDS,
    THANKS,
    Choice,
    Reading,
    Sentence,
    Token,
    cached,
    head,
    kind,
    read_whole,
    respell,
    terms,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SUBJECTS = ("thing", "person", "place")  # what a talk can be about
NOUNS = (*SUBJECTS, "aspect")  # an aspect belongs to some subject: "symptoms", "population"
POINTERS = frozenset(
    ("it", "its", "they", "them", "their", "theyre", "he", "him", "his", "she", "her", "there", "one", "ones")
) | {"this", "that", "these", "those"}
NARROWING = ("among", "without", "per")  # prepositions that the shared stop words lack
STAND_INS = ("thing", "company", "firm", "country", "city", "town", "place")  # "the company" is the subject itself
MISTYPED = ("weather", "forecast", "temperature", "humidity")  # the heads also see these through a slip
_OPENERS = frozenset(
    ("what", "whats", "who", "whos", "when", "where", "why", "how", "hows", "which", "is", "are", "was", "will")
) | {"do", "does", "did", "can", "could", "should", "tell", "please"}
MOST_CLAUSES, LONGEST = 8, 250  # of a long message, the last ones; characters in one that is joined again
SPLIT = 2.5  # the log-odds that it costs to see two phrases in words that stand side by side


@dataclass(frozen=True)
class Phrase:
    text: str
    role: str = "word"  # one of NOUNS, or "time", "pointer", "pad" (a courtesy), or "word" for any other token
    article: str = ""
    glued: bool = False  # no space stands before it
    carried: bool = False  # it was taken from an earlier request
    odds: dict[str, float] = field(default_factory=dict, repr=False, compare=False)  # of each role
    vector: NDArray[np.float32] | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        return f"{self.article} {self.text}".strip()

    @cached_property
    def word(self) -> str:
        return self.text.lower().replace("’", "'")

    @property
    def terms(self) -> frozenset[str]:
        return _terms(self.text)

    @property
    def named(self) -> bool:
        return self.role in ("person", "place") or self.text[1:] != self.word[1:] or self.text.istitle()

    @property
    def plural(self) -> bool:
        return " and " in self.word or (self.word.endswith("s") and not self.word.endswith(("ss", "us", "is", "ics")))

    def chance(self, *roles: str) -> float:
        return sum(self.odds.get(role, 0.0) for role in roles) if self.odds else float(self.role in roles)


Wording = tuple[Phrase, ...]


@cached(5000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def written(wording: Sequence[Phrase]) -> str:
    return "".join(" " * (not phrase.glued) + str(phrase) for phrase in wording).strip()


def having(wording: Sequence[Phrase], *roles: str) -> list[Phrase]:
    return [phrase for phrase in wording if phrase.role in roles]


def outline(wording: Sequence[Phrase]) -> list[str]:
    """The grammar without the content: "what are the <aspect> of <thing>"."""
    shown = (f"{p.article.lower()} <{p.role}>" if p.role in (*NOUNS, "time") else p.word for p in wording)
    return ["^", *(part for each in shown for part in each.split() if part != "?"), "$"]


@dataclass(frozen=True)
class Clause:
    sentence: Sentence
    phrases: Wording
    _wants: dict[str, Choice] = field(default_factory=dict, repr=False, compare=False)  # as far as it has been asked

    @cached_property
    def core(self) -> Wording:
        """Without the courtesies around it."""
        inside = [at for at, p in enumerate(self.phrases) if p.role != "pad" and any(map(str.isalnum, p.text))]
        return self.phrases[inside[0] : inside[-1] + 1] if inside else ()

    @property
    def asks(self) -> bool:
        """Whether it has the form of a question or a request."""
        opens = bool(self.core) and self.core[0].word in _OPENERS
        return opens or self.sentence.text.endswith("?") or self.sentence.act.label in ("asks", "task")

    def features(self, after: str) -> list[str]:
        """What the `research` head sees. The talk was last about the "weather", a "search", "where", or "nothing"."""
        shape = outline(self.core)
        roles = sorted({phrase.role for phrase in self.core} - {"word", "pad"})
        own = [f"is {' '.join(shape)}", f"opens {shape[1]}", f"holds {' '.join(roles)}", *(f"has {r}" for r in roles)]
        pairs = [f"{a}+{b}" for a, b in pairwise(shape)]
        own += [feature for token in self.sentence.tokens for feature in _resembles(token.word)]
        return list(dict.fromkeys([*self.sentence.features, *own, *pairs, *(f"{f} after {after}" for f in own)]))

    def wants(self, after: str) -> Choice:
        """`training/heads/research.txt` has the labels."""
        if after not in self._wants:
            vector, but = self.sentence.vector, [] if after in ("weather", "where") else ["onward"]
            self._wants[after] = head("research", vector is not None).choose(self.features(after), vector, but)
        return self._wants[after]


def token_features(tokens: Sequence[Token]) -> list[list[str]]:
    words = ["^", "^", *map(kind, tokens), "$", "$"]
    shapes = ["^", "^", *(_shape(token, at) for at, token in enumerate(tokens)), "$", "$"]
    cased = "<Name>" in shapes or tokens[0].text.istitle()
    rows, governor, content = [], "^", 0
    for at, token in enumerate(tokens):
        w, s = words[at : at + 5], shapes[at : at + 5]
        row = [*(f"w{n} {word}" for n, word in enumerate(w)), *(f"s{n} {shape}" for n, shape in enumerate(s))]
        row += [f"word {token.word}", f"ends {token.word[-3:]}", f"begins {token.word[:4]}", f"cased {cased} {s[2]}"]
        row += [f"before {w[0]} {w[1]}", f"after {w[3]} {w[4]}", f"left {w[1]} {s[2]}", f"right {s[2]} {w[3]}"]
        row += [f"pair {w[1]} {w[2]}", f"next {w[2]} {w[3]}", f"amid {s[1]} {s[2]} {s[3]}", f"near {' '.join(s)}"]
        row += [f"under {governor} {s[2]} {s[3]}", f"opens {words[2]} {s[2]} {min(content, 2)} {s[3] in '$?'}"]
        row += _resembles(token.word)
        if token.word in POINTERS:  # in "how did Oslo get its name?" and "is it safe to swim?" nothing is missing
            row += [f"pointer after {min(content, 3)}", *(f"pointer past {x}" for x in set(shapes[2 : at + 2]))]
            row += [f"{token.word} then {later}" for later in set(words[at + 3 :])]
        rows.append(row)
        governor, content = (w[2], content) if w[2] in STOP_WORDS else (governor, content + token.is_word)
    return rows


@cached(5000)
def _resembles(word: str) -> tuple[str, ...]:
    return ("a weather word", f"like {meant}") if (meant := respell(word, MISTYPED)) else ()


def _shape(token: Token, at: int) -> str:
    word = kind(token)
    if word in STOP_WORDS or not word.replace("-", "").isalpha():
        return word
    if token.text[0].isupper():
        return "<Name>" if at else "<First>"
    return next((f"<-{end}>" for end in ("ing", "ed", "ly", "est", "s") if word.endswith(end)), "<word>")


def familiar(token: Token) -> bool:
    """Whether the examples have this word."""
    return f"word {token.word}" in head("phrase").rows


def clauses_of(reading: Reading) -> list[Clause]:
    """The reading's clauses, joined again where a cut fell inside one request: "what do owls | and hawks eat?"."""
    joined: list[Sentence] = []
    start = 0
    for sentence in reading.sentences[-MOST_CLAUSES:]:
        if joined and not _parted(joined[-1], sentence, reading.text[start + len(joined[-1].text) : sentence.start]):
            joined[-1] = read_whole(reading.text[start : sentence.end], reading.embedder) or sentence
        else:
            joined.append(sentence)
            start = sentence.start
    return [tagged(sentence) for sentence in joined]


def _parted(first: Sentence, second: Sentence, between: str) -> bool:
    if first.tokens[-1].is_stop or between.strip(" ,") or len(first.text) + len(second.text) > LONGEST:
        return True
    before, after = tagged(first).phrases[-1], tagged(second).phrases[0]
    if before.role in SUBJECTS and (after.role == "place" or (after.named and after.terms and after.role != "pad")):
        return False
    if "," in between and {first.act.label, second.act.label} & {*SMALL_TALK, "yes", "no"}:
        return True
    opener = next((token.word for token in second.tokens if token.word not in ("and", "but", "so")), "")
    begins = opener in _OPENERS or ("," in between and tagged(second).wants("nothing").label in ("talk", "weather"))
    if tagged(first).wants("nothing").label == "afresh":
        return True
    return begins and len(first.tokens) > 2 and first.tokens[0].word != "if"


def tagged(sentence: Sentence) -> Clause:
    return _tagged(sentence, sentence.vector is not None)


@cached(1000)
def _tagged(sentence: Sentence, meaning: bool) -> Clause:
    tagger, vectors = head("phrase", meaning), sentence.word_vectors
    rows = token_features(sentence.tokens)
    odds = [tagger.odds(row, None if vectors is None else vectors[at]) for at, row in enumerate(rows)]
    for token, chances in zip(sentence.tokens, odds, strict=True):
        if token.word in NARROWING:
            chances.update(dict.fromkeys(chances, 0.0), word=1.0)
        chances["pointer"] *= token.word in POINTERS
        chances["pad"] *= familiar(token)  # a word never seen is not dropped from a query
    return grouped(sentence, _likeliest(odds), odds)


def _likeliest(odds: Sequence[dict[str, float]]) -> list[str]:
    """The best role for each token, given that neighbouring nouns are mostly one phrase."""
    paths: list[tuple[float, list[str]]] = [(0.0, ["word"])]
    for chances in odds:
        # Doubt over the kind of a noun is no doubt that it is one.
        boost = sum(chances[role] for role in NOUNS) / max(1e-9, *(chances[role] for role in NOUNS))
        longer = []
        for role, chance in chances.items():
            if chance > 0.001:
                score, path = max((s - SPLIT * (role != p[-1] and {role, p[-1]} <= {*NOUNS}), p) for s, p in paths)
                longer.append((score + log(chance * (boost if role in NOUNS else 1)), [*path, role]))
        paths = longer or [(score, [*path, "word"]) for score, path in paths]
    return max(paths)[1][1:]


def grouped(sentence: Sentence, roles: Sequence[str], odds: Sequence[dict[str, float]] = ()) -> Clause:
    """Neighbours in one role become one phrase, which takes in its article."""
    tokens, vectors = sentence.tokens, sentence.word_vectors
    roles = [
        role if token.is_word or token.word in ("'s", "&") else "word"
        for token, role in zip(tokens, roles, strict=True)
    ]
    roles = ["pad" if token.word in THANKS else role for token, role in zip(tokens, roles, strict=True)]
    if odds and roles[:2] == ["word", "aspect"] and not familiar(tokens[0]):  # keywords open with their subject
        roles[0] = "thing"
    for at in range(1, len(tokens)):  # "the tallest building" is one thing, and a capital marks a name
        if tokens[at - 1].word.endswith("est") and "thing" in roles[at - 1 : at + 1] and terms(tokens[at].text):
            roles[at - 1] = roles[at] = "thing"
        capital = tokens[at].text[0].isupper() and not (sentence.text.isupper() or tokens[at].word in STOP_WORDS)
        if capital and roles[at] == "word" and roles[at - 1] in SUBJECTS:
            roles[at] = roles[at - 1]
        elif (
            capital
            and roles[at] == "word"
            and not tokens[at - 1].is_stop
            and roles[at - 1] != "pad"
            and tokens[at - 1].text != ","
        ):
            roles[at] = "thing"
    phrases: list[Phrase] = []
    for role, group in groupby(range(len(tokens)), roles.__getitem__):
        run = list(group)
        for span in [[at] for at in run] if role in ("word", "pointer", "pad") else [run]:
            first, last = tokens[span[0]], tokens[span[-1]]
            takes = role in NOUNS and bool(phrases) and phrases[-1].word in ("the", "a", "an")
            article = phrases.pop().text if takes else ""
            glued = span[0] > 0 and tokens[span[0] - 1].end == first.start
            mean = {name: sum(odds[at][name] for at in span) / len(span) for name in odds[0]} if odds else {}
            vector = None if vectors is None or role not in NOUNS else vectors[span].mean(axis=0)
            text = sentence.text[first.start - sentence.start : last.end - sentence.start]
            phrases.append(
                Phrase(text, "aspect" if article and text in STAND_INS else role, article, glued, False, mean, vector)
            )
    return Clause(sentence, tuple(phrases))
