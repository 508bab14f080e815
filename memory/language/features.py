"""What the heads see of a sentence, of one token, and of the gap between two. After a change here, `make fit`."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from memory.language.english import MONTHS, NUMBERS, WEEKDAYS
from memory.language.people import KIN
from memory.language.tokens import Token
from memory.language.words import STOP_WORDS, stem

_CLASSES = (
    dict.fromkeys(KIN, "<kin>")
    | dict.fromkeys({*MONTHS, *(month[:3] for month in MONTHS)} - {"may"}, "<month>")
    | dict.fromkeys((*WEEKDAYS, *(day + "s" for day in WEEKDAYS)), "<weekday>")
    | dict.fromkeys(NUMBERS.keys() - {"one"}, "<number>")
    | {"u": "you", "ur": "your", "r": "are", "our": "my", "pls": "please", "plz": "please"}
    | dict.fromkeys(("favorite", "fav", "fave", "favorites", "favourites"), "favourite")
)
_GRAMMAR = {
    word: role
    for role, words in {
        "<I>": "i im ive id we weve",
        "<my>": "my our me us",
        "<you>": "you your u ur youre yourself",
        "<wh>": "what whats when whens where wheres who whos which why how hows",
        "<aux>": "am is are was were do does did can could will would should may has have",
        "<the>": "the a an this that some",
        "<they>": "he she they it his her their hes shes its",
        "<if>": "if imagine suppose pretend nearly almost maybe perhaps might",
    }.items()
    for word in words.split()
}
_LEADS = frozenset(("and", "but", "so", "also", "plus", "oh", "well", "btw", "fyi", "anyway", "because", "ok", ","))


def kind(token: Token) -> str:
    """A word, or its class where the class says more: any number, month or relation behaves like any other."""
    word = token.word
    if word.isalpha():
        return _CLASSES.get(word, word)
    if "@" in word[1:]:
        return "<email>"
    if any(map(str.isdecimal, word)):
        return "<number>" if word.isdecimal() and len(word) < 4 else "<figure>"
    return _CLASSES.get(word, word)


def shape(token: Token) -> str:
    """The grammar of a word without its content, so that what is learnt of one name holds for all."""
    word = kind(token)
    if word in STOP_WORDS or not word.isalpha():
        return word
    if token.text.istitle():
        return "<Name>"
    return next((f"<-{end}>" for end in ("ing", "ed", "ly", "s") if word.endswith(end)), "<word>")


def of_sentence(tokens: Sequence[Token]) -> list[str]:
    kinds = ["^", *map(kind, tokens), "$"]
    shapes = ["^", *map(shape, tokens), "$"]
    found = [f"{min(len(tokens), 12) // 2 * 2} words", " ".join(kinds[:3]), " ".join(shapes[:4]), *kinds[1:-1]]
    found += [f"{stem(token.word)}~" for token in tokens if token.word not in STOP_WORDS and token.word.isalpha()]
    found += [f"{token.word[:4]}-" for token in tokens if len(token.word) > 4]  # survives most typos
    found += [f"{a} {b}" for a, b in (*pairwise(kinds), *pairwise(shapes))]
    found += _opening(tokens[lead(tokens) :])
    found += ["<accents>" for token in tokens if not token.text.isascii() and token.text.isalpha()]
    return list(dict.fromkeys(found))


def lead(tokens: Sequence[Token]) -> int:
    """How many words, such as "oh and", come before a sentence really starts."""
    return next((at for at, token in enumerate(tokens) if token.word not in _LEADS), 0)


def _opening(tokens: Sequence[Token]) -> list[str]:
    """The order of the first words tells a question or a command from a statement, whatever it is about."""
    roles = [_GRAMMAR.get(token.word, "<other>") for token in tokens]
    found = [f"opens {' '.join(roles[:n])}" for n in (1, 2, 3)] + [f"opens with {kind(tokens[0])}"]
    return [*found, *(f"has {role}" for role in roles[1:]), f"{'with' if '<I>' in roles else 'no'} I"]


def content_run(tokens: Sequence[Token]) -> list[Token]:
    return list(takewhile(lambda token: token.is_word and token.word not in STOP_WORDS, tokens))


def of_phrase(tokens: Sequence[Token]) -> list[str]:
    return list(dict.fromkeys((f"first {stem(kind(tokens[0]))}", *(stem(kind(token)) for token in tokens))))


def of_tokens(tokens: Sequence[Token], asks: bool) -> list[list[str]]:
    kinds = ["^", "^", *map(kind, tokens), "$", "$"]
    shapes = ["^", "^", *map(shape, tokens), "$", "$"]
    found = []
    before = "^"  # the last word of grammar, which governs the words after it
    for at in range(2, len(tokens) + 2):
        k, s = kinds[at - 2 : at + 3], shapes[at - 2 : at + 3]
        found.append(
            [
                *(f"w{place} {word}" for place, word in enumerate(k)),
                *(f"s{place} {word}" for place, word in enumerate(s)),
                f"before {k[0]} {k[1]}",
                f"after {k[3]} {k[4]}",
                f"left {k[1]} {s[2]}",
                f"right {s[2]} {k[3]}",
                f"amid {s[1]} {s[2]} {s[3]}",
                f"under {before} {s[2]} {asks}",
                f"asks {asks} {s[2]}",
                f"asks {asks} of {k[2]}",
            ]
        )
        before = k[2] if k[2] in STOP_WORDS else before
    return found


def of_gap(tokens: Sequence[Token], start: int, at: int) -> list[str]:
    """The gap before the token `at`, in a clause that began at `start`."""
    left = ["^", "^", *map(kind, tokens[max(start, at - 3) : at])][-3:]
    coming = tokens[at : at + 6]
    right, shapes = [*map(kind, coming), "$", "$"], [*map(shape, coming), "$", "$"]
    mark = left[-1] if left[-1] in (".", "?", "!", ",", ";", ":", "-") else "none"
    ahead = next((n for n, word in enumerate(right) if word in (".", "?", "!", ",", "$")), 6)
    return [
        f"mark {mark}",
        *(f"left {' '.join(left[-n:])}" for n in (1, 2, 3)),
        *(f"{mark} right {' '.join(right[:n])}" for n in (1, 2, 3)),
        *(f"right {' '.join(right[:n])}" for n in (1, 2, 3)),
        *(f"{mark} shapes {' '.join(shapes[:n])}" for n in (1, 2, 3)),
        *(f"{mark} {right[0]} soon {word}" for word in dict.fromkeys(right[1:ahead])),
        f"across {left[-1]} {right[0]}",
        f"began {kind(tokens[start])} {mark}",
        f"{mark} {shapes[0]} behind {min(at - start, 5)}",
        f"{mark} {shapes[0]} ahead {ahead}",
    ]
