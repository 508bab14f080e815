"""Write your own memory policy.

A policy chooses what goes back into the prompt. The one below keeps the newest messages that fit, so it forgets
a rule that the user gave long ago, such as "Always give prices in euros."

In class, change it so that it:
  1. keeps every rule: a message from the user that starts with "Always" or "Never";
  2. spends the tokens that are left on the newest messages, with no gaps;
  3. never passes the budget, even when the rules do not fit;
  4. returns the messages oldest first.

Check that with:  python my_policy.py

At home, change it in any way that you like. A string in the list is a note of your own, in place of old messages.

Score it with:    memlens score my_policy.py
See it with:      memlens --policy-file my_policy.py
"""

import sys

from memlens.lesson.exercise import check
from memory import estimate_tokens


def my_policy(messages, tokens):
    """`messages` is the whole conversation, oldest first. Each has .id, .text and .role (user, assistant or tool)."""
    kept = []
    for message in reversed(messages):
        cost = estimate_tokens(message.text)
        if cost > tokens:
            break
        kept.append(message)
        tokens -= cost
    return sorted(kept, key=lambda message: message.id)


if __name__ == "__main__":
    sys.exit(0 if check(my_policy) else 1)
