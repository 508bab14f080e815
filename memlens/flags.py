"""The flags that override a setting. The `memlens` command takes them, and so does `streamlit run app.py --`."""

import argparse
from pathlib import Path
from typing import Any


def column(text: str) -> tuple[str, str]:
    role, equals, header = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as ROLE=HEADER, such as name=Title")
    return role.strip().lower(), header.strip()


FLAGS: dict[str, dict[str, Any]] = {
    "db": {"metavar": "PATH_OR_URL", "help": "a SQLite file or a PostgreSQL URL"},
    "catalog": {"type": Path, "metavar": "FILE", "help": "the shop's products: CSV, TSV or xlsx"},
    "column": {"type": column, "action": "append", "metavar": "ROLE=HEADER", "help": "choose one of its columns"},
    "sources": {"choices": ["live", "sample"], "help": "what the research agent reads"},
    "policy-file": {"type": Path, "action": "append", "metavar": "FILE", "help": "a my_policy of your own"},
}


def add_flags(parser: argparse.ArgumentParser, *names: str) -> argparse.ArgumentParser:
    for name in names or FLAGS:
        # With no default, a flag left out hides neither its setting nor the same flag before a command's name.
        parser.add_argument(f"--{name}", default=argparse.SUPPRESS, **FLAGS[name])
    return parser


def overrides(args: argparse.Namespace) -> dict[str, Any]:
    given = {name: value for name, value in vars(args).items() if name in FLAGS}
    if "policy_file" in args:
        given["policy_files"] = tuple(dict.fromkeys(file.absolute() for file in args.policy_file))
    if "column" in given:
        given["columns"] = dict(given.pop("column"))
    return given
