"""How the built-in engine reads a message in the light of the ones before it.

These are the plain cases, which must hold by words alone too. The harder ones are scored, in tests/cases.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memlens.research.asks import Comparison, Provenance, Search, Talk, Weather
from memlens.research.dialogue import understand
from memlens.research.focus import Focus
from memory.language import read


@pytest.fixture(params=["words", "meaning"])
def last(request):
    """What the last message of a conversation asks for."""
    model = request.getfixturevalue("minilm") if request.param == "meaning" else None

    def follow(conversation, home=""):
        focus = Focus(home, model)
        return [understand(read(message, model), focus) for message in conversation.split(" | ")][-1]

    return follow


@pytest.mark.parametrize(
    ("conversation", "query"),
    [
        # A fragment takes the place of its like.
        ("GDP of Brazil in 2019 | Argentina?", "GDP of Argentina in 2019"),
        ("GDP of Brazil in 2019 | and in 2010?", "GDP of Brazil in 2010"),
        ("GDP of Brazil in 2019 | what about the year before?", "GDP of Brazil in 2018"),
        ("What were Sony's Q3 2023 earnings? | and Nintendo? | same for Q1", "What were Nintendo's Q1 2023 earnings?"),
        ("unemployment in Spain | Italy too | and among women?", "unemployment in Italy among women"),
        ("what's the longest river? | and the shortest?", "what's the shortest river?"),
        ("Who won the 2018 World Cup? | oops I mean 2014", "Who won the 2014 World Cup?"),
        # A pointing word gives way to its subject.
        ("Who was Nikola Tesla? | and Edison? | where was he born", "where was Edison born"),
        ("Who painted Guernica? | when did he die?", "when did the person who painted Guernica die?"),
        ("Who painted Guernica? | when did he die? | where is it kept?", "where is Guernica kept?"),
        ("Who founded Lego? | what do they sell?", "what does Lego sell?"),
        ("weather in Porto | how do I get there from Madrid?", "how do I get to Porto from Madrid?"),
        ("I'm writing about the Silk Road, how long was it?", "how long was the Silk Road?"),
        ("What is judo? | What is karate? | How are they different?", "How are judo and karate different?"),
        ("How many people live in Accra? | what river runs through it?", "what river runs through Accra?"),
        ("Who was Rosa Parks? | when was Parks arrested?", "when was Rosa Parks arrested?"),
        # What was left out goes after its aspect, or at the end.
        ("Tell me about rabies | what are the symptoms?", "what are the symptoms of rabies?"),
        ("Tell me about Valencia | are there any good beaches?", "are there any good beaches in Valencia?"),
        ("What is an ISA? | what are the tax benefits?", "what are the tax benefits of an ISA?"),
        ("I start at Lego on Monday. Who owns the company?", "Who owns Lego?"),
        # A cut inside one request is mended.
        ("when did Pride and Prejudice come out?", "when did Pride and Prejudice come out?"),
        ("Why does Japan get so many earthquakes?", "Why does Japan get so many earthquakes?"),
    ],
)
def test_a_follow_up_becomes_a_request_that_stands_alone(last, conversation, query):
    assert [ask.text for ask in last(conversation)] == [query]


@pytest.mark.parametrize("before", ["Sony's Q2 2023 revenue", "weather in Porto", "Who was Rosa Parks?"])
@pytest.mark.parametrize(
    "message",
    [
        *("what is the greenhouse effect", "how long does it take to boil an egg?", "How did Paris get its name?"),
        *("wind power in Denmark", "Nvidia revenue forecast", "What does NASA do?"),
    ],
)
def test_a_new_topic_is_searched_as_typed(last, before, message):
    (ask,) = last(f"{before} | {message}")
    assert (type(ask), ask.text) == (Search, message)


@pytest.mark.parametrize(
    ("conversation", "ask"),
    [
        ("hows the wether in rio de janeiro", Weather(("rio de janeiro",))),
        ("tokyo weather", Weather(("tokyo",))),
        ("Check the weather in Salem, Oregon for me", Weather(("Salem, Oregon",))),
        ("weather in Paris, Rome and Oslo", Weather(("Paris", "Rome", "Oslo"))),
        ("packing a bag, will it be sunny in Perth on Sunday?", Weather(("Perth",), "on Sunday")),
        ("weather in Leeds | and tomorrow? | what about York", Weather(("York",), "tomorrow")),
        ("weather in Leeds | in fahrenheit please | Have a look at Hull", Weather(("Hull",), unit="Fahrenheit")),
        ("will it rain? | hmm | it's Leeds", Weather(("Leeds",))),
        ("I'm flying to Accra | do I need an umbrella?", Weather(("Accra",))),
        ("weather in Leeds | Sony's revenue | what about Delhi?", Weather(("Delhi",))),
        ("population of Ghent | what's the weather like there?", Weather(("Ghent",))),
        ("what's the weather like?", Weather(())),
        ("weather in Leeds on Monday | two days later?", Weather(("Leeds",), "two days after Monday")),
        ("weather in Leeds | Try again", Weather(("Leeds",))),
    ],
)
def test_a_weather_question_keeps_what_it_does_not_change(last, conversation, ask):
    assert last(conversation) == [ask]


@pytest.mark.parametrize("last", ["meaning"], indirect=True)
def test_a_company_is_no_place(last):
    assert [ask.text for ask in last("weather in Mumbai | What about Intel?")] == ["Tell me about Intel"]
    assert [ask.text for ask in last("Nvidia's revenue | weather in Mumbai | What about Intel?")] == ["Intel's revenue"]


@pytest.mark.parametrize(
    "conversation", ["is it cold?", "weather in Oslo | and where I live?", "GDP of Peru | what's the weather like?"]
)
def test_home_is_the_place_when_no_other_is_meant(last, conversation):
    assert last(conversation, home="Pune")[0].places == ("Pune",)


@pytest.mark.parametrize(
    "message", ["thanks, that's all", "Not bad.", "I live in Pune", "good morning!", "what can you do?", "great, thx"]
)
def test_small_talk_needs_no_tool_and_keeps_the_topic(last, message):
    assert isinstance(last(f"GDP of Peru in 2019 | {message}")[0], Talk)
    assert last(f"GDP of Peru in 2019 | {message} | and in 2010?")[0].text == "GDP of Peru in 2010"


def test_a_pronoun_with_nothing_to_point_at_is_not_searched(last):
    assert last("when was it built?") == [Talk("unclear")]


def test_new_topic_leaves_the_old_one(last):
    assert (
        last("Tell me about gout | New topic. What are the best exercises?")[0].text == "What are the best exercises?"
    )


def test_one_message_can_need_both_tools(last):
    asks = last("What's the weather in Paris and who is the mayor?")
    assert [ask.text for ask in asks] == ["What is the weather in Paris?", "who is the mayor of Paris?"]


@pytest.mark.parametrize("last", ["meaning"], indirect=True)
def test_a_comparison_takes_its_sides_from_the_talk_that_it_is_about(last):
    talk = "Sony revenue | weather in Oslo | and Nintendo? | what about Delhi?"
    for question, names in (("which company did better?", "Sony Nintendo"), ("which is warmer?", "Oslo Delhi")):
        (ask,) = last(f"{talk} | {question}")
        assert isinstance(ask, Comparison)
        assert [side.name for side in ask.sides] == names.split()


@pytest.mark.parametrize("message", ["source?", "where did you get that?", "can you cite that?", "give me the link"])
def test_a_question_about_the_source_points_at_the_last_lookup(last, message):
    (ask,) = last(f"GDP of Peru | thanks | {message}")
    assert isinstance(ask, Provenance)
    assert ask.sides[0].lookup.text == "GDP of Peru"


WORDS = """what which who how about and or the a it its they there that one two both than more hotter better first he
weather rain tomorrow the 5th later again largest Nice not know in of for to is does Paris oslo Intel's revenue 2020 Q4
source compare thanks I live , ? . ' é 東京"""
MESSAGES = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8).map(" ".join) | st.text(max_size=30)


@settings(deadline=None)
@given(st.lists(MESSAGES, min_size=1, max_size=6))
def test_any_conversation_can_be_read(messages):
    focus = Focus()
    for message in messages:
        asks = understand(read(message), focus)
        assert asks
        assert all(0 < len(ask.text) <= 400 for ask in asks if isinstance(ask, Search))
