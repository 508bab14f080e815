"""Play labelled conversations through the built-in engine and count the turns that come out right.

A file holds one conversation a line; docs/benchmarks.md describes the labels.
"""

import argparse
import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from memlens.apps import make_app, open_store
from memlens.settings import Settings
from memlens.turn import take_turn
from memory.language import terms

SCENE = {"say", "new", "user", "app"}  # a turn with any other key is scored
STRAY_WORDS = 3


@dataclass(frozen=True)
class Result:
    conversation: str
    message: str
    wrong: list[str]


def holds(label: str, step: dict[str, Any], turn: dict[str, Any]) -> bool:
    wanted = step[label]
    trace = turn.get("trace") or []
    asked = " ".join(str(value) for call in trace for value in call["arguments"].values()).casefold()
    text = asked if label.startswith("asks") else turn["reply"].casefold()
    match label:
        case "has" | "asks":
            return all(phrase.casefold() in text for phrase in wanted)
        case "lacks" | "asks_not":
            return not any(phrase.casefold() in text for phrase in wanted)
        case "matches" if wanted is None or turn["matches"] is None:
            return bool(wanted == turn["matches"])
        case "matches":
            picked_well = not wanted or (bool(turn["picks"]) and set(turn["picks"]) <= set(wanted))
            return sorted(turn["matches"]) == sorted(wanted) and picked_well
        case "first":
            return (turn["matches"] or [])[:1] == [wanted]
        case "tools":
            return {call["tool"] for call in trace} == set(wanted)
        case "means":
            meant, written, said = (set(terms(text or "")) for text in (wanted, turn["rewrite"], step["say"]))
            return meant <= written and len(written - meant - said) <= STRAY_WORDS
        case "noted":
            return bool(turn["notes"]) or not wanted
        case "remembers":
            return bool(turn["remembered"]) is wanted
    raise ValueError(f"Unknown label {label!r}")


def play(file: Path, catalog: Path | None = None) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        changes = {"db": f"{folder}/memory.db", "sources": "sample"} | ({"catalog": catalog} if catalog else {})
        settings = Settings().model_copy(update=changes)
        with open_store(settings) as store:
            app_named = cache(lambda name: make_app(name, settings, store))
            for number, line in enumerate(re.findall(r".*\S", file.read_text("utf-8"))):
                case = json.loads(line)
                for step in case["turns"]:
                    app = app_named(step.get("app", case["app"]))
                    user = store.user(f"{step.get('user', 'a')}-{number}")
                    chat = user.new_conversation(app.name) if step.get("new") else user.conversation(app.name)
                    turn = take_turn(app, chat, step["say"]).fields()
                    if labels := sorted(step.keys() - SCENE):
                        wrong = [f"{label} {step[label]}" for label in labels if not holds(label, step, turn)]
                        yield Result(case["name"], step["say"], [f"{why}: {turn['reply']!r}" for why in wrong])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--catalog", type=Path)
    parser.add_argument("--show", action="store_true", help="print each miss")
    args = parser.parse_args()
    results = list(play(args.file, args.catalog))
    misses = [result for result in results if result.wrong]
    for miss in misses if args.show else []:
        print(f"{miss.conversation}: {miss.message!r} wanted", *miss.wrong, sep="\n    ")
    print(f"{args.file.name}: {100 - 100 * len(misses) / len(results):.1f}% of {len(results)} turns")


if __name__ == "__main__":
    main()
