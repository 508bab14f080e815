"""Requests that end on time, stay small, and fail in words that can be shown."""

import io
import logging
import re
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any, TypeVar
from urllib.parse import quote

import requests
from pydantic import BaseModel, ConfigDict, SecretStr
from requests_hardened.ip_filter import InvalidIPAddress

MAX_BYTES = 3_000_000  # once decompressed

_STATUSES = {401: "did not accept the key", 429: "has had too many requests"}
_STATUSES |= dict.fromkeys((432, 433), "says that the plan is used up")  # Tavily's own

T = TypeVar("T")


class Trouble(Exception):
    """Why a request failed, as the end of a sentence: "took too long". It quotes no URL, as one may hold a key."""


class Reply(BaseModel):
    """The part of a service's JSON that is used."""

    model_config = ConfigDict(allow_inf_nan=False)


R = TypeVar("R", bound=Reply)


class Deadline:
    """A total time for several requests. The timeout that requests offers starts afresh with each byte."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(self._end - time.monotonic(), 0.001)

    def start(self, work: Callable[[], T]) -> Callable[[], T]:
        """Begin `work` on a thread, and give back the function that waits for it. That raises only Trouble."""
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:  # the libraries' errors share no base
                outcome.set_exception(Trouble(_why(error)))

        def wait() -> T:
            try:
                return outcome.result(self.left)
            except TimeoutError:  # the thread ends by itself with the next byte of the body, or with the connection
                raise Trouble("took too long") from None

        threading.Thread(target=run, name="live", daemon=True).start()
        return wait

    def read(self, response: requests.Response, **_: Any) -> None:
        """A response hook, so that it bounds the bodies of redirects too."""
        body = io.BytesIO()
        with response:
            if not response.ok:
                raise Trouble(_STATUSES.get(response.status_code, f"answered with error {response.status_code}"))
            while data := response.raw.read1(65_536, decode_content=True):
                body.write(data)
                if body.tell() > MAX_BYTES:
                    raise Trouble("sent too much")
                if time.monotonic() > self._end:
                    raise Trouble("took too long")
        body.seek(0)
        response.raw = body

    def get(self, url: str, params: Mapping[str, Any], shape: type[R], contact: str = "") -> R:
        """Ask a service for JSON. A list is read as the field `results`."""
        logging.getLogger("urllib3.connectionpool").addFilter(_hide_key)

        def ask() -> R:
            headers = {"User-Agent": user_agent(contact)}
            data = requests.get(url, params, headers=headers, timeout=self.left, hooks={"response": self.read}).json()
            return shape.model_validate({"results": data} if isinstance(data, list) else data)

        return self.start(ask)()


def user_agent(contact: str = "") -> str:
    """The contact is the operator's own: Wikipedia counts all who give one address as one client."""
    printable = quote(" ".join(contact.split()), safe=" @:/;,+?=&#%<>")  # a header takes no line break and no accent
    return f"MemLens/2.0 ({printable})" if printable else "MemLens/2.0"


def revealed(key: SecretStr | None) -> str:
    return key.get_secret_value() if key else ""


def _why(error: Exception) -> str:
    if isinstance(error, Trouble):
        return str(error)
    if isinstance(error, InvalidIPAddress):
        return "is at a private address"
    if "Timeout" in type(error).__name__:  # requests, urllib3 and tavily each have their own
        return "took too long"
    if isinstance(error, requests.ConnectionError):
        return "could not be reached"
    return "gave an answer that could not be read"


def _hide_key(record: logging.LogRecord) -> bool:
    """OpenWeatherMap takes its key in the URL, and urllib3 logs URLs."""
    record.msg, record.args = re.sub(r"appid=[^&\s]+", "appid=[key]", record.getMessage()), None
    return True
