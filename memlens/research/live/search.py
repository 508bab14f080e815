"""Search the web through Tavily, or Wikipedia when Tavily will not answer."""

import threading
from collections.abc import Callable

from memlens.research.live.pages import PageReader, Result
from memlens.research.live.web import Deadline, Reply, Trouble, revealed
from memlens.research.passages import passages
from memlens.research.sources import MAX_QUERY, Found, Page, SourceError
from memlens.settings import Settings
from memory.language import terms

SECONDS = 10  # for each search service
RESULTS = 5
WIKIPEDIA_CREDIT = "Text from Wikipedia, CC BY-SA 4.0"

_wikipedia_turns = threading.Semaphore(3)  # it refuses a client's fourth request at once


class _Results(Reply):
    results: list[Result]


class _Article(Reply):
    title: str
    index: int
    fullurl: str
    extract: str = ""


class _Articles(Reply):
    pages: tuple[_Article, ...] = ()


class _Wikipedia(Reply):
    query: _Articles = _Articles()  # absent when nothing matched
    error: object = None  # it comes under status 200


def search(query: str, settings: Settings, allow: Callable[[], bool] | None, reader: PageReader) -> Found:
    query = " ".join(query.split())[:MAX_QUERY]
    key = revealed(settings.tavily_api_key)
    notes: tuple[str, ...] = ()
    if key and allow and not allow():
        key, notes = "", ("Today's searches on this site's Tavily key are used up, so this one went without it.",)
    tavily = "Tavily" if key else "Tavily (keyless)"
    try:
        return Found(reader.read(_ask_tavily(query, key, settings), query), tavily, notes=notes)
    except Trouble as trouble:
        refusal = f"{tavily} {trouble}"
    try:
        pages = ask_wikipedia(query, settings)
    except Trouble as trouble:
        advice = "" if settings.contact else " Wikipedia allows more requests once MEMLENS_CONTACT is set."
        raise SourceError(f"Search is unavailable: {refusal}, and Wikipedia {trouble}.{advice}") from None
    return Found(pages, "Wikipedia", WIKIPEDIA_CREDIT, (*notes, f"{refusal}, so Wikipedia answered."))


def _ask_tavily(query: str, key: str, settings: Settings) -> list[Result]:
    from tavily import TavilyClient

    deadline = Deadline(SECONDS)

    def ask() -> _Results:
        # An empty key means keyless. None would let the client take the key from the environment.
        with TavilyClient(api_key=key, api_base_url=settings.tavily_url) as client:
            client.session.hooks["response"].append(deadline.read)
            return _Results.model_validate(client.search(query, max_results=RESULTS, timeout=deadline.left))

    unique = {result.url: result for result in deadline.start(ask)().results}
    return [result for url, result in unique.items() if url.startswith(("http://", "https://"))][:RESULTS]


def ask_wikipedia(query: str, settings: Settings) -> tuple[Page, ...]:
    """The openings of the best articles. They come with the search, so no page is read."""
    keywords = " ".join(word.strip('?!"') for word in query.split() if terms(word))  # it wants every word to match
    params = {
        "action": "query",
        "format": "json",
        "formatversion": 2,
        "generator": "search",
        "gsrsearch": (keywords or query)[:300],
        "gsrlimit": RESULTS,
        "prop": "extracts|info",
        "inprop": "url",
        "exintro": 1,
        "explaintext": 1,
    }
    deadline = Deadline(SECONDS)
    if not _wikipedia_turns.acquire(timeout=deadline.left):
        raise Trouble("took too long")
    try:
        reply = deadline.get(f"{settings.wikipedia_url}/w/api.php", params, _Wikipedia, settings.contact)
    finally:
        _wikipedia_turns.release()
    if reply.error:
        raise Trouble("refused the search")
    articles = sorted(reply.query.pages, key=lambda article: article.index)[:RESULTS]
    pages = (Page(article.title, article.fullurl, passages(article.extract, query)) for article in articles)
    return tuple(page for page in pages if page.passages)
