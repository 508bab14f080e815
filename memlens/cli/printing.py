"""Printing for a person at a terminal."""

import re
from collections.abc import Sequence
from typing import TextIO


def show(text: str, file: TextIO | None = None) -> None:
    """Print text as text: a control character from a page, a model or a file must not steer the terminal."""
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text), file=file, flush=True)


def show_table(rows: Sequence[Sequence[object]], texts: int = 1) -> None:
    """The first `texts` columns are set to the left, and figures to the right. A short row's last cell runs on."""
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    sized = [row if len(row) == len(cells[0]) else row[:-1] for row in cells]
    widths = [max(len(row[at]) for row in sized if at < len(row)) for at in range(len(cells[0]))]
    for row in cells:
        padded = (cell.ljust(widths[at]) if at < texts else cell.rjust(widths[at]) for at, cell in enumerate(row))
        show("  ".join(padded).rstrip())
