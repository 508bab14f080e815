"""`memlens import`, with another program's history."""

import json
from pathlib import Path

from memlens.cli import main


def test_it_shows_progress_and_then_what_was_learnt(capsys):
    said = [("user", "I live in \x1b[31mLeeds"), ("system", "Be brief"), ("user", "I work at Acme"), ("user", "Thanks")]
    rows = [{"role": role, "content": text, "timestamp": "2025-05-03"} for role, text in said]
    Path("chat.json").write_text(json.dumps(rows), encoding="utf-8")
    assert main(["import", "chat.json"]) == 1
    assert "name the user" in capsys.readouterr().err

    assert main(["import", "chat.json", "--user", "sam"]) == 0
    out, err = capsys.readouterr()
    assert "Taking facts: 3 of 3" in err
    assert "3 messages" in out and "Skipped 1 item" in out and "  2025-05-03  I work at Acme" in out
    assert "\x1b" not in out

    assert main(["import", "chat.json", "chat.json", "--user", "SAM", "--app", "shop", "--no-facts"]) == 0
    assert capsys.readouterr().out.count("for sam") == 2
