"""A new statement beside the known facts: a repeat, a change, or neither. Doubt keeps both."""

from collections.abc import Iterator, Sequence
from itertools import islice

from memory.extraction.labels import PAST, filed_under, has_name
from memory.language import (
    KIN,
    STOP_WORDS,
    USER,
    MiniLM,
    Sentence,
    cached,
    fits,
    kind,
    read_whole,
    stem,
    tokenize,
    topics,
)
from memory.records import Claim, Fact, Message

SURE = 0.7  # of a head, before anything is replaced on its word
COMPARED = 8  # known facts that are read again beside a new statement
ALIKE = 0.35  # the cosine of two things of which one can take the other's place
_SWITCHING = "switched moved migrated swapped changed upgraded everything weve"
_OF_NOW = "days nowadays currently actually lately new sorry correction oops"


def is_single(sentence: Sentence, whom: str) -> bool:
    """Whether it surely gives the one value that its topic can have for this person."""
    return (
        topics().get(sentence.topic.label) == "single"
        and sentence.topic.sure > _sure_enough(sentence)
        and min(sentence.about.sure, sentence.standing.chance("holds", "changed")) > SURE
        and _is_plain_statement(sentence)
        and bool(sentence.value)
        and not any(
            token.word in ("here", "there") for token in sentence.tokens[1:3]
        )  # "lived here for years" names no home
        and (has_name(whom) or sentence.standing.label == "changed")
        and not (whom == USER and any(token.word in ("he", "she", "his", "her") for token in sentence.tokens))
    )


def _sure_enough(sentence: Sentence) -> float:
    if sentence.standing.label == "changed" and sentence.value[:1].isupper():
        return 0.55  # a name that MiniLM hardly knows, as a small town's, leaves any head in some doubt
    return 0.8 if sentence.vector is not None else SURE  # words alone are seldom so sure


def _is_plain_statement(sentence: Sentence) -> bool:
    """A fragment such as "hotel in Leeds" may be kept on a guess, but it replaces nothing."""
    if (
        sentence.about.label == "user"
        and KIN.keys() & (words := [t.word for t in sentence.tokens[:5]])
        and "i" not in words
    ):
        return False  # it may be about them after all
    spoken = sentence.personal or sentence.about.label == "other"
    return sentence.act.chance("tells") > 0.9 and (spoken or sentence.standing.chance("changed", "ended") > SURE)


def is_repeat(new: Sentence, whom: str, facts: Sequence[Fact], embedder: MiniLM | None) -> bool:
    if any(fact.subject == whom and fact.text.casefold() == new.text.casefold() for fact in facts):
        return True
    return any(fact.subject == whom and _says_the_same(new, old) for fact, old in _related(new, facts, embedder))


def outdated(
    new: Sentence, whom: str, facts: Sequence[Fact], before: Sequence[Message], embedder: MiniLM | None
) -> list[Fact]:
    """The facts that no longer hold once this is said, after the exchange `before`."""
    if new.standing.label == "once" or new.about.sure < SURE or not _is_plain_statement(new):
        return []
    changed = new.standing.chance("changed") > SURE
    # A change may say less of whom it is about, and "Callum is my boss now" is about whoever was the boss.
    named = [word for word in whom.split() if word in KIN or new.topic.label != "name"] or whom.split()
    theirs = [f for f in facts if f.subject == whom or (changed and whom != USER and fits(named, f.subject))]
    if len({fact.subject for fact in theirs}) > 1:
        return []
    pairs = [(fact, old) for fact, old in _related(new, theirs, embedder) if old.standing.label != "once"]
    pairs = [(fact, old) for fact, old in pairs if not _says_the_same(new, old) and "pet: " not in fact.attribute]
    if turned := [fact for fact, old in pairs if _turns_round(new, old)]:
        return turned
    if refigured := [fact for fact, old in pairs if _gives_another_figure(new, old)]:
        return refigured
    alike = [(fact, old) for fact, old in pairs if _same_topic(new, old) and _same_feeling(new, old)]
    if new.standing.label == "ended":
        return _ended(new, alike) if new.standing.sure > SURE else []
    if is_single(new, whom):
        # "I work at Acme as a clerk" is about a job, but enough about an employer for a new one to end it.
        return [f for f, old in pairs if (f, old) in alike or (changed and old.topic.chance(new.topic.label) > 0.3)]
    holding = topics().get(new.topic.label)
    if is_switch(new):  # it follows what it replaces, or is like it
        last = [fact for fact in theirs if any(fact.source_id == message.id for message in before)]
        rivals = [fact for fact, _ in alike] if new.topic.sure > SURE else filter(_can_be_switched, last)
        return next(([fact] for fact in rivals if [fact] == last), None) or _swapped(new, alike)
    if holding == "keyed" or new.feeling.label == "favourite":
        return _same_thing(new, alike, changed)
    return _swapped(new, alike) if changed and holding == "swapped" else []


def is_switch(new: Sentence) -> bool:
    """Whether it says no more than "I have switched to ..."."""
    bare = bool(_frame(new)) and _frame(new) <= _words(_SWITCHING)
    return bare and new.standing.chance("changed") > SURE and topics().get(new.topic.label) != "single"


def _can_be_switched(fact: Fact) -> bool:
    return topics().get(filed_under(fact)[0]) in ("keyed", "swapped")


def corrected(new: Sentence, facts: Sequence[Fact], before: Sequence[Message]) -> list[Claim]:
    """ "No, the 14th" puts right the one figure, weekday or month of its kind in the fact that was just saved."""
    just_saved = [fact for fact in facts if any(fact.source_id == message.id for message in before)]
    values = [token for token in tokenize(new.value) if token.word not in STOP_WORDS]
    if len(just_saved) != 1 or not values or new.standing.chance("changed") < SURE:
        return []
    old = just_saved[0]
    text, value = old.text, old.value
    for token in values:
        places = [each for each in tokenize(text) if kind(each) == kind(token) and kind(token).startswith("<")]
        if len(values) == len(tokenize(value)) == 1 and not places and not kind(token).startswith("<"):
            places = [each for each in tokenize(text) if each.text == value]  # "no, Leeds"
        if len(places) != 1:
            return []
        text = text[: places[0].start] + token.text + text[places[0].end :]
        value = value.replace(places[0].text, token.text)
    return [Claim(text, old.subject, old.attribute, value, replaces=(old.id,))] if text != old.text else []


def _related(new: Sentence, facts: Sequence[Fact], embedder: MiniLM | None) -> Iterator[tuple[Fact, Sentence]]:
    """The facts on its topic or with its words, those with its words first, each read as the new one was."""
    telling = _words(f"{new.value} {new.thing}")
    worded = [fact for fact in facts if any(word[:4] in fact.text.casefold() for word in telling)]
    topical = (fact for fact in facts if new.topic.chance(*filed_under(fact)) > 0.2)
    for fact in dict.fromkeys((*worded[:COMPARED], *islice(topical, COMPARED))):
        if old := read_whole(fact.text, embedder):
            yield fact, old


@cached(4000)
def _words(text: str) -> frozenset[str]:
    """Not `terms`, which takes C++ for C# and -18 for 18."""
    return frozenset(stem(token.word) for token in tokenize(text) if token.is_word and token.word not in STOP_WORDS)


def _frame(sentence: Sentence) -> frozenset[str]:
    """What is left to say which thing is meant, once the value is taken out."""
    return _words(sentence.text) - _words(sentence.value) - _words(_OF_NOW)


def _same_topic(new: Sentence, old: Sentence) -> bool:
    return new.topic.label == old.topic.label and min(new.topic.sure, old.topic.sure) > 0.5


def _same_feeling(new: Sentence, old: Sentence) -> bool:
    return new.feeling.label == old.feeling.label


def _says_the_same(new: Sentence, old: Sentence) -> bool:
    if not _same_feeling(new, old) or (new.standing.label in PAST) != (old.standing.label in PAST):
        return False
    if [token.word for token in new.tokens if token.is_word] == [token.word for token in old.tokens if token.is_word]:
        return True
    alike = _words(new.text) == _words(old.text) or (
        _same_topic(new, old) and topics().get(new.topic.label) == "single"
    )
    return alike and bool(_words(new.value)) and _words(new.value) == _words(old.value) and _denies(new) == _denies(old)


def _denies(sentence: Sentence) -> bool:
    return any(token.word in ("not", "no", "never", "dont", "doesnt", "cant", "isnt") for token in sentence.tokens)


def _turns_round(new: Sentence, old: Sentence) -> bool:
    """ "I hate curry now" after "I love curry", or "I quit Acme" after "I work at Acme"."""
    value = _words(new.value)
    if not value or not value <= _words(old.text) or value != _words(old.value):
        return False
    feelings = {new.feeling.label, old.feeling.label}
    opposed = "dislikes" in feelings and bool(feelings & {"likes", "favourite"})
    return opposed or (_same_topic(new, old) and (new.standing.label in PAST) != (old.standing.label in PAST))


def _gives_another_figure(new: Sentence, old: Sentence) -> bool:
    """ "My X is 58" after "my X is 31", whatever X may be."""
    (*start, figure), (*old_start, old_figure) = new.tokens, old.tokens
    words = [token.word for token in start]
    same_form = words == [token.word for token in old_start] and words[:1] == ["my"] and words[-1:] == ["is"]
    return same_form and not KIN.keys() & words and not (figure.word.isalpha() or old_figure.word.isalpha())


def _ended(new: Sentence, alike: Sequence[tuple[Fact, Sentence]]) -> list[Fact]:
    """The fact that it names. "I sold my car" names none, and ends the only one that there is."""
    telling = _words(f"{new.value} {new.thing}")
    named = [fact for fact, old in alike if telling and (telling <= _words(old.text) or _words(old.value) == telling)]
    unnamed = not any(token.text.istitle() for token in new.tokens[1:] if token.word != "i")
    if not named and unnamed and new.topic.sure > 0.8 and topics().get(new.topic.label) in ("single", "swapped"):
        named = [fact for fact, _ in alike]
    return named if len(named) == 1 and " and " not in named[0].value else []  # the rest of a list may still hold


def _same_thing(new: Sentence, alike: Sequence[tuple[Fact, Sentence]], changed: bool) -> list[Fact]:
    """One value for each thing. A change may name the thing more briefly, if only one can be meant."""
    another = any(token.word in ("a", "an", "another") and token.start < _value_at(new) for token in new.tokens)
    if not new.value or (another and (not changed or "new" in new.text.lower())):  # "I have a meeting on Friday"
        return []
    if same := [fact for fact, old in alike if _frame(new) and _frame(new) == _frame(old)]:
        return same
    thing = _words(new.thing)
    near = [(fact, old) for fact, old in alike if thing <= _words(old.text) and (thing or not old.thing)]
    if len(near) != 1 or not (thing or new.feeling.label == "favourite"):
        return []
    ((fact, old),) = near
    return [fact] if changed or (len(_frame(new)) > 1 and _frame(new) <= _frame(old)) else []


def _value_at(sentence: Sentence) -> int:
    """Where the value starts, with its article."""
    return sentence.start + sentence.text.find(sentence.value) - len("an ")


def _swapped(new: Sentence, alike: Sequence[tuple[Fact, Sentence]]) -> list[Fact]:
    """ "We switched to MySQL" takes the place of the likest thing of its topic."""
    rivals = [
        (fact, old) for fact, old in alike if not (new.thing and old.thing) or _words(new.thing) == _words(old.thing)
    ]
    if new.vector is None:
        return [fact for fact, _ in rivals] if len(rivals) == 1 else []
    cosines = {fact: float(new.vector @ old.vector) for fact, old in rivals if old.vector is not None}
    return [fact for fact, cosine in cosines.items() if cosine == max(cosines.values()) and cosine > ALIKE]
