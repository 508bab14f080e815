"""What a turn has to show: its reply, table, chips and counts."""

import numpy as np
import pytest

from benchmarks.catalog import synthetic
from memlens.shopping.app import Shop
from memlens.shopping.catalog import load_catalog
from memlens.shopping.records import Chip, Count
from tests.support.shopper import converse, ids


def test_a_recommendation_gives_each_picks_reasons(electronics):
    answer, _ = converse(electronics, "a smartwatch with GPS and a screen over 1.3 inches, cheapest first")
    assert answer.reply.splitlines() == [
        "2 smartwatches match, cheapest first:",
        "1. DeltaWatch 2: $300, rated 4, 1.4 in screen, GPS",
        "2. PulseWatch XL: $350, rated 4.2, 1.8 in screen, GPS",
    ]
    assert answer.columns == ("name", "category", "price", "rating", "screen_in", "description")
    assert answer.fields()["filter"] == {
        "conditions": [
            {"field": "category", "op": "in", "value": ["Smartwatch"]},
            {"field": "text", "op": "in", "value": ["GPS"]},
            {"field": "screen_in", "op": ">", "value": 1.3},
        ],
        "sort": [{"field": "price", "descending": False}],
        "needs": [],
    }


def test_the_rewrite_marks_what_came_from_the_conversation(electronics):
    answer, _ = converse(electronics, "a tablet under 700", "with 128GB")
    assert [piece.text for piece in answer.pieces if piece.source == "conversation"] == ["Tablets", "under $700"]


def test_chips_say_what_this_turn_did(electronics):
    answer, _ = converse(electronics, "a wireless mouse under 70", "make it 55, forget wireless, cheapest first")
    assert answer.chips == (
        Chip("mice", "kept"),
        Chip("under $55", "changed", was="under $70"),
        Chip("cheapest first", "added"),
        Chip("wireless", "removed"),
    )


def test_counts_give_each_condition_alone_and_together(electronics):
    answer, _ = converse(electronics, "a keyboard under 95")
    assert answer.counts == (Count("keyboards", 3, 3), Count("under $95", 8, 2))


def test_when_nothing_fits_it_names_the_blame_and_the_nearest(electronics):
    answer, _ = converse(electronics, "a laptop with 16GB RAM under 900")
    assert answer.reply.splitlines() == [
        "Nothing fits. Loosening “under $900” to “up to $1,200” would give 1 match.",
        "The nearest is AlphaBook Pro: $1,200, rated 4.5, 16 GB RAM.",
    ]
    assert (answer.fallback, ids(answer), answer.picks, len(answer.rows)) == (True, [], (), 30)
    assert electronics.catalog.table["id"][answer.rows[:3]].tolist() == ["P001", "P021", "P011"]


def test_when_two_conditions_fail_it_names_both(electronics):
    answer, _ = converse(electronics, "a mouse with GPS under 10")
    assert "you would have to loosen “GPS” and “under $10”" in answer.reply


def test_a_kind_that_is_not_sold_is_said_to_be_so_and_the_request_waits(electronics):
    answer, notes = converse(electronics, "tablets", "do you sell a toaster?")
    assert answer.reply.startswith("We do not sell toasters. We have laptops,")
    assert (ids(answer), answer.picks, notes) == ([], (), ["We do not sell toasters."])
    assert ids(converse(electronics, "tablets", "a laptop bag", "under 450")[0]) == ["P012"]


def test_products_with_an_unknown_number_do_not_pass_and_are_counted(outfitter):
    answer, notes = converse(outfitter, "a sleeping bag under 3 kg")
    assert (ids(answer), notes) == (["S2", "S1"], ["1 product was left out because it gives no weight."])


def test_each_of_two_kinds_gets_a_pick(electronics):
    answer, _ = converse(electronics, "a phone and a keyboard")
    assert set(electronics.catalog.table["category"][list(answer.picks)]) == {"Smartphone", "Keyboard"}


def test_asking_for_more_gives_the_next_picks(outfitter):
    assert converse(outfitter, "tents", "anything else?")[0].fields()["picks"] == ["T4"]
    assert converse(outfitter, "boots", "anything else?")[0].reply.startswith("There are no more.")


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("how heavy is the second one?", "Ridge Solo: 1.1 kg weight."),
        ("how much is it?", "Ridge Duo: price 229."),
        ("is the Festival Pop waterproof?", "Festival Pop: no mention of waterproof in the catalogue."),
        ("does the Meadow have a porch?", "Meadow Four: yes, “with a porch and blackout fabric”."),
        ("what colours do you have?", "Colour: Blue, Green, Red and Orange."),
        (
            "tell me about the fifth one",
            "I can't tell which product you mean. Name it, or give the number of one of the table's rows.",
        ),
        ("which is lighter, the first or the third?", "Ridge Duo has the lower weight."),
    ],
)
def test_a_question_is_answered_from_the_catalogue_and_leaves_the_request(outfitter, said, reply):
    answer, _ = converse(outfitter, "tents", said)
    assert (answer.reply.splitlines()[-1], answer.rewrite, answer.matches) == (reply, "Tents", 4)


def test_a_comparison_sets_prices_and_ratings_side_by_side(electronics):
    answer, _ = converse(electronics, "compare the EtaMouse X and the PrimeMouse")
    assert answer.reply.splitlines() == [
        "• EtaMouse X: $50, rated 4.6",
        "• PrimeMouse: $60, rated 4.8",
        "EtaMouse X has the lower price; PrimeMouse has the higher rating.",
    ]
    assert answer.asked == (6, 26)


def test_a_soft_need_orders_by_words_and_quotes_the_product(outfitter):
    answer, _ = converse(outfitter, "boots for a beginner")
    assert ids(answer) == ["H2", "H1"]
    assert "“for beginners and easy trails”" in answer.reply


def embedder_that_likes(*words):
    def embed(texts):
        embed.texts += texts
        return np.array([[1, 0] if any(word in text for word in words) else [0, 1] for text in texts], np.float32)

    embed.texts = []
    return embed


def test_meaning_orders_where_no_word_matches(outfitter):
    shop = Shop(outfitter.catalog, embedder_that_likes("concerts", "summer weekends"))
    answer, notes = converse(shop, "a tent for concerts")
    assert ids(answer)[0] == "T4"
    assert notes == ["No match's text speaks of “concerts”, so only its meaning orders the list."]


def test_a_large_catalogue_is_embedded_only_by_a_shortlist_and_only_once():
    embed = embedder_that_likes("sailing")
    shop = Shop(load_catalog(synthetic(5000)), embed)
    converse(shop, "a camera for sailing")
    first = len(embed.texts)
    converse(shop, "a camera for sailing")
    assert (first < 25, set(embed.texts[first:])) == (True, {"for sailing"})


@pytest.mark.parametrize("name", ["electronics", "outfitter", "bazaar"])
def test_the_examples_make_a_conversation_that_narrows(request, name):
    shop = request.getfixturevalue(name)
    *steps, question = shop.examples()
    turns = [converse(shop, *steps[: count + 1]) for count in range(len(steps))]
    counts = [answer.matches for answer, _ in turns]
    assert len(counts) == 3
    assert counts[0] > counts[1] > counts[2] > 0
    assert converse(shop, *steps, question)[0].asked == turns[-1][0].picks[:1]


def test_a_catalogue_with_only_names_is_searched_by_them():
    shop = Shop(load_catalog(b"name,price\nBlue Linen Shirt,30\nRed Shirt,20\nBlue Jacket,90\nSilk Top,45\n"))
    assert ids(converse(shop, "shirts", "in blue")[0]) == ["1"]
    assert ids(converse(shop, "red shirts", "a top")[0]) == ["4"]


def test_a_column_that_says_cheap_makes_it_a_condition():
    rows = (
        b"name,category,food,area,price range\nAno,restaurant,thai,north,cheap\nBrio,restaurant,thai,centre,expensive\n"
    )
    shop = Shop(load_catalog(rows + b"Cosa,restaurant,greek,centre,cheap\nDune,restaurant,greek,north,expensive\n"))
    assert ids(converse(shop, "somewhere inexpensive downtown")[0]) == ["3"]
    assert ids(converse(shop, "cheap thai in the centre", "is there no greek?")[0]) == ["3"]
    assert ids(converse(shop, "cheap thai in the centre", "anywhere is fine")[0]) == ["1"]
    assert ids(converse(shop, "cheap thai in the centre", "any part of town")[0]) == ["1"]


def test_anything_that_a_catalogue_counts_can_be_bounded():
    rows = "name,category,description\nLow,Bookcase,Has 3 shelves.\nTall,Bookcase,Has 6 shelves.\nBox,Bookcase,Plain.\n"
    answer, _ = converse(Shop(load_catalog(rows.encode())), "a bookcase with more than 4 shelves")
    assert (answer.rewrite, ids(answer)) == ("Bookcases with more than 4 shelves", ["2"])


def test_text_stands_in_for_an_empty_cell_but_not_for_a_filled_one():
    rows = "name,colour,description\nA,Gold,Plain.\nB,,A gold chain.\nC,Blue,In a gold box.\nD,,Plain.\nE,Blue,Plain.\n"
    answer, _ = converse(Shop(load_catalog(rows.encode())), "in gold")
    assert sorted(ids(answer)) == ["1", "2"]


def test_a_version_replaces_only_another_of_its_own_series():
    rows = "name,category,description\nA,Laptop,Ryzen 5 and Windows 11.\nB,Laptop,Ryzen 7 and Windows 11.\n"
    shop = Shop(load_catalog(rows.encode()))
    assert ids(converse(shop, "a laptop with ryzen 5", "with windows 11")[0]) == ["1"]
    assert ids(converse(shop, "a laptop with ryzen 5", "ryzen 7")[0]) == ["2"]


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("boots | leather is too sweaty", "Hiking boots, not leather"),
        ("tents | Alpenglow is too expensive", "Tents, not Alpenglow"),
        ("boots | leather boots are too heavy for me", "Hiking boots, not leather"),
        ("tents | the first one is too heavy", "Tents with a weight of less than 1.9 kg"),
        ("tents | not the fourth one", "Tents, not the Festival Pop"),
        ("tents | not between 100 and 200", "Tents priced under 100 or over 200"),
        ("tents outside the 100-200 range | under 300", "Tents priced under 100 or over 200, priced under 300"),
        ("tents under 100 or over 200 | under 150", "Tents priced under 150"),
        ("tents under 50 or rated over 4.5 | forget the rating", "Tents"),
        ("tents under 200 | what is the cheapest thing you sell?", "All products, cheapest first"),
        ("tents under 200 | which is the cheapest one you have?", "Tents priced under 200, cheapest first"),
    ],
)
def test_complaints_either_bounds_and_the_whole_shop(outfitter, said, meant):
    assert converse(outfitter, *said.split(" | "))[0].rewrite == meant


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("how heavy is the fourth one?", "Festival Pop: 2.4 kg weight."),
        ("what does row 4 weigh?", "Festival Pop: 2.4 kg weight."),
        ("how many products do you have?", "18 products in all. We have tents"),
        ("what is the average price?", "Price: from 45 to 229, and 153 on average."),
        ("what is your price range?", "Price: from 15 to 310"),
    ],
)
def test_questions_about_the_table_and_the_shop(outfitter, asked, reply):
    answer, _ = converse(outfitter, "tents", asked)
    assert (answer.reply[: len(reply)], answer.rewrite) == (reply, "Tents")
