"""The research agent's four heads, fitted to `heads/research.txt` and `dialogues/`. `README.md` has their format."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby

from memlens.research import followups
from memlens.research.phrases import MISTYPED, NOUNS, Clause, Phrase, Wording, grouped, token_features
from memory.language import MiniLM, Sentence
from training.fitting import Recipe, Row
from training.lines import FOLDER, ExampleError, sections
from training.reading import sentence

NAMES = FOLDER / "dialogues" / "names.txt"
_ROLES = {"{": "thing", "(": "aspect", "<": "person", "[": "place", "|": "time", "_": "pad", "*": "pointer"}
_MARKED = re.compile(r"(\{.*?\}|\(.*?\)|<.*?>|\[.*?\]|\|.*?\||_.*?_|\*\w+)")
_LABELS = {"~": "same", "?": "compare", ">": "talk"}
_CONTEXTS = ("nothing", "search", "weather", "where")
_OPENINGS = "ok|Okay,|so|and|Thanks,|Great,|Alright,|hmm|Yes,|Well,|also|Oh|And|Cool,|Sure,|Now"
_FRAGMENTS = ("_What about_ @?", "_how about_ @", "_and_ @?", "_Try_ @.")


@dataclass(frozen=True)
class Line:
    pieces: tuple[tuple[str, str], ...]  # its text in order, each piece with its role
    label: str
    after: str  # what the talk was last about
    means: tuple[str, ...] = ()

    def clause(self, model: MiniLM | None) -> Clause:
        return grouped(*self.roles(model))

    def roles(self, model: MiniLM | None) -> tuple[Sentence, list[str]]:
        read = sentence("".join(text for text, _ in self.pieces), model)
        by_letter = [role for text, role in self.pieces for _ in text]
        return read, [by_letter[token.start] for token in read.tokens]


@cache
def _names() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for (kind,), line in sections(NAMES):
        found.setdefault("time" if kind == "day" else kind, []).extend(line.split(", "))
    return found


def _line(marked: str, label: str, after: str, dice: random.Random) -> Line:
    marked, _, means = marked.partition(" = ")
    pieces = []
    for part in filter(None, _MARKED.split(marked)):
        role = _ROLES[part[0]] if _MARKED.fullmatch(part) else "word"
        text = part if role == "word" else part[1:] if role == "pointer" else part[1:-1]
        article, text = re.split(
            r"(?<=^the )|(?<=^an )|(?<=^a )|^(?!the |an? )", text or dice.choice(_names()[role]), maxsplit=1
        )
        pieces += [(article, "word" if role in NOUNS else role), (text, role)]
    return Line(tuple(pieces), label, after, tuple(filter(None, means.split(", "))))


def _retyped(line: Line, dice: random.Random) -> Line:
    """As someone else might type it: in lower case with no question mark, and now and then after a courtesy."""
    pieces = [(text.lower().rstrip("?") if role == "word" else text.lower(), role) for text, role in line.pieces]
    if dice.random() < 0.25:
        pieces.insert(0, (dice.choice(_OPENINGS.split("|")) + " ", "pad"))
    elif dice.random() < 0.05 and line.label != "talk":
        pieces[-1] = (pieces[-1][0].rstrip("."), pieces[-1][1])
        pieces.append((" please", "pad"))
    return replace(line, pieces=tuple(pieces))


def _mistyped(line: Line, dice: random.Random) -> Line:
    """With a letter dropped, doubled or out of order in "weather" and its like."""

    def slip(found: re.Match[str]) -> str:
        word, at = found[0], dice.randrange(1, len(found[0]) - 1)
        return (
            word[:at]
            + dice.choice((word[at + 1], word[at] * 2 + word[at + 1], word[at + 1] + word[at]))
            + word[at + 2 :]
        )

    return replace(line, pieces=tuple((re.sub("|".join(MISTYPED), slip, text), role) for text, role in line.pieces))


def _mistagged(line: Line) -> Line:
    """The tagger takes some aspects for things, so the heads after it must see that too."""
    dice = random.Random(repr(line.pieces))
    pieces = [(text, "thing" if role == "aspect" and dice.random() < 0.12 else role) for text, role in line.pieces]
    return replace(line, pieces=tuple(pieces))


@cache
def requests() -> list[Line]:
    """Each line as written and retyped. One with empty marks is filled several times. The line seeds the choices."""
    found = []
    for (label, *after), marked in sections(FOLDER / "heads" / "research.txt"):
        dice = random.Random(marked)
        copies = 5 if re.search(r"\{\}|<>|\[\]|\|\|", marked) else 2
        lines = [_line(marked, label, dice.choice(after or _CONTEXTS), dice) for _ in range(copies)]
        found += [*lines[copies // 2 :], *(_retyped(line, dice) for line in lines[: copies // 2])]
        if label == "weather" and (slipped := _mistyped(lines[0], dice)) != lines[0]:
            found.append(slipped)
    return found


@cache
def dialogues() -> list[list[Line]]:
    found = []
    for file in sorted(set(NAMES.parent.glob("*.txt")) - {NAMES}):
        for heading, group in groupby(sections(file), lambda pair: pair[0]):
            dice = random.Random(" ".join(heading))
            talk = [
                _line(text[2:] if text[0] in _LABELS else text, _LABELS.get(text[0], "search"), "search", dice)
                for _, text in group
            ]
            talk[0] = replace(talk[0], after=dice.choice(_CONTEXTS))
            found += [talk, [_retyped(line, dice) for line in talk]]
    return found


def _lines() -> list[Line]:
    return [*requests(), *(line for talk in dialogues() for line in talk)]


def _bare_names() -> Iterator[Line]:
    """Every name where the wording gives no hint of its kind, so that the name itself must."""
    for role, marks in (("place", "[]"), ("thing", "{}"), ("person", "<>")):
        for name in _names()[role]:
            dice = random.Random(name)
            for fragment in dice.sample(_FRAGMENTS, 1 if role == "place" else 2):  # there are twice as many places
                line = _line(fragment.replace("@", name.join(marks)), "same", "weather", dice)
                yield _retyped(line, dice) if dice.random() < 0.25 else line


def phrase_rows(model: MiniLM | None) -> list[Row]:
    rows = []
    for line in {line.pieces: line for line in (*_lines(), *_bare_names())}.values():
        read, roles = line.roles(model)
        for at, features in enumerate(token_features(read.tokens)):
            rows.append(Row(features, None if read.word_vectors is None else read.word_vectors[at], roles[at]))
    return rows


def request_rows(model: MiniLM | None) -> list[Row]:
    clauses = ((line, line.clause(model)) for line in _lines())
    return [Row(clause.features(line.after), clause.sentence.vector, line.label) for line, clause in clauses]


@cache
def _played(model: MiniLM | None) -> tuple[list[Row], list[Row]]:
    """The rows for `antecedent` and for `gap`. Every third talk follows another, to teach a change of topic."""
    scored: list[Row] = []
    gaps: list[Row] = []
    before: list[Wording] = []
    for n, talk in enumerate(random.Random(0).sample(dialogues(), len(dialogues()))):
        first = talk[0].clause(model)
        if before:
            gaps.append(Row(followups.gap_features(first, before), first.sentence.vector, "none"))
        said = before[:4] if n % 3 == 0 else []
        start = len(said)
        for line in map(_mistagged, talk):
            said.append(_play(line, line.clause(model), said, scored, gaps))
        before = said[start:]
    for line in requests():  # a question that has a subject of its own leans on nothing
        if line.label == "search" and any(role in ("thing", "person", "place") for _, role in line.pieces):
            clause = line.clause(model)
            gaps.append(Row(followups.gap_features(clause, before), clause.sentence.vector, "none"))
    return scored, gaps


def _play(line: Line, clause: Clause, said: list[Wording], scored: list[Row], gaps: list[Row]) -> Wording:
    """Add one line's rows, and give its right rewrite."""
    if line.label != "search" or not said:
        return followups.swapped(clause.core, said[-1]) if line.label == "same" else clause.core
    picks: dict[int, Phrase] = {}

    def pick(slot: str, meant: str) -> Phrase:
        offered = list(followups.candidates(clause, said, slot, picks))
        fitting = [p for p, seen in offered if ("pair" in seen) == (meant == "both")]
        fitting = [p for p in fitting if meant == "both" or meant.lower() in p.word]
        if not fitting:
            raise ExampleError(f"Nothing before {clause.sentence.text!r} has the word {meant!r}.")
        right = min(fitting, key=lambda phrase: phrase.role == "aspect")
        scored.extend(Row(seen, None, "take" if phrase is right else "leave") for phrase, seen in offered)
        return right

    pointers = [at for at, phrase in enumerate(clause.core) if phrase.role == "pointer"]
    for at, meant in zip(pointers, line.means, strict=False):
        picks[at] = pick(followups.slot_of(clause.core[at]), meant)
    link, _, meant = "".join(line.means[len(pointers) :]).partition(" ")
    gaps.append(Row(followups.gap_features(clause, said), clause.sentence.vector, link or "none"))
    return followups.filled(clause.core, said, picks, link, pick(link, meant) if link else None)


def recipes() -> Iterator[Recipe]:
    yield Recipe("phrase", phrase_rows, trust=0.5, stretch=4, least=3)
    yield Recipe("research", request_rows, least=3, stretch=4)
    yield Recipe("antecedent", lambda model: _played(model)[0], trust=0.3, least=4)
    yield Recipe("gap", lambda model: _played(model)[1], trust=0.5, stretch=3, least=3)
