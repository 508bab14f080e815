"""The example files. `README.md` beside this describes their format."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

FOLDER = Path(__file__).parent

_PREFIXES = {  # act and standing
    "": ("tells", "holds"),
    "+": ("tells", "changed"),
    "~": ("tells", "once"),
    "-": ("tells", "ended"),
    "?": ("recalls", "holds"),
    "?~": ("recalls", "once"),
    "!": ("forgets", ""),
    ">": ("chat", ""),
}
_ROLES = {"{": "value", "<": "person", "(": "thing"}
_MARKED = re.compile(r"(\{[^{}]*\}|<[^<>]*>|\([^()]*\))")
_FEELINGS = ("likes", "favourite", "dislikes")
_HOLDINGS = ("single", "keyed", "swapped")
_OPENINGS = "and, but, so, oh, well, also, btw, ok, yeah, lol, anyway, hey, no, i see, not really, haha, wow, yes, nope"
_FOR_GOOD = (" from your memory", " from memory", " from your notes", " completely", " for good", " please")
_LONG_AGO = "Years ago, back then, When I was young, In 1996, As a child, Long ago, that summer, after college"
_ENDINGS = "lol, btw, haha, too, by the way, though, you know, :), as well, tho, what about you, for sure"
_FRAMES = {
    "task": "please, can you, could you please, would you, will you, I need you to, I want you to, I'd like you to, "
    "I need to, i would like to, help me, can I, how do I, is it possible to, let's, go ahead and, are you able to",
    "asks": "tell me, can you tell me, please tell me, let me know, do you know, I want to know, i need to know, "
    "I would like to know, I wonder, I was wondering, find out, check, any idea, explain, i'm curious",
    "recalls": "tell me, can you tell me, remind me, do you know, do you recall, I wonder if you remember, "
    "I'd like to know",
}
_FEELING_WORDS = frozenset(("love", "like", "enjoy", "hate", "favourite", "favorite"))
_OWN_WORDS = frozenset(("i", "me", "my", "our", "am", "was", "myself", "mine"))
_OTHERS = ("parents", "kids", "neighbours", "friends", "grandparents", "sisters", "mum and dad", "in-laws", "cousins")


class ExampleError(Exception):
    pass


@dataclass(frozen=True)
class Example:
    """One line. A head learns only from the lines that have its label."""

    pieces: tuple[tuple[str, str], ...]  # its text in order, each piece with its role
    act: str = ""
    about: str = ""
    standing: str = ""
    topic: str = ""
    feeling: str = ""

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)

    def role_at(self, place: int) -> str:
        for text, role in self.pieces:
            if (place := place - len(text)) < 0:
                return role
        return "none"


def sections(file: Path) -> Iterator[tuple[list[str], str]]:
    """Each example line, with the words of the heading that it stands under."""
    heading: list[str] = []
    for number, line in enumerate(map(str.strip, file.read_text("utf-8-sig").splitlines()), 1):
        if line.startswith("[") and line.endswith("]"):
            heading = line[1:-1].split()
        elif line and not line.startswith("#"):
            if not heading:
                raise ExampleError(f"{file.name}, line {number}: put a [heading] above the first example.")
            yield heading, line


def plain(line: str) -> tuple[tuple[str, str], ...]:
    return ((line, "none"),)


def of_topics() -> Iterator[Example]:
    for file in sorted(FOLDER.glob("topics/*.txt")):
        for (topic, *flags), line in sections(file):
            if unknown := set(flags) - {*_FEELINGS, *_HOLDINGS}:
                raise ExampleError(
                    f"{file.name}: [{topic}] has the unknown flag {min(unknown)!r}. A topic is one word."
                )
            prefix, _, rest = line.partition(" ")
            prefix, line = (prefix, rest) if prefix in _PREFIXES else ("", line)
            parts = (part for part in _MARKED.split(line) if part)
            pieces = tuple((p[1:-1], _ROLES[p[0]]) if _MARKED.fullmatch(p) else (p, "none") for p in parts)
            if any(mark in text for text, _ in pieces for mark in "{}<>"):
                raise ExampleError(f"{file.name}: a mark is not closed, or is inside another, in {line!r}.")
            about = "" if prefix == ">" else "other" if any(role == "person" for _, role in pieces) else "user"
            feeling = next((flag for flag in flags if flag in _FEELINGS), "none")
            if feeling == "none" and _FEELING_WORDS.intersection(line.lower().split()):
                feeling = ""  # "I love my job" may well be a liking, though its heading does not say so
            act, standing = _PREFIXES[prefix]
            choices = [(text.split("|"), role) for text, role in pieces]
            for n in range(max(len(texts) for texts, _ in choices)):
                chosen = tuple((texts[n % len(texts)], role) for texts, role in choices)
                yield Example(chosen, act, about, standing, topic, feeling)


def of_acts() -> Iterator[Example]:
    for (act, *flags), line in sections(FOLDER / "acts.txt"):
        about, standing = "nobody" * ("nobody" in flags), "passing" * ("passing" in flags)
        yield Example(plain(line), act, about, standing, "none" * ("topicless" in flags))
        if "framed" in flags:
            yield from framed(Example(plain(line), act), 3)


def holdings() -> dict[str, str]:
    """How many values each topic holds."""
    found: dict[str, str] = {}
    for file in sorted(FOLDER.glob("topics/*.txt")):
        for (topic, *flags), _ in sections(file):
            found[topic] = next((flag for flag in flags if flag in _HOLDINGS), found.get(topic, "many"))
    return found


def of_others(example: Example) -> Iterator[Example]:
    """Now and then, the same said of other people: "my parents live in Hull" must not be taken for "we" do."""
    (opening, role), *rest = example.pieces
    pronoun, _, remainder = opening.partition(" ")
    words = set(example.text.lower().replace("'", " ").split()[1:])
    dice = random.Random(example.text)
    fits = example.act == "tells" and pronoun.lower() in ("i", "we") and role == "none" and not words & _OWN_WORDS
    if fits and example.about == "user" and example.topic not in ("request", "decision") and dice.random() < 0.25:
        whom = (
            (dice.choice(("my ", "my ", "our ", "our old ", "my best ", "the ")), "none"),
            (dice.choice(_OTHERS), "person"),
            (" " + remainder, "none"),
        )
        yield replace(example, pieces=(*whom, *rest), about="other")


def reframed(example: Example) -> Iterator[Example]:
    """Now and then, the same statement as news, as a memory, or as a supposition."""
    (opening, role), *rest = example.pieces
    dice, (first, second, *_) = random.Random(example.text + "again"), [*example.text.lower().split(), ""]
    if example.act != "tells" or first not in ("i", "i'm", "we", "my") or not example.topic:
        return

    def behind(leads: str) -> tuple[tuple[str, str], ...]:
        return (f"{dice.choice(leads.split(', '))} {opening.replace('My ', 'my ')}", role), *rest

    if first == "my" and example.standing == "holds" and dice.random() < 0.1:
        yield replace(example, pieces=behind("These days, Nowadays, As of today"), standing="changed")
    if example.standing == "changed" and second.endswith("ed") and dice.random() < 0.4:
        yield replace(example, pieces=behind(_LONG_AGO), standing="once")
    if dice.random() < 0.04:
        yield Example(behind("Imagine, pretend, Suppose, what if, If, let's say, I dreamt that"), "tells", "nobody")


def framed(example: Example, times: int = 1) -> Iterator[Example]:
    """The same command or question, behind "could you", "I wonder" and the like."""
    for frame in random.Random(example.text).sample(_FRAMES[example.act].split(", "), times):
        yield replace(example, pieces=((frame + " ", "none"), *example.pieces))


def retyped(example: Example) -> Example:
    """The same line as someone else might type it. The line seeds the choices, so a refit gives the same rows."""
    dice = random.Random(example.text)
    pieces = list(example.pieces)
    if example.text != example.text.lower():
        pieces = [(text.lower(), role) for text, role in pieces]
    else:
        pieces[0] = (pieces[0][0].capitalize(), pieces[0][1])
    if example.text.endswith("?"):
        pieces[-1] = (pieces[-1][0][:-1], pieces[-1][1])
    elif example.act in ("recalls", "asks"):
        pieces.append(("?", "none"))
    if example.act == "forgets" and "memory" not in example.text and dice.random() < 0.4:
        pieces.append((dice.choice(_FOR_GOOD), "none"))
    if example.act not in ("yes", "no", "keyword", "foreign"):
        if dice.random() < 0.4:
            pieces.insert(0, (dice.choice(_OPENINGS.split(", ")) + " ", "none"))
        elif dice.random() < 0.2 and example.act == "tells":
            pieces.append((" " + dice.choice(_ENDINGS.split(", ")), "none"))
    return replace(example, pieces=tuple(pieces))
