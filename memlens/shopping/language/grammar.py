"""The English of asking for things: what each cue does. Nothing here knows a product."""

from typing import Literal, NamedTuple

from memory.language import HELLOS, SMALL_TALK, THANKS


def listed(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",")]


def by_phrase(table: dict[str, str]) -> dict[str, str]:
    return {phrase: meaning for meaning, phrases in table.items() for phrase in listed(phrases)}


def each(starts: str, ends: str) -> str:
    return ", ".join(f"{start} {end}" for start in listed(starts) for end in listed(ends))


_BOUNDS = {
    "<": "under, below, beneath, sub, short of, shy of, south of, inferior to, <",
    "<=": """up to, upto, at most, at the most, at the very most, the most i, the most we, max, maximum, within, cap,
        capped, ceiling, limit, tops, upper limit, upper bound, as much as, as high as, on a budget of, no further than,
        or under, or below, or less, or fewer, and under, and below, and less, and down, less than or equal to,
        at or below, at or under, at the outside, ≤, stops at, stop at, tops out at, maxes out at, draw the line at""",
    ">": """over, above, exceeding, exceed, exceeds, beyond, past, in excess of, is not enough, are not enough,
        will not cut it, will not be enough, would not be enough, is too little, north of, superior to, >""",
    ">=": """at least, at the least, at the very least, the least i, min, minimum, floor, starting at, starting from,
        upwards of, lower limit, lower bound, or more, or over, or above, or up, and up, and above, and over, and more,
        upwards, and upwards, greater than or equal to, at or above, at or over, +, ≥""",
    "=": "exactly, precisely, =",
    "about": "around, about, roughly, approximately, approx, near, close to, circa, ish, or so, ballpark, ~"
    + ", give or take, or thereabouts, more or less",
}
BOUNDS = by_phrase(_BOUNDS)
LIMITS = listed("limit, cap, ceiling, floor, max, maximum, min, minimum")  # bounds that can be spoken of as things
LIMITS += listed(each("upper, lower", "limit, bound"))

_MATTERS = "important, necessary, needed, required, essential, an issue, a concern, a problem, a must, a priority"
_MATTERS += ", the issue, the problem, the point, vital, crucial, critical, a requirement, a factor, a thing, a worry"
_SHOP = "catalogue, catalog, shop, store"
_FAULTS = """awful, terrible, horrible, rubbish, junk, garbage, trash, crap, useless, ugly, hideous, itchy, unreliable,
    overrated, overpriced, uncomfortable, flimsy, annoying, a pain, a hassle, a nightmare, not great, not good"""
_CUES = {
    "stop": "., !, ?, ;",
    "and": "and, &, plus, as well as, along with",
    "or": "or, nor, /, and / or",
    "but": """but, though, although, however, whereas, while, so, then, as long as, so long as, provided, providing,
        as far as""",
    "to": "to, -, through, till",
    "between": "between",
    "outside": "outside, outside of, out of the range, out of the range of",
    "than": "than, compared to, compared with",
    "by": "by",
    "not": f"""not, no, non, never, without, except, except for, excluding, exclude, avoid, avoiding, nothing, none,
        neither, other than, apart from, aside from, anything but, everything but, hate, hates, dislike, dislikes,
        can not stand, minus, allergic to, sick of, tired of, stay away from, steer clear of, leave out, rule out,
        filter out, hide, lacks, not a fan of, free of, free from, boycott, refuse, besides, reluctant, unwilling,
        i doubt, gone off, fed up with, put off by, bad experience with, bad experiences with, bad luck with, detest,
        loathe, despise, can not bear, can not abide, keep away from, spare me, feel guilty,
        {each("can not", "lift, use, wear, eat, handle, cope with, deal with")},
        kill me if, balk at, begrudge""",
    "drop": f"""forget, drop, remove, ignore, scrap, scratch, ditch, lose, skip, cancel, delete, disregard, lift, undo,
        get rid of, take off, take out, take away, never mind, nevermind, nvm, regardless, no matter, instead of,
        rather than, in place of, no need, no longer, not necessarily, with or without, no preference,
        changed my mind about, changed my mind on, do away with, done with, finished with, enough of, enough about,
        leave off, do without, live without, go without, clear the, clear my, clear that, reset the, reset my,
        unlimited, throw out, throw away, who cares, not care less, {each("set, put, leave, setting", "aside")},
        {each("not, not really, not actually, not even", "need, care, require, have to, mind if, matter if")},
        {each("not", "fussed, fussy, bothered, picky, worried, worry, concerned")}, not have to have,
        take or leave, {each("easy, flexible, relaxed, indifferent", "on, about")}, not insist on, need not,
        {each("survive, manage, cope, get by, fine, ok, happy", "without")},
        {each("not married, not wedded, not tied", "to")}, relax the, open up the, was wrong about""",
    "dropped": f"""no object, irrelevant, optional, unimportant, unnecessary, no issue, no concern, can go, or not,
        be damned, can be anything, can be whatever, is flexible, is open, is gone, is off,
        {each("not, not really", "matter, matters, come into it")}, no longer matters, is out the window,
        {each("not, not that, not so, not really, no longer", _MATTERS)}, not a big deal, not a dealbreaker,
        overkill, aside, to one side, out of it, neither here nor there, whatever it takes, whatever it costs,
        {each("no, not a, not my, not any", "difference, importance, consequence, factor, worry, bother")}""",
    "barred": each("is, are", "out, out of the question, a no, a no go, no good, a dealbreaker, off the table")
    + f""", will not do, {each("is not, are not, not", "for me, for us, my thing, my style, my cup of tea")},
        {each("is, are, would be", "a waste, madness, a rip off")}, and i am out, makes me itch, makes me sneeze,
        {each("drive me, drives me", "mad, crazy, nuts")}, annoy me, annoys me, put me off, puts me off,
        let me down, suck, sucks, {each("is, are", _FAULTS)}""",
    "allowed": each("is, are, would be, will be, is also, are also", "fine, ok, okay, alright, acceptable, allowed")
    + ", will do, would do, works too, work too",
    "allow": "not mind, include, allow, open to, fine with, ok with, okay with, happy with, can be",
    "any": "any, whatever, whichever, all, every",
    "everything": f"""everything, all products, all items, all your products, any category, all categories, any product,
        {each("whole, entire, in the, in your, in this, in the whole, in the entire", _SHOP)},
        across the board, out of everything, of everything""",
    "reset": f"""{each("start, starting, begin, start all", "over, again, afresh, fresh, anew, from scratch")}, reset,
        restart, new search, fresh start, clean slate, from scratch, wipe the slate, something else entirely,
        {each("forget, clear, scrap, remove, drop, reset, wipe, cancel", "everything, it all, all that, all of that")},
        {each("forget, clear, remove, drop, reset", "all of it, all of this, the search, my search")}, clear all,
        {each("forget, scrap, clear, wipe", "the lot")}""",
    "unfilter": each("clear, remove, drop, reset, forget, no", "filters, the filters, all filters, all the filters")
    + ", no conditions, no restrictions, no requirements, unfiltered",
    "habits": "my preferences, my preference, my usual, my usual preferences, what i usually buy",
    "back": "back to, go back, going back, back on, return to, returning to, revisit, resume, again, earlier, before"
    + ", remind me of, once more, one more time",
    "same": "same, keep the, keep my, keeping the, keeping my, that same",
    "also": "also, too, as well, add, additionally",
    "instead": "instead, rather, actually, what about, how about, how bout, switch to, swap, i meant, i mean, sorry",
    "change": """make it, make that, make the, change, raise, increase, bump, stretch, extend, push, reduce, decrease,
        lower the, lower it, lower my, lower that, cut, bring it, set, let us say, can live with, settle for, up it,
        up the, up my, move, run to, knock, shave""",
    "only": "only, just, focus on",
    "both": "both, each, either, apiece",
    "sort": "sort, sorted, order by, ordered by, order them, order it, rank, ranked, arrange, list by, in order of",
    "rising": "ascending, asc, increasing, low to high, lowest to highest",
    "falling": "descending, desc, decreasing, high to low, highest to lowest",
    "compare": "compare, comparing, comparison, versus, vs, difference, differences, differ, stack up, side by side",
    "detail": """tell me about, tell me more, more about, details, detail, describe, specs, specifications, more info,
        info on, information on, information about, know about, why, i will take, i will go with, i will buy""",
    "bargain": f"""value for money, bang for, best bang for,
        {each("good, great, best, better", "value, deal, value for money")}""",
    "count": "how many",
    "next": """anything else, what else, show more, show me more, see more, more options, other options, any others,
        any other, another one, something else, more results, the rest, next, others, alternatives, any more""",
    "help": f"""help, categories,
        {each("what do you, what else do you, what can you", "sell, have, stock, carry, do, offer")}""",
    "like": "similar to, something like, one like, anything like, alternative to, alternatives to",
    "want": f"""want, wants, wanted, wanna, need, needs, needed, like, likes, love, loves, prefer, prefers, buy, buying,
        get, find, show, see, give me, list, recommend, suggest, try, sell, carry, looking at, look at, browse, require,
        interested in, i am after, you have, you got, got any, is there, are there, have you, have any, help me,
        time for, i had better, i fancy, {each("can, could, may", "i have a, i have an, i have, we have")},
        treat myself, treating myself, recommends, suggests, insists on, crave, craves, craving, feel like having,
        {each("in the mood, hungry, out", "for")}, {each("why do not", "we, you, i")},
        {each("is there, are there, there is, there are", "no, none, not, nothing")}, you do not have, do not you have,
        {each("looking, look, searching, search, shopping, shop, hunting, go, asking, ask, hoping, market", "for")}""",
    "with": """with, has, have, having, featuring, includes, including, supports, supporting, must, should, in, from,
        made of, made from, made by, comes with, that is, that are, that can, that does, which is, which are, has to,
        have to, needs to, need to be, it needs, serves, serving, serve""",
    "for": """for, suitable for, suited to, suited for, to use, to take, to play, to do, to wear, to go with, to run,
        to carry, to watch, to edit, to work, to bring, to match, to pair with, compatible with, works with,
        to listen to""",
    "story": """my, our, their stuff, their products, he, she, his, her, because, since, cause, i have a, i have an,
        i have got a, i already, already have, i own, i bought, i just bought, i just got, i got, i had, i am a,
        i am an, i use, i carry, i will be, i do a lot of, i work, i live, i am going, we are going, i used to""",
    "filler": f"""not sure, not know, why not, no idea, if not, not bad, not you, you know, in that case, kind of,
        oh well, not an option, not possible, not available, not decide, not wait, not find, not there, no wait,
        no sorry, {each("nothing, nothing too, not too", "crazy, fancy, special, major")}, either way, after all,
        no rush, no thanks, no thank, no problem, no worries, nothing else, that is all, that is it,
        not enough, on top, up top, at the top, to the top, better off, better yet, at best""",
    # These may trail a request with no mark between. A clause of small talk is told by the shared heads.
    "hello": ", ".join(HELLOS),
    "thanks": ", ".join(THANKS),
}
CUES = by_phrase(_CUES) | {",": "comma"}

SOCIAL = frozenset(SMALL_TALK)  # beside these, a stray word is chat
FACTORS = {"double": 2, "twice": 2, "triple": 3, "treble": 3, "quadruple": 4, "half": 0.5, "halve": 0.5}


class Adjective(NamedTuple):
    scale: str  # "price", "rating", "size", "weight"; "" where the next word must say what is measured
    up: bool
    degree: Literal["plain", "more", "most"]


# Each row is "plain forms / comparatives / superlatives". "More", "less", "most" and "least" compose the rest.
_SCALES = {
    ("price", False): """cheap, cheaply, inexpensive, affordable, economical, budget friendly, on a budget, bargain,
        tight budget, money is tight, reasonably priced, wallet friendly / cheaper / cheapest""",
    ("price", True): """expensive, pricey, pricy, costly, dear, steep, break the bank, breaking the bank, a fortune,
        cost a fortune, costing a fortune, arm and a leg / pricier, dearer, costlier / priciest, dearest""",
    ("rating", True): "good, great, well, decent, excellent, popular, nice / better, nicer / best, top, finest",
    ("rating", False): "bad, poor, poorly, badly / worse / worst",
    ("size", True): "big, large, huge, roomy, spacious / bigger, larger, roomier / biggest, largest, roomiest",
    ("size", False): "small, tiny, compact / smaller, tinier / smallest, tiniest",
    ("weight", False): "light, lightweight, light weight / lighter / lightest",
    ("weight", True): "heavy / heavier / heaviest",
    ("length", True): "long / longer / longest",
    ("length", False): "short / shorter / shortest",
    ("width", True): "wide / wider / widest",
    ("width", False): "narrow / narrower / narrowest",
    ("height", True): "tall / taller / tallest",
    ("speed", True): "fast, quick / faster, quicker / fastest, quickest",
    ("speed", False): "slow / slower / slowest",
    ("power", True): "powerful, strong / stronger / strongest",
    ("noise", False): "quiet / quieter / quietest",
    ("temperature", False): "warm / warmer, colder / warmest, coldest",
    ("brightness", True): "bright / brighter / brightest",
    ("thickness", False): "thin, slim / thinner, slimmer / thinnest, slimmest",
    ("thickness", True): "thick / thicker / thickest",
    ("year", False): "dated / older / oldest",
    ("year", True): "recent / newer / newest, latest",
    ("", True): """high, highly, lots of, plenty of, a lot of / higher, greater, more / highest, most, greatest,
        most to least""",
    ("", False): "low / lower, less, fewer / lowest, least, fewest, least to most",
}
_DEGREES: tuple[Literal["plain", "more", "most"], ...] = ("plain", "more", "most")
ADJECTIVES = {
    word: Adjective(scale, up, degree)
    for (scale, up), row in _SCALES.items()
    for degree, forms in zip(_DEGREES, row.split("/"), strict=True)
    for word in listed(forms)
}

_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
ORDINALS = {word: n for n, word in enumerate(_ORDINALS.split())} | {"former": 0, "last": -1, "latter": -1}
ORDINALS |= {f"{n}{end}": n - 1 for n in range(1, 51) for end in ("st", "nd", "rd", "th")}
PRONOUNS = frozenset(listed("it, its, that, this, they, their, them, those, these"))
ASKING = frozenset(listed("what, how, which, does, do, is, are, has, where, who, will"))
# A clause with one of the first tells of something, unless one of the second makes a wish of it.
_TELLING = """is are was were been am got gets went going came comes coming keep keeps kept here again today tonight
    tomorrow yesterday soon lately always week weekend month morning night day question set"""
_WISHING = """must should please pls ideally preferably matter matters essential important key priority vital
    crucial needed required necessary would be nice good great handy bonus ideal fine definitely better best
    main what requirement"""
TELLING, WISHING = frozenset(_TELLING.split()), frozenset(_WISHING.split())
ARTICLES = frozenset(listed("a, an, some, any, another, new"))
MONEY = frozenset(
    listed("$, €, £, ₹, ¥, dollar, dollars, buck, bucks, quid, euro, euros, rupee, rupees, rs, yen, dirhams")
)

SHORTHAND = {"cannot": "can not", "cant": "can not", "wont": "will not", "u": "you"}
SHORTHAND |= {f"{verb}nt": f"{verb} not" for verb in listed("do, does, did, is, are, was, would, should, have, need")}
SHORTHAND |= {"im": "i am", "ive": "i have", "whats": "what is", "thats": "that is", "lets": "let us", "id": "i would"}
SHORTHAND |= {f"{word}s": f"{word} is" for word in listed("which, how, where, who, there, here")} | {"w": "with"}
SHORTHAND |= {"dontcare": "do not care", "idc": "i do not care", "idk": "i do not know", "cheep": "cheap"}
SHORTHAND |= {"can't": "can not", "won't": "will not", "let's": "let us", "abt": "about", "ill": "i will"}

# Words that ask for nothing by themselves. Their -s, -ed, -ing and -ly forms are filler too.
_FILLER = """
    ok okay k kk okey alright right sure yes yeah yep yup ya nope nah hmm hm hmmm um umm uh er erm oh ooh ah aha wow ugh
    meh lol haha oops whoops cool fine perfect awesome amazing brilliant wonderful fantastic lovely super sweet neat
    terrific splendid gotcha pls plz please kindly maybe perhaps probably possibly ideally preferably hopefully honestly
    definitely certainly absolutely basically simply totally quite pretty fairly somewhat slightly bit little lot tad
    even still already anyway anyways anymore always usually often sometimes today tonight tomorrow soon later currently
    ever yet almost nearly enough way far one ones thing stuff item product model option choice pick result device
    gadget unit version kind type sort variety range selection pair couple few several many new place spot someplace
    somewhere anywhere anyone someone somebody everyone nobody part side town here shop store catalogue catalog
    available availability offer provide supply let us go going gonna gone went come came take took make made keep kept
    put say said tell told think thought guess suppose reckon believe know knew wonder wondering hope wish feel felt
    seem sound look use used try trying check choose decide consider mind mean meant ask answer question help helpful
    useful wait hold hang stay stick leave start work do done got getting give given bring bought purchase order grab
    narrow filter search find found see seen show shown be able possible course fact case matter idea point reason
    time moment minute sec second day week weekend morning evening afternoon night worry care bother happy glad
    interesting interest excited curious particular specific certain different similar usual general overall total
    altogether whole entire exact real true correct wrong important necessary essential requirement condition constraint
    restriction criteria criterion preference preferred priority feature function functionality capability suggestion
    recommendation advice info information name number amount level figure value quality deal worth sale gift present
    birthday christmas holiday friend buddy mate man dude guy folks sir madam dear bot assistant eat eating dine dining
    meal lunch dinner hungry mood city locate located situated near nearby close onboard board built equipped
    enabled capable based least last first next else rest top bottom end upon per via etc eg ie whatever however
    otherwise regarding concerning according unless whether either neither plus minus set fit suit meet match
    satisfy pass qualify remain left replace replacement upgrade instead though thru forward ahead away around along
    understand understood noted agree pardon excuse apologies welcome pleasure patience assistance effort support much
    lots really actually sorry ideal suitable proper reasonable solid current previous original old tight
    flexible high low well bad bump back track measure handle goes lasts lasting mention remind remember forgot repeat
    penny cent dime surprise afraid shame pity gosh goodness hear heard
    against ouch yikes oof blimey crikey gee geez jeez phew whoa alas frankly seriously obviously apparently
    unfortunately luckily typical manage issue saved handy nicely unchanged bye goodbye appreciate ta bracket
"""
FILLER = frozenset(_FILLER.split())
