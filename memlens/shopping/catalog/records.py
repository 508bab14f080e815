"""A catalogue as the shop sees it, once its file has been read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from memory import InputError
from memory.language import counted

MAX_BYTES = 50 * 10**6
MAX_PRODUCTS = 200_000
ROLES = ("id", "name", "category", "price", "rating", "description")
SEPARATOR = "; "  # between the values of one cell in a choice column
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


@dataclass
class Reading:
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
        """The reading as plain text, for the page and the terminal."""
        priced = f", priced in {self.currency}" if self.currency else ""
        lists = {
            "Columns": [f"{role} from “{header}”" for role, header in self.roles.items()],
            "Also found": [f"{label} for {count:,}" for label, count in self.specs.items()],
            "Not used": self.unused,
        }
        return [
            f"{counted(self.products, 'product')} from a {self.form}{priced}.",
            *(f"{title}: {', '.join(items)}." for title, items in lists.items() if items),
            *(f"Left out, {why}: {name_lines(lines)}." for why, lines in self.left_out.items()),
            *self.warnings,
        ]


def name_lines(lines: Sequence[int]) -> str:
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
