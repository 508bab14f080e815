"""The Shopping page. What needs pandas is imported late, so that the input is on screen first."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import streamlit as st

from memlens.turn import App, Request, Turn
from memlens.ui import look
from memlens.ui.chat import ChatPage
from memlens.ui.visit import Visit
from memory import Context
from memory.language import counted

if TYPE_CHECKING:
    from memlens.shopping.records import ShopAnswer


def narrow(answer: "ShopAnswer") -> "ShopAnswer":
    """For half a page, where more columns would be cut in mid-number."""
    return replace(answer, columns=tuple(key for key in answer.columns if key in ("name", "category")))


class ShoppingPage(ChatPage["ShopAnswer"]):
    name = "shop"
    working = "Rewrite, filter and table"
    more = "Filter and chart"
    unsaved = (
        "The rewrite, the filter and the table were not saved: each turn works them out from the messages. "
        "Nor is an uploaded catalogue: upload it again after a reload."
    )

    def app(self) -> Callable[[], App["ShopAnswer"]]:
        return self.visit.shop

    def draw_switches(self) -> None:
        st.toggle(
            "Compare: without memory",
            key="without",
            persist_state="session",
            help="Also answer the last message with no history at all, side by side.",
        )
        if st.button("Catalogue", icon=":material/upload_file:", width="stretch"):
            from memlens.ui.catalogue import show

            show(self.visit)

    def draw_turn(self, turn: Turn["ShopAnswer"], latest: bool) -> None:
        if not (latest and st.session_state.get("without")):
            super().draw_turn(turn, latest)
            return
        from memlens.ui.products import working

        alone = self.visit.shop().answer(Request(turn.saved.message.text, Context(budget=0)))
        with_memory, without = st.columns(2, border=True)
        with with_memory:
            look.draw(look.block("large", look.key("window", "With memory")))
            super().draw_turn(replace(turn, answer=narrow(turn.answer)), latest)
        with without:
            look.draw(look.block("large", look.key("data", "Without memory (built-in engine, not saved)")))
            st.text(alone.reply, width="stretch")
            look.draw(*working(narrow(alone)))

    def draw_working(self, turn: Turn["ShopAnswer"]) -> None:
        from memlens.ui.products import working

        remembered = [look.chip("recalled", fact.text, "saved as a fact") for fact in turn.saved.facts]
        if pieces := [*([look.block("row", *remembered)] if remembered else []), *working(turn.answer)]:
            look.draw(*pieces)

    def draw_more(self, turn: Turn["ShopAnswer"]) -> None:
        from memlens.ui.products import draw_detail

        draw_detail(turn.answer)

    def discarded(self, answer: "ShopAnswer") -> list[tuple[str, str]]:
        if not answer.filter:
            return []
        return [
            ("The rewrite", answer.rewrite or ""),
            ("The filter", json.dumps(answer.filter.json(), ensure_ascii=False)),
            ("The table", counted(len(answer.rows), "row")),
        ]


def draw(visit: Visit) -> None:
    ShoppingPage(visit).draw()
