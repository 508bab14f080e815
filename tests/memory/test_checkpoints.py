"""Saving a moment, resuming it, and forks."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from memory import InputError, Options
from tests.support.stores import dump, texts

RESUME = """
import json, sys
from tests.support.stores import open_store
chat = open_store(sys.argv[1]).user("sam").resume("spring")
print(json.dumps(chat.context("Where is my home, and the harbour?").messages))
"""


def values(context):
    return sorted(fact.value for fact in context.facts if fact.current)


def every(fact):
    return True


def test_resuming_in_a_new_process_gives_the_same_next_prompt(location, sam, chat):
    sam.conversation("shop").append("Something for the harbour", "A raincoat")
    chat.configure(budget=150, exchanges=2)
    for text in ("My home is Leeds", "My hobby is chess", "two", "three"):
        chat.append(text, "Noted")
    chat.checkpoint("spring")
    prompt = chat.context("Where is my home, and the harbour?").messages
    assert [part["role"] for part in prompt] == ["system", "user", "assistant", "user", "assistant"]

    chat.configure(budget=4000, policy="drop")
    chat.append("My home is Porto", "Noted")
    sam.conversation("shop").append("The harbour is my home now", "Lovely harbour")
    root = Path(__file__).parents[2]
    assert json.loads(subprocess.check_output([sys.executable, "-c", RESUME, location], cwd=root)) == prompt


def test_a_checkpoint_copies_nothing_and_resuming_the_present_makes_no_fork(location, sam, chat):
    chat.append("My home is Leeds", "Noted")
    before = dump(location)
    point = chat.checkpoint("now")
    assert all(dump(location)[table] == before[table] for table in ("messages", "facts"))
    assert (sam.checkpoints(), sam.resume("NOW").id) == ([point], chat.id)
    with pytest.raises(InputError, match="already a checkpoint"):
        chat.checkpoint("Now")


def test_going_on_forks_and_leaves_the_later_messages_intact(sam, chat):
    first = chat.append("one", "1")
    chat.checkpoint("a")
    chat.append("two", "2")
    sam.resume("a")
    fork = sam.resume("a")
    fork.append("three", "3")
    fork.checkpoint("b")
    fork.append("four", "4")
    twig = sam.resume("b")
    twig.append("five", "5")
    assert [texts(each.window())[1::2] for each in (chat, fork, twig)] == [list("12"), list("134"), list("135")]
    assert [(info.id, info.parent_id) for info in sam.conversations()] == [
        (twig.id, fork.id),
        (fork.id, chat.id),
        (chat.id, None),
    ]
    assert sam.conversations()[1].forked_at == first.reply.id


def test_two_forks_of_one_checkpoint_go_their_own_ways(sam, chat):
    chat.append("one", "1")
    chat.checkpoint("a")
    chat.append("two", "2")
    left, right = sam.resume("a"), sam.resume("a")
    sam.new_conversation("assistant")
    left.append("left", "L")
    right.append("right", "R")
    assert [texts(each.window())[1::2] for each in (left, right)] == [["1", "L"], ["1", "R"]]


def test_a_fork_sees_the_facts_as_they_stood_and_learns_from_there(sam, chat):
    chat.append("My home is Leeds", "Noted")
    chat.checkpoint("a")
    chat.append("My home is Porto. My hobby is chess", "Noted")
    fork = sam.resume("a")
    assert values(fork.context("x", pin=every)) == ["Leeds"]
    assert values(chat.context("x", pin=every)) == ["Porto", "chess"]
    fork.append("My home is Rome. My hobby is chess", "Noted")
    assert values(fork.context("x", pin=every)) == values(chat.context("x", pin=every)) == ["Rome", "chess"]


def test_the_difference_between_two_branches(sam, chat):
    chat.append("My home is Leeds", "1")
    chat.checkpoint("start")
    chat.append("My home is Porto", "2")
    chat.checkpoint("porto")
    fork = sam.resume("start")
    fork.configure(exchanges=1)
    fork.append("My hobby is chess", "3")
    fork.checkpoint("chess")
    difference = sam.difference("porto", "chess")
    assert texts(difference.messages_removed) == ["My home is Porto", "2"]
    assert texts(difference.messages_added) == ["My hobby is chess", "3"]
    assert texts(difference.facts_removed) == ["My home is Porto"]
    assert texts(difference.facts_added) == ["My home is Leeds", "My hobby is chess"]
    assert (difference.summaries, difference.options) == (("", "My home is Leeds"), (Options(), Options(exchanges=1)))
