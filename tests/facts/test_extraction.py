"""What is taken from a message as a fact, and what is left."""

from uuid import uuid4

import pytest

from memory import Store


@pytest.fixture(scope="module")
def store():
    with Store(":memory:") as store:
        yield store


@pytest.fixture
def user(store):
    return store.user(uuid4().hex)


def tell(user, script, reply="Okay."):
    """Say each of the messages that " | " parts, and give the facts that then hold."""
    chat = user.conversation("assistant")
    for message in script.split(" | "):
        chat.append(message, reply)
    return user.facts()


@pytest.mark.parametrize(
    ("script", "facts"),
    [
        ("hey, im jo and i live in hull", "im jo/user/name/jo + i live in hull/user/home/hull"),
        ("I LIVE IN OHIO", "I LIVE IN OHIO/user/home/OHIO"),
        ("My locker number is 214", "My locker number is 214/user/detail: locker number/214"),
        ("I'm allergic to bees, what should I carry?", "I'm allergic to bees/user/allergy/bees"),
        ("My aunt Meg lives in Bath", "My aunt Meg lives in Bath/aunt meg/home/Bath"),
        ("My friend Jan Novak lives in Brno", "My friend Jan Novak lives in Brno/friend jan novak/home/Brno"),
        ("Remember that 会议在星期五", "会议在星期五/user//"),
    ],
)
def test_a_fact_is_the_users_own_clause_with_labels(user, script, facts):
    found = [f"{fact.text}/{fact.subject}/{fact.attribute}/{fact.value}" for fact in tell(user, script)]
    assert found == facts.split(" + ")


@pytest.mark.parametrize(
    ("script", "subject"),
    [
        ("My aunt Meg lives in Bath. She loves golf.", "aunt meg"),
        ("My brother Tom is a vet | Tom plays rugby", "brother tom"),
        ("I have one brother | he works at Airbus", "brother"),
        ("i have a cat | her name is luna", "user"),
    ],
)
def test_a_pronoun_or_a_name_means_who_was_spoken_of(user, script, subject):
    assert tell(user, script)[-1].subject == subject


@pytest.mark.parametrize(
    "message",
    [
        "Is my name Bob?",
        "do i live in york",
        "If I had a horse I'd call him Ned",
        "Pretend I am a pilot",
        "I might move to Spain",
        "I'm so tired today",
        "im starving",
        'My friend said "I live in Rome"',
        "Paris is the capital of France",
        "Write a story where I am a pirate",
        "Explain the Silk Road briefly.",
        "I'm looking for a tablet",
        "I need 16GB of memory",
        "I want to know about Intel",
        "My address is [forgotten]",
        "Check this bio for my cousin. I work at Sellwood Bank.",
    ],
)
def test_what_does_not_last_is_no_fact(user, message):
    assert tell(user, message) == []


@pytest.mark.parametrize(
    ("script", "gone", "holds"),
    [
        ("I live in Bath | We moved to Hull last week", "Bath", "Hull"),
        ("I live in Utrecht | I moved to Zwolle", "Utrecht", "Zwolle"),
        ("My name is Jon | sorry, I meant Joan", "Jon", "Joan"),
        ("I work at Acme | I work at Globex now", "Acme", "Globex"),
        ("I love fog | I hate fog now", "love", "hate"),
        ("I drive a Honda | I sold my car", "Honda", "sold"),
        ("My exam is on the 12th | no, the 14th", "12th", "exam is on the 14th"),
        ("I see Raj on Monday at 3pm | It's been moved to Friday", "Monday", "Raj on Friday at 3pm"),
        ("My flight to Oslo leaves on Monday | my flight leaves on Friday", "Monday", "Friday"),
        ("My thermostat setting is 18 | My thermostat setting is -18", " 18", "-18"),
        ("My manager is Tomasz | Bettina is my manager now", "Tomasz", "Bettina"),
    ],
)
def test_a_change_replaces_and_leaves_history(user, script, gone, holds):
    now = " ".join(fact.text for fact in tell(user, script))
    assert holds in now
    assert gone not in now
    assert any(gone in fact.text for fact in user.facts(history=True))


@pytest.mark.parametrize(
    "script",
    [
        "I play the harp | I play golf",
        "I know C++ | I know C#",
        "I work at Acme | I work from home on Fridays",
        "I live in Bath | I'm moving to Rome in June",
        "I live in Bath | I have moved to oat milk",
        "I live in Bath | When I was ten we moved to Lusaka",
        "I live in Bath | my parents moved to Spain",
        "I have a meeting on Monday | I have a meeting on Friday",
        "My favourite tree is the oak | My dad's favourite tree is the ash",
        "My name is Robert | everyone calls me Bob",
        "My name is Aziz | I am Tajik",
        "My driving exam is on Monday | my piano exam is now on Friday",
        "My rent is 600 | my sister's rent is 800 now",
        "I have a cat and a dog | I gave away the cat",
    ],
)
def test_facts_that_can_both_hold_both_stay(user, script):
    assert len(tell(user, script)) == 2


@pytest.mark.parametrize(
    "script",
    ["I live in Bath | I'm based in bath", "I own a Pixel 8 | no worries", "I'm 34 | sorry, 2 questions"],
)
def test_a_repeat_or_an_aside_changes_nothing(user, script):
    tell(user, script)
    assert len(user.facts(history=True)) == 1


@pytest.mark.parametrize(
    ("question", "answer", "facts"),
    [
        ("Hello! What's your name?", "Tariq", [("name", "Tariq")]),
        ("What is your name?", "no thanks", []),
        ("What is your name?", "Bonjour", []),
        ("I live in a computer. I am Robo.", "Leeds", []),
    ],
)
def test_a_bare_answer_completes_the_assistants_question(user, question, answer, facts):
    assert [(fact.attribute, fact.value) for fact in tell(user, f"hello | {answer}", reply=question)] == facts


@pytest.mark.parametrize("trouble", ["my car alarm died last night", "my exhaust fell off", "I lost my car keys"])
def test_trouble_with_a_part_does_not_end_the_whole(user, trouble):
    assert tell(user, f"I drive a Seat | {trouble}")[0].text == "I drive a Seat"


def test_a_sentence_added_by_hand_keeps_its_words(user):
    fact = user.remember("my sister lives in Rome")
    assert (fact.text, fact.subject, fact.attribute) == ("my sister lives in Rome", "sister", "home")
    assert user.remember("¿¿??").text == "¿¿??"
