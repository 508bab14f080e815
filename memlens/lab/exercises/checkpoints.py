"""The exercise in which a student branches a conversation, and comes back to a checkpoint after a restart."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from memlens.lab.exercises.marking import Exercise
from memlens.lab.worker import listed
from memory import Conversation, Store

Branch = Callable[[Conversation, str, list[str]], Sequence[Conversation]]
PromptAt = Callable[[str, str, str, str], object]

ONE_BY_ONE = "Resume the checkpoint afresh for each message, and append to that before you resume again."
PAST, IDEAS = "We have one free weekend.", ["What if we go to Ghent?", "What if we go to Lille?", "What if we stay in?"]


def _branches(branch: Branch) -> list[list[str]]:
    """What the user said on each branch."""
    with Store(":memory:", embedder=None) as store:
        chat = store.user("student").conversation("exercise")
        chat.append(PAST, "Lucky you.")
        made = listed(branch(chat, "crossroads", list(IDEAS)), (Conversation,), "branch must return a list of chats")
        return [[message.text for message in one.window() if message.role == "user"] for one in made]


def _one_each(branch: Branch, prompt_at: PromptAt) -> Iterator[str]:
    if (last := [said[-1] for said in _branches(branch) if said]) != IDEAS:
        yield f"The branches end with {last}, and should end with {IDEAS}. {ONE_BY_ONE}"


def _share_the_past(branch: Branch, prompt_at: PromptAt) -> Iterator[str]:
    if not (branches := _branches(branch)) or any(PAST not in said for said in branches):
        yield f'Each branch should begin with "{PAST}" Save a checkpoint, and resume it: a new conversation is empty.'


def _stay_apart(branch: Branch, prompt_at: PromptAt) -> Iterator[str]:
    for said in _branches(branch) or [[]]:
        if len(ideas := [text for text in said if text in IDEAS]) != 1:
            yield f"One branch holds {ideas}. {ONE_BY_ONE}"


def _comes_back(branch: Branch, prompt_at: PromptAt) -> Iterator[str]:
    question = "Where do I live?"
    with TemporaryDirectory(prefix="memlens-lab-", ignore_cleanup_errors=True) as folder:
        file = str(Path(folder, "memory.db"))
        with Store(file, embedder=None) as store:
            chat = store.user("ana").conversation("exercise")
            chat.append("I live in Oslo", "Noted.")
            chat.checkpoint("before the move")
            then = chat.context(question).messages
            chat.append("I moved to Bergen", "Noted.")
        given = prompt_at(file, "ana", "before the move", question)
    if given != then:
        hint = "Bergen came after the checkpoint" if "Bergen" in str(given) else "Return the context's .messages"
        yield f"It gave {str(given)[:120]}, which is not the prompt as it stood. {hint}."


CHECKPOINTS = Exercise(
    ("branch", "prompt_at"),
    {
        "makes one branch for each message": _one_each,
        "gives every branch the shared past": _share_the_past,
        "keeps the branches apart": _stay_apart,
        "gives the same prompt after a restart": _comes_back,
    },
)
