"""Tavily, Wikipedia, both weather services and some web pages, on one loopback server.

    with WebServer() as web:
        web.add_page("/otters", "Otters hold hands while they sleep.")
        web.sources().search("how do otters sleep")

Put a function of the visit into `web.routes` to make a service misbehave.
"""

import re
import threading

from memlens.research.live import LiveSources, PageReader
from memlens.settings import Settings
from tests.support.loopback import Loopback, sending

TAVILY_KEY, WEATHER_KEY = "tvly-Hq72LmZx90PwK", "0f3a9c77be1d42aa"
TAVILY, WIKIPEDIA = "/search", "/w/api.php"
GEOCODING, FORECAST = "/v1/search", "/v1/forecast"
OWM_GEOCODING, OWM_WEATHER = "/geo/1.0/direct", "/data/2.5/weather"

# name, region, country, population. A town's latitude and temperature are its position in this list.
TOWNS = [
    ("Bangalore Town", "Sindh", "PK", 0),
    ("Bengaluru", "Karnataka", "IN", 8_400_000),
    ("Bombay", "New York", "US", 1_300),
    ("Mumbai", "Maharashtra", "IN", 12_700_000),
    ("Paris", "Île-de-France", "FR", 2_100_000),
    ("Paris", "Texas", "US", 25_000),
    ("Paris", "Illinois", "US", 8_000),
    ("Portland", "Oregon", "US", 650_000),
    ("Portland", "Maine", "US", 67_000),
    ("London", "England", "GB", 8_900_000),
    ("London", "Ontario", "CA", 420_000),
    ("Salt Lake City", "Utah", "US", 200_000),
    ("Calcutta", "Ohio", "US", 3_700),
    ("Kolkata", "West Bengal", "IN", 4_600_000),
    ("Bathurst", "New South Wales", "AU", 170_000),
    ("Bath", "England", "GB", 94_000),
    ("São Paulo", "São Paulo", "BR", 12_000_000),
    ("Singapore", "", "SG", 5_600_000),
    ("New York", "New York", "US", 8_800_000),
    *[("Springfield", state, "US", 150_000) for state in ("Missouri", "Massachusetts", "Illinois", "Oregon", "Ohio")],
    ("Springfield", "Virginia", "US", 31_000),
    ("Springfield", "Georgia", "US", 2_700),
    ("Springfield", "Queensland", "AU", 7_000),
]
STATES = {
    "VA": "Virginia",
    "GA": "Georgia",
    "TX": "Texas",
    "IL": "Illinois",
    "OR": "Oregon",
    "ME": "Maine",
    "OH": "Ohio",
}


def html(text):
    return f"<html><body><nav><a href='/'>Home</a></nav><article><p>{text}</p></article></body></html>"


class WebServer(Loopback):
    def __init__(self):
        super().__init__()
        self.results = []  # what Tavily finds
        self.articles = []  # what Wikipedia finds, best first: (title, opening)
        self.wikipedia_busy = 0  # seconds that it spends on a search
        self._wikipedia_turns = threading.Semaphore(3)
        self.routes = {
            TAVILY: lambda visit: visit.send({"query": visit.body["query"], "answer": None, "results": self.results}),
            WIKIPEDIA: self._wikipedia,
            GEOCODING: _geocoding,
            FORECAST: _forecast,
            OWM_GEOCODING: _owm_geocoding,
            OWM_WEATHER: _owm_weather,
        }

    def settings(self, **values):
        services = ("tavily", "wikipedia", "openweather", "geocoding", "forecast")
        return Settings(**{f"{service}_url": self.address for service in services}, **values)

    def sources(self, allow=None, seconds=30, **values):
        return LiveSources(self.settings(**values), allow, PageReader(seconds, allow_loopback=True))

    def add_page(self, route, page, snippet=""):
        """`page` is its text, or a function of the visit."""
        self.routes[route] = page if callable(page) else sending(html(page), kind="text/html")
        self.results.append({"title": route[1:], "url": self.address + route, "content": snippet, "raw_content": None})

    def asked(self, route):
        return [visit for visit in self.visits if visit.route == route]

    def answer(self, visit):
        self.routes.get(visit.route, sending("Not found", 404))(visit)

    def _wikipedia(self, visit):
        identified = re.search(r"\(.*(@|https?://).*\)", visit.headers["User-Agent"])
        if len(self.asked(WIKIPEDIA)) > (200 if identified else 10) or not self._wikipedia_turns.acquire(False):
            visit.send("<h1>Too many requests</h1>", 429, kind="text/html")
            return
        self.closing.wait(self.wikipedia_busy)
        self._wikipedia_turns.release()
        pages = [
            {"title": title, "index": index, "extract": text, "fullurl": f"{self.address}/wiki/{title}"}
            for index, (title, text) in enumerate(self.articles, 1)
        ]
        visit.send({"batchcomplete": True} | ({"query": {"pages": pages[::-1]}} if pages else {}))


def _geocoding(visit):
    towns = [
        {"name": name, "latitude": at, "longitude": 0, "admin1": region, "country_code": code, "population": people}
        for at, (name, region, code, people) in enumerate(TOWNS)
        if name.lower().startswith(visit.query["name"].lower())
    ]
    towns = [{key: value for key, value in town.items() if value != ""} for town in towns]
    visit.send({"generationtime_ms": 0.5} | ({"results": towns} if towns else {}))


def _forecast(visit):
    celsius = float(visit.query["latitude"])
    current = {"temperature_2m": celsius, "apparent_temperature": None, "relative_humidity_2m": 60}
    daily = {
        "time": ["2031-03-01", "2031-03-02", "2031-03-03"],
        "temperature_2m_min": [-2.5, 1, None],
        "temperature_2m_max": [20, 21.5, None],
        "weather_code": [0, 95, None],
        "precipitation_probability_max": [None, 80, None],
    }
    reply = {"current": current | {"weather_code": 61, "wind_speed_10m": 12.5}}
    visit.send(reply | ({"daily": daily} if "daily" in visit.query else {}))


def _owm_geocoding(visit):
    if visit.query["appid"] != WEATHER_KEY:
        visit.send({"cod": 401, "message": f"Invalid API key {visit.query['appid']}."}, 401)
        return
    wanted, *within = visit.query["q"].split(",")  # City, or City,COUNTRY, or City,STATE,US
    cities = [
        {"name": name, "lat": at, "lon": 0, "country": code} | ({"state": region} if region else {})
        for at, (name, region, code, _) in enumerate(TOWNS)
        if name.lower() == wanted.lower()
        and within[-1:] in ([], [code])
        and (len(within) < 2 or STATES.get(within[0]) == region)
    ]
    visit.send(cities[: min(5, int(visit.query["limit"]))])


def _owm_weather(visit):
    degrees = float(visit.query["lat"]) + (0 if visit.query.get("units") == "metric" else 273.15)
    main = {"temp": degrees, "feels_like": degrees + 1, "humidity": 70}
    visit.send({"weather": [{"description": "haze"}], "main": main, "wind": {"speed": 5}, "cod": 200})
