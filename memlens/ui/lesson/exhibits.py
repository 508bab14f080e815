"""A result of the lesson, in the shapes that the other pages use, with a frame around the thing to look at."""

from dataclasses import replace
from functools import singledispatch
from textwrap import shorten
from typing import TYPE_CHECKING

from markupsafe import Markup

from memlens.lesson.engine import Exchange
from memlens.lesson.results import (
    Discarded,
    Dropped,
    Labelled,
    Quiz,
    Read,
    Result,
    Resumed,
    Rewritten,
    Searched,
    Summarized,
)
from memlens.turn import Answer
from memlens.ui import look, receipt, research
from memlens.ui.inspector.recall import side_by_side
from memlens.ui.reading import percent, said
from memory import Part
from memory.language import Choice, counted

if TYPE_CHECKING:
    from memlens.research.records import ResearchAnswer
    from memlens.shopping.records import ShopAnswer


def panel(title: str, *pieces: Markup) -> Markup:
    return look.block("stack panel", look.label(title), *pieces)


def focus(title: str, *pieces: Markup) -> Markup:
    return look.block("stack panel focus", look.label(f"Look here: {title}"), *pieces)


def excerpt(text: str, detail: str) -> Markup:
    """A tool's result, up to a little past a detail, which is marked."""
    before, found, after = text.partition(detail)
    return look.join([before, look.mark("data", found), look.shorten(after, 70)])


def reply_card(reply: str) -> Markup:
    return look.card(look.GREY, "Reply", reply)


def exchange(turn: Exchange[Answer]) -> list[Markup]:
    return [look.card("message", "You", turn.message), reply_card(turn.reply)]


def prompt(parts: tuple[Part, ...]) -> Markup:
    """The instructions are the same in every prompt, so their first words stand for them."""
    first, *rest = parts
    return receipt.prompt_cards([replace(first, content=shorten(first.content, 40, placeholder=" …")), *rest])


@singledispatch
def exhibit(result: Result) -> Markup:
    raise TypeError(f"There is no exhibit for {type(result).__name__}.")


@exhibit.register
def _name(result: Quiz) -> Markup:
    chat = panel("The conversation", *(card for one in result.exchanges for card in exchange(one)))
    return look.block("pair", chat, focus("the prompt behind the last reply", prompt(result.asked.prompt)))


def _budgeted(result: Quiz, left: Markup, right: Markup) -> Markup:
    return look.block("stack", receipt.budget_bar(result.asked.context), look.block("pair", left, right))


@exhibit.register
def _dropped(result: Dropped) -> Markup:
    context = result.asked.context
    left_out = focus("left out of the prompt", receipt.left_out_cards(context))
    return _budgeted(result, left_out, panel("The last turn", *exchange(result.asked)))


@exhibit.register
def _summarized(result: Summarized) -> Markup:
    context = result.asked.context
    summary = receipt.prompt_cards([part for part in context.parts if part.kind == "summary"])
    right = look.block("stack", focus("sent in their place", summary), panel("The last turn", *exchange(result.asked)))
    return _budgeted(result, panel("Left out of the prompt", receipt.left_out_cards(context)), right)


@exhibit.register
def _recalled(result: Searched) -> Markup:
    greeting = look.block("prompt", receipt.prompt_cards(result.greeted.context.parts), *exchange(result.greeted))
    search = focus(f"a search for “{result.question}”", side_by_side(result.by_words, result.by_meaning))
    return look.block("stack", panel("A new conversation", greeting), search)


@exhibit.register
def _resumed(result: Resumed) -> Markup:
    here, there = ([prompt(side.prompt), reply_card(side.reply)] for side in (result.here, result.there))
    return look.block(
        "pair",
        panel(f"This server, process {result.here.process}", *here),
        focus(f"the new process, {result.there.process}", *there),
    )


@exhibit.register
def _rewritten(result: Rewritten) -> Markup:
    from memlens.ui import products  # it needs pandas

    def shopper(name: str, turn: "Exchange[ShopAnswer]") -> Markup:
        said = [look.chip("window", message.text) for message in turn.context.window if message.role == "user"]
        return look.block(
            "stack lane",
            look.block(
                "row",
                Markup("<span><b>{}</b> said</span>").format(name),
                *said,
                look.chip("message", turn.message),
            ),
            products.rewrite(turn.answer),
            look.block(
                "row",
                look.label("Filter"),
                *map(products.chip, turn.answer.chips),
                look.quiet(f"→ {products.tally(turn.answer)}"),
            ),
        )

    known = (shopper(one.id, one.follow_up) for one in result.shoppers)
    return focus("the three rewrites", *known, shopper("A stranger", result.alone))


@exhibit.register
def _discarded(result: Discarded) -> Markup:
    def rows(turn: "Exchange[ResearchAnswer]") -> list[Markup]:
        return [look.card("window", "Saved · user", turn.message), look.card("window", "Saved · assistant", turn.reply)]

    returned = (
        look.card(
            "data",
            f"{step.tool} · not saved",
            look.block("quiet", excerpt(step.result, result.detail)),
            counted(step.tokens, "token"),
            out=True,
        )
        for step in result.first.answer.trace
    )
    asked, answered = rows(result.first)
    first = panel("First turn", asked, *returned, answered)
    asked, answered = rows(result.second)
    second = focus("the follow-up's trace", asked, research.timeline(result.second.answer.trace), answered)
    return look.block("pair", first, second)


@exhibit.register
def _read(result: Read) -> Markup:
    def cell(choice: Choice) -> Markup:
        return Markup("<b>{}</b> {}").format(said(choice.label), percent(choice.sure))

    def row(clause: Labelled) -> list[Markup | str]:
        fact = result.fact_of(clause)
        kept = (
            look.chip("recalled", "a fact", "" if fact.current else "replaced", not fact.current) if fact else "no fact"
        )
        more = [cell(head) if clause.act.label == "tells" else "" for head in (clause.about, clause.topic)]
        return [clause.text, cell(clause.act), *more, kept]

    table = look.table(["clause", "what it is", "about whom", "topic", "kept as"], map(row, result.clauses))
    how = look.quiet("Each label wins on a weighted sum of the clause's words and, with MiniLM, its meaning.")
    return focus("each reading, and how sure it was", look.block("large", table), how)
