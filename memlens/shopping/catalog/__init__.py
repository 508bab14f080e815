"""Any shop's file as a catalogue that can be filtered. `docs/catalogues.md` is the manual."""

from memlens.shopping.catalog.catalog import Catalog, to_csv
from memlens.shopping.catalog.loading import load_catalog
from memlens.shopping.catalog.records import MAX_BYTES, MAX_PRODUCTS, ROLES, Field, FileReport, NeedsColumns

__all__ = [
    "MAX_BYTES",
    "MAX_PRODUCTS",
    "ROLES",
    "Catalog",
    "Field",
    "FileReport",
    "NeedsColumns",
    "load_catalog",
    "to_csv",
]
