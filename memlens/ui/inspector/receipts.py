"""Receipts: what memory really sent for each turn of any app's conversation, as it was saved at the time."""

from collections.abc import Iterator, Sequence

import streamlit as st

from memlens.ui import look, receipt
from memlens.ui.inspector.picking import pick_conversation
from memlens.ui.visit import Visit
from memory import Message, exchanges_of

LATEST = 500  # turns to choose from at first
SAVING = """context = chat.context(message)
reply = your_agent(context.messages, message)
chat.append(message, reply, context=context)  # or chat.extend(messages, context=context)"""


def draw(visit: Visit) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        chat = pick_conversation(visit, "receipts")
    if chat is None:
        return
    glance = chat.glance(LATEST)
    every = glance.length > LATEST and left.toggle("Offer every turn", help=f"Otherwise, the last {LATEST}.")
    if every:
        glance = chat.glance(glance.length)
    turns = {turn[0].id: turn for turn in list(_turns(glance.messages))[::-1][: glance.length if every else LATEST]}
    if not turns:
        return
    titles = {id_: f"Row {id_}: {look.shorten(' '.join(turn[0].shown.split()), 70)}" for id_, turn in turns.items()}
    turn = turns[right.selectbox("Turn, latest first", titles, format_func=titles.__getitem__)]
    rows = [(row.id, receipt.role_of(row), receipt.text_of(row)) for row in turn]
    look.draw(look.block("scroll", look.table(["Row", "Role", "Text"], rows)))
    found = {row.id: saved for row in turn if (saved := chat.receipt(row.id)) is not None}
    if not found:
        st.info(
            "No receipt was saved with this turn: it was imported, or saved without its context. "
            "**Budget** shows a trial of the next prompt. To save receipts from your own code:",
            icon=":material/lightbulb:",
        )
        st.code(SAVING)
        return
    row = max(found)
    if len(found) > 1:  # an agent that asks its model again after each tool
        row = st.selectbox("Prompt", found, len(found) - 1, "The one saved with row {}".format)
    receipt.draw_saved(found[row])


def _turns(messages: Sequence[Message]) -> Iterator[list[Message]]:
    """Where no user speaks, as in an MCP client's recalls, each row is a turn."""
    for exchange in exchanges_of(messages):
        yield from [exchange] if exchange[0].role == "user" else ([row] for row in exchange)
