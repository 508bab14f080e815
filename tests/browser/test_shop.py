"""The Shopping page in a real browser: uploads, reloads and downloads."""

from playwright.sync_api import expect

from benchmarks.driver import choose, click, say, settle, visit

TENTS = """\
Name,Kind of tent,Type,Price,Sale price
Dome,Tent,Outdoor,320,250
Tunnel,Tent,Outdoor,410,
Mat,Pad,Outdoor,30,
"""


def upload(page, folder, text, name="tents.csv"):
    file = folder / name
    file.write_text(text, "utf-8")
    click(page, "Catalogue")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Which column is which?")).to_be_visible()


def downloaded(page):
    click(page, "Filter and chart")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the table").click()
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    return download.value.path().read_text("utf-8-sig").splitlines()[1:]


def test_the_shop_answers_without_memory_and_downloads_the_table_on_screen(server, page):
    visit(page, f"{server.url}/shopping?user=shopper")
    say(page, "looking for a tablet")
    say(page, "compare the first and the second")
    assert len(downloaded(page)) == 2
    say(page, "under $450")
    assert ["BetaTab Lite" in row for row in downloaded(page)] == [True]
    page.get_by_text("Compare: without memory").click()
    expect(page.get_by_text("Without memory (")).to_be_visible()
    expect(page.locator("table:visible").first).not_to_contain_text("Mouse")
    page.reload()  # the comparison outlasts it
    expect(page.locator("table:visible")).to_contain_text("Mouse")


def test_an_uploaded_catalogue_asks_for_its_columns_and_then_sells(server, page, tmp_path):
    visit(page, f"{server.url}/shopping?user=camper")
    upload(page, tmp_path, "Ware;Betrag\nDome tent 2 kg;120,50\nTunnel tent 5 kg;310,00\n")
    choose(page, "Name", "Ware")
    choose(page, "Price", "Betrag")
    click(page, "Shop from this catalogue")
    table = say(page, "a tent under 3 kg").locator("tbody")
    expect(table).to_contain_text("120.50")
    expect(table).not_to_contain_text("Tunnel")


def test_a_conversation_keeps_its_catalogue_or_says_that_it_is_gone(server, page, tmp_path):
    visit(page, f"{server.url}/shopping?user=hiker")
    upload(page, tmp_path, TENTS)
    choose(page, "Category", "Kind of tent")
    click(page, "Shop from this catalogue")
    say(page, "a tent")
    visit(page, f"{server.url}/shopping?user=hiker")
    expect(page.get_by_text("Catalogue: tents.csv")).to_be_visible()
    expect(say(page, "under 300")).to_contain_text("1. Dome: price 250")  # the sale price outlasts the chooser
    server.restart()
    visit(page, f"{server.url}/shopping?user=hiker")
    expect(page.get_by_text("tents.csv, which is no longer loaded")).to_be_visible()
    upload(page, tmp_path, TENTS)
    choose(page, "Category", "Kind of tent")
    click(page, "Shop from this catalogue")
    settle(page)
    expect(say(page, "make it 500")).to_contain_text("2 tents match")
