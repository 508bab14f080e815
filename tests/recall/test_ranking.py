from dataclasses import replace
from datetime import UTC, date, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import Claim, Fact, Reason
from memory.recall.dates import find_period
from memory.recall.weights import CLUES
from tests.support.stores import open_store, texts


def relevant(user, question):
    return [hit.text for hit in user.rank(question).hits if hit.relevant]


def test_each_hit_has_named_signals_that_add_up_to_its_score(sam):
    sam.conversation("assistant").append("My boat is red. We sailed it to Skye last week", "Skye is a fine sail.")
    sam.remember("I get seasick on a boat")
    ranking = sam.rank("where did I sail my boat?")
    assert len(ranking.hits) >= 2
    for hit in ranking.hits:
        assert hit.signals.keys() <= {weight.signal for weight in CLUES.values()}
        assert min(hit.signals.values()) > 0
        assert sum(hit.signals.values()) == pytest.approx(hit.score)
        assert hit.relevant == (hit.score >= ranking.cutoff)


def test_a_fact_and_its_source_and_its_echo_take_one_place(sam):
    chat = sam.conversation("assistant")
    chat.append("Well, my home is Leeds", "Leeds is your home, then.")
    chat.append("where is my home?", "Your home is Leeds.")
    [hit] = [hit for hit in sam.recall("where is my home?") if "Leeds" in hit.text]
    assert isinstance(hit.item, Fact)


def test_a_source_message_is_found_for_what_else_it_says(sam):
    message = "My home is Leeds. The home alarm stops with the code 4417"
    sam.conversation("assistant").append(message, "Noted.")
    assert relevant(sam, "what code stops my home alarm?") == [message]


def test_nothing_that_states_a_replaced_fact_is_offered(sam):
    chat = sam.conversation("assistant")
    chat.append("My home is Lyon", "Lyon is a lovely home town.")
    chat.append("where is my home?", "Your home is Lyon.")
    chat.append("As I said, my home is Lyon", "Yes.")
    chat.append("My home is Porto", "Noted.")
    for question in ("where is my home?", "Lyon"):
        assert not any("Lyon" in hit.text for hit in sam.recall(question, k=20))
        assert all(hit.replaced and not hit.relevant for hit in sam.rank(question).hits if "Lyon" in hit.text)
    context = sam.new_conversation("assistant").context("where is my home?")
    assert texts(context.recalled) == ["My home is Porto"]
    assert Reason.REPLACED in {line.reason for line in context.receipt if line.text == "My home is Lyon"}


def test_the_rest_of_a_message_outlives_its_replaced_fact(sam):
    chat, home = sam.conversation("assistant"), Claim("My home is Lyon", attribute="home", value="Lyon", single=True)
    chat.append("My home is Lyon. The boiler was serviced by Dupont", "Okay.", claims=[home])
    chat.append("My home is Porto", "Okay.", claims=[replace(home, text="My home is Porto", value="Porto")])
    [hit] = sam.new_conversation("assistant").context("who serviced my boiler?").recalled
    assert hit.passage == "The boiler was serviced by Dupont"


def test_what_is_told_on_the_way_to_a_question_is_found(sam):
    for told in ("I have 52 tomato plants, how do I water them?", "i own 3 kayaks how do i store them?"):
        sam.conversation("assistant").append(told, "Hmm.", claims=())
    assert "52" in relevant(sam, "how many tomato plants do I have?")[0]
    assert "3" in relevant(sam, "how many kayaks do I own?")[0]


def test_the_name_that_a_speaker_is_greeted_by_names_them(sam):
    chat = sam.conversation("assistant")
    for name, text in [("Ben", "Hey Mel! I went swimming off Malta"), ("Melanie", "Hi! I went swimming off Crete")]:
        chat.add("user", text, name=name)
    assert "Crete" in sam.recall("Where did Mel swim?")[0].text


def test_earlier_questions_and_empty_replies_do_not_crowd_out_what_was_told(sam):
    chat = sam.conversation("assistant")
    chat.append("The spare key hangs behind the boiler", "Okay, the spare key hangs behind the boiler.")
    for n in range(12):
        chat.append(f"where is the spare key{'?' * n}", f"I don't know where the spare key is{'.' * n}")
    assert relevant(sam, "where is the spare key?") == ["The spare key hangs behind the boiler"]


def test_the_neighbours_of_an_earlier_asking_stay_under_the_cutoff(sam):
    chat = sam.conversation("assistant")
    sam.remember("I am allergic to peanuts")
    for message in ("We repainted the hall", "which foods must I avoid?", "The train was late again"):
        chat.append(message, "I don't know.")
    assert relevant(sam, "which foods must I avoid?") == ["I am allergic to peanuts"]


def test_an_answer_is_found_by_the_words_of_its_question_across_interleaved_conversations(sam):
    cooking, other = sam.new_conversation("assistant"), sam.new_conversation("research")
    cooking.add("user", "How long do lentils need to simmer?")
    other.add("assistant", "Rain is expected by the evening.")
    cooking.add("assistant", "About twenty minutes, with the lid on.")
    assert relevant(sam, "lentils simmer") == ["About twenty minutes, with the lid on."]


def test_the_speaker_and_the_date_that_a_question_names_count(sam):
    for name, month, place in [("Ana", 3, "Crete"), ("Ben", 3, "Malta"), ("Ana", 9, "Corfu"), ("Ben", 9, "Capri")]:
        chat = sam.new_conversation("assistant")
        chat.add("user", f"I went swimming off {place}", at=datetime(2024, month, 12, tzinfo=UTC), name=name)
    assert "Malta" in sam.recall("Where did Ben swim in March 2024?")[0].text
    best = sam.recall("Where did Ana swim on 10 September?")[0]
    assert "Corfu" in best.text
    assert {"speaker", "date"} <= best.signals.keys()


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("on 3 may 2024", ("2024-05-02", "2024-05-03")),
        ("on may 3rd, 2024", ("2024-05-02", "2024-05-03")),
        ("the 3rd of may", ("2024-05-02", "2024-05-03")),
        ("2024-05-03", ("2024-05-02", "2024-05-03")),
        ("in feb 2024", ("2024-01-31", "2024-02-29")),
        ("during 2024", ("2024-01-01", "2024-12-31")),
    ],
)
def test_a_period_runs_from_its_eve_to_its_last_day(text, days):
    year = np.arange("2024-01-01", "2025-01-01", dtype="M8[D]")
    inside = year[find_period(text).nearness(year.astype(np.int64)) == 1]
    assert (inside[0].item(), inside[-1].item()) == tuple(map(date.fromisoformat, days))


@pytest.mark.parametrize("text", ["may i ask?", "my friend april", "a budget of about 2000", "we march on"])
def test_a_word_that_only_looks_like_a_date_is_none(text):
    assert find_period(text) is None


def test_a_search_gives_near_misses_marked_and_nothing_for_a_stranger(sam):
    sam.remember("I keep bees on the roof")
    assert [hit.relevant for hit in sam.recall("Why do bees dance in circles?")] == [False]
    assert sam.recall("Who wrote Hamlet?") == []


def test_the_window_is_not_recalled_again(sam):
    chat = sam.conversation("assistant")
    chat.append("The spare key hangs behind the boiler", "Okay.")
    assert chat.context("spare key").recalled == ()
    chat.append("Lovely weather", "It is.")
    assert texts(chat.context("spare key", exchanges=1, policy="drop").recalled) == [
        "The spare key hangs behind the boiler"
    ]


def test_a_rare_word_is_found_at_the_end_of_a_long_message(sam):
    message = "The committee met again and agreed on nothing. " * 400 + "Ask for Quillfeather."
    sam.conversation("assistant").add("user", message)
    assert relevant(sam, "Quillfeather") == [message]


WORDS = st.sampled_from(["my", "home", "is", "Lyon", "?", ".", "I", "茶", "3 May", "0 may 1900", "thanks", "\n", "🙂"])
TEXT = (st.lists(WORDS, min_size=1, max_size=8).map(" ".join) | st.text("abé 猫?", min_size=1)).filter(str.strip)


def test_any_conversation_and_question_give_an_ordered_ranking():
    with open_store("memory.db") as store:

        @given(st.lists(TEXT, max_size=4), TEXT, st.integers(1, 5))
        def check(messages, question, k):
            user = store.user(f"user{len(store.users())}")
            for message in messages:
                user.conversation("assistant").append(message, message)
            hits = user.rank(question, k).hits
            order = [(not hit.relevant, -hit.score) for hit in hits]
            assert order == sorted(order)
            assert len(hits) <= k
            assert all(0 < hit.score < 10 for hit in hits)

        check()
