"""One message, read against the state of the conversation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from memlens.shopping.language.clauses import Clauses
from memlens.shopping.language.complaints import with_complaints
from memlens.shopping.language.draft import SearchEdit
from memlens.shopping.language.editing import apply
from memlens.shopping.language.grammar import SOCIAL
from memlens.shopping.language.idioms import in_plain_terms
from memlens.shopping.language.kinds import MOST_KINDS, Kinds, Stretch
from memlens.shopping.language.moods import ITEMS, moods, next_item
from memlens.shopping.language.questions import MOST_ASKED, ProductQuestion, QuestionFinder
from memlens.shopping.language.remarks import with_remarks_apart
from memlens.shopping.language.tagging import Tagger
from memlens.shopping.language.tokens import Tagged, at
from memlens.shopping.language.vocabulary import Vocabulary
from memlens.shopping.records import CATEGORY, Condition, Sort
from memlens.shopping.search import Search, ShopState, together
from memory.language import Embedder

MOST_EARLIER = 8  # requests kept for "back to"
MOST_TOKENS = 400  # of one message; the rest is not read, and a note says so


@dataclass(frozen=True)
class Interpretation:
    state: ShopState  # after the message
    cues: set[str]
    acted: bool  # it asked for products, whether or not that changed the search
    said: set[Condition | Sort | str]  # with the kinds that it named
    question: ProductQuestion | None
    unsold: list[str]
    unchecked: list[Tagged]
    notes: list[str]
    columns: list[str]  # that it asked to see

    @property
    def asks(self) -> bool:
        """Whether it calls for a table."""
        return self.acted or bool(self.unchecked or self.columns or self.cues & {"next", "compare", "count"})

    @property
    def is_chat(self) -> bool:
        """Whether it is surely no request, so that no model need be asked."""
        social = bool(self.cues & {*SOCIAL, "reset", "recalls", "recaps", "forgets", "introduces"}) or self.cues <= {
            "filler",
            "stop",
            "comma",
        }
        return social and not self.asks


class Reader:
    def __init__(self, vocabulary: Vocabulary, embedder: Embedder | None = None):
        self.vocabulary = vocabulary
        self.clauses = Clauses(Tagger(vocabulary), embedder)

    def read(
        self,
        message: str,
        state: ShopState,
        lasting: Sequence[Condition] = (),
        table: Callable[[], Sequence[int]] = tuple,
    ) -> Interpretation:
        """`lasting` are the conditions from facts. `table` gives the rows that were on screen, if they are needed."""
        tagged = self.clauses.tag(message[: 12 * MOST_TOKENS])
        plain = in_plain_terms(with_complaints(tagged[:MOST_TOKENS]), self.vocabulary, fresh=not state.search.wants)
        tokens, question = self._without_question(plain, QuestionFinder(self.vocabulary, state, table))
        cues = _cues(tokens)
        tokens = with_remarks_apart(tokens, self.vocabulary)
        if "reset" in cues:
            tokens = tokens[max(index for index, token in enumerate(tokens) if token.tag == "reset") :]
            state = ShopState()
        kinds = Kinds(self.vocabulary, state.search.kinds)
        parts = kinds.read(tokens)
        self._borrow_kind(parts, state)
        named = {kind for part in parts for kind in part.kinds}
        search = self._starting_point(parts, kinds.refused, cues, state)
        draft = SearchEdit(
            self.vocabulary, state, search, cues, lasting, acted=bool(named) or search is not state.search
        )
        for part in parts:
            draft.kinds = part.kinds or search.kinds
            apply(draft, part.tokens)
        if "habits" in cues:
            draft.waive("")
        if not draft.acted and not draft.unchecked and _takes_back(tokens) and state.before:
            draft.search, draft.acted = state.before, True
        if not search.wants and any(token.role == "firm" for token in draft.unchecked):
            draft.edit()  # "something in purple" is a request, even where nothing of it can be checked
        guesses = [token for token in tokens if token.mistyped and token.tag in ("kind", "value", "word", "product")]
        notes = draft.notes + [f"I read “{token.mistyped}” as “{token.text}”." for token in guesses[:3]]
        if len(tagged) > MOST_TOKENS or len(message) > 12 * MOST_TOKENS:
            notes.append(f"That message is long: I read only its first {MOST_TOKENS} words.")
        after, said = _moved_on(state, draft.finished()), draft.said | named
        return Interpretation(
            after, cues, draft.acted, said, question, kinds.unsold, draft.unchecked, notes, draft.columns
        )

    def _without_question(
        self, tokens: Sequence[Tagged], questions: QuestionFinder
    ) -> tuple[list[Tagged], ProductQuestion | None]:
        """The tokens that are left once the questions are taken out, and those questions as one."""
        rest: list[Tagged] = []
        asked: ProductQuestion | None = None
        for sentence in map(questions.resolve, _sentences(tokens)):
            end = _request_starts(sentence)
            question = questions.find(sentence[:end])
            rest += sentence[end:] if question else sentence
            if asked and question and asked.rows:
                rows = tuple(dict.fromkeys(asked.rows + question.rows))[:MOST_ASKED]
                asked = replace(asked, rows=rows, about=asked.about + question.about)
            asked = asked or question
        return rest, asked

    def _borrow_kind(self, parts: list[Stretch], state: ShopState) -> None:
        """“Cheaper than the Air” is about things of the Air's kind."""
        if len(parts) != 1 or parts[0].kinds:
            return
        tokens = parts[0].tokens
        rows = [t.rows[0] for t, mood in zip(tokens, moods(tokens), strict=True) if t.rows and mood in ("", "with")]
        if "" not in state.search.wants and any(
            t.tag == "adjective" and t.adjective and t.adjective.degree == "more" for t in tokens
        ):
            rows = rows or list(state.shown.latest[:1] if state.shown.latest != state.shown.listed else ())
        if not rows or (any(state.search.kinds) and self.vocabulary.of_kinds(state.search.kinds)[rows[0]]):
            return
        if any(state.search.kinds) or not any(token.tag == "everything" for token in tokens):
            parts[0].kinds = self.vocabulary.kinds_of(rows[0])[-1:]

    def _starting_point(self, parts: list[Stretch], refused: list[str], cues: set[str], state: ShopState) -> Search:
        """The search that this message edits: the standing one, an earlier one, or a fresh one."""
        search = state.search
        kinds = tuple(dict.fromkeys(kind for part in parts for kind in part.kinds))
        tokens = [token for part in parts for token in part.tokens]
        bare = not any(token.tag in ITEMS for token in tokens)
        if "unfilter" in cues or (kinds and (_asks_at_all(tokens) or (bare and _asks_for_all(tokens)))):
            return Search(dict.fromkeys(kinds or search.kinds, ()))
        if not kinds:
            return self._with_no_kind(refused, cues, state, bare)
        if "back" in cues:
            for earlier in (search, *reversed(state.earlier)):
                if set(kinds) <= set(earlier.wants):
                    return replace(earlier, wants={kind: earlier.wants[kind] for kind in kinds})
        if set(kinds) <= set(search.wants):
            # "Keep the mouse under 50" leaves both kinds; "just the mouse" and "show me mice under 50" leave one.
            bounded = any(token.tag in ITEMS and not token.adjective for token in tokens)
            pointed = any("the" in token.word.split() for token in tokens) or not cues & {"want", "instead"}
            keeps_both = bounded and pointed and "only" not in cues
            return search if keeps_both else replace(search, wants={kind: search.wants[kind] for kind in kinds})
        narrows = not (self.vocabulary.of_kinds(kinds) & ~self.vocabulary.of_kinds(search.kinds)).any()
        if (narrows and len(search.wants) == 1) or _carries_all(tokens):
            wants = dict.fromkeys(kinds, together(c for c in search.conditions if c.field != CATEGORY))
            return replace(search, wants=wants)
        return Search({kind: search.wants.get(kind, ()) for kind in kinds})

    def _with_no_kind(self, refused: list[str], cues: set[str], state: ShopState, bare: bool) -> Search:
        search = state.search
        if "everything" in cues and not cues & {"thanks", "bye"}:
            search = Search({"": ()}) if bare or any(search.kinds) or "whole" in cues else search
        if refused:
            if not set(refused) & set(search.kinds):
                barred = Condition(CATEGORY, "not in", tuple(dict.fromkeys(refused))[:MOST_KINDS])
                inside = (self.vocabulary.of_kinds(search.kinds) & self.vocabulary.of_kinds(barred.words)).any()
                wants = {kind: (*search.wants.get(kind, ()), barred) for kind in search.kinds}
                return replace(search, wants=wants) if inside else search
            wants = {kind: own for kind, own in search.wants.items() if kind not in refused}
            return replace(search, wants=wants) if wants else Search()
        if "returns" in cues and bare and state.before:
            return state.before
        return search


def _moved_on(state: ShopState, search: Search) -> ShopState:
    if search == state.search:
        return state
    earlier = state.earlier
    if any(state.search.kinds) and not set(state.search.kinds) <= set(search.kinds):
        earlier = (*(old for old in earlier if old.kinds != state.search.kinds), state.search)[-MOST_EARLIER:]
    return replace(state, search=search, earlier=earlier, before=state.search if state.search.wants else None)


def _sentences(tokens: Sequence[Tagged]) -> list[list[Tagged]]:
    sentences: list[list[Tagged]] = [[]]
    for token in tokens:
        sentences[-1].append(token)
        if token.tag == "stop":
            sentences.append([])
    return [sentence for sentence in sentences if sentence]


def _request_starts(sentence: Sequence[Tagged]) -> int:
    """Where a question turns into a request, as in "what does it weigh, and keep it under 500"; else its end."""
    for index, token in enumerate(sentence):
        if index > 1 and token.tag in ("comma", "and", "but"):
            tags = {later.tag for later in sentence[index:]}
            if "product" not in tags and (tags >= {"bound", "number"} or tags >= {"want", "kind"}):
                return index
    return len(sentence)


def _cues(tokens: Sequence[Tagged]) -> set[str]:
    """The tags of a message, and four more that only the words themselves show."""
    cues = {token.tag for token in tokens}
    for index, token in enumerate(tokens):
        after = at(tokens, index + 1)
        if token.word == "instead":
            cues.add("swap")
        elif token.tag == "everything" and token.word != "everything":
            cues.add("whole")
        elif token.word == "go back" or (token.word == "back to" and after.word in ("the", "what")):
            cues.add("returns")
        elif token.word == "i meant" or (token.word, after.tag, at(tokens, index + 2).tag) == ("no", "comma", "bound"):
            cues.add("retracts")
    return cues


def _asks_for_all(tokens: Sequence[Tagged]) -> bool:
    """“Show me all the laptops” and “any laptop will do” lift the conditions; “any laptops?” does not."""
    for index, token in enumerate(tokens):
        if token.tag == "any" and at(tokens, head := next_item(tokens, index)).tag == "head":
            return token.word != "any" or at(tokens, head + 1).tag == "allowed"
    return False


def _asks_at_all(tokens: Sequence[Tagged]) -> bool:
    """“Are there any red tents at all?” keeps nothing of the earlier request."""
    ends = any((first.word, second.word) == ("at", "all") for first, second in pairwise(tokens))
    return ends and not any(token.tag in ("not", "drop", "dropped") for token in tokens)


def _carries_all(tokens: Sequence[Tagged]) -> bool:
    """“The same for tablets”, where “same budget” carries one column."""
    return any(t.word == "same" and at(tokens, next_item(tokens, i)).tag != "field" for i, t in enumerate(tokens))


def _takes_back(tokens: Sequence[Tagged]) -> bool:
    """“Scratch that” and “actually it doesn't matter” take back the last change. A bare “I don't care” does not."""
    words = {token.word for token in tokens}
    turned = any(token.tag in ("drop", "dropped") for token in tokens) and not any(t.tag in ITEMS for t in tokens)
    return turned and bool(words & {"that", "last", "undo", "never mind", "nevermind", "nvm", "actually", "forget"})
