"""How a message was read, and how sure each head was."""

from markupsafe import Markup

from memlens.ui import look
from memory.language import Choice, Reading, Sentence

UNSURE = 0.7
CLAUSES_IN_A_LINE = 2
CLAUSES_IN_A_RECEIPT = 12
# The heads' labels in a reader's words. Any other label, such as a topic, is shown as it is.
WORDS = {
    "tells": "a statement",
    "recalls": "a question to memory",
    "asks": "a question",
    "task": "a task",
    "forgets": "an order to forget",
    "withholds": "an order not to save",
    "keeps": "an order to save",
    "presents": "someone else's words",
    "keyword": "a keyword",
    "yes": "a yes",
    "no": "a no",
    "hello": "a greeting",
    "bye": "a goodbye",
    "chat": "small talk",
    "foreign": "not English",
    "user": "about you",
    "other": "about someone else",
    "nobody": "about nobody",
    "holds": "holds now",
    "changed": "a change",
    "ended": "has ended",
    "once": "held once",
    "same": "the same topic",
}


def choices(sentence: Sentence) -> list[Choice]:
    """The heads that matter for this kind of sentence."""
    if sentence.act.label in ("recalls", "forgets"):
        return [sentence.act, sentence.about, sentence.topic]
    if sentence.act.label != "tells":
        return [sentence.act]
    if sentence.about.label == "nobody":
        return [sentence.act, sentence.about]
    if sentence.standing.label == "passing":
        return [sentence.act, sentence.standing]
    return [sentence.act, sentence.about, sentence.standing, sentence.topic]


def _said(choice: Choice) -> str:
    return WORDS.get(choice.label, choice.label.replace("_", " "))


def _percent(sure: float) -> str:
    return f"{min(int(100 * sure), 99)}%" if sure < 1 else "100%"


def line(reading: Reading) -> Markup:
    """A chip for each clause. It is as sure as its least sure head."""

    def chip(sentence: Sentence) -> Markup:
        heads = choices(sentence)
        sure = min(choice.sure for choice in heads)
        words = ", ".join(_said(choice) for choice in heads if choice.label not in ("holds", "same"))
        return look.chip("message" if sure >= UNSURE else look.GREY, words, f"{_percent(sure)} sure")

    if not reading.sentences:
        return Markup()
    more = len(reading.sentences) - CLAUSES_IN_A_LINE
    chips = map(chip, reading.sentences[:CLAUSES_IN_A_LINE])
    return look.block("row", "Read as", *chips, f"and {more} more" * (more > 0))


def cards(reading: Reading) -> Markup:
    """Each clause, with every head's choice and what weighed most for the first."""

    def card(sentence: Sentence) -> Markup:
        chips = (
            look.chip("message" if choice.sure >= UNSURE else look.GREY, _said(choice), _percent(choice.sure))
            for choice in choices(sentence)
        )
        words = {token.word for token in sentence.tokens}
        cues = [f"“{cue}”" for choice in choices(sentence) for cue in choice.because if set(cue.split()) <= words]
        why = f"telling words: {', '.join(list(dict.fromkeys(cues))[:4])}" if cues else ""
        return look.card("message", f"“{look.shorten(sentence.text, 90)}”", look.block("row", *chips), why)

    by = "words and meaning" if reading.embedder else "words alone"
    shown = reading.sentences[:CLAUSES_IN_A_RECEIPT]
    return look.block("stack scroll", *map(card, shown), look.quiet(f"Read by small fitted models, from {by}."))
