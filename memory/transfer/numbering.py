"""Rows get new ids on their way into a file and out of it, and all that points at them must follow."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

# A column, and the table whose row it names.
LINKS = {
    "conversation_id": "conversations",
    "parent_id": "conversations",
    "source_id": "messages",
    "replaced_by": "facts",
    "summary_id": "summaries",
}
# These name a moment. Its own row may have been deleted, and then the one before it serves.
MOMENTS = {
    "message_id": "messages",
    "through_id": "messages",
    "forked_at": "messages",
    "newest_message_id": "messages",
    "unseen_messages_after": "messages",
    "unseen_messages_through": "messages",
    "newest_fact_id": "facts",
    "unseen_facts_after": "facts",
    "unseen_facts_through": "facts",
}
GONE = 0  # in a receipt: no row has this id, so its line reads as forgotten


class Numbering:
    def __init__(self) -> None:
        self.ids: dict[str, dict[int, int]] = defaultdict(dict)  # table -> old id -> new id
        self._order: dict[str, list[int]] = {}

    def follow(self, row: Mapping[str, Any]) -> dict[str, Any]:
        """A row's columns but for its own id, with its pointers renumbered. A link to a missing row is cut."""
        new = {name: value for name, value in row.items() if name != "id"}
        for name, old in new.items():
            if old and name in LINKS:
                new[name] = self.ids[LINKS[name]].get(old)
            elif old and name in MOMENTS:
                new[name] = self._moment(MOMENTS[name], old)
            elif name == "lines":
                new[name] = [self._run(run) for run in old]
        return new

    def _moment(self, table: str, old: int) -> int:
        ids = self.ids[table]
        if len(self._order.get(table, ())) != len(ids):
            self._order[table] = sorted(ids)
        place = bisect_right(self._order.get(table, ()), old)
        return ids[self._order[table][place - 1]] if place else 0

    def _run(self, run: Mapping[str, Any]) -> dict[str, Any]:
        ids = self.ids["summaries" if run["kind"] == "summary" else f"{run['kind']}s"]
        return {**run, "ids": [id and ids.get(id, GONE) for id in run["ids"]]}
