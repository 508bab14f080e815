from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.language.words import stem, terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("hiking", "She hikes"),
        ("bought", "buying"),
        ("children", "kids"),
        ("Zoë’s crème brûlée", "ZOE'S CREME BRULEE"),
        ("favourite colours", "favorite color"),
        ("Straße", "strasse"),
        ("Łódź", "lodz"),
        ("ＡＢＣ１２３", "abc123"),
        ("كَتَبَ", "كتب"),
    ],
)
def test_forms_of_a_word_give_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


def test_stop_words_and_contractions_are_left_out():
    assert terms("I won't be there, and they don't know it's Don's") == ["know", "don"]


def test_an_indic_word_keeps_its_vowel_signs():
    assert terms("मुझे चाय पसंद है।") == ["मुझे", "चाय", "पसंद", "है"]


@pytest.mark.parametrize(
    ("word", "sentence"),
    [
        ("猫", "我有一只猫"),
        ("绿茶", "我喜欢绿茶"),
        ("ラーメン", "私はラーメンが好きです"),
        ("녹차", "나는 녹차를 좋아해요"),
        ("ชาเขียว", "ฉันชอบชาเขียว"),
        ("iPhone", "我的iPhone坏了"),
    ],
)
def test_a_word_is_found_inside_text_with_no_spaces(word, sentence):
    assert set() < set(terms(word)) <= set(terms(sentence))


@given(st.text())
def test_any_text_gives_only_real_terms(text):
    assert all(term and " " not in term for term in terms(text))


def test_threads_can_stem_at_once():
    words = [f"{start}{end}alizations" for start in "bcdfghjklm" for end in ("ar", "on", "ul", "et", "ix")]
    with ThreadPoolExecutor(8) as pool:
        stems = list(pool.map(stem, words))
    assert all(word.startswith(found) and len(found) < len(word) for word, found in zip(words, stems, strict=True))
