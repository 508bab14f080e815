"""The exercises in which a student writes a policy: the window, the summary, and the rules of the class's own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from memlens.lab.exercises.marking import Exercise
from memlens.lab.worker import kept_by
from memory import Message, Policy, Store, estimate_tokens, exchanges_of

Talk = tuple[tuple[str, str], ...]

TOPICS = ("trams", "museums", "beaches", "markets", "night trains", "day trips", "bakeries", "parks", "ferries", "maps")
TINY = (0, 5, 12)  # next to nothing fits, so only the budget is checked


@dataclass(frozen=True)
class Trial:
    """One call of the policy: what it returned, before the library would trim that to the budget."""

    messages: Sequence[Message]
    tokens: int
    returned: Sequence[Message | str]

    @property
    def kept(self) -> list[Message]:
        return [one for one in self.returned if isinstance(one, Message) and one in self.messages]

    @property
    def notes(self) -> list[str]:
        """Whatever is not a message of the conversation as it was said."""
        return [text for one in self.returned if one not in self.messages and (text := _text(one))]

    @property
    def spare(self) -> int:
        return self.tokens - sum(estimate_tokens(_text(one)) for one in self.returned)

    @property
    def left_out(self) -> list[Message]:
        return [message for message in self.messages if message not in self.returned]

    def holds(self, words: str) -> bool:
        return any(words.casefold() in _text(one).casefold() for one in self.returned)


def _text(one: Message | str) -> str:
    return one if isinstance(one, str) else one.text


@cache
def _saved(talk: Talk) -> list[Message]:
    with Store(":memory:", embedder=None, extractor=lambda message, background: []) as store:
        chat = store.user("student").conversation("exercise")
        chat.configure(policy="drop")
        for message, reply in talk:
            chat.append(message, reply)
        return chat.window(len(talk))


def _exercise(talks: Sequence[Talk], budgets: Sequence[int], checks: dict[str, Callable[[Trial], str]]) -> Exercise:
    def on_every_trial(fault_in: Callable[[Trial], str]) -> Callable[[Policy], Iterator[str]]:
        def check(policy: Policy) -> Iterator[str]:
            for messages in map(_saved, talks):
                for tokens in (*budgets, *(TINY if fault_in is _fits else ())):
                    returned = kept_by(policy, list(messages), tokens)
                    if fault := fault_in(Trial(messages, tokens, returned)):
                        yield f"With {tokens} tokens {fault}"

        return check

    return Exercise(("my_policy",), {promise: on_every_trial(fault_in) for promise, fault_in in checks.items()})


def _in_order(trial: Trial) -> str:
    if trial.kept == [message for message in trial.messages if message in trial.kept]:
        return ""
    return f"it returned the ids {[one.id for one in trial.kept]}. Return each message once, sorted by message.id."


def _fits(trial: Trial) -> str:
    if trial.spare >= 0:
        return ""
    return f"it kept {trial.tokens - trial.spare}. Count all that you return, with estimate_tokens(text)."


# The window


def _whole_exchanges(trial: Trial) -> str:
    for exchange in exchanges_of(trial.messages):
        if 0 < len(kept := [message for message in exchange if message in trial.kept]) < len(exchange):
            return f'it kept "{kept[0].text}" without the other half of its exchange. Keep both or neither.'
    return ""


def _newest_exchanges(trial: Trial) -> str:
    lost = [exchange for exchange in exchanges_of(trial.messages) if exchange[-1] in trial.left_out]
    if not lost:
        return ""
    if trial.kept and trial.kept[0].id < lost[-1][0].id:
        return f'it left a gap at "{lost[-1][0].text}" Go back from the end, and stop at the first that does not fit.'
    if sum(estimate_tokens(message.text) for message in lost[-1]) <= trial.spare:
        return f'it left {trial.spare} unused, though the exchange "{lost[-1][0].text}" would fit.'
    return ""


_UNEVEN = tuple(
    (f"What about the {topic}?", " ".join([f"The {topic} are good."] * (1 + number * 7 % 5)))
    for number, topic in enumerate(TOPICS)
)
WINDOW = _exercise(
    [_UNEVEN],
    (*range(30, 130), 1000),
    {
        "returns messages of the conversation, oldest first": _in_order,
        "stays within the budget": _fits,
        "keeps a question and its reply together": _whole_exchanges,
        "keeps as many of the newest exchanges as fit": _newest_exchanges,
    },
)


# The summary

_TRAVELLERS = {"Noor": "900 euros", "Emeka": "650 pounds"}


def _planning(name: str, money: str) -> Talk:
    """The user says little, and the assistant a lot."""
    reply = "There is plenty to say about {}. Most visitors leave too little time, so go early and ask a local first."
    opening = ((f"I am {name}.", "Hello! How can I help?"), (f"I have {money}.", "That is enough for a good week."))
    return (*opening, *((f"And the {topic}?", reply.format(f"the {topic}")) for topic in TOPICS))


def _one_note(trial: Trial) -> str:
    if not trial.left_out:
        return "it wrote a note, though it kept every message. A note is for what does not fit." if trial.notes else ""
    if len(trial.notes) != 1:
        return f"it left messages out and wrote {len(trial.notes)} notes. Return one string in their place."
    return "" if trial.returned[0] not in trial.messages else "its note is not first. Put it where the oldest were."


def _ends_with_newest(trial: Trial) -> str:
    if len(trial.kept) < 2:
        return "it did not keep the last exchange. Leave part of the budget for the newest messages."
    if trial.kept != list(trial.messages[-len(trial.kept) :]):
        return f"it returned the ids {[one.id for one in trial.kept]}, which are not the last ones in their order."
    return ""


def _keeps_details(trial: Trial) -> str:
    name = next(name for name in _TRAVELLERS if name in trial.messages[0].text)
    lost = [detail for detail in (name, _TRAVELLERS[name]) if not trial.holds(detail)]
    return f'it lost "{lost[0]}". Spend the note on the user\'s words: the replies are long.' if lost else ""


SUMMARY = _exercise(
    [_planning(*traveller) for traveller in _TRAVELLERS.items()],
    (*range(150, 400, 10), 1000),
    {
        "puts one note first, in place of the oldest messages": _one_note,
        "stays within the budget, note and all": _fits,
        "keeps the newest messages word for word": _ends_with_newest,
        "still has the name and the figure from the start": _keeps_details,
    },
)


# The rules

_RULES = {1: "Always give prices in euros.", 7: "Never suggest a hotel without a lift."}  # by exchange


def _with_rules() -> Iterator[tuple[str, str]]:
    """Among the rules are look-alikes: a user's "never" in mid-sentence, and the assistant's "Always"."""
    for number, topic in enumerate(TOPICS):
        if number in _RULES:
            yield _RULES[number], "Understood."
        asked = f"I have never looked into the {topic}." if number % 3 == 0 else f"Tell me about the {topic}."
        yield asked, f"Always ask locally about the {topic}." if number % 4 == 2 else f"The {topic} are good."


def _keeps_rules(trial: Trial) -> str:
    lost = [rule for rule in _RULES.values() if not trial.holds(rule.rstrip("."))]
    return f'it lost "{lost[0]}" Pick the rules first, and spend what is left on the rest.' if lost else ""


def _fills_with_newest(trial: Trial) -> str:
    left_out = [message for message in trial.left_out if message.text not in _RULES.values()]
    if not left_out:
        return ""
    newest = left_out[-1]
    if older := [message for message in trial.kept if message.id < newest.id and message.text not in _RULES.values()]:
        return (
            f'it kept the {older[0].role}\'s "{older[0].text}", which is no rule, and left out the newer '
            f'"{newest.text}" Go back from the end, and stop at the first message that does not fit.'
        )
    # Room that was set aside for a note may stay unused, so long as something recent is kept.
    if estimate_tokens(newest.text) <= trial.spare and not (trial.notes and trial.kept):
        return f'it left {trial.spare} unused, though "{newest.text}" would fit. Go on while there is room.'
    return ""


RULES = _exercise(
    [tuple(_with_rules())],
    (45, 80, 130, 1000),
    {
        "returns messages of the conversation, oldest first": _in_order,
        "stays within the budget": _fits,
        "keeps every rule, however old": _keeps_rules,
        "spends the rest on the newest messages": _fills_with_newest,
    },
)
