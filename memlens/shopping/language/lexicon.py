"""Everyday words for goods and their properties. They only ever point at what a catalogue really holds."""

from memlens.shopping.catalog.measures import CLOTHES_SIZES
from memlens.shopping.language.grammar import listed


def _groups(text: str) -> list[list[str]]:
    return [listed(row) for row in text.split(";")]


# Names for one kind of thing. Where a shop sells it under any of them, all of them find it.
KINDS = _groups("""
    laptop, notebook, notebook computer, ultrabook, computer, pc; desktop, desktop computer, pc, computer;
    smartphone, phone, cell phone, mobile phone, mobile, cell, handset; tablet, tab, tablet computer, slate;
    smartwatch, watch, wristwatch, wearable, fitness watch, fitness tracker; camera, cam, digital camera;
    headphones, headset, earphones, earbuds, buds, cans; monitor, computer monitor, computer screen, external display;
    charger, power adapter, charging brick, wall charger, adapter; mouse, computer mouse; tv, television, telly;
    speaker, loudspeaker; fridge, refrigerator; sofa, couch, settee; bike, bicycle, cycle; car, vehicle, automobile;
    sneakers, trainers, running shoes; shoes, footwear; trousers, pants; sweater, jumper, pullover; t shirt, tee;
    jacket, coat; backpack, rucksack, pack, daypack; torch, flashlight; headlamp, head torch, headlight;
    stove, cooker, burner; rug, carpet; wardrobe, closet; vacuum, vacuum cleaner, hoover; stroller, pushchair, pram;
    coffee maker, coffee machine; washing machine, washer; frying pan, skillet, pan; sleeping pad, sleeping mat;
    bookcase, bookshelf; clothing, clothes, apparel; sunglasses, shades; restaurant, eatery; apartment, flat;
    book, novel; film, movie; jewellery, jewelry; bottle, flask; lamp, light fitting
""")
# Further things that people ask a shop for, so that one that is not sold can be named as such.
_GOODS = """
    printer, scanner, router, modem, projector, drone, console, controller, webcam, microphone, soundbar, e reader,
    power bank, hard drive, graphics card, cable, case, cover, sleeve, bag, stand, dock, pad, mat, strap, tripod,
    protector, holder, mount, toaster, kettle, blender, microwave, oven, dishwasher, freezer, chair, desk, table, bed,
    mattress, pillow, tent, kayak, canoe, boat, helmet, boots, socks, gloves, hat, shirt, dress, jeans, ring, necklace,
    guitar, piano, toy, drill, umbrella, wallet, perfume, scooter, treadmill, furniture, groceries
"""
GOODS = [*listed(_GOODS), *(word for group in KINDS for word in group)]

# Names for one property. The first is how an adjective's scale finds its column.
PROPERTIES = _groups("""
    price, cost, costs, costing, priced, pricing, budget, spend, spending, pay, paying, afford, money, price range,
    price point, price tag, price limit, price cap; rating, rated, star, star rating, review, reviewed, score, scoring;
    size, sized; weight, weigh, weighs, weighing; length; width; height; speed, refresh rate; power, wattage;
    noise level, loudness; temperature, temperature rating, comfort rating; year, published, released; capacity, volume,
    holds; colour, color, coloured, colored, shade; brand, manufacturer, maker, vendor; material, fabric; area,
    location, part of town, part of the city, part of the town, side of town, neighbourhood, neighborhood, district,
    region; food, cuisine, food type; author, writer, wrote, written; gender; processor, cpu, chip; battery,
    battery life, runtime; screen, display, screen size; storage, disk space; ram, memory; warranty, guarantee;
    shipping, delivery; address, directions; phone number, telephone, telephone number, contact; postcode, post code,
    postal code, zip code; resolution; panel; connection, connectivity; discount, coupon; return policy, refund;
    opening hours
""")
PRICE = PROPERTIES[0]
# What "bigger" and "faster" measure where no column has the scale's own name: a column in one of these dimensions.
SCALE_DIMENSIONS = {
    "size": ("length", "people", "volume", "area", "bedrooms", "seats", "cups"),
    "length": ("length", "pages", "time"),
    "width": ("length",),
    "weight": ("weight",),
    "speed": ("frequency", "speed", "bandwidth", "rpm"),
    "power": ("power",),
    "noise": ("loudness",),
    "brightness": ("light", "nits"),
    "temperature": ("temperature",),
}

# Words for one feature or value: a product that has any of them has it.
SAME = _groups("""
    wireless, cordless; wired, corded; noise cancelling, noise canceling, noise cancellation, anc,
    cancel noise, cancels noise; 4k, uhd, ultra hd; 1440p, qhd, quad hd; 1080p, full hd, fhd; usb c, type c, usb type c;
    wifi, wi fi;
    lte, cellular, 4g; touchscreen, touch screen; ultrawide, ultra wide; backlit, backlight, backlighting;
    grey, gray; aluminium, aluminum; wood, wooden; wool, woollen, woolen; gold, golden; vegetarian, veggie;
    waterproof, water proof; men, mens, male, man; women, womens, female, woman, ladies; kids, children, child
""")
# These only stand for one another as the values of a column.
SAME_VALUE = _groups(f"""
    cheap, inexpensive, affordable, cheaply, on a budget, budget friendly, bargain, economical, cheaper, cheapest,
    low priced, low price, low cost, least expensive; moderate, moderately, mid range, midrange, mid priced,
    medium priced, reasonably priced, reasonable, average priced, fair price, fairly priced, mid price, average price,
    medium price, middle price, middle priced, medium range, middle range, middle of the road, moderate price,
    moderately expensive, medium cost, mid level, mid tier, modestly priced, decently priced, modest price;
    expensive, pricey, upscale, fancy, high end, luxury, costly, posh, high priced, most expensive, priciest, upmarket,
    fine dining, high price, high class, top end, top of the line, classy, swanky, ritzy, splurge;
    centre, center, central, centrally, downtown, middle of town, middle of the town, middle of the city,
    heart of the city, heart of town, inner city, midtown;
    north, northern, north side; south, southern, south side; east, eastern, east side; west, western, west side; spain,
    spanish; france, french; italy, italian; germany, german; japan, japanese; china, chinese; india, indian; britain,
    british, uk, english;
    mexico, mexican; thailand, thai; portugal, portuguese; turkey, turkish; korea, korean; vietnam,
    vietnamese; lebanon, lebanese; greece, greek; {CLOTHES_SIZES};
    in stock, instock, available now
""")
# A product is taken to be one of each family, so a second takes the place of the first.
COLOURS = frozenset(
    listed("""black, white, grey, gray, silver, gold, red, pink, orange, yellow, green, blue, navy, purple, violet,
        brown, beige, cream, teal, turquoise, olive, maroon, tan""")
)
# A point of the compass before one of these regions is part of its name.
COMPASS = frozenset(listed("north, south, east, west, northern, southern, eastern, western, central, middle"))
REGIONS = frozenset(
    listed("african, africa, american, america, asian, asia, european, europe, indian, korean, eastern")
)
AUDIENCES = frozenset(listed("men, women, kids, boys, girls, children"))
FAMILIES = [
    COLOURS,
    frozenset(listed("leather, cotton, wool, silk, linen, denim, nylon, polyester, down, synthetic, suede, canvas")),
    frozenset(listed("wood, wooden, oak, pine, walnut, steel, aluminium, aluminum, plastic, glass, ceramic, carbon")),
    frozenset(listed("wired, wireless, corded, cordless")),
]

# The words that each property takes, where the catalogue has no column for it.
FAMILY_OF = {
    "colour": COLOURS,
    "color": COLOURS,
    "material": FAMILIES[1] | FAMILIES[2],
    "connection": FAMILIES[3],
    "resolution": frozenset(listed("hd, fhd, qhd, uhd, 4k, 8k, 1080p, 1440p")),
    "panel": frozenset(listed("oled, amoled, lcd, ips, retina")),
    "processor": frozenset(listed("intel, amd, ryzen, celeron, snapdragon, i3, i5, i7, i9")),
}
FAMILY_OF |= dict.fromkeys(("cpu", "chip"), FAMILY_OF["processor"])
_RIVALS = """
    intel, amd; dslr, mirrorless; mechanical, membrane; android, ios, windows, linux; gas, electric, manual;
    indoor, outdoor; hardback, paperback; sweet, dry; men, women, kids, boys, girls
"""
RIVALS = [*FAMILIES, FAMILY_OF["resolution"], FAMILY_OF["panel"], *map(frozenset, _groups(_RIVALS))]

# Matters of degree and of use. They order a list and exclude nothing; words in one row count for one another.
SOFT = _groups("""
    gaming, gamer, game; travel, traveler, traveller, travelling, trip, portable, portability, commute, commuting;
    beginner, entry level, novice, starter, newbie, amateur, aspiring, learning, user friendly;
    professional, work, business, productivity, office; photography, photographer, photo, picture;
    fitness, exercise, workout, gym, running, runner, sport, sporty; student, school, college, university, study;
    entertainment, movie, film, streaming; music, audio, listening; creative, editing, designer;
    everyday, casual, daily; comfortable, comfy, comfort, cosy, cozy; durable, sturdy, rugged, tough, robust, reliable;
    premium, high end, luxury, flagship, luxurious; simple, basic, easy; stylish, sleek, elegant, beautiful, cute;
    lightweight, light, compact, slim, thin, portable; powerful, performance; versatile; modern; classic; romantic
""")

# A noun that adds nothing to the feature before it: "4K video recording", "RGB lighting".
TAILS = frozenset(
    listed("""connectivity, connection, technology, tech, design, port, key, switch, lighting, light, recording, sensor,
        panel, resolution, mode, system, setting, style, finish, monitoring, compatibility, graphic, card, video""")
)
# A word that means little without the next one: "dual SIM" is not met by "dual camera".
LEADS = frozenset(listed("dual, double, triple, quad, multi, multiple, full, extra, ultra, auto, smart, free, active"))
