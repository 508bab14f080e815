from concurrent.futures import ThreadPoolExecutor

import pytest

from memlens.research.sources import SourceError
from tests.support.loopback import drip_body, drip_headers, flood, hang, html_page, sending
from tests.support.web_server import TAVILY, TAVILY_KEY, WIKIPEDIA

FACT = "Otters hold hands while they sleep."


@pytest.mark.parametrize(("key", "provider"), [(TAVILY_KEY, "Tavily"), (None, "Tavily (keyless)")])
def test_tavily_answers_with_a_key_or_without(web, key, provider):
    web.add_page("/otters", FACT)
    web.results += [web.results[0], {"url": "javascript:alert(1)", "content": FACT}]
    found = web.sources(tavily_api_key=key).search("otters " * 100)
    assert (found.provider, found.notes, [page.passages for page in found.pages]) == (provider, (), [(FACT,)])
    (visit,) = web.asked(TAVILY)
    assert visit.headers["Authorization"] == (key and f"Bearer {key}")
    assert len(visit.body["query"]) == 400


def test_past_the_daily_cap_the_key_is_not_used_even_from_the_environment(web, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", TAVILY_KEY)
    sources = web.sources(allow=iter([True, False]).__next__)
    assert sources.search("otters").notes == ()
    assert "used up" in sources.search("otters").notes[0]
    assert [visit.headers["Authorization"] for visit in web.asked(TAVILY)] == [f"Bearer {TAVILY_KEY}", None]


def test_a_search_without_a_key_spends_nothing_of_the_cap(web):
    assert web.sources(allow=lambda: pytest.fail("asked")).search("otters").pages == ()


@pytest.mark.parametrize(
    ("refusal", "why"),
    [
        (sending({"detail": {"error": f"Bad key {TAVILY_KEY}"}}, 401), "did not accept the key"),
        (sending({"error": {"code": "daily_cap_reached"}}, 429), "has had too many requests"),
        (sending({"detail": {"error": "Limit"}}, 432), "says that the plan is used up"),
        (sending("Oops", 500), "answered with error 500"),
        (sending({}, 202), "gave an answer that could not be read"),
        (sending({"results": None}), "gave an answer that could not be read"),
        (html_page, "gave an answer that could not be read"),
        (flood, "sent too much"),
    ],
)
def test_wikipedia_answers_when_tavily_will_not(web, refusal, why):
    web.routes[TAVILY] = refusal
    web.articles = [("Otter", FACT), ("Sea otter", "Sea otters sleep in kelp."), ("Tram", "Trams run on rails.")]
    found = web.sources(tavily_api_key=TAVILY_KEY, contact="ada@school.test").search("How do otters sleep?")
    assert [page.title for page in found.pages] == ["Otter", "Sea otter"]
    assert (found.provider, found.notes) == ("Wikipedia", (f"Tavily {why}, so Wikipedia answered.",))
    assert "CC BY-SA" in found.credit
    (visit,) = web.asked(WIKIPEDIA)
    assert visit.query["gsrsearch"] == "otters sleep"
    assert "ada@school.test" in visit.headers["User-Agent"]


@pytest.mark.parametrize("contact", ["ada@school.test", " Zoë 王\n<zoe@school.test>"])
def test_a_class_that_searches_at_once_stays_within_wikipedias_limits(web, contact):
    web.routes[TAVILY], web.articles, web.wikipedia_busy = sending("", 429), [("Otter", FACT)], 0.03
    with ThreadPoolExecutor(15) as pool:
        found = list(pool.map(web.sources(contact=contact).search, ["otters"] * 15))
    assert [len(each.pages) for each in found] == [1] * 15


def test_a_refusal_by_wikipedia_asks_for_the_missing_contact(web):
    web.routes |= {TAVILY: sending("", 429), WIKIPEDIA: sending("", 429)}
    with pytest.raises(SourceError, match="MEMLENS_CONTACT"):
        web.sources().search("otters")


def test_no_article_is_no_error(web):
    web.routes[TAVILY] = sending("", 429)
    assert web.sources().search("otters").pages == ()


def test_a_key_with_odd_characters_is_not_quoted(web):
    found = web.sources(tavily_api_key="tvly-secret\u200b\nmore").search("otters")
    assert found.provider == "Wikipedia" and "secret" not in repr(found)


@pytest.mark.parametrize("slow", [hang, drip_headers, drip_body])
def test_slow_services_meet_the_deadline(web, monkeypatch, slow):
    monkeypatch.setattr("memlens.research.live.search.SECONDS", 0.2)
    web.routes |= {TAVILY: slow, WIKIPEDIA: slow}
    with pytest.raises(SourceError, match="took too long, and Wikipedia took too long"):
        web.sources().search("otters")


@pytest.mark.parametrize("refusal", [sending("<h1>Slow down</h1>", 429), sending({"error": {"code": "maxlag"}})])
def test_when_both_refuse_search_is_unavailable(web, refusal):
    web.routes |= {TAVILY: sending("", 503), WIKIPEDIA: refusal}
    with pytest.raises(SourceError, match=r"Search is unavailable: Tavily .* 503, and Wikipedia"):
        web.sources().search("otters")
