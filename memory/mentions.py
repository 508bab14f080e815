"""Where a text gives away facts that are to be forgotten."""

from collections.abc import Collection, Sequence
from itertools import groupby

from memory.phrases import Phrases, Span, key, words_of
from memory.records import Fact
from memory.senses import Closeness, Spot, means
from memory.traces import Trace, traces_of

NEAR = 1000  # characters of a question that help to read its reply


class Mentions:
    """Finds some facts and phrases in texts, and passes over the statements of the facts that are kept."""

    def __init__(
        self, doomed: Sequence[Fact], kept: Sequence[Fact] = (), phrases: Collection[str] = (), *, values: bool = True
    ) -> None:
        """Without `values`, a fact is found only where it is quoted."""
        clauses = {fact.text for fact in doomed}
        # Where one clause told two facts, only the other's value can be spared.
        spared = [(key(words_of(fact.value if fact.text in clauses else fact.text)), fact) for fact in kept]
        holders: dict[str, set[str]] = {}
        for words, fact in spared:
            for word in words:
                holders.setdefault(word, set()).add(fact.subject)
        shared = clauses & {fact.text for fact in kept}
        traces = [(key(words_of(phrase)), Trace("phrase")) for phrase in phrases]
        for fact in doomed:
            found = traces_of(fact, holders, whole=fact.text not in shared)
            traces += [(words, trace) for words, trace in found if values or trace.kind == "clause"]
        self._spared, self._traces = Phrases(spared), Phrases(traces)

    def find(
        self, text: str, near: str = "", told: Collection[int] = (), shown: Collection[int] = ()
    ) -> list[tuple[Span, int]]:
        """Each stretch to blank, with its fact's id.

        `near` is what the text answers or stands under. Facts were `told` in its exchange, or `shown` in its prompt.
        """
        if not self._traces.may_be_in(text) or not (matches := list(self._traces.find(words := words_of(text)))):
            return []
        spared = {place for start, end, _ in self._spared.find(words) for place in range(start, end)}
        around = key(words_of(near[:NEAR]))
        found = []
        for start, end, trace in matches:
            closeness = Closeness.TOLD if trace.fact in told else Closeness(trace.fact in shown)
            if means(trace, Spot(words, start, end), around, closeness):
                staying = set() if trace.kind == "phrase" else spared
                for stays, run in groupby(range(start + trace.lead, end), staying.__contains__):
                    if not stays and (places := list(run)):
                        found.append(((words[places[0]].start, words[places[-1]].end), trace.fact))
        return found
