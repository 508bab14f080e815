"""What a caller hands in, made fit to store or refused with a sentence."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone
from functools import cache

from memory.errors import InputError
from memory.records import Forgetting, Options

MAX_TEXT = 1_000_000  # characters
MAX_NUMBER = 2**31 - 1
POLICIES = ("drop", "summarize")

# PostgreSQL cannot hold NUL, and UTF-8 cannot hold half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def folded(text: str) -> str:
    """Text as it is compared: in any letter case, and however its accents were typed."""
    return unicodedata.normalize("NFKC", text).casefold()


def check_text(text: object, what: str, *, may_be_empty: bool = False) -> str:
    if not isinstance(text, str):
        raise InputError(f"The {what} must be text, not {type(text).__name__}.")
    if len(text) > MAX_TEXT:
        raise InputError(f"The {what} has {len(text):,} characters, and the limit is {MAX_TEXT:,}.")
    if not may_be_empty and not text.strip():
        raise InputError(f"The {what} is empty.")
    return storable(text)


def check_name(name: object, what: str, longest: int = 64) -> str:
    if not isinstance(name, str) or not 1 <= len(name := name.strip()) <= longest:
        raise InputError(f"The {what} must be text of 1 to {longest} characters.")
    kinds = {unicodedata.category(letter) for letter in name}
    if kinds & {"Cc", "Cs", "Zl", "Zp"} or kinds <= {"Cf", "Zs"}:
        raise InputError(f"The {what} must be visible text on one line, with no control characters.")
    return name


def check_number(number: object, what: str) -> int:
    if isinstance(number, bool) or not isinstance(number, int) or not 0 <= number <= MAX_NUMBER:
        raise InputError(f"The {what} must be a whole number from 0 to {MAX_NUMBER:,}.")
    return number


def check_id(id: object, what: str) -> int:
    if isinstance(id, bool) or not isinstance(id, int):
        raise InputError(f"A {what} is named by its id, a whole number, not by a {type(id).__name__}.")
    if not 0 <= id < 2**63:
        raise InputError(f"This user has no {what} {id!r}.")
    return id


def check_flag(flag: object, what: str) -> None:
    """ "no" and "false" are true to Python."""
    if not isinstance(flag, bool):
        raise InputError(f"`{what}` must be True or False, not {flag!r}.")


def check_function(function: object, what: str) -> None:
    if not callable(function):
        raise InputError(f"The {what} must be a function, not {type(function).__name__}.")


def check_forgetting(request: object) -> None:
    """A bare string would be read letter by letter, and every fact with an "a" or an "I" would go for good."""
    if not isinstance(request, Forgetting):
        raise InputError(f"What to forget must be a Forgetting, not {type(request).__name__}.")
    lists = request.fact_ids, request.phrases, request.message_ids
    if not all(isinstance(each, tuple | list | set | frozenset) for each in lists):
        raise InputError("A Forgetting takes its ids and phrases as lists, such as phrases=['Elm Street'].")
    check_flag(request.everything, "everything")
    for id in request.fact_ids:
        check_id(id, "fact")
    for id in request.message_ids:
        check_id(id, "message")
    for phrase in request.phrases:
        check_text(phrase, "phrase to forget", may_be_empty=True)


def check_key(key: object) -> str:
    """A key is matched exactly, so it is neither trimmed nor mended."""
    if not isinstance(key, str) or not 1 <= len(key) <= 500 or storable(key) != key:
        raise InputError("A conversation's key must be text of 1 to 500 characters, with no NUL.")
    return key


def utc_offset(at: datetime) -> int:
    return int((at.utcoffset() or timedelta()).total_seconds() / 60)


@cache
def zone(minutes: int) -> timezone:
    return timezone(timedelta(minutes=minutes)) if minutes else UTC


def check_time(at: object) -> datetime:
    """A time with no zone is taken as UTC, so that it means the same on every machine. None is now."""
    if at is None:
        return datetime.now().astimezone()
    if not isinstance(at, datetime) or not 1 < at.year < 9999:
        raise InputError("The time must be a datetime in the years 2 to 9998.")
    return at.astimezone(zone(utc_offset(at))) if at.tzinfo else at.replace(tzinfo=UTC)


def check_options(options: Options) -> Options:
    check_number(options.budget, "budget")
    check_number(options.exchanges, "number of exchanges")
    if options.policy not in POLICIES:
        raise InputError("The policy must be 'drop' or 'summarize'; give a policy of your own to `context`.")
    check_flag(options.recall, "recall")
    check_flag(options.old_tools, "old_tools")
    return options
