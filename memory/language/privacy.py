"""What must not be kept: a secret, or a message that says not to save it."""

from memory.language import forms
from memory.language.reading import Reading, Sentence

NOT_SAVED = "[not saved]"


def off_the_record(reading: Reading) -> bool:
    return any(sentence.act.sure > 0.5 for sentence in reading.doing("withholds"))


def secrets(reading: Reading) -> list[str]:
    """The passwords, keys and card numbers in a message. A password that follows "remember that" is meant to stay."""
    found = [reading.text[start:end] for start, end in forms.keys_and_cards(reading.text)]
    for sentence in reading.sentences:
        if sentence is not reading.note:
            found += _passwords(sentence)
    return [secret for secret in found if secret not in NOT_SAVED]


def _passwords(sentence: Sentence) -> list[str]:
    text = sentence.text
    if sentence.act.label == "tells" and sentence.topic.chance("secret") > 0.5 and sentence.standing.label != "passing":
        # The tagger's value may be only a part of it, so all that touches the value goes too.
        start = text.find(value := sentence.span("value", least=0))
        return [text[text.rfind(" ", 0, start) + 1 : (text + " ").find(" ", start + len(value))]]
    return [text[start:end] for start, end in forms.passwords(text)]


def without_private(text: str, reading: Reading) -> str:
    """The message that was read, or a reply to it, as it may be saved."""
    private = secrets(reading)
    if off_the_record(reading):
        if text == reading.text:
            return NOT_SAVED
        private += [sentence.value or sentence.text for sentence in reading.doing("tells")]
    for secret in sorted(private, key=len, reverse=True):
        text = text.replace(secret, NOT_SAVED)
    return text
