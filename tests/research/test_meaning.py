"""Answers in other words than the question's, and subjects that only the search could name."""

import pytest

from memlens.research import quoting
from memlens.research.app import Research
from memlens.research.asks import Search
from memlens.research.builtin import NOT_IN_SAMPLES
from memlens.research.phrases import Phrase
from memlens.research.sample import SampleSources
from memlens.research.sources import Page
from memlens.turn import take_turn
from memory import MiniLM, Store


@pytest.fixture
def embedder(minilm):
    return minilm


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("did Einstein play a musical instrument?", "violin"),
        ("how many storeys does the Burj Khalifa have", "163 floors"),
        ("what money does Australia use?", "the Australian dollar"),
        ("how much money did Nvidia make in Q4 2024?", "billion"),
        ("what wildlife does Australia have", "kangaroo"),
        ("where is Jane Austen's grave", "Winchester Cathedral"),
    ],
)
def test_a_sentence_in_other_words_answers(say, question, words):
    assert words in say(question).reply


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
        "How high is Mount Kenya?",
        "tell me about Paris",
    ],
)
def test_a_sentence_that_is_only_on_the_topic_does_not(say, question):
    assert say(question).reply == NOT_IN_SAMPLES


@pytest.mark.parametrize("part", ["How big is its heart?", "how long is its tongue", "what does its brain weigh?"])
def test_a_part_does_not_get_the_figure_of_the_whole(say, part):
    assert "30 metres" in say("How big is the blue whale?").reply
    assert say(part).reply == NOT_IN_SAMPLES


def test_words_answer_alone_when_the_model_cannot_be_had(tmp_path):
    with Store(tmp_path / "words.db", embedder=MiniLM(tmp_path / "missing")) as store:
        app, chat = Research(SampleSources(), embedder=store.embedder), store.user("sam").conversation("research")
        assert "Lord Byron" in take_turn(app, chat, "who was Ada Lovelace's dad").reply
        assert take_turn(app, chat, "did she have a hobby").reply == NOT_IN_SAMPLES


def test_a_search_embeds_a_bounded_number_of_texts_and_none_twice(minilm):
    embedded = []

    def counting(texts):
        embedded.extend(texts)
        return minilm(texts)

    pages = [Page("Otters", "", tuple(f"Otters swim in river {n}." for n in range(200)))]
    search = Search((Phrase("do"), Phrase("otters", "thing"), Phrase("hibernate")))
    for _ in range(2):
        assert quoting.quotes(search, pages, model=counting) == []
    assert len(set(embedded)) == len(embedded)
    assert quoting.MOST_SENTENCES < len(embedded) <= 1 + quoting.MOST_SENTENCES + quoting.FINALISTS * quoting.MOST_WORDS


def test_a_described_subject_is_named_in_the_reply_and_followed(say):
    assert say("who discovered radium?").reply.startswith("Marie Curie: “She discovered")
    assert say("where was she born?").answer.rewrite == "where was Marie Curie born?"


def test_a_name_in_both_questions_is_no_side_of_the_comparison(say):
    turn = say("How far is Mars from the Sun?", "What about Venus?", "Which is closer?")
    assert turn.answer.trace == ()
    assert "• Mars: distance 228" in turn.reply
