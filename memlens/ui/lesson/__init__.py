"""The Lesson page: one step at a time, with its idea, its button, what the run showed and a question."""

import streamlit as st
from markupsafe import Markup

from memlens.lesson.experiments import Lab
from memlens.lesson.results import Result
from memlens.lesson.steps import BEYOND, STEPS, LessonStep
from memlens.ui import look
from memlens.ui.lesson.exhibits import exhibit
from memlens.ui.visit import Visit

PLACES = [*(str(number) for number in range(1, len(STEPS) + 1)), "Beyond"]
# Streamlit keeps the scroll position, which would open a step at its foot. A script runs again when its text changes.
TO_THE_TOP = """<script>/* {} */ document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0)</script>"""


def draw(visit: Visit) -> None:
    with st.container(key="steps", horizontal=True, horizontal_alignment="right"):
        place = st.segmented_control(
            "Step", PLACES, default="1", required=True, key="step", bind="query-params", label_visibility="collapsed"
        )
    position = PLACES.index(place)
    with st.container(key=f"lesson-{place}", gap="xsmall"):
        if position < len(STEPS):
            _draw_step(visit, position + 1, STEPS[position])
        else:
            _draw_beyond()
    with st.container(horizontal=True):
        if position > 0:
            st.button("Back", icon=":material/arrow_back:", on_click=_go, args=(position - 1,))
        if position < len(STEPS):
            st.button("Next", icon=":material/arrow_forward:", on_click=_go, args=(position + 1,))
    st.html(TO_THE_TOP.format(position), unsafe_allow_javascript=True)


def _go(position: int) -> None:
    st.session_state.step = PLACES[position]


def _results() -> dict[int, Result]:
    """This visit's latest run of each step."""
    results: dict[int, Result] = st.session_state.setdefault("lesson", {})
    return results


def _reset(number: int) -> None:
    _results().pop(number, None)
    st.session_state[f"choice-{number}"] = None


def _draw_step(visit: Visit, number: int, step: LessonStep) -> None:
    results = _results()
    st.header(f"{number}\\. {step.title}", anchor=False)
    idea, buttons = st.columns([5, 2], vertical_alignment="center")
    idea.html(look.block("large", step.idea))
    with buttons, st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        clicked = st.button(f"Run step {number}", type="primary", icon=":material/play_arrow:")
        st.button("Reset", on_click=_reset, args=(number,))
    with st.container(gap="xsmall"):
        if clicked:
            results.pop(number, None)  # a run that fails must not leave the last one's result standing
            with look.reporting(), st.spinner("Running it for real"):
                results[number] = _run(visit, step)
        _draw_outcome(step, results.get(number))
    _draw_question(number, step)
    _draw_code(step)


def _draw_outcome(step: LessonStep, result: Result | None) -> None:
    if result:
        caveat = "" if result.holds else " So this run does not show the whole idea."
        look.draw(look.block("verdict text", result.verdict, caveat), exhibit(result))
    else:
        plan = Markup("<ol>{}</ol>").format(look.join(Markup("<li>{}</li>").format(line) for line in step.plan))
        scratch = look.quiet("It runs the real product on a scratch user. Your own memory is not touched.")
        look.draw(look.block("plan", look.label("What the button does. Predict the outcome first."), plan, scratch))


def _run(visit: Visit, step: LessonStep) -> Result:
    host = visit.host
    host.admit(visit.workspace, visit.user_id)
    return step.experiment.run(Lab(host.store.embedder, host.sample_shop, lambda: host.research("sample", False)))


def _draw_question(number: int, step: LessonStep) -> None:
    choices = {choice.text: choice for choice in step.choices}
    with st.container(border=True, key="question", gap="xsmall"):
        picked = st.radio(
            f"**Check yourself.** {step.question}",
            list(choices),
            index=None,
            horizontal=True,
            key=f"choice-{number}",
            persist_state="session",
        )
        if picked and choices[picked].right:
            st.success(f"**Right.** {choices[picked].feedback}", icon=":material/check_circle:")
        elif picked:
            st.warning(f"**Not quite.** {choices[picked].feedback}", icon=":material/replay:")


def _draw_code(step: LessonStep) -> None:
    with st.expander("The code that this step runs, ready to copy", icon=":material/code:"):
        for place, listing in enumerate(step.experiment.listings):
            if place:
                st.markdown("And then, in a new process:")
            st.code(listing, "python", wrap_lines=True)


def _draw_beyond() -> None:
    st.header("The same ideas, at scale", anchor=False)
    look.draw(
        look.block("large", "Production tools answer the same question: what goes back into the next prompt?"),
        look.block("pair even", *(look.card(kind, title, text) for kind, title, text in BEYOND)),
    )
    st.markdown(
        "**Your turn.** `memlens new homework` writes a small agent, four exercises and a policy for you to improve. "
        "The **Lab** page shows what a memory keeps, against what it costs."
    )
