"""Exercise 4: checkpoints.

A checkpoint names a moment in a conversation. It lives in the database, so any program can go on from it.

  chat.checkpoint(name)              saves one
  chat.user.resume(name)             gives a conversation that goes on from it, blind to what was said since
  chat.append(message, reply)        saves an exchange
  chat.context(question).messages    is what memory would put into the prompt
  Store(file, embedder=None)         opens a database, and store.user(user_id) one user in it

Resuming makes a new branch only if something has been said since. Until then, it gives the same conversation.

Check it with:  python exercises/4_checkpoints.py
"""

from memlens.lab.exercises import check
from memory import Store  # noqa: F401


def branch(chat, name, messages):
    """Save a checkpoint called `name`. Try each message from there, with any reply, and return the conversations."""
    raise NotImplementedError("write this function")


def prompt_at(file, user_id, name, question):
    """The program has restarted. Return the prompt's messages for `question`, as they stood at the checkpoint."""
    raise NotImplementedError("write this function")


if __name__ == "__main__":
    check("4_checkpoints", globals())
