"""What this process holds of recent users. Every turn reads all their facts, and few turns change any."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import bindparam, case, func, select, union_all

from memory.batches import Rows, Statement
from memory.prompt import Draft
from memory.records import Fact, Summarizer
from memory.rows import as_fact, id_of, newest
from memory.schema import conversations, facts, unread, users, workspaces

CACHED = 50_000  # facts, of all users together
NOBODY = 0  # stands for a user who has saved nothing: no row has this id, so every query finds nothing

_user, _workspace = users.alias(), workspaces.alias()
_NAMED = (
    select(_user.c.id)
    .join(_workspace)
    .where(_workspace.c.key == bindparam("workspace"), _user.c.name == bindparam("user_name"))
)
USER = _NAMED.scalar_subquery()  # a user's row id, from their two names: finding it first would cost a round trip

_SAID = select(func.coalesce(func.sum(conversations.c.length), 0)).where(conversations.c.user_id == users.c.id)
_UNREAD = select(func.count()).where(unread.c.user_id == users.c.id)
STATE = Statement(
    select(
        users.c.id, users.c.revision, newest(facts, users.c.id), _SAID.scalar_subquery(), _UNREAD.scalar_subquery()
    ).where(users.c.id == USER)
)
_STILL = _NAMED.where(_user.c.id == id_of("user"), _user.c.revision == bindparam("revision")).exists()
_AFTER = select(case((_STILL, id_of("after")), else_=0)).scalar_subquery()
# A fact is only ever replaced by a newer one, so this is all that can have changed within one revision.
NEWS = Statement(
    union_all(*(select(facts).where(facts.c.user_id == USER, id > _AFTER) for id in (facts.c.id, facts.c.replaced_by)))
)


@dataclass(frozen=True)
class UserSnapshot:
    """A user at one moment."""

    user: int = NOBODY
    revision: int = 0
    facts: Sequence[Fact] = ()  # all, oldest first
    said: int = 0  # how many messages they have
    unread: int = 0  # and how many of those still wait for their facts to be taken
    drafts: dict[str, tuple[Summarizer, int, Draft]] = field(default_factory=dict)  # each app's last, with its room

    @property
    def newest(self) -> int:
        return self.facts[-1].id if self.facts else 0

    def updated(self, state: Rows, news: Rows) -> "UserSnapshot | None":
        """With the rows of `STATE` and `NEWS`. None if the database has gone back in time, as from a backup."""
        if not state:
            return UserSnapshot()
        user, revision, newest, said, unread = state[0]
        old = self if (self.user, self.revision) == (user, revision) else UserSnapshot()
        if old.newest > newest:
            return None
        facts = old.facts
        if news:
            by_id = {fact.id: fact for fact in facts} | {row.id: as_fact(row) for row in news}
            facts = [by_id[id] for id in sorted(by_id)]
        return UserSnapshot(user, revision, facts, int(said), unread, old.drafts)


class Snapshots:
    """Each use asks the database what has changed, so other processes' writes are seen at once."""

    def __init__(self) -> None:
        self._users: OrderedDict[tuple[str, str], UserSnapshot] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, names: tuple[str, str]) -> UserSnapshot:
        with self._lock:
            return self._users.get(names) or UserSnapshot()

    def put(self, names: tuple[str, str], known: UserSnapshot) -> None:
        with self._lock:
            old = self._users.pop(names, None)
            if known.user != NOBODY:
                self._users[names] = known
            if old is None or old.facts is not known.facts:
                excess = sum(len(each.facts) + 25 for each in self._users.values()) - CACHED
                while excess > 0 and len(self._users) > 1:
                    excess -= len(self._users.popitem(last=False)[1].facts) + 25

    def drop(self, user: int) -> None:
        with self._lock:
            for names in [names for names, known in self._users.items() if known.user == user]:
                del self._users[names]
