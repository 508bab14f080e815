"""All that the built-in engine knows in one turn. It is read from the prompt's context and from nothing else."""

from dataclasses import dataclass, replace

from memlens.assistant.messages import read_message
from memlens.assistant.orders import speaks_of_forgetting
from memory import FORGOTTEN, Claim, Context, Fact, Message
from memory.extraction.changes import Manner, settle
from memory.extraction.clauses import LONGEST_CLAUSE, clauses
from memory.extraction.keys import keys
from memory.extraction.notes import users_words
from memory.extraction.people import USER, People
from memory.extraction.reader import Reader
from memory.extraction.referents import Mentions


@dataclass(frozen=True)
class Knowledge:
    facts: list[Fact]  # that hold now, oldest first
    past: list[Fact]  # that were replaced, oldest first
    remarks: list[Fact]  # said in passing, and not saved as facts
    sayings: list[Fact]  # whole messages that told more than their facts, oldest first
    reader: Reader  # has followed the conversation, and is ready for the next message

    @property
    def people(self) -> People:
        return People(reversed(self.facts))

    @property
    def names(self) -> dict[str, str]:
        """What each subject is called: by a nickname, where there is one."""
        named = (fact for sort in ("name", "nickname") for fact in self.facts if fact.attribute == sort)
        return {fact.subject: fact.value.title() if fact.value.islower() else fact.value for fact in named}


def gather(context: Context) -> Knowledge:
    saved = sorted(context.facts, key=lambda fact: fact.id)
    current = [fact for fact in saved if fact.current]
    # Saved names come first, so that "Priya is a vet" in the window is known to be about the sister.
    reader = Reader([fact for fact in current if fact.attribute == "name"])
    recalled = sorted((hit.item for hit in context.recalled if isinstance(hit.item, Message)), key=lambda m: m.id)
    sayings: list[Fact] = []
    for message in recalled:
        if message.role == "user":
            reader.mentions, reader.latest = Mentions(), []  # it stands apart from the message before it
            sayings += _read(reader, message)
    for line in users_words(context.summary):
        reader.read(line)
    for message in context.window:
        if message.role == "user":
            sayings += _read(reader, message)
        else:
            reader.hear(message.text)

    heard = [fact for fact in reversed(reader.facts) if fact.id < 0]
    gone = [fact for fact in saved if not fact.current]
    facts = [*current, *(fact for fact in heard if not _settled_by(fact, current, gone))]
    past = {fact.text: fact for fact in (*gone, *reversed(reader.replaced)) if fact not in current}
    reader.latest = [fact for fact in facts if any(fact.text == latest.text for latest in reader.latest)]
    reader.facts = facts[::-1]
    outdated = [keys(fact.value) for fact in (*past.values(), *reader.outdated) if keys(fact.value)]
    sayings = [one for one in sayings if not any(value <= keys(one.text) for value in outdated)]
    return Knowledge(facts, list(past.values()), list(reader.remarks), sayings, reader)


def _read(reader: Reader, message: Message) -> list[Fact]:
    """Read a user's message, and give it back as a saying if it states something that no fact holds."""
    heard = len(reader.remarks)
    subjects = [claim.subject for claim in (*reader.read(message.text), *reader.repeated)]
    subjects += [remark.subject for remark in reader.remarks[heard:]]
    if not any(len(keys(clause.text)) > 1 for clause in reader.passed_over) or not is_saying(message.text):
        return []
    subject = next((subject for subject in subjects if subject not in (USER, "")), "")
    return [Fact(0, message.text.strip(), subject, "", message.text, message.at)]


def is_saying(text: str) -> bool:
    """Whether a message only states: it does not ask, suppose or give an order, and nothing of it was forgotten."""
    if len(text) > LONGEST_CLAUSE or FORGOTTEN in text or any(clause.mood != "statement" for clause in clauses(text)):
        return False
    said = read_message(text)
    return not ((said.questions and not said.keyword) or said.orders or speaks_of_forgetting(text))


def _settled_by(heard: Fact, current: list[Fact], gone: list[Fact]) -> bool:
    """Whether the saved facts repeat or outdate something heard. They have seen every conversation, so they win."""
    if any((fact.subject, keys(fact.text)) == (heard.subject, keys(heard.text)) for fact in (*current, *gone)):
        return True
    for fact in current:
        claim = Claim(fact.text, fact.subject, fact.attribute, fact.value)
        settled = settle(claim, Manner(definite=fact.text.startswith(("My ", "The "))), [replace(heard, id=-1)])
        if settled is None or settled.replaces:
            return True
    return False
