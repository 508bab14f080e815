"""`memlens new`, `memlens score` and `memlens check`: setting homework, and marking it."""

import csv
import json
import os
import shutil
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

from memlens import ROOT
from memlens.cli.printing import show, show_table
from memlens.lab.exercises import EXERCISES
from memlens.lab.exercises.marking import as_lines
from memlens.lab.scoring import BUDGETS, BUILT_IN, Score, ranked
from memlens.lab.scoring import score as score_method
from memlens.lab.scripts import SAMPLE, read_scripts
from memlens.lab.submission import SECONDS, mark_file, score_file
from memlens.settings import Settings
from memory import InputError
from memory.language import counted

T = TypeVar("T")

POLICY_FILE = "my_policy.py"


def new(args: Namespace, settings: Settings) -> int:
    starter = ROOT / "data" / "starter"
    files = {file.relative_to(starter): file for file in starter.rglob("*") if file.suffix in (".py", ".md")}
    files[Path(POLICY_FILE)] = ROOT / "docs" / POLICY_FILE
    if taken := sorted(name for name in files if (args.folder / name).exists()):
        raise InputError(f"{args.folder / taken[0]} is already there, so nothing was written: choose a new folder.")
    for name, file in files.items():
        (args.folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, args.folder / name)
    show(f"Wrote the starter to {args.folder}. Begin with its README.md, or in that folder run: python agent.py")
    return 0


def score(args: Namespace, settings: Settings) -> int:
    files = _named([found for path in args.paths for found in _submissions(path)])
    scripts, budgets = read_scripts(args.conversations or SAMPLE), sorted(set(args.budget or BUDGETS))
    scores = ranked(_each(lambda name, file: score_file(name, file, scripts, budgets, args.seconds or SECONDS), files))
    built_in = [score_method(method, scripts, budgets) for method in BUILT_IN]
    if args.json:
        beside = {one.name: _figures(one) for one in built_in}
        for one in scores:
            print(json.dumps(_fields(one, args.misses) | {"built_in": beside}))
    elif args.csv != "-":
        questions = counted(sum(len(script.questions) for script in scripts), "question")
        show(f"{questions} on {counted(len(scripts), 'conversation')}. Kept: the share with evidence in the prompt.\n")
        _show_scores(scores, built_in, detailed=args.misses or len(scores) == 1)
    if args.csv:
        _write_csv(args.csv, _gradebook(scores, built_in[0]))
    return int(all(one.error for one in scores))


def check(args: Namespace, settings: Settings) -> int:
    def mark(name: str, folder: Path) -> dict[str, dict[str, str]]:
        return {one: mark_file(one, folder / "exercises" / f"{one}.py", args.seconds or SECONDS) for one in EXERCISES}

    folders = _homework(args.folder)
    marked = dict(zip(folders, _each(mark, folders), strict=True))
    most = sum(len(exercise.checks) for exercise in EXERCISES.values())
    rows: list[list[Any]] = [["name", *EXERCISES, f"of {most}", "first fault"]]
    for name, exercises in marked.items():
        passed = [sum(not fault for fault in faults.values()) for faults in exercises.values()]
        failed = (f"{one}: {fault}" for one, faults in exercises.items() for fault in faults.values() if fault)
        rows.append([name, *passed, sum(passed), next(failed, "")])
    if args.csv != "-":
        for exercise, faults in next(iter(marked.values())).items() if len(marked) == 1 else ():
            show("\n".join([exercise, *as_lines(faults), ""]))
        show_table([row[:-1] for row in rows])
    if args.csv:
        _write_csv(args.csv, rows)
    return int(len(marked) == 1 and rows[1][-2] < most)


def _entries(folder: Path) -> list[Path]:
    """Without what systems and editors leave behind."""
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "__", "~")))


def _submissions(path: Path) -> Iterator[tuple[str, Path]]:
    """A file; a starter's policy; or a class's files and folders. Whatever is passed over is named."""
    if not path.exists():
        raise InputError(f"There is no file or folder called {path}.")
    if not path.is_dir():
        yield path.stem, path
    elif (path / "exercises").is_dir() and (path / POLICY_FILE).is_file():
        yield path.resolve().name, path / POLICY_FILE
    else:
        for entry in _entries(path):
            inside = [one for one in sorted(entry.rglob("[!.]*.py")) if not _is_hidden(one.relative_to(entry))]
            inside = [one for one in inside if one.name == POLICY_FILE] or inside
            if entry.is_file() and entry.suffix.lower() == ".py":
                yield entry.stem, entry
            elif len(inside) == 1:
                yield entry.name, inside[0]
            else:
                show(f"Passed over {entry.name}: it is no .py file, nor a folder with one {POLICY_FILE}.", sys.stderr)


def _is_hidden(path: Path) -> bool:
    return any(part.startswith((".", "__")) for part in path.parts)


def _named(found: Sequence[tuple[str, Path]]) -> dict[str, Path]:
    """Two with the same name go by their paths, so that no row is lost."""
    if not found:
        raise InputError("There is no .py file to score there.")
    uses = Counter(name for name, _ in found)
    return {name if uses[name] == 1 else str(file): file for name, file in found}


def _homework(folder: Path) -> dict[str, Path]:
    """One starter, or a class's. A student's may lie a level down, as unpacking a zip leaves it."""
    if (folder / "exercises").is_dir():
        return {folder.resolve().name: folder}
    students = [entry for entry in _entries(folder) if entry.is_dir()]
    found = {
        one.name: next((at for at in [one, *_entries(one)] if (at / "exercises").is_dir()), one) for one in students
    }
    if not any((at / "exercises").is_dir() for at in found.values()):
        raise InputError(f"There are no exercises in {folder.resolve()}: `memlens new FOLDER` writes them.")
    return found


def _each(work: Callable[[str, Path], T], paths: dict[str, Path]) -> list[T]:
    """One at a time for each processor, so that a submission's time limit is not spent waiting for one."""
    processors = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    done: list[T] = []
    with ThreadPoolExecutor(min(processors or 1, 8)) as pool:
        for result in pool.map(work, paths, paths.values()):
            done.append(result)
            if sys.stderr.isatty():
                print(f"{len(done)} of {len(paths)}" if len(done) < len(paths) else " " * 12, end="\r", file=sys.stderr)
    return done


def _figures(one: Score) -> dict[str, Any]:
    return {"kept": one.kept, "tokens": one.tokens}


def _fields(one: Score, with_misses: bool) -> dict[str, Any]:
    if one.error:
        return {"name": one.name, "kept": None, "tokens": None, "error": one.error}
    fields = {
        "name": one.name,
        **_figures(one),
        "budgets": {budget: _figures(part) for budget, part in one.by_budget.items()},
        "kinds": {kind: part.kept for kind, part in one.by_kind.items()},
        "remarks": one.remarks,
    }
    misses = [
        {"question": asked.question.text, "budget": asked.context.budget, **vars(asked.miss)}
        for asked in one.asked
        if asked.miss
    ]
    return fields | ({"misses": misses} if with_misses else {})


def _rank(one: Score, scores: Sequence[Score]) -> int | str:
    """Equal scores share a place."""
    if one.error:
        return ""
    return 1 + sum((other.kept, -other.tokens) > (one.kept, -one.tokens) for other in scores if not other.error)


def _show_scores(scores: Sequence[Score], built_in: Sequence[Score], detailed: bool) -> None:
    scored = [one for one in scores if not one.error]
    for one in scored if detailed else ():
        _show_misses(one)
    if len(scored) == 1:
        columns = [*scored, *built_in]
        kinds = ([kind, *(f"{one.by_kind[kind].kept:.0f}%" for one in columns)] for kind in scored[0].by_kind)
        show_table([["kind of question", *(one.name for one in columns)], *kinds])
        show("")
    rows: list[list[Any]] = [["rank", "name", "kept", "tokens", *(f"at {budget}" for budget in built_in[0].by_budget)]]
    for one in ranked([*scores, *built_in]):
        rank, name = (_rank(one, scores), one.name) if one in scores else ("", f"{one.name} (built in)")
        if one.error:
            rows.append(["", name, f"failed: {one.error}"])
        else:
            rows.append([rank, name, f"{one.kept}%", one.tokens, *(f"{at.kept:.0f}%" for at in one.by_budget.values())])
    show_table(rows, texts=2)
    for one in scored:
        for remark in one.remarks:
            show(f"{one.name}: {remark}")


def _show_misses(one: Score) -> None:
    """Each question once, as it was missed at the largest budget."""
    misses = [(asked, asked.miss) for asked in one.asked if asked.miss]
    show(f"What {one.name} missed:\n" if misses else f"{one.name} missed nothing.\n")
    for key, (asked, miss) in {id(asked.question): (asked, miss) for asked, miss in misses}.items():
        budgets = ", ".join(str(other.context.budget) for other, _ in misses if id(other.question) == key)
        show(f"{asked.question.text}  [{asked.question.kind}; {asked.title}]")
        show(f"    evidence: {' '.join(miss.evidence.split())[:200]}")
        stale = f'. Worse, the replaced "{miss.stale}" is in the prompt' if miss.stale else ""
        show(f"    missed at {budgets} tokens: {miss.reason}{stale}")
    show("")


def _gradebook(scores: Sequence[Score], pattern: Score) -> list[list[Any]]:
    parts = [*(f"kept at {budget}" for budget in pattern.by_budget), *(f"kept: {kind}" for kind in pattern.by_kind)]
    rows: list[list[Any]] = [["name", "rank", "kept", "tokens", *parts, "remarks", "error"]]
    for one in scores:
        figures: list[Any] = [""] * (2 + len(parts))
        if not one.error:
            figures = [one.kept, one.tokens, *(part.kept for part in (*one.by_budget.values(), *one.by_kind.values()))]
        rows.append([one.name, _rank(one, scores), *figures, " ".join(one.remarks), one.error])
    return rows


def _write_csv(target: str, rows: Sequence[Sequence[Any]]) -> None:
    """With a mark that tells a spreadsheet it is UTF-8, and an apostrophe before what it would run as a formula."""

    def cell(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value

    file = None if target == "-" else Path(target).open("w", encoding="utf-8-sig", errors="replace", newline="")  # noqa: SIM115
    with file or nullcontext(sys.stdout) as out:
        csv.writer(out, lineterminator="\n").writerows(map(cell, row) for row in rows)
