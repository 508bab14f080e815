"""The starter's four exercises, in their order. Each is checked on real conversations in a scratch store."""

import sys
from typing import Any, NoReturn

from memlens.lab.exercises import checkpoints, facts, policies

EXERCISES = {
    "1_window": policies.WINDOW,
    "2_summary": policies.SUMMARY,
    "3_facts": facts.FACTS,
    "4_checkpoints": checkpoints.CHECKPOINTS,
}


def check(exercise: str, names: dict[str, Any]) -> NoReturn:
    """The last line of an exercise's file: print what passes, and exit with 0 if all does."""
    sys.exit(0 if EXERCISES[exercise].report(names) else 1)
