"""The weather anywhere: OpenWeatherMap with a key, Open-Meteo without one and for every forecast."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from memlens.research.live.places import Place, UnknownPlace, locate
from memlens.research.live.web import Deadline, R, Reply, Trouble, revealed
from memlens.research.sources import Conditions, Day, Report, SourceError
from memlens.settings import Settings

SECONDS = 10.0  # in all; OpenWeatherMap gets half, so that Open-Meteo can still stand in
FORECAST_DAYS = 14
OPEN_METEO_CREDIT = "Weather data by Open-Meteo.com, CC BY 4.0"
OPENWEATHER_CREDIT = "Weather data provided by OpenWeather"

# By WMO code.
_SKIES = {
    0: "clear", 1: "mostly clear", 2: "partly cloudy", 3: "overcast", 45: "fog", 48: "freezing fog",
    51: "light drizzle", 53: "drizzle", 55: "heavy drizzle", 56: "freezing drizzle", 57: "freezing drizzle",
    61: "light rain", 63: "rain", 65: "heavy rain", 66: "freezing rain", 67: "freezing rain",
    71: "light snow", 73: "snow", 75: "heavy snow", 77: "snow grains", 85: "snow showers", 86: "snow showers",
    80: "light showers", 81: "showers", 82: "heavy showers",
    95: "thunderstorm", 96: "thunderstorm with hail", 99: "thunderstorm with hail",
}  # fmt: skip


def weather(typed: str, forecast: bool, settings: Settings) -> Report:
    open_meteo = _OpenMeteo(settings, Deadline(SECONDS))
    refusal = ""
    if revealed(settings.openweather_api_key):
        openweather = _OpenWeather(settings, Deadline(SECONDS / 2))
        try:
            place = locate(typed, openweather.geocode)
            report = openweather.report(place)
            return _with_forecast(report, place, open_meteo) if forecast else report
        except Trouble as trouble:
            refusal = f"OpenWeatherMap {trouble}"
        except (
            UnknownPlace
        ):  # it lists five towns of a name at most, and cannot search by region outside the United States
            refusal = "OpenWeatherMap did not find the place"
    try:
        report = open_meteo.report(locate(typed, open_meteo.geocode), forecast)
    except Trouble as trouble:
        causes = f"{refusal}, and Open-Meteo {trouble}" if refusal else f"Open-Meteo {trouble}"
        raise SourceError(f"The weather is unavailable: {causes}.") from None
    return replace(report, notes=(f"{refusal}, so Open-Meteo answered.",)) if refusal else report


def _with_forecast(report: Report, place: Place, open_meteo: "_OpenMeteo") -> Report:
    try:
        days = open_meteo.report(place, forecast=True).days
    except Trouble as trouble:
        return replace(report, notes=(f"There is no forecast, as Open-Meteo {trouble}.",))
    credit = f"{OPENWEATHER_CREDIT}; forecast by Open-Meteo.com, CC BY 4.0"
    return replace(report, days=days, provider="OpenWeatherMap and Open-Meteo", credit=credit)


def _report(place: Place, now: Conditions, provider: str, credit: str, days: tuple[Day, ...] = ()) -> Report:
    return Report(place.name, next(iter(place.regions), ""), place.country, now, provider, days, credit)


def _sky(code: int | None) -> str:
    return "" if code is None else _SKIES.get(code, "")


class _Town(Reply):
    name: str
    latitude: float
    longitude: float
    country_code: str = ""
    admin1: str = ""
    admin2: str = ""
    population: int = 0


class _Towns(Reply):
    results: tuple[_Town, ...] = ()  # absent when nothing matched


class _Current(Reply):
    temperature_2m: float
    apparent_temperature: float | None = None
    relative_humidity_2m: float | None = None
    weather_code: int | None = None
    wind_speed_10m: float | None = None


class _Daily(Reply):
    time: tuple[date, ...] = ()
    temperature_2m_min: tuple[float | None, ...] = ()
    temperature_2m_max: tuple[float | None, ...] = ()
    weather_code: tuple[int | None, ...] = ()
    precipitation_probability_max: tuple[float | None, ...] = ()

    def days(self) -> tuple[Day, ...]:
        days = []
        columns = self.temperature_2m_min, self.temperature_2m_max, self.weather_code
        for day, low, high, code, rain in zip(self.time, *columns, self.precipitation_probability_max, strict=False):
            if low is None or high is None:
                break  # days are counted from today, so none can be passed over
            days.append(Day(day, low, high, _sky(code), rain))
        return tuple(days)


class _Forecast(Reply):
    current: _Current
    daily: _Daily = _Daily()


@dataclass(frozen=True)
class _OpenMeteo:
    settings: Settings
    deadline: Deadline

    def geocode(self, name: str, hints: Sequence[str]) -> Iterator[list[Place]]:
        # The service filters by country only after it has cut the list, so a hint would gain nothing.
        params = {"name": name, "count": 100, "language": "en"}
        towns = self.deadline.get(f"{self.settings.geocoding_url}/v1/search", params, _Towns).results
        yield [
            Place(t.name, t.latitude, t.longitude, t.country_code, (t.admin1, t.admin2), t.population) for t in towns
        ]

    def report(self, place: Place, forecast: bool) -> Report:
        params = {"latitude": place.latitude, "longitude": place.longitude, "timezone": "auto"}
        params["current"] = ",".join(_Current.model_fields)
        if forecast:
            params["daily"] = ",".join(name for name in _Daily.model_fields if name != "time")
            params["forecast_days"] = FORECAST_DAYS
        reply = self.deadline.get(f"{self.settings.forecast_url}/v1/forecast", params, _Forecast)
        now = reply.current
        reading = Conditions(
            now.temperature_2m,
            _sky(now.weather_code),
            now.apparent_temperature,
            now.relative_humidity_2m,
            now.wind_speed_10m,
        )
        return _report(place, reading, "Open-Meteo", OPEN_METEO_CREDIT, reply.daily.days())


class _City(Reply):
    name: str
    lat: float
    lon: float
    country: str = ""
    state: str = ""


class _Cities(Reply):
    results: tuple[_City, ...]


class _Main(Reply):
    temp: float
    feels_like: float | None = None
    humidity: float | None = None


class _Sky(Reply):
    description: str = ""


class _Wind(Reply):
    speed: float | None = None  # metres a second


class _Conditions(Reply):
    main: _Main
    weather: tuple[_Sky, ...] = ()
    wind: _Wind = _Wind()


@dataclass(frozen=True)
class _OpenWeather:
    settings: Settings
    deadline: Deadline

    def geocode(self, name: str, hints: Sequence[str]) -> Iterator[list[Place]]:
        for hint in hints:
            params = {"q": f"{name},{hint}".rstrip(","), "limit": 5}
            cities = self._get("/geo/1.0/direct", params, _Cities).results
            yield [Place(city.name, city.lat, city.lon, city.country, (city.state,)) for city in cities]

    def report(self, place: Place) -> Report:
        params = {"lat": place.latitude, "lon": place.longitude, "units": "metric"}
        now = self._get("/data/2.5/weather", params, _Conditions)
        sky = now.weather[0].description.lower() if now.weather else ""
        wind = None if now.wind.speed is None else round(now.wind.speed * 3.6, 1)
        reading = Conditions(now.main.temp, sky, now.main.feels_like, now.main.humidity, wind)
        return _report(place, reading, "OpenWeatherMap", OPENWEATHER_CREDIT)

    def _get(self, path: str, params: Mapping[str, object], shape: type[R]) -> R:
        key = revealed(self.settings.openweather_api_key)
        return self.deadline.get(self.settings.openweather_url + path, {**params, "appid": key}, shape)
