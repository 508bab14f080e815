"""How far a "not", a "forget" or a "for" reaches. Each token gets the mood that it stands in.

""       plainly asked for           "with"  asked for as a feature
"not"    ruled out                   "for"   a use, which only orders the list
"drop"   no longer asked for         "story" talk about the shopper, which asks for nothing
"allow"  no longer ruled out
"""

from collections.abc import Sequence

from memlens.shopping.language.grammar import TELLING, WISHING, listed
from memlens.shopping.language.tokens import Tagged, at

ITEMS = frozenset(
    listed("word, kind, goods, field, value, product, number, amount, adjective, feature, need, unknown, spent")
)
ENDS = ("stop", "but", "edge")
_TURNING = ("not", "drop", "allow")  # these take one item, or one list of items
_BACKWARDS = {"dropped": "drop", "allowed": "allow", "barred": "not"}  # these follow their item
_RESTARTING = ("want", "change", "only", "instead")  # a "no" before these is an exclamation
_SAYING = ("says", "said", "say", "insists")
_REPORTING = frozenset(listed("think, thought, guess, suppose, reckon, said, told, hear, heard, a, an"))


def next_item(tokens: Sequence[Tagged], index: int, step: int = 1) -> int:
    """The place of the nearest token on that side that is not filler."""
    index += step
    for _ in range(8):
        if at(tokens, index).tag != "filler":
            break
        index += step
    return index


def is_wish(clause: Sequence[Tagged]) -> bool:
    return any(not WISHING.isdisjoint(t.word.split()) or t.word.endswith((" to", " to have")) for t in clause)


def is_prose(clause: Sequence[Tagged]) -> bool:
    return any(token.tag != "with" and not TELLING.isdisjoint(token.word.split()) for token in clause)


def moods(tokens: Sequence[Tagged]) -> list[str]:
    found: list[str] = []
    mood, spent = "", False
    for index, token in enumerate(tokens):
        if token.tag in ITEMS:
            in_list = at(tokens, next_item(tokens, index, -1)).tag in ("or", "and", "comma")
            if spent and mood in _TURNING and not in_list:
                mood = ""
            spent = True
        elif (changed := _after_cue(tokens, index, mood, spent)) is not None:
            mood, spent = changed, False
        found.append(mood)
        if token.tag in _BACKWARDS:
            _reach_back(tokens, found, _BACKWARDS[token.tag])
        elif _dismisses(tokens, index):
            _reach_back(tokens, found, "drop")
        elif mood == "not" and not spent and _ends_on_its_verb(tokens, index):
            _reach_back(tokens, found, "not")
    return found


def _after_cue(tokens: Sequence[Tagged], index: int, mood: str, spent: bool) -> str | None:
    """The mood that this cue starts, or None if the old one goes on."""
    token, after = tokens[index], at(tokens, index + 1)
    waiting = mood in _TURNING and not spent
    if waiting and token.word in ("hate", "dislike", "avoid"):  # "I no longer hate Asus"
        return "drop"
    if waiting and _denies_again(tokens, index):
        return "drop" if mood == "allow" else "with"  # "I don't mind one without GPS"
    match token.tag:
        case "stop" | "but":
            return ""
        case "comma" | "and":
            return None if _list_goes_on(tokens, index, mood) and (spent or mood == "story") else ""
        case "not":
            exclaimed = token.word == "no" and (after.tag in _RESTARTING or after.word in ("i", "a", "an", "the", "it"))
            in_story = mood == "story" and after.tag != "want" and token.word in ("no", "not", "never")
            told = at(tokens, index - 1).word in _SAYING or after.tag in ("amount", "bound")  # "she says no leather"
            return None if exclaimed or (in_story and not told) else "not"
        case "drop" | "allow":
            return token.tag
        case "dropped" if after.word in ("what", "which", "how", "if", "whether", "about"):
            return "drop"
        case "any" if (token.word, after.word) == ("whatever", "the"):
            return "drop"
        case "any":
            place = next_item(tokens, index)
            grade = at(tokens, next_item(tokens, place)).adjective  # "whichever is rated best" forgets nothing
            orders = grade is not None and grade.degree == "most"
            return "drop" if at(tokens, place).tag == "field" and token.word != "all" and not orders else None
        case "want" | "change" | "sort" | "only" | "same":
            return None if waiting else ""
        case "with" | "for":
            same_use = (mood, token.word) == ("for", "in") and after.tag != "word"
            return None if waiting or mood == "story" or same_use or after.word == "been" else token.tag
        case "story":
            return None if waiting or mood == "for" or (token.word and after.tag == "field") else "story"
    last = at(tokens, index - 1)
    wanted = mood == "story" and any(later.tag == "head" for later in tokens[index : index + 4])
    turns = token.word in ("a", "an") and (wanted or last.tag in ("word", "need") or last.word == "my")
    if mood in ("for", "story") and (turns or (token.word in _SAYING and after.tag in ITEMS)):
        return ""  # "for school a laptop", "get my son a mouse", "my teacher says 88 keys"
    return "story" if _tells_of_self(tokens, index) and not waiting else None


def _denies_again(tokens: Sequence[Tagged], index: int) -> bool:
    """“Nothing without GPS”, “I can't do without GPS” and “don't forget GPS” all ask for it."""
    token, last = tokens[index], at(tokens, index - 1)
    if token.word.endswith("without"):
        return last.word != "no"
    return token.tag == "drop" and last.word in ("not", "never")


def _tells_of_self(tokens: Sequence[Tagged], index: int) -> bool:
    """“I teach” begins a story, but “I think wireless” does not."""
    if tokens[index].word not in ("i", "we", "been"):
        return False
    verb = next_item(tokens, index)
    return at(tokens, verb).tag == "word" and _REPORTING.isdisjoint(token.word for token in tokens[index:verb])


def _list_goes_on(tokens: Sequence[Tagged], index: int, mood: str) -> bool:
    last, following = at(tokens, index - 1), at(tokens, next_item(tokens, index))
    if tokens[index].tag == "comma":  # "not Acer, Asus or Dell"
        has_or = any(token.tag == "or" for token in tokens[index : index + 6])
        return mood in _TURNING and following.tag == last.tag and has_or
    if mood == "not":
        return following.tag == last.tag == "value" and following.keys == last.keys
    if mood == "for":
        return following.tag == "word" and following.word.endswith(("ing", "s")) and not following.word.endswith("ss")
    return mood != "drop" or following.tag in ("field", "word", "feature", "value")


def _ends_on_its_verb(tokens: Sequence[Tagged], index: int) -> bool:
    """In "leather I never buy", what is ruled out came first."""
    about_self = any(token.word == "i" for token in tokens[max(index - 3, 0) : index])
    is_verb = tokens[index].tag == "want" or tokens[index].word in ("avoid", "hate")
    return is_verb and about_self and at(tokens, index + 1).tag in (*ENDS, "comma")


def _dismisses(tokens: Sequence[Tagged], index: int) -> bool:
    """In "size is no matter" and "price is no problem" the cue ends its clause, so it is about the column before it."""
    token, last = tokens[index], at(tokens, next_item(tokens, index, -1))
    is_cue = token.tag == "drop" or token.word in ("no problem", "no worries")
    return is_cue and last.tag == "field" and at(tokens, index + 1).tag in (*ENDS, "comma", "and")


def _reach_back(tokens: Sequence[Tagged], found: list[str], mood: str) -> None:
    """“Size and weight don't matter” turns the items before it."""
    subject = ""
    for index in range(len(found) - 2, max(len(found) - 12, -1), -1):
        tag = tokens[index].tag
        if tag in ("stop", "but", "comma", *_BACKWARDS) or (subject and tag in ITEMS and tag != subject):
            break
        if tag == "kind" and " for " in tokens[len(found) - 1].word:  # "the laptop is not for me" says who it is for
            break
        if tag in ITEMS and not (mood == "not" and tag == "field"):
            spared = (mood, found[index]) == ("allow", "not")  # "without GPS is fine"
            subject, found[index] = tag, "drop" if spared else mood
