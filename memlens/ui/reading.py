"""How a message was read, and how sure each head was."""

from markupsafe import Markup

from memlens.ui import look
from memory import FORGOTTEN
from memory.language import NOT_SAVED, SMALL_TALK, STOP_WORDS, Choice, Reading, Sentence

UNSURE = 0.7
GUESS = 0.5
CLAUSES_IN_A_LINE = 2
CLAUSES_IN_A_RECEIPT = 12
UNSAID = ("holds", "same", "none", "anything")  # a chip has no room for what is usual
QUESTIONS = {"act": "What is it?", "about": "About whom?", "standing": "Does it last?", "topic": "On what?"}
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
    "user": "you",
    "other": "someone else",
    "holds": "holds now",
    "changed": "a change",
    "ended": "has ended",
    "once": "held once",
    "passing": "just for now",
    "anything": "no one topic",
    "same": "the same topic",
    "none": "no set topic",
}


def choices(sentence: Sentence) -> dict[str, Choice]:
    """The heads that matter for this kind of sentence, by name."""
    names = ["act"]
    if FORGOTTEN in sentence.text:  # without its words, the other heads would only guess
        return {"act": sentence.act}
    if sentence.act.label in ("recalls", "forgets"):
        names += ["about", "topic"]
    elif sentence.act.label == "tells":
        names += ["about"]
        if sentence.about.label != "nobody":
            names += ["standing"] if sentence.standing.label == "passing" else ["standing", "topic"]
    return {name: getattr(sentence, name) for name in names}


def said(label: str) -> str:
    return WORDS.get(label, label.replace("_", " "))


def percent(sure: float) -> str:
    return f"{min(int(100 * sure), 99)}%" if sure < 1 else "100%"


def _colour(sure: float) -> str:
    return "message" if sure >= UNSURE else look.GREY


def line(reading: Reading) -> Markup:
    """A chip for each clause. It is as sure as its least sure head."""

    def chip(sentence: Sentence) -> Markup:
        # A fact is kept whatever its topic, so a mere guess at one is left to the receipt.
        heads = {name: c for name, c in choices(sentence).items() if name != "topic" or c.sure >= GUESS}
        sure = min(choice.sure for choice in heads.values())
        told = {name: said(c.label) for name, c in heads.items() if c.label not in UNSAID}
        words, whom = told.pop("act"), told.pop("about", "")
        if whom and (sentence.act.label == "tells" or sentence.about.label == "other"):
            words += f" about {whom}"
        words += f": {', '.join(reversed(told.values()))}" if told else ""
        return look.chip(_colour(sure), words, f"{percent(sure)} sure")

    if not reading.sentences:
        return Markup()
    if reading.text == NOT_SAVED:
        return look.block("row", "Read as", look.chip("message", WORDS["withholds"]))
    more = len(reading.sentences) - CLAUSES_IN_A_LINE
    weightiest = sorted(reading.sentences, key=lambda sentence: more > 0 and sentence.act.label in SMALL_TALK)
    chips = map(chip, weightiest[:CLAUSES_IN_A_LINE])
    return look.block("row", "Read as", *chips, f"and {more} more" * (more > 0))


def cards(reading: Reading) -> Markup:
    """Each clause, with the words that weighed for it, and every head's choice beside its runner-up."""

    def card(sentence: Sentence) -> Markup:
        heads = choices(sentence)
        meters = (_meter(QUESTIONS[name], choice) for name, choice in heads.items())
        cues = {cue for choice in heads.values() for cue in choice.because}
        return look.block("clause", look.block("large text", "“", _marked(sentence, cues), "”"), *meters)

    if reading.text == NOT_SAVED:  # what is left to read is only the mark
        return look.quiet("As an order not to save it. Its words are gone, and so is their reading.")
    by = "words and meaning" if reading.embedder else "words alone"
    more = len(reading.sentences) - CLAUSES_IN_A_RECEIPT
    legend = f"Read by small fitted models, from {by}. A marked word was among the strongest cues."
    if NOT_SAVED in reading.text or FORGOTTEN in reading.text:
        legend += " This is the message as it was saved, read again without the blanked words."
    legend += f" {more} more clauses were read." * (more > 0)
    clauses = map(card, reading.sentences[:CLAUSES_IN_A_RECEIPT])
    return look.block("stack", look.block("stack scroll", *clauses), look.quiet(legend))


def _meter(question: str, choice: Choice) -> Markup:
    others = {label: odds for label, odds in choice.odds.items() if label != choice.label and odds >= 0.05}
    second = max(others, key=others.__getitem__, default=None)
    answer = Markup("<header><b>{}</b><span>{}</span></header>").format(said(choice.label), percent(choice.sure))
    rival = look.quiet(f"or {said(second)}, {percent(others[second])}") if second else ""
    return look.block("meter", look.quiet(question), answer, look.bar({_colour(choice.sure): choice.sure}, 1), rival)


def _marked(sentence: Sentence, cues: set[str]) -> Markup:
    text, done = look.shorten(sentence.text, 160), 0
    pieces: list[Markup | str] = []
    for token in sentence.tokens:
        start, end = token.start - sentence.start, token.end - sentence.start
        telling = token.is_word and token.word not in STOP_WORDS
        if telling and any(_names(cue, token.word) for cue in cues) and done <= start and end <= len(text):
            pieces += [text[done:start], look.mark("message", text[start:end])]
            done = end
    return look.join([*pieces, text[done:]])


def _names(cue: str, word: str) -> bool:
    """Whether a head's feature is this word, a pair with it, its stem ("liv~") or its opening ("bisc-")."""
    return word in cue.split()[-2:] or (cue.endswith(("~", "-")) and len(cue) > 2 and word.startswith(cue[:-1]))
