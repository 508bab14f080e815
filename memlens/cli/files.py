"""`memlens catalog`, `memlens export` and `memlens import`."""

import json
import sys
import time
from argparse import Namespace
from pathlib import Path

from memlens.apps import open_store
from memlens.cli.printing import show
from memlens.settings import Settings
from memory import InputError
from memory.language import clipped

FACTS_SHOWN = 30  # for each user, the latest


def show_catalog(args: Namespace, settings: Settings) -> int:
    from memlens.shopping.catalog import NeedsColumns, load_catalog

    try:
        catalog = load_catalog(args.file or settings.catalog, columns=settings.columns)
    except NeedsColumns as error:
        raise InputError(f"{error} Choose with --column {error.missing[0]}=HEADER.") from None
    if not args.json:
        show("\n".join(catalog.report.sentences()))
        return 0
    print(*catalog.report.sentences(), sep="\n", file=sys.stderr)
    for product in catalog.products():
        print(json.dumps(product))
    return 0


def is_database(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return opened.read(16) == b"SQLite format 3\0"


def export_user(args: Namespace, settings: Settings) -> int:
    if args.file and is_database(args.file):
        raise InputError(f"That would overwrite the database {args.file}: give it as --db, and name a file to write.")
    with open_store(settings) as store:
        user = store.find_user(args.user)
        if user.id not in store.users():
            raise InputError(f"Nothing is saved for the user {user.id!r}.")
        data = user.export().encode() + b"\n"
    if args.file:
        args.file.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)
    return 0


def import_files(args: Namespace, settings: Settings) -> int:
    with open_store(settings) as store:
        user = None if args.user is None else store.find_user(args.user).id
        for file in args.files:
            if len(args.files) > 1:
                show(f"{file}:")
            with ProgressLine() as progress:
                imported = store.workspace().import_(file, user, args.app, facts=args.facts, progress=progress)
            show(imported.sentence())
            for name, facts in imported.learnt.items():
                show(f"Learnt about {name}:")
                for fact in sorted(facts, key=lambda fact: fact.at)[-FACTS_SHOWN:]:
                    show(f"  {fact.at:%Y-%m-%d}  {clipped(' '.join(fact.text.split()), 200)}")
                if len(facts) > FACTS_SHOWN:
                    show(f"  and {len(facts) - FACTS_SHOWN:,} earlier ones, which the Memory page lists.")
    return 0


class ProgressLine:
    """Progress on standard error: one line that is rewritten in a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self.live = sys.stderr.isatty()
        self.stage, self.shown_at = "", 0.0

    def __call__(self, stage: str, done: int, total: int) -> None:
        due = time.monotonic() - self.shown_at > (0.1 if self.live else 10)
        if (due or stage != self.stage or done == total) and (self.live or total > 1):
            line = f"{stage}: {done:,} of {total:,}" if total > 1 else f"{stage}..."
            print(f"\r{line:50}" if self.live else f"{line}\n", end="", file=sys.stderr, flush=True)
            self.stage, self.shown_at = stage, time.monotonic()

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *error: object) -> None:
        if self.live:
            print(f"\r{'':50}\r", end="", file=sys.stderr, flush=True)
