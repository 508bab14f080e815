"""Where a text gives a fact away. The same characters in another sense do not: "16 GB" is no age, "a bath" no town.

A fact's own clause is found wherever it is quoted. Its value is found by what kind of value it is: a code stands for
itself anywhere, a name wherever it is used as one, and a number or a plain word only where the fact is spoken of.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby
from typing import Literal

from memory.language import STOP_WORDS
from memory.phrases import Phrases, Span, Word, key, words_of
from memory.records import Fact


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PLAIN_WORDS = _set(re.sub("#.*", "", files("memory").joinpath("word_names.txt").read_text("utf-8"))) | STOP_WORDS
_ARTICLES = _set("a an some any")
_BE = _set("am m im are re youre")
_THIRD_PERSON = _set("is s was has")
_PERSONS = _set("i im me my mine we our you youre your yours user")
_OTHERS = _set("he she they it him her them his their its")
_ORDERS = _set("forge delet erase remov")  # an order to forget names its object, and is itself saved
_ALSO_CUES = {"age": "old year years yo", "home": "live lives living based", "address": "live lives living"}
# Parts of attributes. The first have names as values, however typed. The values of the second identify nobody.
_NAMING = re.compile("name|home|address|origin|employer|school|city|town")
_TASTES = re.compile("like|favo|love|hate|prefer|hobb|interest|language|national|skill|diet")
_CODE = re.compile(r"@|(?:\d\D?){5}(?<!000)(?!\d)|[^\W\d]\d.*\w|\d[^\W\d]+\d")
_CUE = 5  # letters: "allergic" and "allergy" are one cue

Kind = Literal["phrase", "clause", "code", "name", "number", "word"]


@dataclass(frozen=True)
class Trace:
    """One way in which a text may give a fact away."""

    kind: Kind
    fact: int = 0
    lead: int = 0  # of a clause: the words before its value, which may stay
    cues: frozenset[str] = frozenset()  # the fact's other words, and its attribute's
    whose: frozenset[str] = frozenset()  # the words for its subject
    rivals: frozenset[str] = frozenset()  # the subjects of other facts with this value
    before: str = ""  # the word before the value in the fact


class Mentions:
    """Finds some facts and phrases in texts, and passes over the statements of the facts that are kept."""

    def __init__(
        self, doomed: Sequence[Fact], kept: Sequence[Fact] = (), phrases: Collection[str] = (), *, values: bool = True
    ) -> None:
        traces = [(key(words_of(phrase)), Trace("phrase")) for phrase in phrases]
        clauses = {fact.text for fact in doomed}
        # Where one clause told two facts, only the other's value can be spared.
        sparing = ((fact.value if fact.text in clauses else fact.text, fact) for fact in kept)
        spared = [(key(words_of(text)), fact) for text, fact in sparing]
        self._spared = Phrases(spared)
        holders: dict[str, set[str]] = {}
        for words, fact in spared:
            for word in words:
                holders.setdefault(word, set()).add(fact.subject)
        shared = clauses & {fact.text for fact in kept}
        for fact in doomed:
            found = _traces(fact, holders, whole=fact.text not in shared)
            traces += [(words, trace) for words, trace in found if values or trace.kind == "clause"]
        self._traces = Phrases(traces)

    def find(self, text: str, near: str = "", about: Collection[int] = ()) -> list[tuple[Span, int]]:
        """Each stretch to blank, with its fact's id.

        `near` is what the text answers or stands under. `about` holds the facts that its writer had at hand.
        """
        if not self._traces.may_be_in(text) or not (matches := list(self._traces.find(words := words_of(text)))):
            return []
        spared = {place for start, end, _ in self._spared.find(words) for place in range(start, end)}
        around = key(words_of(near[:1000]))
        found = []
        for start, end, trace in matches:
            if trace.kind == "phrase" or _stands_for(trace, words, start, end, around, trace.fact in about):
                places = range(start + trace.lead, end)
                for spare, run in groupby(places, lambda place: place in spared and trace.kind != "phrase"):  # noqa: B023
                    if not spare and (these := list(run)):
                        found.append(((words[these[0]].start, words[these[-1]].end), trace.fact))
        return found


def _cues(words: Collection[str]) -> frozenset[str]:
    return frozenset(word[:_CUE] for word in words if word not in STOP_WORDS and len(word) > 1)


def _is_marked(word: Word) -> bool:
    """Whether it has a figure, or a capital that no sentence's start explains."""
    capital = word.typed[0].isupper() and not word.opens and word.folded not in STOP_WORDS
    return capital or any(map(str.isdigit, word.typed))


def _traces(fact: Fact, holders: dict[str, set[str]], *, whole: bool) -> Iterator[tuple[tuple[str, ...], Trace]]:
    clause, value = words_of(fact.text), words_of(fact.value)
    start, end = next(((s, e) for s, e, _ in Phrases([(key(value), None)]).find(clause)), (0, 0))
    # A tagger may have taken only a part of "12 Elm Street".
    while whole and 0 < start < end and clause[start].joined and _is_marked(clause[start - 1]):
        start -= 1
    while whole and 0 < end < len(clause) and clause[end].joined and _is_marked(clause[end]):
        end += 1
    if end:
        values = [clause[start:end], value]
    else:
        values = [value] if value else [list(run) for marked, run in groupby(clause, _is_marked) if marked]

    labels = key(words_of(f"{fact.attribute} {_ALSO_CUES.get(fact.attribute, '')}"))
    cues = _cues([*key(clause[:start]), *key(clause[end:]), *labels]) - _cues([w.folded for v in values for w in v])
    whose = _PERSONS if fact.subject == "user" else frozenset(key(words_of(fact.subject))) | _OTHERS
    if whole and len(clause) > max(end - start, 1):
        yield key(clause), Trace("clause", fact.id, start, cues)
    elif not value:
        values.append(clause)

    for words in (part for each in values for part in _parts(each, fact)):
        said = key(words)
        others = set.intersection(*(holders.get(word, set()) for word in said))
        kind = _kind(words, fact)
        kind = "word" if others and kind == "name" else kind  # it may as well stand for what is kept
        rivals = frozenset(word for subject in others - {fact.subject} for word in key(words_of(subject)))
        trace = Trace(kind, fact.id, 0, cues, whose, rivals, clause[start - 1].folded if start else "")
        yield said, trace
        if kind == "word" and len(last := said[-1]) > 3:
            yield (*said[:-1], last[:-1] if last.endswith("s") else last + "s"), trace


def _kind(words: Sequence[Word], fact: Fact) -> Kind:
    text = "".join(word.gap + word.typed for word in words).strip()
    letters = [letter for letter in text if letter.isalpha()]
    if _CODE.search(text) or (letters and not any(letter.islower() or letter.isupper() for letter in letters)):
        return "code"
    if not letters:
        return "number"
    capitals = any(word.typed[0].isupper() for word in words) and not fact.text.startswith(text)
    return "name" if _NAMING.search(fact.attribute) or (capitals and not _TASTES.search(fact.attribute)) else "word"


def _parts(value: Sequence[Word], fact: Fact) -> Iterator[Sequence[Word]]:
    """A value, and what may be repeated of it alone: a street without its number, a first name, one of a list."""
    if not value:
        return
    yield value
    if len(value) == 1 or "@" in key(value):
        return
    runs: list[list[Word]] = [[]]
    for word in value:
        telling = word.folded not in STOP_WORDS and word.typed[0].isalpha()
        if not telling or not word.joined or "name" in fact.attribute:
            runs.append([])
        runs[-1] += [word] * telling
    yield from (run for run in runs if 0 < len(run) < len(value) and sum(len(word.typed) for word in run) > 2)


def _stands_for(trace: Trace, words: Sequence[Word], start: int, end: int, near: Sequence[str], at_hand: bool) -> bool:
    """Whether these words, which read like a trace, mean what it does."""
    first, last = words[start], words[end - 1]
    before = words[start - 1] if start and first.joined else None
    after = words[end] if end < len(words) and words[end].joined else None
    if after and after.start == last.end and after.typed in "+#":  # C is not C++
        return False
    if trace.kind == "code":
        return True
    if trace.kind in ("clause", "number") and last.typed[0].isdigit() and _measures(trace, first, before, after):
        return False
    if trace.kind == "clause":
        return True
    if trace.kind == "name" and (end - start > 1 or not any(map(_is_title, (before, after)))):
        return end - start > 1 or _is_used_as_name(trace, first, before, after)
    return _is_spoken_of(trace, words, start, end, near, at_hand)


def _is_title(word: Word | None) -> bool:
    """Beside one, a name is part of another: New York, Paris Hilton."""
    return bool(word and word.typed.istitle() and (_is_marked(word) or word.folded == "new"))


def _measures(trace: Trace, first: Word, before: Word | None, after: Word | None) -> bool:
    """Whether a number has a unit, a currency or a model's name beside it that the fact's has not."""
    beside = [after] if after and after.folded not in STOP_WORDS else []
    if trace.kind == "number" and before and (_is_marked(before) or before.end == first.start):
        beside.append(before)
    return any(word.folded[:_CUE] not in trace.cues and word.folded != trace.before for word in beside)


def _is_used_as_name(trace: Trace, word: Word, before: Word | None, after: Word | None) -> bool:
    previous = before.folded if before else ""
    capital = word.typed[0].isupper()
    if capital and not word.opens:
        return True
    if word.folded not in _PLAIN_WORDS:
        return previous not in _ARTICLES
    if capital:
        return after is None or after.folded in _THIRD_PERSON
    return previous[:_CUE] in _ORDERS or (previous == trace.before and after is None)


def _is_spoken_of(
    trace: Trace, words: Sequence[Word], start: int, end: int, near: Sequence[str], at_hand: bool
) -> bool:
    """Whether the sentence round a value is about the fact's subject, and shares another word with the fact."""
    first, last = start, end
    while not words[first].opens and start - first < 20:
        first -= 1
    while last < len(words) and not words[last].opens and last - end < 20:
        last += 1
    lead = key(words[first:start])
    sentence = {*lead, *key(words[end:last])}
    if sentence & trace.rivals:
        return False
    if at_hand or _cues(lead) & _ORDERS:
        return True
    if trace.before in _BE and lead[-1:] and lead[-1] in _BE and trace.whose.intersection(lead[-2:]):
        return True
    if trace.kind == "number" and lead and (lead[-1] in _ARTICLES or lead[-1] in _THIRD_PERSON):
        return bool(_cues(lead) & trace.cues or (trace.whose - _PERSONS).intersection(lead))  # else it is another's
    said = sentence.union(near)
    return bool(said & trace.whose and _cues(said) & trace.cues)
