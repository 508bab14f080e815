import json
from argparse import Namespace

import pytest

from memlens.cli.files import show_catalog
from memlens.settings import Settings
from memlens.shopping.app import Shop
from memlens.shopping.catalog import load_catalog
from tests.support.shopper import converse, ids

SHOPIFY = """\
Handle,Title,Body (HTML),Vendor,Type,Published,Option1 Name,Option1 Value,Variant Grams,Variant Price,Image Src
mug,Camp Mug,<p>Steel &amp; enamel</p><ul><li>350 ml</li></ul>,Fjord,Mug,true,Color,Blue,180,14.00,https://a.test/1
mug,,,,,,,Red,180,9.50,
mug,,,,,,,,,,https://a.test/2
pan,Draft Pan,,Fjord,Pan,false,Title,Default Title,0,30,
pot,Pot,,Ibex,Pot,true,Title,Default Title,0,25,
"""
WOOCOMMERCE = """\
ID,Type,SKU,Name,Published,Visibility in catalog,Date sale price ends,Sale price,Regular price,Categories,Parent,\
Grouped products,Attribute 1 name,Attribute 1 value(s)
1,variable,fleece,Fleece,1,visible,,,,Outdoor > Jackets,,,Size,"S, M"
2,variation,fleece-s,Fleece - S,1,visible,,,60,,fleece,,Size,S
3,variation,fleece-m,Fleece - M,1,visible,,55,65,,id:1,,Size,M
4,simple,sock,Sock,1,visible,2001-01-01,4,6,Outdoor > Socks,,,,
5,simple,secret,Secret,1,hidden,,,9,Outdoor,,,,
6,grouped,kit,Kit,1,visible,,,,Outdoor,,"sock, secret",,
"""
MERCHANT = """\
id\ttitle\timage_link\tprice\tsale_price\titem_group_id\tcolor\tproduct_type
a1\tLamp\thttps://a.test/1\t40.00 EUR\t35.00 EUR\ta\tWhite\tHome > Lighting
a2\tLamp\thttps://a.test/2\t42.00 EUR\t\ta\tBlack\tHome > Lighting
b1\tRug\thttps://a.test/3\t90.00 EUR\t\t\t\tHome > Rugs
"""
MAGENTO = """\
sku,store_view_code,product_type,categories,name,product_online,visibility,price,special_price,\
special_price_to_date,is_in_stock,additional_attributes,configurable_variations,associated_skus
V-S-Tan,,simple,,Vest-S-Tan,1,Not Visible Individually,40.000000,,,1,"has_options=0,size=S,color=Tan",,
V-M-Tan,,simple,,Vest-M-Tan,1,Not Visible Individually,40.000000,,,1,"has_options=0,size=M,color=Tan",,
V-L-Tan,,simple,,Vest-L-Tan,2,Not Visible Individually,30.000000,,,1,"has_options=0,size=L,color=Tan",,
V,,configurable,"Default Category/Men/Vests,Default Category",Vest,1,"Catalog, Search",,,,1,\
"has_options=1,material=Wool|Silk","sku=V-S-Tan,size=S,color=Tan|sku=V-M-Tan,size=M,color=Tan|sku=V-L-Tan,size=L",
V,de,configurable,,Weste,,,,,,,,,
H,,simple,Default Category/Hats,Hat,1,Catalog,20,15,12/31/2199,1,,,
C,,simple,Default Category/Hats,Cap,1,Catalog,12,5,1/2/19,1,,,
B,,simple,Default Category/Hats,Beret,1,Catalog,9,,,0,,,
P,,simple,,Spare pin,1,Not Visible Individually,1,,,1,,,
G,,grouped,Default Category/Hats,Hat set,1,Catalog,,,,1,,,"H=1.0000,B=1.0000"
K,,bundle,Default Category/Hats,Hat kit,1,Catalog,0,80,,1,,,
"""
WIX = """\
handleId,fieldType,name,collection,price,surcharge,visible,discountMode,discountValue,inventory,cost,\
productOptionName1,productOptionType1,productOptionDescription1,additionalInfoTitle1,additionalInfoDescription1
p1,Product,Gown,Dresses;New,80.0,,true,PERCENT,25.0,0,7,Colour ,COLOR,"rgb(0,0,0):Black;#fff:White;red:Red",,
p1,Variant,,,,20.0,true,,,3,,,,"rgb(0,0,0):Black",,
p1,Variant,,,,,true,,,0,,,,#fff:White,,
p1,Variant,,,,,false,,,5,,,,red:Red,,
p2,Product,Slip,Dresses,30.0,,true,AMOUNT,4.0,InStock,,Size,DROP_DOWN,S;M,Care,<p>Washable</p>
p3,Product,Wrap,Dresses,10.0,,true,PERCENT,0.0,OutOfStock,,,,,,
"""
NEW_WIX = """\
handle,fieldType,name,visible,plainDescription,categorySlugs,media,price,inventory,productOptionName1,productOptionChoices1
oil,PRODUCT,Oil,TRUE,<p>Cold pressed</p>,olive-oils,,9,IN_STOCK,Size,250 ml;1 L
oil,VARIANT,,TRUE,,,,9,IN_STOCK,Size,250 ml
oil,VARIANT,,TRUE,,,,24,IN_STOCK,Size,1 L
oil,MEDIA,,,,,a~mv2.png,,,,
"""
ETSY = """\
TITLE,DESCRIPTION,PRICE,CURRENCY_CODE,QUANTITY,TAGS,IMAGE1,VARIATION 1 TYPE,VARIATION 1 NAME,VARIATION 1 VALUES,SKU
Moss ring,,30,GBP,4,green_stone,https://a.test/1,Ring size,Ring size,"6,7","R-6,R-7"
Fern ring,,35,GBP,2,,https://a.test/2,Custom,Name,"Engraved,Plain",F1
Gone ring,,5,GBP,0,,https://a.test/3,,,,G1
"""
PHONES = """\
Handle,Title,Type,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant Price,Variant Inventory Tracker,\
Variant Inventory Qty,Variant Inventory Policy,Status
flint,Flint One,Phone,Storage,64GB,Color,Black,300,shopify,2,deny,active
flint,,,,64GB,,Green,300,shopify,0,continue,
flint,,,,256GB,,Black,520,shopify,1,deny,
flint,,,,256GB,,Green,520,shopify,0,deny,
shale,Shale Two,Phone,Storage,128GB,Color,Black/Green,410,,0,deny,active
chalk,Chalk Six,Phone,Storage,256GB,Color,Green,90,,,,unlisted
"""


def prices(catalog):
    return {product["id"]: product["price"] for product in catalog.products()}


def test_shopify_variants_fold_into_their_product_at_its_lowest_price():
    catalog = load_catalog(SHOPIFY.encode())
    assert prices(catalog) == {"mug": 9.5, "pot": 25}
    mug = catalog.product(0)
    assert mug["description"] == "Steel & enamel\n350 ml"
    assert mug["specs"] == {"vendor": "Fjord", "weight_g": 180, "color": "Blue; Red", "volume_ml": 350}
    assert catalog.report.left_out == {"hidden or not published": [5]}


def test_woocommerce_products_cost_what_they_cost_today():
    catalog = load_catalog(WOOCOMMERCE.encode())
    assert prices(catalog) == {"1": 55, "4": 6, "6": 6}
    assert [(one["price"], one["specs"]) for one in catalog.product(0)["variants"]] == [
        (60, {"size": "S"}),
        (55, {"size": "M"}),
    ]
    assert catalog.report.left_out == {"hidden or not published": [6]}


def test_a_merchant_feed_gets_its_line_ends_back():
    feed = b"id,title,price,image_link,description\n1,Vase,9 EUR,,Height: 26 cmMaterial: GlassMade for a MacBook\n"
    vase = load_catalog(feed).product(0)
    assert vase["description"] == "Height: 26 cm\nMaterial: Glass\nMade for a MacBook"
    assert vase["specs"] == {"height_cm": 26}


def test_a_merchant_feed_folds_its_item_groups():
    catalog = load_catalog(MERCHANT.encode())
    assert (prices(catalog), catalog.currency) == ({"a1": 35, "b1": 90}, "EUR")
    assert catalog.product(0)["specs"] == {"color": "White; Black"}
    assert ids(converse(Shop(catalog), "black lighting")[0]) == ["a2"]
    assert catalog.report.unused == ["image_link", "item_group_id"]


def test_magento_children_fold_into_their_configurable_product():
    catalog = load_catalog(MAGENTO.encode())
    assert prices(catalog) == {"V": 40, "H": 15, "C": 12, "G": 15, "K": None}
    vest = catalog.product(0)
    assert (vest["name"], vest["specs"]) == ("Vest", {"size": "S; M", "color": "Tan", "material": "Wool; Silk"})
    assert set(catalog.categories) == {"Men", "Vests", "Hats"}
    assert catalog.report.left_out == {"hidden or not published": [4, 10], "out of stock": [9]}


def test_a_wix_price_has_its_surcharge_and_then_its_discount():
    catalog = load_catalog(WIX.encode())
    assert prices(catalog) == {"p1": 75, "p2": 26}
    assert [product["specs"] for product in catalog.products()] == [{"color": "Black"}, {"size": "S; M"}]
    assert catalog.mentions("washable").tolist() == [False, True]


def test_a_newer_wix_export_prices_each_variant():
    answer, _ = converse(Shop(load_catalog(NEW_WIX.encode())), "olive oil, at least 500 ml")
    assert (ids(answer), "price 24" in answer.reply) == (["oil"], True)


def test_etsy_variations_are_choices_and_a_list_of_skus_is_no_id():
    catalog = load_catalog(ETSY.encode())
    assert (prices(catalog), catalog.currency) == ({"1": 30, "F1": 35}, "GBP")
    assert catalog.table["name"].tolist() == ["Moss ring", "Fern ring"]
    assert catalog.product(0)["specs"] == {"tags": "green stone", "size": "6; 7"}
    assert any("may cost more" in warning for warning in catalog.report.warnings)


@pytest.mark.parametrize("published", ["0", "-1", "'-1", "2", "FALSE"])
def test_only_published_woocommerce_products_are_sold(published):
    export = f"ID,Type,Name,Published,Regular price,Parent\n1,simple,Sock,1,6,\n2,simple,Hat,{published},3,\n"
    assert prices(load_catalog(export.encode())) == {"1": 6}


@pytest.mark.parametrize("gone", ["out of stock", "out_of_stock", "Out Of Stock"])
def test_a_feed_leaves_out_what_is_out_of_stock(gone):
    feed = f"id,title,price,availability\n1,Vase,9 EUR,{gone}\n2,Bowl,7 EUR,preorder\n"
    assert prices(load_catalog(feed.encode())) == {"2": 7}


def test_choosing_one_column_keeps_an_exports_sale_prices():
    assert prices(load_catalog(WOOCOMMERCE.encode(), columns={"id": "SKU"})) == {"fleece": 55, "sock": 6, "kit": 6}


@pytest.mark.parametrize(
    ("messages", "matches", "said"),
    [
        (["phones"], ["flint", "shale"], "2 phones match, cheapest first:\n1. Flint One: price 300, 64 GB storage"),
        (["a phone with 256GB"], ["flint"], "price 520"),
        (["a phone with 256GB under 500"], [], "to “up to 520” would give 1 match"),
        (["a green phone with 256GB"], [], "Nothing fits"),
        (["a phone, not black"], ["flint"], "price 300"),
        (["the most expensive phone"], ["flint", "shale"], "1. Flint One: price 520"),
        (["a phone with 256GB", "does the first one come in green?"], ["flint"], "yes, color Black / Green, price 300"),
        (["phones", "how much is the Flint One?"], ["flint", "shale"], "price 520, 256 GB storage"),
    ],
)
def test_conditions_hold_for_one_variant_together(messages, matches, said):
    answer, _ = converse(Shop(load_catalog(PHONES.encode())), *messages)
    assert ids(answer) == matches
    assert said in answer.reply


@pytest.mark.parametrize(
    ("header", "cells"), [("In stock", "no yes"), ("Stock", "0 4"), ("Availability", "sold-out ok")]
)
def test_a_plain_tables_sold_out_product_comes_last_and_is_marked(header, cells):
    table = "Name,Type,Price,{}\nAsh,Vase,5,{}\nElm,Vase,9,{}\n".format(header, *cells.split())
    answer, _ = converse(Shop(load_catalog(table.encode())), "a vase")
    assert answer.reply.endswith("1. Elm: price 9\n2. Ash: price 5, out of stock")


@pytest.mark.parametrize(("ends", "price"), [("1 Jan 2001", 6), ("36892", 6), ("soon", 6), ("5 May 2199", 4), ("", 4)])
def test_a_sale_counts_only_until_its_date_however_that_is_written(ends, price):
    assert prices(load_catalog(WOOCOMMERCE.replace("2001-01-01", ends).encode()))["4"] == price


def test_an_export_is_known_by_headers_in_capitals_and_a_total_is_no_product():
    headers, rows = WIX.split("\n", 1)
    assert prices(load_catalog(f"{headers.upper()}\n{rows}".encode())) == {"p1": 75, "p2": 26}
    assert len(load_catalog(f"{ETSY}Total,,70,,6\n".encode())) == 2


def test_the_command_prints_each_product_once(tmp_path, capsys):
    (tmp_path / "phones.csv").write_text(PHONES, "utf-8")
    show_catalog(Namespace(file=tmp_path / "phones.csv", json=True), Settings())
    assert [json.loads(line)["id"] for line in capsys.readouterr().out.splitlines()] == ["flint", "shale"]


DEPARTMENTS = """\
sku,product_type,categories,name,product_online,price
M,simple,Default Category/Men/Jackets,Ridge,1,80
W,simple,Default Category/Women/Jackets,Tarn,1,90
T,simple,Default Category/Women/Hats,Peak,1,20
"""
SIZES = """\
Title,URL handle,Type,Option1 name,Option1 value,Price
Owl,owl,Shirt,Size,2X-Large,20
Cat,cat,Shirt,Size,XXL,21
Fox,fox,Shirt,Size,XL,22
Loom,loom,Rug,Size,120 x 170 cm,90
Weft,weft,Rug,Size,200 x 290 cm,240
Flask,flask,Bottle,Size,946 ml (32 oz),20
Sip,sip,Bottle,Size,500 ml,12
"""


@pytest.mark.parametrize(
    ("export", "said", "found"),
    [
        (DEPARTMENTS, "a women's jacket", ["W"]),
        (DEPARTMENTS, "jackets | for women | men's instead", ["M"]),
        (DEPARTMENTS, "what do you have for women?", ["T", "W"]),
        (SIZES, "a shirt in 2XL", ["cat", "owl"]),
        (SIZES, "a rug of at least 250 cm", ["weft"]),
        (SIZES, "a bottle of at least 32 oz", ["flask"]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_departments_and_sizes_are_found_however_they_are_spelled(export, said, found):
    answer, _ = converse(Shop(load_catalog(export.encode())), *said.split(" | "))
    assert sorted(ids(answer)) == found
