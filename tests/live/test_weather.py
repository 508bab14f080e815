import logging
from datetime import date

import pytest

from memlens.research.sources import Conditions, Day, SourceError
from tests.support.loopback import drip_body, drip_headers, hang, html_page, sending
from tests.support.web_server import FORECAST, GEOCODING, OWM_WEATHER, WEATHER_KEY

either_service = pytest.mark.parametrize("key", [None, WEATHER_KEY], ids=["Open-Meteo", "OpenWeatherMap"])

PLACES = {
    "Bangalore": "Bengaluru, Karnataka, India",
    "bombay": "Mumbai, Maharashtra, India",
    "Calcutta, India": "Kolkata, West Bengal, India",
    "Calcutta, Ohio": "Calcutta, Ohio, United States",
    "Paris": "Paris, Île-de-France, France",
    "paris france": "Paris, Île-de-France, France",
    "Paris in Texas": "Paris, Texas, United States",
    "Paris, IL": "Paris, Illinois, United States",
    "Portland ME": "Portland, Maine, United States",
    "Portland, Oregon, U.S.A.": "Portland, Oregon, United States",
    "London, UK": "London, England, United Kingdom",
    "London, ON": "London, Ontario, Canada",
    "Bathurst NSW": "Bathurst, New South Wales, Australia",
    "Salt Lake City Utah": "Salt Lake City, Utah, United States",
    "NYC": "New York, New York, United States",
    "Bath": "Bath, England, United Kingdom",
    "São Paulo, Sao Paulo": "São Paulo, São Paulo, Brazil",
    "Springfield, VA": "Springfield, Virginia, United States",
    "springfield va usa": "Springfield, Virginia, United States",
    "Springfield, Georgia": "Springfield, Georgia, United States",
    "Springfield, Queensland, Australia": "Springfield, Queensland, Australia",
    "London, CA": "London, Ontario, Canada",
    "Singapore": "Singapore, , Singapore",
}


@either_service
def test_places_are_found_as_people_type_them(web, key):
    reports = {typed: web.sources(openweather_api_key=key).weather(typed) for typed in PLACES}
    assert {typed: f"{at.place}, {at.region}, {at.country}" for typed, at in reports.items()} == PLACES
    assert {report.provider for report in reports.values()} == {"OpenWeatherMap" if key else "Open-Meteo"}


def test_a_place_that_openweathermap_does_not_find_goes_to_open_meteo(web):
    report = web.sources(openweather_api_key=WEATHER_KEY).weather("Springfield, Queensland")
    assert (report.region, report.provider) == ("Queensland", "Open-Meteo")
    assert report.notes == ("OpenWeatherMap did not find the place, so Open-Meteo answered.",)


@either_service
@pytest.mark.parametrize("typed", ["Atlantis", "Paris, Peru", "Paris, IN", "", ", France", "far " * 5000])
def test_an_unknown_place_is_not_guessed(web, key, typed):
    with pytest.raises(SourceError, match="No place called"):
        web.sources(openweather_api_key=key).weather(typed)
    assert len(web.visits) <= (8 if key else 4)


def test_open_meteo_gives_the_reading_and_its_credit(web):
    report = web.sources().weather("Mumbai")
    assert (report.now, report.days) == (Conditions(3, "light rain", None, 60, 12.5), ())
    assert report.provider == "Open-Meteo" and "CC BY 4.0" in report.credit


def test_openweathermap_gives_celsius_and_kilometres_an_hour(web):
    report = web.sources(openweather_api_key=WEATHER_KEY).weather("Mumbai")
    assert (report.now, report.provider) == (Conditions(3, "haze", 4, 70, 18), "OpenWeatherMap")
    assert web.asked(GEOCODING) == web.asked(FORECAST) == []


@either_service
def test_the_forecast_runs_from_today_for_as_long_as_it_has_figures(web, key):
    report = web.sources(openweather_api_key=key).weather("Mumbai", forecast=True)
    assert report.days == (Day(date(2031, 3, 1), -2.5, 20, "clear"), Day(date(2031, 3, 2), 1, 21.5, "thunderstorm", 80))
    assert "Open-Meteo" in report.credit


def test_without_a_forecast_the_reading_still_comes_and_says_so(web):
    web.routes[FORECAST] = sending({"error": True}, 429)
    report = web.sources(openweather_api_key=WEATHER_KEY).weather("Mumbai", forecast=True)
    assert (report.now.celsius, report.days) == (3, ())
    assert report.notes == ("There is no forecast, as Open-Meteo has had too many requests.",)


def test_a_refused_key_gives_way_to_open_meteo_and_is_never_shown_or_logged(web, caplog):
    caplog.set_level(logging.DEBUG)
    report = web.sources(openweather_api_key="not-yet-active").weather("Mumbai")
    assert report.notes == ("OpenWeatherMap did not accept the key, so Open-Meteo answered.",)
    assert "appid=" in caplog.text and "not-yet-active" not in caplog.text


@pytest.mark.parametrize("slow", [hang, drip_headers, drip_body])
def test_slow_services_meet_the_deadline(web, monkeypatch, slow):
    monkeypatch.setattr("memlens.research.live.weather.SECONDS", 0.3)
    web.routes |= {OWM_WEATHER: slow, FORECAST: slow}
    with pytest.raises(SourceError, match="OpenWeatherMap took too long, and Open-Meteo took too long"):
        web.sources(openweather_api_key=WEATHER_KEY).weather("Mumbai")


@pytest.mark.parametrize("reply", [html_page, sending({"current": {"temperature_2m": None}}), sending([])])
def test_an_answer_without_a_temperature_is_no_reading(web, reply):
    web.routes[FORECAST] = reply
    with pytest.raises(SourceError, match="The weather is unavailable: Open-Meteo gave an answer"):
        web.sources().weather("Mumbai")
