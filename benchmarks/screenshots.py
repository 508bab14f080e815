"""Retake the README's screenshots from the running product."""

import tempfile
from pathlib import Path

from benchmarks.driver import Server, click, open_browser, say, visit
from memory import MiniLM, Store

IMAGES = Path(__file__).parent.parent / "docs" / "images"
TOLD = [
    "I live in Lyon",
    "I am allergic to peanuts",
    "We moved to Porto",
    "The party is on 14 May, for 12 people",
    "My dog is called Biscuit",
]


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    MiniLM()(["fetched now, so that the pages read by meaning"])
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, open_browser() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 750})
        visit(page, f"{server.url}/shopping?user=jim001")
        page.get_by_text("Recall: words and meaning").wait_for()
        say(page, "looking for a tablet")
        say(page, "want one which has display larger than 10 inches")
        page.screenshot(path=IMAGES / "shopping.png")

        with Store(server.db, embedder=None) as store:
            store.user("sam").conversation("assistant").configure(budget=150, exchanges=1)
        visit(page, f"{server.url}/assistant?user=sam")
        for message in (*TOLD, "where do I live?"):
            say(page, message)
        click(page, "Receipt")
        page.screenshot(path=IMAGES / "receipt.png")


if __name__ == "__main__":
    main()
