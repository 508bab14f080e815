"""Budget: the next prompt under any budget and policy. Nothing is sent or saved."""

from dataclasses import replace

import streamlit as st

from memlens.turn import MAX_MESSAGE
from memlens.ui import charts, look, receipt
from memlens.ui.controls import BUDGETS
from memlens.ui.inspector.picking import next_context, pick_conversation, say_if_foreign
from memlens.ui.visit import Visit
from memory import estimate_tokens, tokens_by_turn

LONGEST = 2000  # exchanges in the chart


def draw(visit: Visit) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        chat = pick_conversation(visit, "budget")
    if chat is None:
        return
    options, app = chat.options, visit.app(chat.app)
    message = right.text_input("The next message (optional, for recall)", key="next", max_chars=MAX_MESSAGE)
    slider, choice = st.columns([3, 1], gap="medium")
    budget = slider.select_slider(
        "Budget, in tokens: a trial, nothing is saved", sorted({*BUDGETS, options.budget}), options.budget
    )
    policy = choice.segmented_control("Policy", ["summarize", "drop"], default=options.policy, required=True)

    context = next_context(visit, chat, message, budget=budget, policy=policy)
    look.draw(receipt.budget_bar(context))
    say_if_foreign(visit, chat)
    prompt, chart = st.columns(2, gap="medium")
    with prompt:
        st.subheader("What the next prompt would hold", anchor=False)
        nothing = look.quiet("Nothing from memory: only the instructions and the new message.")
        cards = receipt.prompt_cards(context.parts, context.receipt)
        look.draw(look.block("scroll", cards) if context.parts else nothing)
        st.subheader("Left out, and why", anchor=False)
        look.draw(receipt.left_out_cards(context))
    with chart:
        st.subheader("This conversation under each policy", anchor=False)
        points = tokens_by_turn(chat.window(LONGEST), replace(options, budget=budget), app.summarize, estimate_tokens)
        st.altair_chart(charts.growth(list(points), budget))
        st.caption("The lines part once the conversation outgrows the budget or the window. Recall is not counted.")
