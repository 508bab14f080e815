"""A turn's receipt: what went into its prompt, what was left out and why, what was saved and what was not."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import streamlit as st
from markupsafe import Markup

from memlens.models.records import Call
from memlens.turn import Turn
from memlens.ui import look
from memory import Context, Line, Part, Saved
from memory.language import counted

BUDGETED = ("summary", "recalled", "window")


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
    spent: Counter[str] = Counter()
    for part in context.parts:
        spent[part.kind] += part.tokens
    keys = (look.key(kind, f"{look.KINDS[kind].label} {spent[kind]:,}") for kind in BUDGETED)
    total = Markup("<b>{:,} of {:,} tokens</b> of memory's budget:").format(context.tokens, context.budget)
    return look.join(
        [look.block("row", Markup("<span>{}</span>").format(total), *keys), look.bar(spent, context.budget)]
    )


def prompt_cards(parts: Sequence[Part]) -> Markup:
    def card(part: Part) -> Markup:
        title = "Data for this call" if part.kind == "data" else look.KINDS[part.kind].label
        size = counted(part.tokens, "token")
        if part.kind == "instructions":  # the same in every prompt, so they must not crowd out what is not
            folded = look.folded(look.shorten(part.content, 70), part.content)
            return look.card(part.kind, f"{title} · {part.role}", folded, f"{size}, outside the budget")
        return look.card(part.kind, f"{title} · {part.role}", part.content, size)

    return look.block("stack", *map(card, parts))


def left_out_cards(context: Context) -> Markup:
    def card(line: Line) -> Markup:
        searched = line.kind == "fact" or line.score is not None
        kind = "summary" if line.kind == "summary" else "recalled" if searched else "window"
        what = line.kind if line.count == 1 else counted(line.count, line.kind)
        what = f"{what}, not recalled" if searched else what
        score = "" if line.score is None else f"score {line.score:.2f} · "
        aside = score + counted(line.tokens, "token")
        return look.card(kind, f"{line.reason.capitalize()} · {what}", look.shorten(line.text, 200), aside, out=True)

    cards = [card(line) for line in context.receipt if not line.included]
    return look.block("stack scroll", *cards) if cards else look.quiet("Nothing: every candidate went in.")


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


def draw_call(call: Call) -> None:
    outcome = look.card("data", "It failed", call.error) if call.error else look.card("data", "It wrote", call.output)
    usage = "" if call.tokens_in is None else f" The provider counted {call.tokens_in:,} tokens."
    warning = [look.card("data", "The model did not read all of this", call.warning)] if call.warning else []
    look.draw(*warning, prompt_cards(call.parts), outcome, look.quiet(f"It took {call.seconds:.1f} s.{usage}"))


def draw(turn: Turn[Any], discarded: list[tuple[str, str]]) -> None:
    asked = Markup("<b>For:</b> {}").format(look.shorten(turn.saved.message.text, 120))
    look.draw(look.block("large", asked), budget_bar(turn.context))
    prompt, rest = st.columns(2, gap="medium")
    with prompt:
        st.subheader("The prompt, as it was sent", anchor=False)
        if not turn.by_model:
            look.draw(prompt_cards(turn.prompt), look.quiet("The built-in engine read this and no other memory."))
        titles = [f"{number}\\. {call.step}" for number, call in enumerate(turn.calls, 1)]
        for tab, call in zip(st.tabs(titles) if titles else (), turn.calls, strict=True):
            with tab:
                draw_call(call)
    with rest:
        st.subheader("Left out, and why", anchor=False)
        look.draw(left_out_cards(turn.context))
        kept, thrown = st.columns(2)
        with kept:
            st.subheader("Saved", anchor=False)
            look.draw(saved_cards(turn.saved))
        with thrown:
            st.subheader("Thrown away", anchor=False)
            everything = [*discarded, ("The prompt and this receipt", "They last until you reload.")]
            look.draw(*(look.card("data", name, look.shorten(text, 200), out=True) for name, text in everything))
