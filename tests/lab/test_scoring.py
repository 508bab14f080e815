"""What counts as kept, and how a teacher's own conversations are read."""

from pathlib import Path

import pytest

from memlens.lab.evidence import Evidence
from memlens.lab.mixes import Mix
from memlens.lab.scoring import BUILT_IN, Method, score
from memlens.lab.scripts import read_scripts
from memory import InputError

CHATTER = "user: And how is the weather over there?\nassistant: Grey and mild, with a little rain later on.\n" * 8
OWN = f"""conversation: Lockers
user: My locker code is 4417.
assistant: Noted, café owner.
user: Sorry, the code is now 9052.
assistant: Got it.
{CHATTER}
question: What is my locker code?
kind: corrected fact
evidence: code ... 9052
replaced: 4417
"""


def read(data):
    Path("own.txt").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_scripts(Path("own.txt"))


@pytest.mark.parametrize(
    ("evidence", "text", "found"),
    [
        ("38 euros", "It costs 38  Euros.", True),
        ("38 euros", "It costs 138 euros.", False),
        ("don't drive", "I don’t drive", True),
        ("dog ... Rex", "Rex is my dog", True),
        ("dog … Rex", "My dog " + "and so on " * 5 + "Rex", False),
        ("绿茶", "我喜欢绿茶。", True),
    ],
)
def test_evidence_is_whole_words_that_stand_together(evidence, text, found):
    assert Evidence(evidence).is_in(text) == found


def test_a_replaced_value_without_its_correction_is_a_miss():
    [alone] = score(Method("first", lambda messages, tokens: messages[:2]), read(OWN), [50]).asked
    assert vars(alone.miss) == {
        "evidence": "Sorry, the code is now 9052.",
        "reason": "left out by the policy",
        "stale": "4417",
    }
    assert score(Method("both", lambda messages, tokens: messages[:4]), read(OWN), [50]).kept == 100


def test_the_guides_example_is_read_and_its_tool_result_goes_only_with_its_call():
    guide = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
    scripts = read(guide.split("```text")[1].split("```")[0] + "question: When does it shut?\nevidence: pool ... 21:00")
    assert score(BUILT_IN[0], scripts, [100]).kept == 100
    results = Method("", lambda messages, tokens: [message for message in messages if message.role == "tool"])
    assert score(results, scripts, [100]).asked[1].miss.reason == "a call or result without the other"


def test_a_summarizer_must_carry_its_own_note_forward():
    def only_the_latest(summary, messages, tokens):
        return " ".join(message.text for message in messages)

    def carried(summary, messages, tokens):
        return summary + " " + only_the_latest(summary, messages, tokens)

    kept = [score(Method("", "summarize", each), read(OWN), [100]).kept for each in (only_the_latest, carried)]
    assert kept == [0, 100]


def test_different_ideas_win_on_different_kinds():
    ideas = {
        "early rule": Mix("always never only").method(""),
        "figure in a reply": Mix(figures=True, share=80).method(""),
        "long tool results": Mix(without_tools=True).method(""),
        "latest turns": BUILT_IN[0],
    }
    scripts = read_scripts()
    scores = {kind: score(method, scripts, [100, 200]).by_kind for kind, method in ideas.items()}
    for kind in ideas:
        assert scores[kind][kind].kept == max(other[kind].kept for other in scores.values()) > 0, kind
    assert all(any(one[kind].kept < scores[kind][kind].kept for kind in ideas) for one in scores.values())


def test_recall_brings_back_what_the_window_dropped():
    dropped, recalled = (score(method, read_scripts()[:2], [200]) for method in BUILT_IN[::2])
    assert dropped.kept < recalled.kept < 100
    assert all("recall" in one.miss.reason for one in recalled.asked if one.miss)


@pytest.mark.parametrize(
    "saved",
    [
        OWN.replace("\n", "\r\n").encode("utf-8-sig"),
        OWN.replace("\n", "\r").encode("utf-16"),
        OWN.encode("cp1252"),
        OWN.replace("user:", "  User :").replace("evidence:", "EVIDENCE:\t").replace("\n", " \n\n"),
        "# Keep this from the class\n" + OWN.rstrip(),
    ],
    ids=["Notepad", "UTF-16", "Windows-1252", "loosely typed", "a comment"],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert read(saved) == read(OWN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", 'no "question:"'),
        ('[{"role": "user"}]', "line 1: this must be plain text"),
        (OWN.replace("... 9052", "... 9025"), 'line 25: no message of this conversation holds "code ... 9025"'),
        (OWN.replace("evidence: code ... 9052\n", ""), 'line 23: this question needs an "evidence:"'),
        (OWN.replace("kind:", "knd:"), 'line 24: "knd:" is no label'),
        (OWN + "user: One more thing", "line 27: questions come after the last message"),
        ("user: Hello\nevidence: Hello", 'line 2: "evidence:" must come after'),
        ("user:\nassistant: Hello", 'line 1: nothing follows "user:"'),
        (OWN + "conversation: Another\nuser: Hello", '"Another" has no "question:"'),
        ("user: " + "x" * 2_000_000, "over 2 MB"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_scored_on_is_refused_with_its_line(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
