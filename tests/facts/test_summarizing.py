from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from memory import Message, estimate_tokens
from memory.summarizing import summarize

CHATTER = [
    ("hey, how's it going?", "Very well, thank you. What can I do for you today?"),
    ("lovely weather isn't it", "It does sound pleasant, and I hope that you get outside."),
    ("ok thanks", "You're welcome! Let me know if there is anything else."),
]


def fold(exchanges, tokens=500, summary=""):
    """One exchange at a time, as a conversation does."""
    at = datetime(2025, 1, 1, tzinfo=UTC)
    for said, reply in exchanges:
        summary = summarize(summary, [Message(1, 1, "user", said, at), Message(2, 1, "assistant", reply, at)], tokens)
    return summary


def test_small_talk_leaves_nothing():
    assert fold(CHATTER) == ""


def test_names_numbers_decisions_and_requests_are_kept_in_a_fraction_of_the_tokens():
    exchanges = [
        ("Hi there, I'm Ines, and it's good to be here", "Nice to meet you, Ines. How can I help?"),
        *CHATTER,
        ("Let's go with the night train", "A good choice. Your booking reference is XK42. Have a pleasant trip."),
        *CHATTER,
        ("From now on, use metric units", "Of course, I will do that."),
        ("The hall holds 120 people", "That is a fair size for a hall."),
    ]
    summary = fold(exchanges)
    assert all(kept in summary for kept in ("Ines", "night train", "XK42", "metric", "120"))
    assert estimate_tokens(summary) < sum(estimate_tokens(a + b) for a, b in exchanges) / 4


def test_it_extends_the_old_summary_and_drops_what_is_outdated():
    before = fold([("I'm Ines and I live in Bath", "Noted."), ("My sister is called Ana", "Noted.")])
    after = fold([("She is a vet", "Noted."), ("We moved to Hull", "Noted.")], summary=before)
    assert after.splitlines() == [
        "I'm Ines",
        "My sister is called Ana",
        "She is a vet",
        "We moved to Hull",
    ]


def test_a_name_and_a_standing_request_outlast_newer_notes():
    filler = [(f"Who won in {year}?", f"It was Spain, in {year}.") for year in range(1990, 2010)]
    summary = fold([("I'm Ines", "Hello."), ("Always answer briefly", "Yes."), *filler], tokens=12)
    assert summary.splitlines() == ["I'm Ines", "Always answer briefly"]


@given(st.lists(st.tuples(st.text(), st.text()), max_size=5), st.integers(0, 60), st.text())
def test_it_never_exceeds_its_tokens(exchanges, tokens, old):
    assert estimate_tokens(fold([*exchanges, ("I live in 東京", "Noted.")], tokens, old)) <= tokens


def test_of_a_long_backlog_it_keeps_the_name_and_the_latest_facts():
    said = ["My name is Ines", *["ok then"] * 1000, "I live in Bath"]
    backlog = [Message(n, 1, "user", text, datetime(2025, 1, 1, tzinfo=UTC)) for n, text in enumerate(said)]
    assert summarize("", backlog, 100) == "My name is Ines\nI live in Bath"


def test_a_tools_result_is_not_passed_off_as_the_reply():
    result = Message(1, 1, "tool", "12 C, showers", datetime(2025, 1, 1, tzinfo=UTC))
    assert summarize("", [result], 100) == "Tool: 12 C, showers"
