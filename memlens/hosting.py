"""What one server shares between its visitors, and the limits that keep them apart and within the operator's means."""

import hashlib
import logging
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

from memlens.apps import make_model, make_research, make_shop, open_store
from memlens.models.client import Model
from memlens.settings import SAMPLE_CATALOG, Settings, Sources
from memory import InputError, StorageError, Workspace

if TYPE_CHECKING:
    from memlens.research.app import Research
    from memlens.shopping.app import Shop

SHARED = "shared"
BROWSER = "browser:"
LOGIN = "login:"
SITE_KEYS = ("redirect_uri", "cookie_secret")
PROVIDER_KEYS = ("client_id", "client_secret", "server_metadata_url")
LOGIN_OPTIONS = ("client_kwargs", "logout_params")
LOCAL_UPLOAD_MB = 50
# Turns that are taken at once; the rest wait in line. More would only share one interpreter among them.
TURNS_AT_ONCE = {"sqlite": 3, "postgresql": 12}
OUTSIDE_TURNS_AT_ONCE = 64  # those that mostly wait on a model or the web


def browser_workspace(token: object) -> str:
    """The workspace of a browser's token. The prefix keeps any token from naming another kind of workspace."""
    if not isinstance(token, str) or not re.fullmatch("[0-9a-f]{64}", token):
        raise InputError("This browser's token is not one that MemLens made: clear this site's data and reload.")
    return BROWSER + hashlib.sha256(token.encode()).hexdigest()  # hashed, so the database holds no token


def login_workspace(issuer: str, subject: str) -> str:
    return LOGIN + hashlib.sha256(repr((issuer, subject)).encode()).hexdigest()


def check_login(secrets: Mapping[str, Any]) -> None:
    """Streamlit takes a login that is half set up for none, and would let everybody in."""

    def closed(why: str) -> InputError:
        return InputError(f"The login is half set up: {why}.")

    for name, value in secrets.items():
        keys = {key.lower() for key in value} if isinstance(value, Mapping) else {name.lower()}
        meant = isinstance(value, Mapping) and name.lower().startswith(("auth", "oauth"))
        if name != "auth" and (meant or keys & {*SITE_KEYS, "server_metadata_url"}):
            raise closed(f"the secrets have {name!r} where the heading [auth] should be")
    if "auth" not in secrets:
        return
    auth = secrets["auth"]
    if not isinstance(auth, Mapping):
        raise closed("auth must be a heading, written [auth]")
    sections = {f"auth.{name}": auth[name] for name in providers(auth)} or {"auth": auth}
    for heading, section, wanted in [("auth", auth, SITE_KEYS), *((*one, PROVIDER_KEYS) for one in sections.items())]:
        if missing := [key for key in wanted if not str(section.get(key, "")).strip(" .")]:  # "..." is the example's
            raise closed(f"[{heading}] has no {' and no '.join(missing)}")


def providers(auth: Mapping[str, Any]) -> list[str]:
    """The named login providers, such as [auth.google]. With none, [auth] itself describes the one provider."""
    return [name for name, value in auth.items() if isinstance(value, Mapping) and name not in LOGIN_OPTIONS]


class RateLimit:
    """At most so many actions in any minute, for each key."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.recent: deque[tuple[float, str]] = deque()
        self.lock = threading.Lock()

    def allows(self, key: str, now: float) -> bool:
        with self.lock:
            while self.recent and self.recent[0][0] <= now - 60:
                self.recent.popleft()
            if sum(who == key for _, who in self.recent) >= self.limit:
                return False
            self.recent.append((now, key))
            return True


class Host:
    def __init__(self, settings: Settings, hosted: bool) -> None:
        self.settings = settings
        self.hosted = hosted
        self.store = open_store(settings, wait=False)
        self.rate = RateLimit(settings.messages_a_minute)
        self.next_sweep = 0.0
        self.loading = threading.Lock()
        self.research_apps: dict[tuple[Sources, bool], Research] = {}
        self.workers = ThreadPoolExecutor(TURNS_AT_ONCE[self.store.dialect])
        self.outside_workers = ThreadPoolExecutor(OUTSIDE_TURNS_AT_ONCE)
        self.unanswered: set[Future[None]] = set()

    @property
    def upload_mb(self) -> int:
        return min(self.settings.upload_mb, LOCAL_UPLOAD_MB) if self.hosted else LOCAL_UPLOAD_MB

    def enter(self, key: str) -> Workspace:
        """A visit begins. About once an hour, one of them clears out the idle anonymous workspaces."""
        if self.hosted and time.monotonic() >= self.next_sweep:
            self.next_sweep = time.monotonic() + 3600
            try:
                self.store.expire(timedelta(days=self.settings.idle_days), BROWSER)
            except StorageError as error:  # it is about other people's rows, so not for this visitor to hear
                logging.getLogger(__name__).warning("Idle workspaces: %s", error)
        workspace = self.store.workspace(key)
        if key.startswith(BROWSER):
            workspace.touch()
        return workspace

    def admit(self, workspace: Workspace, user: str = "", adding: int = 0) -> None:
        """Count one action against the minute, and refuse it if what it is `adding` would not fit."""
        if not self.hosted:
            return
        if adding:
            self.check_room(workspace, adding)
        # A whole class shares one workspace, so there the minute is counted for each user id.
        key = f"{SHARED}:{user}" if workspace.key == SHARED else workspace.key
        if not self.rate.allows(key, time.monotonic()):
            raise InputError(f"This site takes {self.rate.limit} messages a minute: wait a moment, then try again.")

    def check_room(self, workspace: Workspace, adding: int) -> None:
        if self.hosted and workspace.size() + adding > self.settings.workspace_mb * 1e6:
            raise InputError(
                f"That would pass this workspace's {self.settings.workspace_mb:g} MB of storage: "
                "export and clear a conversation on the Memory page to make room."
            )

    def submit(self, turn: Callable[[], None], outside: bool) -> None:
        """Put a turn in line. First come, first served, however many there are."""
        future = (self.outside_workers if outside else self.workers).submit(turn)
        self.unanswered.add(future)
        future.add_done_callback(self.unanswered.discard)

    def model(self) -> Model | None:
        """The operator's model for one turn; None with no key, or once today's cap is reached."""
        model = make_model(self.settings)
        if model and self.hosted and not self.store.spend("model", self.settings.model_turns_a_day):
            return None
        return model

    def may_search(self) -> bool:
        return not self.hosted or self.store.spend("search", self.settings.searches_a_day)

    def research(self, sources: Sources, keep_sources: bool) -> "Research":
        choice = sources, keep_sources
        if choice not in self.research_apps:
            self.research_apps[choice] = make_research(self.settings, self.store, *choice, self.may_search)
        return self.research_apps[choice]

    def shop(self) -> "Shop":
        with self.loading:  # sixty first visits must not read the catalogue sixty times
            return self._shop

    def sample_shop(self) -> "Shop":
        """The course's conversations and the lesson are about the sample products, whatever this site sells."""
        return self.shop() if self.settings.catalog == SAMPLE_CATALOG else self._sample_shop

    @cached_property
    def _sample_shop(self) -> "Shop":
        sample = self.settings.model_copy(update={"catalog": SAMPLE_CATALOG, "columns": {}})
        return make_shop(sample, self.store, wait=False)

    @cached_property
    def _shop(self) -> "Shop":
        return make_shop(self.settings, self.store, wait=False)
