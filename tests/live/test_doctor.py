from memlens.doctor import check
from memlens.settings import Settings
from tests.support.loopback import sending
from tests.support.openai_server import FAILURES, KEY, OpenAIServer, calls, error
from tests.support.web_server import TAVILY, TAVILY_KEY, WEATHER_KEY, WebServer


def findings(settings):
    return {finding.name: finding for finding in check(settings)}


def with_keys(web, server, **values):
    keys = {"openai_api_key": KEY, "tavily_api_key": TAVILY_KEY, "openweather_api_key": WEATHER_KEY}
    return web.settings(**keys | {"openai_base_url": server.url, "embedder": "off"} | values)


def test_with_no_keys_all_is_well_and_no_service_is_called():
    with WebServer() as web:
        found = findings(web.settings(embedder="off"))
    assert all(finding.ok for finding in found.values()) and web.visits == []
    assert "30 products" in found["catalogue"].text and "built-in" in found["model"].text


def test_each_configured_service_is_tried():
    with WebServer() as web, OpenAIServer("Hello", {"total": 5}, calls(("get_time", {})), "Noon.") as server:
        web.add_page("/everest", "", snippet="Mount Everest is very high.")
        found = findings(with_keys(web, server))
    assert all(finding.ok for finding in found.values())
    assert "calls tools" in found["model"].text
    assert "Tavily" in found["search"].text and "OpenWeatherMap" in found["weather"].text
    assert "MEMLENS_CONTACT" in found["search"].text


def test_each_fault_names_the_setting_to_mend_and_no_key(tmp_path):
    (tmp_path / "notes.db").write_text("not a database " * 100, encoding="utf-8")
    broken = {"db": "notes.db", "catalog": "missing.csv", "embedder": "empty", "openweather_api_key": "stale-key"}
    with WebServer() as web, OpenAIServer(FAILURES["wrong key"][0]) as server:
        web.routes[TAVILY] = sending({}, 401)
        found = list(check(with_keys(web, server, **broken)))
    settings = ["MEMLENS_DB", "MEMLENS_CATALOG", "MEMLENS_EMBEDDER", "OPENAI_", "TAVILY_API_KEY", "OPENWEATHER_API_KEY"]
    for finding, setting in zip(found, settings, strict=True):
        assert not finding.ok and setting in finding.text
        assert not any(key in finding.text for key in (KEY, TAVILY_KEY, "stale-key"))


def test_a_server_that_refuses_the_second_tool_round_is_found_out():
    with OpenAIServer("Hello", {"total": 5}, calls(("get_time", {})), error(400, "No channel")) as server:
        model = findings(Settings(embedder="off", openai_api_key=KEY, openai_base_url=server.url))["model"]
    assert not model.ok and "could not be given its result" in model.text and "No channel" in model.text


def test_a_model_that_calls_no_tools_is_found_out():
    with OpenAIServer("Hello", {"total": 5}, "It is noon.") as server:
        model = findings(Settings(embedder="off", openai_api_key=KEY, openai_base_url=server.url))["model"]
    assert not model.ok and "did not call a tool" in model.text
