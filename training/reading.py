"""The recipes for the heads of `memory.language.read`, and for any further head in `heads/`."""

import random
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from memory.language import MiniLM, Sentence, features, tokenize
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


@cache
def sentence(text: str, model: MiniLM | None) -> Sentence:
    text = text.rstrip(".!, ") or text
    return as_sentence(text, tokenize(text), model)


@cache
def examples() -> list[Example]:
    written = [*lines.of_topics(), *lines.of_acts()]
    return [*written, *map(lines.retyped, written)]


def labelled(label: str, model: MiniLM | None) -> list[Row]:
    chosen = dict.fromkeys((each.text, getattr(each, label)) for each in examples() if getattr(each, label))
    return [_row(text, label, model) for text, label in chosen]


def roles(model: MiniLM | None) -> list[Row]:
    rows = []
    for example in {each.text: each for each in examples() if each.feeling and each.about}.values():
        read = sentence(example.text, model)
        for at, seen in enumerate(features.of_tokens(read.tokens, example.act in ASKING)):
            vector = None if read.word_vectors is None else read.word_vectors[at]
            rows.append(Row(seen, vector, example.role_at(read.tokens[at].start)))
    return rows


def cuts(_: MiniLM | None) -> list[Row]:
    """Messages with their cuts marked, and every other example joined to a second one."""
    written = [line.split("|") for _, line in lines.sections(lines.FOLDER / "cuts.txt")]
    single = [each for each in examples() if each.act != "keyword"]
    joined = []
    for first in single:
        dice = random.Random(first.text)
        second = dice.choice(single).text
        joiner = " " if first.text.endswith("?") else dice.choice(_JOINERS)
        if "and" in joiner and second.lower().startswith("i ") and dice.random() < 0.4:
            second = second[2:]
        mark = joiner.rstrip("abdnostu ") if joiner.strip(".,! ") else joiner
        joined.append([first.text + mark, joiner.removeprefix(mark) + second])
    return [row for clauses in (*written * 4, *joined) for row in _gaps(clauses)]


def _gaps(clauses: Sequence[str]) -> Iterator[Row]:
    tokens = [token for clause in clauses for token in tokenize(clause)]
    starts = {len(tokenize(" ".join(clauses[:n]))) for n in range(len(clauses))}
    start = 0
    for at in range(1, len(tokens)):
        if may_cut(tokens, at):
            yield Row(features.of_gap(tokens, start, at), None, "cut" if at in starts else "none")
        start = at if at in starts else start


def further(file: Path, model: MiniLM | None) -> list[Row]:
    written = [Example(lines.plain(line), topic=" ".join(heading)) for heading, line in lines.sections(file)]
    return [_row(each.text, each.topic, model) for each in (*written, *map(lines.retyped, written))]


def _row(text: str, label: str, model: MiniLM | None) -> Row:
    read = sentence(text, model)
    return Row(read.features, read.vector, label)


def recipes() -> Iterator[Recipe]:
    yield Recipe("cut", cuts, least=3, meaning=False)
    for name in ("act", "about", "standing", "feeling"):
        yield Recipe(name, partial(labelled, name), least=3)
    yield Recipe("topic", partial(labelled, "topic"), least=3)
    yield Recipe("role", roles, trust=0.3, least=4)
    for file in sorted(lines.FOLDER.glob("heads/*.txt")):
        yield Recipe(file.stem, partial(further, file))
