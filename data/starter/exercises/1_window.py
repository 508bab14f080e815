"""Exercise 1: the window.

A prompt has no room for a whole conversation. Keep the newest exchanges that fit in `tokens`, with no gaps, and
return their messages oldest first. An exchange is a question with its reply: keep both or neither.

  estimate_tokens(message.text)   what a message costs
  exchanges_of(messages)          the messages in groups: [[question, reply], [question, reply], ...]

Check it with:  python exercises/1_window.py
"""

from memlens.lab.exercises import check
from memory import estimate_tokens, exchanges_of  # noqa: F401


def my_policy(messages, tokens):
    """`messages` is the whole conversation, oldest first. Each has .id, .role and .text."""
    raise NotImplementedError("write this function")


if __name__ == "__main__":
    check("1_window", globals())
