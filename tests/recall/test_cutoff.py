"""What reaches the prompt, for a user whose facts the real extractor has read."""

import pytest

from memory import Store

TOLD = [
    "I am allergic to peanuts",
    "My dog is called Biscuit",
    "My dog hates thunder",
    "I live in Leeds",
    "My name is Sam",
    "I teach chemistry",
    "My sister's favourite colour is blue",
    "My locker number is 214",
    "I'm vegetarian",
    "I work at Acme",
    "I take my coffee black",
    "I'm flying to Tokyo in June",
    "The spare key is under the green flowerpot",
    "Remember that 我喜欢绿茶",
    "Remember that मुझे चाय पसंद है",
    "Remember that ฉันชอบชาเขียว",
    "My friend Zoë loves crème brûlée",
]


@pytest.fixture(scope="module", params=["by words", "by meaning"])
def recalled(request):
    embedder = request.getfixturevalue("minilm") if request.param == "by meaning" else None
    with Store(":memory:", embedder=embedder) as store:
        sam = store.user("sam")
        for message in TOLD:
            sam.conversation("assistant").append(message, "Noted.")
        chat = sam.new_conversation("assistant")
        yield lambda question: [hit.text for hit in chat.context(question).recalled]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("which foods must I avoid?", "peanuts"),
        ("do I have any allergies?", "peanuts"),
        ("what's my pet's name?", "Biscuit"),
        ("Biscuit", "Biscuit"),
        ("hello, what is my name?", "Sam"),
        ("what city am I in?", "Leeds"),
        ("who is my employer?", "Acme"),
        ("which locker is mine?", "214"),
        ("do I have siblings?", "sister"),
        ("where am I going on holiday?", "Tokyo"),
        ("where is the spare key?", "flowerpot"),
        ("我喜欢什么茶？", "绿茶"),
        ("चाय", "पसंद"),
        ("ชาเขียว", "ฉันชอบ"),
        ("who loves creme brulee", "Zoë"),
    ],
)
def test_the_answer_comes_first(recalled, question, answer):
    assert answer in recalled(question)[0]


@pytest.mark.parametrize(
    "message",
    [
        "hello",
        "Good morning! How are you?",
        "thanks a lot, I appreciate it",
        "👍",
        "what's your name?",
        "What is the capital of Australia?",
        "What is the name of the tallest mountain?",
        "How do black holes form?",
        "how does a mortgage work?",
        "How do I reverse a list in Python?",
        "what is my passport number?",
        "what's my favourite book?",
        "what is my blood type?",
        "今天天气怎么样",
        "วันนี้อากาศเป็นอย่างไร",
    ],
)
def test_an_unrelated_message_puts_nothing_into_the_prompt(recalled, message):
    assert recalled(message) == []


def test_a_request_brings_what_bears_on_it(recalled):
    found = {text.split()[-1] for text in recalled("What should I cook tonight?")}
    assert found - {"brûlée"} == {"vegetarian", "peanuts"}


def test_a_name_finds_what_is_known_of_its_bearer(recalled):
    assert any("thunder" in text for text in recalled("tell me about Biscuit"))


def test_the_neighbours_of_an_answer_do_not_come_with_it(recalled):
    assert recalled("where is the spare key?") == ["The spare key is under the green flowerpot"]


def test_meaning_finds_what_shares_no_word(minilm):
    with Store(":memory:", embedder=minilm) as store:
        sam = store.user("sam")
        sam.remember("I have a dentist appointment on Friday")
        sam.remember("I collect old maps")
        assert sam.rank("when am I getting my teeth checked?", meaning=False).hits == ()
        ranking = sam.rank("when am I getting my teeth checked?")
    assert ranking.by_meaning
    assert [hit.text for hit in ranking.hits if hit.relevant] == ["I have a dentist appointment on Friday"]
