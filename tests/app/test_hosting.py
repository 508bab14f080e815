"""What keeps the visitors of a public site apart, and within the operator's means."""

import tempfile
import threading
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memlens.apps import make_assistant
from memlens.hosting import SHARED, Host, RateLimit, browser_workspace, check_login, login_workspace
from memlens.settings import load_settings
from memlens.ui.jobs import Job
from memlens.ui.visit import OwnModel, Visit
from memory import LOCAL, InputError
from tests.support.openai_server import KEY, OpenAIServer

TOKENS = ["a" * 64, "b" * 64]


def make_host(hosted=True, **given):
    return Host(load_settings(embedder="off", **given), hosted)


def answer(visit, message):
    job = Job(visit.user_id, visit.chat("assistant"), message)
    visit.send(make_assistant, job)
    job.done.wait()
    visit.collect()
    return job.error or job.turn


@given(st.one_of(st.text(), st.sampled_from([LOCAL, SHARED, None, 7, "A" * 64, "a" * 64 + "\n"])))
def test_nothing_but_a_real_token_names_a_workspace(token):
    with pytest.raises(InputError):
        browser_workspace(token)


def test_a_login_is_its_issuer_and_its_subject_together():
    assert len({login_workspace(*login) for login in [("a", "bc"), ("ab", "c"), ("b", "bc"), ("b", "BC")]}) == 4


def test_a_login_keeps_the_workspace_that_release_1_0_gave_it():
    assert login_workspace("https://issuer.example", "Pat") == (
        "login:b54150bb789a9e36d2efdb7d97a15ad2c83899c4775d9a00b6c7410f43ad2f71"
    )


SITE = 'redirect_uri = "http://127.0.0.1/oauth2callback"\ncookie_secret = "s"\n'
PROVIDER = 'client_id = "i"\nclient_secret = "s"\nserver_metadata_url = "http://127.0.0.1/metadata"\n'


@pytest.mark.parametrize(
    ("secrets", "why"),
    [
        ("[auth]", "no redirect_uri and no cookie_secret"),
        (f"[auth]\n{SITE}", "no client_id"),
        (f"[auth]\n{SITE}{PROVIDER}".replace('"i"', '"..."'), "no client_id"),
        (f"[auth]\n{SITE}{PROVIDER}".replace('"s"', '""'), "no cookie_secret"),
        (f"[auth]\n{SITE}[auth.google]\nclient_id = 'i'", "auth.google. has no client_secret"),
        (f"[auth.google]\n{PROVIDER}", "no redirect_uri"),
        (f"[Auth]\n{SITE}{PROVIDER}", "'Auth'"),
        (f"[login]\n{SITE}{PROVIDER}", "'login'"),
        (f"{SITE}{PROVIDER}", "'redirect_uri'"),
        ("auth = true", "heading"),
    ],
)
def test_half_a_login_closes_the_site(secrets, why):
    with pytest.raises(InputError, match=why):
        check_login(tomllib.loads(secrets))


def test_a_whole_login_or_none_opens_it():
    whole = f"[auth]\n{SITE}{PROVIDER}"
    for secrets in (
        "",
        whole,
        whole + "client_kwargs = {prompt = 'login'}",
        f"[auth]\n{SITE}[auth.google]\n{PROVIDER}",
    ):
        assert check_login(tomllib.loads(secrets)) is None


ACTIONS = st.sampled_from(["tell", "ask", "list", "checkpoint", "resume", "forget", "erase"])


@settings(max_examples=8)
@given(st.lists(st.tuples(st.integers(0, 3), ACTIONS), min_size=8, max_size=20))
def test_nothing_crosses_workspaces(actions):
    with tempfile.TemporaryDirectory() as folder:
        host = make_host(db=f"{folder}/memory.db", messages_a_minute=100)
        keys = [LOCAL, *map(browser_workspace, TOKENS), login_workspace("issuer", "subject")]
        visits = [Visit(host, host.enter(key), "jim001") for key in keys]
        for who, visit in enumerate(visits):
            answer(visit, f"My nickname is secret{who}x")
        for step, (who, action) in enumerate(actions):
            visit = visits[who]
            others = [other.user.messages(limit=99) + other.user.facts() for other in visits if other is not visit]
            said = {"tell": f"Remember that locker {step} holds secret{who}x", "ask": "what is my nickname?"}
            said |= {"list": "what do you know about me?", "forget": "forget my nickname"}
            if action in said:
                answer(visit, said[action])
            elif action == "checkpoint":
                visit.chat("assistant").checkpoint(f"secret{who}x {step}")
            elif action == "resume" and visit.user.checkpoints():
                visit.open(visit.user.resume(visit.user.checkpoints()[0].name))
            elif action == "erase":
                visit.user.erase()
                visit.start_over()
            seen = repr((visit.turns, visit.user.export(), visit.user.rank("nickname secret locker")))
            assert [other for other in range(4) if other != who and f"secret{other}x" in seen] == []
            assert others == [o.user.messages(limit=99) + o.user.facts() for o in visits if o is not visit]
        host.store.close()


def test_the_minute_slides_and_is_counted_for_each_key():
    limit = RateLimit(2)
    asked = [("a", 0), ("a", 30), ("a", 59), ("b", 59), ("a", 61), ("a", 62)]
    assert [limit.allows(key, now) for key, now in asked] == [True, True, False, True, True, False]


def test_a_full_workspace_refuses_and_erasing_makes_room():
    host = make_host(workspace_mb=0.001)
    visit = Visit(host, host.enter(browser_workspace(TOKENS[0])))
    assert answer(visit, "hm " * 200).reply
    assert "0.001 MB" in answer(visit, "hm " * 200)
    answer(visit, "forget everything")
    assert answer(visit, "yes").answer.forget
    assert answer(visit, "hm " * 200).reply


def test_a_local_workspace_has_no_limits():
    host = make_host(hosted=False, workspace_mb=0.001, messages_a_minute=1, searches_a_day=0)
    visit = Visit(host, host.enter(LOCAL))
    assert all(answer(visit, "hm " * 200).reply for _ in range(3))
    assert host.may_search()
    assert (host.upload_mb, make_host().upload_mb) == (50, 5)


def test_only_idle_anonymous_workspaces_expire():
    host = make_host(idle_days=1e-9)
    keys = [LOCAL, SHARED, login_workspace("issuer", "subject"), browser_workspace(TOKENS[0])]
    for key in keys:
        host.store.workspace(key).user("sam").remember("I play the cello")
    host.enter(browser_workspace(TOKENS[1]))
    assert [host.store.workspace(key).users() for key in keys] == [["sam"], ["sam"], ["sam"], []]


def test_the_daily_caps_are_shared_by_every_process_on_the_database():
    caps = {"openai_api_key": KEY, "model_turns_a_day": 2, "searches_a_day": 1}
    one, two = make_host(**caps), make_host(**caps)
    assert [bool(host.model()) for host in (one, two, one)] == [True, True, False]
    assert [host.may_search() for host in (one, two)] == [True, False]


def test_the_operators_key_goes_only_to_the_operators_url(monkeypatch):
    with OpenAIServer(otherwise="Ours.") as ours, OpenAIServer(otherwise="Theirs.") as theirs:
        for name, value in ours.environment.items():
            monkeypatch.setenv(name, value)
        host = make_host(hosted=False)
        visit = Visit(host, host.enter(LOCAL), own_model=OwnModel("llama", "their-key", theirs.url))
        assert answer(visit, "hello").reply == "Theirs."
    assert ours.visits == []
    assert {seen.headers["Authorization"] for seen in theirs.visits} == {"Bearer their-key"}
    assert "their-key" not in repr(visit.own_model) + repr(visit.turns)


def test_forgetting_takes_the_receipts_along():
    host = make_host()
    visit = Visit(host, host.enter(SHARED))
    answer(visit, "My address is 12 Example Road")
    answer(visit, "Forget that I live at 12 Example Road")
    assert len(visit.turns) == 1
    assert "Example Road" not in repr([(turn.prompt, turn.saved, turn.context) for turn in visit.turns.values()])


def test_forgetting_in_another_tab_takes_this_tabs_receipts_along():
    host = make_host()
    here, there = (Visit(host, host.enter(SHARED)) for _ in range(2))
    answer(here, "My address is 12 Example Road")
    here.open(here.user.new_conversation("assistant"))
    answer(here, "hello")
    assert len(here.turns) == 2
    answer(there, "Forget my address")
    assert here.turns == {}


def test_an_order_to_forget_spends_none_of_the_days_model_turns():
    host = make_host(openai_api_key=KEY, openai_base_url="http://127.0.0.1:1/v1", model_turns_a_day=1)
    answer(Visit(host, host.enter(SHARED)), "Forget everything")
    assert host.model()


def test_a_reply_is_shown_while_the_model_still_looks_for_facts(monkeypatch):
    seen = threading.Event()
    with OpenAIServer("Nice to know.", facts=lambda visit: seen.wait(60) and {"facts": []}) as model:
        for name, value in model.environment.items():
            monkeypatch.setenv(name, value)
        host = make_host(hosted=False)
        visit = Visit(host, host.enter(LOCAL))
        job = Job(visit.user_id, visit.chat("assistant"), "I live in Leeds")
        visit.send(make_assistant, job)
        while not job.turn and not job.done.wait(0.01):
            pass
        assert (job.turn.reply, job.done.is_set(), visit.user.count_messages()) == ("Nice to know.", False, 2)
        seen.set()
        job.done.wait()
    assert job.error == ""


def test_a_message_that_arrives_twice_at_once_is_taken_once_and_may_be_said_again_after_its_reply():
    host, both_sent = make_host(hosted=False), threading.Event()
    visit = Visit(host, host.enter(LOCAL))
    first, echo, again = (Job(visit.user_id, visit.chat("assistant"), "hello") for _ in range(3))
    for job in (first, echo):
        visit.send(lambda: both_sent.wait(60) and make_assistant(), job)
    both_sent.set()
    first.done.wait()
    visit.send(make_assistant, again)
    again.done.wait()
    assert (visit.jobs, visit.user.count_messages()) == ([first, again], 4)
