"""Make a follow-up stand alone, with phrases from the requests before it.

The `antecedent` head scores each earlier phrase for a pointing word. The `gap` head says whether a subject was left
out, and which word links it. A fragment ("what about Intel?") takes the place of its like.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from memlens.research.phrases import NARROWING, NOUNS, STAND_INS, SUBJECTS, Clause, Phrase, Wording, having, outline
from memory.language import STOP_WORDS, head

REACH = 12  # requests that a follow-up can draw on
_KINDS = {"its": "it", "him": "he", "his": "he", "her": "she", "ones": "one", "this": "that"}
_KINDS |= dict.fromkeys(("them", "their", "they're", "theyre", "these", "those"), "they")
_OWNERS = ("its", "their", "his", "her")
_PLURAL = {"is": "are", "was": "were", "does": "do", "has": "have"}
_SINGULAR = {plural: singular for singular, plural in _PLURAL.items()}
_PREPOSITIONS = ("in", "for", "of", "at", "on", "to", "by", "with", "from", "during", "about")


def slot_of(pointer: Phrase) -> str:
    return _KINDS.get(pointer.word, pointer.word)


def rewrite(clause: Clause, said: Sequence[Wording]) -> Wording | None:
    """None if it points at something, and nothing has been spoken of."""
    meaning, core = clause.sentence.vector is not None, clause.core
    picks: dict[int, Phrase] = {}

    def best(slot: str) -> Phrase | None:
        offered = list(candidates(clause, said, slot, picks))
        people = [(phrase, seen) for phrase, seen in offered if slot in ("he", "she") and phrase.chance("person") > 0.2]
        scored = [
            (head("antecedent", meaning).odds(features)["take"] * _agrees(phrase, slot), -n, phrase)
            for n, (phrase, features) in enumerate(people or offered)
        ]
        return max(scored)[2] if scored else None

    for at, phrase in enumerate(core):
        if phrase.role == "pointer" and (pick := best(slot_of(phrase))):
            if phrase.word == "they" and not pick.plural and any(other.word == "it" for other in core):
                continue  # "how often do they paint it?" means nobody in particular
            picks[at] = pick
    if having(core, "pointer") and not picks and not having(core, *SUBJECTS):
        return None
    if not said:
        return core
    gap = head("gap", meaning).odds(gap_features(clause, said), clause.sentence.vector)
    link = max(("of", "in", "for"), key=gap.__getitem__)
    left_out = best(link) if gap["none"] < (0.4 if picks or having(core, *SUBJECTS) else 0.7) else None
    return filled(core, said, picks, link, left_out if left_out and left_out.role in SUBJECTS else None)


def _agrees(phrase: Phrase, slot: str) -> float:
    """A person is no "it", and nothing else is "he" or "she"."""
    person = phrase.chance("person")
    return person + 0.05 if slot in ("he", "she") else 1.05 - person if slot in ("it", "one", "there") else 1.0


def candidates(
    clause: Clause, said: Sequence[Wording], slot: str, picks: Mapping[int, Phrase]
) -> Iterator[tuple[Phrase, list[str]]]:
    """Each earlier phrase, the latest first, with what the `antecedent` head sees of it."""
    said, core = said[-REACH:], clause.core
    # "She" may come twice in a question, but "he" and "it" are never the same.
    taken = {pick.terms for at, pick in picks.items() if slot_of(core[at]) != slot}
    asked = frozenset().union(*(phrase.terms for phrase in core))
    mentions: dict[frozenset[str], list[tuple[int, int]]] = {}
    for age, wording in enumerate(reversed(said)):
        for at, phrase in enumerate(wording):
            if phrase.role in NOUNS and phrase.terms and phrase.terms not in taken and not phrase.terms <= asked:
                mentions.setdefault(phrase.terms, []).append((age, at))
    phrases = [said[-1 - places[0][0]][places[0][1]] for places in mentions.values()]
    subjects = having(phrases, *SUBJECTS)
    near = {phrase: _closeness(clause, phrase) for phrase in subjects}
    for phrase, places in zip(phrases, mentions.values(), strict=True):
        seen = [*_looks(phrase), *_history(said, places), f"shares {bool(phrase.terms & asked)}"]
        if phrase in near:
            seen.append(f"rank {min(subjects.index(phrase), 3)}")
        if phrase in near and phrase.vector is not None:
            seen += [
                f"near {round(near[phrase] * 10)}",
                f"behind {min(round((max(near.values()) - near[phrase]) * 25), 4)}",
            ]
        kind = "gap" if slot in _PREPOSITIONS else "pointer"
        crossed = (f"{term} {phrase.role} {phrase.named}" for term in asked)
        yield phrase, [*seen, *(f"{slot}: {f}" for f in seen), *(f"{kind}: {f}" for f in seen), *crossed]
    if len(subjects) > 1 and slot in ("they", "of"):
        first, second = sorted(subjects[:2], key=lambda p: (-mentions[p.terms][-1][0], mentions[p.terms][-1][1]))
        ages = " ".join(str(min(mentions[p.terms][0][0], 2)) for p in subjects[:2])
        seen = [slot, f"ages {ages}", f"{first.role} {second.role}", f"latest {_looks(subjects[0])[1]}"]
        seen += [f"others {bool(having(core, *SUBJECTS))}", *(phrase.word for phrase in core), *asked]
        yield Phrase(f"{first} and {second}", "thing"), ["pair", *(f"pair {feature}" for feature in seen)]


def _looks(phrase: Phrase) -> list[str]:
    size = min(len(phrase.text.split()), 3)
    return [
        phrase.role,
        f"{phrase.role} plural {phrase.plural}",
        f"{phrase.article.lower()} named {phrase.named}",
        f"{size} words",
    ]


def _history(said: Sequence[Wording], places: Sequence[tuple[int, int]]) -> list[str]:
    """When and how a phrase was used. Each place is a request's age and a position in it, the latest first."""
    (age, at), (first_age, first_at) = places[0], places[-1]
    latest, first = said[-1 - age], said[-1 - first_age]
    phrase, before, after = latest[at], latest[at - 1].word if at else "^", latest[at + 1 : at + 2]
    rivals = [other for other in having(latest, *SUBJECTS) if other is not phrase]
    leaned = sum(said[-1 - old][where].carried for old, where in places)
    opening = first_age == len(said) - 1
    return [
        f"age {min(age, 4)} {phrase.role in SUBJECTS}",
        f"age {min(age, 2)} leaned on {min(leaned, 3)}",
        f"age {min(age, 2)} opening {opening} {phrase.role in SUBJECTS}",
        f"age {min(age, 1)} carried {phrase.carried} rivals {min(len(rivals), 2)}",
        f"leads {not having(latest[:at], *SUBJECTS)} {phrase.role in SUBJECTS}",
        f"after {before if before in STOP_WORDS else '*'} {bool(rivals)}",
        f"owner {bool(after) and after[0].word == chr(39) + 's'}",
        f"came in {' '.join(outline(first[: first_at + 1])[:4])}",
    ]


def _closeness(clause: Clause, phrase: Phrase) -> float:
    vector = clause.sentence.vector
    return 0.0 if vector is None or phrase.vector is None else float(vector @ phrase.vector)


def gap_features(clause: Clause, said: Sequence[Wording]) -> list[str]:
    core, shape = clause.core, outline(clause.core)
    topics = [phrase for wording in said[-3:] for phrase in having(wording, *SUBJECTS)]
    own, pointers = having(core, *SUBJECTS), having(core, "pointer")
    asked = frozenset().union(*(phrase.terms for phrase in core))
    repeats = max((len(topic.terms & asked) / (len(topic.terms) or 1) for topic in topics), default=0)
    state = f"subjects {min(len(own), 2)} pointers {bool(pointers)}"
    found = [state, f"{state} repeats {(repeats > 0) + (repeats == 1)}", f"ends {' '.join(shape[-3:])}"]
    found += [*(f"{a}+{b}" for a, b in pairwise(shape)), f"is {' '.join(shape)}", *shape]
    found += [f"{state} talk of {topic.role}" for topic in topics]
    found += [f"{state} own {phrase.role} {phrase.named} {phrase.article.lower()}" for phrase in own]
    found += [f"term {term}" for term in asked]
    if clause.sentence.vector is not None and topics:
        found.append(f"{bool(own)} near {min(round(max(_closeness(clause, topic) for topic in topics) * 12), 5)}")
    return list(dict.fromkeys(found))


def filled(
    core: Wording, said: Sequence[Wording], picks: Mapping[int, Phrase], link: str, left_out: Phrase | None
) -> Wording:
    """The picks go in place of the pointing words, and what was left out goes after its aspect or at the end."""
    wording: list[Phrase] = []
    skip = False
    for at, phrase in enumerate(core):
        if phrase.word in ("one", "ones") and at in picks and wording and wording[-1].role in NOUNS:
            kind = wording.pop()  # "a smart one" is one thing
            wording.append(replace(picks[at], text=f"{kind.text} {picks[at].text}", article=kind.article, glued=False))
        elif at in picks and not any(picks[at] == pick for before, pick in picks.items() if before < at):
            words, skip = _in_place_of(core, at, replace(picks[at], carried=True))
            if wording and phrase.word in ("it", "they"):
                wording[-1] = _agreeing(wording[-1], picks[at])
            wording += words
        elif skip:
            skip = False
        else:
            wording.append(_in_full(phrase, said))
    if left_out and not left_out.terms <= frozenset().union(*(phrase.terms for phrase in wording)):
        aspects = [at for at, phrase in enumerate(wording) if phrase.role == "aspect"]
        # "The pros and cons of" keeps its two aspects together.
        aspects = [at for at in aspects if at + 1 == len(wording) or wording[at + 1].word not in ("and", "or", "of")]
        at = aspects[0] + 1 if link == "of" and aspects else len(wording)
        for place in (at for at, p in enumerate(wording) if p.word in STAND_INS and p.article == "the"):
            return (*wording[:place], replace(left_out, carried=True), *wording[place + 1 :])
        if link == "of" and not aspects:
            link = "for"
        if link != "of" and left_out.role in ("place", "person"):
            link = "in" if left_out.role == "place" else "for"
        dangling = wording[at - 1].word in _PREPOSITIONS and at == len(wording)
        wording[at:at] = [Phrase("with" if dangling else link), replace(left_out, carried=True, glued=False)]
    return tuple(wording)


def _agreeing(verb: Phrase, subject: Phrase) -> Phrase:
    """ "What do they sell?" becomes "what does Lego sell?". A name that ends in s may be either, and is left alone."""
    forms = _SINGULAR if not subject.plural else {} if subject.named else _PLURAL
    form = forms.get(verb.word)
    return replace(verb, text=form.title() if verb.text.istitle() else form) if form else verb


def _in_place_of(core: Wording, at: int, pick: Phrase) -> tuple[list[Phrase], bool]:
    """The words that stand for a pointer, and whether they stand for the phrase after it too."""
    word, after = core[at].word, core[at + 1] if at + 1 < len(core) else Phrase("?")
    before, pick = core[at - 1] if at else Phrase("^"), replace(pick, glued=False)
    if word in _OWNERS and (word != "her" or after.word not in STOP_WORDS | {"?"}):
        return [pick, Phrase("'" if pick.word.endswith("s") else "'s", glued=True)], False
    if after.word == "'s" or word in ("they're", "theyre"):
        return [pick, Phrase("is" if after.word == "'s" else "are")], after.word == "'s"
    if word == "there":
        return [Phrase("to" if before.word in ("get", "go", "fly", "travel", "drive") else "in"), pick], False
    if word in ("one", "ones") and {"the", "a", "an", "which", "my"} & {p.article or p.word for p in core[:at][-3:]}:
        return [replace(pick, article="")], False
    return [pick], word in ("this", "that", "these", "those") and (after.role in NOUNS or after.word in STAND_INS)


def _in_full(phrase: Phrase, said: Sequence[Wording]) -> Phrase:
    """Once it was "the Kiel Canal" or "Rosa Parks", "the canal" and "Parks" still are."""
    known = phrase.role == "person" or phrase.article.lower() == "the"
    if phrase.role in NOUNS and (known or phrase.named):
        roles = SUBJECTS if known else ("person",)  # "York" is not "New York"
        for earlier in (each for wording in reversed(said[-REACH:]) for each in having(wording, *roles)):
            if earlier.word.endswith(f" {phrase.word}") and " and " not in earlier.word:
                return replace(earlier, carried=True, glued=False, article=phrase.article and earlier.article)
    return phrase


def swapped(fragment: Wording, request: Wording) -> Wording:
    """The last request, with each phrase of a fragment in the place of its like. What has no like goes at the end."""
    wording = [replace(phrase, carried=True) for phrase in request]
    rest: list[Phrase] = []
    for phrase in fragment:
        like = _like(phrase, wording, rest[-1].word if rest else "")
        if like is None:
            rest.append(phrase)
            continue
        old = wording[like]
        if phrase.role == "time":
            phrase = replace(phrase, text=_period(phrase.word, old.text) or phrase.text)
        article = phrase.article or (old.article if phrase.role in ("aspect", "word") else "")
        if phrase.word.endswith("est") and old.word.split()[0].endswith("est"):  # "and the smallest?"
            phrase = replace(old, text=" ".join([phrase.text, *old.text.split()[1:]]), carried=False)
        wording[like] = replace(phrase, article=article, glued=old.glued)
        rest = []
    if any(phrase.terms and phrase.role != "pointer" for phrase in rest):
        if rest[0].role == "aspect" and (subjects := having(wording, *SUBJECTS)):  # "and revenue?"
            return (*rest, Phrase("of"), replace(subjects[0], glued=False))
        if rest[0].role in (*NOUNS, "time"):
            rest.insert(0, Phrase("in" if rest[0].chance("time", "place") > 0.3 else "for"))
        wording += rest
    return tuple(wording)


def _period(new: str, old: str) -> str:
    """What "Q1", "2021" or "the year before" makes of "Q4 2024". Empty if it takes the whole place."""
    step = ("after" in new or "following" in new) - ("before" in new or "previous" in new)
    if step and "year" in new:
        return re.sub(r"\d{4}", lambda year: str(int(year[0]) + step), old)
    part = next((part for part in (r"\d{4}", r"(?i)q[1-4]") if re.fullmatch(part, new) and re.search(part, old)), "")
    return re.sub(part, new.upper(), old) if part else ""


def _like(new: Phrase, wording: Sequence[Phrase], preposition: str) -> int | None:
    def likeness(at: int) -> float:
        old = wording[at]
        if new.role == "time" or old.role == "time":  # a quarter replaces a quarter, and a year a year
            return (new.role == old.role) * (1 + (new.text.isdecimal() == old.text.isdecimal()))
        if new.word.endswith("est") and old.word.split()[0].endswith("est") and " " not in new.word:
            return 9
        if new.role not in NOUNS or old.role not in NOUNS:
            return 0
        linked = at > 0 and wording[at - 1].word == preposition
        rival = new.role in SUBJECTS and (
            preposition in ("for", "in", "of") or (preposition in ("on", "at") and new.named and old.named)
        )
        if preposition in (*_PREPOSITIONS, *NARROWING) and not (linked or rival):
            return 0  # "and among women?" narrows the question
        roles = sum((old.chance(role) * new.chance(role)) ** 0.5 for role in NOUNS)
        meaning = 0 if old.vector is None or new.vector is None else float(old.vector @ new.vector)
        both = (old.role in SUBJECTS) == (new.role in SUBJECTS)
        return (roles + meaning + 0.5 * linked + 0.5 * (old.named == new.named)) * (both or roles > 0.5) + both

    free = [at for at, old in enumerate(wording) if old.carried]
    best = max(free, key=likeness, default=None)
    return best if best is not None and likeness(best) > 0 else None
