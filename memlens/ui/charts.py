"""The Altair charts. Altair is slow to import, so each function does that when it is first called."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from memlens.ui.look import GREY, KINDS, shorten

if TYPE_CHECKING:
    import altair as alt
    import pandas as pd


def legible(chart: Any, height: int) -> "alt.Chart":
    """Type that reads from the back of a room."""
    sized: alt.Chart = (
        chart.properties(height=height)
        .configure_axis(labelFontSize=14, titleFontSize=14, labelLimit=320)
        .configure_legend(labelFontSize=14, orient="top", title=None, labelLimit=320, symbolStrokeWidth=3)
    )
    return sized


def _scale(kinds: Mapping[str, str]) -> "alt.Scale":
    import altair as alt

    return alt.Scale(domain=list(kinds), range=[KINDS[kind].colour for kind in kinds.values()])


def returned_and_saved(turns: Sequence[tuple[str, int, int]]) -> "alt.Chart":
    """For each (message, tokens that the tools returned, tokens saved), a pair of bars."""
    import altair as alt

    kinds = {"returned by tools, not saved": "data", "saved": "window"}
    values = [
        {"turn": f"{number}. {shorten(message, 40)}", "what": what, "tokens": tokens, "text": f"{tokens:,} {word}"}
        for number, (message, *counts) in enumerate(turns, 1)
        for what, word, tokens in zip(kinds, ("returned", "saved"), counts, strict=True)
    ]
    most = max(max(counts) for _, *counts in turns)
    base = alt.Chart({"values": values}).encode(
        x=alt.X("tokens:Q", scale=alt.Scale(domainMax=1.2 * most), axis=alt.Axis(tickCount=5)),
        y=alt.Y("turn:N", title=None),
        yOffset="what:N",
        color=alt.Color("what:N", scale=_scale(kinds)),
    )
    labels = base.mark_text(align="left", dx=5, fontSize=14, fontWeight="bold").encode(text="text:N")
    return legible(base.mark_bar() + labels, 110 + 60 * len(turns))


def price_and_rating(products: "pd.DataFrame", x: str, y: str) -> "alt.Chart":
    """`products` has the columns name, x, y and role; `x` and `y` are the axes' titles."""
    import altair as alt

    kinds = {"pick": "message", "match": "window", "other": GREY}
    roles = list(kinds)
    points = (
        alt.Chart(products)
        .mark_point(filled=True, opacity=0.85)
        .encode(
            x=alt.X("x:Q", title=x),
            y=alt.Y("y:Q", title=y, scale=alt.Scale(zero=False, padding=15)),
            color=alt.Color("role:N", scale=_scale(kinds)),
            shape=alt.Shape("role:N", scale=alt.Scale(domain=roles, range=["diamond", "square", "circle"])),
            size=alt.Size("role:N", scale=alt.Scale(domain=roles, range=[380, 170, 45])),
            tooltip=[alt.Tooltip("name:N"), alt.Tooltip("x:Q", title=x), alt.Tooltip("y:Q", title=y)],
        )
    )
    return legible(points, 360)


def growth(points: Sequence[tuple[int, str, int]], budget: int) -> "alt.Chart":
    """A line for each policy through its (turn, policy, tokens), and the budget as a level."""
    import altair as alt

    kinds = {"keep everything": "data", "drop": "window", "summarize": "summary"}
    values = [{"turn": turn, "policy": policy, "tokens": tokens} for turn, policy, tokens in points]
    lines = (
        alt.Chart({"values": values})
        .mark_line(strokeWidth=3)
        .encode(
            x=alt.X("turn:Q", title="turns so far", axis=alt.Axis(tickMinStep=1, format="d")),
            y=alt.Y("tokens:Q", title="tokens put back into the prompt"),
            color=alt.Color("policy:N", scale=_scale(kinds), legend=alt.Legend(symbolType="stroke", symbolSize=900)),
            strokeDash=alt.StrokeDash("policy:N", scale=alt.Scale(domain=list(kinds), range=[[1, 0], [9, 5], [2, 4]])),
            tooltip=["turn:Q", "policy:N", "tokens:Q"],
        )
    )
    if budget > 2 * max(tokens for _, _, tokens in points):  # so far above that it would flatten the lines
        return legible(lines, 260)
    level = alt.Chart({"values": [{"tokens": budget}]}).encode(y="tokens:Q")
    name = level.mark_text(text="budget", align="left", x=4, dy=-9, fontSize=14, color=KINDS[GREY].colour)
    return legible(lines + level.mark_rule(color=KINDS[GREY].colour) + name, 260)
