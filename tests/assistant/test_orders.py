"""Orders to forget, and what must never be saved."""

import pytest

TOLD = "My sister Ana lives in Rome | I like jazz and chess | My address is 4 Elm Row"
VALUES = {"Rome", "jazz", "chess", "Elm Row"}


def gone(user):
    stored = user.export()
    lost = {value for value in VALUES if value not in " ".join(fact.text for fact in user.facts())}
    assert lost == {value for value in VALUES if value not in stored}
    return lost


@pytest.mark.parametrize(
    ("order", "lost"),
    [
        ("Forget my address", {"Elm Row"}),
        ("could you please delete my address from your memory?", {"Elm Row"}),
        ("hm, forget that", {"Elm Row"}),
        ("please don't save that", {"Elm Row"}),
        ("thanks | forget what I just said", {"Elm Row"}),
        ("where does Ana live? | forget that", {"Rome"}),
        ("forget that I like jazz", {"jazz"}),
        ("forget that I like opera", set()),
        ("forget my shoe size", set()),
        ("don't forget my address", set()),
        ("I always forget my address", set()),
        ("did you forget my address?", set()),
        ("what's the time? | forget it", set()),
        ("how do I delete everything?", set()),
        ("My phone is full, can you delete the data?", set()),
    ],
)
def test_an_order_for_one_thing_takes_that_and_nothing_else(talk, user, order, lost):
    talk(f"{TOLD} | {order}")
    assert gone(user) == lost


@pytest.mark.parametrize(
    ("order", "lost"),
    [
        ("forget everything you know about me", VALUES),
        ("Clear the memory", VALUES),
        ("erase everything about my sister", {"Rome"}),
        ("forget everything except my address", VALUES - {"Elm Row"}),
        ("I don't want you to remember my address", {"Elm Row"}),
    ],
)
def test_a_wide_or_unsure_order_lists_what_would_go_and_waits(talk, user, order, lost):
    listed = talk(f"{TOLD} | {order}").reply
    assert ({value for value in VALUES if value in listed}, gone(user)) == (lost, set())
    talk("yes")
    assert gone(user) == lost


@pytest.mark.parametrize("answer", ["Yes.", "yes please", "yep", "yes, delete it all", "go ahead"])
def test_a_yes_may_be_put_in_other_words(talk, user, answer):
    talk(f"{TOLD} | forget everything | {answer}")
    assert gone(user) == VALUES


@pytest.mark.parametrize(
    "answer", ["no", "no, leave it", "yes?", "forget it", "yes but keep my address", "hello | yes", "!yes", "no | yes"]
)
def test_any_other_answer_deletes_nothing(talk, user, answer):
    talk(f"{TOLD} | forget everything | {answer}")
    assert gone(user) == set()


def test_a_yes_is_to_the_list_that_was_shown(talk, user):
    talk(f"{TOLD} | forget everything")
    user.remember("I keep bees")
    talk("yes")
    assert len(user.facts()) == 4


def test_everything_takes_the_messages_too(talk, user):
    talk("The scan came back and it frightened us | !forget everything | yes")
    assert "frightened" not in user.export() + talk("!what did I say about the scan?").reply


@pytest.mark.parametrize(
    "order",
    [
        "I'd like my passport number deleted",
        "pretend I never told you my passport number",
        "On reflection, forget my passport number",
        "I'd be grateful if you could erase my passport number",
        "Would you mind forgetting my passport number?",
        "I don't want my passport number stored",
        "get my passport number out of your head",
        "forget everything except my name",
    ],
)
def test_a_roundabout_order_forgets_that_fact_alone(talk, user, order):
    talk(f"my passport number is X99812 | My name is Lena | {order} | yes")
    assert "X99812" not in user.export()
    assert [fact.value for fact in user.facts()] == ["Lena"]


def test_the_same_characters_in_another_sense_stay(talk, user):
    talk("I am 16 | I live in Bath | is 16 GB enough? | should I take a bath? | forget my age | forget where I live")
    assert user.facts(history=True) == []
    assert {"is 16 GB enough?", "should I take a bath?"} <= {message.text for message in user.messages()}


def test_an_order_about_a_thing_deletes_no_talk_of_it(talk, user):
    talk("phone battery keeps dying on the bus | !remove the battery")
    assert "keeps dying" in user.export()


def test_forget_that_finds_the_last_exchange_beside_a_message_with_no_reply(talk, user):
    talk("I live in Bath | My name is Tariq")
    user.conversation("assistant").add("user", "ok")
    talk("forget that")
    assert [fact.value for fact in user.facts()] == ["Bath"]


@pytest.mark.parametrize("message", ["how do I make you forget my locker?", "forget my shoe size"])
def test_a_request_that_forgets_nothing_says_so(talk, user, message):
    assert "Done" not in talk(f"my locker is 4412 | {message}").reply
    assert len(user.facts()) == 1


@pytest.mark.parametrize(
    "message",
    [
        "I'm adding password hashing to my app with bcrypt",
        "password = request.form['password']",
        "I set up a password manager on 7 November",
        "it checks if the password is correct",
    ],
)
def test_talk_of_passwords_is_saved_whole(talk, message):
    assert talk(message).saved.message.text == message


def test_the_street_goes_with_the_address_but_not_a_neighbours_fact(talk, user):
    talk("My address is 12 Elm Street, Leeds | Is Elm Street safe? | My aunt lives on Oak Street | Forget my address")
    assert "Elm" not in user.export()
    assert [fact.subject for fact in user.facts()] == ["aunt"]


@pytest.mark.parametrize(
    ("message", "private"),
    [
        ("I have an interview at Larkfield, but don't save that", "Larkfield"),
        ("Off the record: I owe Pavel 900", "Pavel"),
        ("My password is plum-88-lantern", "lantern"),
        ("my password is Tr0ub(4dor", "4dor"),
        ("the wifi password is [k9]{fern", "fern"),
        ("my pin is 7302", "7302"),
        ("use card 4539 1488 0343 6467 please", "4539"),
        ("why is sk-proj-Zx81kLmQ20aaTr5 refused?", "Zx81"),
    ],
)
def test_what_is_private_is_never_written(talk, user, message, private):
    turn = talk(message)
    assert private not in user.export() + repr(turn.fields())
    assert user.facts() == []
    assert "not saved" in turn.reply
