"""One request through the openai SDK, held to a deadline and a size. Importing this module imports the SDK."""

import asyncio
import json
import queue
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache
from typing import cast

import httpx2
import openai
from pydantic import BaseModel

from memlens.models.failures import BROKE_OFF, UNREADABLE, Failure, explain
from memlens.models.records import Move
from memlens.models.wire import ErrorInReply, Exchange, Json

MAX_BYTES = 4_000_000  # a stream spends about 300 bytes on each token
MAX_TEXT = 20_000  # characters, as for a user's message
GLANCE = 0.05  # seconds between looks at whether a request is still wanted
TOO_BIG = "The model's reply was too large to take."

# The SDK adds an organisation, a project and any other headers that it finds in the environment.
_HEADERS = {"host", "accept", "content-type", "content-length", "user-agent"}

_tls = cache(httpx2.create_ssl_context)


def strict_schema(shape: type[BaseModel]) -> Json:
    return dict(openai.pydantic_function_tool(shape)["function"]["parameters"])


@dataclass(frozen=True)
class Server:
    url: str
    key: str = field(repr=False)

    def ask(self, exchange: Exchange, body: Json, over: Callable[[], bool], on_text: Callable[[str], None]) -> Move:
        """Send `body` and read the reply into `exchange`. Raises Failure, or TimeoutError as soon as it is `over`.

        Socket timeouts start afresh with each byte, and only a cancelled task ends a drip. The task gets a thread
        of its own because the caller's may have a loop running already.
        """
        texts: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        outcome: Future[Move] = Future()

        async def work() -> None:
            reading = asyncio.create_task(self._explained(exchange, body, texts.put))
            while not reading.done() and not over():
                await asyncio.wait([reading], timeout=GLANCE)
            # Leaving cancels the task and closes its connection, which tells the server to stop writing.
            if error := reading.exception() if reading.done() else TimeoutError():
                outcome.set_exception(error)
            else:
                outcome.set_result(reading.result())
            texts.put(None)

        threading.Thread(target=asyncio.run, args=(work(),), name="model", daemon=True).start()
        skipped = None
        while (text := texts.get()) is not None:
            skipped = None if texts.empty() else text  # a slow listener skips to the newest
            if skipped is None:
                on_text(text)
        if skipped is not None:
            on_text(skipped)
        return outcome.result()

    async def _explained(self, exchange: Exchange, body: Json, on_text: Callable[[str], None]) -> Move:
        try:
            return await self._read(exchange, body, on_text)
        except openai.APIStatusError as error:
            retry_after = error.response.headers.get("retry-after", "")
            failure = explain(error.status_code, error.body, retry_after, body["model"], self.key)
        except (openai.APIConnectionError, httpx2.TransportError) as error:
            failure = _lost(error.__cause__ if isinstance(error, openai.APIError) else error)
        except openai.APIError as error:
            failure = explain(200, error.body, "", body["model"], self.key)
        except ErrorInReply as error:
            failure = explain(200, error.args[0], "", body["model"], self.key)
        except (httpx2.InvalidURL, ExceptionGroup, ImportError):  # a bad URL, a port out of range, a SOCKS proxy
            failure = _lost(None)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            failure = Failure(UNREADABLE, lasting=True)
        raise failure  # out here, so that it is not chained to an error that quotes the key

    async def _read(self, exchange: Exchange, body: Json, on_text: Callable[[str], None]) -> Move:
        hooks: Json = {"request": [self._sign], "response": [_cap]}
        http = httpx2.AsyncClient(verify=_tls(), event_hooks=hooks)
        timeout = httpx2.Timeout(None, connect=10)
        async with openai.AsyncOpenAI(
            api_key=self.key, base_url=self.url, http_client=http, max_retries=0, timeout=timeout
        ) as client:
            stream = await client.post(
                exchange.path, body=body, cast_to=object, stream=True, stream_cls=openai.AsyncStream[object]
            )
            # Some servers stream when not asked to, and some do not when asked.
            if "event-stream" in stream.response.headers.get("content-type", ""):
                async for chunk in stream:
                    exchange.take(cast(Json, chunk), whole=False)
                    if len(exchange.text) > MAX_TEXT:
                        raise Failure(TOO_BIG)
                    on_text(exchange.text)
            else:
                reply = json.loads(await stream.response.aread())
                if reply.get("error"):
                    raise ErrorInReply(reply)
                exchange.take(reply, whole=True)
        move = exchange.move()
        if len(move.text) + sum(len(call.name + call.arguments) for call in move.tool_calls) > MAX_TEXT:
            raise Failure(TOO_BIG)
        return move

    async def _sign(self, request: httpx2.Request) -> None:
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        request.headers.update({"authorization": f"Bearer {self.key}", "accept-encoding": "identity"})


def _lost(cause: BaseException | None) -> Failure:
    if isinstance(cause, Failure):
        return cause
    if isinstance(cause, httpx2.ReadError | httpx2.RemoteProtocolError):
        return Failure(BROKE_OFF)
    return Failure("The model's server could not be reached: check the network and OPENAI_BASE_URL.", lasting=True)


async def _cap(response: httpx2.Response) -> None:
    response.headers.pop("content-encoding", None)  # none was asked for, and it would get round the cap
    response.stream = _Capped(cast(httpx2.AsyncByteStream, response.stream))


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for data in self._stream:
            size += len(data)
            if size > MAX_BYTES:
                raise Failure(TOO_BIG)
            yield data

    async def aclose(self) -> None:
        await self._stream.aclose()
