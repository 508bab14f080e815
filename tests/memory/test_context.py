"""The budget, the policies and the receipt."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event
from sqlalchemy.engine import Engine

from memory import InputError, Reason, estimate_tokens
from tests.support.stores import dump, open_store, summarizer, texts


def talk(chat, turns, start=0):
    return [chat.append(f"question {n:03}", f"answer {n:03} to that") for n in range(start, start + turns)]


def reasons(context, kind="message"):
    return [(line.reason, line.count) for line in context.receipt if line.kind == kind]


@pytest.fixture(scope="module", params=[estimate_tokens, lambda text: len(text.split()) + 3], ids=["bytes", "words"])
def varied(request):
    """A conversation with messages of all sizes and scripts, facts, and a summarizer that ignores its limit."""

    def wordy(summary, messages, tokens):
        return " ".join([summary, *texts(messages)])

    with open_store(":memory:", count_tokens=request.param, summarizer=wordy) as store:
        user = store.user("sam")
        user.new_conversation("a").append("The harbour ferry " + "was slow " * 200, "A slow harbour ferry!")
        chats = []
        for last in ("ok", "渡し船" * 300, "harbour " * 900):
            chats.append(user.new_conversation("a"))
            for n in range(14):
                chats[-1].append(f"My thing{n} is a harbour ferry {n}. " + "🙂 x" * (n * n), "so " * (14 - n))
            chats[-1].append(last, last)
        yield chats, request.param


@given(
    which=st.integers(0, 2),
    budget=st.integers(0, 60) | st.integers(0, 3000) | st.integers(0, 1_000_000),
    exchanges=st.integers(0, 20),
    policy=st.sampled_from(["drop", "summarize", lambda messages, tokens: messages]),
    pin=st.sampled_from([None, lambda fact: True]),
)
def test_no_context_exceeds_its_budget_and_every_message_is_accounted_for(
    varied, which, budget, exchanges, policy, pin
):
    chats, count = varied
    context = chats[which].context("harbour ferry", budget, exchanges=exchanges, policy=policy, pin=pin)
    assert sum(count(message["content"]) for message in context.messages) <= context.tokens <= budget
    assert sum(line.count for line in context.receipt if line.kind == "message" and line.score is None) == 30
    assert not {m.id for m in context.window} & {h.item.id for h in context.recalled if hasattr(h.item, "role")}
    if policy == "summarize" and budget >= 60:
        assert context.lost == 0


def test_drop_keeps_whole_exchanges_and_says_why_the_rest_went(chat):
    talk(chat, 4)
    context = chat.context("next", budget=20, exchanges=3, policy="drop")
    assert texts(context.window) == ["question 002", "answer 002 to that", "question 003", "answer 003 to that"]
    assert [reason for reason, _ in reasons(context)] == (
        [Reason.OUTSIDE_WINDOW] * 2 + [Reason.OVER_BUDGET] * 2 + [Reason.IN_WINDOW] * 4
    )
    assert context.lost == 4
    assert len(chat.window()) == 8


def test_an_exchange_too_big_for_the_budget_is_cut_between_words_and_marked(chat):
    chat.append("My budget: " + "1299 " * 50, "word " * 50)
    context = chat.context("next", budget=30, policy="drop")
    asked, replied = texts(context.window)
    assert asked.endswith(" 1299 […cut]")
    assert replied.endswith(" word […cut]")
    assert reasons(context) == [(Reason.CUT, 1)] * 2


def test_the_summary_is_extended_with_each_message_once(location):
    folded = []

    def noting(summary, messages, tokens):
        folded.extend(texts(messages))
        return summarizer(summary, messages, tokens)

    with open_store(location, summarizer=noting) as store:
        chat = store.user("sam").conversation("shop")
        saved = talk(chat, 13)
        context = chat.context("next")
        assert folded == texts(chat.window(13))[:6]
    assert [bool(each.summary) for each in saved] == [False] * 10 + [True] * 3
    assert context.summary == "question 000 | question 001 | question 002"
    assert context.window[0].text == "question 003"
    assert len(dump(location)["summaries"]) == 1


def test_a_smaller_budget_extends_the_summary_in_memory_only(location, chat):
    talk(chat, 12)
    before = dump(location)
    context = chat.context("next", budget=100)
    assert context.summary.endswith(f"question {int(context.window[0].text[-3:]) - 1:03}")
    assert dump(location) == before


def test_recalled_facts_open_no_gap_between_the_summary_and_the_window(sam, chat):
    chat.configure(budget=130)
    talk(chat, 12)
    sam.remember("Ferries make Sam seasick, above all the small ones that cross at night in winter")
    plain, crowded = chat.context("next"), chat.context("next", pin=lambda fact: True)
    assert len(crowded.window) < len(plain.window)
    assert crowded.summary.endswith(f"question {int(crowded.window[0].text[-3:]) - 1:03}")


def test_a_conversation_that_fits_needs_no_summary(chat):
    talk(chat, 12)
    context = chat.context("next", exchanges=12)
    assert (context.summary, len(context.window)) == ("", 24)
    assert reasons(context, "summary") == [(Reason.DUPLICATE, 1)]


def test_the_far_past_shares_a_line_and_is_not_read(chat):
    def statements():
        seen = []

        def listen(connection, cursor, statement, parameters, *rest):
            seen.append(statement)

        event.listen(Engine, "before_cursor_execute", listen)
        context = chat.context("next", recall=False)
        event.remove(Engine, "before_cursor_execute", listen)
        return len(seen), len(context.receipt), context

    def lengthen(turns):
        for _ in range(turns):
            chat.add("user", "filler")
            chat.add("assistant", "more")
        talk(chat, 1)

    lengthen(39)
    short = statements()
    lengthen(59)
    long = statements()
    assert short[:2] == long[:2]
    assert reasons(long[2])[0] == (Reason.FAR_PAST, 140)


def test_a_policy_of_ones_own_chooses_and_rewrites_but_cannot_overspend(chat):
    talk(chat, 5)

    def first_and_last(messages, tokens):
        return [replace(messages[0], text="start"), *messages[-2:]]

    context = chat.context("next", policy=first_and_last)
    assert (context.summary, texts(context.window)) == ("start", ["question 004", "answer 004 to that"])
    assert reasons(context).count((Reason.POLICY, 1)) == 8
    assert chat.context("next", budget=8, policy=first_and_last).tokens <= 8
    with pytest.raises(InputError, match="list of the messages"):
        chat.context("next", policy=lambda messages, tokens: None)


def test_with_recall_off_a_small_budget_really_forgets(chat):
    chat.append("My name is Zebedee", "Hello")
    talk(chat, 8)
    chat.configure(budget=50, policy="drop")
    assert "Zebedee" in str(chat.context("What is my name?").messages)
    assert "Zebedee" not in str(chat.context("What is my name?", recall=False, pin=lambda fact: True).messages)


def test_a_replaced_fact_and_its_message_are_never_offered_as_current(sam, chat):
    chat.append("My home is Leeds", "Noted: your home is Leeds")
    chat.append("My home is Porto", "Noted")
    fresh = sam.new_conversation("assistant")
    context = fresh.context("Is my home Leeds?")
    assert "Leeds" not in str(context.messages)
    assert (Reason.REPLACED, 1) in reasons(context, "fact")
    pinned = fresh.context("Where was my home?", pin=lambda fact: True)
    assert "- No longer true: My home is Leeds" in pinned.messages[0]["content"]


def test_old_messages_are_recalled_only_when_asked_for(sam, chat):
    chat.append("The harbour ferry was cancelled", "Pity")
    fresh = sam.new_conversation("assistant")
    assert "The harbour ferry was cancelled" in texts(fresh.context("harbour ferry").recalled)
    assert fresh.context("harbour ferry", old_messages=False).recalled == ()
    assert chat.context("harbour ferry").recalled == ()


def broken(*arguments):
    raise TimeoutError("no answer")


def test_a_failing_extractor_or_summarizer_loses_nothing(chat):
    chat.configure(exchanges=1)
    talk(chat, 1)
    saved = chat.append("My name is Sam", "Hello", extractor=broken, summarizer=broken)
    assert ["no answer" in note for note in saved.notes] == [True, True]
    assert "summarizer failed" in chat.context("next", summarizer=broken).notes[-1]
    assert chat.append("more", "x").summary.text == "question 000 | My name is Sam"


def test_no_lock_is_held_while_the_extractor_and_the_summarizer_run(location, chat):
    chat.configure(exchanges=1)
    talk(chat, 1)
    with open_store(location) as other:

        def writing(result):
            return lambda *arguments: other.user("sam").conversation("shop").add("user", "meanwhile") and result

        saved = chat.append("slow", "x", extractor=writing([]), summarizer=writing("gist"))
        assert (saved.notes, saved.summary.text, other.user("sam").count_messages(app="shop")) == ((), "gist", 2)
