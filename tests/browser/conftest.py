import pytest

from benchmarks.driver import PATIENCE, Server, chromium, open_browser


@pytest.fixture(scope="module")
def browser():
    if not chromium():
        pytest.skip("No Chromium or Chrome on PATH: install one, or name it in CHROMIUM")
    with open_browser() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """Each page is a browser of its own, with its own storage. None may show a traceback or call another host."""
    pages, outside = [], []

    def watch(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            outside.append(request.url)

    def make(**options):
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 720}} | options)
        page.set_default_timeout(PATIENCE)
        page.on("request", watch)
        pages.append(page)
        return page

    yield make
    tracebacks = [text for page in pages for text in page.get_by_test_id("stException").all_inner_texts()]
    for page in pages:
        page.close()
    assert (tracebacks, outside) == ([], [])


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server
    assert "Traceback" not in server.log
