"""The exercise in which a student takes facts from messages, and finds them again."""

from collections.abc import Callable, Iterator, Sequence

from memlens.lab.exercises.marking import Exercise
from memlens.lab.worker import EXTRACTOR_RETURNS, listed
from memory import Claim, Extractor, Fact, Store

Recall = Callable[[list[Fact], str], Sequence[Fact]]

TOLD = {
    "My locker code is 4417.": "4417",
    "Thanks. By the way, my favourite tea is jasmine.": "jasmine",
    "My dentist is Dr Amari. See you tomorrow.": "Dr Amari",
}
NOT_TOLD = ("Thanks, that helps.", "What is my locker code?", "Do you know where my bike is parked?")
ASKED = {"What is my locker code?": "4417", "who is my Dentist": "Dr Amari", "What is my favourite tea?": "jasmine"}


def _learnt(extractor: Extractor, messages: Sequence[str]) -> list[Fact]:
    """The user's current facts after these messages."""
    failures: list[Exception] = []

    def watched(*arguments: object) -> list[Claim]:
        try:
            return listed(extractor(*arguments), (Claim,), EXTRACTOR_RETURNS)  # type: ignore[arg-type]
        except Exception as error:  # the library would forgive it, and the student would not hear of it
            failures.append(error)
            return []

    with Store(":memory:", embedder=None, extractor=watched) as store:
        chat = store.user("student").conversation("exercise")
        for message in messages:
            chat.append(message, "Noted.")
        if failures:
            raise failures[0]
        return chat.user.facts()


def _takes_facts(extractor: Extractor, recall: Recall) -> Iterator[str]:
    for message, value in TOLD.items():
        facts = _learnt(extractor, [message])
        if [(fact.value.strip(". "), value in fact.text) for fact in facts] != [(value, True)]:
            found = [(fact.text, fact.value) for fact in facts] or "nothing"
            yield (
                f'From "{message}" it took {found}. '
                f'Return one Claim, whose value is just "{value}" and whose text holds it.'
            )
    for message in NOT_TOLD:
        for fact in _learnt(extractor, [message]):
            yield f'From "{message}", which states nothing, it took "{fact.text}". Pass over questions.'


def _replaces(extractor: Extractor, recall: Recall) -> Iterator[str]:
    texts = [fact.text for fact in _learnt(extractor, [*TOLD, "Oops, my Locker code is 9052."])]
    held = {value: any(value in text for text in texts) for value in ("4417", "9052", "jasmine")}
    if held["4417"] or not held["9052"]:
        yield f"After a new locker code the facts are {texts}. Give both one lower-case attribute, and single=True."
    if not held["jasmine"]:
        yield "A new fact replaced one about something else. Give each thing an attribute of its own."


def _recalled(recall: Recall, question: str) -> list[str]:
    """From facts of our own, so that recall can pass while the extractor does not."""
    texts = ["My favourite film is Alien", "My locker code is 4417", "My favourite tea is jasmine"]
    facts = _learnt(lambda message, background: [Claim(message)], [*texts, "My dentist is Dr Amari"])
    return [fact.text for fact in listed(recall(facts, question), (Fact,), "my_recall must return a list of facts")]


def _finds(extractor: Extractor, recall: Recall) -> Iterator[str]:
    for question, value in ASKED.items():
        if not (found := _recalled(recall, question)) or value not in found[0]:
            yield f'For "{question}" it gave {found}. Rank by shared words, in lower case and with no punctuation.'


def _holds_back(extractor: Extractor, recall: Recall) -> Iterator[str]:
    if found := _recalled(recall, "What is my shoe size?"):
        yield f'For "What is my shoe size?" it gave {found}. Words such as "my" and "is" should not count.'
    if len(found := _recalled(recall, "What is my locker code?")) != 1:
        yield f'For "What is my locker code?" it gave {found}. Return just the facts that share a telling word.'


FACTS = Exercise(
    ("my_extractor", "my_recall"),
    {
        'takes a fact from "my X is Y", and none from a question': _takes_facts,
        "lets a new value replace the old one": _replaces,
        "recalls the best fact first": _finds,
        "recalls only what bears on the question": _holds_back,
    },
)
