"""The recipes for the heads of `memory.language.read`, and for any further head in `heads/`."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from memory.language import KIN, MiniLM, Sentence, features, tokenize
from memory.language.reading import ASKING, as_sentence, may_cut
from training import lines
from training.fitting import Recipe, Row
from training.lines import Example

_JOINERS = (
    ". ",
    ". ",
    ". ",
    "! ",
    "! ",
    ", ",
    ", ",
    " and ",
    " and ",
    ", and ",
    " but ",
    ", but ",
    " so ",
    " ",
    "... ",
)
_GOING_ON = (" and ", " and ", ", and ", ", ", ", ", ". ", ", especially ", ", mostly ", " and also ")
_REMARKS = (" best {} ever", " my favorite {}", " greatest {} of all time", " love it", " such a good {}", " so good")
_IN_PASSING = (" with my ", " with my ", " in my ", " and my ", " for my ", " on my ", " because of my ", " near our ")


@cache
def sentence(text: str, model: MiniLM | None) -> Sentence:
    text = text.rstrip(".!, ") or text
    return as_sentence(text, tokenize(text), model)


@cache
def examples() -> list[Example]:
    written = [*lines.of_topics(), *lines.of_acts()]
    written += [other for example in written for other in (*lines.of_others(example), *lines.reframed(example))]
    questions = [each for each in written if each.act == "recalls" and each.topic != "same"]
    written += [
        longer
        for each in questions[::4]
        if each.text.lower().startswith(("wh", "how"))
        for longer in lines.framed(each)
    ]
    return [*written, *map(lines.retyped, written)]


def labelled(label: str, model: MiniLM | None) -> list[Row]:
    chosen = dict.fromkeys((each.text, getattr(each, label)) for each in examples() if getattr(each, label))
    read = ((sentence(text, model), name) for text, name in chosen)
    return [Row(each.features, each.act_numbers if label == "act" else each.vector, name) for each, name in read]


def roles(model: MiniLM | None) -> list[Row]:
    rows = []
    for example in {each.text: each for each in examples() if each.topic and each.about}.values():
        read = sentence(example.text, model)
        for at, seen in enumerate(features.of_tokens(read.tokens, example.act in ASKING)):
            vector = None if read.word_vectors is None else read.word_vectors[at]
            rows.append(Row(seen, vector, example.role_at(read.tokens[at].start)))
    return rows


def cuts(_: MiniLM | None) -> list[Row]:
    """Messages with their cuts marked, and every other example joined to a second one."""
    written = [line.split("|") for _, line in lines.sections(lines.FOLDER / "cuts.txt")]
    single = [each for each in examples() if each.act != "keyword"]
    joined, values = [], defaultdict[str, list[str]](list)
    for each in single:
        values[each.topic] += [text for text, role in each.pieces if role == "value"]
    for first in single:
        dice = random.Random(first.text)
        second = dice.choice(single).text
        joiner = " " if first.text.endswith("?") else dice.choice(_JOINERS)
        if "and" in joiner and second.lower().startswith("i ") and dice.random() < 0.4:
            second = second[2:]
        mark = joiner.rstrip("abdnostu ") if joiner.strip(".,! ") else joiner
        joined.append([first.text + mark, joiner.removeprefix(mark) + second])
        if (
            first.act == "tells"
            and (whom := next((text for text, role in first.pieces if role == "person"), "")) in KIN
        ):
            joined.append([first.text.replace(f"{whom} ", f"{whom}, {dice.choice(values['name'])}, ", 1)])
        if first.act == "tells" and first.feeling in ("likes", "favourite") and dice.random() < 0.3:
            remark = dice.choice(_REMARKS).format(first.topic)  # it means nothing without what it is a remark on
            joined.append(
                [dice.choice([first.text.rstrip(".!"), *values[first.topic][:1]]) + dice.choice(",,.") + remark]
            )
        if first.act == "withholds":
            joined += [[dice.choice(single).text + mark, first.text] for mark in ("", ",", ",", " -")]
        if first.act == "presents":
            joined.append([first.text + ":", second])
        if first.act == "tells" and first.pieces[-1][1] == "value" and dice.random() < 0.4:  # a list goes on
            longer = first.text + dice.choice(_GOING_ON) + dice.choice(values[first.topic])
            joined.append([longer + ".", second] if dice.random() < 0.5 else [longer])
    return [row for clauses in (*written * 4, *joined) for row in _gaps(clauses)]


def _gaps(clauses: Sequence[str]) -> Iterator[Row]:
    tokens = [token for clause in clauses for token in tokenize(clause)]
    starts = {len(tokenize(" ".join(clauses[:n]))) for n in range(len(clauses))}
    start = 0
    for at in range(1, len(tokens)):
        if may_cut(tokens, at):
            yield Row(features.of_gap(tokens, start, at), None, "cut" if at in starts else "none")
        start = at if at in starts else start


def owned(model: MiniLM | None) -> list[Row]:
    """Each thing of `owned.txt`, as the tail of several statements on other matters."""
    starts = [each.text for each in examples() if each.act == "tells" and " my " not in f" {each.text.lower()} "]
    rows = []
    for (label,), line in lines.sections(lines.FOLDER / "owned.txt"):
        for thing in line.split(", "):
            dice = random.Random(thing)
            for ending in ("", "", "", " today", " a lot"):
                read = sentence(dice.choice(starts).rstrip(".!") + dice.choice(_IN_PASSING) + thing + ending, model)
                rows += [Row(*phrase, label) for phrase in read.my_phrases()[-1:]]
    return rows


def further(file: Path, model: MiniLM | None) -> list[Row]:
    written = [Example(lines.plain(line), topic=" ".join(heading)) for heading, line in lines.sections(file)]
    return [_row(each.text, each.topic, model) for each in (*written, *map(lines.retyped, written))]


def _row(text: str, label: str, model: MiniLM | None) -> Row:
    read = sentence(text, model)
    return Row(read.features, read.vector, label)


def recipes() -> Iterator[Recipe]:
    yield Recipe("cut", cuts, least=3, meaning=False)
    for name in ("act", "about", "standing", "feeling"):
        yield Recipe(name, partial(labelled, name), stretch=4, least=3)
    yield Recipe("topic", partial(labelled, "topic"), trust=0.6, stretch=6, least=3)
    yield Recipe("owned", owned, trust=0.5)
    yield Recipe("role", roles, trust=0.3, least=4)
    for file in sorted(lines.FOLDER.glob("heads/*.txt")):
        yield Recipe(file.stem, partial(further, file))
