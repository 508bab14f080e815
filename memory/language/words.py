"""Text as search terms, in any script. Stemming and stop words are English; other languages match as written."""

import re
import unicodedata
from itertools import pairwise

from memory.language.caches import cached

_STOP_WORDS = """
    a about above after again all also am an and another any anything are as at be because been before being below
    between both but by can cannot could did do does doing done down during each else ever few for from further had has
    have having he her here hers herself him himself his how i if in into is it its itself just may me might mine more
    most much must my myself no nor not now of off on once only onto or other our ours ourselves out over please really
    same shall she should so some something such than that the their theirs them themselves then there these they this
    those through to too under until up upon us very was we were what when where whether which while who whom whose why
    will with would yet you your yours yourself im ive dont doesnt didnt cant isnt whats thats
    的 了 是 我 你 他 她 它 们 在 有 和 吗 呢 吧 啊 也 都 就 很 不 这 那 什 么 哪 谁 一 个
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# Forms that no suffix rule reaches, as "base form, then its others".
_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    child children kid kids, choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven,
    eat ate eaten, feed fed, feel felt, fight fought, find found, fly flew flown, foot feet, forget forgot forgotten,
    get got gotten, give gave given, go goes went gone, grow grew grown, hear heard, hold held, keep kept,
    know knew known, learn learnt, lose lost, make made, man men, meet met, mouse mice, pay paid, person people,
    ride rode ridden, run ran, say said, see saw seen, sell sold, send sent, sing sang sung, sit sat, sleep slept,
    speak spoke spoken, spend spent, swim swam, take took taken, teach taught, tell told, think thought,
    throw threw thrown, tooth teeth, wear wore worn, win won, woman women, write wrote written
"""
_BASE = {form: row.split()[0] for row in _IRREGULAR.split(",") for form in row.split()}

_HAN = "\u3400-\u9fff\U00020000-\U0003134f"
# Thai, Lao, Burmese, Khmer and kana have no spaces, and Korean glues its particles on.
_UNSPACED = f"{_HAN}\u0e00-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc\uac00-\ud7a3"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # `\w` leaves out their vowel signs, and would cut each word to pieces
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_INDIC}])+)")
_PIECE = re.compile(f"[{_UNSPACED}]")
_WORD_BY_ITSELF = re.compile(f"[{_HAN}]")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u00ad\u200c\u200d]")
_STROKES = str.maketrans("øłđı’", "oldi'")
_CONTRACTION = re.compile(r"\b\w{1,6}n't\b|'(?:s|m|d|re|ve|ll)\b")
_BRITISH = re.compile(r"(?<=[a-z]{3})our(?=(?:s|ed|ing|ful|ites?|hoods?)?$)")
_LONGEST_WORD = 40


def fold(text: str) -> str:
    """Lower case, with no accents: "Zoë" and "ZOE" are one word."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_STROKES)


def stem(word: str) -> str:
    """What the forms of a word share: "hiking", "hikes" and "hiked" all give "hike"."""
    return _stem(word.lower()) if len(word) <= _LONGEST_WORD else word.lower()


@cached(50_000)
def _stem(word: str) -> str:
    import snowballstemmer

    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(_BRITISH.sub("or", _BASE.get(word, word))))


def terms(text: str) -> list[str]:
    """The words that carry a text's content, folded and stemmed, in order."""
    found: list[str] = []
    for run, word in _WORD.findall(_CONTRACTION.sub(" ", fold(text))):
        if run:
            found += _pieces(run)
        elif word not in STOP_WORDS:
            found.append(stem(word))
    return found


def is_piece(term: str) -> bool:
    """Whether a term is from a script with no spaces, and so may be only a part of a word."""
    return bool(_PIECE.match(term))


def _pieces(run: str) -> list[str]:
    """With no spaces to go by, each pair of characters stands for a word, and so does each Chinese character."""
    singles = _WORD_BY_ITSELF.findall(run) if len(run) > 1 else [run]
    pairs = [a + b for a, b in pairwise(run) if a not in STOP_WORDS or b not in STOP_WORDS]
    return [single for single in singles if single not in STOP_WORDS] + pairs
