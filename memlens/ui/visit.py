"""One browser tab's state. A reload starts a new visit, which takes over its choices and its unanswered messages."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from streamlit.delta_generator import DeltaGenerator

from memlens.apps import make_assistant
from memlens.hosting import Host
from memlens.models.client import Model
from memlens.turn import App, Turn, explain, take_turn
from memlens.ui import uploads
from memlens.ui.jobs import Job
from memlens.ui.transcript import Transcript
from memory import Conversation, ConversationInfo, InputError, User, Workspace

if TYPE_CHECKING:
    from memlens.shopping.app import Shop

GUEST = "guest"
TURNS_KEPT = 30

_visits: WeakSet["Visit"] = WeakSet()
_visits_lock = threading.Lock()


@dataclass(frozen=True)
class OwnModel:
    """A key that the visitor pasted, and where it may be sent."""

    name: str
    key: str = field(repr=False)
    base_url: str | None


@dataclass
class Reads:
    """What the page has read from the database. Only a redraw for the visitor's own message uses it again."""

    users: list[str] | None = None
    conversations: list[ConversationInfo] | None = None
    transcript: Transcript | None = None


@dataclass(eq=False)
class Visit:
    host: Host
    workspace: Workspace
    user_id: str = GUEST
    choices: dict[str, str] = field(default_factory=dict)  # mirrored in the address bar, so a reload keeps them
    zone: tzinfo = UTC  # the browser's
    turns: dict[int, Turn[Any]] = field(default_factory=dict)  # by their reply's id: the working that is not saved
    revisions: dict[str, int] = field(default_factory=dict)  # of each user's rows, when those turns were taken
    jobs: list[Job] = field(default_factory=list)  # waiting, running or failed
    chats: dict[tuple[str, str], Conversation] = field(default_factory=dict)  # the open one, by user and app
    last_opened: int | None = None  # the conversation that a chat page last showed, or that was resumed
    reads: Reads = field(default_factory=Reads)
    own_model: OwnModel | None = None
    upload: uploads.Upload | None = None  # this tab's latest catalogue
    built_in: bool = False  # the visitor turned the model off
    controls: DeltaGenerator = field(init=False, repr=False)  # the part of the sidebar that belongs to the page

    def __post_init__(self) -> None:
        with _visits_lock:
            _visits.add(self)

    @property
    def user(self) -> User:
        return self.workspace.user(self.user_id)

    @property
    def model_name(self) -> str | None:
        if self.own_model:
            return self.own_model.name
        return self.host.settings.openai_model if self.host.settings.openai_api_key else None

    def users(self) -> list[str]:
        if self.reads.users is None:
            self.reads.users = self.workspace.users()
        return self.reads.users

    def shop(self, source: str) -> "Shop | None":
        """The shop for a conversation's source: the site's own for "". None if that upload is gone."""
        upload = uploads.find((self.workspace.key, self.user_id), source, self.upload)
        return upload.shop if upload else None if source else self.host.shop()

    def app(self, name: str) -> App[Any]:
        """An app by the name of its conversations. Any other name is a program's own, and reads as the assistant's."""
        if name == "shop":
            return self.shop(self.chat(name).source) or self.host.shop()
        return self.host.research("sample", keep_sources=False) if name == "research" else make_assistant()

    # Conversations

    def chat(self, app: str) -> Conversation:
        if (self.user_id, app) not in self.chats:
            self.chats[self.user_id, app] = self._reopened(app) or self.user.conversation(app)
        return self.chats[self.user_id, app]

    def _reopened(self, app: str) -> Conversation | None:
        try:
            chat = self.user.open(int(self.choices[app]))
        except (KeyError, ValueError, InputError):  # none was chosen, or it is erased, or another user's
            return None
        return chat if chat.app == app else None

    def open(self, chat: Conversation, earlier: bool = False) -> None:
        """A reload finds the latest conversation by itself; an `earlier` one needs its place in the address."""
        self.chats[self.user_id, chat.app], self.last_opened = chat, chat.id
        self.choices.pop(chat.app, None)
        if earlier:
            self.choices[chat.app] = str(chat.id)

    def conversations(self, app: str) -> list[ConversationInfo]:
        if self.reads.conversations is None:
            self.reads.conversations = [info for info in self.user.conversations(app) if info.messages]
        return self.reads.conversations

    def transcript(self, chat: Conversation, shown: int) -> Transcript:
        transcript = self.reads.transcript
        if transcript is None or transcript.stale or transcript.chat is not chat:
            transcript = Transcript(chat, shown)
            self.check_revision(self.user_id, transcript.glance.revision)
            self.reads.transcript = transcript
        transcript.trim(shown)
        self.last_opened = chat.id
        return transcript

    # Copies of saved text

    def _tabs(self) -> list["Visit"]:
        """This process's visits to the same workspace, this one among them."""
        with _visits_lock:
            return [visit for visit in _visits if visit.host is self.host and visit.workspace.key == self.workspace.key]

    def start_over(self, *user_ids: str) -> None:
        """After forgetting or erasing: no tab may keep a copy of the text, and an open conversation may be gone."""
        erased = set(user_ids or [self.user_id])
        for visit in self._tabs():
            if visit is self or erased & visit.revisions.keys():
                visit.drop_copies()
        self.chats.clear()

    def drop_copies(self) -> None:
        self.turns.clear()
        if self.reads.transcript:
            self.reads.transcript.drop()
        self.reads = Reads()

    def check_revision(self, user_id: str, revision: int) -> None:
        """Drop the copies if any tab or process has erased something of this user's since the last look."""
        known, self.revisions[user_id] = self.revisions.get(user_id), revision
        if known not in (None, 0, revision):  # 0: the user had no rows yet
            self.drop_copies()

    # Messages

    def send(self, app: Callable[[], App[Any]], job: Job) -> None:
        before = [other for other in self.jobs if other.belongs_to(job.user_id, job.chat)]
        if before and job.echoes(before[-1]):
            return
        self.jobs.append(job)
        self.host.submit(lambda: self._answer(app, job, before), job.outside)

    def adopt(self) -> None:
        """Show the messages that another tab, or this one before a reload, is still waiting on."""
        for visit in self._tabs():
            unanswered = [job for job in visit.jobs if not job.dismissed and (job.error or not job.done.is_set())]
            self.jobs += [job for job in unanswered if job not in self.jobs]

    def collect(self) -> None:
        """Take in the turns that have been saved since the page was last drawn."""
        for job in list(self.jobs):
            finished = job.done.is_set()
            if turn := job.turn:
                self.keep(job.user_id, turn)
            if job.dismissed or (finished and turn):
                self.jobs.remove(job)

    def keep(self, user_id: str, turn: Turn[Any]) -> None:
        self.check_revision(user_id, turn.saved.revision)
        self.turns[turn.saved.reply.id] = turn
        if len(self.turns) > TURNS_KEPT:
            del self.turns[next(iter(self.turns))]
        if self.reads.transcript:
            self.reads.transcript.add(turn.saved)

    def _answer(self, app: Callable[[], App[Any]], job: Job, before: list[Job]) -> None:
        def show(turn: Turn[Any]) -> None:
            if turn.answer.forget:
                self.start_over(job.user_id)
            job.turn = turn

        def model() -> Model | None:
            job.model = self._model(notes)
            return job.model

        notes: list[str] = []
        try:
            for earlier in before:
                earlier.done.wait()
            job.started = True
            self.host.admit(self.workspace, job.user_id)
            job.turn = take_turn(
                app(),
                job.chat,
                job.message,
                model,
                lambda text: setattr(job, "text", text),
                job.events.append,
                notes,
                at=job.at,
                policy=job.policy,
                admit=lambda: self.host.check_room(self.workspace, len(job.message)),
                on_saved=show,
            )
        except Exception as error:
            why = explain(error)
            job.error = "" if job.turn else why  # once it is saved, to offer it again would save it twice
        finally:
            job.done.set()

    def _model(self, notes: list[str]) -> Model | None:
        if self.built_in or not self.model_name:
            return None
        if own := self.own_model:
            return Model(own.name, own.key, own.base_url, self.host.settings.turn_seconds)
        if (model := self.host.model()) is None:
            notes.append("This site has used today's share of its model, so the built-in engine answered.")
        return model
