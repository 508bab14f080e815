"""The Assistant page."""

from collections.abc import Callable

from memlens.apps import make_assistant
from memlens.turn import Answer, App, Turn
from memlens.ui import look
from memlens.ui.chat import ChatPage
from memlens.ui.visit import Visit

CHIPS = 4


class AssistantPage(ChatPage[Answer]):
    name = "assistant"
    unsaved = "Earlier replies keep their receipts, but not how each message was read. Facts are on the Memory page."

    def app(self) -> Callable[[], App[Answer]]:
        return make_assistant

    def draw_working(self, turn: Turn[Answer]) -> None:
        replaced = {fact.text for fact in turn.saved.replaced}
        recalled = [hit for hit in turn.context.recalled if hit.text not in replaced]
        chips = [
            *(look.chip("recalled", look.shorten(hit.text, 80), "recalled") for hit in recalled[:CHIPS]),
            *([look.quiet(f"and {len(recalled) - CHIPS} more")] if len(recalled) > CHIPS else []),
            *(look.chip("recalled", look.shorten(fact.text, 80), "replaced", out=True) for fact in turn.saved.replaced),
            *(look.chip("recalled", look.shorten(fact.text, 80), "saved as a fact") for fact in turn.saved.facts),
            *([look.chip("summary", "Summary", "extended")] if turn.saved.summary else []),
        ]
        if chips:
            look.draw(look.block("row", *chips))


def draw(visit: Visit) -> None:
    AssistantPage(visit).draw()
