"""Every test runs with no keys, no telemetry, no outside service and a data folder of its own."""

import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

NOWHERE = "http://127.0.0.1:1"
SERVICES = ("TAVILY", "WIKIPEDIA", "OPENWEATHER", "GEOCODING", "FORECAST")

for name in list(os.environ):
    if name.startswith(("OPENAI_", "TAVILY_", "OPENWEATHER", "MEMLENS_", "DATABASE_URL", "LANGCHAIN_", "LANGSMITH_")):
        del os.environ[name]
os.environ |= {f"MEMLENS_{service}_URL": NOWHERE for service in SERVICES}
os.environ |= {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # away from a developer's .env and secrets
    monkeypatch.setenv("MEMLENS_DB", str(tmp_path / "default.db"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A user with no browser or PostgreSQL gets those tests skipped. CI has both, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report
