"""One reading of a message: it is cut into clauses, each is embedded once, and the heads say what each is."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from memory.language import features, forms
from memory.language.caches import cached
from memory.language.embedder import Embedder, MiniLM
from memory.language.features import kind
from memory.language.heads import Choice, head
from memory.language.people import KIN
from memory.language.tokens import Token, tokenize
from memory.language.words import STOP_WORDS

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOST_READ = 20_000  # characters; the rest is still a message, and recall can find it
SHORT = 300  # characters of a text whose reading is kept
MOST_SENTENCES = 60
MOST_TOKENS = 80  # in one clause
SMALL_TALK = ("hello", "thanks", "bye", "chat")
ASKING = ("recalls", "asks", "forgets")

_JOINS = frozenset(("and", "an", "but", "so", "though", "although", "because", "plus", "also", "not"))
_OPENERS = frozenset(("i", "im", "ive", "my", "we", "what", "whats", "where", "how", "do", "please", "you", "dont"))
_BINDS = frozenset(("where", "which", "as", "if", "when", "whether", "than", "while", "until", "unless"))
_FIRST_PERSON = frozenset(("i", "im", "ive", "me", "my", "mine", "myself", "we", "weve", "our"))
_MARKS = frozenset(".?!,;:-–—|")


@dataclass(frozen=True)
class Sentence:
    """A sentence, or one clause of it. Each head runs when it is first asked."""

    text: str
    start: int  # where it stands in the message
    end: int
    tokens: tuple[Token, ...] = field(repr=False)
    vector: NDArray[np.float32] | None = field(default=None, repr=False, compare=False)  # None by words alone
    word_vectors: NDArray[np.float32] | None = field(default=None, repr=False, compare=False)
    quoted: bool = False  # it is in quotation marks, or in a text that the user only passes on

    @cached_property
    def features(self) -> list[str]:
        return features.of_sentence(self.tokens)

    def choose(self, name: str, but: Collection[str] = ()) -> Choice:
        return head(name, self.vector is not None).choose(self.features, self.vector, but)

    @cached_property
    def act(self) -> Choice:
        """What it does. `training/acts.txt` describes the labels."""
        letters = [] if self.text.isascii() else [letter for letter in self.text if letter.isalpha()]
        if 2 * sum(letter >= "\u0370" for letter in letters) > len(letters):
            return _certain("foreign", "its script")
        asks = self.tokens[-1].word == "?"  # whatever else it does, a question states nothing
        return head("act", self.vector is not None).choose(self.features, self.act_numbers, but=["tells"] * asks)

    @property
    def act_numbers(self) -> NDArray[np.float32] | None:
        """Its vector mostly says what it is about. That of its first word says more of what it does."""
        import numpy as np

        if self.vector is None or self.word_vectors is None:
            return None
        return np.concatenate([self.vector * 0.6, self.word_vectors[features.lead(self.tokens)]])

    @property
    def personal(self) -> bool:
        """Whether it has an "I", a "my" or a "we"."""
        return any(token.word in _FIRST_PERSON for token in self.tokens)

    @property
    def own_words(self) -> str:
        """Its text, without the word that joined it to the clause before."""
        return self.text[self.tokens[features.lead(self.tokens)].start - self.start :]

    @cached_property
    def about(self) -> Choice:
        """The "user", some "other" person, or "nobody"."""
        return _certain("nobody", "it is quoted") if self.quoted else self.choose("about")

    @cached_property
    def standing(self) -> Choice:
        """Whether it "holds", has "changed", has "ended", held "once", or is "passing"."""
        return self.choose("standing")

    @cached_property
    def topic(self) -> Choice:
        choice = self.choose("topic")
        names_it = choice.label == "same" and self.act.label == "tells" and self.thing
        return self.choose("topic", but=["same"]) if names_it else choice

    @cached_property
    def feeling(self) -> Choice:
        """One of "likes", "favourite", "dislikes" and "none"."""
        return self.choose("feeling")

    @cached_property
    def owned(self) -> list[str]:
        """The topics that it touches in passing: "I sing in my Fiat" tells of a vehicle too."""
        choices = (head("owned", self.vector is not None).choose(*phrase) for phrase in self.my_phrases())
        return [choice.label for choice in choices if choice.label != "none" and choice.sure > 0.6]

    def my_phrases(self) -> list[tuple[list[str], NDArray[np.float32] | None]]:
        """The features and the vector of the words after each "my"."""
        found = []
        for at, token in enumerate(self.tokens, 1):
            if token.word in ("my", "our") and (run := features.content_run(self.tokens[at : at + 3])):
                vector = None if self.word_vectors is None else self.word_vectors[at : at + len(run)].mean(axis=0)
                found.append((features.of_phrase(run), vector))
        return found

    @cached_property
    def roles(self) -> list[dict[str, float]]:
        """For each token, the odds that it is part of the "value", the "person", the "thing", or "none"."""
        tagger, vectors = head("role", self.word_vectors is not None), self.word_vectors
        rows = features.of_tokens(self.tokens, self.act.label in ASKING)
        return [tagger.odds(row, None if vectors is None else vectors[at]) for at, row in enumerate(rows)]

    def span(self, role: str, least: float = 0.4) -> str:
        """The likeliest run of words in a role, as typed; empty if no word is likely enough."""
        odds = [each[role] for each in self.roles]
        first = last = max(range(len(odds)), key=lambda at: odds[at] * self.tokens[at].is_word)
        if odds[first] < least:
            return ""
        while first and max(odds[max(first - 2, 0) : first]) >= 0.4:  # it may step over one unlikely word
            first -= 1
        while last + 1 < len(odds) and max(odds[last + 1 : last + 3]) >= 0.4:
            last += 1
        while first and all(map(_is_name, self.tokens[first - 1 : first + 1])) and (first > 1 or role == "person"):
            first -= 1
        return self.text[self.tokens[first].start - self.start : self._end_of_name(last) - self.start]

    def _end_of_name(self, last: int) -> int:
        """A name is taken whole, and with its relation: "Alex Brandt", "wife, Maureen"."""
        end, kin = self.tokens[last], self.tokens[last].word in KIN
        for token in self.tokens[last + 1 :] if kin or end.text.istitle() else ():
            if _is_name(token):
                end = token
            elif not (token.word == "," and end.word in KIN):
                break
        return end.end

    @cached_property
    def value(self) -> str:
        return self.span("value")

    @cached_property
    def thing(self) -> str:
        """Which thing of its topic is meant: "locker number", "dog"."""
        return self.span("thing")

    @cached_property
    def person(self) -> str:
        """The words for whom it is about, if that is not the user."""
        return self.span("person", least=0) if self.about.label == "other" else ""


@dataclass(frozen=True)
class Reading:
    text: str
    sentences: tuple[Sentence, ...] = ()
    note: Sentence | None = None  # what follows "remember that"; it is among the sentences too
    embedder: MiniLM | None = field(default=None, repr=False, compare=False)  # None when read by words alone

    def doing(self, *acts: str) -> list[Sentence]:
        """The user's own sentences that do one of these things."""
        return [s for s in self.sentences if s.act.label in acts and not s.quoted and s is not self.note]

    @property
    def small_talk(self) -> str | None:
        """The kind of small talk, if the message holds nothing else."""
        acts = [sentence.act.label for sentence in self.doing(*SMALL_TALK, "yes", "no")]
        if not acts or len(acts) < len(self.sentences):
            return None
        return next((act for act in ("bye", "thanks", "hello") if act in acts), "chat")

    @property
    def foreign(self) -> bool:
        """Whether most of it is surely in another language."""
        other = (s for s in self.doing("foreign") if s.act.sure > 0.6)
        return 2 * sum(len(s.text) for s in other) > sum(len(s.text) for s in self.sentences)


def read(text: str, embedder: Embedder | None = None) -> Reading:
    """Read a message. The heads know MiniLM's vectors only: with another embedder, or none ready, words decide."""
    return (_read_again if len(text) <= SHORT else _read)(text, _usable(embedder))


@cached(1000)
def _read_again(text: str, model: MiniLM | None) -> Reading:
    """The same facts and messages come back in prompt after prompt."""
    return _read(text, model)


def _read(text: str, model: MiniLM | None) -> Reading:
    start = text[:MOST_READ]
    tokens, quotations, noted = tokenize(start), forms.quotations(start), forms.note_in(start)
    sentences: list[Sentence] = []
    passed_on = False
    for clause in clauses([token for token in tokens if not noted or token.end <= noted[0]]):
        quoted = passed_on or any(
            first <= clause[-1].start < last for first, last in quotations if first <= clause[0].end
        )
        sentences.append(as_sentence(text, clause, model, quoted))
        passed_on = passed_on or sentences[-1].act.chance("presents") > 0.35
        if len(sentences) == MOST_SENTENCES:
            break
    words = _trimmed([token for token in tokens if noted[0] <= token.start < noted[1]]) if noted else []
    if not words or passed_on:
        return Reading(text, tuple(sentences), None, model)
    note = as_sentence(text, words, model)
    return Reading(text, (*sentences[:-1], note), note, model)  # the last one was only "remember that"


def read_whole(text: str, embedder: Embedder | None = None) -> Sentence | None:
    """A fact's text, read as the one clause that it is. None if it has no words."""
    return _read_whole(text[:SHORT], _usable(embedder))


@cached(2000)
def _read_whole(text: str, model: MiniLM | None) -> Sentence | None:
    tokens = _trimmed(tokenize(text))
    return as_sentence(text, tokens, model) if tokens else None


def _usable(embedder: Embedder | None) -> MiniLM | None:
    return embedder if isinstance(embedder, MiniLM) and embedder.ready else None


def as_sentence(text: str, tokens: Sequence[Token], model: MiniLM | None = None, quoted: bool = False) -> Sentence:
    """These tokens of a text, read as one sentence."""
    start, end, kept = tokens[0].start, tokens[-1].end, tuple(tokens[:MOST_TOKENS])
    vector, word_vectors = model.in_context([token.text for token in kept]) if model else (None, None)
    return Sentence(text[start:end], start, end, kept, vector, word_vectors, quoted)


def may_cut(tokens: Sequence[Token], at: int) -> bool:
    """Whether a clause could begin at this token. The `cut` head says whether one does."""
    word, before = tokens[at].word, tokens[at - 1].word
    if (word, before) == ("which", ","):
        return False  # "olives, which I hate"
    opens = before in _MARKS or word in _JOINS or word in _OPENERS
    return opens and word not in _MARKS and before not in _JOINS and before not in _BINDS


def clauses(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = 0
    for at in range(1, len(tokens) + 1):
        ends = at == len(tokens) or tokens[at - 1].text == "\n"
        ends = ends or (tokens[at - 1].word, tokens[at].word) == (",", "not")  # a fact must not hold what it denies
        alone = at == start + 1 and tokens[start].word in ("i", "we")  # "We also have ..."
        if ends or (
            not alone and may_cut(tokens, at) and head("cut").odds(features.of_gap(tokens, start, at))["cut"] > 0.5
        ):
            if clause := _trimmed(tokens[start:at]):
                yield clause
            start = at


def _trimmed(tokens: Sequence[Token]) -> Sequence[Token]:
    """Without the marks around it, but for a question mark."""
    inside = [at for at, token in enumerate(tokens) if token.word not in _MARKS]
    if not inside:
        return []
    asks = inside[-1] + 1 < len(tokens) and tokens[inside[-1] + 1].word == "?"
    return tokens[inside[0] : inside[-1] + 1 + asks]


def _is_name(token: Token) -> bool:
    return token.text.istitle() and token.word not in STOP_WORDS and kind(token) == token.word


def _certain(label: str, because: str) -> Choice:
    return Choice(label, 1.0, {label: 1.0}, lambda: (because,))
