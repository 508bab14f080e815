"""A head is a table of weights: add up the rows of a sentence's features, and the largest sum names its label."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

WEIGHTS = Path(__file__).parent / "weights"
MEANING = "its meaning"  # stands for MiniLM's part among the reasons for a choice


@dataclass(frozen=True)
class Choice:
    """What a head says of a sentence."""

    label: str
    sure: float  # from 0 to 1
    odds: dict[str, float] = field(default_factory=dict, repr=False)  # of each label; they add up to 1
    explain: Callable[[], tuple[str, ...]] = field(default=tuple, repr=False, compare=False)

    @property
    def because(self) -> tuple[str, ...]:
        """The features that weighed most for it. Few choices are ever asked why."""
        return self.explain()

    def chance(self, *labels: str) -> float:
        return sum(self.odds.get(label, 0.0) for label in labels)


@dataclass(frozen=True)
class Linear:
    labels: list[str]
    rows: dict[str, int]  # where each feature's weights are
    weights: NDArray[np.float32]  # features by labels
    dense: NDArray[np.float32]  # numbers, such as MiniLM's vector, by labels
    bias: NDArray[np.float32]
    digest: str = ""  # of the examples that it was fitted to

    def odds(self, features: Iterable[str], numbers: NDArray[np.float32] | None = None) -> dict[str, float]:
        import numpy as np

        rows = [row for row in map(self.rows.get, features) if row is not None]
        scores = self.bias + self.weights.take(rows, axis=0).sum(axis=0)
        if numbers is not None:
            scores += numbers @ self.dense
        raised = np.exp(scores - scores.max())
        return dict(zip(self.labels, (raised / raised.sum()).tolist(), strict=True))

    def choose(
        self, features: Collection[str], numbers: NDArray[np.float32] | None = None, but: Collection[str] = ()
    ) -> Choice:
        """The likeliest label, `but` for some that cannot be."""
        odds = self.odds(features, numbers)
        if but:
            left = sum(share for label, share in odds.items() if label not in but) or 1.0
            odds = {label: share / left for label, share in odds.items() if label not in but}
        label = max(odds, key=odds.__getitem__)
        return Choice(label, odds[label], odds, partial(self._reasons, label, features, numbers))

    def _reasons(self, label: str, features: Iterable[str], numbers: NDArray[np.float32] | None) -> tuple[str, ...]:
        known, column = [feature for feature in features if feature in self.rows], self.labels.index(label)
        pulls = dict(zip(known, self.weights[[self.rows[f] for f in known], column].tolist(), strict=True))
        if numbers is not None:
            pulls[MEANING] = float(numbers @ self.dense[:, column])
        strongest = sorted(pulls, key=pulls.__getitem__, reverse=True)[:3]
        return tuple(feature for feature in strongest if pulls[feature] > 0)

    def save(self, file: Path) -> None:
        import numpy as np

        names = json.dumps({"labels": self.labels, "features": list(self.rows), "digest": self.digest}).encode()
        coarse = (np.round(self.weights * 32) / 32 + 0.0).astype(np.float16)  # most become 0, which packs small
        dense = self.dense.astype(np.float16)
        np.savez_compressed(file, names=np.frombuffer(names, np.uint8), weights=coarse, dense=dense, bias=self.bias)


def weights_file(name: str, meaning: bool) -> Path:
    return WEIGHTS / f"{name}.{'meaning' if meaning else 'words'}.npz"


@cache
def head(name: str, meaning: bool = False) -> Linear:
    """A fitted head: over words and MiniLM's vectors, or over words alone."""
    import numpy as np

    with np.load(weights_file(name, meaning)) as saved:
        names = json.loads(saved["names"].tobytes())
        weights, dense, bias = (saved[part].astype(np.float32) for part in ("weights", "dense", "bias"))
    rows = {feature: row for row, feature in enumerate(names["features"])}
    return Linear(names["labels"], rows, weights, dense, bias, names["digest"])


@cache
def topics() -> dict[str, str]:
    """Each topic, with how many values it holds: "single", "keyed" (one for each thing) or "many"."""
    return dict(json.loads((WEIGHTS / "topics.json").read_text("utf-8")))
