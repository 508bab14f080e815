"""Reading conversations with their questions from plain text. `docs/teaching.md` gives the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import UnicodeDammit

from memlens import ROOT
from memlens.lab.evidence import Evidence
from memory import InputError

SAMPLE = ROOT / "data" / "lab"
LARGEST = 2_000_000  # bytes in one file
ROLES = ("user", "assistant", "tool")
_LABEL = re.compile(
    r"(?:(conversation|user|assistant|question|kind|evidence|replaced)|(tool)(?:\s+([\w-]+))?)\s*[:：]\s*(.*)", re.I
)


@dataclass(frozen=True)
class Said:
    role: str
    text: str
    tool: str = ""  # the name of the tool whose result this is


@dataclass
class Question:
    """It is asked after the conversation's last message, and answered if all of its evidence is in the prompt."""

    text: str
    kind: str = "other"
    evidence: list[Evidence] = field(default_factory=list)
    replaced: list[Evidence] = field(default_factory=list)  # what the evidence corrected


@dataclass
class Script:
    title: str
    messages: list[Said] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


@dataclass
class _Entry:
    """A labelled line, with the unlabelled ones that follow it."""

    place: str
    label: str
    tool: str
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()

    def refused(self, why: str) -> InputError:
        return InputError(f"{self.place}: {why}.")


def decoded(data: bytes) -> str:
    return (data and UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup) or ""


def read_scripts(path: Path = SAMPLE) -> list[Script]:
    """The conversations in a file, or in a folder's .txt files."""
    files = [path]
    if path.is_dir():
        files = sorted(one for one in path.iterdir() if one.suffix.lower() == ".txt" and not one.name.startswith("."))
    if not files:
        raise InputError(f"The folder {path} holds no .txt file of conversations.")
    return [script for file in files for script in _read_file(file)]


def _read_file(file: Path) -> list[Script]:
    scripts: list[Script] = []
    asked: list[tuple[_Entry, Question]] = []
    for entry in _entries(file):
        if not entry.text:
            raise entry.refused(f'nothing follows "{entry.label}:"')
        if entry.label == "conversation" or not scripts:
            scripts.append(Script(entry.text if entry.label == "conversation" else file.stem))
        script = scripts[-1]
        if entry.label in ROLES and script.questions:
            raise entry.refused('questions come after the last message, so begin a new "conversation:" here')
        if entry.label in ROLES:
            script.messages.append(Said(entry.label, entry.text, entry.tool))
        elif entry.label == "question":
            script.questions.append(Question(entry.text))
            asked.append((entry, script.questions[-1]))
        elif entry.label != "conversation":
            _describe(script, entry)
    for entry, question in asked:
        if not question.evidence:
            raise entry.refused('this question needs an "evidence:" line')
    if bare := [script.title for script in scripts if not script.questions] if scripts else [file.stem]:
        raise InputError(f'{file.name}: the conversation "{bare[0]}" has no "question:" line.')
    return scripts


def _describe(script: Script, entry: _Entry) -> None:
    """Add a kind, evidence or a replaced value to the latest question."""
    if not script.questions:
        raise entry.refused(f'"{entry.label}:" must come after its "question:"')
    question, evidence = script.questions[-1], Evidence(" ".join(entry.text.split()))
    if entry.label == "kind":
        question.kind = evidence.text.casefold()
    elif not evidence.phrases or not any(evidence.is_in(said.text) for said in script.messages):
        raise entry.refused(f'no message of this conversation holds "{evidence.text[:80]}", so copy the words from one')
    else:
        (question.evidence if entry.label == "evidence" else question.replaced).append(evidence)


def _entries(file: Path) -> Iterator[_Entry]:
    with file.open("rb") as opened:
        data = opened.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise InputError(f"{file.name} is over {LARGEST // 10**6} MB: split it into several files in one folder.")
    entry = None
    for number, line in enumerate(map(str.strip, decoded(data).splitlines()), 1):
        place = f"{file.name}, line {number}"
        if found := _LABEL.fullmatch(line):
            if entry:
                yield entry
            label = (found[1] or found[2]).lower()
            entry = _Entry(place, label, found[3] or found[2] or "", [found[4]])
        elif line.startswith("#"):
            continue
        elif entry and entry.label not in (*ROLES, "conversation") and (typed := re.match(r"\w+ ?:", line)):
            raise InputError(f'{place}: "{typed[0]}" is no label. Choose question, kind, evidence or replaced.')
        elif entry:
            entry.lines.append(line)
        elif line:
            raise InputError(f'{place}: this must be plain text that begins with "conversation:" or "user:".')
    if entry:
        yield entry
