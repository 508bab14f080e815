"""Answers in other words than the question's, and subjects that only the search could name."""

import numpy as np
import pytest

from memlens.research.app import Research
from memlens.research.builtin import NOT_IN_SAMPLES
from memlens.research.meaning import FINALISTS, MOST_SENTENCES, MOST_WORDS, Meaning
from memlens.research.quoting import quotes
from memlens.research.sample import SampleSources
from memlens.research.sources import Page
from memlens.turn import take_turn
from memory.language.embedder import MiniLM, ready


@pytest.fixture(scope="module")
def app():
    if not ready(model := MiniLM(), wait=True):
        pytest.skip(model.problem)
    return Research(SampleSources(), embedder=model)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("did Einstein play a musical instrument?", "violin"),
        ("how many storeys does the Burj Khalifa have", "163 floors"),
        ("what wildlife does Australia have", "kangaroo"),
        ("where is Jane Austen's grave", "Winchester Cathedral"),
    ],
)
def test_a_sentence_in_other_words_answers(app, chat, question, words):
    assert words in take_turn(app, chat, question).reply


@pytest.mark.parametrize(
    "question",
    [
        "how many steps does the Eiffel Tower have",
        "what is Intel's share price",
        "who is Intel's CEO",
        "when did Marie Curie's husband die",
        "did Einstein have children",
        "do I need a visa for Japan",
        "how far away is the sun",
        "tell me about Paris",
    ],
)
def test_a_sentence_that_is_only_on_the_topic_does_not(app, chat, question):
    assert take_turn(app, chat, question).reply == NOT_IN_SAMPLES


def test_words_answer_alone_when_the_model_cannot_be_had(chat, tmp_path):
    app = Research(SampleSources(), embedder=MiniLM(tmp_path / "missing"))
    assert "Lord Byron" in take_turn(app, chat, "who was Ada Lovelace's dad").reply
    assert take_turn(app, chat, "did she have a hobby").reply == NOT_IN_SAMPLES


def test_a_search_embeds_a_bounded_number_of_texts_and_none_twice():
    embedded = []

    def embedder(texts):
        embedded.extend(texts)
        return np.zeros((len(texts), 2), np.float32)

    pages = [Page("Otters", "", tuple(f"Otters swim in river {n}." for n in range(200)))]
    meaning = Meaning(embedder)
    for _ in range(2):
        assert quotes("do otters hibernate?", pages, meaning=meaning) == []
    assert len(set(embedded)) == len(embedded)
    assert MOST_SENTENCES < len(embedded) <= 1 + MOST_SENTENCES + (FINALISTS + 1) * MOST_WORDS


def test_a_described_subject_is_named_in_the_reply_and_followed(say):
    assert say("who discovered radium?").reply.startswith("Marie Curie: “She discovered")
    assert say("where was she born?").answer.rewrite == "where was Marie Curie born?"
