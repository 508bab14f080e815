"""Starting Streamlit for the `memlens` command."""

from streamlit.web import cli

from memlens import ROOT
from memlens.settings import Settings


def launch(settings: Settings, port: int | None, browser: bool) -> None:
    server = [
        "--server.address=127.0.0.1",
        "--server.fileWatcherType=none",
        f"--server.headless={not browser}",
        *([f"--server.port={port}"] if port else []),
    ]
    # Streamlit runs in this process, so a database's password does not show in the list of processes.
    app = [
        "--local",
        f"--db={settings.db}",
        f"--catalog={settings.catalog}",
        f"--sources={settings.default_sources}",
        *(f"--column={role}={header}" for role, header in settings.columns.items()),
        *(f"--policy-file={file}" for file in settings.policy_files),
    ]
    cli.main(["run", str(ROOT / "app.py"), *server, "--", *app], standalone_mode=False)
