"""The library code behind each step. A function's body is run by the button, and shown on the page as it stands.

So each uses nothing but its arguments. The lesson passes the built-in engine as `answer`, and its own `print`.
"""

import inspect
from collections.abc import Callable
from textwrap import dedent

from memory import Context, Store

Engine = Callable[[Context, str], str]
Print = Callable[..., None]

_STAND_IN = """

def answer(context, message):  # your model goes here
    print(f"\\n> {message}\\n{context.receipt}")
    return "Noted."

"""


def listing(function: Callable[..., None], database: str = ":memory:", **values: object) -> str:
    """A function's body as a whole program: what it is passed is defined above it."""
    body = dedent(inspect.getsource(function).partition(" -> None:\n")[2])
    stand_in = _STAND_IN if "answer" in inspect.signature(function).parameters else ""
    given = "".join(f"{name} = {value!r}\n" for name, value in values.items()).replace("'", '"')
    return f'from memory import Store\n{stand_in}\nstore = Store("{database}")\n{given}{body}'


def window(store: Store, answer: Engine, exchanges: int) -> None:
    chat = store.user("student").conversation("assistant")
    chat.configure(exchanges=exchanges, policy="drop", recall=False)
    for message in ["My name is Sam", "What is my name?"]:
        context = chat.context(message)  # what memory puts back
        chat.append(message, answer(context, message))  # save the exchange


def budget(store: Store, answer: Engine, policy: str) -> None:
    chat = store.user("student").conversation("assistant")
    chat.configure(budget=80, policy=policy, recall=False)
    chat.append("My dog's name is Biscuit", "What a good name.")
    chat.append("How long should a walk be?", "Most dogs are happy with half an hour, twice a day.")
    chat.append("Is rain a problem?", "Not at all, so long as there is a towel by the door.")
    chat.append("What about very hot days?", "Go early or late, carry water, and keep off pavements.")
    chat.append("Are sticks safe to chase?", "They can splinter, so a rubber ball is safer to throw.")
    chat.append("Is swimming good exercise?", "It is, in calm water that is easy to climb out of.")
    answer(chat.context("What is my dog's name?"), "What is my dog's name?")


def facts(store: Store, answer: Engine, print: Print) -> None:
    user = store.user("student")
    for message in ["My name is Sam", "I love hiking", "I play the cello"]:
        user.conversation("assistant").append(message, "Noted.")  # this takes its facts too
    chat = user.new_conversation("assistant")
    answer(chat.context("Hello", pin=lambda fact: fact.attribute == "name"), "Hello")
    for meaning in [False, True]:
        print(user.rank("Suggest a mountain trail", k=1, meaning=meaning))


def checkpoint(store: Store, answer: Engine) -> None:
    store.user("student").erase()  # so that it can be run again
    chat = store.user("student").conversation("assistant")
    chat.append("I live in Leeds", "Noted.")
    chat.checkpoint("before the break")
    answer(chat.context("Where do I live?"), "Where do I live?")
    chat.append("I moved to Porto", "Noted.")


def resume(store: Store, answer: Engine) -> None:
    chat = store.user("student").resume("before the break")
    answer(chat.context("Where do I live?"), "Where do I live?")


def shoppers(store: Store, answer: Engine) -> None:
    for user, message in [
        ("jim001", "looking for a tablet"),
        ("bond007", "I want a laptop"),
        ("jim001", "at least 128GB storage"),
        ("bond007", "at least 128GB storage"),
        ("stranger", "at least 128GB storage"),
    ]:
        chat = store.user(user).conversation("shop")  # it can reach this user's rows, and no others
        chat.append(message, answer(chat.context(message), message))


def tools(store: Store, answer: Engine) -> None:
    chat = store.user("student").conversation("research")
    for message in ["How tall is Mount Everest?", "Who first climbed it?"]:
        reply = answer(chat.context(message), message)  # the agent calls its tools in here
        chat.append(message, reply)  # and their results are not saved


def reading(store: Store, print: Print) -> None:
    chat = store.user("student").conversation("assistant")
    for message in [
        "I live in Leeds",
        "My sister lives in Porto",
        "Is Oslo a good place to live?",
        "Now I live in York",
    ]:
        for clause in chat.read(message).sentences:
            print(clause.text, clause.act, clause.about, clause.topic)
        chat.append(message, "Noted.")
    print(chat.user.facts(history=True))
