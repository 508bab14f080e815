"""Forgetting and erasing: all of what was meant goes, for good, and nothing else does."""

import gc
import re
from datetime import UTC, datetime
from itertools import filterfalse
from pathlib import Path

import pytest

from memory import Claim, Fact, Forgetting, InputError, Store
from memory.blanking import blanker
from memory.mentions import Mentions
from tests.support.stores import dump, embedder, open_store, summarizer, texts

SENSES = [block.splitlines() for block in Path(__file__).with_name("senses.txt").read_text("utf-8").split("\n\n")[1:]]


@pytest.mark.parametrize("block", SENSES, ids=lambda block: block[0].partition(" |")[0])
def test_a_value_goes_where_it_means_the_fact_and_nowhere_else(block):
    mentions = Mentions([Fact(1, *block[0].split(" | "), datetime.now(UTC))])
    for line in block[1:]:
        blank, text = blanker(mentions, "", (), [1] * line.startswith(">")), line.removeprefix("> ")
        assert blank(re.sub("[{}]", "", text), "") == re.sub("{.*?}", "[forgotten]", text)


def test_the_exchange_that_told_it_and_replies_that_used_it_are_blanked_and_the_shop_is_not(sam, chat):
    (age,) = chat.append("My age is 16. I need 16 GB", "16, got it. 16 GB it is.").facts
    shop = sam.conversation("shop")
    asked = "Which of them suits me?"
    shop.append(asked, "At 16, you want the one with 16 GB.", context=shop.context(asked, pin=lambda fact: True))
    shop.append("under 16", "Nothing costs under $16.")
    loss = sam.would_forget(age.id)
    assert (len(loss.messages), loss.facts, sam.facts()) == (3, (age,), [age])
    sam.forget(age.id)
    assert texts(sam.messages()) == [
        "My age is [forgotten]. I need 16 GB",
        "[forgotten], got it. 16 GB it is.",
        asked,
        "At [forgotten], you want the one with 16 GB.",
        "under 16",
        "Nothing costs under $16.",
    ]


@pytest.mark.parametrize(
    ("phrase", "text", "blanked"),
    [
        ("Sam", "SAM's sample, Samuel, sam.", "[forgotten]'s sample, Samuel, [forgotten]."),
        ("12 Elm Road", "at 12  elm\nroad, not 112 Elm Road", "at [forgotten], not 112 Elm Road"),
        ("555-0142", "call 555 0142", "call [forgotten]"),
        ("34", "34 years, $34.99, 1,340", "[forgotten] years, $34.99, 1,340"),
        ("C++", "I write C++ and C", "I write [forgotten] and C"),
        ("Straße", "STRASSE", "[forgotten]"),
        ("José", "Jose\u0301 and Jose", "[forgotten] and Jose"),
        ("東京", "私は東京に住む", "私は[forgotten]に住む"),
        ("राम", "राम और रामायण", "[forgotten] और रामायण"),
        ("forgotten", "[forgotten] is forgotten", "[forgotten] is [forgotten]"),
        ("ha ha", "ha ha ha!", "[forgotten]!"),
        ("?!", "what?!", "what?!"),
    ],
)
def test_whole_words_are_blanked_in_any_case_spacing_and_script(phrase, text, blanked):
    assert blanker(Mentions([], phrases=[phrase]), "", set())(text, "") == blanked


def test_forgetting_reaches_history_replies_summaries_titles_vectors_and_checkpoints(location):
    with open_store(location, embedder=embedder) as store:
        sam = store.user("sam")
        chat = sam.conversation("assistant")
        chat.configure(exchanges=1)
        chat.append("My home is Leeds", "Leeds it is")
        chat.checkpoint("early")
        home = chat.append("My home is Porto. My hobby is chess", "PORTO, noted").facts[0]
        chat.append("more", "x")
        chat.checkpoint("late")
        sam.recall("home")
        vectors = len(dump(location)["vectors"])
        saved = chat.append("Forget that I live in Porto", "Done", forget=Forgetting((home.id,)))

        assert saved.message.text == "Forget that I live in [forgotten]"
        assert texts(sam.facts(history=True)) == ["My hobby is chess"]
        assert sam.count_messages() == 8
        assert sam.conversations()[0].title == "My home is [forgotten]"
        assert len(dump(location)["vectors"]) <= vectors - 4
        prompts = [sam.resume(name).context("home", pin=lambda fact: True) for name in ("early", "late")]
        everything = str([dump(location), sam.rank("home Leeds Porto"), prompts]).lower()
    assert "leeds" not in everything
    assert "porto" not in everything


def test_another_fact_with_the_same_value_stays(sam, chat):
    mine, hers = chat.append("My home is Leeds. My sister's home is Leeds", "Noted").facts
    sam.forget(mine.id)
    assert sam.facts() == [hers]


@pytest.mark.parametrize("by", ["id", "phrase"])
def test_a_name_does_not_linger_as_the_subject_of_other_facts(sam, chat, by):
    told = [Claim("My sister is Ana", "sister ana", "name", "Ana"), Claim("She flies", "sister ana", "job", "flies")]
    name, _ = chat.append("My sister is Ana. She flies", "Noted", claims=told).facts
    sam.forget(name.id if by == "id" else Forgetting(phrases=["Ana"]))
    assert [(fact.text, fact.subject) for fact in sam.facts()] == [("She flies", "sister")] * (by == "id")


def test_a_summary_that_holds_json_stays_valid_and_keeps_its_other_numbers(sam, chat):
    chat.configure(exchanges=1)
    (age,) = chat.append("My age is 16", "Noted").facts
    chat.append("More", "Yes", summarizer=lambda *_: 'Aged 16\n{"age": 16, "ram": {"least": 16}}')
    sam.forget(age.id)
    assert chat.summary().text == 'Aged [forgotten]\n{"age": "[forgotten]", "ram": {"least": 16}}'


def test_a_message_goes_whole_when_its_fact_was_reworded(sam, chat):
    saved = chat.append("I was born on 3/4/90", "Noted", extractor=lambda *_: [Claim("Born", value="3 April 1990")])
    sam.forget(saved.facts[0].id)
    assert texts(chat.window()) == ["[forgotten]", "Noted"]


def test_a_reworded_fact_takes_its_message_though_part_of_that_is_blank_already(sam, chat):
    claims = [Claim("In Leeds", value="Leeds"), Claim("Born", value="3 April 1990")]
    for fact in chat.append("Leeds, born 3/4/90", "Noted", extractor=lambda *_: claims).facts:
        sam.forget(fact.id)
    assert texts(chat.window()) == ["[forgotten]", "Noted"]


@pytest.mark.parametrize("message", ["My city is Leeds", "No fact here"])
def test_what_is_forgotten_while_a_summary_is_being_written_does_not_come_back(sam, chat, message):
    chat.configure(exchanges=1)
    chat.append("Hello", "Hi")
    chat.append("My home is Leeds", "Noted")

    def slow(summary, messages, tokens):
        sam.forget(Forgetting(everything=True))
        return summarizer(summary, messages, tokens)

    chat.append(message, "x", summarizer=slow)
    assert "Leeds" not in sam.export()


def test_erasing_a_conversation_keeps_its_facts_and_the_other_conversations(sam, chat):
    chat.append("My home is Leeds; and a secret", "Noted")
    chat.checkpoint("here")
    sam.conversation("shop").append("tablet", "x")
    chat.erase()
    assert (texts(sam.messages()), sam.checkpoints(), sam.recall("secret")) == (["tablet", "x"], [], [])
    assert [(fact.value, fact.source_id) for fact in sam.facts()] == [("Leeds", None)]


@pytest.mark.parametrize("how", ["user", "workspace", "conversation", "fact"])
def test_what_is_erased_is_in_no_byte_of_the_file_or_its_log(how):
    def on_disk():
        return b"".join(file.read_bytes() for file in Path().glob("memory.db*")).lower()

    with Store("memory.db", embedder=embedder) as store, Store("memory.db", embedder=None) as other:
        gone = store.workspace("w").user("zanzibar" if how == "user" else "sam")
        chat = gone.conversation("assistant")
        for n in range(15):
            chat.append(f"Zanzibar {n}? " * (1 + n % 3 * 300), "zanzibar")
            other.user("kim").conversation("assistant").append(f"Kept {n}", "kept")
        chat.checkpoint("here")
        gone.recall("anything")
        assert b"zanzibar" in on_disk()
        {
            "user": gone.erase,
            "workspace": store.workspace("w").erase,
            "conversation": chat.erase,
            "fact": lambda: gone.forget(Forgetting(phrases=("Zanzibar",))),
        }[how]()
        assert b"zanzibar" not in on_disk()
        assert other.user("kim").count_messages() == 30


def test_everything_is_all_that_could_come_back_and_only_this_users(location):
    with open_store(location, embedder=embedder) as store:
        sam, kim = store.user("sam"), store.user("kim")
        kim.conversation("a").append("My home is Oslo", "Noted")
        chat = sam.conversation("a", key="one")
        chat.configure(exchanges=1)
        for text in ("My home is Zanzibar", "Ferries to Zanzibar?", "Zanzibar again"):
            chat.append(text, "Zanzibar", context=chat.context(text))
        chat.checkpoint("zanzibar")
        chat.append("later", "x")
        sam.resume("zanzibar").append("Zanzibar, in a fork", "x")
        sam.remember("The key is in Zanzibar")
        older, id = sam.export(), chat.id
        sam.recall("Zanzibar")

        sam.forget(Forgetting(everything=True))
        assert (sam.messages(), sam.facts(history=True), sam.recall("Zanzibar")) == ([], [], [])
        assert chat.context("Zanzibar?").messages == []
        assert {row[0] for row in dump(location)["vectors"]} <= {
            row[0] for row in dump(location)["users"] if "kim" in row
        }
        sam.import_(older)
        assert "zanzibar" not in str(dump(location)).lower()
        assert chat.append("Hello", "Hi").message.conversation_id == id
        assert (texts(kim.facts()), kim.count_messages()) == (["My home is Oslo"], 2)


@pytest.mark.parametrize("how", ["note", "fact", "conversation", "pop", "message"])
def test_an_older_export_brings_back_nothing_that_went(sam, chat, how):
    chat.append("My hobby is chess", "Noted")
    said = chat.extend([] if how == "note" else [{"role": "user", "content": "My home is Zanzibar"}])
    fact = sam.remember("My home is Zanzibar")
    older = sam.export()
    {
        "note": lambda: sam.forget(fact.id),
        "fact": lambda: sam.forget(fact.id),
        "conversation": lambda: chat.erase(facts=True),
        "pop": chat.pop,
        "message": lambda: sam.forget(Forgetting(message_ids=(said.message.id,))),
    }[how]()
    sam.import_(older)
    assert "Zanzibar" not in sam.export()


def held_in_memory(word):
    """The texts with this word that anything in the process still holds."""
    gc.collect()
    texts, holders = set(), gc.get_objects()
    while holders:  # the collector lists no text, nor a tuple or a dictionary that holds only texts
        held = list(filterfalse(gc.is_tracked, gc.get_referents(*holders)))
        texts.update(each for each in held if type(each) is str)
        holders = list({id(each): each for each in held if type(each) in (tuple, dict)}.values())
    return [text for text in texts if word[::-1] in text.lower()]


@pytest.mark.parametrize("how", ["fact", "user", "elsewhere"])
def test_no_cache_of_the_process_keeps_what_went(how):
    backwards = f"{how}tsurbalx"  # so that this test holds no copy itself
    with Store("memory.db", embedder=embedder) as store, Store("memory.db", embedder=None) as other:
        sam = store.user("sam")
        chat = sam.conversation("a")
        chat.configure(exchanges=1)
        for text in ("I live in {}", "Is {} far?", "Thanks", "Trains to {} on 3 May?"):
            chat.append(text.format(backwards[::-1].title()), "Yes", context=chat.context(backwards[::-1]))
        assert held_in_memory(backwards)
        if how == "user":
            sam.erase()
        else:
            (other.user("sam") if how == "elsewhere" else sam).forget(Forgetting(phrases=(backwards[::-1],)))
        if how == "elsewhere":
            sam.facts()
        assert held_in_memory(backwards) == []


def test_no_prompt_holds_what_another_process_has_forgotten(location, sam, chat):
    chat.configure(exchanges=1)
    for text in ("My home is Zanzibar", "Ferries to Zanzibar?", "Thanks"):
        chat.append(text, "Yes", context=chat.context(text))
    stale = chat.context("Zanzibar?")
    assert "Zanzibar" in stale.summary
    with open_store(location) as other:
        other.user("sam").forget(sam.facts()[0].id)
    assert "Zanzibar" not in str([chat.context("Zanzibar?"), sam.rank("Zanzibar").hits])
    chat.append("More", "x", context=stale)  # a turn that was under way
    assert "Zanzibar" not in str(dump(location))


def test_erasing_a_conversation_can_take_its_facts_and_what_they_replaced_holds_again(sam, chat):
    chat.append("My home is Leeds", "Noted")
    second = sam.new_conversation("assistant")
    second.append("My home is Porto. My hobby is golf", "Noted")
    chat.append("Where do I live?", 'You told me: "My home is Porto"')
    assert texts(second.facts()) == ["My home is Porto", "My hobby is golf"]
    second.erase(facts=True)
    assert texts(sam.facts()) == ["My home is Leeds"]
    assert "Porto" not in sam.export()


def test_forks_stay_whole_when_their_parent_is_erased_and_its_last_rows_go_with_the_last_of_them(location, sam, chat):
    chat.configure(exchanges=1)
    chat.append("My home is Leeds", "1")
    chat.append("shared", "2")
    chat.checkpoint("here")
    chat.append("My hobby is chess", "3")
    first, second = sam.resume("here"), sam.resume("here")
    first.append("own", "4")
    prompts = [fork.context("home").messages for fork in (first, second)]

    assert texts(chat.facts()) == ["My hobby is chess"]
    chat.erase(facts=True)
    assert [fork.context("home").messages for fork in (first, second)] == prompts
    assert texts(first.history()) == ["My home is Leeds", "1", "shared", "2", "own", "4"]
    assert {each.id for each in sam.conversations()} <= {first.id, second.id}
    assert "chess" not in str(dump(location))
    with pytest.raises(InputError, match="no conversation"):
        sam.open(chat.id)

    first.erase(facts=True)
    assert len(second.history()) == 4
    second.erase(facts=True)
    assert (sam.messages(), sam.facts(), dump(location)["summaries"], dump(location)["conversations"]) == ([],) * 4
