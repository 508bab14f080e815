"""The commands, and the settings that they read."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from memlens.cli import main
from memlens.settings import load_settings, read_secrets_file
from memory import InputError, Store
from tests.support.openai_server import OpenAIServer


@pytest.fixture(autouse=True)
def by_words(monkeypatch):
    monkeypatch.setenv("MEMLENS_EMBEDDER", "off")


@pytest.fixture
def run(capsys):
    def run(*args):
        status = main(args)
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def replay(run):
    def replay(lines, *flags):
        Path("script").write_bytes(b"\r\n".join(x if isinstance(x, bytes) else json.dumps(x).encode() for x in lines))
        status, out, _ = run("replay", "script", *flags)
        return status, [json.loads(line) for line in out.splitlines()]

    return replay


def line(message, app="assistant", **more):
    return {"app": app, "user": "sam", "message": message, **more}


def test_replay_gives_each_apps_fields(replay):
    status, (shop, research, assistant) = replay(
        [line("a tablet with 128GB", "shop"), line("weather in Mumbai", "research"), line("I live in Pune")]
    )
    assert status == 0
    assert (shop["matches"], shop["picks"], shop["fallback"]) == (["P022"], ["P022"], False)
    assert {"field": "storage_gb", "op": ">=", "value": 128} in shop["filter"]["conditions"]
    assert [(call["tool"], call["ok"]) for call in research["trace"]] == [("get_weather", True)]
    assert assistant["remembered"] == ["I live in Pune"]
    assert assistant["prompt"]["messages"][-1] == {"role": "user", "content": "I live in Pune"}


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"{not json", "JSON"),
        (b"[1]", "object"),
        (b'{"message": "caf\xe9"}', "UTF-8"),
        ({"app": "assistant", "user": "sam"}, "message"),
        (line(5), "message"),
        (line(" ", new=True), "empty"),
        (line("x" * 20_001), "20,000"),
        (line("hello", "bank"), "bank"),
        (line("hello", user=" "), "user id"),
        (line("hello", new="yes"), "new"),
    ],
)
def test_a_bad_line_gives_its_cause_and_the_run_goes_on(replay, bad, cause):
    status, (_, error, after) = replay([b"\xef\xbb\xbf" + json.dumps(line("first")).encode(), b"", bad, line("second")])
    assert status == 1
    assert list(error) == ["error"] and cause in error["error"]
    assert {"role": "user", "content": "first"} in after["prompt"]["messages"]


def test_replay_answers_each_line_once_it_is_saved_and_before_the_next(tmp_path):
    command = [sys.executable, "-m", "memlens", "--db", "chosen.db", "replay", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print(json.dumps(line("我喜欢绿茶")), file=process.stdin, flush=True)
        reply = json.loads(process.stdout.readline())["reply"]
        process.kill()
    with Store("chosen.db", embedder=None) as store:
        assert [message.text for message in store.user("sam").messages()] == ["我喜欢绿茶", reply]


def test_budget_and_policy_shape_the_prompt(replay):
    script = [line("a laptop with 16GB RAM", "shop"), *[line("thanks", "shop")] * 11, line("under $1250", "shop")]
    assert replay(script, "--db", "a.db")[1][-1]["matches"] == ["P001"]
    dropped = replay(script, "--db", "b.db", "--policy", "drop")[1][-1]
    assert len(dropped["matches"]) > 20 and dropped["notes"]
    assert len(replay(script[:2], "--db", "c.db", "--budget", "0")[1][-1]["prompt"]["messages"]) == 2


def test_chat_remembers_and_survives_an_empty_line(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("My name is Sam\n\n/new\nhello\n"))
    status, out, err = run("chat", "assistant", "--user", "sam")
    assert status == 0
    assert "Sam" in out.split("> ")[-2]
    assert "empty" in err


@pytest.fixture
def chat(run, monkeypatch):
    def chat(*typed, flags=(), user="sam"):
        """What was printed after each line."""
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{one}\n" for one in typed)))
        monkeypatch.setattr("builtins.input", lambda prompt, read=input: read("\0"))
        monkeypatch.setattr("sys.stderr", sys.stdout)
        return run("chat", "assistant", "--user", user, *flags)[1].split("\0")[1:-1]

    return chat


def test_chat_lists_its_commands_and_refuses_others(chat):
    listed, unknown, no_receipt, no_checkpoint, path = chat("/help", "/fax", "/receipt", "/resume x", "/etc/hosts")
    assert all(f"/{name} " in listed for name in ("receipt", "facts", "checkpoint", "resume", "recall", "new"))
    assert "no command /fax" in unknown and "no receipt yet" in no_receipt and "no checkpoint" in no_checkpoint
    assert "no command" not in path


def test_chat_resumes_a_checkpoint_with_the_facts_as_they_stood(chat):
    *_, now = chat("I live in Leeds", "/checkpoint before lunch", "I play the cello", "/facts")
    _, then, reply, _, again = chat("/resume Before Lunch", "/facts", "What do I play?", "/new", "/facts")
    assert now == again and "cello" in now
    assert "Leeds" in then and "cello" not in then + reply


def test_chat_shows_the_last_receipt_after_a_restart(chat):
    chat("I live in Leeds", "Where do I live?")
    [receipt] = chat("/receipt")
    assert "in the window" in receipt and "of 4,000 tokens" in receipt and "topic home" in receipt


def test_recall_can_be_switched_off(chat, replay):
    chat("I live in Leeds")
    off, _, on = chat("Where do I live?", "/recall on", "Where do I live?", flags=["--new", "--no-recall"])
    assert "Leeds" not in off and "Leeds" in on
    _, [turn] = replay([line("Where do I live?", new=True)], "--no-recall")
    assert (turn["recalled"], turn["receipt"]) == ([], [])


def test_replay_gives_the_receipt_of_a_policy_of_ones_own(replay):
    Path("mine.py").write_text("def my_policy(messages, tokens):\n    return ['A note', messages[-1]]", "utf-8")
    _, (_, turn) = replay([line("thanks")] * 2, "--policy-file", "mine.py", "--no-recall")
    assert [(one["kind"], one["included"], one["reason"]) for one in turn["receipt"]] == [
        ("summary", True, "stands for older messages"),
        ("message", False, "left out by the policy"),
        ("message", True, "in the window"),
    ]


def test_replay_takes_the_time_that_a_message_was_said(replay):
    told = line("My exam is tomorrow", at="2026-05-04T23:30:00-07:00")
    assert "5 May" in replay([told, line("When is my exam?", at="2026-05-12T09:00:00Z")])[1][1]["reply"]


def test_a_typed_id_finds_the_one_user_whom_it_fits(replay, tmp_path):
    with Store(tmp_path / "default.db", embedder=None) as store:
        for name in ("jim001", "Pat", "pat"):
            store.user(name).remember("I keep bees")
        replay([line("hello", user=name) for name in ("JIM001", "pat", "PAT")])
        counts = {name: store.user(name).count_messages() for name in store.users()}
    assert counts == {"jim001": 2, "Pat": 0, "pat": 2, "PAT": 2}


def test_catalog_takes_columns_where_it_cannot_tell(run):
    Path("ware.csv").write_text("Ware;Betrag\nDome tent;1,79\nTunnel tent;12,50\n", "utf-8")
    status, _, err = run("catalog", "ware.csv", "--json")
    assert status == 1 and "--column name=" in err
    status, out, _ = run("catalog", "ware.csv", "--json", "--column", "name=Ware", "--column", "price=Betrag")
    assert [(p["id"], p["price"]) for p in map(json.loads, out.splitlines())] == [("1", 1.79), ("2", 12.5)]


def test_an_export_moves_a_user_to_another_database(run, replay):
    replay([line("I play the cello")])
    assert run("export", "sam.json", "--user", "SAM")[0] == 0
    assert "2 messages" in run("import", "sam.json", "--db", "other.db")[1]
    assert "cello" in replay([line("what do I play?", new=True)], "--db", "other.db")[1][0]["reply"]
    assert "would overwrite the database" in run("export", "other.db", "--user", "sam")[2]
    assert "cello" in run("export", "--user", "sam", "--db", "other.db")[1]


@pytest.mark.parametrize(
    "args",
    [
        ["replay", "missing.jsonl"],
        ["catalog", "missing.csv"],
        ["import", "missing.json"],
        ["import", "junk"],
        ["export", "--user", "nobody"],
        ["--policy-file", "missing.py"],
        ["replay", "junk", "--policy-file", "missing.py"],
        ["chat", "shop", "--user", "sam", "--catalog", "missing.csv"],
        ["chat", "assistant", "--user", "sam", "--db", "junk"],
    ],
)
def test_a_command_that_cannot_run_says_why_in_one_line(run, args):
    Path("junk").write_text("This is not what it should be. " * 50, "utf-8")
    status, out, err = run(*args)
    assert (status, out, err.count("\n")) == (1, "", 1)


@pytest.mark.parametrize("file", [".env", ".streamlit/secrets.toml"])
def test_a_key_in_a_file_turns_the_model_engine_on(replay, file):
    with OpenAIServer("From the model.") as server:
        Path(".streamlit").mkdir()
        Path(file).write_text("".join(f'{k}="{v}"\n' for k, v in server.environment.items()), "utf-8-sig")
        assert replay([line("hello")])[1][0]["reply"] == "From the model."


def test_a_flag_beats_a_secret_which_beats_the_environment():
    assert load_settings({"DATABASE_URL": "secret.db"}).db == "secret.db"
    assert load_settings({"MEMLENS_DB": "secret.db"}, db="flag.db").db == "flag.db"
    assert load_settings({"TAVILY_API_KEY": "key"}).default_sources == "live"
    assert load_settings({"TAVILY_API_KEY": ""}).default_sources == "sample"


def test_a_wrong_setting_is_named():
    with pytest.raises(InputError, match="IDLE_DAYS"):
        load_settings({"MEMLENS_IDLE_DAYS": "soon"})
    Path(".streamlit").mkdir()
    Path(".streamlit/secrets.toml").write_text("OPENAI_API_KEY = sk-unquoted", "utf-8")
    with pytest.raises(InputError, match="line 1") as refused:
        read_secrets_file()
    assert "sk-unquoted" not in str(refused.value)
