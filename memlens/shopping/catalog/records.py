"""A catalogue as the shop sees it, once its file has been read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from memlens.shopping.catalog.units import convert
from memory import InputError
from memory.language import counted

MAX_BYTES = 50 * 10**6
MAX_PRODUCTS = 200_000
ROWS_A_PRODUCT = 5  # on average, in a file at that limit: variants and images have rows too
ROLES = ("id", "name", "category", "price", "rating", "description")
SEPARATOR = "; "  # between the values of one cell in a choice column
BOTH = " & "  # between the parts of one option: a shirt in "Black & White; Red"
YES_NO = ("no", "yes")  # the values of a column that says whether a product has something


@dataclass(frozen=True)
class Field:
    """A column that a filter can name."""

    key: str  # the column in the table: "price", "ram_gb", "area"
    label: str  # for people: "price", "RAM", "area"
    kind: Literal["number", "choice", "text"]  # a choice has a small set of values; text is for answers only
    unit: str = ""  # what its numbers are held in: "GB", "in", "kg"
    words: tuple[str, ...] = ()  # what a shopper may call it, in lower case: "ram", "memory"
    values: tuple[str, ...] = ()  # a choice's values, commonest first
    option: bool = False  # the shopper picks one of a cell's values, so "not red" leaves a "Red; Blue" shirt
    # Amounts that the catalogue gives in two units at once, with the figure that it gives in `unit`.
    stated: Mapping[tuple[float, str], float] = field(default_factory=dict, compare=False)

    def figure(self, value: float, unit: str) -> float | None:
        """An amount in this field's unit. A stated figure wins: with "1 kg (2.2 lb)", 2.2 lb is 1 kg and not 0.998."""
        converted = self.stated.get((value, unit)) or convert(value, unit, self.unit)
        # Inches that were rounded to centimetres come back as they were: 15.49 cm is 6.1, and not 6.098.
        return round(converted, 2) if converted and (unit, self.unit) == ("cm", "in") else converted


@dataclass
class FileReport:
    """How a file was understood."""

    form: str = ""  # "comma-separated text", "Shopify export"
    headers: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)  # role -> the header that plays it
    currency: str = ""
    products: int = 0
    specs: dict[str, int] = field(default_factory=dict)  # a field's label -> how many products have a value
    unused: list[str] = field(default_factory=list)  # headers of links, stock codes and the like
    left_out: dict[str, list[int]] = field(default_factory=dict)  # why -> the rows' line numbers
    warnings: list[str] = field(default_factory=list)

    def leave_out(self, why: str, lines: Sequence[int]) -> None:
        if lines:
            self.left_out.setdefault(why, []).extend(lines)

    def sentences(self) -> list[str]:
        """The report as plain text, for the page and the terminal."""
        priced = f", priced in {self.currency}" if self.currency else ""
        lists = {
            "Columns": [f"{role} from “{header}”" for role, header in self.roles.items()],
            "Also found": [f"{label} for {count:,}" for label, count in self.specs.items()],
            "Not used": self.unused,
        }
        article = "an" if self.form[:1] in "AEIOU" else "a"
        return [
            f"{counted(self.products, 'product')} from {article} {self.form}{priced}.",
            *(f"{title}: {', '.join(items)}." for title, items in lists.items() if items),
            *(f"Left out, {why}: {name_lines(lines)}." for why, lines in self.left_out.items()),
            *self.warnings,
        ]


def name_lines(lines: Sequence[int]) -> str:
    lines = sorted(set(lines))  # variants may share a line
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:5]))}{more}"


class NeedsColumns(InputError):
    """The headers do not say which column is which. Load again with `columns` chosen from `headers`."""

    def __init__(self, message: str, headers: Sequence[str], missing: Sequence[str], guessed: Mapping[str, str]):
        super().__init__(message)
        self.headers = list(headers)
        self.missing = list(missing)  # roles
        self.guessed = dict(guessed)  # role -> header


def too_large(name: str, max_bytes: int) -> InputError:
    return InputError(f"{name} is larger than the limit of {max_bytes / 10**6:.3g} MB; split it, or remove columns.")


def too_many(name: str) -> InputError:
    return InputError(f"{name} has more than {MAX_PRODUCTS:,} products, which is the limit; split it.")
