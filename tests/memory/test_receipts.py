"""A receipt is true, can be read anywhere, and is saved with no copy of the text."""

import json
from dataclasses import replace

import pytest

from memory import Forgetting, InputError, Message, Reason
from tests.support.stores import dump, open_store, texts


def turn(chat, message, reply="Noted", **options):
    context = chat.context(message, **options)
    return context, chat.append(message, reply, context=context)


@pytest.fixture(scope="module")
def receipt():
    with open_store(":memory:") as store:
        store.user("sam").remember("My home is Leeds")
        chat = store.user("sam").conversation("a")
        chat.append("<b>bold</b>\nand \x1b[2Jclear", "word " * 100)
        return chat.context("Is my home Leeds?").receipt


def test_it_prints_as_a_table(receipt):
    heading, fact, asked, replied, total = str(receipt).splitlines()
    assert heading.split() == ["sent", "what", "tokens", "score", "why", "text"]
    assert fact.split()[:5] == ["yes", "fact", str(receipt[0].tokens), f"{receipt[0].score:.2f}", "recalled"]
    assert asked[heading.index("text") :] == "<b>bold</b> and [2Jclear"
    assert (replied[-1], total) == ("…", f"{receipt.tokens} of 4,000 tokens")


def test_a_notebook_shows_its_text_as_text(receipt):
    assert "&lt;b&gt;bold" in receipt._repr_html_()
    assert receipt._repr_html_().count("<tr>") == 4


def test_it_turns_into_json(receipt):
    data = json.loads(receipt.to_json())
    assert (data["budget"], data["tokens"]) == (4000, receipt.tokens)
    assert [(line["reason"], line["text"]) for line in data["lines"]] == [(it.reason.value, it.text) for it in receipt]


def test_only_what_the_summary_holds_is_called_folded(chat):
    chat.configure(exchanges=1)
    for text in ("The ferry leaves at 9", "The ferry leaves at 11", "Thanks"):
        chat.append(text, "Right you are", summarizer=lambda *_: "Ferry leaves at 9.")
    lines = [line for line in chat.context("next", recall=False).receipt if line.kind == "message"]
    assert [line.reason for line in lines] == [Reason.FOLDED, *[Reason.NOT_KEPT] * 3, *[Reason.IN_WINDOW] * 2]


NOTE = "They spoke of ferry 0 and more."


@pytest.mark.parametrize(
    "note",
    [
        lambda said: NOTE,
        lambda said: {"role": "system", "content": NOTE},
        lambda said: replace(said[0], text=NOTE),
        lambda said: replace(said[0], role="system", text=NOTE),
        lambda said: Message(0, 0, "system", NOTE, said[0].at),
    ],
)
def test_a_policys_own_note_is_a_summary(chat, note):
    for n in range(3):
        chat.append(f"ferry {n}", "Yes")
    context, saved = turn(chat, "next", policy=lambda said, _: [note(said), *said[-2:]], recall=False)
    assert [message["content"] for message in context.messages] == [NOTE, "ferry 2", "Yes"]
    reasons = [Reason.SUMMARY, Reason.FOLDED, *[Reason.POLICY] * 3, *[Reason.IN_WINDOW] * 2]
    assert ([line.reason for line in context.receipt], context.summary) == (reasons, NOTE)
    assert chat.receipt(saved.reply.id) == context.receipt


def test_a_saved_receipt_is_the_one_that_was_sent_and_forgetting_reaches_it(location, store, sam, chat):
    sam.remember("My home is Zanzibar")
    chat.configure(exchanges=1, budget=150)
    said = ["My hobby is chess", "Ferries to Zanzibar?", "word " * 200, "Is my home Zanzibar?"]
    sent = [turn(chat, text)[0].receipt for text in said]
    assert {Reason.SUMMARY, Reason.CUT, Reason.RECALLED} <= {line.reason for receipt in sent for line in receipt}
    with open_store(location) as other:
        saved = other.user("sam").conversation("assistant").receipts()
    rounded = [
        [replace(line, score=line.score and round(line.score, 3)) for line in each if line.text] for each in sent
    ]
    assert [[line for line in each if line.text] for each in saved] == rounded
    assert [(each.budget, each.tokens) for each in saved] == [(each.budget, each.tokens) for each in sent]
    assert not any(word in str(dump(location)["receipts"]) for word in ("Zanzibar", "chess", "word"))
    assert store.user("kim").conversation("assistant").receipt(saved[-1].message_id) is None

    sam.forget(Forgetting(phrases=["Zanzibar"]))
    after = chat.receipts()
    assert [len(each) for each in after] == [len(each) for each in saved]
    assert "Zanzibar" not in "".join(each.to_json() for each in after)


def test_no_receipt_is_saved_unasked(chat):
    saved = chat.append("Hello", "Hi")
    assert (chat.receipts(), chat.receipt(saved.reply.id)) == ([], None)
    with pytest.raises(InputError, match="context"):
        chat.append("Hello", "Hi", context=chat.context("Hello").messages)


@pytest.mark.parametrize("passes_context", [True, False])
def test_a_backlog_is_summarised_once(location, passes_context):
    folded = []

    def counting(summary, messages, tokens):
        folded.extend(texts(messages))
        return "a note"

    with open_store(location, summarizer=counting) as store:
        chat = store.user("sam").conversation("a")
        for n in range(40):
            chat.add("user", f"old {n}")
        for n in range(3):
            chat.context("a look")
            context = chat.context(f"new {n}")
            chat.append(f"new {n}", "x", context=context if passes_context else None)
    assert len(folded) == len(set(folded)) >= 32
