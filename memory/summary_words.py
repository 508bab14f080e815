"""Whether a summary holds anything of a message. A summarizer does not say what it kept, so the words must show it."""

import re

from memory.language import cached, terms

SHARE = 0.6  # of a clause's terms: a summary may reword
LONGEST = 4000  # characters of a message that are looked at

_CLAUSE_END = re.compile(r"[.,;:!?]\s|\n| and | but ")


@cached(4096)  # each turn asks again about the same few dozen messages
def _clauses(text: str) -> tuple[frozenset[str], ...]:
    return tuple(frozenset(terms(clause)) for clause in _CLAUSE_END.split(text))


class SummaryWords:
    def __init__(self, summary: str) -> None:
        self._lines = [frozenset[str]().union(*_clauses(line)) for line in summary.splitlines()]
        self._all = frozenset[str]().union(*self._lines)

    def hold(self, text: str) -> bool:
        """Whether one line of the summary has most of one clause of the text, and every figure in that clause."""
        for clause in _clauses(text[:LONGEST]) if self._all else ():
            if clause and len(clause & self._all) >= (enough := SHARE * len(clause)):
                figures = {term for term in clause if term[0].isdigit()}
                if any(figures <= line and len(clause & line) >= enough for line in self._lines):
                    return True
        return False
