"""What each experiment found. A verdict is put into words from the run itself, so it can go against the lesson."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

from memlens.lesson.engine import Exchange
from memlens.turn import Answer
from memory import Fact, Ranking, Reason
from memory.language import Choice, counted, listing

if TYPE_CHECKING:
    from memlens.lesson.newprocess import NextTurn
    from memlens.research.records import ResearchAnswer
    from memlens.shopping.records import ShopAnswer


class Result(ABC):
    @property
    @abstractmethod
    def holds(self) -> bool:
        """Whether this run bore out the step's idea."""

    @property
    @abstractmethod
    def verdict(self) -> str: ...


def _is(yes: bool) -> str:
    return "is" if yes else "is not"


@dataclass(frozen=True)
class Quiz(Result):
    """Something was told, and later asked for."""

    exchanges: tuple[Exchange[Answer], ...]  # that the engine answered; the question is last
    answer: str  # the word that a right reply holds

    @property
    def asked(self) -> Exchange[Answer]:
        return self.exchanges[-1]

    @property
    def rows(self) -> int:
        """In the database before the question."""
        return sum(line.count for line in self.asked.context.receipt if line.kind == "message")

    @property
    def in_prompt(self) -> bool:
        return any(self.answer in part.content for part in self.asked.prompt)

    @property
    def in_reply(self) -> bool:
        return self.answer in self.asked.reply

    @property
    def outcome(self) -> str:
        return f"“{self.answer}” {_is(self.in_prompt)} in the prompt, and {_is(self.in_reply)} in the reply."

    def left_out(self, *reasons: Reason) -> tuple[int, int]:
        """How many messages were left out for these reasons, and their tokens."""
        lines = [line for line in self.asked.context.receipt if line.kind == "message" and line.reason in reasons]
        return sum(line.count for line in lines), sum(line.tokens for line in lines)


class Forgotten(Quiz):
    @property
    def holds(self) -> bool:
        return not (self.in_prompt or self.in_reply)

    @property
    def verdict(self) -> str:
        return f"{self.rows} rows were saved, and {self.asked.context.tokens} tokens were put back.\n{self.outcome}"


class Remembered(Forgotten):
    @property
    def holds(self) -> bool:
        return self.in_prompt and self.in_reply


class Dropped(Forgotten):
    @property
    def verdict(self) -> str:
        messages, _ = self.left_out(Reason.OVER_BUDGET)
        return (
            f"The oldest {messages} of {self.rows} saved messages did not fit in {self.asked.context.budget} tokens.\n"
            + self.outcome
        )


class Summarized(Quiz):
    @property
    def summary_tokens(self) -> int:
        return sum(part.tokens for part in self.asked.prompt if part.kind == "summary")

    @property
    def holds(self) -> bool:
        return (
            self.in_prompt and self.in_reply and self.summary_tokens < self.left_out(Reason.FOLDED, Reason.NOT_KEPT)[1]
        )

    @property
    def verdict(self) -> str:
        messages, tokens = self.left_out(Reason.FOLDED, Reason.NOT_KEPT)
        return f"{messages} messages of {tokens} tokens became a summary of {self.summary_tokens}.\n{self.outcome}"


@dataclass(frozen=True)
class Searched(Result):
    name: str
    greeted: Exchange[Answer]  # the first turn of a new conversation
    question: str
    wanted: str  # a word of the fact that answers the question
    by_words: Ranking
    by_meaning: Ranking

    def finds(self, ranking: Ranking) -> bool:
        return any(hit.relevant and isinstance(hit.item, Fact) and self.wanted in hit.text for hit in ranking.hits)

    @property
    def holds(self) -> bool:
        return self.name in self.greeted.reply and self.finds(self.by_meaning) and not self.finds(self.by_words)

    @property
    def verdict(self) -> str:
        def outcome(ranking: Ranking) -> str:
            return "found" if self.finds(ranking) else "missed"

        meaning = f"meaning {outcome(self.by_meaning)} it."
        if not self.by_meaning.by_meaning:
            meaning = "meaning could not be tried without MiniLM."
        return (
            f"With {len(self.greeted.context.window)} messages in its window, the new conversation "
            f"{'knew' if self.name in self.greeted.reply else 'did not know'} {self.name}.\n"
            f"Words alone {outcome(self.by_words)} “{self.wanted}”; {meaning}"
        )


@dataclass(frozen=True)
class Resumed(Result):
    here: "NextTurn"
    there: "NextTurn"
    later: str  # a word that was said only after the checkpoint

    @property
    def equal(self) -> bool:
        return self.here.prompt == self.there.prompt

    @property
    def holds(self) -> bool:
        return self.equal and self.here.process != self.there.process

    @property
    def verdict(self) -> str:
        here, there = (sum(part.tokens for part in side.prompt) for side in (self.here, self.there))
        leaked = any(self.later in part.content for part in self.there.prompt)
        return (
            f"Process {self.here.process} built a next prompt of {here} tokens, and process {self.there.process} "
            f"one of {there}. They {'are equal' if self.equal else 'differ'}.\n"
            f"“{self.later}”, said after the checkpoint, {_is(leaked)} in the new process's prompt."
        )


@dataclass(frozen=True)
class Shopper:
    id: str
    own: set[int]  # the ids of their messages
    follow_up: "Exchange[ShopAnswer]"


@dataclass(frozen=True)
class Rewritten(Result):
    shoppers: tuple[Shopper, Shopper]
    alone: "Exchange[ShopAnswer]"  # the same follow-up, from someone with no history

    @property
    def crossed(self) -> int:
        """Messages in either shopper's prompt that came from anyone else."""
        return sum(message.id not in one.own for one in self.shoppers for message in one.follow_up.context.window)

    @property
    def holds(self) -> bool:
        rewrites = {turn.answer.rewrite for turn in (self.alone, *(shopper.follow_up for shopper in self.shoppers))}
        return len(rewrites) == 1 + len(self.shoppers) and not self.crossed

    @property
    def verdict(self) -> str:
        counts = ", ".join(f"{shopper.follow_up.answer.matches} for {shopper.id}" for shopper in self.shoppers)
        return (
            f"Products that matched the same follow-up: {counts}, {self.alone.answer.matches} with no history.\n"
            f"{self.crossed} messages crossed from one shopper's conversation into the other's prompt."
        )


@dataclass(frozen=True)
class Discarded(Result):
    first: "Exchange[ResearchAnswer]"
    second: "Exchange[ResearchAnswer]"
    detail: str  # what the second question is after, which the first search had already returned

    @property
    def seen_before(self) -> bool:
        return any(self.detail in step.result for step in self.first.answer.trace)

    @property
    def in_prompt(self) -> bool:
        return any(self.detail in part.content for part in self.second.prompt)

    @property
    def holds(self) -> bool:
        return self.seen_before and not self.in_prompt and bool(self.second.answer.trace)

    @property
    def verdict(self) -> str:
        calls, saved = len(self.second.answer.trace), self.second.context.tokens
        return (
            f"The first search returned {self.first.answer.tool_tokens} tokens, and the saved rows hold {saved}.\n"
            f"“{self.detail}” {_is(self.seen_before)} in its result and {_is(self.in_prompt)} in the next prompt. "
            f"Cost: {counted(calls, 'more tool call')}."
        )


@dataclass(frozen=True)
class Labelled:
    text: str
    act: Choice
    about: Choice
    topic: Choice


@dataclass(frozen=True)
class Read(Result):
    clauses: tuple[Labelled, ...]
    facts: tuple[Fact, ...]  # the replaced ones too
    lasting: tuple[str, ...]  # a word of each fact that should hold in the end

    def fact_of(self, clause: Labelled) -> Fact | None:
        return next((fact for fact in self.facts if fact.text in clause.text or clause.text in fact.text), None)

    @property
    def holds(self) -> bool:
        current = [fact.text for fact in self.facts if fact.current]
        return len(current) == len(self.lasting) and all(word in " ".join(current) for word in self.lasting)

    @property
    def verdict(self) -> str:
        current = [f"“{fact.text}”" for fact in self.facts if fact.current]
        return (
            f"{counted(len(self.clauses), 'clause')} gave {counted(len(self.facts), 'fact')}, "
            f"and {len(self.facts) - len(current)} of those gave way to a newer one.\n"
            f"Still held: {listing(current) or 'nothing'}."
        )
