"""Why did it forget? Where a word was said, whether the next prompt holds it, and what would bring it back."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import streamlit as st
from markupsafe import Markup

from memlens.turn import MAX_MESSAGE
from memlens.ui import look
from memlens.ui.inspector.lost import holders, pattern, remedies
from memlens.ui.inspector.picking import next_context, pick_conversation, say_if_foreign
from memlens.ui.visit import Visit
from memory import Context, Conversation, Fact, Message, Options
from memory.language import counted, listing

SEARCHED = 2000  # rows
LISTED = 8
PARTS = {"summary": "the summary", "recalled": "what is recalled", "window": "the window"}
CHANGES: dict[str, Callable[[Any], str]] = {
    "recall": lambda on: "turn long-term recall on",
    "policy": lambda policy: f"{policy} the oldest messages",
    "exchanges": lambda exchanges: f"widen the window to {counted(exchanges, 'exchange')}",
    "budget": lambda budget: f"raise the budget to {budget:,} tokens",
}


def draw(visit: Visit) -> None:
    first, second, third = st.columns(3)
    with first:
        chat = pick_conversation(visit, "why")
    if chat is None:
        return
    word = second.text_input("A word that it should know", placeholder="peanuts", key="word", max_chars=100).strip()
    message = third.text_input("The next message (optional, for recall)", key="why-next", max_chars=MAX_MESSAGE)
    if not word:
        st.info("Type a word and press Enter. Nothing is sent or saved.", icon=":material/lightbulb:")
        return
    has_word = pattern(word).search
    rows = [row for row in visit.user.messages(search=word, limit=SEARCHED) if has_word(row.shown)]
    facts = [fact for fact in visit.user.facts(history=True) if has_word(fact.text)]
    context = next_context(visit, chat, message)
    held = holders(context, word)
    if held:
        verdict = f"“{word}” is in the next prompt, in {listing([PARTS[kind] for kind in held])}."
    elif rows or facts:
        verdict = f"“{word}” is saved, and is not in the next prompt."
    else:
        verdict = f"“{word}” is in none of {visit.user_id}'s messages or facts: never saved, or forgotten on request."
    look.draw(look.block("verdict", verdict))
    say_if_foreign(visit, chat)
    if not rows and not facts:
        return
    said, remedy = st.columns(2, gap="medium")
    with said:
        st.subheader("Where it was said", anchor=False)
        items: list[Fact | Message] = [*reversed(facts), *reversed(rows)]
        more = [look.quiet(f"and {len(items) - LISTED:,} more")] * (len(items) > LISTED)
        look.draw(*(_place(item, word, chat, context) for item in items[:LISTED]), *more)
    if not held:
        with remedy:
            st.subheader("What would bring it back", anchor=False)
            _draw_remedies(visit, chat, word, message)


def _place(item: Fact | Message, word: str, chat: Conversation, context: Context) -> Markup:
    kind = "fact" if isinstance(item, Fact) else "message"
    lines = [line for line in context.receipt if (line.kind, line.id) == (kind, item.id)]
    line = max(lines, key=lambda line: (line.included, line.score is None), default=None)
    if isinstance(item, Fact):
        title, fate = f"Fact {item.id}", "not recalled" if item.current else "replaced"
    elif item.conversation_id == chat.id:
        title, fate = f"Row {item.id} · {item.role}", "outside the window"
    else:
        title, fate = f"Row {item.id} · {item.role}", f"in another conversation, #{item.conversation_id}"
    if line:
        fate = line.reason + ("" if line.score is None else f", score {line.score:.2f}")
    colour = "recalled" if kind == "fact" else "window"
    return look.card(
        colour,
        title,
        _around(item.text if isinstance(item, Fact) else item.shown, word),
        fate,
        out=not (line and line.included),
    )


def _around(text: str, word: str) -> Markup:
    start, end = found.span() if (found := pattern(word).search(text)) else (0, 0)
    before = text[:start] if start <= 80 else "…" + text[start - 80 : start]
    return look.join([before, look.mark("message", text[start:end]), look.shorten(text[end:], 120)])


def _draw_remedies(visit: Visit, chat: Conversation, word: str, message: str) -> None:
    def context_with(options: Options) -> Context:
        return next_context(visit, chat, message, **asdict(options))

    found = remedies(word, chat.options, context_with)
    for number, remedy in enumerate(found):
        what = " and ".join(CHANGES[name](value) for name, value in remedy.changes.items())
        kind = holders(remedy.context, word)[0]
        outcome = f"Tried: it is then in {PARTS[kind]}, and memory takes {counted(remedy.context.tokens, 'token')}."
        card, button = st.columns([4, 1], vertical_alignment="center")
        card.html(look.card(kind, "Setting", look.join([look.block("large", what.capitalize()), look.quiet(outcome)])))
        button.button("Apply", key=f"apply-{number}", on_click=_apply, args=(chat, remedy.changes), width="stretch")
    if "recalled" in holders(next_context(visit, chat, word), word):
        look.draw(look.card("recalled", "No setting needed", f"Tried: a message that says “{word}” recalls it."))
    elif not found:
        st.info(
            "No budget, window, policy or recall setting brings it into this conversation. "
            "Reopen the conversation where it was said, or add it under **Facts**.",
            icon=":material/lightbulb:",
        )


@look.reporting()
def _apply(chat: Conversation, changes: dict[str, Any]) -> None:
    chat.configure(**changes)
