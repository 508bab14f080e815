"""The built-in engine's reply. It reads the context that a model would be sent, and nothing else."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memlens.assistant import advice, finding, gist, voice, whether
from memlens.assistant.cues import has_form
from memlens.assistant.knowledge import Knowledge, gather
from memlens.assistant.messages import Said, is_reminder, read_message
from memlens.assistant.questions import Question, read_question
from memlens.assistant.smalltalk import chat_reply
from memory import Claim, Context, Embedder, Fact
from memory.extraction.keys import FIGURE, keys
from memory.extraction.people import USER, People, kin, split_list, suits
from memory.language import listing

UNKNOWN = "I don't know. I can't find that in my memory."
NEEDS_MODEL = "I can't do that without a language model. On my own I only answer from what you tell me."
MOST_LISTED = 30


def reply(message: str, context: Context, embedder: Embedder | None = None) -> str:
    said, known = read_message(message), gather(context)
    pointed_at = [topic.subject for topic in known.reader.mentions.recent]
    things = [keys(topic.thing) for topic in known.reader.mentions.recent[:1] if topic.thing]
    heard = len(known.reader.remarks)
    claims = known.reader.read(message)
    repeated = known.reader.repeated
    known = replace(known, facts=known.reader.facts[::-1], past=[*known.past, *known.reader.replaced[: len(claims)]])

    parts = [_acknowledge(claims, repeated, message), *(chat_reply(clause, context) for clause in said.chat)]
    if not (said.keyword and (claims or repeated)):
        for question in said.questions:
            question = _completed(question, context, things, known.people)
            pronoun = next((s for s in pointed_at if question.pronoun and suits(question.pronoun, s)), "")
            asked = finding.search(question, known.people, pronoun)
            parts.append(_answer(asked, known) or _unanswered(asked, known, context, said, embedder))
    text = "\n".join(dict.fromkeys(filter(None, parts)))
    if said.greets:
        return _greeting(known, claims, text or _other(said, len(known.reader.remarks) > heard))
    thanks = re.search(r"\bthank", message, re.I)
    return text or _other(said, len(known.reader.remarks) > heard) or ("You're welcome." if thanks else "Okay.")


def _greeting(known: Knowledge, claims: Sequence[Claim], rest: str) -> str:
    name = known.names.get(USER)
    if not name:
        return f"Hello! {rest or 'What is your name?'}"
    new = any((claim.subject, claim.attribute) == (USER, "name") for claim in claims)
    return f"Hello{'' if new else ' again'}, {name}! {rest}".strip()


def _other(said: Said, remarked: bool) -> str:
    """The reply to a message that neither tells a fact nor asks for one."""
    if said.orders:
        return NEEDS_MODEL
    if said.supposes:
        return "That sounds like a supposition, so I haven't saved it."
    if remarked or (len(keys(said.text)) > 2 and not said.chat and not said.greets):
        return "I see. I haven't saved that as a fact. To keep it, start with “Remember that”."
    return ""


def _acknowledge(claims: Sequence[Claim], repeated: Sequence[Claim], message: str) -> str:
    """Say what is being saved, and never the value that it replaces."""
    if not claims:
        return f"I know: {listing(_clauses(repeated[:3]))}." if repeated else ""
    clauses = _clauses(claims)
    lead = "Updated" if any(claim.replaces for claim in claims) else "Noted"
    text = (
        f"{lead}:\n{voice.bullets(clauses)}" if len(clauses) > voice.MOST_IN_A_ROW else f"{lead}: {listing(clauses)}."
    )
    if (claims[-1].subject, claims[-1].attribute, claims[-1].value) == (USER, "former home", ""):
        text += " Where do you live now?"
    if any(claim.attribute == "request" for claim in claims):
        text += " Only a language model can change how I reply."
    if any(is_reminder(claim, message) for claim in claims):
        text += " I can't send reminders, but you can ask me."
    if re.match(r"(?:please )?(?:cancel|call off) ", message, re.I):
        text += " That changes only my notes: I can't contact anyone."
    return re.sub(r"^(\w+): you (?:told|asked) me: ", r"\1: ", text)


def _clauses(facts: Sequence[Fact | Claim]) -> list[str]:
    return voice.merged(facts, [voice.to_user(fact) for fact in facts])


def _completed(question: Question, context: Context, things: list[frozenset[str]], people: People) -> Question:
    """Fill in what a follow-up leaves out: "and my brother?", "what about before?", "when is it?"."""
    earlier = [read_message(m.text).questions for m in context.window[-6:] if m.role == "user"]
    last = next((qs[-1] for qs in reversed(earlier) if qs and qs[-1].wanted and qs[-1].form != "about"), None)
    if question.pronoun in ("it", "its") and not question.mine:
        named = last.wanted - last.verbs if last and earlier[-1] else next(iter(things), frozenset())
        return replace(question, wanted=question.wanted | named)
    if last and re.fullmatch(r"(?:and |what about |how about )+(?:me|myself)", question.text, re.I):
        names = frozenset().union(*map(keys, people.names))
        return replace(last, text=question.text, wanted=last.wanted - names, role="", pronoun="", mine=True)
    if not last or question.form != "about" or not (question.follows or question.past):
        return question
    if question.role or question.past or not question.wanted:
        whom = question if question.role or (question.mine and not question.past) else last
        asked = replace(last, role=whom.role, mine=whom.mine, pronoun=whom.pronoun, past=question.past)
        return question if question.wanted else replace(asked, text=whom.text)
    if re.search(r"\b[A-Z][a-z]", question.text[4:]) and not question.mine:  # another name
        return replace(last, text=question.text, role="", mine=False, wanted=last.wanted | question.wanted)
    return replace(question, role=last.role) if not question.mine else question


def _answer(asked: finding.Search, known: Knowledge) -> str:
    question = asked.question
    if question.past and (earlier := _about_the_past(asked, known)):
        return earlier
    if question.form == "whether":
        found = whether.bearing_on(asked, known.facts) or finding.find(asked, known.remarks)[-1:]
        if found:
            verdicts = {whether.verdict(asked, fact) for fact in found}
            lead = {True: "Yes. ", False: "No. ", None: ""}[verdicts.pop() if len(verdicts) == 1 else None]
            return lead + _tell(found, asked, known)
    elif found := finding.find(asked, finding.current(known.facts)) or finding.find(asked, known.remarks)[-1:] * bool(
        asked.wanted
    ):
        found = gist.since(found, asked, known) or found
        return _tell(found, asked, known) if not question.past or question.form == "about" else UNKNOWN
    return ""


def _about_the_past(asked: finding.Search, known: Knowledge) -> str:
    told = [fact for fact in known.facts if fact.attribute.startswith("former ")]
    replaced = finding.find(asked, finding.current(known.past))[::-1]
    ended = [fact for fact in finding.find(asked, told) if not replaced or "used to" in fact.text]
    earlier = (
        f"Earlier you told me that {', and before that, that '.join(map(voice.to_user, replaced))}." if replaced else ""
    )
    return f"{earlier} {voice.prose(_clauses(ended))}".strip()


def _tell(found: Sequence[Fact], asked: finding.Search, known: Knowledge) -> str:
    question, shown = asked.question, found[-MOST_LISTED:]
    clauses = [voice.to_user(fact) for fact in shown]
    if (
        asked.name
        or question.form == "who"
        or question.text.lower().startswith("which")
        or (len({fact.subject for fact in shown}) > 1 and question.form != "about")
    ):
        clauses = [voice.with_name(clause, fact, known.names) for clause, fact in zip(clauses, shown, strict=True)]
    clauses = voice.merged(shown, clauses)
    if asked.wants_everything:
        more = f"\n…and {len(found) - len(shown)} more, on the Memory page." if found != shown else ""
        return f"Here is what I know:\n{voice.bullets(clauses)}{more}"
    if question.form == "amount" and asked.role and not asked.wanted and not any(FIGURE.search(f.text) for f in shown):
        count = sum(len(split_list(fact.value)) for fact in shown if fact.attribute in ("name", "has"))
        return f"I know of {_in_words(count)}. {voice.prose(clauses)}" if count else voice.prose(clauses)
    return voice.prose(clauses)


def _in_words(count: int) -> str:
    return dict(enumerate(("one", "two", "three", "four", "five", "six"), 1)).get(count, str(count))


def _last_answer(question: Question, context: Context) -> str:
    """The reply just given, where it also answers "where is it?" or "who is it with?"."""
    if len(context.window) < 2 or not read_message(context.window[-2].text).questions:
        return ""
    last, own = context.window[-1], read_question(question.text)
    if own.wanted - own.verbs or not last.text.startswith("You") or question.form not in ("when", "where", "who"):
        return ""
    told = has_form(question, Fact(0, last.text, USER, "", last.text, last.at))
    return last.text if told and (question.form != "who" or re.search(r" (?:with|by) [A-Z]", last.text)) else ""


def _unanswered(
    asked: finding.Search, known: Knowledge, context: Context, said: Said, embedder: Embedder | None
) -> str:
    question = asked.question
    if advice.asks_advice(question):
        bearing = advice.worth_knowing(asked, finding.current(known.facts))
        worth = f" It may help to know this: {listing(_clauses(bearing[-5:]))}." if bearing else ""
        return f"I can't give advice without a language model.{worth}"
    if asked.wants_everything:
        return "I don't know anything about you yet."
    if embedder and (near := gist.nearest(asked, known, embedder)):
        return _tell(near, asked, known)
    if question.pronoun == "it" and (last := _last_answer(question, context)):
        return last
    ended = [fact for fact in known.facts if fact.attribute.startswith("former ")]
    if finding.find(asked, ended):
        return "I don't know what holds now. What you told me before has changed."
    if question.mine or asked.subjects is not None or kin(question.role) or question.pronoun or said.keyword:
        return UNKNOWN + " Some earlier messages no longer fit in my prompt." * bool(context.lost)
    return "I don't know. Without a language model I only answer from what you tell me."
