"""The shop: message -> standalone request -> typed filter -> table -> recommendation."""

from collections.abc import Sequence
from dataclasses import replace

from memlens.shopping.catalog import Catalog
from memlens.shopping.examples import examples
from memlens.shopping.history import History, Preference, is_preference
from memlens.shopping.language.reader import Reader, Reading
from memlens.shopping.language.vocabulary import Vocabulary
from memlens.shopping.model_engine import REWRITE, ModelEngine, marked
from memlens.shopping.phrasing import Phrasing
from memlens.shopping.ranking import Ranker
from memlens.shopping.records import Condition, Filter, Order, Piece, ShopAnswer, Source
from memlens.shopping.replies import Replies
from memlens.shopping.results import Results
from memlens.shopping.search import Search, State
from memlens.turn import App, Request
from memory import Embedder, Message, Pin
from memory.language import listing


class Shop(App[ShopAnswer]):
    """One for each catalogue, shared by all visitors. It keeps nothing of a conversation between turns."""

    name = "shop"
    instructions = REWRITE

    def __init__(self, catalog: Catalog, embedder: Embedder | None = None, wait: bool = True):
        self.catalog = catalog
        self.vocabulary = Vocabulary(self.catalog)
        self.reader = Reader(self.vocabulary)
        self.phrasing = Phrasing(self.vocabulary)
        self.history = History(self.reader, self.phrasing)
        self.ranker = Ranker(self.vocabulary, embedder, wait)
        self.replies = Replies(self.phrasing, self.ranker)
        self.engine = ModelEngine(self.history, self.replies)
        self._examples = examples(self.phrasing)

    def examples(self) -> list[str]:
        return list(self._examples)

    def pin(self, message: str) -> Pin:
        return is_preference

    def summarize(self, summary: str, messages: Sequence[Message], tokens: int) -> str:
        return self.history.summary(summary, messages, tokens)

    def answer(self, request: Request) -> ShopAnswer:
        context = request.context
        preferences = self.history.preferences(context.facts)
        lasting = [preference.condition for preference in preferences]
        before = self.history.replay(context.summary, context.window, lasting)
        reading = self.reader.read(request.message, before, lasting)
        results = Results(self.replies, self.engine, request, reading)
        if context.lost:
            request.note(
                f"{context.lost:,} older messages are not in the prompt: whatever only they asked for is lost."
            )
        if reading.unsold:
            request.note(self.replies.not_sold(reading.unsold))
            if not reading.acted:
                return results.not_sold()
        answer = self._search(results, before, preferences)
        if reading.unsold:
            answer = replace(answer, reply=f"{self.replies.not_sold(reading.unsold)}\n{answer.reply}")
        return results.with_question(answer) if reading.question else answer

    def _search(self, results: Results, before: State, preferences: Sequence[Preference]) -> ShopAnswer:
        request, reading = results.request, results.reading
        search, applied = self.history.with_preferences(reading.state.search, preferences)
        previous = self.history.with_preferences(before.search, preferences)[0].filter()
        facts = {p.condition: p.fact.text for p in applied if p.condition not in reading.said}

        def source(item: Condition | Order | str) -> Source:
            return "fact" if item in facts else "message" if item in reading.said or not item else "conversation"

        if "habit" in reading.cues and reading.acted and not before.search.wants and not any(search.kinds):
            noted = listing([self.phrasing.condition(condition) for condition in search.conditions])
            return self._chat(f"Noted: {noted}. What are you looking for?" if noted else "What are you looking for?")
        pieces = self.phrasing.rewrite(search, source, search.waived if preferences else ())
        chosen = search.filter() if search.wants and (reading.asks or reading.question) else None
        if request.model and not reading.question and not reading.is_chat:
            pieces, chosen = self._by_model(request, reading, pieces, chosen)
        else:
            _note_reading(request, reading)
        if chosen is None:
            return self._without_filter(reading, search, previous)
        answer = results.of(chosen, pieces)
        new_facts = dict.fromkeys(f"“{text}”" for c, text in facts.items() if c not in previous.conditions)
        reply = f"{answer.reply}\nFrom memory: {listing(list(new_facts))}." if new_facts else answer.reply
        return replace(answer, reply=reply, chips=self.phrasing.chips(chosen, previous, list(facts)))

    def _by_model(
        self, request: Request, reading: Reading, pieces: tuple[Piece, ...], chosen: Filter | None
    ) -> tuple[tuple[Piece, ...], Filter | None]:
        """The model's rewrite and filter. The built-in ones, given here, stand in for whichever fails."""
        own = "".join(piece.text for piece in pieces) if chosen else ""
        text = request.step("rewrite", lambda model: self.engine.rewrite(model, request, reading), lambda: own)
        written = (
            request.step("filter", lambda model: self.engine.filter(model, request, text), lambda: None)
            if text
            else None
        )
        if text == own or (text and written is None):
            _note_reading(request, reading)
            return pieces, written or chosen
        return marked(text, request), written

    def _without_filter(self, reading: Reading, search: Search, previous: Filter) -> ShopAnswer:
        reply = self.replies.small_talk(reading.cues, search)
        if not search.wants and (reading.acted or "reset" in reading.cues):
            return replace(self._chat(f"Starting afresh. {reply}"), chips=self.phrasing.chips(Filter(), previous, ()))
        return self._chat(f"I didn't understand that. {reply}" if reading.unchecked else reply)

    def _chat(self, reply: str) -> ShopAnswer:
        return ShopAnswer(reply=reply, catalog=self.catalog)


def _note_reading(request: Request, reading: Reading) -> None:
    for note in reading.notes:
        request.note(note)
    if reading.unchecked:
        words = list(dict.fromkeys(f"“{token.text[:60]}”" for token in reading.unchecked))[:5]
        it = "they exclude" if len(words) > 1 else "it excludes"
        request.note(f"I can't check {listing(words, 'or')} in this catalogue, so {it} nothing.")
