"""The `memlens` command: its arguments, and which function each command runs."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from memlens.apps import APPS, open_store
from memlens.cli import files, talking
from memlens.cli.talking import check_policy_file
from memlens.flags import add_flags, overrides
from memlens.settings import Settings, load_settings, read_secrets_file
from memory import InputError, MemLensError

SERVICES = ("db", "catalog", "column", "sources")  # the flags of a command that runs the apps


def tokens(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("it must be a whole number of tokens, such as 4000")
    return int(text)


def port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError("it must be a number from 1 to 65535")
    return int(text)


def seconds(text: str) -> float:
    if not 0 < float(text) <= 86_400:
        raise argparse.ArgumentTypeError("it must be a number of seconds, from above 0 to a day")
    return float(text)


def gradebook(text: str) -> str:
    if text.lower().endswith(".py"):
        raise argparse.ArgumentTypeError(f"that would overwrite {text}: name the file to write, such as marks.csv")
    return text


def later(module: str, function: str) -> Callable[..., int]:
    """A command that is imported when it is run, so that the others start no slower for it."""
    return lambda *arguments: int(getattr(import_module(f"memlens.cli.{module}"), function)(*arguments))


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="memlens",
        description="Agent memory that you can see. With no command, it starts the web app on this machine.",
    )
    add_flags(parser).set_defaults(run=serve)
    parser.add_argument("--port", type=port, help="default: 8501, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, run: Callable[..., int], does: str, *flags: str) -> argparse.ArgumentParser:
        added = add_flags(commands.add_parser(name, help=does, description=does), *flags)
        added.set_defaults(run=run)
        return added

    chat = command("chat", talking.chat, "talk to an app in the terminal", *SERVICES)
    chat.add_argument("app", choices=APPS)
    chat.add_argument("--user", required=True, metavar="ID")
    chat.add_argument("--new", action="store_true", help="start a new conversation")

    replay = command("replay", talking.replay, "run a scripted conversation: one JSON line in, one out", *SERVICES)
    replay.add_argument("file", help="a file of JSON lines, or - for standard input")

    for talk in (chat, replay):
        talk.add_argument("--policy-file", type=Path, dest="own", metavar="FILE", help="pack prompts by its my_policy")
        talk.add_argument("--budget", type=tokens, metavar="TOKENS", help="the most that memory may put into a prompt")
        talk.add_argument("--policy", choices=["drop", "summarize"], help="what becomes of the oldest messages")
        talk.add_argument("--recall", action=argparse.BooleanOptionalAction, help="bring back facts and old messages")

    add_homework(commands.add_parser)

    catalog = command("catalog", files.show_catalog, "show how a catalogue is understood", "column")
    catalog.add_argument("file", type=Path, nargs="?", help="default: the shop's own catalogue")
    catalog.add_argument("--json", action="store_true", help="one JSON line a product")

    export = command("export", files.export_user, "write all of one user's memory as JSON", "db")
    export.add_argument("file", type=Path, nargs="?", help="default: standard output")
    export.add_argument("--user", required=True, metavar="ID")

    import_ = command("import", files.import_files, "read an export or a chat history, and learn from it", "db")
    import_.add_argument("files", type=Path, nargs="+", metavar="FILE", help="JSON, a database, or ChatGPT's zip")
    import_.add_argument("--app", default="assistant", help="whose conversations a history becomes; default: assistant")
    import_.add_argument("--no-facts", dest="facts", action="store_false", help="save a history's messages only")
    import_.add_argument("--user", metavar="ID", help="whose memory it becomes; default: the users that the file names")

    mcp = command("mcp", serve_mcp, "serve one user's memory to an MCP client, over standard input and output", "db")
    mcp.add_argument("--user", required=True, metavar="ID")
    mcp.add_argument("--budget", type=tokens, default=1000, metavar="TOKENS", help="for one recall; default: 1000")

    command("doctor", doctor, "try each service before class", *SERVICES)
    return parser


def add_homework(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    def command(name: str, does: str) -> argparse.ArgumentParser:
        added = add_parser(name, help=does, description=does)
        added.set_defaults(run=later("marking", name))
        return added

    command("new", "write a starter: a small agent, four exercises and a policy").add_argument("folder", type=Path)

    check = command("check", "mark the starter's four exercises. This runs their code with your rights")
    check.add_argument("folder", type=Path, nargs="?", default=Path(), help="a starter, or a folder of them")

    score = command("score", "score memories on long conversations. This runs their code with your rights")
    score.add_argument("paths", type=Path, nargs="+", metavar="FILE_OR_FOLDER")
    score.add_argument("--conversations", type=Path, metavar="FILE_OR_FOLDER", help="your own, in place of the sample")
    score.add_argument("--budget", type=tokens, action="append", metavar="TOKENS", help="repeat it for several")
    score.add_argument("--misses", action="store_true", help="list every submission's misses, as for a single one")
    score.add_argument("--json", action="store_true", help="one JSON line a submission")

    for marks in (check, score):
        marks.add_argument("--csv", type=gradebook, nargs="?", const="-", metavar="FILE", help="write a gradebook")
        marks.add_argument("--seconds", type=seconds, help="the time limit for each file; default: 10")


def serve(args: argparse.Namespace, settings: Settings) -> int:
    from memlens.ui.launch import launch

    for file in settings.policy_files:
        check_policy_file(file)
    launch(settings, args.port, browser=not args.no_browser)
    return 0


def serve_mcp(args: argparse.Namespace, settings: Settings) -> int:
    if not find_spec("mcp"):
        raise InputError("This command needs the mcp package: pip install mcp")
    from memory.adapters.mcp import serve

    with open_store(settings, wait=False) as store:  # a client would time out on the first download
        serve(store.find_user(args.user), budget=args.budget)
    return 0


def doctor(args: argparse.Namespace, settings: Settings) -> int:
    from memlens.doctor import check

    failed = False
    for finding in check(settings):
        print(f"{'ok  ' if finding.ok else 'MEND'}  {finding.name}: {finding.text}", flush=True)
        failed |= not finding.ok
    return int(failed)


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows cannot take every script
    try:
        return int(args.run(args, load_settings(read_secrets_file(), **overrides(args))))
    except MemLensError as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"Cannot use {error.filename or 'the output'}: {error.strerror}.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
