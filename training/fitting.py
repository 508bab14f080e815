"""From labelled rows to a head's weights, by logistic regression."""

import hashlib
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.language import Linear, MiniLM


class Row(NamedTuple):
    features: Sequence[str]
    numbers: NDArray[np.float32] | None  # such as MiniLM's vector
    label: str


@dataclass(frozen=True)
class Recipe:
    """How to fit one head."""

    name: str
    rows: Callable[[MiniLM | None], Sequence[Row]]  # given None, the rows for words alone
    trust: float = 1.0  # scikit-learn's C: the higher, the more closely the weights follow the examples
    stretch: float = 6.0  # what the numbers count for beside a word, as a unit vector's are small
    least: int = 2  # rows that a feature must be in to get weights
    meaning: bool = True  # False for a head that has only weights for words

    def digest(self) -> str:
        """Changes with the examples, and with the code that makes features of them."""
        rows = sorted((row.label, sorted(row.features)) for row in self.rows(None))
        return hashlib.sha256(repr((rows, self.trust, self.stretch, self.least)).encode()).hexdigest()


def fit_linear(recipe: Recipe, rows: Sequence[Row], digest: str = "") -> Linear:
    from scipy import sparse
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    counts = Counter(feature for row in rows for feature in set(row.features))
    index = {name: n for n, name in enumerate(sorted(name for name, count in counts.items() if count >= recipe.least))}
    cells = np.array([(n, index[name]) for n, row in enumerate(rows) for name in row.features if name in index])
    table = sparse.csr_matrix((np.ones(len(cells), np.float32), cells.T), shape=(len(rows), len(index)))
    if rows[0].numbers is not None:
        numbers = np.array([row.numbers for row in rows], np.float32) * recipe.stretch
        table = sparse.hstack([table, sparse.csr_matrix(numbers)], format="csr")
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):  # further steps change no choice
        model = LogisticRegression(C=recipe.trust, max_iter=80).fit(table, [row.label for row in rows])
    weights, bias = model.coef_.T.astype(np.float32), model.intercept_.astype(np.float32)
    if len(model.classes_) == 2:  # scikit-learn gives one column for two labels
        weights, bias = np.hstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
    labels = [str(label) for label in model.classes_]
    return Linear(labels, index, weights[: len(index)], weights[len(index) :] * recipe.stretch, bias, digest)
