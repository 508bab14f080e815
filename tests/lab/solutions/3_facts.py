import re

from memory import Claim

COMMON = {"my", "is", "what", "who", "the"}


def my_extractor(message, background):
    stated = re.findall(r"\bmy ([\w ]+?) is ([^.!?]+)(?:[.!]|$)", message, re.I)
    return [
        Claim(f"My {thing} is {value}", attribute=thing.lower(), value=value, single=True) for thing, value in stated
    ]


def words(text):
    return set(re.findall(r"\w+", text.lower())) - COMMON


def my_recall(facts, question):
    def shared(fact):
        return len(words(fact.text) & words(question))

    return sorted(filter(shared, facts), key=shared, reverse=True)
