"""Long texts as passages. A page-long reply has most of any question's words somewhere, so its parts are judged."""

import re
from collections.abc import Iterator

PASSAGE = 400  # characters, at most: a prompt's line for an old message has room for that
SHORTEST = PASSAGE // 3

# Where to cut, best first: before a heading; after a paragraph, line, sentence, JSON record, clause or word.
_CUTS = [
    re.compile(cut)
    for cut in (
        r"\n(?=#+ )",
        r"\n\s*\n",
        r"\n(?=\S)",
        r"\n",
        r"(?<!\d)[.!?]\s|[。！？]",
        r"\},",
        r"[,;]\s|[，、]",
        r"\s",
    )
]


def passages(text: str) -> Iterator[tuple[int, int]]:
    """Where each passage starts and ends. Together they hold the whole text but for the space between them."""
    start = 0
    while start < len(text):
        end = len(text) if len(text) - start <= PASSAGE else _cut(text, start)
        piece = text[start:end]
        if piece.strip():
            yield end - len(piece.lstrip()), start + len(piece.rstrip())
        start = end


def _cut(text: str, start: int) -> int:
    for cut in _CUTS:
        ends = [found.end() for found in cut.finditer(text, start + SHORTEST, start + PASSAGE)]
        # A heading, or a line that ends in a colon, belongs with what follows it.
        if ends := [end for end in ends if not _introduces(text[start:end].rstrip().rpartition("\n")[2])]:
            return ends[-1]
    return start + PASSAGE


def _introduces(line: str) -> bool:
    return len(line) < SHORTEST and (line.startswith("#") or line.endswith((":", ":**")))
