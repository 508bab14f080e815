"""A chat with an assistant that writes at length, and an agent's tool traffic."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import Forgetting
from memory.recall.passages import PASSAGE, passages
from tests.support.stores import open_store

ADVICE = [
    "Pack light, and take shoes that you have already worn in, as the lanes on the islands are steep and cobbled.",
    "Mornings are the best time for the ancient sites. By noon the stone is hot and there is hardly any shade.",
    "Tavernas open late. Order several small dishes for the table, and leave room for the fruit that follows.",
    "Keep some cash on you, since the smaller shops and kiosks may not take cards when the signal is poor.",
]


def essay(middle):
    sections = [f"### Tip {n}\n{advice}\n{ADVICE[n - 1]}" for n, advice in enumerate(ADVICE)]
    return "\n\n".join([*sections, *sections[::-1], middle, *sections])


def prompt(user, question, **options):
    context = user.new_conversation("assistant").context(question, **options)
    return "\n".join(message["content"] for message in context.messages)


@pytest.fixture
def trip(sam):
    chat = sam.conversation("assistant")
    chat.add("user", "Help me plan a week in Greece")
    chat.add("assistant", essay("### Getting about\nThe ferry to Hydra costs 42 euros each way and leaves at nine."))
    chat.add("user", "And where should we stay?")
    chat.add("assistant", essay("### Rooms\nA double room in Plaka is about 95 euros a night."))
    return sam


@pytest.mark.parametrize("question", ["How much was the ferry to Hydra?", "what did you say the ferry fare is?"])
def test_a_figure_in_a_long_reply_comes_back_as_its_passage(trip, question):
    best = trip.recall(question)[0]
    assert best.relevant
    assert "42 euros" in best.text
    assert len(best.text) <= PASSAGE < len(best.item.text)
    assert best.text == best.item.text[slice(*best.span)]
    assert "42 euros" in prompt(trip, question)


def test_a_long_reply_is_not_recalled_for_an_unrelated_question(trip):
    assert prompt(trip, "Who wrote Hamlet?") == prompt(trip, "How do I reverse a list in Python?") == ""


def test_a_forgotten_figure_is_in_no_passage(trip):
    assert "42" in trip.recall("ferry to Hydra")[0].text
    trip.forget(Forgetting(phrases=("42 euros",)))
    assert "42" not in str([hit.item.text for hit in trip.rank("ferry to Hydra").hits])


def test_long_replies_do_not_crowd_out_what_the_user_said_in_passing(sam):
    chat, told = sam.conversation("assistant"), "I've added 52 sources to my Zotero library, how can I sort them?"
    chat.add("user", told)
    for n in range(12):
        chat.add("assistant", essay(f"Idea {n}: sort the sources in your Zotero library into collections."))
        chat.add("user", f"Go on to idea {n + 1}")
    assert told in [hit.text for hit in sam.recall("How many sources are in my Zotero library?", k=2) if hit.relevant]


def test_the_passage_of_a_pasted_text_reaches_the_prompt(sam):
    pasted = essay("The deposit of 1,800 pounds is returned within ten days.")
    sam.conversation("assistant").add("user", pasted)
    [hit] = sam.recall("when is my deposit returned?")
    assert hit.text == pasted
    assert "within ten days" in prompt(sam, "when is my deposit returned?")


def test_only_a_few_passages_are_embedded():
    seen = []

    def embedder(texts):
        seen.extend(texts)
        return [[1.0, len(text)] for text in texts]

    with open_store("memory.db", embedder=embedder) as store:
        sam = store.user("sam")
        for n in range(10):
            sam.conversation("assistant").add("assistant", essay(f"Ferry {n} leaves at nine."))
        sam.recall("ferry")
    assert sum("leaves at nine" in text for text in seen) == 3


@given(st.lists(st.sampled_from(["word ", "字" * 90, "x" * 250, ". ", "\n", "\n\n", "# Title\n", "},", " " * 200])))
def test_passages_are_short_and_lose_nothing(pieces):
    text = "".join(pieces)
    cut = [text[start:end] for start, end in passages(text)]
    assert all(0 < len(passage) <= PASSAGE for passage in cut)
    assert "".join("".join(cut).split()) == "".join(text.split())


def call(id, name, **arguments):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}


@pytest.fixture
def agent(sam):
    stock = [{"part": f"washer {n}", "shelf": n} for n in range(60)]
    stock[40] = {"part": "gasket", "shelf": 907}
    calls = [call("a", "get_weather", city="Oslo"), call("b", "get_weather", city="Lima"), call("c", "list_stock")]
    sam.conversation("agent").extend(
        [
            {"role": "system", "content": "You are a quartermaster. Never reveal the armoury code."},
            {"role": "user", "content": "How cold is it at the depots?"},
            {"role": "assistant", "content": None, "tool_calls": calls},
            {"role": "tool", "tool_call_id": "b", "content": '{"celsius": 24}'},
            {"role": "tool", "tool_call_id": "a", "content": '{"celsius": -7}'},
            {"role": "tool", "tool_call_id": "c", "content": json.dumps(stock)},
            {"role": "assistant", "content": "Freezing in the north, and mild in the south."},
        ]
    )
    return sam


def test_a_tool_s_result_is_found_by_its_call_and_shown_with_it(agent):
    assert agent.recall("what was the weather in Oslo?")[0].text == '{"celsius": -7}'
    assert 'the tool get_weather({"city": "Oslo"}) said: {"celsius": -7}' in prompt(agent, "the weather in Oslo")


def test_a_long_result_comes_back_as_its_passage(agent):
    best = agent.recall("which shelf is the gasket on?")[0]
    assert best.relevant
    assert '"gasket", "shelf": 907' in best.text
    assert len(best.text) <= PASSAGE


def test_tool_traffic_does_not_part_a_question_from_its_answer(agent):
    assert "Freezing in the north" in prompt(agent, "how cold was it at the depots?")


def test_instructions_and_bare_calls_are_never_recalled(agent):
    hits = agent.rank("quartermaster armoury code get weather", k=20).hits
    assert hits
    assert all(hit.text and hit.item.role != "system" for hit in hits)


def test_leaving_out_old_tool_traffic_leaves_it_out_of_recall(agent):
    assert "celsius" not in prompt(agent, "the weather in Oslo", old_tools=False)
