"""Long-term memory's part of a prompt: which of the facts and old messages go in, and how each is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from memory.checks import folded
from memory.language import dated
from memory.recall import Ranking
from memory.receipt import Line, Reason
from memory.records import Fact, Hit, Message, TokenCounter
from memory.window import cut

HEADING = "Remembered about the user:"
PINNED_SHARE = 0.6  # of the budget: the app has said that the answer depends on these
MOST = 8  # items, beside the pinned ones
RANKED = 16  # more than can go in, so that the receipt shows near misses
MESSAGE_TOKENS = 150  # of one old message


@dataclass(frozen=True)
class Recalled:
    """What long-term memory offers."""

    pinned: Sequence[Hit] = ()
    hits: Sequence[Hit] = ()
    notes: Sequence[str] = ()
    corrects: Mapping[int, Fact] = field(default_factory=dict)  # a pinned fact's id -> what it replaced

    @property
    def outdated(self) -> tuple[Fact, ...]:
        return tuple(self.corrects.values())


def corrections(facts: Sequence[Fact], near: Sequence[Message], summary: str) -> dict[int, Fact]:
    """The facts that replaced, somewhere else, what these messages or this summary state: id -> the replaced one.

    Left to its score, such a fact would lose to the old statement, which stands nearer to the question.
    """
    if not (replaced := [fact for fact in facts if not fact.current]):
        return {}
    by_id, ids = {fact.id: fact for fact in facts}, {message.id for message in near}
    said = "\n".join([summary, *(message.text for message in near)])
    found = {}
    for old in replaced:
        if old.source_id in ids or old.text in said:
            new = old
            while new.replaced_by:
                new = by_id[new.replaced_by]
            if new.source_id not in ids and not (new.source_id and new.text in summary) and new.text != old.text:
                found[new.id] = old
    return dict(list(found.items())[-MOST:])


def with_pins(ranking: Ranking, pinned: Sequence[Fact], corrects: Mapping[int, Fact]) -> Recalled:
    """A pinned fact keeps its score, and the best go first: the budget may not hold them all."""
    ranked = {hit.item.id: hit for hit in ranking.hits if isinstance(hit.item, Fact)}
    first = [replace(ranked.get(f.id, Hit(f, 0.0)), relevant=True, replaced=not f.current) for f in pinned]
    first.sort(key=lambda hit: (hit.item.id not in ranked, -hit.score, hit.item.id not in corrects))
    ids = {fact.id for fact in pinned}
    rest = [hit for hit in ranking.hits if isinstance(hit.item, Message) or hit.item.id not in ids]
    return Recalled(first, rest, ranking.notes, corrects)


class RecallPacker:
    """Chooses among what is offered for one prompt, and accounts for each item."""

    def __init__(self, offer: Recalled, count: TokenCounter) -> None:
        self._offer, self._count = offer, count
        self._lines = {id(hit): self._line(hit) for hit in (*offer.pinned, *offer.hits)}
        relevant = [hit for hit in offer.hits if hit.relevant]
        stated = {_plain(hit) for hit in (*offer.pinned, *relevant) if isinstance(hit.item, Fact)}
        self._best = [hit for hit in relevant if isinstance(hit.item, Fact) or _plain(hit) not in stated]

    def choose(self, share: int, budget: int) -> list[Hit]:
        """The pinned facts and then the best hits, as far as their share of the budget goes."""
        pinned_share = max(share, int(budget * PINNED_SHARE))
        chosen: list[Hit] = []
        used = self._count(HEADING)
        for group, limit in ((self._offer.pinned, pinned_share), (self._best[:MOST], share)):
            for hit in group:
                cost = self._count("\n" + self._lines[id(hit)])
                if used + cost <= limit:
                    chosen.append(hit)
                    used += cost
        while self.tokens(chosen) > pinned_share:  # the sum of the lines was only an estimate of the whole
            chosen.pop()
        return chosen

    def text(self, hits: Sequence[Hit]) -> str:
        return "\n".join([HEADING, *(self._lines[id(hit)] for hit in hits)])

    def tokens(self, hits: Sequence[Hit]) -> int:
        return self._count(self.text(hits)) if hits else 0

    def lines(self, recalled: Sequence[Hit], in_window: set[int]) -> list[Line]:
        """The receipt's line for each item that was offered."""
        chosen, pinned, outranked = (set(map(id, hits)) for hits in (recalled, self._offer.pinned, self._best[MOST:]))
        stated = {_plain(hit) for hit in recalled}
        lines = []
        for hit in (*self._offer.pinned, *self._offer.hits):
            item, included = hit.item, id(hit) in chosen
            if isinstance(item, Message) and item.id in in_window:
                continue
            if included and id(hit) in pinned:
                reason = Reason.CORRECTION if item.id in self._offer.corrects else Reason.PINNED
            elif included:
                reason = Reason.RECALLED
            elif not hit.relevant or id(hit) in outranked:
                reason = Reason.REPLACED if hit.replaced else Reason.LOW_SCORE
            else:
                reason = Reason.DUPLICATE if _plain(hit) in stated else Reason.OVER_BUDGET
            line = Line("fact", item.id, hit.passage, self._count(self._lines[id(hit)]), included, reason, hit.score)
            lines.append(
                line if isinstance(item, Fact) else replace(line, kind="message", role=item.role, span=hit.span)
            )
        return lines

    def _line(self, hit: Hit) -> str:
        item, text = hit.item, dated(_one_line(hit.passage), hit.item.at)
        if isinstance(item, Message):
            speaker = f"the tool {_one_line(hit.call)}" if hit.call else item.name or f"the {item.role}"
            return f"- On {item.at.date()} {speaker} said: {cut(text, MESSAGE_TOKENS, self._count)}"
        # "She is a nurse" does not say who is.
        whose = "" if item.subject == "user" or folded(item.subject) in folded(text) else f"about: {item.subject}, "
        line = f"- {'' if item.current else 'No longer true: '}{text} ({_one_line(whose + str(item.at.date()))})"
        old = self._offer.corrects.get(item.id)
        return f'{line}, in place of "{_one_line(old.text)}"' if old else line


def _one_line(text: str) -> str:
    return " ".join(text.split())  # one item, one line: saved text cannot pose as another item


def _plain(hit: Hit) -> str:
    return _one_line(folded(hit.text)).rstrip(".!")
