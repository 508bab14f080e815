"""Scoring one way of remembering. Each prompt is packed by the real library, and only its text is judged."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from statistics import fmean

from memlens.lab.evidence import Evidence
from memlens.lab.scripts import Question, Said, Script
from memory import (
    Context,
    Conversation,
    Extractor,
    Message,
    Policy,
    Reason,
    Store,
    Summarizer,
    exchanges_of,
    extract_facts,
    summarize,
)

BUDGETS = (100, 200, 400, 800)
WHEN = datetime(2026, 5, 4, 9, tzinfo=UTC)  # of every message, so that today's date changes no prompt


@dataclass(frozen=True)
class Method:
    name: str
    policy: str | Policy = "drop"
    summarizer: Summarizer = summarize
    extractor: Extractor | None = None  # with one, its facts are recalled
    old_messages: bool = False  # whether they are recalled

    @property
    def recalls(self) -> bool:
        return self.old_messages or self.extractor is not None


BUILT_IN = (
    Method("drop"),
    Method("summarize", "summarize"),
    Method("drop + recall", extractor=extract_facts, old_messages=True),
    Method("summarize + recall", "summarize", extractor=extract_facts, old_messages=True),
)


@dataclass(frozen=True)
class Miss:
    evidence: str  # as it was said
    reason: str  # the receipt's
    stale: str  # a replaced value that the prompt holds without this correction


@dataclass(frozen=True)
class Asked:
    """One question, at one budget."""

    title: str
    question: Question
    context: Context
    miss: Miss | None


@dataclass(frozen=True)
class Score:
    name: str
    asked: tuple[Asked, ...] = ()
    error: str = ""  # why there is no score
    remarks: tuple[str, ...] = ()

    @property
    def kept(self) -> float:
        """The percentage of answers whose evidence was in the prompt."""
        return round(100 * fmean(one.miss is None for one in self.asked), 1)

    @property
    def tokens(self) -> int:
        """In a prompt, on average."""
        return round(fmean(one.context.tokens for one in self.asked))

    @property
    def by_budget(self) -> dict[int, "Score"]:
        budgets = sorted({one.context.budget for one in self.asked})
        return {budget: self._of(one for one in self.asked if one.context.budget == budget) for budget in budgets}

    @property
    def by_kind(self) -> dict[str, "Score"]:
        kinds = dict.fromkeys(one.question.kind for one in self.asked)
        return {kind: self._of(one for one in self.asked if one.question.kind == kind) for kind in kinds}

    def _of(self, asked: Iterable[Asked]) -> "Score":
        return Score(self.name, tuple(asked))


def ranked(scores: Iterable[Score]) -> list[Score]:
    """The most kept comes first, and among equals the cheapest. Those that failed come last."""
    return sorted(scores, key=lambda score: (1, 0, score.name) if score.error else (-score.kept, score.tokens, ""))


def score(method: Method, scripts: Sequence[Script], budgets: Sequence[int] = BUDGETS) -> Score:
    # By words alone: nothing is downloaded, and no machine's arithmetic differs from another's.
    with Store(":memory:", embedder=None, extractor=method.extractor or (lambda message, background: [])) as store:
        chats = [_talk(store.user(f"user {number}").conversation("lab"), one) for number, one in enumerate(scripts)]
        asked = [one for pair in zip(chats, scripts, strict=True) for one in _ask(method, *pair, budgets)]
    return Score(method.name, tuple(asked))


def _talk(chat: Conversation, script: Script) -> Conversation:
    chat.configure(policy="drop", exchanges=len(script.messages))  # so that the budget is the only limit
    chat.extend([one for place, said in enumerate(script.messages) for one in _as_sent(said, f"call{place}")], at=WHEN)
    return chat


def _as_sent(said: Said, call: str) -> list[dict[str, object]]:
    """A tool's result follows the call for it, as in a real agent."""
    if said.role != "tool":
        return [{"role": said.role, "content": said.text}]
    function = {"name": said.tool, "arguments": "{}"}
    return [
        {"role": "assistant", "tool_calls": [{"id": call, "type": "function", "function": function}]},
        {"role": "tool", "tool_call_id": call, "content": said.text},
    ]


def _ask(method: Method, chat: Conversation, script: Script, budgets: Sequence[int]) -> Iterator[Asked]:
    messages, summarizer = chat.history(), _turn_by_turn(method.summarizer)

    @cache
    def prompt(question: str, budget: int) -> Context:
        return chat.context(
            question,
            budget,
            policy=method.policy,
            summarizer=summarizer,
            recall=method.recalls,
            old_messages=method.old_messages,
        )

    for question in script.questions:
        for budget in budgets:
            context = prompt(question.text if method.recalls else "", budget)  # only recall sees the question
            yield Asked(script.title, question, context, _miss(question, context, messages, method.recalls))


def _turn_by_turn(summarizer: Summarizer) -> Summarizer:
    """In a live conversation a summarizer gets one exchange at a time, and has only its own note of the rest."""
    done: dict[tuple[str, int, int], str] = {}

    def fold(summary: str, messages: Sequence[Message], tokens: int) -> str:
        for exchange in exchanges_of(messages):
            if (step := (summary, exchange[0].id, tokens)) not in done:
                done[step] = summarizer(summary, exchange, tokens).encode()[: 4 * tokens].decode(errors="ignore")
            summary = done[step]
        return summary

    return fold


def _miss(question: Question, context: Context, messages: Sequence[Message], recalls: bool) -> Miss | None:
    def in_prompt(evidence: Evidence) -> bool:
        return any(evidence.is_in(part.content) for part in context.parts)

    lost = next((evidence for evidence in question.evidence if not in_prompt(evidence)), None)
    if lost is None:
        return None
    source = next(message for message in messages if lost.is_in(message.text))
    stale = next((old.text for old in question.replaced if in_prompt(old)), "")
    return Miss(lost.quote(source.text), _reason(context, source, lost, recalls), stale)


def _reason(context: Context, source: Message, lost: Evidence, recalls: bool) -> str:
    """What the receipt says of the message that held the evidence: as part of the conversation, then to recall."""
    own = [line for line in context.receipt if line.kind == "message" and line.score is None]
    lines = [line for line in own if line.id == source.id] or [line for line in own if line.id is None]
    reason = str(lines[0].reason if lines else Reason.POLICY)
    reason += ", which kept another part of it" * (reason == Reason.FOLDED)
    if not recalls:
        return reason
    for line in context.receipt:
        if line.score is not None and (lost.is_in(line.text) or (line.kind, line.id) == ("message", source.id)):
            return f"{reason}; recall: {'brought back another part of it' if line.included else line.reason}"
    return f"{reason}; recall did not find it"
