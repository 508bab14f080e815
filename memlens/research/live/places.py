"""From a place as somebody typed it to a point on the map, with either weather service's geocoder."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from memlens.research.sources import SourceError
from memory.language import fold

MAX_LOOKUPS = 4
OTHER_NAME = 0.01  # a town that has the very name typed beats a city up to a hundred times its size that has not
_FILLER = re.compile(r"\b(in|the) | state$")  # but a last "IN" is Indiana or India


def _table(text: str) -> dict[str, str]:
    return dict(entry.strip().split("=") for entry in text.split(";"))


# Old and short names, which the geocoders take for some small town far away.
_ALIASES = _table("""
    bangalore=Bengaluru,IN; bombay=Mumbai,IN; calcutta=Kolkata,IN; madras=Chennai,IN; poona=Pune,IN; cochin=Kochi,IN;
    mysore=Mysuru,IN; baroda=Vadodara,IN; benares=Varanasi,IN; trivandrum=Thiruvananthapuram,IN; goa=Panaji,IN;
    saigon=Ho Chi Minh City,VN; peking=Beijing,CN; rangoon=Yangon,MM; kiev=Kyiv,UA; cdmx=Mexico City,MX;
    rio=Rio de Janeiro,BR; nyc=New York,US; ny=New York,US; new york city=New York,US; la=Los Angeles,US;
    sf=San Francisco,US; san fran=San Francisco,US; dc=Washington,US; washington dc=Washington,US;
    vegas=Las Vegas,US; philly=Philadelphia,US
""")
_STATES = _table("""
    AL=Alabama; AK=Alaska; AZ=Arizona; AR=Arkansas; CA=California; CO=Colorado; CT=Connecticut; DE=Delaware;
    DC=District of Columbia; FL=Florida; GA=Georgia; HI=Hawaii; ID=Idaho; IL=Illinois; IN=Indiana; IA=Iowa; KS=Kansas;
    KY=Kentucky; LA=Louisiana; ME=Maine; MD=Maryland; MA=Massachusetts; MI=Michigan; MN=Minnesota; MS=Mississippi;
    MO=Missouri; MT=Montana; NE=Nebraska; NV=Nevada; NH=New Hampshire; NJ=New Jersey; NM=New Mexico; NY=New York;
    NC=North Carolina; ND=North Dakota; OH=Ohio; OK=Oklahoma; OR=Oregon; PA=Pennsylvania; RI=Rhode Island;
    SC=South Carolina; SD=South Dakota; TN=Tennessee; TX=Texas; UT=Utah; VT=Vermont; VA=Virginia; WA=Washington;
    WV=West Virginia; WI=Wisconsin; WY=Wyoming
""")
# Names beside those of the standard list. The first is the one shown.
_COUNTRY_NAMES = _table("""
    US=United States,USA,America,United States of America; GB=United Kingdom,UK,Britain,Great Britain;
    AE=United Arab Emirates,UAE; KR=South Korea,Korea; KP=North Korea; NL=Netherlands,Holland; TR=Türkiye,Turkey;
    CZ=Czechia,Czech Republic; MM=Myanmar,Burma
""")


@dataclass(frozen=True)
class Place:
    name: str
    latitude: float
    longitude: float
    country_code: str
    regions: tuple[str, ...] = ()  # largest first
    population: int = 0

    @property
    def country(self) -> str:
        return _countries().get(self.country_code, [self.country_code])[0]


class UnknownPlace(SourceError):
    def __init__(self, typed: str) -> None:
        super().__init__(f"No place called “{typed.strip()[:80]}” was found: try a town's name with its country.")


Geocoder = Callable[[str, Sequence[str]], Iterable[Sequence[Place]]]
"""(a name, hints to try such as "FR", "OR,US" or "") -> each look-up's candidates, best first."""


def locate(typed: str, geocode: Geocoder) -> Place:
    """A region or country that is named must fit: the wrong Paris is worse than none."""
    for name, country_code, within in list(_readings(typed[:200]))[:MAX_LOOKUPS]:
        for places in geocode(name, [country_code] if country_code else _hints(within)):
            if fitting := [p for p in places if country_code in ("", p.country_code) and _lies_in(p, within)]:
                weights = [p.population * (1 if _plain(p.name) == _plain(name) else OTHER_NAME) for p in fitting]
                return fitting[weights.index(max(weights))]
    raise UnknownPlace(typed)


def _readings(typed: str) -> Iterator[tuple[str, str, str]]:
    """Each way to split the words into (a name, the country that it implies, what it lies in), longest name first."""
    head, _, tail = typed.partition(",")
    words = head.strip(" .?!").split()
    for cut in range(len(words), 0, -1):
        name, within = " ".join(words[:cut]), _FILLER.sub("", _plain(" ".join([*words[cut:], tail])))
        alias, _, country_code = _ALIASES.get(_plain(name), "").partition(",")
        if alias:
            yield alias, country_code, within
        if within or not alias:  # there is a Calcutta in Ohio
            yield name, "", within


def _hints(within: str) -> list[str]:
    """The state or country that the words name. A state goes with "US", or it would be read as a country."""
    countries = [(code, _plain(name)) for code, names in _countries().items() for name in (code, *names)]
    in_america = ["", *(name for code, name in countries if code == "US")]
    hints = [
        f"{code},US"
        for code, state in _STATES.items()
        if within in (f"{name} {country}".strip().lower() for name in (code, state) for country in in_america)
    ]
    if len(within.split()) == 1 or not hints:  # "Ontario, Canada" ends in its country
        hints += dict.fromkeys(code for code, name in countries if f" {within}".endswith(f" {name}"))
    # CA is California or Canada, so there the best-known towns of that name come first.
    return [*hints, ""] if len(hints) == 1 else ["", *hints]


def _lies_in(place: Place, within: str) -> bool:
    labels = [place.country_code, *_countries().get(place.country_code, []), *place.regions]
    for region in place.regions[:1]:
        if place.country_code == "US":
            labels += [code for code, name in _STATES.items() if name == region]
        elif place.country_code in ("CA", "AU"):  # BC and NSW; ON and Vic
            labels += ["".join(word[0] for word in region.split()), region[:2], region[:3]]
    rest = f" {within} "
    for label in sorted((_FILLER.sub("", _plain(label)) for label in labels), key=len, reverse=True):
        rest = rest.replace(f" {label} ", " ")
    return not rest.strip()


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", fold(text).replace(".", "").replace("&", "and")))


@cache
def _countries() -> dict[str, list[str]]:
    """Names by ISO code, from the time zone database."""
    lines = files("tzdata").joinpath("zoneinfo/iso3166.tab").read_text("utf-8").splitlines()
    standard = dict(line.split("\t") for line in lines if not line.startswith("#"))
    return {code: [name] for code, name in standard.items()} | {c: n.split(",") for c, n in _COUNTRY_NAMES.items()}
