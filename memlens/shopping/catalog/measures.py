"""What the catalogue knows about goods in general: units, and the words that name a spec."""

from dataclasses import dataclass
from math import inf

# For each dimension: symbol -> (its size in the dimension's base unit, other spellings). A plural "s" is implied.
_MEASURES: dict[str, dict[str, tuple[float, str]]] = {
    "data": {
        "MB": (0.001, "megabyte"),
        "GB": (1, "gig, gigabyte, gib"),
        "TB": (1000, "terabyte, tera"),
    },
    "length": {
        "mm": (0.1, "millimetre, millimeter"),
        "cm": (1, "centimetre, centimeter"),
        "m": (100, "metre, meter, mtr"),
        "km": (100_000, "kilometre, kilometer"),
        "in": (2.54, "inch, inche, \", '', ”, “, ″, ’’, ´´, zoll, pulgada, pouce"),
        "ft": (30.48, "foot, feet"),
        "mi": (160_934.4, "mile"),
    },
    "weight": {
        "mg": (0.000_001, "milligram"),
        "g": (0.001, "gram, gramme, gm, gr"),
        "kg": (1, "kilo, kilogram, kilogramme"),
        "oz": (0.028_349_523_125, "ounce"),
        "lb": (0.453_592_37, "pound"),
    },
    "volume": {
        "ml": (0.001, "millilitre, milliliter"),
        "cl": (0.01, "centilitre"),
        "L": (1, "litre, liter, ltr"),
        "fl oz": (0.029_573_5, "fl. oz, fl.oz, floz, fluid ounce"),
        "qt": (0.946_353, "quart"),
        "gal": (3.785_41, "gallon"),
        "cu ft": (28.3168, "cu. ft, cubic feet"),
    },
    "area": {
        "m²": (1, "m2, sqm, sq m, sq. m, square metre, square meter"),
        "sq ft": (0.092_903_04, "sqft, sq. ft, sq.ft, ft², ft2, square feet, square foot"),
    },
    "time": {"min": (1 / 60, "minute"), "h": (1, "hr, hour"), "days": (24, "day"), "weeks": (168, "week")},
    "years": {"months": (1 / 12, "month"), "years": (1, "year, yr")},
    "latency": {"ms": (1, "millisecond")},
    "frequency": {"Hz": (1, "hertz"), "kHz": (1e3, ""), "MHz": (1e6, ""), "GHz": (1e9, "gigahertz")},
    "pixels": {"MP": (1, "megapixel, mega pixel, mpx")},
    "charge": {"mAh": (1, ""), "Ah": (1000, "")},
    "energy": {"Wh": (1, "watt hour, whr"), "kWh": (1000, "")},
    "power": {"W": (1, "watt"), "kW": (1000, "kilowatt"), "hp": (745.7, "bhp, horsepower")},
    "voltage": {"V": (1, "volt")},
    "speed": {"km/h": (1, "kmh, kph, kmph"), "mph": (1.609_344, "")},
    "bandwidth": {"Mbps": (1, "mbit/s"), "Gbps": (1000, "gbit/s"), "MB/s": (8, ""), "GB/s": (8000, "")},
    "temperature": {
        "°C": (1, "ºc, ℃, ° c, celsius, degrees celsius, degrees c, degree"),
        "°F": (1, "ºf, ℉, ° f, fahrenheit, degrees fahrenheit, degrees f"),
    },
    "share": {"%": (1, "percent, per cent")},
    "light": {"lm": (1, "lumen")},
    "loudness": {"dB": (1, "decibel, dba")},
    "torque": {"Nm": (1, "")},
    "pressure": {"bar": (1, ""), "psi": (0.068_947_6, "")},
    "fabric weight": {"gsm": (1, "g/m², g/m2")},
}
# Each of these is a dimension of its own.
COUNTS = {
    "people": "person, man, berth, seater, guest",
    "pages": "page",
    "pieces": "piece, pc, pack, pk, count, ct",
    "bedrooms": "bedroom, bed, bhk",
    "bathrooms": "bathroom, bath",
    "gears": "gear, speed",
    "seasons": "season",
    "doors": "door",
    "seats": "seat",
    "drawers": "drawer",
    "ports": "port",
    "cores": "core",
    "keys": "key",
    "buttons": "button",
    "cups": "cup",
    "players": "player",
    "servings": "serving",
    "calories": "calorie, kcal",
    "carats": "carat",
    "DPI": "",
    "rpm": "",
    "fps": "",
    "nits": "",
    "BTU": "",
    "cc": "",
}
_TABLE = _MEASURES | {symbol: {symbol: (1.0, spellings)} for symbol, spellings in COUNTS.items()}
DIMENSION = {symbol: dimension for dimension, units in _TABLE.items() for symbol in units}
SIZE = {symbol: size for units in _TABLE.values() for symbol, (size, _) in units.items()}
SYMBOL = {
    spelling + plural: symbol
    for units in _TABLE.values()
    for symbol, (_, spellings) in units.items()
    for spelling in filter(None, [symbol.lower(), *spellings.split(", ")])
    for plural in ("", "s")
    if not plural or (len(spelling) > 1 and spelling[-1].isalpha() and spelling != "in")
}
# Each row spells one size of clothes.
CLOTHES_SIZES = """xs, x small, extra small; s, small; m, medium; l, large; xl, x large, extra large;
    xxl, 2xl, 2x large, xx large; xxxl, 3xl, 3x large, xxx large"""


@dataclass(frozen=True, eq=False)
class Spec:
    """Something that is measured, such as RAM or weight."""

    name: str
    unit: str
    words: str  # any of these beside an amount says that it is this spec
    hints: str = ""  # these say so too, but a shopper does not call the spec by them
    goods: str = ""  # an amount with no such word is this spec in these kinds of product; "*" is in any
    bounds: tuple[float, float] = (0, inf)  # in `unit`; an amount outside them is something else
    label: str = ""
    fixed: bool = False  # always held in `unit`, and not in the unit that the catalogue uses most

    @property
    def dimension(self) -> str:
        return DIMENSION[self.unit]


COMPUTERS = "laptop notebook ultrabook chromebook macbook computer desktop pc intel ryzen celeron portátil"
PHONES = "phone smartphone iphone mobile tablet ipad"
_SCREENS = f"{COMPUTERS} {PHONES} monitor tv television smartwatch watch ereader kindle"
_PANELS = "hd fhd qhd uhd wqhd wuxga wqxga ips oled amoled lcd qled retina touchscreen ultrawide xdr pantalla"
_PARTS = """frame drop tyre tire fork cable cord hose blade lens driver sensor heel inseam waist chest sleeve strap
    chain pendant handle seat ceiling jack drive"""
_GRAPHICS = "gddr rtx gtx geforce nvidia radeon quadro rx mx dedicated video"
_DRIVES = "hdd rom emmc ufs nvme pcie ssd flash internal hard sshd"

# Where two specs could take an amount, the earlier one does.
SPECS = (
    Spec("ram", "GB", "ram memory", "ddr lpddr sdram unified dimm", bounds=(0.001, 256), label="RAM", fixed=True),
    Spec("storage", "GB", "storage disk space ssd drive capacity", _DRIVES, fixed=True),
    Spec("graphics", "GB", "vram graphics gpu", _GRAPHICS, bounds=(0.2, 48), label="graphics memory", fixed=True),
    Spec(
        "expansion",
        "GB",
        "expansion",
        "expandable upgradable upgradeable microsd microsdxc sd card optane virtual extended",
    ),
    Spec("cache", "MB", "cache"),
    Spec("screen", "in", "screen display", _PANELS, _SCREENS, (0.5, 120), fixed=True),
    Spec("waterproofing", "mm", "waterproofing hydrostatic hh", "waterproof pu column", "tent tarp", (800, 50_000)),
    Spec("water_resistance", "m", "resistance resistant", "waterproof", bounds=(1, 2000)),
    Spec("range", "km", "range", "charge reach", bounds=(0.003, inf)),
    Spec("distance", "km", "distance away", "from", bounds=(0.05, inf)),
    Spec("length", "cm", "length long", "l"),
    Spec("width", "cm", "width wide", "w"),
    Spec("height", "cm", "height tall high", "h"),
    Spec("depth", "cm", "depth deep", "d"),
    Spec("thickness", "mm", "thickness thick thin"),
    Spec("diameter", "cm", "diameter", "dia ø"),
    Spec("travel", "mm", "travel suspension"),
    Spec("wheel", "in", "wheel", "", "bike bicycle mtb", (10, 36)),
    *(Spec(part, "cm", part) for part in _PARTS.split()),
    Spec("size", "cm", "size dimensions", "measures", "*"),
    Spec("weight", "kg", "weight weighs weigh weighing", "", "*"),
    Spec("load", "kg", "load capacity holds supports payload", "rider user hold support max maximum limit"),
    *(Spec(nutrient, "g", nutrient) for nutrient in ("protein", "sugar", "fat", "fibre", "fiber", "caffeine")),
    Spec("volume", "L", "volume capacity holds", "", "*"),
    Spec("floor_area", "m²", "area floor size space", "", "*"),
    Spec(
        "battery",
        "h",
        "battery life runtime playtime playback",
        "listening backup play single run",
        "headphone earbud earphone headset speaker smartwatch laptop lantern headlamp torch flashlight",
        (1, inf),
        "battery life",
    ),
    Spec("charging_time", "h", "charging", "charges recharge recharges"),
    Spec("burn_time", "h", "burn burning", "burns", "candle"),
    *(Spec(term, "days", term) for term in ("trial", "delivery", "returns")),
    Spec("walk", "min", "walk", "walking"),
    Spec("duration", "h", "duration lasts", "last cold hot"),
    Spec("warranty", "years", "warranty guarantee", "guaranteed"),
    Spec("age", "years", "age aged ages old", "matured"),
    Spec("response_time", "ms", "response latency", "", "*"),
    Spec("refresh", "Hz", "refresh rate", f"display screen {_PANELS}", _SCREENS, (30, 1000), "refresh rate"),
    Spec("frequency", "GHz", "frequency clock processor cpu speed", "", "*", (0.1, inf)),
    Spec("camera", "MP", "camera sensor resolution", "", "*"),
    Spec("battery_capacity", "mAh", "battery capacity", "", "*"),
    Spec("battery_energy", "Wh", "battery capacity", "", "*"),
    Spec("power", "W", "power wattage output motor", "", "*"),
    Spec("voltage", "V", "voltage", "", "*"),
    Spec("speed", "km/h", "speed", "", "*"),
    Spec("transfer_speed", "Mbps", "speed transfer read", "", "*"),
    Spec("temperature", "°C", "temperature comfort rated", "", "*", (-inf, inf)),
    Spec("alcohol", "%", "alcohol abv strength", "vol alc", "wine beer whisky whiskey gin rum vodka cider", (0, 80)),
    Spec("cocoa", "%", "cocoa cacao", "", "chocolate"),
    Spec("discount", "%", "discount", "off"),
    Spec("brightness", "lm", "brightness", "", "*"),
    Spec("noise", "dB", "noise loudness", "", "*"),
    Spec("torque", "Nm", "torque", "", "*"),
    Spec("pressure", "bar", "pressure", "", "*"),
    Spec("fabric_weight", "gsm", "fabric paper weight", "", "*"),
    Spec("people", "people", "sleeps people person persons capacity", "", "*", label="capacity"),
    *(Spec(unit.lower(), unit, unit.lower(), "", "*", label=unit) for unit in COUNTS if unit != "people"),
)
