"""Starting a server and loading Streamlit's scripts cost more than most tests, so both are shared."""

import pytest

from benchmarks.driver import PATIENCE, Server, chromium, open_browser
from memory import Store

PROJECTOR = {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def browser():
    if not chromium():
        pytest.skip("No Chromium or Chrome on PATH: install one, or name it in CHROMIUM")
    with open_browser() as browser:
        yield browser


@pytest.fixture
def watched():
    """No page may show a traceback or call another host."""
    pages, outside = [], []

    def note(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            outside.append(request.url)

    def watch(page):
        page.set_default_timeout(PATIENCE)
        page.on("request", note)
        pages.append(page)
        return page

    yield watch
    tracebacks = [text for page in pages for text in page.get_by_test_id("stException").all_inner_texts()]
    for page in pages:
        page.close()
    assert (tracebacks, outside) == ([], [])


@pytest.fixture
def new_page(browser, watched):
    """Each page is a browser of its own, with its own storage."""
    return lambda **options: watched(browser.new_page(**{"viewport": PROJECTOR} | options))


@pytest.fixture(scope="module")
def window(browser):
    return browser.new_context(viewport=PROJECTOR)


@pytest.fixture
def page(window, watched):
    """A new tab, in a browser that has the scripts already."""
    return watched(window.new_page())


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="module")
def server(running):
    """Each file finds it with no users."""
    yield running
    with Store(running.db, embedder=None) as store:
        for name in store.users():
            store.user(name).erase()
    assert "Traceback" not in running.log
