"""What a shopper's words mean. Each row is a conversation, and the standalone request that it comes to."""

import pytest

from memlens.shopping.app import Shop
from memlens.shopping.catalog import load_catalog
from tests.support.shopper import converse, ids

ELECTRONICS = """
    a laptop, nothing over $1,250 please -> Laptops up to $1,250
    a tablet but I don't want to spend more than 550 -> Tablets up to $550
    phones from 700 to 850 -> Smartphones between $700 and $850
    phones from 700 to 850 | from 780 -> Smartphones between $780 and $850
    laptop under 1.25k | one thousand two hundred -> Laptops under $1,200
    camera under 400 | alright, 600 -> Cameras under $600
    camera over 400 | make it 600 -> Cameras over $600
    phone up to 800 | bump it by 100 -> Smartphones up to $900
    mouse between 40 and 50 | remove the lower limit -> Mice up to $50
    monitor under 300 | take the price cap off -> Monitors
    monitor under 300 | I don't have a budget -> Monitors
    phone rated above 4.7 | make it 4.8 -> Smartphones rated over 4.8
    camera with 24mp | bump that up to 30 megapixels -> Cameras with at least 30 MP
    phones | they'll cover up to eight hundred -> Smartphones up to $800
    camera below 600 and a charger | for the camera I can go up to 700 -> Cameras up to $700; and chargers
    none of my headphones work here, I need a new pair -> Headphones
    laptop | not Alpha, too much hassle -> Laptops, not Alpha
    laptop | I am 16 | I'm 6 feet tall | under 1250 -> Laptops under $1,250
    mouse under 50 | too bad, why don't we try keyboards -> Keyboards
    mouse under 50 | all price ranges -> Mice
    phones, 4.8+ -> Smartphones rated at least 4.8
    tablet, 4GB | 128GB -> Tablets with at least 4 GB of RAM and at least 128 GB of storage
    laptop RAM 16GB storage 512GB -> Laptops with at least 16 GB of RAM and at least 512 GB of storage
    a 13 or 14 inch laptop -> Laptops with a screen of at least 13 inches and a screen of less than 15 inches
    a laptop around 1000 -> Laptops between $800 and $1,200
    headphones with bluetooth 5.0 -> Headphones with bluetooth 5.0
    camera cheaper than the EpsilonCam 300 -> Cameras under $600
    a camera with 4K, under 4k -> Cameras with 4K, under $4,000
    a smartwatch with a heart rate monitor -> Smartwatches with heart rate
    phone with a good camera -> Smartphones, highest camera first
    phone with a 48MP camera | camera doesn't matter -> Smartphones
    a charger for my phone -> Chargers
    my old laptop died, I need a new one -> Laptops
    headphones with ANC -> Noise cancelling headphones
    headphones, not Zeta -> Headphones, not Zeta
    non-mechanical keyboard | I don't mind mechanical -> Keyboards
    watch with gps and lte | doesn't need lte -> Smartwatches with GPS
    monitor with HDR | ultrawide instead -> Ultrawide monitors
    laptop with an i7 | i5 -> Laptops with i5
    laptop with an i7 | any processor is fine -> Laptops
    laptop with a retina display, 15 inch | forget the screen size -> Laptops with Retina
    a camera, mirrorless or DSLR -> Cameras with mirrorless or DSLR
    laptops | not the AlphaBook Pro | I don't like the first one -> Laptops, not the AlphaBook Pro or the OmniBook Elite
    laptops | not the AlphaBook Pro | include the AlphaBook Pro -> Laptops
    monitors | too expensive -> Monitors under $350
    tablets with more storage than the BetaTab S -> Tablets with more than 64 GB of storage
    tablets at least as big as the SpectraTab Max -> Tablets with a screen of at least 12 inches
    tablets, cheapest first | biggest screen -> Tablets, largest screen first
    a tablet that is good value -> Tablets, cheap, highly rated
    tablets | price high to low -> Tablets, most expensive first
    laptop under 600 | double the budget -> Laptops under $1,200
    laptop under 2400 | half that -> Laptops under $1,200
    laptop under 2400 | cut my budget in half -> Laptops under $1,200
    laptop under 1000 | raise the budget by 20% -> Laptops under $1,200
    laptop with 8GB RAM | twice the RAM -> Laptops with at least 16 GB of RAM
    laptop under 1300 | let me double check | back in half an hour | any colour -> Laptops under $1,300
    laptop with as much RAM as possible -> Laptops, most RAM first
    phone, I want to spend as little as possible -> Smartphones, cheapest first
    laptop with half a terabyte of disk -> Laptops with at least 500 GB of storage
    monitor, anything north of 300 is out -> Monitors up to $300
    phones | my wife says no more than 800 -> Smartphones up to $800
    phones | my mum gave me 800 for my birthday -> Smartphones up to $800
    laptops | that's out of my price range -> Laptops under $1,300
    laptop under 1000 | the sky's the limit -> Laptops
    15 inch laptop | I don't care how big it is -> Laptops
    watch, I can't do without GPS -> Smartwatches with GPS
    I wouldn't buy a watch without GPS -> Smartwatches with GPS
    watch with GPS | I don't mind one without GPS -> Smartwatches
    watch with GPS | without GPS is fine -> Smartwatches
    the laptop is not for me, it's for my son, under 1300 -> Laptops under $1,300
    300 for the monitor and 50 for the mouse -> Monitors up to $300; and mice up to $50
    laptops or tablets under 600 -> Laptops or tablets under $600
    a laptop and a mouse | 16GB -> Laptops with at least 16 GB of RAM; and mice
    a laptop and a mouse | the mouse should be under 45 | forget the laptop -> Mice under $45
    not a phone, a tablet -> Tablets
    everything under 50 except chargers -> Products, not chargers, under $50
    mouse under 55 | same for keyboards -> Keyboards under $55
    watch with gps | phones | and the watches from before? -> Smartwatches with GPS
    laptop under 1100 | 8GB | scratch that -> Laptops under $1,100
    laptop under 1100 | show me all the laptops -> Laptops
    tablets | what does the first one cost, and keep it under 550 -> Tablets under $550
    monitors | that's a bit pricey -> Monitors under $350
    a camera, $600 is the most I can pay -> Cameras up to $600
    tablets that aren't 10 inch -> Tablets, not 10 inch screen
    laptops for video editing | forget video editing -> Laptops
    headphones less than 190 and wireless -> Wireless headphones under $190
    mice | from least to most expensive -> Mice, cheapest first
    a 16GB laptop | I can live with 8 -> Laptops with at least 8 GB of RAM
    laptops under 1100 | I'm done with laptops, what about watches -> Smartwatches
    kebyoard, mechnical -> Mechanical keyboards
    a gift for my dad who loves photography, budget is 650 -> Products up to $650, for photography
    laptop under 1100 | put the budget to one side -> Laptops
    laptop under 1100 | whatever the price -> Laptops
    tablet over 11 inches | size makes no difference -> Tablets
    laptop up to 1100 | knock 100 off -> Laptops up to $1,000
    phones | 800 is too much -> Smartphones under $800
    phones | 64GB isn't enough -> Smartphones with more than 64 GB of storage
    headphones | I'm not prepared to go above 150 -> Headphones up to $150
    headphones | I wouldn't dream of paying more than 120 -> Headphones up to $120
    headphones | anything over 140 is out -> Headphones up to $140
    headphones | anything above 155 is too expensive -> Headphones up to $155
    a laptop that won't break the bank -> Laptops, cheapest first
    laptop | the bigger the better -> Laptops, largest screen first
    laptop | a tablet would be better -> Tablets
    a camera that records in 4K -> Cameras with 4K
    I think a wireless mouse -> Wireless mice
    get my son a mechanical key board -> Mechanical keyboards
    monitor | any brand but Iota -> Monitors, not Iota
    Video calls all day, so I need a laptop with 16GB -> Laptops with at least 16 GB of RAM
    Keys keep sticking on this thing. Show me keyboards -> Keyboards
    Long day at work. Anyway, headphones under 160 -> Headphones under $160
    Phone died, so I need a charger -> Chargers
    laptops | life is short, show me the most expensive -> Laptops, most expensive first
    watches | GPS is a must, under 350 -> Smartwatches with GPS, under $350
    headphones | my last pair broke, noise cancelling please -> Noise cancelling headphones
    mice | whichs the cheepest -> Mice, cheapest first
    phones | 50mp+ camera -> Smartphones with at least 50 MP
    phones | a camera with at least 24MP -> Cameras with at least 24 MP
    phones | what about a 24MP camera -> Cameras with at least 24 MP
    a phone and a watch | keep the watch below $350 -> Smartphones; and smartwatches under $350
    a phone and a watch | phone under 800 -> Smartphones under $800; and smartwatches
    a phone and a watch | cheapest watch? -> Smartwatches, cheapest first
    a phone and a watch | only watches, under 300 -> Smartwatches under $300
    watches over 250 | hm no, under 300 -> Smartwatches under $300
    watches over 200 | no, that's fine, but under 300 -> Smartwatches over $200, under $300
    phones, less of 900 dollars -> Smartphones under $900
    they approved $1,300 for my new laptop -> Laptops up to $1,300
    chargers | under 45 for my phone -> Chargers under $45
    laptops | my budget stretches to 1250 -> Laptops up to $1,250
    laptops | my teacher says 16GB -> Laptops with at least 16 GB of RAM
    watches | whichever costs the least -> Smartwatches, cheapest first
    tablets | how much storage has the cheapest -> Tablets, cheapest first
    I just got paid and it goes on a mechanical keyboard -> Mechanical keyboards
"""
OUTFITTER = """
    a tent for two under 2000 g -> Tents for at least 2 people, with a weight of less than 2 kg
    a waterproof tent under 5 lbs -> Waterproof tents with a weight of less than 2.268 kg
    blue or black jackets | large -> Blue or black jackets with size L
    a red backpack | green too -> Red or green backpacks
    boots | not waterproof | Fernway only -> Fernway hiking boots, not waterproof
    backpacks, neither Kestrel nor Budgie | any brand is fine -> Backpacks
    tents, and Budgie is a brand I never buy -> Tents, not Budgie
    Muddy festival next month! A tent under 200 please -> Tents priced under 200
    tents | we are a family of four -> Tents for at least 4 people
    tents lighter than the Ridge Duo's 1.9 kg -> Tents with a weight of less than 1.9 kg
    backpacks, more than the Scree 28's 28 litres -> Backpacks with a volume of more than 28 L
    backpacks | Budgie let me down -> Backpacks, not Budgie
    backpacks | black gets hot, so green -> Green backpacks
    a tent with two doors -> Tents with two doors
    we need a big tent | my wife hates orange -> Tents, not Orange, largest capacity first
    the brightest head lamp -> Headlamps, highest brightness first
    a sleeping bag rated to -5°C -> Sleeping bags with a temperature of at most -5°C
"""
BAZAAR = """
    cars from 2019 or newer -> Cars with a year of at least 2019
    a car with under 60k km, before 2022 -> Cars with a mileage of less than 60,000 km and a year of less than 2022
    a 3 seater couch no wider than 220 cm -> Sofas with at least 3 seats and a width of at most 220 cm
    wine under 15 euros | white -> White wines under €15
    books by Reed, under 300 pages -> Tom Reed books with less than 300 pages
"""


def rows(shop, table):
    lines = table.replace("\n        ->", " ->").strip().splitlines()
    return [(shop, *line.strip().split(" -> ")) for line in lines]


ROWS = [*rows("electronics", ELECTRONICS), *rows("outfitter", OUTFITTER), *rows("bazaar", BAZAAR)]


@pytest.mark.parametrize(("shop", "said", "meant"), ROWS, ids=[said for _, said, _ in ROWS])
def test_a_conversation_comes_to_its_request(request, shop, said, meant):
    answer, _ = converse(request.getfixturevalue(shop), *said.split(" | "))
    assert answer.rewrite == meant


@pytest.mark.parametrize(
    "said",
    [
        "hello",
        "thanks, you're a lifesaver!",
        "lol ok",
        "I don't care",
        "hmm, let me think",
        "that's everything",
        "cheers, off to put the music on",
    ],
)
def test_small_talk_has_no_filter_and_no_note_and_leaves_the_request(electronics, said):
    answer, notes = converse(electronics, "tablets over 10 inches", said)
    assert (answer.fields()["filter"], answer.fields()["matches"], answer.rewrite, notes) == (None, None, None, [])
    assert converse(electronics, "tablets over 10 inches", said, "under 550")[0].fields()["matches"] == ["P002"]


AWAY = """back in half an hour | I'll be back in 20 minutes | brb 5 mins | back in ten | give me a couple of minutes
    | gotta run, back in 2 hours | stepping out for an hour or so | I’m away for two days | afk 10min | back after lunch
    | hold on 30 seconds | ok, I need to pop out for 15-20 minutes | taking a break for an hour and a half
    | I'll get back to you in 3 days | see you in an hour | off to lunch for 45 minutes"""


@pytest.mark.parametrize("said", [said.strip() for said in AWAY.split("|")])
def test_stepping_away_is_small_talk(electronics, said):
    answer, notes = converse(electronics, "headphones under 300", said)
    assert (answer.rewrite, notes) == (None, [])
    assert converse(electronics, f"headphones under 300, {said}")[0].rewrite == "Headphones under $300"


@pytest.mark.parametrize(
    "said", ["20 hours", "give me 20 hours", "ones that run for 20 hours", "must run for 20 hours"]
)
def test_a_time_that_is_asked_of_a_product_is_no_pause(electronics, said):
    assert "at least 20 hours" in converse(electronics, "headphones", said)[0].rewrite


@pytest.mark.parametrize("words", ["purple", "waterproof", "5G", "dual sim", "5000 mAh", "solar charging", "warranty"])
def test_what_cannot_be_checked_is_named_and_excludes_nothing(electronics, words):
    answer, notes = converse(electronics, f"a phone with {words}")
    assert answer.matches == 3
    assert notes == [f"I can't check “{words}” in this catalogue, so it excludes nothing."]


def test_a_chatty_message_raises_no_note(electronics):
    said = "Hi there! My sister is moving abroad and I promised her a tablet, but honestly I can't go over 550. Thanks!"
    answer, notes = converse(electronics, said)
    assert (answer.rewrite, notes) == ("Tablets up to $550", [])


def test_an_aside_raises_no_note_but_an_unknown_feature_beside_it_does(electronics):
    notes = converse(electronics, "the dog chewed my headphones, so I need new ones under 200, foldable")[1]
    assert notes == ["I can't check “foldable” in this catalogue, so it excludes nothing."]


@pytest.mark.parametrize(
    ("said", "found"),
    [("south indian food", ["1", "2"]), ("indian in the south", ["2"]), ("north african food", ["1", "2", "3", "4"])],
)
def test_a_point_of_the_compass_in_a_name_is_no_area(said, found):
    data = b"name,area,food\nLotus,north,indian\nMill,south,indian\nOlive,south,greek\nTaverna,north,greek\n"
    assert sorted(converse(Shop(load_catalog(data)), f"anything, {said}")[0].fields()["matches"]) == found


def test_a_verb_asks_for_what_the_catalogue_calls_able():
    shop = Shop(load_catalog(b"name,category,description\nAlto,Lamp,Dimmable LED\nBrio,Lamp,Plain bulb\n"))
    assert converse(shop, "a lamp I can dim")[0].rewrite == "Dimmable lamps"


def test_a_guess_at_a_word_or_a_currency_is_noted(electronics):
    assert converse(electronics, "a moniter under €300")[1] == [
        "Prices here are in USD. I took your figure as USD and did not convert it.",
        "I read “moniter” as “monitor”.",
    ]


def test_a_message_that_is_too_long_to_read_says_so(electronics):
    answer, notes = converse(electronics, "a mouse, " + "please, " * 2400)
    assert (answer.rewrite, notes) == ("Mice", ["That message is long: I read only its first 400 words."])


@pytest.fixture(scope="module")
def town():
    places = b"Siam,thai,north,cheap", b"Roma,italian,north,moderate", b"Wok,chinese,south,expensive"
    return Shop(load_catalog(b"\n".join([b"name,food,area,price range", *places])))


@pytest.mark.parametrize(
    ("said", "found"),
    [
        ("thai in the north | any other type of food?", ["1", "2"]),
        ("in the south | any other locations nearby?", ["3"]),
        ("thai | I need the phone and address", ["1"]),
        ("thai | what's their number?", ["1"]),
        ("my family is in the mood for Chinese", ["3"]),
        ("somewhere that won't break the bank", ["1"]),
        ("cheap | I'd pay more", ["3"]),
    ],
)
def test_a_diner_is_understood(town, said, found):
    assert sorted(ids(converse(town, *said.split(" | "))[0])) == found


def test_an_age_is_no_price(electronics):
    assert converse(electronics, "I am 16")[0].filter is None


def test_a_variety_is_ruled_out_without_its_kind():
    shop = Shop(load_catalog(b"name,category,price\nPip Earbuds,Headphones,30\nDome,Headphones,90\nArc,Lamp,9"))
    assert ids(converse(shop, "headphones", "not earbuds")[0]) == ["2"]
