"""How close a text is to a question in itself. Unlike a place in a ranking, this can say "not at all"."""

import math
from collections.abc import Mapping

import numpy as np

from memory.language.words import is_piece
from memory.recall.term_index import Numbers, rarity
from memory.recall.vocabulary import COMMON
from memory.recall.weights import BY_TOPIC, DOUBT, ELSEWHERE, SLIGHT_DOUBT, WEAK


def closeness(
    personal: bool, has: Mapping[str, Numbers], has_example: Mapping[str, Numbers], cosines: Numbers
) -> dict[str, Numbers]:
    """The clues of `weights.CLOSENESS`. For each term asked, we are told which texts have it, or an example of it."""
    texts = max(len(cosines), 1)
    matched, topic = np.zeros((2, len(cosines)))
    total, key_words = 0.0, []
    for term in has:
        example = has_example.get(term, np.zeros(1))
        held = np.maximum(has[term], BY_TOPIC * example)
        weight = max(rarity(int(np.count_nonzero(held > ELSEWHERE)) or 1, texts) / rarity(1, texts), WEAK)
        weight *= WEAK if term in COMMON or is_piece(term) else 1
        matched += weight * held
        total += weight
        if term not in COMMON:
            key_words.append(held)
            topic = np.maximum(topic, example)
    share = matched / (total or 1)
    whole = np.min(key_words, axis=0) if key_words else np.zeros(len(cosines))
    if personal:
        # A long request is matched by less than all of it: half of four words will do, or a third of nine.
        words = np.minimum(share * math.sqrt(max(total, 1)), 1)
        # Short questions sound like any short fact ("my address", "my name"), the more so with a common word
        # to share ("my passport number", "my locker number"). Without their one key word, that is mostly sound.
        unsure = (len(key_words) == 1) & (whole == 0)
        doubt = np.where(unsure, np.where(matched > 0, DOUBT, SLIGHT_DOUBT), 1)
    else:
        # "Why is the sky blue?" is not about the user's blue car, though "blue car" is.
        words, doubt = share, np.where((whole > 0) | (share > 0.99), 1, DOUBT)
    return {"meaning": cosines * doubt, "words": words * doubt, "key words": whole * doubt, "topic": topic * doubt}
