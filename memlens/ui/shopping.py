"""The Shopping page. What needs pandas is imported late, so that the input is on screen first."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import streamlit as st

from memlens.settings import SAMPLE_CATALOG
from memlens.turn import App, Request, Turn
from memlens.ui import look, sidebar, uploads
from memlens.ui.chat import ChatPage
from memlens.ui.transcript import Exchange
from memlens.ui.visit import Visit
from memory import Context, Conversation, InputError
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
    unsaved = "The rewrite, the filter and the table were not saved: each turn works them out from the messages."

    def app(self) -> Callable[[], App["ShopAnswer"]]:
        visit, source = self.visit, self.chat.source

        def shop() -> App["ShopAnswer"]:
            if found := visit.shop(source):
                return found
            raise InputError(
                f"This conversation is about {uploads.name_of(source)}, which is no longer loaded. "
                "Upload it again under Catalogue to go on, or start a new conversation on the site's catalogue."
            )

        return shop

    def start_conversation(self) -> Conversation:
        source = self.visit.chat(self.name).source
        return self.visit.user.new_conversation(self.name, source if source and self.visit.shop(source) else "")

    def draw_heading(self) -> None:
        site, source = self.visit.host.settings.catalog, self.chat.source
        name = (
            f"{uploads.name_of(source)}, your upload"
            if source
            else "sample products"
            if site == SAMPLE_CATALOG
            else site.name
        )
        look.draw(look.quiet(f"Catalogue: {name}"))

    def draw_switches(self) -> None:
        st.toggle(
            "Compare: without memory",
            help="Also answer the last message with no history at all, side by side.",
            **sidebar.kept(self.visit, "compare", "compare" in self.visit.choices),
        )
        if st.button("Catalogue", icon=":material/upload_file:", width="stretch"):
            from memlens.ui.catalogue import show

            show(self.visit)

    def draw_turn(self, turn: Turn["ShopAnswer"], latest: bool) -> None:
        with self._beside_no_memory(turn.saved.message.text, latest) as halved:
            super().draw_turn(replace(turn, answer=narrow(turn.answer)) if halved else turn, latest)

    def draw_saved(self, exchange: Exchange, latest: bool) -> None:
        with self._beside_no_memory(exchange[0].text, latest):
            super().draw_saved(exchange, latest)

    @contextmanager
    def _beside_no_memory(self, message: str, latest: bool) -> Iterator[bool]:
        """Where to draw a reply, and whether that is half the page, beside the answer with no history."""
        shop = self.visit.shop(self.chat.source) if latest and "compare" in self.visit.choices else None
        if not shop:
            yield False
            return
        from memlens.ui.products import working

        alone = shop.answer(Request(message, Context(budget=0)))
        with_memory, without = st.columns(2, border=True)
        with with_memory:
            look.draw(look.block("large", look.key("window", "With memory")))
            yield True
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
