"""A shopping turn's working: the rewrite, the filter's chips, the table, and the detail that is a click away."""

import json
import math

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from memlens.shopping.catalog import Catalog, to_csv
from memlens.shopping.catalog.units import money, show
from memlens.shopping.records import Chip, Filter, Rows, ShopAnswer
from memlens.ui import charts, look
from memory.language import counted

ROWS = 50  # drawn in a table; the download has them all
POINTS = 1500  # of each role in the chart
SOURCES = {"conversation": ("window", "from earlier messages"), "fact": ("recalled", "from a remembered fact")}


def rewrite(answer: ShopAnswer) -> Markup:
    words = (look.mark(SOURCES[p.source][0], p.text) if p.source in SOURCES else p.text for p in answer.pieces)
    used = {piece.source for piece in answer.pieces}
    keys = (look.block("quiet", look.key(*legend)) for source, legend in SOURCES.items() if source in used)
    return look.block("row", look.label("Rewrite"), look.block("text", *words), *keys)


def chip(part: Chip) -> Markup:
    if part.change == "removed":
        return look.chip(look.GREY, part.text, "removed", out=True)
    if part.from_fact:
        return look.chip("recalled", part.text, "from memory")
    change = f"changed from {part.was}" if part.was else part.change
    return look.chip("window" if part.change == "kept" else "message", part.text, change)


def heading(catalog: Catalog, key: str) -> str:
    label = catalog.fields[key].label if key in catalog.fields else key
    return label[:1].upper() + label[1:]


def cell(catalog: Catalog, key: str, row: int) -> str:
    if key == "description":
        return Markup('<div class="ml-clip" title="{0}">{0}</div>').format(look.shorten(catalog.cell(key, row), 300))
    if key not in catalog.fields or catalog.fields[key].kind != "number":
        return look.shorten(catalog.cell(key, row), 70)
    if math.isnan(number := float(catalog.numbers(key)[row])):
        return "–"
    return money(number, catalog.currency) if key == "price" else show(number, catalog.fields[key].unit)


def table(answer: ShopAnswer) -> Markup:
    catalog, rows = answer.catalog, answer.rows[:ROWS].tolist()
    keys = [key for key in answer.columns if key != "id"]
    columns = [[cell(catalog, key, row) for row in rows] for key in keys]
    marks = [f"{place} ★ pick" if row in answer.picks else place for place, row in enumerate(rows, 1)]
    lit = {position: "message" for position, row in enumerate(rows) if row in answer.picks}
    head = ["", *(heading(catalog, key) for key in keys)]
    return look.table(head, zip(marks, *columns, strict=True), lit, short=True)


def comparison(answer: ShopAnswer) -> Markup:
    """The products that were asked about, side by side."""
    catalog = answer.catalog
    facts = [(key, [cell(catalog, key, row) for row in answer.asked]) for key in catalog.fields]
    rows = [[heading(catalog, key), *values] for key, values in facts if set(values) - {"", "–"}]
    return look.table(["", *(look.shorten(catalog.cell("name", row), 40) for row in answer.asked)], rows)


def tally(answer: ShopAnswer) -> str:
    total = len(answer.catalog)
    shown = f" (the first {ROWS} are shown)" if len(answer.rows) > ROWS else ""
    if answer.fallback:
        return f"none of {counted(total, 'product')} passes{shown}"
    return f"{answer.matches:,} of {counted(total, 'product')} pass{'es' * (answer.matches == 1)}{shown}"


def working(answer: ShopAnswer) -> list[Markup]:
    if answer.asked:
        return [comparison(answer)]
    if not answer.filter:
        return []
    chips = [chip(part) for part in answer.chips] or [look.quiet("none")]
    filter_ = look.block("row", look.label("Filter"), *chips, look.quiet(f"→ {tally(answer)}"))
    return [rewrite(answer), filter_, table(answer)]


def as_json(filter_: Filter) -> str:
    """One condition a line."""
    data = filter_.json()
    conditions = ",".join(f"\n    {json.dumps(one, ensure_ascii=False)}" for one in data.pop("conditions"))
    rest = "".join(f',\n  "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in data.items())
    return f'{{\n  "conditions": [{conditions}\n  ]{rest}\n}}'


def draw_detail(answer: ShopAnswer) -> None:
    if not answer.filter:
        st.write("This turn had no filter.")
        _offer_download(answer)
        return
    catalog = answer.catalog
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("The filter, as data", anchor=False)
        st.code(as_json(answer.filter), "json", wrap_lines=True)
        st.subheader("What each condition leaves", anchor=False)
        counts = [(count.text, f"{count.alone:,}", f"{count.together:,}") for count in answer.counts]
        everything = ("The whole catalogue", *[f"{len(catalog):,}"] * 2)
        look.draw(look.table(["Condition", "Alone", "With those above"], [everything, *counts]))
    with right:
        axes = sorted(
            (k for k, f in catalog.fields.items() if f.kind == "number"), key=lambda k: (k != "price", k != "rating")
        )
        if len(axes) >= 2:
            _draw_chart(answer, *axes[:2])
        _offer_download(answer)


def _offer_download(answer: ShopAnswer) -> None:
    if len(rows := np.array(answer.asked) if answer.asked else answer.rows):
        table = answer.catalog.table
        st.download_button(
            "Download the table", lambda: to_csv(table.iloc[rows]), "products.csv", "text/csv", on_click="ignore"
        )


def _draw_chart(answer: ShopAnswer, x: str, y: str) -> None:
    catalog = answer.catalog
    picks = np.array(answer.picks if answer.matches else (), dtype=np.intp)
    matches = answer.rows[: answer.matches]
    roles: dict[str, Rows] = {
        "other": catalog.once(np.flatnonzero(~catalog.of_products(matches))),
        "match": np.setdiff1d(matches, picks),
        "pick": picks,
    }
    columns = catalog.table[["name", x, y]].set_axis(["name", "x", "y"], axis=1)
    points = pd.concat(columns.iloc[rows[:: len(rows) // POINTS + 1]].assign(role=role) for role, rows in roles.items())
    st.subheader(look.plain(f"{heading(catalog, x)} against {catalog.fields[y].label}"), anchor=False)
    st.altair_chart(charts.price_and_rating(points, catalog.fields[x].label, catalog.fields[y].label))
    if len(points) < len(catalog):
        st.caption(f"An even sample of {len(points):,} products is drawn.")
