"""The chat pages with PostgreSQL far away: round trips on the wire, and what a delay on each adds to a reply."""

import argparse
import secrets
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.classroom import PAGES, open_before_class, script
from benchmarks.driver import Server
from benchmarks.tab import open_tab
from tests.support import postgres
from tests.support.proxy import Proxy


def converse(server: Server, proxy: Proxy, page: str, turns: int) -> tuple[list[int], list[float], int, float]:
    """A new visitor's trips and seconds for each message, and then for a reload."""
    token, trips, seconds = secrets.token_hex(32), [], []
    with open_tab(server, page, token) as tab:
        for message in script(page, 0, turns):
            with proxy.counting() as count:
                seconds.append(tab.say(message))
            trips.append(count.trips)
    began = time.perf_counter()
    with proxy.counting() as count, open_tab(server, page, token) as reloaded:
        took = time.perf_counter() - began
    if tab.errors or reloaded.errors or message not in reloaded.texts:
        raise RuntimeError(f"The {page} page failed: {tab.errors or reloaded.errors or 'it lost the conversation'}")
    return trips, seconds, count.trips, took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--delay", type=float, default=0.07, help="seconds added to each round trip")
    parser.add_argument("--turns", type=int, default=15)
    args = parser.parse_args()
    with (
        postgres.server() as cluster,
        postgres.new_database(cluster) as url,
        Proxy(url) as proxy,
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), local=False, env={"MEMLENS_DB": proxy.url}) as server,
    ):
        open_before_class(server, echo=False)
        for page in PAGES:
            proxy.delay = 0
            trips, near, reload_trips, near_reload = converse(server, proxy, page, args.turns)
            proxy.delay = args.delay
            _, far, _, far_reload = converse(server, proxy, page, args.turns)
            longer = [slow - quick for slow, quick in zip(far, near, strict=True)]
            print(
                f"{page}: trips for each message {trips}, for a reload {reload_trips}. A reply takes "
                f"{statistics.median(longer):.2f} s longer (at most {max(longer):.2f} s), "
                f"a reload {far_reload - near_reload:.2f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
