"""Exercise 3: facts and recall.

A window and a summary end with their conversation. A fact belongs to the user, and comes back when it is needed.

my_extractor sees each message from the user. For every sentence that states "my X is Y", return a claim such as:

  Claim("My locker code is 4417", attribute="locker code", value="4417", single=True)

With single=True, a later claim with the same attribute replaces this one. A question states nothing.

my_recall is the search. Return the facts that share a telling word with the question, the best first.

Check it with:  python exercises/3_facts.py
"""

from memlens.lab.exercises import check
from memory import Claim  # noqa: F401


def my_extractor(message, background):
    """`message` is text. You will not need `background`, which holds the facts and messages before it."""
    raise NotImplementedError("write this function")


def my_recall(facts, question):
    """Each fact has .text, .attribute and .value. `question` is text."""
    raise NotImplementedError("write this function")


if __name__ == "__main__":
    check("3_facts", globals())
