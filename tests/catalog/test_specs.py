import pytest

from memlens.shopping.catalog import load_catalog
from memlens.shopping.catalog.specs import SpecReader, statement

READER = SpecReader()  # shared, so that what one title left in its caches would show in another


def specs(name, category):
    found = READER.read(*statement(name, category, ""))
    return {spec.name: f"{one.value:g} {one.unit}" for spec, one in found.items()}


@pytest.mark.parametrize(
    ("category", "name", "ram", "storage"),
    [
        ("Laptop", "Corvid 14 i5-1240P/16GB/512GB SSD", 16, 512),
        ("Laptop", "Corvid Ryzen 3/8GB/256GBSSD", 8, 256),
        ("Laptop", "Corvid RAM 8GB SSD 256GB", 8, 256),
        ("Laptop", "Corvid RAM: 16 GB Storage: 1 TB", 16, 1000),
        ("Laptop", "Corvid 8G 256G SSD", 8, 256),
        ("Laptop", "Corvid RTX 3050 4GB 16GB DDR5 512GB NVMe", 16, 512),
        ("Laptop", "Corvid RTX 3060 16GB 512GB SSD", 16, 512),
        ("Laptop", "Corvid 8GB graphics memory, 512GB SSD", None, 512),
        ("Laptop", "Corvid (16 GB/1 TB HDD/256 GB SSD/4 GB Graphics)", 16, 1256),
        ("Laptop", "Corvid 2 x 8GB memory, 8MB cache", 16, None),
        ("Laptop", "Corvid 32GB", None, None),
        ("Phone", "Ibex 12 5G 8/256GB", 8, 256),
        ("Phone", "Ibex 128GB 6GB", 6, 128),
        ("Phone", "Ibex Max 256GB", None, 256),
        ("Phone", "iPhone 12/128GB", None, 128),
        ("Phone", "Ibex with 128GB memory", None, 128),
        ("Phone", "Ibex 4GB RAM, expandable up to 1TB", 4, None),
        ("", "Corvid (16 GB + 32 GB Optane/1 TB HDD/256 GB SSD)", 16, 1256),
        ("Card", "Fjord 128GB microSD", None, 128),
    ],
)
def test_gigabytes_are_told_apart(category, name, ram, storage):
    found = specs(name, category)
    assert (found.get("ram"), found.get("storage")) == (ram and f"{ram} GB", storage and f"{storage} GB")


@pytest.mark.parametrize(
    ("category", "name", "expected"),
    [
        ("Phone", "Ibex with a 7 nm chip", {}),
        ("Drill", "Ibex 18V, 60 nm of torque", {"voltage": "18 V", "torque": "60 Nm"}),
        ("Laptop", "Corvid 15 15.6 FHD 144Hz", {"screen": "15.6 in", "refresh": "144 Hz"}),
        ("Phone", "Ibex 5G with 4K video, 16MP + 50MP", {"camera": "50 MP"}),
        ("Pan", "Garnet 12-inch skillet", {"size": "12 in"}),
        (
            "Tent",
            "Ridge 2P, 4 lb 2 oz, 3000mm",
            {"people": "2 people", "weight": "4.125 lb", "waterproofing": "3000 mm"},
        ),
        ("Bike", 'Trail 29", 13 kg, max rider weight 120 kg', {"wheel": "29 in", "weight": "13 kg", "load": "120 kg"}),
        ("Wine", "Reserva 75cl 13.5%, 100% Garnacha", {"volume": "75 cl", "alcohol": "13.5 %"}),
        ("Shirt", "Tee in 100% cotton", {}),
        ("Desk", "Oak W120 x D60 x H75 cm", {"width": "120 cm", "depth": "60 cm", "height": "75 cm"}),
        ("Rug", "Wool 120 x 180 cm", {"size": "180 cm"}),
        ("Flat", "2 bed flat, 65 sqm", {"bedrooms": "2 bedrooms", "floor_area": "65 m²"}),
        ("Headphones", "30h playtime, charges in 2 hours, 20Hz-20kHz", {"battery": "30 h", "charging_time": "2 h"}),
        ("Kettle", "1.7L 3000W, 2-year warranty", {"volume": "1.7 L", "power": "3000 W", "warranty": "2 years"}),
        ("Laptop", "Corvid with a 30 day trial", {"trial": "30 days"}),
        ("Cups", "Espresso cups, set of 4", {"pieces": "4 pieces"}),
    ],
)
def test_amounts_are_named_by_the_words_beside_them(category, name, expected):
    assert specs(name, category) == expected


def test_a_label_names_a_spec_only_if_it_recurs():
    catalog = load_catalog(b"name,description\nRice,Cooking time: 20 min\nOats,Cooking time: 5 min\nTea,Tip: 3 min\n")
    assert list(catalog.fields) == ["cooking_time_min"]
    assert catalog.product(1)["specs"] == {"cooking_time_min": 5}


def test_a_column_outranks_the_text_which_fills_its_gaps():
    catalog = load_catalog(b"name,Weight (kg),description\nA,1.5,About 2 kg\nB,,Weighs 900 g\n")
    assert catalog.numbers("weight_kg").tolist() == [1.5, 0.9]


@pytest.mark.parametrize(
    ("header", "cells", "key", "values"),
    [
        ("Weight", ["1.2 kg", "900g", "2 kg", "2 lb 4 oz"], "weight_kg", [1.2, 0.9, 2, 1.02058]),
        ("weight_g", ["171", "1,050"], "weight_g", [171, 1050]),
        ("RAM", ["8", "16 GB"], "ram_gb", [8, 16]),
        ("Storage", ["1TB", "512GB SSD"], "storage_gb", [1000, 512]),
        ("Screen size", ["13.3", '15.6"'], "screen_in", [13.3, 15.6]),
        ("Capacity", ["2P", "3-person"], "people", [2, 3]),
        ("Temp rating (°C)", ["-5", "0"], "temp_rating_c", [-5, 0]),
        ("Vintage", ["2019", "2021"], "vintage", [2019, 2021]),
        ("Deposit", ["£1,400", "£900"], "deposit", [1400, 900]),
        ("Beds", ["0", "1"], "bedrooms", [0, 1]),
    ],
)
def test_a_column_of_amounts_becomes_a_number_field(header, cells, key, values):
    rows = "".join(f"Thing {n}\t{cell}\n" for n, cell in enumerate(cells))
    assert load_catalog(f"Name\t{header}\n{rows}".encode()).numbers(key).tolist() == values


def test_words_choose_among_the_fields_that_a_unit_can_measure():
    catalog = load_catalog(b"name,description\nA,8GB RAM and 256GB SSD at 1.2 kg\n")
    assert {field.key for field in catalog.fields_for("TB")} == {"ram_gb", "storage_gb"}
    assert [field.key for field in catalog.fields_for("GB", ["disk space"])] == ["storage_gb"]
    assert [field.key for field in catalog.fields_for("lb")] == ["weight_kg"]
    assert catalog.fields_for("Hz") == []


def test_the_hours_that_a_lantern_gives_are_its_battery_life():
    catalog = load_catalog(b"name,category,description\nFirefly,Lantern,Gives 150 lumens for 40 hours\n")
    assert catalog.numbers("battery_hours").tolist() == [40]


@pytest.mark.parametrize("screen", ["15.49 cm (6.1 inch)", "6.1 inch (15.5 cm)", "15.5 cm / 6.1 inches", "15.49 cm"])
@pytest.mark.parametrize("header", ["Display", "Description"])
def test_a_stated_figure_wins_over_a_converted_one(header, screen):
    catalog = load_catalog(f"Name,Category,{header}\nIbex,Phone,{screen} screen\n".encode())
    assert catalog.product(0)["specs"] == {"screen_in": 6.1}


def test_a_request_may_use_either_of_two_stated_figures():
    weight = load_catalog(b"Name,Weight\nIbex,1 kg (2.2 lb)\nFjord,3 kg\n").fields["weight_kg"]
    assert (weight.figure(2.2, "lb"), weight.figure(10, "lb")) == (1, 4.53592)


def test_a_column_of_nanometres_is_no_torque():
    assert load_catalog(b"Name,Chip\nIbex,7 nm octa core\n").product(0)["specs"] == {"chip": "7 nm octa core"}
