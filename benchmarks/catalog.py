"""How a catalogue's loading grows with its size, and what a look-up costs once it is loaded.

python -m benchmarks.catalog [--sizes 10000 100000] [--titles FILE]
python -m benchmarks.catalog --release PATH    # loading, against a checkout of another release and against pandas
"""

import argparse
import csv
import io
import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from memlens.shopping.catalog import load_catalog

BRANDS = ("Acme", "Borealis", "Corvid", "Dunlin", "Everly", "Fjord", "Garnet", "Halcyon", "Ibex", "Juniper")
COLOURS = ("black", "silver", "white", "blue", "red", "green")
USES = ("travel", "gaming", "students", "office work", "beginners", "creative work", "everyday use", "professionals")
FEATURES = ("Bluetooth", "USB-C", "GPS", "wireless charging", "noise cancellation", "a metal case", "no GPS", "HDR")
# Each kind's usual price, and its specs with the values that they take.
KINDS: dict[str, tuple[int, dict[str, tuple[float, ...]]]] = {
    "Laptop": (1000, {"{}-inch display": (13.3, 14, 15.6), "{}GB RAM": (8, 16, 32), "{}GB SSD": (256, 512, 1000)}),
    "Tablet": (450, {"{}-inch display": (8, 10.2, 12.9), "{}GB RAM": (3, 4, 8), "{}GB storage": (32, 64, 128, 256)}),
    "Smartphone": (650, {"{}-inch screen": (6.1, 6.7), "{}GB storage": (64, 128, 256), "{}MP camera": (12, 48, 108)}),
    "Monitor": (300, {"{}-inch display": (24, 27, 32, 34), "{}Hz refresh rate": (60, 120, 144, 240)}),
    "Headphones": (140, {"{} hours of battery life": (8, 24, 30, 60), "weight of {} g": (45, 180, 250)}),
    "Camera": (700, {"{}MP sensor": (18, 24, 36, 61), "weight of {} g": (400, 650, 900)}),
    "Charger": (35, {"{}W output": (20, 45, 65, 100), "{} ports": (2, 3, 4)}),
}


def synthetic(size: int, seed: int = 0, varied: bool = False) -> bytes:
    """A CSV file of made-up electronics, with specs in their descriptions. Varied ones seldom state the same."""
    dice = random.Random(seed)
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["id", "name", "category", "price_usd", "rating", "description", "brand", "colour"])
    for number in range(1, size + 1):
        kind, brand = dice.choice(list(KINDS)), dice.choice(BRANDS)
        usual_price, specs = KINDS[kind]
        stated = ", ".join(spec.format(dice.choice(values)) for spec, values in specs.items())
        description = f"Made for {dice.choice(USES)}: {stated}. It has {' and '.join(dice.sample(FEATURES, 2))}."
        description += (
            f" Weighs {dice.randrange(100, 3000)} g, {dice.randrange(50, 900) / 10} cm wide." if varied else ""
        )
        name = f"{brand} {kind} {dice.choice('ABCEKMRSTVXZ')}{number}"
        price, rating = round(usual_price * dice.uniform(0.3, 2), 2), round(dice.uniform(3, 5), 1)
        writer.writerow([f"S{number}", name, kind, price, rating, description, brand, dice.choice(COLOURS)])
    return out.getvalue().encode("utf-8")


def cpu_seconds(work: Callable[[], object], runs: int = 1) -> float:
    started = time.process_time()
    for _ in range(runs):
        work()
    return (time.process_time() - started) / runs


def measure(size: int) -> tuple[float, float]:
    """Print the figures for one size, and return the load's seconds and peak bytes for each product."""
    data = synthetic(size)
    seconds = cpu_seconds(lambda: load_catalog(data))
    tracemalloc.start()  # it slows the load, so memory is measured in a second one
    catalog = load_catalog(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    indexed = cpu_seconds(lambda: catalog.mentions("noise cancelling"), 20)
    scanned = cpu_seconds(lambda: catalog.table["description"].str.contains("noise cancel", case=False), 20)
    print(
        f"{size:,} products ({len(data) / 2**20:.1f} MB): loaded in {seconds:.2f} s, {peak / 2**20:.0f} MB of Python "
        f"and NumPy memory at the peak; a phrase is found in {indexed * 1000:.2f} ms, by pandas in {scanned * 1000:.2f}"
    )
    return seconds / size, peak / size


TIMED = """import pathlib, sys, time, pandas
from memlens.shopping.catalog import load_catalog
load_catalog(b"name,price\\nmug,3")
started = time.process_time()
{}(pathlib.Path(sys.argv[1]))
print(time.process_time() - started)"""


def compare(release: Path, size: int, rounds: int = 3) -> None:
    """Each load has a process of its own, and the least CPU time of each counts."""
    runs = [("load_catalog", Path(__file__).parents[1]), ("load_catalog", release), ("pandas.read_csv", release)]
    for varied in (False, True):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "products.csv"
            file.write_bytes(synthetic(size, varied=varied))
            commands = [([sys.executable, "-c", TIMED.format(load), str(file)], place) for load, place in runs]
            times = [[float(subprocess.check_output(c, cwd=place)) for c, place in commands] for _ in range(rounds)]
        ours, theirs, pandas = map(min, zip(*times, strict=True))
        print(
            f"{size:,} products whose specs {'all differ' if varied else 'recur'}: {ours:.2f} s, {ours / theirs:.2f} "
            f"of the release's {theirs:.2f} s, and {ours / pandas:.0f} times pandas.read_csv's {pandas:.2f} s"
        )


def score_titles(path: Path) -> None:
    """The file has id, name and category, then the right ram_gb, storage_gb and screen_in ("none": not stated)."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    out = io.StringIO()
    csv.writer(out).writerows([("id", "name", "category"), *((r["id"], r["name"], r["category"]) for r in rows)])
    catalog = load_catalog(out.getvalue().encode("utf-8"))
    marks = []
    for at, row in enumerate(rows):
        specs = catalog.product(at)["specs"]
        for key in (key for key in ("ram_gb", "storage_gb", "screen_in") if row[key]):
            slack = 0.03 if key.endswith("gb") else 0.005  # 1 TB may be 1000 GB or 1024
            marks.append(
                key not in specs if row[key] == "none" else abs(specs.get(key, 0) / float(row[key]) - 1) < slack
            )
    print(f"{path.name}: {100 * sum(marks) / len(marks):.1f}% of {len(marks):,} specs are right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--titles", type=Path, help="score the specs read from these titles instead")
    parser.add_argument("--release", type=Path, help="compare the larger size's load with this checkout's instead")
    parser.add_argument("--rounds", type=int, default=3, help="of that comparison")
    args = parser.parse_args()
    if args.release:
        compare(args.release, args.sizes[1], args.rounds)
        return
    if args.titles:
        score_titles(args.titles)
        return
    load_catalog(synthetic(100))  # imports and caches are not part of the growth
    small, large = map(measure, args.sizes)
    print(f"A product's time grew {large[0] / small[0]:.2f} times and memory {large[1] / small[1]:.2f} (1 is linear)")


if __name__ == "__main__":
    main()
