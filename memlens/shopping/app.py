"""The shop: message -> standalone request -> typed filter -> table -> recommendation."""

from collections.abc import Sequence
from dataclasses import replace

from memlens.shopping.catalog import Catalog
from memlens.shopping.chatting import about_the_user, greeting, small_talk
from memlens.shopping.examples import examples
from memlens.shopping.history import History
from memlens.shopping.language.reader import Interpretation, Reader
from memlens.shopping.language.vocabulary import Vocabulary
from memlens.shopping.model_engine import REWRITE, ModelEngine, marked
from memlens.shopping.phrasing import Phrasing
from memlens.shopping.preferences import Preference, Preferences
from memlens.shopping.ranking import Ranker
from memlens.shopping.records import Condition, Filter, Piece, ShopAnswer, Sort, Source
from memlens.shopping.replies import Replies
from memlens.shopping.results import Results
from memlens.shopping.search import Search, ShopState
from memlens.turn import App, Request
from memory import Embedder, Message, Pin, statements
from memory.language import Sentence, listing


class Shop(App[ShopAnswer]):
    """One for each catalogue, shared by all visitors. It keeps nothing of a conversation between turns."""

    name = "shop"
    instructions = REWRITE
    answers = ("recalls", "hello")

    def __init__(self, catalog: Catalog, embedder: Embedder | None = None, wait: bool = True):
        self.catalog = catalog
        self.vocabulary = Vocabulary(self.catalog)
        self.reader = Reader(self.vocabulary, embedder)
        self.phrasing = Phrasing(self.vocabulary)
        self.preferences = Preferences(self.reader, embedder)
        self.ranker = Ranker(self.vocabulary, embedder, wait)
        self.history = History(self.reader, self.preferences, self.ranker)
        self.replies = Replies(self.phrasing, self.ranker)
        self.engine = ModelEngine(self.history, self.replies)
        self._examples = examples(self.phrasing)

    def examples(self) -> list[str]:
        return list(self._examples)

    def pin(self, message: str) -> Pin:
        return self.preferences.matters

    def summarize(self, summary: str, messages: Sequence[Message], tokens: int) -> str:
        return self.history.summary(summary, messages, tokens)

    def answer(self, request: Request) -> ShopAnswer:
        context = request.context
        preferences = self.preferences.among(context.facts)
        before = self.history.replay(context.summary, context.window, preferences)
        meant = self.history.read(request.message, before, preferences)
        told = statements(request.reading)
        kept = request.reading.note or request.reading.doing("keeps")  # "remember that ..."
        wants = tuple(sentence for sentence in told if not (kept or self.preferences.lasts(sentence)))
        news = [sentence for sentence in told if sentence not in wants]
        answer = self._answer(Results(self.replies, self.engine, request, meant), before, preferences, news)
        search = meant.state.search
        disliked = self.preferences.disliked(request.message, preferences) if "recalls" in meant.cues else []
        personal = about_the_user(request, meant, self.phrasing.sentence(search) if search.wants else "", disliked)
        if answer.filter or answer.asked:
            personal = personal or greeting(request, meant)
        else:
            answer = replace(answer, reply="") if personal and not meant.question else answer
        return replace(answer, reply=f"{personal}\n{answer.reply}".strip(), wants=wants)

    def _answer(
        self, results: Results, before: ShopState, preferences: Sequence[Preference], news: Sequence[Sentence]
    ) -> ShopAnswer:
        request, meant, context = results.request, results.meant, results.request.context
        if context.lost:
            request.note(
                f"{context.lost:,} older messages are not in the prompt: whatever only they asked for is lost."
            )
        if self.history.is_about_another_catalogue(context.window):
            request.note(f"The products listed earlier are not in {self.catalog.name}, which this answer comes from.")
        if meant.unsold:
            request.note(self.replies.not_sold(meant.unsold))
            if not meant.acted:
                return results.not_sold()
        answer = self._search(results, before, preferences, news)
        if meant.unsold:
            answer = replace(answer, reply=f"{self.replies.not_sold(meant.unsold)}\n{answer.reply}")
        return results.with_question(answer) if meant.question else answer

    def _search(
        self, results: Results, before: ShopState, preferences: Sequence[Preference], news: Sequence[Sentence]
    ) -> ShopAnswer:
        request, meant = results.request, results.meant
        search, applied = self.preferences.applied_to(meant.state.search, preferences)
        previous = self.preferences.applied_to(before.search, preferences)[0].filter()
        facts = {p.condition: p.fact.text for p in applied if p.condition not in meant.said}

        def source(item: Condition | Sort | str) -> Source:
            return "fact" if item in facts else "message" if item in meant.said or not item else "conversation"

        standing = {condition for sentence in news for condition in self.preferences.leaning(sentence.text).conditions}
        if news and not (before.search.wants or meant.question) and _is_only(search, {*standing, *facts}):
            # "I hate Asus" calls for no table yet.
            return self._chat(small_talk(self.replies, request, meant, Search(), news))
        pieces = self.phrasing.rewrite(search, source, search.waived if preferences else ())
        chosen = search.filter() if search.wants and (meant.asks or meant.question) else None
        if request.model and not meant.question and not meant.is_chat:
            pieces, chosen = self._by_model(request, meant, pieces, chosen)
        else:
            _note_doubts(request, meant)
        if chosen is None:
            return self._without_filter(
                meant, small_talk(self.replies, request, meant, search, news), previous, bool(news)
            )
        answer = results.of(chosen, pieces)
        new_facts = dict.fromkeys(f"“{text}”" for c, text in facts.items() if c not in previous.conditions)
        reply = f"{answer.reply}\nFrom memory: {listing(list(new_facts))}." if new_facts else answer.reply
        return replace(answer, reply=reply, chips=self.phrasing.chips(chosen, previous, list(facts)))

    def _by_model(
        self, request: Request, meant: Interpretation, pieces: tuple[Piece, ...], chosen: Filter | None
    ) -> tuple[tuple[Piece, ...], Filter | None]:
        """The model's rewrite and filter. The built-in ones, given here, stand in for whichever fails."""
        own = "".join(piece.text for piece in pieces) if chosen else ""
        text = request.step("rewrite", lambda model: self.engine.rewrite(model, request, meant), lambda: own)
        written = (
            request.step("filter", lambda model: self.engine.filter(model, request, text), lambda: None)
            if text
            else None
        )
        if text == own or (text and written is None):
            _note_doubts(request, meant)
            return pieces, written or chosen
        return marked(text, request), written

    def _without_filter(self, meant: Interpretation, reply: str, previous: Filter, noted: bool) -> ShopAnswer:
        if not meant.state.search.wants and (meant.acted or "reset" in meant.cues):
            return replace(self._chat(f"Starting afresh. {reply}"), chips=self.phrasing.chips(Filter(), previous, ()))
        return self._chat(f"I didn't understand that. {reply}" if meant.unchecked and not noted else reply)

    def _chat(self, reply: str) -> ShopAnswer:
        return ShopAnswer(reply=reply, catalog=self.catalog)


def _is_only(search: Search, conditions: set[Condition]) -> bool:
    return not (any(search.kinds) or search.needs or search.sort) and set(search.conditions) <= conditions


def _note_doubts(request: Request, meant: Interpretation) -> None:
    for note in meant.notes:
        request.note(note)
    if meant.unchecked:
        words = list(dict.fromkeys(f"“{token.text[:60]}”" for token in meant.unchecked))[:5]
        it = "they exclude" if len(words) > 1 else "it excludes"
        request.note(f"I can't check {listing(words, 'or')} in this catalogue, so {it} nothing.")
