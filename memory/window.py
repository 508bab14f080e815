"""Fitting the latest messages into a number of tokens, and folding the older ones into a summary."""

from collections.abc import Sequence

from memory import tools
from memory.checks import storable
from memory.records import Message, Options, Summarizer, Summary, TokenCounter
from memory.summarizing import summarize

CUT = " […cut]"
SUMMARY_HEADING = "Earlier in this conversation:\n"
SUMMARY_SHARE = 0.4  # of the budget
SUMMARY_MOST = 500  # tokens: it is a short note at any budget
SUMMARY_LEAST = 4  # tokens: with less there is room for nothing but the heading
BATCH = 200  # messages handed to a summarizer at once, as a model's input is limited
ATTACHMENT = 765  # tokens for a picture, a sound or a file: what OpenAI charges for a picture of 1024 by 1024


def same_exchange(first: Message, second: Message) -> bool:
    """An exchange is a user's message with the tool traffic and the reply after it. Any other message stands alone."""
    if second.role == "assistant":
        return first.role in ("user", "tool") or (first.role == "assistant" and bool(first.extra or second.extra))
    return second.role == "tool"


def exchanges_of(messages: Sequence[Message]) -> list[list[Message]]:
    groups: list[list[Message]] = []
    for message in messages:
        if groups and same_exchange(groups[-1][-1], message):
            groups[-1].append(message)
        else:
            groups.append([message])
    return groups


def last_exchanges(messages: Sequence[Message], exchanges: int) -> list[Message]:
    return [message for group in exchanges_of(messages)[-exchanges:] for message in group] if exchanges else []


def latest(messages: Sequence[Message], options: Options) -> list[Message]:
    """What the window would hold, were there no budget."""
    recent = last_exchanges(messages, options.exchanges)
    if options.old_tools:
        return recent
    current = last_exchanges(recent, 1)
    return [message for message in recent[: len(recent) - len(current)] if not tools.is_traffic(message)] + current


def tokens_of(messages: Sequence[Message], count: TokenCounter) -> int:
    return sum([count(m.shown) + ATTACHMENT * tools.attachments(m) if m.extra else count(m.text) for m in messages])


def cut(text: str, tokens: int, count: TokenCounter) -> str:
    """The longest start of a text that fits with its mark; empty if none does."""
    if count(text) <= tokens:
        return text
    fits, too_long = 0, len(text)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if count(text[:middle] + CUT) <= tokens:
            fits = middle
        else:
            too_long = middle
    # Half a word or number would mislead: "$1299" must not become "$12".
    for start in (text[: fits + 1].rpartition(" ")[0].rstrip(), text[:fits]):
        if start.strip() and count(start + CUT) <= tokens:
            return start + CUT
    return ""


def fit(messages: Sequence[Message], tokens: int, count: TokenCounter) -> list[Message]:
    """The latest whole exchanges that fit. Only when not even one does is that one cut."""
    groups = exchanges_of(messages)
    kept: list[Message] = []
    for group in reversed(groups):
        if (cost := tokens_of(group, count)) > tokens:
            break
        kept[:0] = group
        tokens -= cost
    if groups and not kept:
        kept = _cut_exchange(groups[-1], tokens, count)
    if not any(message.extra for message in kept):
        return kept
    parted = tools.unpaired(kept) - tools.unpaired(messages)  # where someone spoke between a call and its result
    return [message for message in kept if message.id not in parted]


def _cut_exchange(exchange: Sequence[Message], tokens: int, count: TokenCounter) -> list[Message]:
    """The user's words come first, as the rest follows from them; then the latest steps."""
    steps, kept = tools.steps_of(exchange), []
    if exchange[0].role == "user":
        asked = steps.pop(0)
        for_rest = min(tokens_of(exchange[1:], count), tokens // 3)
        if not (kept := _cut_step(asked, tokens - for_rest, count) or _cut_step(asked, tokens, count)):
            return []
    tokens -= tokens_of(kept, count)
    for step in reversed(steps):
        shortened = _cut_step(step, tokens, count)
        kept += shortened
        tokens -= tokens_of(shortened, count)
        if shortened != step:
            break
    by_id = {message.id: message for message in kept}
    return [by_id[message.id] for message in exchange if message.id in by_id]


def _cut_step(step: list[Message], tokens: int, count: TokenCounter) -> list[Message]:
    """A message, or a call and all its results, within the tokens; or nothing. A call itself is never cut."""
    if tokens_of(step, count) <= tokens:
        return step
    kept = [message for message in step if message.tool_calls]
    shortest_first = sorted(step[len(kept) :], key=lambda message: len(message.text))  # they leave more for the rest
    for message in shortest_first:
        share = (tokens - tokens_of(kept, count)) // (len(step) - len(kept))
        if tokens_of([message], count) <= share:
            kept.append(message)
        elif text := cut(message.text, share, count):
            kept.append(tools.reworded(message, text))
        else:
            return []
    return kept if tokens_of(kept, count) <= tokens else []


def summary_room(budget: int, count: TokenCounter) -> int:
    """The tokens set aside for the summary, with its heading and the gap after it; 0 if they would be no use."""
    room = min(int(budget * SUMMARY_SHARE), SUMMARY_MOST)
    return room if _text_room(room, count) >= SUMMARY_LEAST else 0


def _text_room(room: int, count: TokenCounter) -> int:
    return room - count(SUMMARY_HEADING) - count("\n\n")


def unfolded(messages: Sequence[Message], summary: Summary | None, before: int) -> list[Message]:
    """The messages that lie between the summary and the id `before`."""
    through = summary.through_id if summary else 0
    return [message for message in messages if through < message.id < before]


def fold(
    summary: Summary | None, messages: Sequence[Message], room: int, summarizer: Summarizer, count: TokenCounter
) -> Summary:
    """Extend a summary with messages. With none, only shorten it if it outgrows its room."""
    tokens = _text_room(room, count)
    text = summary.text if summary else ""
    batch = BATCH + len(messages) * (summarizer is summarize)  # ours picks what is worth reading of a backlog
    for start in range(0, len(messages), batch):
        text = summarizer(text, messages[start : start + batch], tokens)
    if not messages and count(text) > tokens:
        text = summarizer(text, [], tokens)
    through = messages[-1].id if messages else summary.through_id if summary else 0
    return Summary(cut(storable(text).strip(), tokens, count), through)


def overflow(
    messages: Sequence[Message], summary: Summary | None, options: Options, count: TokenCounter
) -> list[Message]:
    """The messages that the saved summary should now take in: those that no next prompt will hold."""
    recent = latest(messages, options)
    if not summary and recent[:1] == list(messages[:1]) and tokens_of(recent, count) <= options.budget:
        return []
    room = options.budget - summary_room(options.budget, count)
    kept = recent if tokens_of(recent, count) <= room else fit(recent, room, count) or last_exchanges(recent, 1)
    return unfolded(messages, summary, kept[0].id if kept else messages[-1].id + 1)
