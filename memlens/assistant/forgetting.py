"""Orders to forget. They look at the store itself, as what must go need not be in the prompt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memlens.assistant import finding
from memlens.assistant.cues import ASPECTS, OWN_ONLY, fit, has_form
from memlens.assistant.knowledge import is_saying
from memlens.assistant.orders import NOTHING_DELETED, directly, read_order, sounds_like_one
from memlens.assistant.questions import read_question
from memory import FORGOTTEN, Conversation, Fact, Forgetting, Message, exchanges_of
from memory.extraction.changes import topic
from memory.extraction.clauses import Clause, clauses, trim
from memory.extraction.keys import keys
from memory.extraction.people import USER, People, kin, split_list
from memory.extraction.reader import Reader

_STREET = re.compile(
    r"\b\d+[a-z]?,? ((?:[a-z][\w'.-]* ){1,3}?(?:street|st|road|rd|avenue|ave|lane|drive|close|way|row)\b"
    r"|[a-z][\w'-]*(?: (?!in )[a-z][\w'-]*){1,3})",
    re.I,
)
_EXCEPT = re.compile(r"(.+?),? (?:except(?: for)?|but|apart from|other than) (.+)", re.I)
_CHAT = re.compile(r"(?:this|our|the|my|all) (?:\w+ )?(?:chats?|conversations?|history|messages)", re.I)
_KNOWN = r"(?:that )?(?:you (?:know|remember|have(?: \w+)?)|I (?:have |ever )*(?:said|told you|shared|mentioned))"
_EVERYTHING = re.compile(
    rf"(?:about )?(?:(?:absolutely )?everything|it all|all(?: of (?:it|this|that))?|me|what (?=you)|(?:all )?(?:of )?"
    r"(?:my|your|the) (?:whole |entire |personal |saved )?(?:data|memory|memories|information|info|facts"
    r"|details|profile)"
    rf"|(?:all )?(?:memory|memories|facts|data))(?: ?{_KNOWN})?(?: (?:about|of|on) (?:me|myself))?(?: so far)?",
    re.I,
)
_THAT = re.compile(
    r"(?:about )?(?:|that|this|it|(?:that|the|my) (?:last|previous) (?:one|thing|message|fact|bit|part)"
    r"(?: I \w+(?: you)?)?"
    r"|that (?:one|fact|bit|part)|what I (?:just )?(?:said|told you|wrote)(?: just now)?|I (?:ever |just )?"
    r"(?:said|told you|mentioned) (?:that|this|it))",
    re.I,
)
_WRAPPING = re.compile(
    r"(?:(?:everything|all|anything|what|whatever|the (?:facts?|thing|part|bit|note|info\w*|details?"
    rf"|stuff))(?: {_KNOWN})? )?"
    r"(?:about|that|regarding|on) |I (?:ever )?(?:said|mentioned|told you)(?: about| that)? ",
    re.I,
)


@dataclass(frozen=True)
class Forgotten:
    reply: str
    what: Forgetting | None = None


def obey(message: str, chat: Conversation) -> Forgotten | None:
    """Work out what a message asks to have forgotten. None if it is no such order."""
    found = clauses(directly(message))
    orders = [order for clause in found if not clause.asked and (order := read_order(clause))]
    if not orders:
        return Forgotten(NOTHING_DELETED) if any(map(sounds_like_one, found)) else None
    what, plain = trim(Clause(orders[0]["what"])).text, bool(orders[0]["plain"])
    facts = chat.user.facts(history=True)
    if any(_EVERYTHING.fullmatch(trim(Clause(order["what"])).text) for order in orders):
        everything = Forgetting(phrases=_streets(facts), everything=True)
        return Forgotten("Done. I have forgotten every fact about you.", everything)
    if _CHAT.fullmatch(what):
        return Forgotten("I have deleted nothing. A whole conversation can be cleared on the Memory page.")
    if (but := _EXCEPT.fullmatch(what)) and _EVERYTHING.fullmatch(but[1]):
        return _forget_all_but(but[2], facts)
    tells_more = len(found) > len(orders) and Reader().read(message)
    if _THAT.fullmatch(what):
        # "Forget that, I live in York" is a correction, which the extractor handles.
        # "He is late again, forget it" only drops the subject.
        shrugs = what.lower().endswith("it") and len(found) > len(orders)
        return None if tells_more or shrugs or not (plain or what) else _forget_last(what, facts, chat)
    targets = [target for order in orders for target in _targets(order["what"], facts)]
    named = [_named(target, facts) for target in targets]
    if doomed := [fact for some in named for fact in some]:
        again = " I can't find the rest of what you named, so nothing else was deleted." * (not all(named))
        again += " Please tell me the rest in a message of its own." * bool(tells_more)
        return Forgotten(f"Done. I have forgotten {_described(doomed)}.{again}", _forgetting(doomed, facts))
    if remarks := [remark for target in targets for remark in _remarks(target, plain, facts, chat)]:
        return Forgotten("Done. I have forgotten that.", Forgetting(phrases=tuple(remarks)))
    personal = plain or (re.match(r"(?:my|what|where) ", what, re.I) and len(what.split()) < 5)
    unfound = "I can't find that in my memory, so I have deleted nothing. The Memory page lists all that I hold."
    return Forgotten(unfound) if personal else None


def _targets(what: str, facts: Sequence[Fact]) -> list[str]:
    """Part "my email and phone number" in two, but not "fish and chips"."""
    parts = split_list(what)
    if what.lower().startswith("my ") and all(_named(part, facts) for part in parts):
        return parts
    return re.split(r",? and (?=my |where |what |that )|, (?=my )", what)


def _forget_all_but(what: str, facts: Sequence[Fact]) -> Forgotten:
    kept = [_named(target, facts) for target in _targets(what, facts)]
    if not all(kept):
        return Forgotten("I have deleted nothing, as I can't find what you want me to keep.")
    # Each current fact takes its history with it.
    doomed = [fact for fact in facts if fact.current and not any(fact in some for some in kept)]
    return Forgotten("Done. I have forgotten every other fact.", _forgetting(doomed, facts) if doomed else None)


def _named(target: str, facts: Sequence[Fact]) -> list[Fact]:
    """The facts that a target such as "my address", "where I work" or "that I like jazz" names."""
    wrapping = _WRAPPING.match(target)
    target = target[wrapping.end() :] if wrapping else target
    target = re.sub(r"^the (.+) (?:thing|bit|part|stuff)$", r"my \1", target)
    current = [fact for fact in facts if fact.current]
    question = read_question(target)
    asked = finding.search(replace(question, form="about"), People(reversed(current)))
    if not asked.wanted and not asked.role and not asked.name:
        return []
    reader = Reader(current[::-1])
    reader.read(target)
    stated = {(claim.subject, claim.attribute, keys(claim.value)) for claim in reader.repeated}
    if same := [fact for fact in current if (fact.subject, fact.attribute, keys(fact.value)) in stated]:
        return same
    for pool in ([fact for fact in facts if not fact.current], current)[:: 1 if question.past else -1]:
        found = finding.find(asked, pool)
        if question.form != "about":
            found = [fact for fact in found if has_form(question, fact)]
        # A bare value takes every fact that holds it; otherwise only the closest go, as this cannot be undone.
        fits = [fit(asked.wanted, question, fact) for fact in found]
        if found:
            return [fact for fact, fit in zip(found, fits, strict=True) if fit == max(fits) or not asked.wanted]
    # The town is all the address that some users give.
    return _named(target[:-7] + "home", facts) if re.search(r"(?:my|'s) address$", target, re.I) else []


def _forget_last(what: str, facts: Sequence[Fact], chat: Conversation) -> Forgotten:
    """What "that" means: what the last exchange saved or gave as its answer, or else the last message itself."""
    for exchange in reversed(exchanges_of(chat.window(3))):
        message, answer = exchange[0], exchange[-1]  # an imported history may hold a message with no reply
        if message.role != "user":
            break
        doomed = [fact for fact in facts if fact.source_id == message.id]
        doomed = doomed or [f for f in facts if f.current and f.value and keys(f.text) <= keys(answer.text)]
        if what.lower().removeprefix("about ") in ("it", "") and not any(
            fact.source_id == message.id for fact in doomed
        ):
            return Forgotten("Okay. I have deleted nothing: to delete a fact, name it.")  # "forget it" is "never mind"
        if doomed:
            return Forgotten(f"Done. I have forgotten {_described(doomed)}.", _forgetting(doomed, facts))
        if FORGOTTEN in message.text or answer.text.startswith("Done."):
            break
        if len(keys(trim(Clause(message.text)).text)) > 1:  # anything shorter is small talk, which "that" looks past
            return Forgotten("Done. I have forgotten your last message.", Forgetting(phrases=(message.text,)))
    return Forgotten("I can't tell what to forget. Name it, as in “Forget my address”.")


def _remarks(target: str, plain: bool, facts: Sequence[Fact], chat: Conversation) -> list[str]:
    """Phrases that blank what the user said of a target, in any conversation, though it never became a fact."""
    found = [hit.item for hit in chat.user.rank(target, k=20, meaning=False).hits if isinstance(hit.item, Message)]
    said = [m.text for m in sorted({*found, *chat.window(50)}, key=lambda m: m.id) if m.role == "user"]
    if not (plain or _WRAPPING.match(target) or target.lower().startswith("my ")):
        # "Remove the battery" may be no order to forget, so it takes only the likes of a code.
        said = [text for text in said if re.search(r"\d", text)]
    reader, sources = Reader(), dict[Fact, str]()
    for text in said:
        heard = len(reader.remarks)
        reader.read(text)
        sources |= {remark: text for remark in reader.remarks[heard:] if keys(remark.value)}
    wanted = read_question(_WRAPPING.sub("", target, count=1)).wanted - ASPECTS - OWN_ONLY

    def mentions(text: str) -> bool:
        return bool(wanted) and wanted < keys(text)

    def phrase(remark: Fact) -> str:
        """A value goes wherever it was repeated, unless it is a common word or stands in a fact as well."""
        telling = re.search(r"[\dA-Z]", remark.value) and not any(remark.value in fact.text for fact in facts)
        return remark.value if telling else sources[remark]

    named = _named(target, list(sources)) or [remark for remark in sources if mentions(remark.text)]
    named += [old for old in reader.outdated if any(old.attribute == remark.attribute for remark in named)]
    return [phrase(one) for one in named if one in sources] or [one for one in said if mentions(one) and is_saying(one)]


def _forgetting(doomed: Sequence[Fact], facts: Sequence[Fact]) -> Forgetting:
    # Of "Miso and Tofu", each name may have been repeated by itself.
    lists = (split_list(fact.value) for fact in doomed if fact.attribute == "name")
    names = [name for some in lists if len(some) > 1 for name in some]
    ids = {fact.id for fact in doomed}
    for fact in sorted(facts, key=lambda fact: -fact.id):
        if fact.replaced_by in ids:
            ids.add(fact.id)
    # A phrase takes every fact that holds it, so a street stays while another fact is about it.
    kept = " ".join(fact.text.lower() for fact in facts if fact.id not in ids)
    streets = [street for street in _streets([f for f in facts if f.id in ids]) if street.lower() not in kept]
    return Forgetting(tuple(fact.id for fact in doomed), (*names, *streets))


def _streets(facts: Sequence[Fact]) -> tuple[str, ...]:
    """The street of each address, with and without its number, as either may have been repeated by itself."""
    addresses = (fact.value for fact in facts if fact.attribute.endswith("address"))
    found = (street for address in addresses for street in _STREET.finditer(address))
    return tuple(phrase for street in found for phrase in (street[0], street[1]))


_PLAINLY = {"home": "where you live", "work": "where you work", "origin": "where you are from"}


def _described(doomed: Sequence[Fact]) -> str:
    """What went, in words that do not give it away."""
    fact = doomed[0]
    if len(doomed) > 1:
        return f"those {len(doomed)} facts"
    if fact.subject == USER and fact.attribute in _PLAINLY:
        return _PLAINLY[fact.attribute]
    spoken = fact.attribute == "name" or (fact.attribute and f" {topic(fact.attribute)} is " in fact.text.lower())
    whose = "your" if fact.subject == USER else f"your {kin(fact.subject)}'s"
    return f"{whose} {topic(fact.attribute)}" if spoken and (fact.subject == USER or kin(fact.subject)) else "that"
