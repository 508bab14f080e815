"""The Lab page, and a student's file in the three apps."""

import sys

from playwright.sync_api import expect

from benchmarks.driver import Server, choose, click, go_to, say, visit

POLICY = "def my_policy(messages, tokens):\n    return {}\n"


def test_a_students_file_is_scored_at_each_save_and_packs_every_apps_prompt(tmp_path, page):
    file = tmp_path / "mine.py"
    file.write_text(POLICY.format("[]"), "utf-8")
    command = [sys.executable, "-m", "memlens", "--no-browser", "--policy-file", "mine.py"]
    with Server(tmp_path, command=command, env={"MEMLENS_EMBEDDER": "off"}) as server:
        visit(page, f"{server.url}/lab")
        expect(page.get_by_role("heading", name="60 of 60 answers missed")).to_be_visible()
        expect(page.locator(".ml-verdict")).to_contain_text("left out by the policy")

        page.locator('[aria-roledescription="circle"][aria-label*="summarize + recall; budget: 200"]').click(force=True)
        expect(page.locator("tr.ml-lit")).to_contain_text("summarize + recall")

        file.write_text(POLICY.format("[nope]"), "utf-8")
        expect(page.get_by_role("alert")).to_contain_text("line 2. NameError")
        file.write_text(POLICY.format("['A note of mine']"), "utf-8")
        expect(page.get_by_role("row", name="mine.py")).to_contain_text("0%4")

        for app in ("Shopping", "Research", "Assistant"):
            go_to(page, app)
            choose(page, "Policy", "mine.py")
            say(page, "hello")
            if app == "Assistant":
                visit(page, page.url)  # the choice outlasts a reload
            say(page, "thanks")
            click(page, "Receipt")
            expect(page.get_by_role("dialog")).to_contain_text("A note of mine")
            page.get_by_role("dialog").get_by_role("button", name="Close").click()
        assert "Traceback" not in server.log


def test_a_hosted_site_runs_no_file_and_lets_a_visitor_mix_parts(tmp_path, page):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')", "utf-8")
    server = Server(tmp_path, local=False, env={"MEMLENS_EMBEDDER": "off"})
    server.command += ["--", "--policy-file", "mine.py"]
    with server:
        visit(page, f"{server.url}/lab")
        before = page.get_by_role("row", name="your mix").inner_text()
        page.get_by_text("Note each figure").click()
        expect(page.get_by_role("row", name="your mix")).not_to_have_text(before, use_inner_text=True)
        expect(page.get_by_text("mine.py")).to_have_count(0)
    assert not (tmp_path / "ran").exists()
