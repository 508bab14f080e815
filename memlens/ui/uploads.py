"""Uploaded catalogues. None is saved: a conversation records which file it is about, and the server holds a few."""

import hashlib
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memlens.shopping.app import Shop

MOST_HELD = 10 * 10**6  # bytes of files that are held for a reload, or else only the latest
MOST_FILES = 100

Uploader = tuple[str, str]  # a workspace's key and a user's id


@dataclass(frozen=True)
class Upload:
    owner: Uploader
    source: str  # what a conversation records of it
    size: int
    shop: "Shop"


_held: list[Upload] = []  # oldest first
_lock = threading.Lock()


def source_of(name: str, data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()[:16]} {' '.join(name.split())[:200]}"


def name_of(source: str) -> str:
    return source.partition(" ")[2]


def same_file(one: str, other: str) -> bool:
    return one.partition(" ")[0] == other.partition(" ")[0]


def hold(upload: Upload) -> None:
    with _lock:
        _held.append(upload)
        while len(_held) > MOST_FILES or (len(_held) > 1 and sum(each.size for each in _held) > MOST_HELD):
            del _held[0]


def find(owner: Uploader, source: str, own: Upload | None) -> Upload | None:
    """`own` is the tab's latest, which lasts as long as the tab does, however many others upload."""
    with _lock:
        uploads = [*_held, *[own] * bool(own)]
    return next((u for u in reversed(uploads) if u and u.owner == owner and same_file(u.source, source)), None)
