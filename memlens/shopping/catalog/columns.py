"""Which column is the name, the price and so on, told from the headers and checked against the cells."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import pandas as pd

from memlens.shopping.catalog.records import ROLES, FileReport, NeedsColumns
from memlens.shopping.catalog.units import currency_of
from memory import InputError
from memory.language import fold

# Whole headers, best first, once `_core` has taken off words such as "product" and "USD".
_HEADERS = {
    "id": "id, sku, code, handle, handle id, url handle, asin, uniq id, no, number, ref, reference, nr, "
    "artikelnummer, isbn",
    "name": "name, title, product, item, model name, model, produktname, bezeichnung, nombre, nom, nome, naam, titel",
    "category": "category, categories, category name, main category, category path, category tree, type, kind, "
    "department, google category, group, collection, genre, section, aisle, dept, family, class, line, "
    "kategorie, categoria, categorie",
    "price": "price, selling price, current price, our price, final price, discounted price, discount price, "
    "offer price, regular price, unit price, retail price, sale price, list price, cost, rent, rrp, msrp, mrp, "
    "preis, precio, prix, prezzo, preco, prijs",
    "rating": "rating, ratings, average rating, avg rating, stars, star rating, review score, score, points, "
    "bewertung, valoracion",
    "description": "description, long description, desc, body html, body, details, about, summary, short description, "
    "features, specs, specifications, overview, tasting notes, notes, highlights, blurb, info, information, remarks, "
    "comments, beschreibung, descripcion, descrizione",
}
_RANK = {
    name.replace(" ", ""): (role, n) for role, names in _HEADERS.items() for n, name in enumerate(names.split(", "))
}
_NOT_THE_PRICE = "compare date range old was shipping currency delivery postage deposit discount saving savings running"
# Failing those, a header with one of these words will do, unless it has one of the words after them.
_LOOSE = {
    "id": ("id sku", "category brand parent seller vendor shop store user group"),
    "name": (
        "name title",
        "brand category seller vendor shop store user author option attribute file seo color colour",
    ),
    "category": ("category", "id code"),
    "price": ("price rent", _NOT_THE_PRICE),
    "rating": (
        "rating ratings stars score",
        "no num number count total age energy waterproof temperature temp comfort ip power water",
    ),
    "description": ("description desc details features notes specs summary", "seo meta"),
}
_FILLER = frozenset(["product", "products", "item", "prod", "article", "listing", "variant", "the", "g", "in"])
_SIGN = re.compile(r"[$€£₹¥₩₦₱₺]|\bRs\b")
_SAMPLE = 500


@lru_cache(maxsize=4096)
def header_words(header: str) -> tuple[str, ...]:
    """ "Product_Name", "productName" and "PRODUCT NAME" have the same words."""
    return tuple(re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", header[:200]))))


def plain(header: str) -> str:
    return " ".join(header_words(header))


def _core(header: str) -> str:
    said = header_words(re.sub(r"\(.*|\[.*", "", header[:200]))
    core = "".join(word for word in said if word not in _FILLER and not currency_of(word)) or "".join(said)
    return core if core in _RANK else core.removeprefix("product")


def _rank(header: str, role: str) -> int | None:
    """How well a header suits a role: lower is better, and None is not at all."""
    known, rank = _RANK.get("id" if header == "#" else _core(header), ("", 0))
    if known:
        return rank if known == role else None
    wanted, unwanted = (set(words.split()) for words in _LOOSE[role])
    said = set(header_words(header))
    # A loose "... price" is more likely the price paid than "MRP" is.
    return (11 if role == "price" else 100) if said & wanted and not said & unwanted and len(said) < 6 else None


def recognised(cells: Sequence[str]) -> int:
    """How many roles a row would fill, were it the headers."""
    short = [cell for cell in cells if 0 < len(cell) < 50]
    return sum(any(_rank(cell, role) is not None for cell in short) for role in ROLES)


def sample(column: "pd.Series[str]") -> list[str]:
    """Some filled cells from all along a column."""
    filled = list(filter(None, column.tolist()))
    return filled[:: len(filled) // _SAMPLE + 1]


def _suits(role: str, cells: list[str]) -> bool:
    if not cells:
        return False
    if role in ("price", "rating"):
        return sum(bool(re.search(r"\d|★", cell)) and len(cell) < 60 for cell in cells) >= len(cells) / 3
    return role in ("id", "name") or any(re.search(r"[^\W\d]", cell) for cell in cells)


def choose_roles(cells: pd.DataFrame, chosen: Mapping[str, str], name: str, report: FileReport) -> dict[str, str]:
    """role -> header. The user's choices come first; an empty one says that no column has the role."""
    roles = {role: _chosen_header(cells, role, header, name) for role, header in chosen.items()}
    for role in ROLES:
        if role not in roles:
            ranks = {h: rank for h in cells.columns if h not in roles.values() and (rank := _rank(h, role)) is not None}
            suitable = (h for h in sorted(ranks, key=ranks.__getitem__) if _suits(role, sample(cells[h])))
            roles[role] = next(suitable, "")
    for role, is_like in (("price", _like_prices), ("rating", _like_ratings)):
        if not roles[role] and role not in chosen:
            roles[role] = next((h for h in cells.columns if h not in roles.values() and is_like(h, cells[h])), "")
    if not roles["name"] and any(roles.values()) and "name" not in chosen:
        free = [header for header in cells.columns if header not in roles.values()]
        roles["name"] = next((h for h in [*free[:2], roles["description"]] if h and _like_names(cells[h])), "")
        if roles["name"]:
            report.warnings.append(f"No header says “name”, so the names were taken from “{roles['name']}”.")
    found = {role: roles[role] for role in ROLES if roles[role]}
    if "name" not in found:
        missing = [role for role in ("name", "price") if role not in found and (role == "name" or role not in chosen)]
        empty = [h for h in report.headers if _rank(h, "name") is not None and not (h in cells and any(cells[h]))]
        unnamed = f"none of its headers ({_listed(report.headers)}) says “name” or “title”"
        cause = f"“{empty[0]}” is empty" if empty else unnamed
        raise NeedsColumns(f"{name} needs a column of product names, and {cause}.", report.headers, missing, found)
    return found


def _like_prices(header: str, column: "pd.Series[str]") -> bool:
    """Sums of money under any header: it speaks of a cost or names a currency, or the cells carry a currency's sign."""
    said, cells = set(header_words(header)), sample(column)
    if said & set(_NOT_THE_PRICE.split()) or not _suits("price", cells):
        return False
    signed = sum(bool(_SIGN.search(cell)) and len(cell) < 20 for cell in cells) > len(cells) / 2
    coded = any(currency_of(code) == code for code in re.findall(r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])", header[:200]))
    return (
        signed or coded or bool(_SIGN.search(header) or said & {"cost", "fee", "fare", "retail", "mrp", "rrp", "msrp"})
    )


def _like_ratings(header: str, column: "pd.Series[str]") -> bool:
    """Under "reviews", a fraction tells marks from a count."""
    if not set(header_words(header)) & {"review", "reviews", "rated", "feedback"}:
        return False
    cells = sample(column)
    return any("." in cell for cell in cells) and all(re.fullmatch(r"(\d|10)(\.\d\d?)?", cell) for cell in cells)


def _like_names(column: "pd.Series[str]") -> bool:
    cells = column.head(_SAMPLE).tolist()
    wordy = {cell for cell in cells if re.search(r"[^\W\d]{3}", cell) and "://" not in cell and len(cell) < 80}
    return len(wordy) > 0.7 * len(cells)


def _chosen_header(cells: pd.DataFrame, role: str, header: str, name: str) -> str:
    if role not in ROLES:
        raise InputError(f"A column cannot be chosen for “{role}”; the roles are {', '.join(ROLES)}.")
    if not header or header in cells.columns:
        return header
    for candidate in cells.columns:
        if plain(candidate) == plain(header):
            return candidate
    raise InputError(f"{name} has no column “{header}”; its headers are {_listed(list(cells.columns))}.")


def _listed(headers: Sequence[str]) -> str:
    return ", ".join(header[:40] for header in headers[:12]) + (", …" if len(headers) > 12 else "")
