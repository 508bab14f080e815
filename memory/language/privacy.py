"""What must not be kept: a secret, or a message that says not to save it."""

from collections.abc import Sequence

from memory.language import forms
from memory.language.reading import Reading, Sentence, as_sentence
from memory.language.tokens import Token

NOT_SAVED = "[not saved]"
TAIL = 6  # tokens
_CODE = frozenset("([{=")
_CREDENTIALS = frozenset(
    (
        "password",
        "passcode",
        "passphrase",
        "pw",
        "pin",
        "code",
        "key",
        "token",
        "login",
        "number",
        "ssn",
        "cvv",
        "answer",
    )
)
_DENYING = ("dont", "didnt", "not", "no", "never", "off", "out")


def off_the_record(reading: Reading) -> bool:
    orders = (sentence for sentence in reading.doing("withholds") if sentence.act.sure > 0.5)
    if any(s.act.sure > 0.9 or any(token.word in _DENYING for token in s.tokens) for s in orders):
        return True
    told = [sentence for sentence in reading.doing("tells") if sentence.standing.label != "passing"]
    if told and any(s.topic.label == "same" and s.start > told[0].start for s in reading.doing("forgets")):
        return True  # "I take lithium. Forget that."
    # A missed cut must not let it through, so what follows a "don't" is read by itself too.
    own = (sentence for sentence in reading.sentences if not sentence.quoted and sentence is not reading.note)
    tails = (s.tokens[at : at + TAIL] for s in own for at in range(1, len(s.tokens)) if _says_dont(s.tokens, at))
    return any(as_sentence(reading.text, tail).act.chance("withholds") > 0.8 for tail in tails)


def is_afterthought(reading: Reading) -> bool:
    """ "Don't save that", in a message of its own."""
    alone = len(reading.doing("withholds", "chat", "no")) == len(reading.sentences)
    points = any(token.word in ("that", "it") for s in reading.doing("withholds") for token in s.tokens)
    return alone and points and off_the_record(reading)


def _says_dont(tokens: Sequence[Token], at: int) -> bool:
    """As an order, and not as in "I don't"."""
    words = [token.word for token in tokens[at - 1 : at + 2]]
    return (words[1] == "dont" or words[1:] == ["do", "not"]) and words[0] not in ("i", "we", "you", "they", "just")


def secrets(reading: Reading) -> list[str]:
    """The passwords, keys and card numbers in a message. A password that follows "remember that" is meant to stay."""
    found = [reading.text[start:end] for start, end in forms.keys_and_cards(reading.text)]
    for sentence in reading.sentences:
        if sentence is not reading.note:
            found += [_whole(each, sentence, reading.text) for each in _passwords(sentence)]
    # "password: hunter2" is cut in two at its colon.
    said = reading.text[: reading.note.start if reading.note else None]
    found += [said[start:end].rstrip(".,;!?") for start, end in forms.passwords(said) if ":" in said[start - 2 : start]]
    return [secret for secret in found if secret not in NOT_SAVED]


def _whole(password: str, sentence: Sentence, text: str) -> str:
    """A mark inside it, as in "Zx9!kelp", may have been taken for the end of its sentence."""
    rest = text[sentence.end :]
    if not sentence.text.endswith(password) or not rest[:1].strip():
        return password
    return password + rest.split(maxsplit=1)[0].rstrip(".,;!?")


def _passwords(sentence: Sentence) -> list[str]:
    """Talk of passwords, and code that handles them, gives none away and must stay whole."""
    text, words = sentence.text, [token.word for token in sentence.tokens]
    sounds_it = sentence.act.label == "tells" and sentence.topic.chance("secret") > 0.5
    found = [text[start:end] for start, end in forms.passwords(text)]
    if sounds_it and sentence.standing.label != "passing" and len(words) <= 16 and not _CODE.intersection(text):
        # The tagger's value may be only a part of it, so all that touches the value goes too.
        start = text.find(value := sentence.span("value", least=0))
        whole = text[text.rfind(" ", 0, start) + 1 : (text + " ").find(" ", start + len(value))]
        named = [token.word for token in sentence.tokens if token.start - sentence.start < start]
        if _CREDENTIALS.intersection(named) and named[-1] in (*_CREDENTIALS, "is", "'s", ":", "to", "now"):
            found = [whole] if sentence.personal or not whole.isalpha() else found
    plain_word_counts = sentence.personal or (sounds_it and "if" not in words)
    # Code assigns with "=", and a person says "is": after that, a bracket is part of the password.
    given = [each for each in found if f" is {each}" in text or not _CODE.intersection(each) - {"="}]
    return [each for each in given if plain_word_counts or not each.isalpha()]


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
