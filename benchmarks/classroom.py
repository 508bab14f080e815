"""A class on a hosted site, against the echo app: every visitor at once, each in a private workspace, as `jim001`.

Peak memory and CPU time are read from /proc, so this runs on Linux.
"""

import argparse
import os
import re
import secrets
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks.driver import Server
from benchmarks.tab import PATIENCE, Tab, open_tab
from benchmarks.web import ECHO, MESSAGES
from memlens.hosting import browser_workspace
from memory import MiniLM, Store
from tests.support import postgres

PAGES = list(MESSAGES)


@dataclass(frozen=True)
class Outcome:
    seconds: list[float]
    faults: list[str]
    told_to_wait: int  # visitors
    cpu_seconds: float  # of the servers, while the class talked

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def slow(self) -> float:
        return statistics.quantiles(self.seconds, n=20)[-1]

    def __str__(self) -> str:
        return (
            f"{len(self.seconds)} turns, median {self.median:.2f} s, 95th percentile {self.slow:.2f} s, "
            f"CPU {1000 * self.cpu_seconds / len(self.seconds):.1f} ms a turn, "
            f"told to wait: {self.told_to_wait}, faults: {self.faults[:3] or 'none'}"
        )


def script(page: str, visitor: int, turns: int) -> list[str]:
    """Each visitor's first message holds a mark that no one else may ever see."""
    return [f"Remember that my ticket is mark{visitor}x", *MESSAGES[page] * turns][:turns]


def hold_class(servers: Sequence[Server], visitors: int, turns: int, pause: float = 0, echo: bool = False) -> Outcome:
    """With several servers, each visitor has a tab open on every one, and uses them in turn."""
    tokens = [secrets.token_hex(32) for _ in range(visitors)]
    pages = [PAGES[number % len(PAGES)] for number in range(visitors)]
    cpu: list[float] = []
    everyone = threading.Barrier(visitors, lambda: cpu.append(sum(map(cpu_seconds, servers))), PATIENCE)

    def attend(number: int) -> tuple[list[float], list[Tab]]:
        with ExitStack() as stack:
            page = "" if echo else pages[number]
            tabs = [stack.enter_context(open_tab(server, page, tokens[number])) for server in servers]
            everyone.wait()
            seconds = []
            for turn, message in enumerate(script(pages[number], number, turns)):
                seconds.append(tabs[(number + turn) % len(tabs)].say(message))
                time.sleep(pause * (0.5 + (number * 7 + turn * 3) % 10 / 9))
            everyone.wait()
        return seconds, tabs

    def check_screen(number: int, tabs: list[Tab]) -> Iterator[str]:
        texts = [text for tab in tabs for text in tab.texts]
        yield from (error for tab in tabs for error in tab.errors)
        if (marks := set(re.findall(r"mark(\d+)x", " ".join(texts)))) != {str(number)}:
            yield f"visitor {number} saw the marks {marks}"
        if echo:
            return
        rows = [
            row.text for row in store.workspace(browser_workspace(tokens[number])).user("jim001").messages(limit=999)
        ]
        if rows[::2] != script(pages[number], number, turns) or len(rows) != 2 * turns:
            yield f"visitor {number} has the rows {rows}"
        if unseen := set(rows) - set(texts):
            yield f"visitor {number} was never shown {unseen}"

    with ThreadPoolExecutor(visitors) as pool:
        results = list(pool.map(attend, range(visitors)))
    with Store(servers[0].env["MEMLENS_DB"], embedder=None) as store:
        faults = [fault for number, (_, tabs) in enumerate(results) for fault in check_screen(number, tabs)]
    faults += [f"a traceback in the log: {server.log[-500:]}" for server in servers if "Traceback" in server.log]
    waited = sum(any(tab.told_to_wait for tab in tabs) for _, tabs in results)
    return Outcome([second for seconds, _ in results for second in seconds], faults, waited, cpu[1] - cpu[0])


def cpu_seconds(server: Server) -> float:
    stat = Path(f"/proc/{server.process.pid}/stat")
    return sum(map(int, stat.read_text("ascii").split()[13:15])) / os.sysconf("SC_CLK_TCK") if stat.exists() else 0


def peak_mb(server: Server) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text("ascii")
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def open_before_class(server: Server, echo: bool) -> None:
    """As a teacher does: the server loads its embedder and each app."""
    for page in [""] if echo else PAGES:
        with open_tab(server, page, secrets.token_hex(32)) as tab:
            while tab.polling:  # the sidebar's progress bar, while MiniLM loads
                time.sleep(0.5)
                tab.run()
            tab.say(MESSAGES[page or "assistant"][0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=60)
    parser.add_argument("--turns", type=int, default=10)
    parser.add_argument("--pause", type=float, default=0, help="mean seconds between a reply and the next message")
    parser.add_argument("--rounds", type=int, default=3, help="classes on each server, taken in turn")
    parser.add_argument("--postgres", type=int, default=0, metavar="PROCESSES", help="app processes on one PostgreSQL")
    args = parser.parse_args()
    MiniLM()(["fetched now, so that the server has it from its first visitor"])
    with ExitStack() as stack:

        def start(script: Path | None = None, **env: str) -> Server:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            server = Server(folder, script=script) if script else Server(folder, local=False, env=env)
            open_before_class(stack.enter_context(server), echo=bool(script))
            return server

        echo = start(ECHO)
        if args.postgres:
            url = stack.enter_context(postgres.new_database(stack.enter_context(postgres.server())))
        ours = [start(MEMLENS_DB=url) for _ in range(args.postgres)] or [start()]
        ratios = []
        for _ in range(args.rounds):
            floor = hold_class([echo], args.visitors, args.turns, args.pause, echo=True)
            outcome = hold_class(ours, args.visitors, args.turns, args.pause)
            for name, each in (("echo", floor), ("MemLens", outcome)):
                print(f"{name:>8}: {each}", flush=True)
            ratios.append((outcome.median / floor.median, outcome.slow / floor.slow))
        median, slow = map(statistics.median, zip(*ratios, strict=True))
        print(f"Against the echo app: median {median:.2f} times, 95th percentile {slow:.2f} times")
        print(f"Peak memory, with MiniLM loaded: {max(map(peak_mb, ours)):.0f} MB (echo: {peak_mb(echo):.0f} MB)")


if __name__ == "__main__":
    main()
