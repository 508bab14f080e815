"""The example lines, and the weights that are fitted to them."""

import pytest

from memory.language import Linear, features, tokenize
from memory.language.heads import WEIGHTS
from training import fit, lines
from training.fitting import Recipe, Row, fit_linear


def test_the_weights_are_those_of_the_examples():
    assert [recipe.name for recipe, _, _ in fit.stale([])] == [], "Run `make fit`."


def test_the_weights_are_small():
    assert sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 5_000_000


@pytest.fixture
def written(tmp_path, monkeypatch):
    def written(text):
        (tmp_path / "topics").mkdir()
        (tmp_path / "topics" / "new.txt").write_text(text)
        monkeypatch.setattr(lines, "FOLDER", tmp_path)
        return list(lines.of_topics())

    return written


def test_a_line_gives_its_labels(written):
    first, second = written("[boat single]\n+ my <aunt> now sails {a yawl|a ketch}\n")
    assert (first.text, second.text) == ("my aunt now sails a yawl", "my aunt now sails a ketch")
    assert (first.act, first.about, first.standing, first.topic) == ("tells", "other", "changed", "boat")
    assert [first.role_at(first.text.index(word)) for word in ("my", "aunt", "yawl")] == ["none", "person", "value"]
    assert lines.holdings() == {"boat": "single"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("I sail {a yawl}", "heading"), ("[my boat]\nI sail", "one word"), ("[boat]\nI sail {a yawl", "not closed")],
)
def test_a_faulty_line_is_named(written, text, cause):
    with pytest.raises(lines.ExampleError, match=f"new.txt.*{cause}"):
        written(text)


def test_a_head_learns_from_lines_and_says_why(tmp_path):
    def seen(text):
        return features.of_sentence(tokenize(text))

    taught = {"boat": ["I sail a yawl", "we sail a ketch"], "bike": ["I ride a tandem", "we ride a racer"]}
    rows = [Row(seen(text), None, label) for label, texts in taught.items() for text in texts]
    head = fit_linear(Recipe("new", lambda _: rows), rows)
    choice = head.choose(seen("they sail a sloop"))
    assert isinstance(head, Linear)
    assert choice.label == "boat"
    assert all("sail" in reason for reason in choice.because)
