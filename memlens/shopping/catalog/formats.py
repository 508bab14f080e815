"""What each shop platform's export means, as data. `exports.py` reads them all in one way.

Headers are written as `columns.plain` gives them, and every string is a pattern that must match the whole.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

Test = Mapping[str, str]  # header -> a pattern for its cell; a row meets the test if any of them matches

_NO = r"false|no|0(\.0*)?"
_NONE_LEFT = r"0([.,]0*)?|-\d.*"


@dataclass(frozen=True)
class Format:
    name: str
    marks: tuple[str, ...]  # the headers that tell it
    kept: str  # the columns that matter to a shopper, beside the price and the options
    sold_out: tuple[Test, ...]  # a row that meets them all
    price: str = "price"

    # Which rows are one product. Others refer to a row by any of its `names`.
    names: tuple[tuple[str, str], ...] = ()  # a prefix and a header
    parent: str = ""  # the column in which a row gives its product's name
    variant: Test = field(default_factory=dict)  # which of those rows are for sale, unlike a row for an image
    listed: str = ""  # or the column in which a product lists its variants: "sku=A,size=S|sku=B,size=M"
    members: str = ""  # the column in which a set lists its products; it costs what the cheapest does
    own: str = ""  # the columns that a variant has for itself. It takes the others from its product

    options: Mapping[str, str] = field(default_factory=dict)  # the header of an option's name -> that of its values
    separator: str = ""  # between an option's values
    fixed: Test = field(default_factory=dict)  # rows whose options leave nothing to choose, and only describe them
    pairs: str = ""  # a column of further columns: "material=Wool,pattern=Striped"
    details: str = ""  # columns that go on from the description

    sale: str = "sale price"
    sale_dates: tuple[str, str] = ("", "")  # the first date of the one, and the last of the other
    surcharge: str = ""
    discount: tuple[str, str] = ("", "")  # whether it is a "percent", and how much
    unpriced: Test = field(default_factory=dict)  # the price column does not say what these cost

    hidden: Test = field(default_factory=dict)
    hidden_alone: Test = field(default_factory=dict)  # sold only as another product's variant

    renamed: Mapping[str, str] = field(default_factory=dict)
    tidied: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # header -> a pattern and its replacement
    caveat: str = ""  # told where a product has options


FORMATS = (
    Format(
        "Wix export",
        marks=("handle( id)?", "field type", "name"),
        kept="handle( id)?|name|(plain )?description|collection|category slugs|brand|ribbon",
        names=(("", "handle( id)?"),),
        parent="handle( id)?",
        variant={"field type": "variant"},
        own=r"visible|inventory|product option (description|choices) ?\d",
        options={r"product option name ?(\d)": r"product option (description|choices) ?\1"},
        separator=";",
        details=r"additional info description ?\d",
        surcharge="surcharge",
        discount=("discount mode", "discount value"),
        hidden={"visible": _NO},
        sold_out=({"inventory": f"out.?of.?stock|{_NONE_LEFT}"}, {"pre order enabled": f"|{_NO}"}),
        tidied={
            r"product option (description|choices) ?\d": (r"(?<![^;])(#\w+|rgba?\([^()]*\)|[a-z]+):", ""),  # a swatch
            "category slugs": ("-", " "),
        },
    ),
    Format(
        "Shopify export",
        marks=("(url )?handle", "title"),
        kept="(url )?handle|title|body html|description|vendor|type|tags|product category|variant grams"
        "|weight value grams|.* product metafields .*",
        price="(variant )?price",
        names=(("", "(url )?handle"),),
        parent="(url )?handle",
        variant={"(variant )?price": ".+", "option1 value": ".+"},
        own=r"variant .*|option\d value|inventory .*|continue selling .*|weight value grams",
        options={r"option(\d) name": r"option\1 value"},
        hidden={"published( on online store)?": _NO, "status": "draft|archived|unlisted"},
        sold_out=(
            {"(variant )?inventory tracker": ".+"},
            {"(variant )?inventory (qty|quantity)": _NONE_LEFT},
            {"variant inventory policy|continue selling .*": f"deny|{_NO}"},
        ),
        renamed={"variant grams|weight value grams": "Weight (g)", "(.*) product metafields .*": r"\1"},
        tidied={
            "variant grams|weight value grams": (r"^[0.,]+$", ""),
            r"option\d value": ("^Default Title$", ""),
            "product category": ("^Uncategorized$", ""),
        },
    ),
    Format(
        "WooCommerce export",
        marks=("type", "name", "regular price", "parent|visibility in catalog"),
        kept=r"id|sku|name|(short )?description|categories|tags|brands|(weight|length|width|height) \w+",
        price="regular price",
        names=(("", "sku"), ("id:", "id")),
        parent="parent",
        variant={"type": ".*variation.*"},
        members="grouped products",
        own=r"published|in stock|backorders allowed|attribute \d+ .*|(weight|length|width|height) \w+",
        options={r"attribute (\d+) name": r"attribute \1 values? ?s?"},
        separator=r"(?<!\\),",
        fixed={"type": "(?!vari).*"},
        sale_dates=("date sale price starts", "date sale price ends"),
        hidden={"published": r"(?!(1(\.0)?|true|yes)$).+", "visibility in catalog": "hidden"},
        sold_out=({"in stock": _NO}, {"backorders allowed": f"|{_NO}"}),
    ),
    Format(
        "Magento export",
        marks=("sku", "product type", "product online|visibility|attribute set code|configurable variations"),
        kept="sku|name|(short )?description|categories|colou?r|size|material|brand|manufacturer|country of manufacture",
        names=(("", "sku"),),
        parent="sku",  # a row with the same SKU is the product again, for another store view
        listed="configurable variations",
        members="associated skus",
        own="product online|is in stock|manage stock|additional attributes|colou?r|size",
        pairs="additional attributes",
        sale="special price",
        sale_dates=("special (price )?from date", "special (price )?to date"),
        unpriced={"product type": "bundle"},
        hidden={"product online": f"2(\\.0)?|disabled|{_NO}"},
        hidden_alone={"visibility": "not visible individually|1"},
        sold_out=({"is in stock": _NO}, {"manage stock": r"|1(\.0)?"}),
        tidied={"categories": (r"(?<![^,|])(Default|Root) (Category|Catalog)[/,|]?", "")},
    ),
    Format(
        "Etsy export",
        marks=("title", "price", "currency code", "variation 1 (name|values)|image1"),
        kept="listing id|sku|title|description|currency code|tags|materials",
        options={r"variation (\d) name": r"variation \1 values"},
        separator=",",
        sold_out=({"quantity": _NONE_LEFT},),
        tidied={
            "tags|materials": ("_", " "),
            "sku": (r"^[^,]*,.*", ""),  # a list is of its variants' SKUs
            r"variation \d values": (r" US letter\b", ""),  # the scale of a size
        },
        caveat="Etsy exports one price for each listing, its lowest, so some options may cost more than is shown.",
    ),
    Format(
        "Google Merchant feed",
        marks=("(g )?id", "(g )?title", "(g )?price", "(g )?(image link|item group id|availability)"),
        kept="(?!(g )?sale price).*",
        price="(g )?price",
        names=(("", "(g )?item group id"),),
        parent="(g )?item group id",
        variant={"(g )?title": ".+"},
        own=".*",
        sale="(g )?sale price",
        sale_dates=("(g )?sale price effective date",) * 2,
        sold_out=({"(g )?availability": "out.of.stock|discontinued|sold.out"},),
        # Descriptions have lost their markup, and so their line ends: "Height: 26 cmMaterial: GlassMade in Italy".
        tidied={
            "(g )?description": (
                r"(?<![A-Za-z])[a-z]{2,20}\.?(?=[A-Z][a-z])|[a-z](?=[A-Z][a-z]{2,12}:|(?:The|This|Made|Not) )",
                "\\g<0>\n",
            )
        },
    ),
)
