"""What a conversation's prompts would have cost under each policy. Nothing is read or saved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from memory.context import Candidates, Packer
from memory.recalled import Recalled
from memory.records import Message, Options, Summarizer, Summary, TokenCounter
from memory.window import exchanges_of, tokens_of

POINTS = 60  # a longer conversation is measured at even steps


def tokens_by_turn(
    messages: Sequence[Message], options: Options, summarizer: Summarizer, count: TokenCounter
) -> Iterator[tuple[int, str, int]]:
    """(turns so far, policy, tokens that the next prompt would take from the conversation), recall aside."""
    exchanges = exchanges_of(messages)
    ends = [0, *accumulate(map(len, exchanges))]
    totals = [0, *accumulate(tokens_of(exchange, count) for exchange in exchanges)]
    summary = None
    for turn in sorted({*range(0, len(exchanges), len(exchanges) // POINTS + 1), len(exchanges)}):
        yield turn, "keep everything", totals[turn]
        said = messages[: ends[turn]]
        for policy in ("drop", "summarize"):
            offer = Candidates(said, len(said), summary=summary)
            context = Packer(offer, replace(options, policy=policy), None, summarizer, count).pack(
                lambda window: Recalled()
            )
            yield turn, policy, context.tokens
        if context.summary and (folded := len(said) - len(context.window)):
            summary = Summary(context.summary, said[folded - 1].id)
