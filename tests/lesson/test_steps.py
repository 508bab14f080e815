import re
from dataclasses import replace

import pytest

from memlens.lesson import experiments
from memlens.lesson.results import Dropped
from memlens.lesson.steps import STEPS
from memlens.ui.lesson.exhibits import exhibit
from memory import MiniLM, Reason
from tests.support.stores import dump


@pytest.mark.parametrize("step", STEPS, ids=range(1, len(STEPS) + 1))
def test_a_step_bears_out_its_idea_and_leaves_no_trace(step, lab, host, scratch_folder):
    before = dump(host.settings.db)
    result = step.experiment.run(lab)
    assert result.holds, result.verdict
    drawn = exhibit(result)
    assert drawn.count("Look here") == 1
    assert "Ravi" not in drawn
    assert dump(host.settings.db) == before
    assert list(scratch_folder.iterdir()) == []


@pytest.mark.parametrize("step", STEPS, ids=range(1, len(STEPS) + 1))
def test_a_steps_code_runs_as_copied_and_says_what_its_plan_says(step, capsys):
    for listing in step.experiment.listings * 2:
        assert "memlens" not in listing
        program = {}
        exec(listing, program)
        program["store"].close()
        assert capsys.readouterr().out
    for quoted in re.findall("“(.+?)”", " ".join(step.plan)):
        assert f'"{quoted}"' in "".join(step.experiment.listings)


def test_the_copied_code_packs_the_prompt_that_the_page_shows(lab, capsys):
    exec(experiments.WINDOW.listings[0], {})
    assert "in the window  My name is Sam" in capsys.readouterr().out
    assert experiments.WINDOW.run(lab).asked.context.window[0].text == "My name is Sam"


def test_each_question_has_one_right_choice():
    assert [sum(choice.right for choice in step.choices) for step in STEPS] == [1] * len(STEPS)


def test_the_first_two_steps_differ_only_in_the_window(lab):
    without, with_window = experiments.NO_MEMORY.run(lab), experiments.WINDOW.run(lab)
    assert without.rows == with_window.rows == 2
    assert [part.kind for part in without.asked.prompt] == ["instructions", "message"]
    assert [part.kind for part in with_window.asked.prompt] == ["instructions", "window", "window", "message"]


def test_a_rerun_starts_from_nothing(lab):
    assert experiments.BUDGET.run(lab).verdict == experiments.BUDGET.run(lab).verdict


def test_the_summary_answers_what_the_same_budget_dropped(lab):
    dropped, summarized = experiments.BUDGET.run(lab), experiments.SUMMARY.run(lab)
    assert dropped.asked.context.budget == summarized.asked.context.budget
    assert dropped.left_out(Reason.OVER_BUDGET)[0] >= 2
    assert [part.kind for part in summarized.asked.prompt if "Biscuit" in part.content] == ["summary"]
    assert summarized.summary_tokens < summarized.left_out(Reason.FOLDED, Reason.NOT_KEPT)[1] / 2


def test_a_verdict_follows_the_run_even_against_the_lesson(lab):
    result = Dropped(**vars(experiments.WINDOW.run(lab)))
    assert not result.holds
    assert "0 of 2" in result.verdict
    assert "“Sam” is in the prompt" in result.verdict


@pytest.mark.parametrize("missing", [True, False], ids=["missing", "switched off"])
def test_without_minilm_the_facts_step_says_so(missing, lab, tmp_path):
    embedder = MiniLM(tmp_path) if missing else None
    result = experiments.FACTS.run(replace(lab, embedder=embedder))
    assert "Sam" in result.greeted.reply
    assert not result.holds
    assert "meaning could not be tried without MiniLM" in result.verdict


def test_the_new_process_does_not_see_what_followed_the_checkpoint(lab):
    result = experiments.CHECKPOINT.run(lab)
    assert "Leeds" in result.there.reply
    assert not any("Porto" in part.content for part in result.there.prompt)
    assert f"Process {result.here.process}" in result.verdict
    assert f"process {result.there.process}" in result.verdict


def test_each_shopper_gets_their_own_kind_of_product(lab):
    result = experiments.SHOPPERS.run(lab)
    answers = [turn.answer for turn in (*(shopper.follow_up for shopper in result.shoppers), result.alone)]
    jim, bond, stranger = (set(answer.catalog.table["category"].iloc[answer.rows]) for answer in answers)
    assert (jim, bond) == ({"Tablet"}, {"Laptop"})
    assert stranger >= jim | bond


def test_the_second_search_finds_what_the_first_threw_away(lab):
    result = experiments.TOOLS.run(lab)
    assert result.detail not in result.first.reply
    assert result.detail in result.second.reply
    assert result.second.context.tokens < result.first.answer.tool_tokens
