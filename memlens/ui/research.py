"""The Research page: each turn's trace, which is not saved, beside the two rows that are."""

import json
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from memlens.research.records import Link, ResearchAnswer, Step
from memlens.turn import App, Turn
from memlens.ui import charts, look, receipt, sidebar
from memlens.ui.chat import ChatPage
from memlens.ui.visit import Visit
from memory import estimate_tokens
from memory.language import counted


def step_card(step: Step) -> Markup:
    arguments = json.dumps(step.arguments, ensure_ascii=False)
    if not step.done:
        return look.card("data", f"{step.number}. {step.tool}", arguments, "running…", out=True)
    outcome = f"{step.provider} answered" if step.ok else "failed"
    opening = look.shorten(" ".join(step.result.split()), 60)
    result = look.folded(f"Result, {counted(step.tokens, 'token')}: {opening}", step.result)
    body = look.join([arguments, look.block("quiet", result), *map(look.quiet, step.notes)])
    return look.card("data", f"{step.number}. {step.tool}", body, f"{outcome} · {step.seconds:.2f} s", out=True)


def timeline(steps: Sequence[Step]) -> Markup:
    latest = {step.number: step for step in steps}
    return look.block("stack", *map(step_card, latest.values()))


def link(source: Link) -> Markup:
    if not source.url.startswith(("https://", "http://")):
        return Markup("<span>{}</span>").format(source.title)
    return Markup('<a href="{}" target="_blank" rel="noopener noreferrer">{}</a>').format(source.url, source.title)


def tokens_saved(turn: Turn[ResearchAnswer]) -> int:
    return estimate_tokens(turn.saved.message.text) + estimate_tokens(turn.reply)


def draw_trace(turn: Turn[ResearchAnswer]) -> None:
    answer = turn.answer
    no_tool = look.card("data", "No tool was called", "The reply needed nothing beyond the prompt.", out=True)
    asked = {value for step in answer.trace for value in map(str, step.arguments.values())}
    news = answer.rewrite and answer.rewrite not in {*asked, turn.saved.message.text}
    rewrite = [look.quiet(f"Understood as: {answer.rewrite}")] if news else []
    trace = look.block(
        "stack",
        look.label(f"Trace: not saved ({counted(answer.tool_tokens, 'token')})"),
        timeline(answer.trace) if answer.trace else no_tool,
        *rewrite,
    )
    saved = look.block(
        "stack",
        look.label(f"Saved: two rows ({counted(tokens_saved(turn), 'token')})"),
        receipt.saved_cards(turn.saved, most=90),
    )
    look.draw(*source_lines(answer), look.block("pair", trace, saved))


def source_lines(answer: ResearchAnswer) -> list[Markup]:
    if not answer.links and not answer.credits:
        return []
    cost = counted(answer.source_tokens, "token")
    kept = f"Kept in the reply, for {cost}." if answer.sources_kept else f"Not saved: keeping them would cost {cost}."
    pieces = [*map(link, answer.links), *answer.credits]
    return [look.block("quiet", "Sources: ", Markup(" · ").join(pieces), f" — {kept}" if answer.source_tokens else "")]


class ResearchPage(ChatPage[ResearchAnswer]):
    name = "research"
    working = "Trace"
    more = "Tokens chart"
    unsaved = "Their traces are gone: tool calls and results are never saved, as they would fill every later prompt."

    def app(self) -> Callable[[], App[ResearchAnswer]]:
        return partial(self.visit.host.research, sidebar.sources(self.visit), "keep" in self.visit.choices)

    def streams(self) -> bool:
        return super().streams() or sidebar.sources(self.visit) == "live"

    def draw_switches(self) -> None:
        st.segmented_control(
            "Sources",
            ["sample", "live"],
            required=True,
            width="stretch",
            help="Sample: a few documents and readings that come with MemLens. Live: your questions go to the web.",
            **sidebar.kept(self.visit, "sources", sidebar.sources(self.visit)),
        )
        st.toggle(
            "Keep sources",
            help="Save the links inside the reply, so that a later question about them needs no new search.",
            **sidebar.kept(self.visit, "keep", "keep" in self.visit.choices),
        )

    def draw_events(self, events: Sequence[object]) -> None:
        look.draw(timeline([event for event in events if isinstance(event, Step)]))

    def draw_working(self, turn: Turn[ResearchAnswer]) -> None:
        draw_trace(turn)

    def draw_more(self, turn: Turn[ResearchAnswer]) -> None:
        turns = [
            earlier
            for earlier in list(self.visit.turns.values())
            if earlier.saved.reply.conversation_id == turn.saved.reply.conversation_id
        ]
        rows = [(t.saved.message.text, t.answer.tool_tokens, tokens_saved(t)) for t in turns[-8:]]
        st.markdown("What the tools returned in each turn of this visit, against what was saved.")
        st.altair_chart(charts.returned_and_saved(rows))

    def discarded(self, answer: ResearchAnswer) -> list[tuple[str, str]]:
        steps = [(f"{step.tool}: {counted(step.tokens, 'token')}", step.result) for step in answer.trace]
        return [*([("The rewrite", answer.rewrite)] if answer.rewrite else []), *steps]


def draw(visit: Visit) -> None:
    ResearchPage(visit).draw()
