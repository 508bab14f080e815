"""The check that `my_policy.py` runs: the exercise for the hour in class."""

import inspect

from memlens.lab.exercises.policies import RULES
from memory import Policy


def check(policy: Policy) -> bool:
    """Print what passes and what does not, and say whether all is well."""
    file = policy.__code__.co_filename if inspect.isfunction(policy) else ""
    return RULES.report({"my_policy": policy, "__file__": file}, "Your policy works.")
