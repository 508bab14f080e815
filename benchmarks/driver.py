"""A real server on loopback and a real browser, for the benchmarks, the browser tests and the screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

APP = Path(__file__).parent.parent / "app.py"
PATIENCE = 90_000  # milliseconds: a loaded machine is slow, not wrong
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]
QUIET += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]  # the browser can reach no other host
QUIET += ["--font-render-hinting=none"]  # or the headless shell spaces letters unevenly
OUTSIDE = ("OPENAI_", "TAVILY_", "OPENWEATHER", "DATABASE_URL")


def chromium() -> str | None:
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # the first is twice as quick
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def open_browser() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium(), args=QUIET) as browser:
        yield browser


class Server:
    """`streamlit run`, or `command` with `--port` added, working in `folder` with no keys but those in `env`."""

    def __init__(
        self,
        folder: Path,
        local: bool = True,
        env: Mapping[str, str] | None = None,
        script: Path = APP,
        command: Sequence[str] = (),
    ) -> None:
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        self.folder, self.db, self.url = folder, folder / "memory.db", f"http://127.0.0.1:{port}"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(OUTSIDE)}
        self.env |= {"MEMLENS_DB": str(self.db), "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false", **(env or {})}
        options = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
        options += ["--runner.postScriptGC=false"]  # as in our config.toml, so that the echo app gets it too
        options += ["--server.fileWatcherType=none", *(["--", "--local"] if local else [])]
        streamlit = [sys.executable, "-m", "streamlit", "run", str(script), *options]
        self.command = [*command, "--port", str(port)] if command else streamlit

    def __enter__(self) -> Self:
        with (self.folder / "server.log").open("ab") as log:
            self.process = subprocess.Popen(self.command, cwd=self.folder, env=self.env, stdout=log, stderr=log)
        deadline = time.monotonic() + PATIENCE / 1000
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5).close()
                return self
            except OSError:
                time.sleep(0.02)
        self.__exit__()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def __exit__(self, *error: object) -> None:
        self.process.kill()
        self.process.wait()

    def restart(self) -> None:
        self.__exit__()
        self.__enter__()

    @property
    def log(self) -> str:
        return (self.folder / "server.log").read_text("utf-8")


def settle(page: Page) -> None:
    """Wait until the script has run, and has stayed at rest for a moment."""
    page.wait_for_function(
        """() => {
            const busy = !document.querySelector('[data-test-script-state="notRunning"] h1')
                || document.querySelector('[data-stale="true"], .st-key-running, [data-testid="stSkeleton"]')
                || document.querySelector('[data-testid="stSidebar"] [data-testid="stProgress"]')
            if (busy || !window.restingSince) window.restingSince = performance.now()
            if (performance.now() - window.restingSince < 250) return false
            window.restingSince = 0
            return true
        }""",
        timeout=PATIENCE,
    )


def visit(page: Page, url: str) -> None:
    page.goto(url)
    settle(page)


def go_to(page: Page, title: str) -> None:
    """Change page by its link, which costs the browser far less than loading an address."""
    page.get_by_role("link", name=title).first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("MemLens" if title == "Home" else title)
    settle(page)


def click(page: Page, name: str) -> None:
    page.get_by_role("button", name=name).last.click()
    settle(page)


def send(page: Page, message: str) -> None:
    box = page.get_by_test_id("stChatInputTextArea")
    box.fill(message)
    box.press("Enter")


def last_reply(page: Page) -> Locator:
    return page.get_by_test_id("stChatMessage").last


def say(page: Page, message: str) -> Locator:
    """Send a message and wait for its reply."""
    newest = "() => [...document.querySelectorAll('[class*=st-key-receipt-]')].at(-1)?.className"
    before = page.evaluate(newest)
    send(page, message)
    page.wait_for_function(f"before => ({newest})() != before", arg=before, timeout=PATIENCE)
    settle(page)
    return last_reply(page)


def choose(page: Page, label: str, option: str) -> None:
    """Pick an option of a select box, or type a new one."""
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    box.press("Enter")
    settle(page)
