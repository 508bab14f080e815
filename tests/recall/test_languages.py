"""Messages in other languages and scripts are recalled, with or without a model that knows only English."""

import pytest

from memory import Store

TOLD_AND_ASKED = [
    ("Mi hermana vive en Sevilla desde marzo", "¿Dónde vive mi hermana?"),
    ("Mon chien s'appelle Filou", "Comment s'appelle mon chien ?"),
    ("Mein Fahrrad steht im Keller", "Wo ist mein Fahrrad?"),
    ("Eu trabalho numa padaria em Braga", "Onde é que eu trabalho?"),
    ("Kardeşim Ankara'da öğretmen", "Kardeşim nerede çalışıyor?"),
    ("Моя сестра живёт в Казани", "Что ты знаешь о моей сестре?"),
    ("Ο αδελφός μου μένει στην Πάτρα", "Πού μένει ο αδελφός μου;"),
    ("أخي يعمل طبيبا في عمان", "أين يعمل أخي؟"),
    ("הכלב שלי אוהב גזר", "מה הכלב שלי אוהב?"),
    ("मेरी बहन जयपुर में रहती है", "मेरी बहन कहाँ रहती है?"),
    ("我的猫叫小白，今年三岁", "我的猫叫什么名字？"),
    ("来週、京都へ旅行に行きます", "旅行はどこへ行きますか？"),
    ("제 생일은 5월 3일입니다", "제 생일이 언제예요?"),
    ("ฉันแพ้กุ้ง", "ฉันแพ้อะไร"),
    ("Tôi làm việc ở Đà Nẵng", "Tôi làm việc ở đâu?"),
]


@pytest.fixture(scope="module", params=["by words", "by meaning"])
def recalled(request):
    embedder = request.getfixturevalue("minilm") if request.param == "by meaning" else None
    with Store(":memory:", embedder=embedder) as store:
        sam = store.user("sam")
        for told, _ in TOLD_AND_ASKED:
            sam.conversation("assistant").append(told, "Noted.", claims=())
        chat = sam.new_conversation("assistant")
        yield lambda question: [hit.text for hit in chat.context(question).recalled]


@pytest.mark.parametrize(("told", "asked"), TOLD_AND_ASKED)
def test_a_question_finds_what_was_said_in_its_language(recalled, told, asked):
    assert recalled(asked)[:1] == [told]


@pytest.mark.parametrize("asked", ["Какая сегодня погода?", "今日の天気は？", "Who wrote Hamlet?"])
def test_the_same_script_is_not_enough(recalled, asked):
    assert recalled(asked) == []
