"""Honest mistakes in a call get a sentence, and cost nothing that was saved."""

import json

import pytest

from memory import Claim, Forgetting, InputError, StorageError, Store


@pytest.fixture
def kim(tmp_path):
    with Store(tmp_path / "memory.db", embedder=None) as store:
        yield store.user("kim")


@pytest.mark.parametrize(
    "what",
    [
        Forgetting(everything="no"),
        Forgetting(phrases="Ilford"),
        Forgetting(fact_ids=1),
        Forgetting(fact_ids=("1",)),
        True,
        "Leeds",
    ],
)
def test_a_misshapen_request_to_forget_changes_nothing(kim, what):
    chat = kim.conversation("assistant")
    chat.append("I live in Leeds", "Noted.")
    before = kim.export()
    with pytest.raises(InputError):
        kim.forget(what)
    with pytest.raises(InputError):
        chat.append("Forget it", "Done.", forget=what)
    assert kim.export() == before


@pytest.mark.parametrize("part", ["extractor", "summarizer", "count_tokens"])
def test_a_part_that_is_no_function_is_refused_at_once(part):
    with pytest.raises(InputError, match="must be a function"):
        Store(":memory:", embedder=None, **{part: None})


def test_a_tokenizer_is_not_taken_for_a_counter():
    with pytest.raises(InputError, match="must return a number"):
        Store(":memory:", embedder=None, count_tokens=str.split)


def test_a_word_is_not_taken_for_a_yes_nor_a_number_for_a_label(kim):
    chat = kim.conversation("assistant")
    chat.append("I live in Leeds", "Noted.")
    with pytest.raises(InputError, match="True or False"):
        chat.erase(facts="no")
    with pytest.raises(InputError, match="must be text"):
        chat.append("I am 16", "Noted.", claims=[Claim("I am 16", value=16)])
    assert kim.count_messages() == 2


def test_a_pin_that_is_no_function_is_refused(kim):
    with pytest.raises(InputError, match="must be a function"):
        kim.conversation("assistant").context("Hello", pin=["name"])


def test_a_location_from_an_unset_variable_is_refused():
    with pytest.raises(StorageError, match="location"):
        Store(None, embedder=None)


def test_importing_a_history_again_does_not_bring_back_what_was_forgotten(kim):
    said = [("user", "I live in Leeds"), ("assistant", "Leeds it is."), ("user", "Thanks")]
    history = json.dumps([{"role": role, "content": text} for role, text in said])
    kim.import_(history)
    kim.forget(Forgetting(phrases=("Leeds",)))
    assert kim.import_(history).messages == 0
    assert kim.count_messages(search="Leeds") == 0
