"""`memlens score`, on files as a class hands them in."""

import csv
import json
import os
import sys
import time
from pathlib import Path

import pytest

from memlens.lab.scripts import read_scripts
from memlens.lab.submission import PolicyFile, SubmissionError, score_file

SET = (
    "user: My locker code is 4417.\nassistant: Noted.\n"
    + "user: And how is the weather over there?\nassistant: Grey and mild, with a little rain later on.\n" * 8
    + "question: What is my locker code?\nevidence: locker ... 4417\nquestion: Is it dry?\nevidence: little rain\n"
)
OWN_SET = ("--conversations", "set.txt", "--budget", 80)


def policy(body):
    return f"import os, sys, time\nfrom dataclasses import replace\ndef my_policy(messages, tokens):\n    {body}\n"


CLASS = {
    "window": policy("return messages[-2:]"),
    "note": policy("return iter([{'role': 'system', 'content': 'Their locker: 4417'}, *messages[-2:]])"),
    "noisy": policy("print('{' * 10**5); os.write(1, b'\\xff\\n'); os.write(2, b'x'); return messages[-2:]"),
    "forks": policy("hasattr(os, 'fork') and os.fork(); return messages[-2:]"),
    "greedy": policy("return [replace(m, id=messages[-1].id) for m in messages[::-1]] + messages"),
    "=ids": policy("return [replace(m, id=-n, text='...') for n, m in enumerate(messages)]"),
    "summariser": "def my_summariser(summary, messages, tokens):\n    return summary or messages[0].text",
    "extractor": "from memory import Claim\nmy_extractor = lambda text, known: [Claim(text)] if '4' in text else []",
    "bad summarizer": "def my_summarizer(summary, messages, tokens):\n    return 1 / 0",
    "syntax": "def my_policy(messages, tokens)\n    return []",
    "nothing": policy("pass"),
    "floods": "from memory import Claim\nmy_extractor = lambda text, known: [Claim(text)] * 51",
    "exits": policy("os._exit(0)"),
    "random": "my_polcy = None",  # its name must not hide the standard library's module from the others
}


@pytest.fixture(autouse=True)
def own_set(own_folder):
    Path("set.txt").write_text(SET, "utf-8")


def hand_in(files, folder="class"):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, f"{name}.py").write_text(text, "utf-8")


def test_each_submission_gets_its_own_row_whatever_the_others_do(run):
    hand_in(CLASS)
    status, out, _ = run("score", "class", *OWN_SET, "--json", "--csv", "marks.csv")
    rows = {row["name"]: row for row in map(json.loads, out.splitlines())}
    assert (status, rows.keys()) == (0, CLASS.keys())
    kept = {name: row["kept"] for name, row in rows.items() if "error" not in row and name != "greedy"}
    assert kept == {"note": 100, "summariser": 100, "extractor": 100, "window": 50, "noisy": 50, "forks": 50, "=ids": 0}
    assert rows["greedy"]["tokens"] <= 80 and rows["greedy"]["kept"] <= 50
    assert "over the budget" in rows["greedy"]["remarks"][0]
    assert {name: row["error"] for name, row in rows.items() if "error" in row} == {
        "bad summarizer": "It stopped on line 2. ZeroDivisionError: division by zero",
        "syntax": "It stopped on line 1. SyntaxError: expected ':'",
        "nothing": "my_policy must return a list of messages and notes, but it returned NoneType.",
        "floods": "my_extractor took 51 claims from one message, and the limit is 50.",
        "exits": "Its process exited or crashed before it answered.",
        "random": "It has no function called my_policy, my_summarizer or my_extractor.",
    }
    assert list(rows["note"]["built_in"]) == ["drop", "summarize", "drop + recall", "summarize + recall"]

    marks = {row["name"]: row for row in csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())}
    assert list(marks)[:1] == ["note"] and "'=ids" in marks
    assert marks["window"]["rank"] == marks["noisy"]["rank"]
    assert (marks["syntax"]["kept"], marks["syntax"]["error"]) == ("", rows["syntax"]["error"])


def test_one_file_is_shown_beside_the_built_in_ways_with_its_misses(run):
    hand_in({"ada/my_policy": CLASS["window"], "._ada": "left by a Mac"})
    Path("class/bo.ipynb").write_text("{}", "utf-8")
    status, out, err = run("score", "class", *OWN_SET)
    assert status == 0
    for words in ("What ada missed", "What is my locker code?", "4417", "left out by the policy", "drop (built in)"):
        assert words in out
    assert err.startswith("Passed over bo.ipynb") and err.count("\n") == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_runs_the_same_however_it_was_saved(encoding):
    Path("saved.py").write_text(policy("return ['Zoë’s locker: 4417']"), encoding, newline="\r\n")
    scored = score_file("", Path("saved.py"), read_scripts(Path("set.txt")), [80])
    assert scored.asked[0].context.summary == "Zoë’s locker: 4417"


def test_chance_and_keys_play_no_part(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "a-secret")
    body = 'import random; return [f\'{random.random()} {hash("a")} {os.getenv("OPENAI_API_KEY")}\']'
    hand_in({"dice": policy(body)})
    first, second = (score_file("", Path("class/dice.py"), read_scripts(Path("set.txt")), [80]) for _ in range(2))
    assert first == second
    assert first.asked[0].context.summary.endswith(" None")


@pytest.mark.skipif(sys.platform != "linux", reason="it looks in /proc")
def test_an_endless_file_is_stopped_with_what_it_started(tmp_path):
    note = f"open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))"
    hand_in({"endless": policy(f"os.fork() or {note}\n    while True: time.sleep(1)")})
    scored = score_file("", Path("class/endless.py"), read_scripts(Path("set.txt")), [80], seconds=1)
    assert "time limit of 1 seconds" in scored.error
    state, deadline = Path(f"/proc/{Path('pid').read_text('utf-8')}/cmdline"), time.monotonic() + 10
    while (alive := os.access(state, os.R_OK) and state.read_bytes()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not alive


def test_a_live_policy_follows_each_save_and_recovers_from_a_bad_one():
    live = PolicyFile(Path("class/mine.py"))
    hand_in({"mine": policy("return ['first']")})
    assert live([], 10) == ["first"]
    hand_in({"mine": policy("return [nope]")})
    with pytest.raises(SubmissionError, match=r"mine\.py failed\. It stopped on line 4\. NameError"):
        live([], 10)
    hand_in({"mine": policy("return ['third']")})
    assert live([], 10) == ["third"]
    live.close()


@pytest.mark.parametrize(
    ("args", "cause"),
    [(["missing.py"], "no file or folder"), (["."], "no .py file"), (["set.txt", "--conversations", "no"], "no")],
)
def test_nothing_to_score_is_said_in_a_sentence(run, args, cause):
    status, out, err = run("score", *args)
    assert (status, out) == (1, "") and cause in err.splitlines()[-1]


def test_the_gradebook_cannot_overwrite_a_submission(run):
    with pytest.raises(SystemExit):
        run("score", "--csv", "ada.py", "bo.py")
