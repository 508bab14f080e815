"""Whole turns of the built-in engine."""

import threading
from datetime import date, timedelta

import pytest

from memlens.research.builtin import NOT_IN_SAMPLES, SAMPLE_LABEL
from memlens.research.figures import compare
from memlens.research.passages import passages, sentences
from memlens.research.sample import SampleSources
from memlens.research.sources import Day, SourceError
from memlens.research.weather import days_meant
from memory import estimate_tokens
from tests.support.web_server import TAVILY, WIKIPEDIA, WebServer

EARNINGS = "Summarize Nvidia's Q4 2024 earnings call", "What about Intel?"


def tools(turn):
    return [step.tool for step in turn.answer.trace]


def test_only_messages_and_replies_are_saved(say, user):
    turn = say(*EARNINGS)
    saved = " ".join(message.text for message in user.messages())
    assert user.count_messages() == 4
    assert "Intel Foundry" in turn.answer.trace[0].result
    assert not any(text in saved for text in ("Intel Foundry", "search_web", turn.answer.rewrite, ".txt"))
    assert turn.answer.tool_tokens > 3 * estimate_tokens(turn.reply)


def test_companies_are_compared_from_the_saved_replies(say):
    turn = say(*EARNINGS, "Which company seems to be doing better?")
    assert tools(turn) == []
    assert turn.reply.startswith("Nvidia is ahead")
    assert all(text in turn.reply for text in ("$22.1 billion", "down 7%", "periods differ", SAMPLE_LABEL))


@pytest.mark.parametrize(
    ("messages", "verdict", "calls"),
    [
        (("weather in Bangalore", "and Mumbai?", "which is hotter?"), "Mumbai is hotter, by 7°C.", 0),
        (
            ("weather in oslo in fahrenheit", "and Rome, in celsius?", "which is colder?"),
            "Oslo is colder, by 23.2°C.",
            0,
        ),
        (("weather in Rome, Oslo and Cairo", "which is the most humid?"), "Oslo has the highest humidity.", 0),
        (("weather in Rome", "is it warmer than Paris?"), "Rome is warmer, by 6°C.", 1),
        (("how tall is Everest", "and Kilimanjaro?", "which is shorter?"), "Kilimanjaro is shorter, by 2,954", 0),
        (("population of Japan in 2020", "and 2010?", "which was higher?"), "Japan in 2010 has the higher", 0),
        (("population of Japan in 2020", "how does that compare to 2010?"), "Japan in 2010 has the higher", 1),
        (("Who was Marie Curie?", "and Einstein?", "who was born first?"), "Marie Curie came first.", 0),
        (("how hot is Mars", "and Venus?", "which is bigger?"), "Venus is bigger, by 5,325 kilometres.", 2),
        (("Compare Intel and Nvidia gross margin",), "Nvidia has the higher gross margin, by 36.8 points.", 2),
        (("weather in Lima", "and Quito?", "which is hotter?"), "I cannot compare Lima and Quito", 0),
    ],
)
def test_a_comparison_calls_a_tool_only_for_figures_that_it_lacks(say, messages, verdict, calls):
    turn = say(*messages)
    assert turn.reply.startswith(verdict)
    assert len(turn.answer.trace) == calls


@pytest.mark.parametrize(
    ("question", "first", "second", "verdict"),
    [
        ("which is taller?", "It is 1,000 feet tall.", "Its height is 400 m.", "B is taller."),
        ("who is more profitable?", "A net loss of $2 billion.", "Net income was $900 million.", "B has the higher"),
        ("which has more moons?", "It has 95 moons.", "It has 14 moons.", "A has the higher number of moons"),
        ("which grew faster?", "Sales were €5 million, down 9%.", "Revenue was €1 million, up 2%.", "B has the"),
        ("which is colder?", "It is 40°F.", "It is 10°C.", "A is colder, by 5.6°C."),
        ("which is warmer?", "It is −4°F.", "It is 14°F.", "B is warmer, by 18°F."),
        ("which is less cold?", "It is 40°F.", "It is 10°C.", "B has the higher temperature"),
        (
            "who lost more?",
            "It had a net loss of $2 billion.",
            "It made a net loss of $900 million.",
            "A has the lower",
        ),
        ("who had the smaller loss?", "A net loss of $2 billion.", "A net loss of $9 million.", "B has the higher"),
        ("whose margin is worse?", "Gross margin was 70%.", "Gross margin was 40%.", "B has the lower"),
        ("which price is worse?", "It costs $9.", "It costs $5.", "A has the higher price"),
        ("which has less revenue?", "Sales were $1 billion.", "Revenue was $900 million.", "B has the lower"),
        ("which is cheaper?", "The price is $5.", "It costs $5.", "They are level"),
    ],
)
def test_figures_are_compared_by_value(question, first, second, verdict):
    assert compare(question, {"A": first, "B": second}).startswith(verdict)


def test_figures_in_different_currencies_are_not_compared():
    assert compare("which is cheaper?", {"A": "It costs $5.", "B": "It costs €4."}) == ""


@pytest.mark.parametrize(
    ("question", "quote"),
    [
        ("Where was Marie Curie born?", "“She was born in Warsaw on 7 November 1867.”"),
        ("how tall is the eiffel tower", "“It is 330 metres tall.”"),
        ("Intel's gross margin in the fourth quarter of 2024", "“GAAP gross margin was 39.2%.”"),
        ("nvidia data center revenue", "“Data centre revenue was $18.4 billion, up 409%.”"),
        ("Who founded Intel?", "“Robert Noyce and Gordon Moore founded it in 1968.”"),
        ("What do blue whales eat?", "“It eats krill, tiny crustaceans that it filters from the water.”"),
    ],
)
def test_the_answer_is_the_best_sentence_quoted_and_labelled(say, question, quote):
    assert say(question).reply == f"{quote}\n{SAMPLE_LABEL}"


@pytest.mark.parametrize(
    ("conversation", "words"),
    [
        ("How many moons does Mars have? | How about Venus?", "It has no moons."),
        ("how many islands does Japan have", "four main islands"),
        ("tell me about Japan | what currency do they use", "the yen"),
        ("What is the capital of Japan? | what currency do they use", "the yen"),
        ("what is Japan's currency", "the yen"),
    ],
)
def test_one_sentence_answers_for_a_count_in_words_or_a_currency(say, conversation, words):
    quote, _ = say(*conversation.split(" | ")).reply.splitlines()
    assert words in quote


@pytest.mark.parametrize(
    "question",
    [
        "how many rings does Venus have",
        "AMD's Q4 2024 revenue",
        "Nvidia's Q3 2024 revenue",
        "Intel's Q4 2025 revenue",
        "Where was Pierre Curie born?",
        "highest mountain in Europe",
        "population of Japan in 1950",
        "What was Einstein's shoe size?",
    ],
)
def test_what_the_samples_lack_gets_no_wrong_candidate(say, question):
    assert say(question).reply == NOT_IN_SAMPLES


def test_a_sample_reading_is_not_given_for_a_namesake():
    assert SampleSources().weather("paris france").country == "France"
    with pytest.raises(SourceError, match="do not cover"):
        SampleSources().weather("Paris, Texas")


def test_a_pronoun_can_stand_for_the_answer(say):
    assert "Steventon" in say("Who wrote Pride and Prejudice?", "Where was she born?").reply


def test_after_a_comparison_the_winner_is_the_subject(say):
    turn = say("weather in Oslo", "and Rome?", "which is colder?", "what is its population?")
    assert turn.answer.rewrite == "what is Oslo's population?"


@pytest.mark.parametrize(("measure", "figure"), [("revenue", "$22.1 billion"), ("revenue growth", "265%")])
def test_a_measure_is_compared_and_not_its_growth(say, measure, figure):
    turn = say("Nvidia Q4 2024 earnings", "What about Intel?", f"Which had the highest {measure}?")
    assert turn.reply.startswith(f"Nvidia has the higher {measure}") and figure in turn.reply


def test_asking_for_more_does_not_repeat(say):
    first, second = say("Tell me about Mars"), say("tell me more")
    assert set(first.reply.splitlines()) & set(second.reply.splitlines()) == {SAMPLE_LABEL}


def test_a_source_that_was_not_saved_is_searched_for_again(say):
    turn = say("Intel's Q4 2024 revenue", "which page was that from?")
    assert tools(turn) == ["search_web"]
    assert "Intel Q4 2024 earnings" in turn.reply
    assert any("never saved" in note for note in turn.notes)


@pytest.mark.parametrize(("name", "page"), [("Intel", "Intel Q4 2024"), ("Nvidia", "Nvidia Q4 fiscal 2024")])
def test_a_question_about_one_source_gets_that_page(say, name, page):
    turn = say(*EARNINGS, f"what page were the {name} figures taken from?")
    assert page in turn.reply
    assert len(turn.answer.links) == 1


def test_try_again_repeats_the_lookup_that_failed(say):
    with WebServer() as web:
        routes = {name: web.routes.pop(name) for name in (TAVILY, WIKIPEDIA)}
        web.add_page("/Humber", "The Humber Bridge is in England. It is 2,220 metres long.")
        assert not say("How long is the Humber Bridge?", sources=web.sources()).answer.trace[0].ok
        web.routes.update(routes)
        assert say("Try again", sources=web.sources()).reply == "“It is 2,220 metres long.”"


def test_a_question_about_the_user_is_answered_from_their_facts(say):
    told, asked = say("My name is Wanjiru"), say("What's my name?")
    assert (tools(told), tools(asked)) == ([], [])
    assert told.reply.startswith("Noted")
    assert "Wanjiru" in asked.reply


def test_a_request_leaves_no_fact(say, user):
    say("rules of curling", "I want to learn about volcanoes", "I need the weather in Oslo", "weather in Bangalore")
    say("weather where I live")
    assert user.facts() == []


def test_a_name_given_amid_weather_is_no_place(say):
    assert tools(say("I work for Siemens", "weather in Oslo", "Call me Bea")) == []
    assert "Bea" in say("what's my name?").reply
    assert "Siemens" in say("Who do I work for?").reply


def test_the_page_behind_an_earlier_figure_is_named(say):
    turn = say("Nvidia's Q4 2024 revenue", "What about Intel?", "Which document gave you the Nvidia revenue?")
    assert "Nvidia Q4 fiscal 2024 earnings" in turn.reply


def test_growth_is_looked_up_when_a_saved_verdict_lacks_it(say):
    turn = say("Compare Nvidia and Intel revenue for Q4 2024", "Which grew faster?")
    assert turn.reply.startswith("Nvidia has the higher revenue growth")


@pytest.mark.parametrize("message", ["¿Cuál es la capital de Japón?", "東京の天気は？"])
def test_another_language_gets_an_honest_reply(say, message):
    turn = say(message)
    assert tools(turn) == []
    assert "only English" in turn.reply


def test_kept_sources_cost_tokens_and_spare_the_search(say):
    plain, kept = say("Intel's Q4 2024 revenue"), say("Intel's Q4 2024 revenue", keep_sources=True)
    assert estimate_tokens(kept.reply.removeprefix(plain.reply)) == kept.answer.source_tokens > 0
    turn = say("which page was that from?")
    assert tools(turn) == []
    assert "intel-q4-2024.txt" in turn.reply


def test_the_home_city_comes_from_another_conversation(say, user):
    user.conversation("assistant").append("I live in Leeds", "Noted.")
    user.conversation("assistant").append("We moved to Pune", "Noted.")
    assert say("what's the weather like?").reply.startswith("Weather in Pune")
    assert say("what is its population?").answer.rewrite == "what is Pune's population?"


def test_the_topic_outlives_the_window_in_the_summary(say):
    turn = say("Who was Ada Lovelace?", *["thanks"] * 12, "where was she born?")
    assert not any("Lovelace" in message.text for message in turn.context.window)
    assert "London" in turn.reply


def test_under_the_drop_policy_the_topic_is_really_lost(say, chat):
    chat.configure(policy="drop", exchanges=2)
    turn = say("Who was Ada Lovelace?", "thanks", "okay", "where was she born?")
    assert (tools(turn), turn.answer.rewrite) == ([], None)
    assert "can't tell" in turn.reply


@pytest.mark.parametrize("filler", ["a", "and ", "what about ", "Paris, ", "1,", "it? ", "Mr. ", " please", "'"])
def test_the_longest_message_makes_a_short_query(say, filler):
    turn = say("weather in Oslo", (filler * 20_000)[:19_980] + " Who was Einstein?", "where was he born?")
    assert all(len(str(value)) <= 400 for step in turn.answer.trace for value in step.arguments.values())
    assert turn.reply


def test_each_call_is_heard_as_it_starts_and_ends_on_the_turns_thread(say):
    heard = []
    say("weather in Oslo and Rome", on_event=lambda step: heard.append((step.done, step.number, threading.get_ident())))
    me = threading.get_ident()
    assert heard[:2] == [(False, 1, me), (False, 2, me)]
    assert sorted(heard[2:]) == [(True, 1, me), (True, 2, me)]


def test_with_no_forecast_the_reply_says_so(say):
    assert "only the current reading" in say("weather in Oslo tomorrow").reply


def test_a_live_forecast_follows_the_day_and_the_unit(say):
    with WebServer() as web:
        turn = say("weather in Bombay", "and tomorrow, in Fahrenheit?", sources=web.sources())
        beyond = say("what about 25 March?", sources=web.sources())
    assert turn.reply.startswith("Weather in Bombay (Mumbai, Maharashtra, India), on Sunday 2 March: high 71°F")
    assert turn.answer.credits
    assert SAMPLE_LABEL not in turn.reply
    assert "forecast runs only from today to 2 March" in beyond.reply


@pytest.mark.parametrize(
    ("when", "days"),
    [
        ("tonight", [5]),
        ("the day after tomorrow", [7]),
        ("on Friday", [7]),
        ("next Wednesday", [12]),
        ("this weekend", [8, 9]),
        ("the next three days", [6, 7, 8]),
        ("the next eight days", [6, 7, 8, 9, 10, 11, 12, 13]),
        ("in nine days", [14]),
        ("eleven days after today", []),
        ("in 2 days", [7]),
        ("next week", [10, 11, 12, 13, 14]),
        ("March 9th", [9]),
        ("2031-03-06", [6]),
        ("the 9th of March 2019", []),
        ("yesterday", []),
    ],
)
def test_words_for_days(when, days):
    forecast = tuple(Day(date(2031, 3, 5) + timedelta(n), 0, 1) for n in range(10))  # from a Wednesday
    assert [day.date.day for day in days_meant(when, forecast)] == days


def test_a_live_page_is_quoted_and_its_link_stands_beside_the_reply(say):
    with WebServer() as web:
        web.add_page("/Humber", "The Humber Bridge is in England. It is 2,220 metres long. It opened in 1981.")
        turn = say("How long is the Humber Bridge?", sources=web.sources())
    assert turn.reply == "“It is 2,220 metres long.”"
    assert [link.url for link in turn.answer.links] == [f"{web.address}/Humber"]


def test_a_live_failure_is_told_and_never_becomes_sample_data(say):
    with WebServer() as web:
        del web.routes[TAVILY], web.routes[WIKIPEDIA]
        turn = say("Who was Marie Curie?", sources=web.sources())
    assert turn.reply.startswith("I could not search.")
    assert not turn.answer.trace[0].ok
    assert say("where was she born?").answer.rewrite == "where was Marie Curie born?"


def test_a_page_is_reduced_to_the_sentences_that_bear_on_the_question():
    page = "Welcome to our site. " * 3 + "Dr. J. Smith built the U.S. bridge in 1.5 years. Subscribe now. It is long."
    assert sentences(page)[3] == "Dr. J. Smith built the U.S. bridge in 1.5 years."
    assert passages(page, "who built the bridge?", most=1) == (sentences(page)[3],)
    assert passages(page, "price of cheese") == ()
