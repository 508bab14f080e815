"""`memlens chat` and `memlens replay`: conversations with no browser."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from memlens.apps import make_app, make_model, open_store
from memlens.cli.printing import show
from memlens.settings import Settings
from memlens.turn import Answer, App, Turn, check_message, explain, take_turn
from memory import Conversation, InputError, Policy, Store
from memory.language import clipped

OPTIONS = ("budget", "policy", "recall")  # the flags that are saved with a conversation


class ScriptLine(BaseModel, strict=True):
    """One line of a script."""

    app: str
    user: str
    message: str
    new: bool = False
    at: AwareDatetime | None = None


def read_line(raw: bytes) -> ScriptLine:
    try:
        return ScriptLine.model_validate_json(raw.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("This line is not UTF-8 text.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        what = f'"{problem["loc"][0]}"' if problem["loc"] else "This line"
        raise InputError(f"{what} cannot be taken: {problem['msg']}.") from None


def check_policy_file(file: Path) -> Path:
    if not file.is_file():
        raise InputError(f"There is no policy file called {file}.")
    return file


class Runner:
    """Takes turns under the command line's flags, and builds each app once."""

    def __init__(self, args: Namespace, settings: Settings, store: Store, policy: Policy | None) -> None:
        self.settings, self.store, self.policy = settings, store, policy
        self.options = {name: getattr(args, name) for name in OPTIONS if getattr(args, name) is not None}
        self.apps: dict[str, App[Answer]] = {}

    def app(self, name: str) -> App[Answer]:
        if name not in self.apps:
            self.apps[name] = make_app(name, self.settings, self.store)
        return self.apps[name]

    def run(self, line: ScriptLine) -> Turn[Answer]:
        app, user = self.app(line.app), self.store.find_user(line.user)
        check_message(line.message)  # before a new conversation is started for nothing
        conversation = user.new_conversation(app.name) if line.new else user.conversation(app.name)
        if self.options:
            conversation.configure(**self.options)
        return take_turn(app, conversation, line.message, make_model(self.settings), at=line.at, policy=self.policy)


@contextmanager
def running(args: Namespace, settings: Settings) -> Iterator[Runner]:
    with ExitStack() as opened:
        policy = None
        if args.own:
            from memlens.lab.submission import PolicyFile

            policy = opened.enter_context(closing(PolicyFile(check_policy_file(args.own))))
        yield Runner(args, settings, opened.enter_context(open_store(settings)), policy)


def fields_of(turn: Turn[Answer]) -> dict[str, object]:
    return turn.fields() | {"receipt": [asdict(line) for line in turn.context.receipt]}


def replay(args: Namespace, settings: Settings) -> int:
    failed = False
    script = nullcontext(sys.stdin.buffer) if args.file == "-" else Path(args.file).open("rb")  # noqa: SIM115
    with script as lines, running(args, settings) as runner:
        for raw in filter(bytes.strip, lines):
            try:
                result = fields_of(runner.run(read_line(raw)))
            except Exception as error:
                result, failed = {"error": explain(error)}, True
            print(json.dumps(result), flush=True)
    return int(failed)


def show_turn(turn: Turn[Answer]) -> None:
    fields = turn.fields()
    working = [f"rewrite: {fields['rewrite']}"] if fields.get("rewrite") else []
    working += [f"filter: {json.dumps(fields['filter'], ensure_ascii=False)}"] if fields.get("filter") else []
    working += [f"tool: {call['tool']} {call['arguments']}" for call in fields.get("trace") or []]
    for label in ("recalled", "remembered"):
        working += [f"{label}: {text}" for text in fields[label]]
    for line in (*working, *(f"note: {note}" for note in turn.notes)):
        show(f"  [{line}]")
    show(turn.reply + "\n")


class Terminal:
    """One user talking to one app. Each `do_` method is a slash command, and its docstring is its help."""

    def __init__(self, runner: Runner, app: str, user: str, new: bool) -> None:
        self.runner, self.app, self.user, self.new = runner, app, runner.store.find_user(user), new

    def take(self, typed: str) -> None:
        command = re.fullmatch(r"/([a-z]+)(?:\s+(.*))?", typed.strip(), re.I)  # so "/etc/hosts is gone" is a message
        if not command:
            show_turn(self.runner.run(ScriptLine(app=self.app, user=self.user.id, message=typed, new=self.new)))
            self.new = False
        elif do := getattr(self, f"do_{command[1].lower()}", None):
            do(command[2] or "")
        else:
            raise InputError(f"There is no command /{command[1]}: /help lists them.")

    def conversation(self) -> Conversation:
        chat = self.user.new_conversation(self.app) if self.new else self.user.conversation(self.app)
        self.new = False
        return chat

    def show_latest(self) -> None:
        for saved in () if self.new else self.user.conversation(self.app).window(exchanges=3):
            show(f"> {saved.text}" if saved.role == "user" else saved.text + "\n")

    def do_receipt(self, rest: str) -> None:
        """/receipt          what went into the last prompt, what was left out, and why"""
        chat = self.user.conversation(self.app)
        saved = [] if self.new else chat.receipts(exchanges=1)
        if not saved:
            raise InputError("There is no receipt yet: send a message first.")
        show(str(saved[-1]))
        for clause in chat.read(chat.window(exchanges=1)[0].text).sentences:
            heads = {"act": clause.act, "about": clause.about, "topic": clause.topic}
            labels = ", ".join(f"{name} {choice.label} ({choice.sure:.0%})" for name, choice in heads.items())
            show(f'"{clipped(clause.text, 60)}" was read as: {labels}')
        show("")

    def do_facts(self, rest: str) -> None:
        """/facts            what is remembered about you"""
        facts, chat = self.user.facts(), self.user.conversation(self.app)
        if not self.new:  # a resumed branch is blind to what was learnt after its checkpoint
            facts = chat.context("", 10**8, policy="drop", exchanges=0, recall=True, pin=lambda one: one.current).facts
        lines = [f"{fact.at.date()}  {fact.text}" for fact in sorted(facts, key=lambda fact: fact.id)]
        show("\n".join(lines or ["No facts are saved for this user."]) + "\n")

    def do_recall(self, rest: str) -> None:
        """/recall on|off    whether facts and old messages are brought back"""
        if rest.lower() not in ("on", "off"):
            raise InputError("Type /recall on, or /recall off.")
        self.runner.options["recall"] = rest.lower() == "on"
        show(f"Recall is {rest.lower()} from the next message.\n")

    def do_checkpoint(self, name: str) -> None:
        """/checkpoint NAME  name this moment, to come back to"""
        if not name:
            raise InputError("Give it a name, as in /checkpoint before lunch.")
        show(f"Saved. /resume {self.conversation().checkpoint(name).name} comes back here.\n")

    def do_resume(self, name: str) -> None:
        """/resume NAME      go on from a checkpoint; what was said since stays on its own branch"""
        names = [point.name for point in self.user.checkpoints() if point.app == self.app]
        if name.casefold() not in map(str.casefold, names):
            known = f"Choose one of: {', '.join(names)}." if names else "Save one with /checkpoint NAME."
            raise InputError(f"This app has no checkpoint named {name!r}. {known}" if name else known)
        self.user.resume(name)
        self.new = False
        show(f"Resumed from {name}.\n")
        self.show_latest()

    def do_new(self, rest: str) -> None:
        """/new              start a new conversation; facts carry over"""
        self.new = True
        show("The next message starts a new conversation.\n")

    def do_help(self, rest: str) -> None:
        """/help             this list"""
        show("\n".join(do.__doc__ or "" for name, do in vars(Terminal).items() if name.startswith("do_")) + "\n")

    def do_quit(self, rest: str) -> None:
        """/quit             leave"""
        raise EOFError


def chat(args: Namespace, settings: Settings) -> int:
    with running(args, settings) as runner:
        terminal = Terminal(runner, args.app, args.user, args.new)
        runner.app(args.app)  # a bad catalogue is reported before anything is typed
        engine = settings.openai_model if settings.openai_api_key else "built-in"
        sources = f", sources: {settings.default_sources}" if args.app == "research" else ""
        show(f"{args.app} as {terminal.user.id} (engine: {engine}{sources}). /help lists commands, /quit leaves.\n")
        terminal.show_latest()
        while True:
            try:
                terminal.take(input("> "))
            except EOFError:
                return 0
            except BrokenPipeError:
                raise
            except Exception as error:
                show(explain(error), sys.stderr)
