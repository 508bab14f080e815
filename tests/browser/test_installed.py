"""The `memlens` command, started away from the checkout. CI points INSTALLED_MEMLENS at a wheel's own."""

import os
import shutil
import sysconfig

from playwright.sync_api import expect

from benchmarks.driver import Server, go_to, say, visit

MEMLENS = os.environ.get("INSTALLED_MEMLENS") or shutil.which("memlens", path=sysconfig.get_path("scripts"))


def test_the_command_serves_every_page_with_its_theme_and_data(tmp_path, page):
    db = tmp_path / "new folder" / "chosen.db"
    with Server(tmp_path, command=[MEMLENS, "--no-browser", "--db", str(db)]) as server:
        visit(page, f"{server.url}/lesson")
        for title in ("Lesson", "Memory", "Assistant", "Research", "Shopping"):
            go_to(page, title)
            expect(page.get_by_test_id("stSidebar")).to_contain_text("Local workspace")
        expect(say(page, "a tablet with 128GB")).to_contain_text("SpectraTab Max")
        expect(page.get_by_test_id("stApp")).to_have_css("color", "rgb(24, 32, 46)")
        assert "Traceback" not in server.log
    assert db.exists()
