"""Choose sentences by meaning, for when a page and a question use different words."""

import re
from collections.abc import Sequence
from functools import lru_cache

from memlens.research.questions import Question, concepts
from memory import Embedder
from memory.language import reads, ready

# One search embeds at most so many sentences, and then so many words from each of the closest few.
MOST_SENTENCES, FINALISTS, MOST_WORDS = 24, 3, 12
KEPT = 4096  # vectors: room for every sentence and word of the sample documents
AKIN = 0.55  # for two words; "dad" and "father" are at 0.9
CLOSE_ENOUGH = 0.95  # out of 2: the closeness of a sentence plus that of its words
AS_CLOSE = 0.1  # a runner-up within this is quoted too


class Meaning:
    def __init__(self, embedder: Embedder, wait: bool = True) -> None:
        self._embedder, self._wait = embedder, wait
        self._vector = lru_cache(KEPT)(lambda text: embedder([text])[0])

    def closest(self, question: Question, texts: Sequence[str]) -> list[str]:
        """The sentences that are close to the question both as a whole and word by word, best first.

        The first test alone would pass anything on the same topic, and the second a word in another sense.
        """
        if not (question.words and ready(self._embedder, self._wait) and reads(self._embedder, question.asked.text)):
            return []
        plain = _unnamed(question.asked.text, question.subject)
        fitting = [text for text in texts if question.fits(text)][:MOST_SENTENCES]
        whole = {text: self._closeness(plain, _unnamed(text, question.subject)) for text in fitting}
        finalists = sorted(whole, key=lambda text: -whole[text])[:FINALISTS]
        marks = {text: whole[text] + self._word_by_word(question, text) for text in finalists}
        enough = max(CLOSE_ENOUGH, max(marks.values(), default=0) - AS_CLOSE)
        return sorted((text for text in marks if marks[text] >= enough), key=lambda text: -marks[text])

    def _word_by_word(self, question: Question, text: str) -> float:
        """How close each word wanted is to its nearest in the sentence. One must be akin: of a count, the thing."""
        others = [word for word in re.findall(r"[a-z]{3,}", text.lower()) if concepts(word) - question.subject]
        near = [
            max((self._closeness(word, other) for other in others[:MOST_WORDS]), default=0)
            if concepts(word) - concepts(text)
            else 1
            for word in question.words[:MOST_WORDS]
        ]
        counts = f"how many {question.words[0]}" in question.asked.text.lower()
        return sum(near) / len(near) if (near[0] if counts else max(near)) >= AKIN else 0

    def _closeness(self, first: str, second: str) -> float:
        return float(self._vector(first) @ self._vector(second))


def _unnamed(text: str, subject: set[str]) -> str:
    """With its subject left in, a question is closest to whichever sentence repeats the name."""
    blanked = re.sub(r"\w+", lambda word: "it" if set() < concepts(word[0]) <= subject else word[0], text)
    return re.sub(r"\b(?:[Tt]he )?it(?: it)*\b", "it", blanked).replace("it's", "its")
