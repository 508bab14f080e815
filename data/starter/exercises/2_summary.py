"""Exercise 2: the summary.

A window forgets the start of a conversation. Summarise the oldest turns into one note, and send that in their place:

  return [note, *newest]

The note is a plain string, and costs estimate_tokens(note): about one token for four characters. You need no model.
Choosing what to copy, and cutting it to length, is a summary too.

  1. If the whole conversation fits, return it as it is.
  2. Otherwise share the budget between the note and the newest messages.
  3. Never pass the budget, even one of 0 tokens.

Check it with:  python exercises/2_summary.py
Then score it:  memlens score exercises/2_summary.py
"""

from memlens.lab.exercises import check
from memory import estimate_tokens  # noqa: F401


def my_policy(messages, tokens):
    """`messages` is the whole conversation, oldest first. Each has .id, .role and .text."""
    raise NotImplementedError("write this function")


if __name__ == "__main__":
    check("2_summary", globals())
