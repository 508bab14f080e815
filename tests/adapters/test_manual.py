"""The examples in docs/adapters.md run as they are printed."""

import asyncio
import json
import os
import re
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from memory import Store

ROOT = Path(__file__).parents[2]


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / "adapters.md").read_text(encoding="utf-8"), re.S)


@pytest.mark.filterwarnings("ignore::langchain_core._api.LangChainDeprecationWarning")
def test_what_one_framework_is_told_the_others_recall(server, monkeypatch, capsys):
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    for example in examples("python"):
        exec(example, {})
        assert "I live in Leeds" in json.dumps(server.requests[-1])
    assert len(server.requests) == 4 and capsys.readouterr().out.count("of 2,000 tokens") == 2


def test_the_mcp_server_starts_as_configured():
    (configured,) = (json.loads(example)["mcpServers"]["memlens"] for example in examples("json"))
    environment = os.environ | {"MEMLENS_EMBEDDER": "off", "PYTHONPATH": str(ROOT)}
    arguments = ["-m", configured["command"], *configured["args"]]
    with Store(os.environ["MEMLENS_DB"], embedder=None) as store:
        store.user("kim").remember("I live in Leeds")

        async def ask():
            async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=environment)) as client:
                await client.call_tool("remember", {"text": "I keep bees"})
                return await client.call_tool("recall", {"query": "Where do I live?"})

        assert "I live in Leeds" in asyncio.run(ask()).content[0].text
        assert [fact.text for fact in store.user("kim").facts()] == ["I live in Leeds", "I keep bees"]
