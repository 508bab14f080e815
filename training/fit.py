"""Fit each head whose examples have changed, and write its weights into `memory/language/weights`."""

import argparse
import json
import sys
from collections.abc import Iterator

from memory import MemLensError, MiniLM
from memory.language import head, topics
from memory.language.heads import WEIGHTS, weights_file
from training import followups, lines, reading
from training.fitting import Recipe, fit_linear


def recipes() -> list[Recipe]:
    """A file in `heads/` gets a plain recipe, unless a later one has its name."""
    return list({recipe.name: recipe for recipe in (*reading.recipes(), *followups.recipes())}.values())


def stale(names: list[str]) -> Iterator[tuple[Recipe, bool, str]]:
    """The weights that are not those of today's examples."""
    for recipe in recipes():
        if recipe.name in names or not names:
            digest = recipe.digest()
            for meaning in (False, True)[: 1 + recipe.meaning]:
                if not weights_file(recipe.name, meaning).exists() or head(recipe.name, meaning).digest != digest:
                    yield recipe, meaning, digest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="HEAD", help="only these heads")
    names, model = parser.parse_args().names, MiniLM()
    if not names or "topic" in names:
        (WEIGHTS / "topics.json").write_text(json.dumps(lines.holdings(), indent=1) + "\n", "utf-8")
    for recipe, meaning, digest in stale(names):
        rows, file = recipe.rows(model if meaning else None), weights_file(recipe.name, meaning)
        fit_linear(recipe, rows, digest).save(file)
        head.cache_clear()  # a later recipe may read with this head
        topics.cache_clear()
        print(f"{file.name}: {len(rows):,} rows, {file.stat().st_size // 1000:,} kB", flush=True)
    print("The weights match the examples.")


if __name__ == "__main__":
    try:
        main()
    except (lines.ExampleError, MemLensError) as error:
        sys.exit(str(error))
