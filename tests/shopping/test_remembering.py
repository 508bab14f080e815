"""The shop knows only what memory puts into its prompt: the window, the summary and the facts."""

import pytest

from memlens.shopping.records import Chip
from memlens.turn import Request
from memory import Context
from memory.language import clear_caches
from tests.support.shopper import ids

WIRELESS_MICE = '{"request":{"wants":{"Mouse":[["text","in",["wireless"]]]}}}'


def test_without_memory_a_follow_up_stands_alone(say, electronics):
    assert ids(say("tablets", "under 450").answer) == ["P012"]
    assert electronics.answer(Request("under 450", Context(budget=0))).rewrite == "Products under $450"


def test_past_the_window_the_summary_carries_the_request_the_list_and_earlier_kinds(say, sam):
    sam.conversation("shop").configure(exchanges=1)
    turn = say("a tablet with 128GB", "a wireless mouse", "thanks", "ok", "something cheaper")
    assert turn.context.summary.splitlines() == [
        '{"earlier":{"wants":{"Tablet":[["storage_gb",">=",128.0]]}}}',
        '{"recommended":["PrimeMouse","EtaMouse X","EtaMouse Lite"]}',
        WIRELESS_MICE,
    ]
    assert turn.answer.rewrite == "Wireless mice under $60"
    assert ids(say("back to the tablets").answer) == ["P022"]


def test_a_summary_in_prose_is_read_and_short_of_room_keeps_the_current_request(electronics):
    summary = "Earlier request: Tablets under $500\nLast recommended: 1. PrimeMouse\nCurrent request: Wireless mice"
    assert electronics.summarize(summary, [], 25) == WIRELESS_MICE


@pytest.mark.parametrize(
    "conditions", ['["colour","in",["red"]]', '["text","<",3]', '["price","<",["a"]]', '["text","in",["[forgotten]"]]']
)
def test_what_a_summary_holds_that_cannot_be_checked_is_left_out(electronics, conditions):
    summary = f'{{"request":{{"wants":{{"Mouse":[{conditions}],"Tent":[]}}}}}}\n{{"earlier":[forgotten]}}'
    assert electronics.answer(Request("under 55", Context(4000, summary=summary))).rewrite == "Mice under $55"


def test_either_bound_outlasts_the_window(say, sam):
    sam.conversation("shop").configure(exchanges=1)
    turn = say("laptops under 1100 or over 1250", "thanks", "ok", "cheapest first")
    assert ids(turn.answer) == ["P011", "P021"]


def test_a_conversation_about_other_products_says_so(say, outfitter):
    say("a tent", shop=outfitter)
    assert any("listed earlier are not in products.csv" in note for note in say("under 300").notes)


def test_under_the_drop_policy_the_request_is_lost_and_a_note_says_so(say, sam):
    sam.conversation("shop").configure(exchanges=1, policy="drop")
    turn = say("tablets", "thanks", "under 450")
    assert turn.answer.rewrite == "Products under $450"
    assert turn.notes == ("2 older messages are not in the prompt: whatever only they asked for is lost.",)


def test_a_lasting_preference_is_applied_later_and_shown_as_from_memory(say, sam):
    assert say("I never buy AlphaBook").reply.startswith("Noted: “I never buy AlphaBook”. What are you looking for?")
    sam.new_conversation("shop")
    answer = say("laptops").answer
    assert ids(answer) == ["P021"]
    assert [piece.text for piece in answer.pieces if piece.source == "fact"] == ["not AlphaBook"]
    assert Chip("not AlphaBook", "added", from_fact=True) in answer.chips
    assert answer.reply.endswith("From memory: “I never buy AlphaBook”.")
    assert say("mice").answer.rewrite == "Mice"


def test_a_preference_is_overruled_for_one_request_only(say, sam):
    say("I never buy AlphaBook")
    for overruling, count in (("AlphaBook is fine this time", 3), ("any brand", 3), ("only AlphaBooks", 2)):
        sam.new_conversation("shop")
        answer = say("laptops", overruling, "cheapest first").answer
        assert answer.matches == count
        sam.new_conversation("shop")
        assert say(answer.rewrite).answer.filter == answer.filter
        assert say("tablets", "laptops").answer.matches == 1


def test_a_preference_for_one_kind_leaves_the_others_alone(say, sam):
    say("I only buy mechanical keyboards")
    sam.new_conversation("shop")
    assert [say(kind).answer.rewrite for kind in ("keyboards", "mice")] == ["Mechanical keyboards", "Mice"]


@pytest.mark.parametrize("dislike", ["I hate Budgie", "I can't stand Budgie", "I don't like red"])
def test_a_dislike_is_applied_later(say, sam, outfitter, dislike):
    say(dislike, shop=outfitter)
    sam.new_conversation("shop")
    assert sorted(ids(say("tents", shop=outfitter).answer)) == ["T1", "T2", "T3"]


@pytest.mark.parametrize("said", ["I hate blue cheese", "my brother hates Budgie", "I love Budgie", "I hate tents"])
def test_other_feelings_exclude_nothing(say, sam, outfitter, said):
    say(said, shop=outfitter)
    sam.new_conversation("shop")
    assert say("tents", shop=outfitter).answer.matches == 4


@pytest.mark.parametrize("relenting", ["I like Budgie now", "I no longer hate Budgie", "actually I like Budgie"])
def test_a_change_of_heart_ends_a_dislike_and_asks_for_nothing(say, sam, outfitter, relenting):
    say("I hate Budgie", shop=outfitter)
    sam.new_conversation("shop")
    assert say(relenting, "tents", shop=outfitter).answer.matches == 4
    sam.new_conversation("shop")
    assert say("tents", shop=outfitter).answer.matches == 4


def test_a_want_of_the_day_is_no_fact(say, sam):
    say("tablets", "in purple", "under 300", "I don't want BetaTab", "back to the tablets", "I live in Leeds")
    assert [fact.text for fact in sam.facts()] == ["I live in Leeds"]


def test_news_about_the_user_is_kept_and_sets_no_condition(say, sam):
    assert say("I'm 34", "I'm a nurse and I need a laptop").answer.rewrite == "Laptops"
    assert {fact.text for fact in sam.facts()} == {"I'm 34", "I'm a nurse"}


def test_the_shop_knows_the_user_and_keeps_the_request(say, sam):
    assert say("my name is Wren").reply.startswith("Hello, Wren!")
    say("I have a Dell laptop")
    sam.new_conversation("shop")
    assert say("hello").reply.startswith("Hello, Wren!")
    assert "Wren" in say("mice under 55", "what is my name?").reply
    assert "Dell" in say("what laptop do I have?").reply
    assert say("what is my budget?").reply == "You asked for: Mice under $55."
    assert say("cheapest first").answer.rewrite == "Mice under $55, cheapest first"


def test_another_language_gets_an_honest_reply_and_changes_nothing(say):
    turn = say("mice", "ich suche einen Laptop unter 500 Euro")
    assert ("only understand English" in turn.reply, turn.answer.filter) == (True, None)
    assert say("undr 55").answer.rewrite == "Mice under $55"


def test_erasing_leaves_no_message_in_the_shops_caches(electronics):
    first = electronics.reader.clauses.tag("a mouse for Odalys")
    assert electronics.reader.clauses.tag("a mouse for Odalys") is first
    clear_caches()
    assert electronics.reader.clauses.tag("a mouse for Odalys") is not first


def test_a_forgotten_preference_no_longer_applies(say, sam):
    fact = say("I never buy AlphaBook").saved.facts[0]
    sam.forget(fact.id)
    sam.new_conversation("shop")
    assert say("laptops").answer.matches == 3
