"""From a filter to its table, its picks and its reply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from memlens.shopping.language.reader import Interpretation
from memlens.shopping.matching import Matching
from memlens.shopping.model_engine import OFFERED, ModelEngine
from memlens.shopping.phrasing import plural
from memlens.shopping.records import CATEGORY, Condition, Count, Filter, Piece, Rows, ShopAnswer
from memlens.shopping.replies import Replies
from memlens.turn import Request
from memory.language import listing

PICKS = 3


@dataclass
class Results:
    """Made for one turn."""

    replies: Replies
    engine: ModelEngine
    request: Request
    meant: Interpretation

    def __post_init__(self) -> None:
        self.vocabulary, self.ranker = self.replies.vocabulary, self.replies.ranker
        self.phrasing, self.catalog = self.replies.phrasing, self.replies.catalog

    def of(self, chosen: Filter, pieces: tuple[Piece, ...]) -> ShopAnswer:
        matching = Matching(self.vocabulary, chosen)
        for key, count in matching.unknown().items():
            why = "products were left out because they give" if count > 1 else "product was left out because it gives"
            self.request.note(f"{count:,} {why} no {self.catalog.fields[key].label}.")
        counts = tuple(Count(self.phrasing.labelled(c), alone, together) for c, alone, together in matching.counts())
        answer = ShopAnswer(reply="", catalog=self.catalog, pieces=pieces, filter=chosen, counts=counts)
        if matching.mask.any():
            self._note_needs(matching)
            answer = self._recommended(answer, chosen, self.ranker.rank(matching.mask, chosen))
        else:
            rows = matching.nearest_first(self.ranker.ordered(()))
            self.request.note("Nothing passed the filter, so the table shows the whole catalogue, nearest first.")
            answer = replace(answer, reply=self.replies.nothing_fits(matching, rows[0]), rows=rows, fallback=True)
        return replace(answer, columns=self.columns(chosen, answer.rows[:PICKS].tolist()))

    def _note_needs(self, matching: Matching) -> None:
        for need in matching.filter.needs:
            if need in self.meant.said and not self.ranker.mentioned(need, matching.mask):
                effect = "only its meaning orders the list" if self.ranker.by_meaning() else "it changes nothing"
                self.request.note(f"No match's text speaks of “{need.removeprefix('for ')}”, so {effect}.")

    def _recommended(self, answer: ShopAnswer, chosen: Filter, rows: Rows) -> ShopAnswer:
        meant = self.meant
        wants_more = "next" in meant.cues and not meant.acted and bool(meant.state.shown.listed)
        seen = (
            np.flatnonzero(self.catalog.of_products(meant.state.shown.listed)[rows]).max(initial=-1) + 1
            if wants_more
            else 0
        )
        offered = rows[seen:] if seen < len(rows) else rows
        picks, unmet = self._picks(chosen.kinds, offered)

        def by_rules() -> tuple[str, tuple[int, ...]]:
            columns = [*meant.columns, *(self.replies.specs(picks) if "compare" in meant.cues else ())]
            lines = ["There are no more."] if seen == len(rows) else []
            lines.append(self.replies.recommend(chosen, len(rows), picks, columns))
            if unmet and not wants_more:
                lines.append(f"No {listing([plural(kind) for kind in unmet], 'or')} fit.")
            return "\n".join(lines), picks

        if meant.question:
            reply, picks = by_rules()
        else:
            shortlist = list(dict.fromkeys((*picks, *offered[:OFFERED].tolist())))
            reply, picks = self.request.step(
                "recommendation",
                lambda model: self.engine.recommend(model, self.request, answer.rewrite or "", len(rows), shortlist),
                by_rules,
            )
        if picks != tuple(rows[: len(picks)]):
            rows = np.concatenate([picks, rows[~np.isin(rows, picks)]])
        return replace(answer, reply=reply, rows=rows, picks=picks, asked=picks if "compare" in meant.cues else ())

    def _picks(self, kinds: Sequence[str], rows: Rows) -> tuple[tuple[int, ...], list[str]]:
        """The best few, with at least one of each kind asked for; and the kinds of which there is none."""
        places = {kind: np.flatnonzero(self.vocabulary.of_kind(kind)[rows])[:1] for kind in kinds}
        firsts = [int(place) for found in places.values() for place in found]
        chosen = list(dict.fromkeys([*firsts, *range(min(PICKS, len(rows)))]))[:PICKS]
        return tuple(rows[sorted(chosen)].tolist()), [kind for kind, found in places.items() if not len(found)]

    def columns(self, chosen: Filter, rows: Sequence[int]) -> tuple[str, ...]:
        """The name, what the request is about, and then what these products state."""
        named = [*(c.field for c in chosen.conditions), *(order.field for order in chosen.sort), *self.meant.columns]
        keys = [key for key in ("price", "rating", *named, *self.replies.specs(rows)) if key in self.catalog.fields]
        first, last = ([key] * any(self.catalog.cell(key, row) for row in rows) for key in (CATEGORY, "description"))
        return tuple(dict.fromkeys(("name", *first, *keys, *last)))

    def with_question(self, answer: ShopAnswer) -> ShopAnswer:
        """Answer the message's question, after its search if it had one too."""
        question, searched = self.meant.question, self.meant.acted
        assert question
        if searched and not question.choices and not question.named:  # "A cheap one. What does it weigh?"
            if answer.fallback:
                return answer
            question = replace(question, rows=answer.picks[:1])
        within = Matching(self.vocabulary, answer.filter).mask if answer.filter and answer.matches else None
        reply = self.replies.answer(question, within)
        columns = self.columns(answer.filter or Filter(), question.rows) if question.rows else answer.columns
        reply = f"{answer.reply}\n{reply}" if searched else reply
        return replace(answer, reply=reply, asked=question.rows, columns=columns)

    def not_sold(self) -> ShopAnswer:
        """Nothing passes, and nothing is near. The standing request is there again on the next turn."""
        things = tuple(map(plural, self.meant.unsold))
        chosen = Filter((Condition(CATEGORY, "in", things),))
        rows = self.catalog.once(self.ranker.ordered(()))
        return ShopAnswer(
            reply=f"{self.replies.not_sold(things)} {self.replies.what_is_sold()}",
            catalog=self.catalog,
            pieces=(Piece(f"I am looking for {listing(things)}", "message"),),
            filter=chosen,
            chips=self.phrasing.chips(chosen, Filter(), ()),
            rows=rows,
            fallback=True,
            counts=(Count(listing(things, "or"), 0, 0),),
            columns=self.columns(Filter(), rows[:PICKS].tolist()),
        )
