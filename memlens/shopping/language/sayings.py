"""Sayings whose words mean something else one by one, and the plain words that each comes to."""

from collections.abc import Sequence

from memlens.shopping.language.grammar import by_phrase, each
from memlens.shopping.language.tokens import Tagged, scan

_PUBLIC = "people, customers, buyers, users, reviewers, owners, others, shoppers"
_MEANS = "budget, price range, means, reach, league, limit"
_PURSE = each("my, the", "wallet, pocket, purse, budget")
_MUCH = "a lot, a lot of money, much, much money, too much money, a fortune"
_RUIN = "break the bank, cost a fortune, cost an arm and a leg"
_RUINING = "breaking the bank, costing a fortune, spending a fortune, costing an arm and a leg"
_LACKING = """there is no, there are no, there is not any, there are not any, there is not a, you do not have,
    you have no, you can not find"""
_MEANT = each(
    "i, we, i had, i would, i was, i am, i can", "want, wanted, intended, planned, hoped, meant, like, hoping"
)

_SAYINGS = by_phrase(
    {
        "too expensive": f"""{each("out of, outside, outside of, over, beyond, above", each("my, our", _MEANS))},
            over budget, {each("more than", each(_MEANT, "to pay, to spend"))}, too rich for me, daylight robbery,
            {each("more than i can, more than we can", "afford, pay, spend")},
            {each("can not afford, could not afford", "that, it, those, these, them")}""",
        "forget the price": f"""{each("sky, sky is", "the limit")}, blank cheque, blank check, spare no expense,
            {each("pay, spend", "whatever, anything it takes, any amount")}, at any cost, hang the expense""",
        "cheapest": f"""{each("hurt, hurts", "my wallet least, my wallet the least")}, rock bottom,
            {each("easiest on, kindest to, lightest on", _PURSE)},
            {each("the least i can, the least i could", "pay, spend")}""",
        "cheap": f"""{each("easy on, kind to, light on", _PURSE)}, i am broke, i am skint, on a shoestring,
            {each(each("do not want to, can not, would rather not", "spend, pay"), _MUCH)},
            {each("do not want to, without having to", "take out a loan, remortgage")}, not have much money,
            not have a lot of money, {each(each("will, does", "not"), _RUIN)}, {each("without", _RUINING)},
            {each("will not cost, does not cost, not cost", "too much, much, a lot, the earth")}""",
        "instead of": each("if, since, as", _LACKING),
        "anywhere": "somewhere else, someplace else",
        "cheaper": f"""{each("easier on, kinder to, lighter on", _PURSE)}, down in price, the price down a bit,
            the price down a little""",
        "cost": each("set, sets", "me back, us back, you back"),
        "rating": each(_PUBLIC, "rate, think of, think about, say about, make of"),
        "best rated": each(_PUBLIC, "like best, like most, like the most, love most, rate highest, rate best"),
        "more": "a step up, step up, a notch up",
        "less": "a step down, step down, a notch down",
        "at most": each("not a, and not a", "penny more, cent more, dollar more"),
        "up to": each("can go, could go", "up to, as high as"),
        "make it": each(each("bump, push, raise, move, knock, bring", "it, that"), "up to, down to"),
        "my budget is": each("will, can, would", "cover, reimburse, fund"),
        "my": each("none, neither", "of my"),
        "now": "on to, onto, moving on",
        "second one": "middle one",
        "around": "in the region of, in the neighbourhood of, in the neighborhood of, in the ballpark of",
        "start over": "back to square one, back to the drawing board, take it from the top, start from the top",
        "back to": f"where were we with, where were we on, {each('another, a second', 'look at')}",
        "please": f"""long story short, fingers crossed, touch wood, knock on wood, non negotiable, not negotiable,
            to be frank, to be fair, truth be told, be a pain, be a bother, be a nuisance, dig out, dig up, rustle up,
            goodness me, dear me, oh dear, hello dear, believe it or not, at the end of the day, by the way,
            by any chance, if you do not mind, if it is not too much trouble, no offence, on second thoughts,
            for what it is worth, a long shot, in short, all things considered, first things first,
            if at all possible, hard to say, {each("hard, tough", "choice, call, one")}, that is too bad""",
        "thanks": each("you are, you have been", "a star, the best, great, a great help, a big help")
        + ", you rock, top notch, that was easy, speak soon",
    }
)
_LONGEST = max(len(saying.split()) for saying in _SAYINGS)
_FIRST_WORDS = {saying.split()[0] for saying in _SAYINGS}


def without_sayings(words: Sequence[Tagged]) -> list[Tagged]:
    plain: list[Tagged] = []
    index = 0
    while index < len(words):
        sizes = range(_LONGEST, 0, -1) if words[index].word.partition(" ")[0] in _FIRST_WORDS else ()
        phrases = ((size, " ".join(token.word for token in words[index : index + size])) for size in sizes)
        size, saying = next((found for found in phrases if found[1] in _SAYINGS), (1, ""))
        plain += scan(_SAYINGS[saying]) if saying else [words[index]]
        index += size
    return plain
