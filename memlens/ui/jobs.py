"""A message being answered. It runs outside the page's script, so no click or reload can cut it short or repeat it."""

import threading
import time
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from memlens.models.client import Model
from memlens.turn import Turn
from memory import Conversation, Policy

ECHO = 2  # seconds


@dataclass(eq=False)
class Job:
    user_id: str
    chat: Conversation
    message: str
    at: datetime | None = None  # in the browser's time zone
    policy: Policy | None = None  # a student's own
    outside: bool = False  # it waits on a model or the web, and not on this host
    after: int = 0  # the last message on screen when it was sent

    started: bool = False
    model: Model | None = None
    text: str = ""  # the reply so far
    events: list[object] = field(default_factory=list)
    turn: Turn[Any] | None = None  # set once the exchange is saved
    error: str = ""
    dismissed: bool = False
    done: threading.Event = field(default_factory=threading.Event)
    sent: float = field(default_factory=time.monotonic)

    def belongs_to(self, user_id: str, chat: Conversation) -> bool:
        same_app = (self.user_id, self.chat.app) == (user_id, chat.app)
        return same_app and (self.chat.id == chat.id or None in (self.chat.id, chat.id))  # None: a user's very first

    def echoes(self, earlier: "Job") -> bool:
        """One press of Enter can arrive twice while the page polls for a reply."""
        unanswered = not (earlier.turn or earlier.error)
        return unanswered and self.message == earlier.message and abs(self.sent - earlier.sent) < ECHO
