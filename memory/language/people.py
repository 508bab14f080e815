"""The words for people: a closed class, so a table."""

from collections.abc import Iterable

from memory.language.tokens import respell, tokenize

USER = "user"

# Each group starts with the word that stands for it.
_KIN = """
    mother mum mom mommy mummy mama mam ma, father dad daddy papa pa, parent folks, wife missus, husband hubby,
    partner spouse, girlfriend gf, boyfriend bf, fiance fiancee, ex, son, daughter, child children childs kid baby
    toddler teenager,
    brother bro, sister sis, sibling, twin, grandmother grandma granny gran nan nana, grandfather grandpa grandad
    granddad, grandparent, grandson, granddaughter, grandchild grandchildren grandkid, aunt auntie aunty, uncle,
    cousin, niece, nephew, stepmother stepmom stepmum, stepfather stepdad, stepson, stepdaughter, mother-in-law,
    father-in-law, sister-in-law, brother-in-law, friend buddy mate pal bff bestie, neighbour neighbor,
    colleague coworker co-worker workmate, boss manager supervisor, flatmate roommate roomate housemate roomie,
    landlord landlady, teacher tutor professor, doctor gp physician, therapist counsellor counselor, coach
"""
KIN = {word + s: group.split()[0] for group in _KIN.split(",") for word in group.split() for s in ("", "s")}
_WIDER = {
    "parent": "mother father",
    "partner": "wife husband girlfriend boyfriend fiance",
    "child": "son daughter stepson stepdaughter",
    "sibling": "brother sister twin",
    "grandparent": "grandmother grandfather",
    "grandchild": "grandson granddaughter",
}
WIDER = {narrow: wide for wide, group in _WIDER.items() for narrow in group.split()}
PRONOUNS = frozenset(("he", "she", "him", "her", "his", "they", "them", "their", "hes", "shes", "theyre"))
_NO_NAME = frozenset(
    ("my", "our", "a", "an", "the", "and", "of", "called", "named", "one", "two", "three", "both", "who", "best")
)


def person(words: str) -> list[str]:
    """Whom some words name, as a subject's words: "my mum Ana" gives mother, ana. A pronoun gives none."""
    named = (token.word for token in tokenize(words) if token.is_word and not token.word.isdecimal())
    return list(dict.fromkeys(_as_kin(word) for word in named if word not in _NO_NAME and word not in PRONOUNS))


def _as_kin(word: str) -> str:
    return KIN.get(word) or (len(word) > 6 and KIN.get(respell(word, KIN) or "")) or word


def fits(named: Iterable[str], subject: str) -> bool:
    """Whether a subject is all that is named: "sister ana" is "ana", "sister" and "sibling"."""
    words = {KIN.get(word, word) for word in subject.split()}
    return set(named) <= words | {WIDER.get(word, word + "s") for word in words}
