import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlens.shopping.catalog import MAX_PRODUCTS, NeedsColumns, load_catalog, to_csv
from memory import InputError

HEADERS = ["SKU", "Name", "Category", "Price", "Rating", "Weight (kg)", "Description"]
ROWS = [
    ["007", "Ridge Solo", "Tent", 149.99, 4.5, 1.125, "Light, and quick to pitch"],
    ["008", "Café Dome", "Tent", 1299.5, 4.1, 2.4, "Roomy"],
    ["009", "Trail Pack", "Backpack", 75, 4, 1, "40 litres"],
]


def text(rows=(HEADERS, *ROWS), separator=",", spell=str):
    out = io.StringIO()
    cells = ([cell if isinstance(cell, str) else spell(cell) for cell in row] for row in rows)
    csv.writer(out, delimiter=separator).writerows(cells)
    return out.getvalue()


def workbook(*sheets, price_format="General"):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in sheet["D"]:
            cell.number_format = price_format
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def products(data, **options):
    catalog = load_catalog(data.encode() if isinstance(data, str) else data, **options)
    return [catalog.product(row) for row in range(len(catalog))]


def test_a_clean_file_is_read_as_written():
    assert products(text())[0] == {
        "id": "007",
        "name": "Ridge Solo",
        "category": "Tent",
        "price": 149.99,
        "currency": None,
        "rating": 4.5,
        "description": "Light, and quick to pitch",
        "specs": {"weight_kg": 1.125},
    }


UNTIDY = {
    "tabs": text(separator="\t"),
    "bars": text(separator="|"),
    "decimal commas": text(separator=";", spell=lambda number: str(number).replace(".", ",")),
    "thousands marks": text(spell=lambda number: f"{number:,}"),
    "full-width digits": text().replace("149.99", "１４９．９９"),
    "separate accents": text().replace("é", "e\u0301"),
    "windows-1252": text().encode("cp1252"),
    "utf-16": text(separator="\t").encode("utf-16"),
    "byte-order mark": text().encode("utf-8-sig"),
    "old Mac line ends": text().replace("\r\n", "\r"),
    "separator hint": "sep=;\n" + text(separator=";"),
    "title and empty rows": text([["Price list, spring"], [], HEADERS, ROWS[0], [""] * 7, *ROWS[1:]]),
    "total and note": text([HEADERS, *ROWS, ["", "Total", "", 1524.49], ["Prices include tax"]]),
    "headers and a row again": text([HEADERS, ROWS[0], HEADERS, *ROWS]),
    "other headers": text([["item_id", "productName", "TYPE", "Unit Price", "Stars", "weight_kg", "Details"], *ROWS]),
    "workbook": workbook([["Read me"]], [["Spring list"], [], HEADERS, *ROWS]),
}


@pytest.mark.parametrize("kind", UNTIDY)
def test_an_untidy_file_gives_the_clean_result(kind):
    assert products(UNTIDY[kind]) == products(text())


def test_a_file_that_is_not_utf_is_read_as_windows_1252_with_a_warning():
    warning = "The file was read as windows-1252. If letters look wrong, save it as UTF-8."
    assert load_catalog(UNTIDY["windows-1252"]).report.warnings == [warning]
    assert load_catalog(UNTIDY["utf-16"]).report.warnings == []


@pytest.mark.parametrize(
    ("cell", "price", "currency"),
    [
        ("₹1,29,999", 129999, "INR"),
        ("1.299,00 €", 1299, "EUR"),
        ("CHF 1'299.50", 1299.5, "CHF"),
        ("160.00 AED", 160, "AED"),
        ("$1.5k", 1500, "USD"),
        ("£950 pcm", 950, "GBP"),
        ("Free", 0, None),
        ("#DIV/0!", None, None),
        ("-5", None, None),
        ("on request", None, None),
    ],
)
def test_prices_are_read_in_any_spelling(cell, price, currency):
    product = products(f"name\tprice\nA\t{cell}\nB\t2\n")[0]
    assert (product["price"], product["currency"]) == (price, currency)


def test_a_workbook_gives_its_currency_in_the_format_of_its_cells():
    product = products(workbook([HEADERS, *ROWS], price_format="[$€-407] #,##0.00"))[1]
    assert (product["price"], product["currency"]) == (1299.5, "EUR")


def test_ratings_share_one_scale():
    found = products("name\trating\nA\t4.5 out of 5\nB\t4,5\nC\t9/10\nD\t★★★★☆\nE\tn/a\n")
    assert [product["rating"] for product in found] == [4.5, 4.5, 4.5, 4, None]


def test_a_sale_price_is_the_price_unless_a_column_was_chosen():
    data = "name,price,sale price\nA,20,18\nB,30,\n"
    assert [product["price"] for product in products(data)] == [18, 30]
    assert [product["price"] for product in products(data, columns={"price": "price"})] == [20, 30]


@pytest.mark.parametrize(
    ("header", "cell", "role"),
    [
        ("Unit Cost", "50", "price"),
        ("Amount (GBP)", "50", "price"),
        ("Each", "$50", "price"),
        ("Delivery Cost", "$5", None),
        ("Avg Review", "4.5", "rating"),
        ("Reviews", "4", None),
    ],
)
def test_an_unusual_header_gets_its_role_from_its_words_and_cells(header, cell, role):
    roles = load_catalog(f"name,{header}\nAlto,{cell}\n".encode()).report.roles
    assert roles == {"name": "name"} | ({role: header} if role else {})


def test_whatever_is_doubtful_is_told_with_its_line():
    catalog = load_catalog("id,name,price\n1,A,$5\n1,B,ask\n3,,$7\n4,D,€8\n5,E,1,299\n6,F,$9\n".encode())
    assert catalog.table["id"].tolist() == ["1", "1-2", "4", "6"]
    assert list(catalog.report.left_out.values()) == [[6], [4]]
    told = "\n".join(catalog.report.sentences())
    assert "“ask” cannot be read and counts as unknown (line 3)" in told
    assert "not in USD count as unknown (line 5)" in told
    assert "repeated ids in “id” were made distinct by position (line 3)" in told


def test_a_point_before_three_digits_of_a_price_is_not_guessed_in_silence():
    catalog = load_catalog(b"name;price\nA;1.200\nB;500\n")
    assert catalog.numbers("price").tolist() == [1200, 500]
    assert "1.200" in catalog.report.warnings[0]


def test_only_names_are_needed_and_price_words_are_a_choice():
    catalog = load_catalog(b"name,price\nLotus,cheap\nMill,expensive\n")
    assert catalog.table["id"].tolist() == ["1", "2"]
    assert {key: field.values for key, field in catalog.fields.items()} == {"price_level": ("cheap", "expensive")}


def test_unknown_headers_are_asked_about_and_can_be_chosen():
    data = b"Vara;Grupp;Belopp\nKaffe;Dryck;1,79\n"
    with pytest.raises(NeedsColumns, match="column of product names") as asked:
        load_catalog(data)
    assert (asked.value.headers, asked.value.missing) == (["Vara", "Grupp", "Belopp"], ["name", "price"])
    assert products(data, columns={"name": "vara", "price": "Belopp"})[0]["price"] == 1.79
    with pytest.raises(InputError, match="no column “Pris”"):
        load_catalog(data, columns={"price": "Pris"})
    with pytest.raises(InputError, match="the roles are"):
        load_catalog(data, columns={"cost": "Belopp"})


def test_names_are_taken_from_a_likely_column_with_a_warning():
    catalog = load_catalog(b"Wine,Price\nClos Vert,14\nGran Toro,32\n")
    assert catalog.report.roles["name"] == "Wine"
    assert "taken from “Wine”" in catalog.report.warnings[0]


BAD = {
    "is empty": b" \n\n",
    "no products below": b"name,price\n",
    "is not a table": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "is not a table; save": b'[{"name": "A"}]',
    "old or password-protected": b"\xd0\xcf\x11\xe0" + bytes(99),
    "is damaged": workbook([HEADERS, *ROWS])[:900],
    "not closed on line 3": b'name,price\nA,1\n"B,2\nC,3\n',
    "more than 200,000 products": b"name\n" + b"a\n" * (MAX_PRODUCTS + 20_000),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_gets_a_sentence_that_names_the_cause(cause):
    with pytest.raises(InputError, match=f"^shop.csv .*{cause}"):
        load_catalog(BAD[cause], "shop.csv")


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no catalogue at .*gone\.csv"):
        load_catalog(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="cannot be read"):
        load_catalog(tmp_path)


def test_the_size_limit_counts_a_workbook_unpacked():
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        load_catalog(b"name\n" * 300_000, max_bytes=10**6)
    packed = io.BytesIO(workbook([HEADERS, *ROWS]))
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/filler", bytes(2**21))
    with pytest.raises(InputError, match="once unpacked, is larger"):
        load_catalog(packed.getvalue(), max_bytes=10**6)


def test_progress_runs_from_nothing_to_all():
    heard = []
    load_catalog(text().encode(), progress=lambda share, step: heard.append((share, step)))
    shares = [share for share, _ in heard]
    assert [step for _, step in heard[:2]] == ["Reading the file", "Reading the columns"]
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


CELLS = st.sampled_from(
    [
        *HEADERS,
        "",
        "?",
        "%",
        "(kg)",
        "RAM",
        "1,5",
        "1.200",
        "8GB",
        "yes",
        "no",
        "-",
        "<b>",
        "A",
        "1e9",
        "€",
        "Total",
        "0",
    ]
)


@given(st.lists(CELLS, max_size=4), st.lists(st.lists(CELLS, min_size=1, max_size=5), max_size=5))
def test_any_table_loads_with_distinct_ids_or_is_refused_in_words(headers, rows):
    try:
        found = products(text([["Name", *headers], *rows]))
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert len({product["id"] for product in found}) == len(found) > 0


def test_a_download_cannot_carry_a_formula():
    catalog = load_catalog(b'name,Low (C),description\n=1+1,-5,@SUM(A1)\n+A1,2,"ok;=B2"\n')
    rows = list(csv.reader(io.StringIO(to_csv(catalog.table[["name", "low_c", "description"]]).decode("utf-8-sig"))))
    assert rows[1:] == [["'=1+1", "-5", "'@SUM(A1)"], ["'+A1", "2", "ok;'=B2"]]


def test_an_empty_column_of_names_is_named_as_the_cause():
    with pytest.raises(InputError, match="“Title” is empty"):
        load_catalog(b"Title,Price\n,10\n,12\n")


def test_what_the_descriptions_count_is_a_spec():
    catalog = load_catalog(b"name,description\nLow,Has 3 shelves and 2 options.\nTall,Has 6 shelves and 4 options.\n")
    assert catalog.product(1)["specs"] == {"shelves": 6}
