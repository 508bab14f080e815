"""Each adapter beside its framework's own SQLite memory, on one long conversation.

    pip install langchain-community    # for SQLChatMessageHistory
    python -m benchmarks.adapters [--turns 500] [--words] [--only agents]

The model is a function in this process, so the time is the framework's and the memory's. A real model would add the
cost of sending and reading each prompt. The conversation is made from templates: ten facts early on, a tool call in
every fifth turn, and a question about each fact at the end.
"""

import argparse
import asyncio
import json
import random
import tempfile
import time
import warnings
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import mean
from typing import Any

import agents
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables.history import RunnableWithMessageHistory
from langgraph.checkpoint.sqlite import SqliteSaver
from mcp import Client
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText

from memory import Store, estimate_tokens
from memory.adapters.agents import MemLensSession
from memory.adapters.langchain import MemLensHistory, MemLensMiddleware
from memory.adapters.mcp import make_server

FACTS = (  # what is said, what is asked, and the words that answer
    ("My name is Ingrid.", "What am I called?", "Ingrid"),
    ("We moved to Tromsø last spring.", "Which town do I live in?", "Tromsø"),
    ("I'm allergic to hazelnuts.", "Is there anything I must not eat?", "hazelnuts"),
    ("I work as a radiographer.", "What is my job?", "radiographer"),
    ("Our dog is called Biscuit.", "What's the name of my pet?", "Biscuit"),
    ("My sister Solveig is a pilot.", "What does my sister do?", "pilot"),
    ("I drive an old Volvo.", "What car have I got?", "Volvo"),
    ("I play the bassoon in a small orchestra.", "Which instrument do I play?", "bassoon"),
    ("The boiler repair came to 4,417 kroner.", "How much did the boiler cost to mend?", "4,417"),
    ("My birthday is on 9 November.", "When was I born?", "9 November"),
)
THINGS = (
    *("tide tables", "sourdough", "compound interest", "bicycle gears", "the Hanseatic League", "cloud types"),
    *("chess openings", "roof insulation", "sonnets", "solar panels", "train timetables", "map projections"),
)
ASKS = ("Explain {} simply.", "What do beginners get wrong about {}?", "Give me a short history of {}.", "I like {}.")
TOOL_ASK = "Look up the news on {}."
REPLY = "Here is the short of it. " + "There are a few parts to this, and each one follows from the last. " * 5

Say = Callable[[str], object]


def conversation(turns: int) -> list[str]:
    chance = random.Random(1)
    said = [(TOOL_ASK if n % 5 == 4 else chance.choice(ASKS)).format(chance.choice(THINGS)) for n in range(turns)]
    said[: 2 * len(FACTS) : 2] = [fact for fact, _, _ in FACTS]
    said[-len(FACTS) :] = [question for _, question, _ in FACTS]
    return said


def look_up(topic: str) -> str:
    """The news on a topic."""
    return json.dumps([{"title": f"Report {n} on {topic}", "text": "Little has changed this week."} for n in range(5)])


@dataclass
class Meter:
    """The model's side: what it was sent, and what it does next."""

    tokens: int = 0
    calls: int = 0
    prompt: list[str] = field(default_factory=list)

    def wants_tool(self, prompt: list[str]) -> bool:
        self.tokens, self.calls, self.prompt = self.tokens + sum(map(estimate_tokens, prompt)), self.calls + 1, prompt
        return prompt[-1].startswith(TOOL_ASK[:10])


class AgentsModel(agents.Model):
    def __init__(self, meter: Meter) -> None:
        self.meter = meter

    async def get_response(self, system_instructions: str | None, input: Any, *args: Any, **more: Any) -> Any:
        contents = (item.get("content") or item.get("output") or item["arguments"] for item in input)
        output: Any
        if self.meter.wants_tool([each if isinstance(each, str) else each[0]["text"] for each in contents]):
            id, arguments = f"call_{self.meter.calls}", '{"topic": "that"}'
            output = ResponseFunctionToolCall(type="function_call", call_id=id, name="look_up", arguments=arguments)
        else:
            text, id = ResponseOutputText(type="output_text", text=REPLY, annotations=[]), f"msg_{self.meter.calls}"
            output = ResponseOutputMessage(id=id, type="message", role="assistant", status="completed", content=[text])
        return agents.ModelResponse([output], agents.Usage(), None)

    def stream_response(self, *args: Any, **more: Any) -> AsyncIterator[Any]:
        raise NotImplementedError


class ChatModel(BaseChatModel):
    meter: Any
    has_tools: bool = True

    @property
    def _llm_type(self) -> str:
        return "benchmark"

    def bind_tools(self, *args: Any, **more: Any) -> "ChatModel":
        return self

    def _generate(self, messages: list[BaseMessage], *args: Any, **more: Any) -> ChatResult:
        reply = AIMessage(REPLY)
        if self.meter.wants_tool([str(message.content) for message in messages]) and self.has_tools:
            call = {"id": f"call_{self.meter.calls}", "name": "look_up", "args": {"topic": "that"}}
            reply = AIMessage("", tool_calls=[call])
        return ChatResult(generations=[ChatGeneration(message=reply)])


# Each way is given the file to fill, and a store on it if it is one of ours.


@contextmanager
def with_agents(meter: Meter, file: Path, store: Store | None, recall: bool = False) -> Iterator[Say]:
    agent = agents.Agent("Helper", model=AgentsModel(meter), tools=[agents.function_tool(look_up)])
    session: Any = MemLensSession(store.user("ingrid"), "t") if store else agents.SQLiteSession("t", file)
    config = agents.RunConfig(tracing_disabled=True, **session.run_config if recall else {})
    with asyncio.Runner() as loop:
        yield lambda text: loop.run(agents.Runner.run(agent, text, session=session, run_config=config))
    if not store:
        session.close()


@contextmanager
def with_graph(meter: Meter, file: Path, store: Store | None) -> Iterator[Say]:
    with SqliteSaver.from_conn_string(":memory:" if store else str(file)) as saver:
        memory: Any = {"middleware": [MemLensMiddleware(store.user("ingrid"))]} if store else {"checkpointer": saver}
        agent: Any = create_agent(ChatModel(meter=meter), [look_up], **memory)
        yield lambda text: agent.invoke({"messages": text}, {"configurable": {"thread_id": "t"}})


@contextmanager
def with_chain(meter: Meter, file: Path, store: Store | None) -> Iterator[Say]:
    if store:
        history: Any = MemLensHistory("ingrid", store)
    else:
        theirs = import_module("langchain_community.chat_message_histories").SQLChatMessageHistory
        history = theirs("ingrid", connection=f"sqlite:///{file}")
    chain = RunnableWithMessageHistory(ChatModel(meter=meter, has_tools=False), lambda id: history)
    yield lambda text: chain.invoke(text, {"configurable": {"session_id": "ingrid"}})


@contextmanager
def with_mcp(meter: Meter, file: Path, store: Store | None) -> Iterator[Say]:
    """A client with no history of its own, which recalls before each reply and saves after it."""
    assert store
    server = make_server(store.user("ingrid"))

    async def turn(text: str) -> None:
        async with Client(server) as client:
            recalled: Any = await client.call_tool("recall", {"query": text})
            meter.wants_tool([recalled.content[0].text, text])
            await client.call_tool("save_exchange", {"message": text, "reply": REPLY})

    with asyncio.Runner() as loop:
        yield lambda text: loop.run(turn(text))


Way = Callable[[Meter, Path, Store | None], AbstractContextManager[Say]]
WAYS: dict[str, dict[str, Way]] = {
    "agents": {
        "SQLiteSession": with_agents,
        "MemLensSession": with_agents,
        "MemLensSession, with run_config": partial(with_agents, recall=True),
    },
    "graph": {"SqliteSaver": with_graph, "MemLensMiddleware": with_graph},
    "chain": {"SQLChatMessageHistory": with_chain, "MemLensHistory": with_chain},
    "mcp": {"MemLens over MCP": with_mcp},
}


def measure(way: Way, ours: bool, said: list[str], words: bool) -> tuple[dict[str, float], int]:
    meter, seconds, kept = Meter(), [], 0
    answers = {question: answer for _, question, answer in FACTS}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "memory.db")
        store = Store(file, embedder=None if words else "minilm") if ours else None
        with store or nullcontext(), way(meter, file, store) as say:
            for text in said:
                started = time.process_time()
                say(text)
                seconds.append(time.process_time() - started)
                kept += text in answers and any(answers[text] in part for part in meter.prompt)
        size = sum(each.stat().st_size for each in Path(folder).iterdir())
    figures = {
        "tokens sent": meter.tokens,
        "last prompt": sum(map(estimate_tokens, meter.prompt)),
        "CPU ms a turn": 1000 * mean(seconds[1:]),  # the first loads code and models
        "the last 50": 1000 * mean(seconds[-50:]),
        "file, kB": size / 1000,
    }
    return figures, kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--turns", type=int, default=500, help="at least 30")
    parser.add_argument("--words", action="store_true", help="recall by words alone")
    parser.add_argument("--only", choices=WAYS)
    given = parser.parse_args()
    warnings.simplefilter("ignore", DeprecationWarning)
    for group in [given.only] if given.only else WAYS:
        theirs: dict[str, float] = {}
        for name, way in WAYS[group].items():
            ours = name.startswith("MemLens")
            figures, kept = measure(way, ours, conversation(max(given.turns, 3 * len(FACTS))), given.words)
            cells = (
                f"{what} {n:,.0f}" + (f" ({n / theirs[what]:.2g}x)" if theirs else "") for what, n in figures.items()
            )
            print(f"{name}: early facts {kept}/{len(FACTS)}; {'; '.join(cells)}", flush=True)
            theirs = theirs if ours else figures


if __name__ == "__main__":
    main()
