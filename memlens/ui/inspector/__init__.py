"""The Memory page: one view at a time of what is saved for the chosen user."""

import streamlit as st

from memlens.ui import look
from memlens.ui.inspector import budget, checkpoints, facts, recall, receipts, rows, transfer, why
from memlens.ui.visit import Visit

VIEWS = {
    "Rows": rows.draw,
    "Receipts": receipts.draw,
    "Facts": facts.draw,
    "Recall": recall.draw,
    "Why did it forget?": why.draw,
    "Budget": budget.draw,
    "Checkpoints": checkpoints.draw,
    "Export, import, erase": transfer.draw,
}


def draw(visit: Visit) -> None:
    tabs = st.tabs(list(VIEWS), key="view", on_change="rerun", bind="query-params")
    for tab, view in zip(tabs, VIEWS.values(), strict=True):
        if tab.open:
            with tab, look.reporting():
                view(visit)
