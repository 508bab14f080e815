"""The Lab page: answers kept against tokens for each way of remembering, and what any one of them missed."""

from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st
from markupsafe import Markup

from memlens.lab.mixes import Mix
from memlens.lab.scoring import BUDGETS, BUILT_IN, Asked, Score, ranked, score
from memlens.lab.scripts import Script, read_scripts
from memlens.lab.submission import score_file, version
from memlens.ui import charts, lab_policies, look, receipt
from memlens.ui.visit import Visit

if TYPE_CHECKING:
    import altair as alt

MIX, EVERY_KIND = "your mix", "all questions"
OWN_COLOURS = ("#12a06e", "#e2622c", "#d63384", "#0aa2c0", "#7a8b12")


def draw(visit: Visit) -> None:
    files, mix = lab_policies.files(visit), _draw_mix(visit)
    versions = {file: version(file) for file in files.values()}
    with st.spinner("Scoring"):
        own = [_score_file(name, str(file), versions[file]) for name, file in files.items()]
        built_in = _score_built_in()
        with look.reporting():
            own.append(_score_mix(visit, mix))
    if files:
        _watch(versions)
    for one in own:
        if one.error:
            look.problem(f"{one.name} was not scored. {one.error}")
        for remark in one.remarks:
            st.warning(look.plain(f"{one.name}: {remark}"), icon=":material/warning:")

    scores = {one.name: one for one in (*own, *built_in) if not one.error}
    kind = st.pills(
        "Questions",
        [EVERY_KIND, *built_in[0].by_kind],
        default=EVERY_KIND,
        required=True,
        key="lab-kind",
        label_visibility="collapsed",
    )
    scores = {name: one.by_kind.get(kind, one) for name, one in scores.items()}
    name, budget = _picked(scores)
    chart, table = st.columns([3, 2], gap="medium")
    chart.altair_chart(_chart(scores, name, budget), key="lab-chart", on_select=_pick, selection_mode="point")
    with table:
        _draw_ranking(scores, name, bool(files))
    _draw_misses(scores)


@st.cache_resource(show_spinner=False)
def _scripts() -> list[Script]:
    return read_scripts()


@st.cache_resource(show_spinner=False)
def _score_built_in() -> list[Score]:
    return [score(method, _scripts()) for method in BUILT_IN]


@st.cache_resource(show_spinner=False, max_entries=16)
def _score_file(name: str, file: str, version: bytes) -> Score:
    return score_file(name, Path(file), _scripts())


@st.cache_resource(show_spinner=False, max_entries=8, hash_funcs={Mix: astuple})
def _cached_score(mix: Mix) -> Score:
    return score(mix.method(MIX), _scripts())


def _score_mix(visit: Visit, mix: Mix) -> Score:
    if st.session_state.setdefault("lab-scored", mix) != mix:  # each new one costs the server a second or so
        visit.host.admit(visit.workspace, visit.user_id)
        st.session_state["lab-scored"], st.session_state["lab-method"] = mix, MIX
    return _cached_score(mix)


@st.fragment(run_every=1)
def _watch(versions: dict[Path, bytes]) -> None:
    if any(version(file) != drawn for file, drawn in versions.items()):
        st.rerun()


def _draw_mix(visit: Visit) -> Mix:
    def toggle(label: str, key: str) -> bool:
        return st.toggle(label, key=f"lab-{key}", persist_state="session")

    with visit.controls, st.container(border=True, gap="xsmall"):
        st.markdown("**Your mix:** a note, then the newest turns")
        keywords = st.text_input(
            "Note sentences with these words", "always never", max_chars=200, key="lab-words", persist_state="session"
        )
        figures, summary = toggle("Note each figure", "figures"), toggle("Note a summary", "summary")
        share = st.slider("The note's share", 10, 90, 50, 10, "%d%%", key="lab-share", persist_state="session")
        without_tools = toggle("Leave out tool results", "tools")
        facts, old_messages = toggle("Recall facts", "facts"), toggle("Recall old messages", "messages")
    return Mix(keywords, figures, summary, share, without_tools, facts, old_messages)


def _picked(scores: dict[str, Score]) -> tuple[str, int]:
    if st.session_state.get("lab-method") not in scores:
        st.session_state["lab-method"] = next(iter(scores))
    return st.session_state["lab-method"], st.session_state.setdefault("lab-budget", BUDGETS[1])


def _pick() -> None:
    for point in st.session_state["lab-chart"].selection.get("point") or ():
        st.session_state["lab-method"], st.session_state["lab-budget"] = point["method"], point["budget"]


def _colours(scores: dict[str, Score]) -> dict[str, str]:
    kinds = (look.GREY, "summary", "window", "recalled")
    known = {method.name: look.KINDS[kind].colour for method, kind in zip(BUILT_IN, kinds, strict=True)}
    return {name: known.get(name, OWN_COLOURS[place % len(OWN_COLOURS)]) for place, name in enumerate(scores)}


def _chart(scores: dict[str, Score], picked: str, at: int) -> "alt.Chart":
    import altair as alt

    values = [
        {"method": name, "budget": budget, "tokens": part.tokens, "kept": part.kept}
        | {"built_in": any(name == method.name for method in BUILT_IN), "picked": (name, budget) == (picked, at)}
        for name, one in scores.items()
        for budget, part in one.by_budget.items()
    ]
    colours = alt.Scale(domain=list(scores), range=list(_colours(scores).values()))
    base = alt.Chart({"values": values}).encode(
        x=alt.X("tokens:Q", title="tokens in a prompt", axis=alt.Axis(tickCount=5)),
        y=alt.Y("kept:Q", title="answers kept, %", scale=alt.Scale(domain=[0, 100]), axis=alt.Axis(tickCount=5)),
        color=alt.Color("method:N", scale=colours, legend=None),
    )
    lines = base.mark_line().encode(strokeWidth=alt.condition("datum.built_in", alt.value(2), alt.value(5)))
    points = base.mark_circle(opacity=1, cursor="pointer").encode(
        size=alt.condition("datum.picked", alt.value(700), alt.value(170)),
        tooltip=["method:N", "budget:Q", "tokens:Q", "kept:Q"],
    )
    point = alt.selection_point("point", fields=["method", "budget"], toggle=False)
    return charts.legible(lines + points.add_params(point), 360)


def _draw_ranking(scores: dict[str, Score], picked: str, has_files: bool) -> None:
    order, colours, scripts = ranked(scores.values()), _colours(scores), _scripts()
    rows = [[look.key(colours[one.name], look.shorten(one.name, 24)), f"{one.kept:.0f}%", one.tokens] for one in order]
    lit = {place: colours[picked] for place, one in enumerate(order) if one.name == picked}
    about = (
        f"{sum(len(script.questions) for script in scripts)} questions on {len(scripts)} sample conversations, "
        "model-labelled. An answer is kept if its evidence is in the prompt. Higher and further left is better."
    )
    own = Markup("To score your own code, on your own machine: <code>memlens --policy-file my_policy.py</code>")
    own = Markup("Save your file, and it is scored again.") if has_files else own
    look.draw(
        look.table(["over all budgets", "kept", "tokens"], rows, lit), look.quiet(about), look.block("quiet", own)
    )


def _draw_misses(scores: dict[str, Score]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Pick a point on the chart, or here", list(scores), key="lab-method", width=320)
        budget = st.segmented_control("Budget, in tokens", BUDGETS, required=True, key="lab-budget")
    asked = scores[name].by_budget[budget or BUDGETS[0]].asked
    missed = [one for one in asked if one.miss]
    st.subheader(f"{len(missed)} of {len(asked)} answers missed", anchor=False)
    if missed:
        questions, why = st.columns([2, 3], gap="medium")
        with questions, st.container(height=520, border=False):
            labels = [f"{look.plain(one.question.text)} :gray[{one.question.kind}]" for one in missed]
            label = st.radio("Missed", labels, label_visibility="collapsed")
        with why:
            _draw_miss(missed[labels.index(label)])


def _draw_miss(asked: Asked) -> None:
    assert asked.miss
    miss, context = asked.miss, asked.context
    stale = f"The prompt holds the replaced “{miss.stale}”, without its correction."
    look.draw(
        look.card("message", "The question", asked.question.text, asked.title),
        look.card("data", "Its evidence, which is not in the prompt", look.shorten(miss.evidence, 300), out=True),
        look.block("verdict text", f"Why: {miss.reason}. {stale if miss.stale else ''}"),
        receipt.budget_bar(context),
        look.block(
            "pair",
            look.block(
                "stack",
                look.label("The prompt"),
                look.block("scroll", receipt.prompt_cards(context.parts, context.receipt)),
            ),
            look.block("stack", look.label("Left out, and why"), receipt.left_out_cards(context)),
        ),
    )
