"""A turn's receipt: what went into its prompt, what was left out and why, what was saved and what was not."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from markupsafe import Markup

from memlens.models.records import Call
from memlens.turn import Turn
from memlens.ui import look, reading
from memory import Context, Line, Message, Part, Receipt, Saved
from memory.language import counted

BUDGETED = ("summary", "recalled", "window")
ORDER = "An order to forget is carried out on the database itself, so no memory goes into its prompt."


def headline(turn: Turn[Any]) -> str:
    """Which engine answered, and at what cost."""
    memory = f"{turn.context.tokens:,} tokens from memory"
    engine = turn.model if turn.by_model else "Built-in engine"
    if all(call.error for call in turn.calls):
        return f"{engine} · {memory}"
    billed = [call for call in turn.calls if call.tokens_in is not None]
    sent, written = sum(call.tokens_in or 0 for call in billed), sum(call.tokens_out or 0 for call in billed)
    usage = f"{sent:,} tokens in, {written:,} out" if billed else "the provider did not count tokens"
    return f"{engine} · {memory} · {usage}"


def budget_bar(context: Context) -> Markup:
    return _bar([(part.kind, part.tokens) for part in context.parts], context.tokens, context.budget)


def _bar(costs: Sequence[tuple[str, int]], tokens: int, budget: int) -> Markup:
    spent = {kind: sum(cost for its, cost in costs if its == kind) for kind in BUDGETED}
    keys = (look.key(kind, f"{look.KINDS[kind].label} {spent[kind]:,}") for kind in BUDGETED)
    total = Markup("<span><b>{:,} of {:,} tokens</b> of memory's budget:</span>").format(tokens, budget)
    return look.join([look.block("row", total, *keys), look.bar(spent, budget)])


def _kind(line: Line) -> str:
    """The part of a prompt that a line was a candidate for."""
    if line.kind == "summary":
        return "summary"
    return "recalled" if line.kind == "fact" or line.score is not None else "window"


def _why(line: Line) -> str:
    return line.reason + ("" if line.score is None else f" · score {line.score:.2f}")


def prompt_cards(parts: Sequence[Part], receipt: Sequence[Line] = ()) -> Markup:
    """The prompt word for word. Given its receipt, each piece of memory says why it is there."""
    sent = {kind: [line for line in receipt if line.included and _kind(line) == kind] for kind in BUDGETED}
    reasons = {line.id: line.reason for line in sent["window"]}

    def card(part: Part) -> Markup:
        title = f"{'Data for this call' if part.kind == 'data' else look.KINDS[part.kind].label} · {part.role}"
        size = counted(part.tokens, "token")
        if part.kind == "instructions":  # the same in every prompt, so they must not crowd out what is not
            folded = look.folded(look.shorten(part.content, 70), part.content)
            return look.card(part.kind, title, folded, f"{size}, outside the budget")
        heading, *items = part.content.split("\n")
        if part.kind == "recalled" and len(items) == len(sent["recalled"]):
            pairs = zip(items, sent["recalled"], strict=True)
            rows = (look.block("item", item, look.block("why", _why(line))) for item, line in pairs)
            return look.card(part.kind, title, look.join([heading, *rows]), size)
        why = reasons.get(part.message.id) if part.message else None
        if part.kind == "summary" and sent["summary"]:
            why = sent["summary"][0].reason
        return look.card(part.kind, title, part.content, f"{why} · {size}" if why else size)

    return look.block("stack", *map(card, parts))


def _line_card(line: Line) -> Markup:
    what = line.kind if line.count == 1 else counted(line.count, line.kind)
    what = f"row {line.id}, {line.role}" if line.role and line.count == 1 else what
    missed = ", not recalled" * (_kind(line) == "recalled" and not line.included)
    score = "" if line.score is None else f"score {line.score:.2f} · "
    text = look.long(line.text) if line.included else look.shorten(line.text, 200)
    title = f"{line.reason.capitalize()} · {what}{missed}"
    return look.card(
        _kind(line), title, text or look.quiet("No text"), score + counted(line.tokens, "token"), out=not line.included
    )


def left_out_cards(context: Context) -> Markup:
    return _left_out(context.receipt)


def _left_out(receipt: Receipt) -> Markup:
    cards = [_line_card(line) for line in receipt if not line.included]
    if cards:
        return look.block("stack scroll", *cards)
    return look.quiet("Nothing: every candidate went in." if len(receipt) else "Nothing.")


def role_of(message: Message) -> str:
    if message.tool_calls:
        return "tool call"
    return "tool result" if message.role == "tool" else message.role


def text_of(message: Message) -> Markup:
    """For a table's cell. A framework saves rows with no words too, such as a model's sealed reasoning."""
    if message.shown:
        return look.block("text", look.long(message.shown))
    item = (message.extra or {}).get("item")
    return look.quiet(f"No text: {item['type']}" if isinstance(item, dict) and "type" in item else "No text")


def saved_cards(saved: Saved, most: int = 200) -> Markup:
    cards = [
        look.card("window", f"Row {row.id} · {row.role}", look.shorten(row.text, most))
        for row in (saved.message, saved.reply)
    ]
    cards += [look.card("recalled", "New fact", fact.text) for fact in saved.facts]
    cards += [look.card("recalled", "Replaced, kept as history", fact.text, out=True) for fact in saved.replaced]
    if saved.summary:
        cards.append(look.card("summary", "Summary, extended", saved.summary.text))
    return look.block("stack", *cards)


def draw_call(call: Call, receipt: Receipt) -> None:
    outcome = look.card("data", "It failed", call.error) if call.error else look.card("data", "It wrote", call.output)
    usage = "" if call.tokens_in is None else f" The provider counted {call.tokens_in:,} tokens."
    warning = [look.card("data", "The model did not read all of this", call.warning)] if call.warning else []
    look.draw(*warning, prompt_cards(call.parts, receipt), outcome, look.quiet(f"It took {call.seconds:.1f} s.{usage}"))


def _is_order(turn: Turn[Any]) -> bool:
    return not turn.context.parts and bool(turn.answer.forget or turn.reading.doing("forgets"))


def draw(turn: Turn[Any], discarded: list[tuple[str, str]]) -> None:
    look.draw(look.label("How the message was read"), reading.cards(turn.reading), budget_bar(turn.context))
    prompt, rest = st.columns(2, gap="medium")
    with prompt:
        st.subheader("The prompt, as it was sent", anchor=False)
        if not turn.by_model:
            cards = prompt_cards(turn.prompt, turn.context.receipt)
            look.draw(
                cards, look.quiet(ORDER if _is_order(turn) else "The built-in engine read this and no other memory.")
            )
        titles = [f"{number}\\. {call.step}" for number, call in enumerate(turn.calls, 1)]
        for tab, call in zip(st.tabs(titles) if titles else (), turn.calls, strict=True):
            with tab:
                draw_call(call, turn.context.receipt)
    with rest:
        st.subheader("Left out, and why", anchor=False)
        look.draw(left_out_cards(turn.context))
        kept, thrown = st.columns(2)
        with kept:
            st.subheader("Saved", anchor=False)
            look.draw(saved_cards(turn.saved))
        with thrown:
            st.subheader("Thrown away", anchor=False)
            everything = [*discarded, ("The prompt's text", "The saved receipt holds row numbers and reasons.")]
            look.draw(*(look.card("data", name, look.shorten(text, 200), out=True) for name, text in everything))


def draw_saved(receipt: Receipt) -> None:
    """A receipt from the database, of any app. Its text is that of today's rows, so forgetting has reached it."""
    sent = sorted((line for line in receipt if line.included), key=lambda line: BUDGETED.index(_kind(line)))
    look.draw(_bar([(_kind(line), line.tokens) for line in sent], receipt.tokens, receipt.budget))
    prompt, rest = st.columns(2, gap="medium")
    with prompt:
        st.subheader("Sent from memory, and why", anchor=False)
        look.draw(*map(_line_card, sent), *[look.quiet("Nothing.")] * (not sent))
    with rest:
        st.subheader("Left out, and why", anchor=False)
        look.draw(_left_out(receipt))
    st.caption("Saved with the reply, as row numbers and reasons. The app's instructions and working were not saved.")
