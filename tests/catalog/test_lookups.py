from collections import Counter
from pathlib import Path

import pytest

from memlens.shopping.catalog import load_catalog


def mentioned(description, phrase):
    return bool(load_catalog(f'name,description\nThing,"{description}"\n'.encode()).mentions(phrase)[0])


@pytest.mark.parametrize(
    ("description", "phrase"),
    [
        ("Active noise-cancellation", "noise cancelling"),
        ("It cancels noise", "noise cancelling"),
        ("Two USB-C ports", "usb c"),
        ("Two USB-C ports", "usbc"),
        ("Made for gamers", "gaming"),
        ("Plain Tshirts", "t-shirt"),
        ("A plain T-shirt", "tshirts"),
        ("Waterproof", "water proof"),
        ("A blue cotton shirt", "blue shirt"),
        ("A non-stick pan", "pan"),
        ("A non-stick pan", "nonstick"),
        ("A nonstick pan", "non-stick"),
        ("A no-iron shirt", "shirt"),
        ("Gluten-free bread", "gluten free"),
        ("Not only waterproof", "waterproof"),
        ("No GPS, but Bluetooth", "bluetooth"),
        ("Crème brûlée", "creme brulee"),
        ("Shoots 4K video", "4k"),
        ("防水手表", "防水"),
    ],
)
def test_a_phrase_is_found_in_its_other_forms(description, phrase):
    assert mentioned(description, phrase)


@pytest.mark.parametrize(
    ("description", "phrase"),
    [
        ("Not waterproof", "waterproof"),
        ("It isn't fully waterproof", "waterproof"),
        ("Non-waterproof", "waterproof"),
        ("Waterproof: no", "waterproof"),
        ("No GPS or heart rate sensor", "heart rate"),
        ("No GPS, LTE or NFC", "lte"),
        ("Comes without Bluetooth", "bluetooth"),
        ("Batteries not included", "battery"),
        ("Gluten-free bread", "gluten"),
        ("Wireless. Charging is by cable", "wireless charging"),
        ("Headphones", "phone"),
        ("A wool sweater", "sweat"),
        ("Anything", ""),
    ],
)
def test_a_denied_or_absent_feature_is_no_mention(description, phrase):
    assert not mentioned(description, phrase)


SHOP = b"""\
name,category,colour,Waterproof?,description
Storm,Clothing > Hoodies,"Blue, Black",yes,
Breeze,clothing > Shirts & Tops,blue,no,Packs into a waterproof bag
Slim Laptop,,Red,,
Book,Laptops,,,
Sleeve,Laptop Bags,Black,yes,
"""


@pytest.mark.parametrize(
    ("look_up", "words", "names"),
    [
        ("is_in", ["clothing"], ["Storm", "Breeze"]),
        ("is_in", ["hoodie"], ["Storm"]),
        ("is_in", ["shirt"], ["Breeze"]),
        ("is_in", ["laptop"], ["Slim Laptop", "Book"]),
        ("is_in", ["sleeves"], ["Sleeve"]),
        ("has", ["colour", "BLUE"], ["Storm", "Breeze"]),
        ("has", ["colour", "green"], []),
        ("mentions", ["black"], ["Storm", "Sleeve"]),
        ("mentions", ["waterproof"], ["Storm", "Sleeve"]),
        ("named", ["laptops"], ["Slim Laptop"]),
    ],
)
def test_categories_and_columns_answer_to_their_words(look_up, words, names):
    catalog = load_catalog(SHOP)
    assert catalog.table["name"][getattr(catalog, look_up)(*words)].tolist() == names


def test_a_shop_of_one_kind_need_not_say_so_in_every_name():
    names = [f'Corvid {n} Laptop 8GB/256GB SSD/14"' for n in range(7)]
    names += ['Ibex Air 8GB RAM 256GB SSD 13"', "Fjord Thin and Li...", "Sleeve"]
    catalog = load_catalog("\n".join(["name", *names]).encode())
    assert catalog.is_in("laptops").tolist() == [True] * 9 + [False]
    assert catalog.is_in("sleeves").tolist() == [False] * 9 + [True]


def test_the_vocabulary_counts_words_as_written():
    assert load_catalog(SHOP).vocabulary["black"] == 2


def test_the_built_in_catalogue_has_three_of_ten_kinds_with_their_specs():
    catalog = load_catalog(Path(__file__).parents[2] / "data" / "products.csv")
    assert list(Counter(catalog.table["category"]).values()) == [3] * 10
    assert catalog.product(21)["specs"] == {"screen_in": 12, "ram_gb": 6, "storage_gb": 128}
    assert catalog.table["id"][catalog.mentions("GPS")].tolist() == ["P004", "P024"]
    assert (catalog.currency, catalog.report.warnings) == ("USD", [])
