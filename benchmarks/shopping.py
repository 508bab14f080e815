"""A whole shopping turn on a large catalogue, against a hand-written pandas filter and sort for the same request.

python -m benchmarks.shopping [--size 100000] [--rounds 5] [--words]

A turn loads the context, answers and saves the exchange. Each round words its messages anew, so none is cached.
"""

import argparse
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from benchmarks.catalog import USES, synthetic
from memlens.shopping.app import Shop
from memlens.shopping.catalog import load_catalog
from memlens.turn import take_turn
from memory import Store
from memory.language import MiniLM

ByHand = Callable[[pd.DataFrame], pd.DataFrame]


def best_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values(["rating", "price"], ascending=[False, True])


def conversation(number: int) -> dict[str, tuple[str, ByHand]]:
    """Each step's message, and the pandas that a programmer would write for the request as it then stands."""
    most, use = 1500 + number, USES[number % len(USES)]

    def laptops(table: pd.DataFrame) -> pd.DataFrame:
        return table[(table["category"] == "Laptop") & (table["price"] < most)]

    def roomy(table: pd.DataFrame) -> pd.DataFrame:
        return table[(table["category"] == "Laptop") & (table["price"] < most) & (table["ram_gb"] >= 16)]

    def connected(table: pd.DataFrame) -> pd.DataFrame:
        found = roomy(table)
        return found[found["description"].str.contains("bluetooth", case=False)]

    def suited(table: pd.DataFrame) -> pd.DataFrame:
        found = connected(table)
        found = found.assign(fit=found["description"].str.contains(use, case=False))
        return found.sort_values(["fit", "rating", "price"], ascending=[False, False, True])

    def nearest(table: pd.DataFrame) -> pd.DataFrame:
        """With no match the whole catalogue is shown, nearest first."""
        found = table[(table["category"] == "Monitor") & (table["price"] < 20 + number)]
        return (
            found if len(found) else table.assign(other=table["category"] != "Monitor").sort_values(["other", "price"])
        )

    return {
        "a kind and a price": (f"a laptop under {most}", lambda table: best_first(laptops(table))),
        "a spec": (f"at least 16GB of RAM{'!' * number}", lambda table: best_first(roomy(table))),
        "a feature": (f"with bluetooth{'!' * number}", lambda table: best_first(connected(table))),
        "a soft need": (f"good for {use}", suited),
        "an order": (f"cheapest first{'!' * number}", lambda table: connected(table).sort_values("price")),
        "nothing fits": (f"a monitor under ${20 + number}", nearest),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=100_000, help="products")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--words", action="store_true", help="use no embedder")
    parser.add_argument("--cpu", action="store_true", help="measure CPU time, for a busy machine")
    args = parser.parse_args()
    clock = time.process_time if args.cpu else time.perf_counter
    catalog, embedder = load_catalog(synthetic(args.size)), None if args.words else MiniLM()
    started = clock()
    shop = Shop(catalog, embedder)
    print(f"{args.size:,} products; the shop's vocabulary took {clock() - started:.2f} s")
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "memory.db", embedder=embedder) as store:
        chat = store.user("shopper").conversation("shop")
        for number in range(args.rounds + 1):
            for step, (message, by_hand) in conversation(number).items():
                started = clock()
                answer = take_turn(shop, chat, message).answer
                between = clock()
                table = by_hand(catalog.table)
                if number:  # the first round loads the model
                    times[step].append((between - started, clock() - between))
                assert len(table) == len(answer.rows), f"{message!r} gave another table than pandas"
    for step, pairs in times.items():
        turn, pandas = (statistics.median(seconds) for seconds in zip(*pairs, strict=True))
        print(f"{step:>20}: a turn {turn * 1000:6.1f} ms, pandas {pandas * 1000:6.1f} ms, {turn / pandas:4.1f} times")


if __name__ == "__main__":
    main()
