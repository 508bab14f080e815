"""What must hold for any conversation."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memlens.shopping.language.grammar import ADJECTIVES, BOUNDS, CUES
from tests.support.shopper import converse

ANYWHERE = """cheaper | cheapest first | best rated | cheap and highly rated | for travel | for a beginner | thanks |
    forget the price | under 300 | at least 40 | make it 120 | between 50 and 900 | 4.2+ stars | bigger | scratch that |
    the second one | not the first one | around 200 | start over | comfortable | same budget | in purple | any size |
    not between 100 and 300 | under 50 or rated over 4.5"""
PHRASES = {
    "electronics": """a laptop | tablets | phones | a mouse and a keyboard | cameras or monitors | back to the tablets |
        headphones under 160 and a watch with GPS | 16GB RAM | 128GB | 15 inch | 13 or 14 inch | wireless |
        not wireless | not 15 inch | not 64GB |
        with 4K or 8K | not AlphaBook | noise cancelling | 24MP | 144Hz | biggest screen | 20 hours of battery | USB-C |
        with an SSD | gaming | everything except chargers | lots of storage | with a heart rate monitor | mechanical""",
    "outfitter": """a tent | jackets | boots and a backpack | sleeping bags | back to tents | blue or green | not red |
        size M | waterproof | not waterproof | Kestrel | not Budgie | under 2 kg | for two people | 30 litres |
        lightest | with a hood | no hood | any colour | any brand | below 0°C | leather | 300 lumens |
        light and cheap""",
}


def phrases(text):
    return [" ".join(phrase.split()) for phrase in text.split("|")]


def conversations(shop):
    message = st.lists(st.sampled_from(phrases(f"{ANYWHERE} | {PHRASES[shop]}")), min_size=1, max_size=3).map(", ".join)
    return st.lists(message, min_size=1, max_size=6)


@pytest.mark.parametrize("name", PHRASES)
@settings(max_examples=100)
@given(data=st.data())
def test_the_rewrite_gives_the_same_filter_in_a_new_conversation(electronics, outfitter, name, data):
    shop = {"electronics": electronics, "outfitter": outfitter}[name]
    answer, _ = converse(shop, *data.draw(conversations(name)))
    again, notes = converse(shop, answer.rewrite or "hello")
    assert bool(again.filter) == bool(answer.filter)
    if answer.filter:
        assert set(again.filter.conditions) == set(answer.filter.conditions)
        assert (again.filter.sort, again.filter.needs) == (answer.filter.sort, answer.filter.needs)
        assert not any("can't check" in note for note in notes)


@given(conversations("electronics"))
def test_picks_lead_the_table_and_their_prices_are_the_catalogues(electronics, messages):
    answer, _ = converse(electronics, *messages)
    assert list(answer.picks) == answer.rows[: len(answer.picks)].tolist()
    assert bool(answer.picks) == bool(answer.matches)
    assert len(set(answer.rows.tolist())) == len(answer.rows) == (30 if answer.fallback else answer.matches)
    prices = electronics.catalog.table.set_index("name")["price"]
    for name, price in re.findall(r"^(?:\d\.|•) (.+?): \$([\d,]*\d)", answer.reply, re.MULTILINE):
        assert prices[name] == float(price.replace(",", ""))


WORDS = [*CUES, *BOUNDS, *ADJECTIVES, *phrases(f"{ANYWHERE} | {' | '.join(PHRASES.values())}")]
WORDS += phrases("the | it | first | last | two | 0 | 4k | $ | 9999999999 | price | AlphaBook Air | Ridge Duo | 字 | _")


@settings(max_examples=120)
@given(
    st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=9).map(" ".join), min_size=1, max_size=3)
)
def test_any_jumble_gets_a_reply(electronics, outfitter, messages):
    for shop in (electronics, outfitter):
        answer, _ = converse(shop, *messages)
        assert answer.reply.strip()
        assert (answer.fields()["matches"] is None) == (answer.filter is None)
