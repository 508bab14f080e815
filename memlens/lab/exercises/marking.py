"""An exercise is a list of promises, each with a check that says how it was broken."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from memlens.lab.worker import describe


@dataclass(frozen=True)
class Exercise:
    functions: tuple[str, ...]  # that the student writes
    checks: Mapping[str, Callable[..., Iterator[str]]]  # a check is given those functions, and yields their faults

    def faults(self, names: Mapping[str, Any]) -> dict[str, str]:
        """Each promise with its first fault, which is empty if it is kept. `names` are the student's file's."""
        if missing := [name for name in self.functions if not callable(names.get(name))]:
            return dict.fromkeys(self.checks, f"The file has no function called {missing[0]}.")

        def fault(check: Callable[..., Iterator[str]]) -> str:
            try:
                return next(check(*(names[name] for name in self.functions)), "")
            except Exception as error:
                return describe(error, names.get("__file__", ""))

        return {promise: fault(check) for promise, check in self.checks.items()}

    def report(self, names: Mapping[str, Any], success: str = "Well done.") -> bool:
        faults = self.faults(names)
        passed = sum(not fault for fault in faults.values())
        print(*as_lines(faults), sep="\n")
        print(
            f"\n{passed} of {len(faults)} checks pass. {'Edit it and run again.' if any(faults.values()) else success}"
        )
        return passed == len(faults)


def as_lines(faults: Mapping[str, str]) -> list[str]:
    return [f"FAIL  {promise}\n      {fault}" if fault else f"ok    {promise}" for promise, fault in faults.items()]
