"""The starter and its checks. `solutions/` holds the teacher's answers, which no wheel or page does."""

import csv
import io
import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from memlens.lab.exercises import EXERCISES
from memlens.lesson.exercise import check
from memory import Message, estimate_tokens
from tests.support.openai_server import OpenAIServer

SOLUTIONS = Path(__file__).parent / "solutions"
ALL_AT_ONCE = "message, fork in [(one, chat.user.resume(name)) for one in messages]:"
DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def starter(run, tmp_path):
    assert run("new", tmp_path / "class" / "ada")[0] == 0
    return tmp_path / "class" / "ada"


def solution(name, *mistake):
    """The names in a solution, perhaps with one (right, wrong) swap."""
    text = (SOLUTIONS / f"{name}.py").read_text("utf-8")
    if mistake:
        assert mistake[0] in text
        text = text.replace(*mistake)
    Path("answer.py").write_text(text, "utf-8")
    return runpy.run_path("answer.py")


def run_as_script(file):
    with pytest.raises(SystemExit) as stopped:
        runpy.run_path(str(file), run_name="__main__")
    return stopped.value.code


@pytest.mark.parametrize("name", EXERCISES)
def test_an_untouched_exercise_earns_nothing_and_its_solution_everything(name, starter, capsys):
    assert run_as_script(starter / "exercises" / f"{name}.py") == 1
    assert "0 of 4 checks pass" in capsys.readouterr().out
    assert list(EXERCISES[name].faults(solution(name)).values()) == [""] * 4


def test_the_class_exercise_names_the_rule_that_the_starter_loses(starter, capsys):
    assert run_as_script(starter / "my_policy.py") == 1
    said = capsys.readouterr().out
    assert 'it lost "Always give prices in euros." Pick the rules first' in said
    assert "3 of 4 checks pass" in said
    assert check(solution("my_policy")["my_policy"])
    assert "4 of 4 checks pass. Your policy works." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("right", "wrong", "hint"),
    [
        ('m.role == "user" and ', "", "which is no rule"),
        ('("Always", "Never")', '"Always"', 'it lost "Never suggest'),
        ("if cost > tokens:", "if cost > tokens and message not in rules:", "Count all that you return"),
        ("if cost > tokens:", "if cost > tokens or len(kept) > 3:", "Go on while there is room"),
        ("break", "continue", "stop at the first message that does not fit"),
        (" if m not in rules", "", "Return each message once"),
        ("sorted(kept, key=lambda message: message.id)", "kept", "sorted by message.id"),
        ("return sorted", "sorted", "must return a list"),
        ("kept = []", "kept = [messages[tokens]]", "stopped on line 7. IndexError"),
    ],
)
def test_a_likely_mistake_in_class_gets_its_own_hint(right, wrong, hint, capsys):
    assert not check(solution("my_policy", right, wrong)["my_policy"])
    assert hint in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "right", "wrong", "hint"),
    [
        ("1_window", "exchanges_of(messages)", "[[m] for m in messages]", "Keep both or neither"),
        ("1_window", "exchange + kept", "kept + exchange", "sorted by message.id"),
        ("1_window", "tokens < 0", "tokens < 20", "unused"),
        ("1_window", "def my_policy", "def window", "no function called my_policy"),
        ("2_summary", "[note, *newest]", "[*newest, note]", "its note is not first"),
        ("2_summary", "> room", "> room + 9", "Count all that you return"),
        ("2_summary", "in oldest if", "in oldest[4:] if", 'it lost "Noor"'),
        ("2_summary", "return messages", "return ['Nothing yet', *messages]", "though it kept every message"),
        ("3_facts", "single=True", "single=False", "single=True"),
        ("3_facts", "attribute=thing.lower()", "attribute='thing'", "attribute of its own"),
        ("3_facts", "(?:[.!]|$)", "", "Pass over questions"),
        ("3_facts", " - COMMON", "", "should not count"),
        ("3_facts", "thing.lower()", "thing.lowr()", "AttributeError"),
        ("4_checkpoints", "chat.user.resume(name)", "chat", "Resume the checkpoint afresh"),
        ("4_checkpoints", "chat.user.resume(name)", "chat.user.new_conversation('x')", "a new conversation is empty"),
        ("4_checkpoints", "message in messages:\n        fork = chat.user.resume(name)", ALL_AT_ONCE, "resume again"),
        ("4_checkpoints", ".resume(name).context", ".conversation('exercise').context", "Bergen came after"),
    ],
)
def test_a_likely_mistake_at_home_gets_its_own_hint(name, right, wrong, hint):
    assert hint in " ".join(EXERCISES[name].faults(solution(name, right, wrong)).values())


@pytest.mark.parametrize(
    "as_note",
    [
        lambda first, text: text,
        lambda first, text: {"role": "system", "content": text},
        lambda first, text: replace(first, text=text),
        lambda first, text: Message(0, first.conversation_id, "assistant", text, first.at),
    ],
    ids=["text", "a dictionary", "an old message reworded", "a new message"],
)
def test_the_oldest_turns_as_one_note_pass_in_any_form(as_note):
    summarizing = solution("2_summary")["my_policy"]

    def my_policy(messages, tokens):
        return [as_note(messages[0], one) if isinstance(one, str) else one for one in summarizing(messages, tokens)]

    assert not any(EXERCISES["2_summary"].faults({"my_policy": my_policy}).values())


def test_a_note_that_holds_the_rules_passes_the_class_exercise():
    def my_policy(messages, tokens):
        note = " ".join(m.text for m in messages if m.role == "user" and m.text.startswith(("Always", "Never")))
        kept = [note, *messages[-2:]]
        return kept if estimate_tokens(note) + 20 <= tokens else []

    assert check(my_policy)


def test_a_class_is_marked_whatever_one_student_handed_in(run, starter):
    done = shutil.copytree(starter, starter.parent / "bo" / "homework")
    shutil.copytree(SOLUTIONS, done / "exercises", dirs_exist_ok=True)
    (done / "exercises" / "3_facts.py").write_text("import sys\nsys.exit()", "utf-8")
    (done / "exercises" / "4_checkpoints.py").unlink()
    shutil.rmtree(starter / "exercises")
    assert run("check", starter.parent, "--csv", "marks.csv")[0] == 0
    _, ada, bo = csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines())
    assert ada == ["ada", "0", "0", "0", "0", "0", "1_window: There is no 1_window.py."]
    assert bo == ["bo", "4", "4", "0", "0", "8", "3_facts: It called exit on line 2."]


def test_the_starter_never_overwrites_work(run, starter):
    (starter / "my_policy.py").write_text("mine", "utf-8")
    status, _, err = run("new", starter)
    assert (status, (starter / "my_policy.py").read_text("utf-8")) == (1, "mine")
    assert "already there" in err


def test_no_page_for_students_gives_a_solution_away(starter):
    pages = "".join(file.read_text("utf-8") for file in [*starter.rglob("*.*"), *DOCS.glob("*.md")])
    for file in SOLUTIONS.glob("*.py"):
        assert max(file.read_text("utf-8").splitlines(), key=len).strip() not in pages


def talk_to_agent(starter, monkeypatch, capsys, *typed):
    monkeypatch.syspath_prepend(starter)
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed) + "\n"))
    runpy.run_path(str(starter / "agent.py"), run_name="__main__")
    return [said.strip() for said in capsys.readouterr().out.split("> ")[1:-1]]


def test_the_agent_needs_no_key_and_forgets_what_leaves_its_prompt(starter, monkeypatch, capsys):
    ask, chatter = "what is my dog called", ["It rained all morning and the bus was late again."] * 6
    replies = talk_to_agent(starter, monkeypatch, capsys, "My dog is Rex", ask, *chatter, ask, "/receipt")
    assert "Rex" in replies[1] and "Rex" not in replies[-2]
    assert "left out by the policy" in replies[-1]


def test_the_agent_uses_a_model_when_there_is_one(starter, monkeypatch, capsys):
    with OpenAIServer("From the model.") as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        assert talk_to_agent(starter, monkeypatch, capsys, "Hello") == ["From the model."]
