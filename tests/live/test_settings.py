from pathlib import Path

import pytest

from memlens.settings import load_settings, read_secrets_file
from memory import InputError

SECRETS = ".streamlit/secrets.toml"


def loaded(file, text):
    Path(".streamlit").mkdir()
    Path(file).write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings(read_secrets_file())


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        (SECRETS, '[auth]\ncookie_secret = "hunter2\nclient_id = "a"', "line 2 is not valid TOML"),
        (SECRETS, 'OPENAI_API_KEY = "hunter2', "its end is not valid TOML"),
        (SECRETS, "OPENAI_API_KEY = “hunter2”", "line 1"),
        (SECRETS, "[hunter2]\n[hunter2]\n", "line 2"),
        (SECRETS, 'OPENAI_API_KEY = "hunter2"'.encode("utf-16"), "save it as UTF-8"),
        (SECRETS, 'MEMLENS_DATABSE = "postgresql://me:hunter2@host/db"', "no setting MEMLENS_DATABSE"),
        (SECRETS, '[auth]\nclient_id = "a"\nMEMLENS_DB = "hunter2"', "MEMLENS_DB is under a .heading."),
        (SECRETS, '[auth.google]\nOPENAI_API_KEY = "hunter2"', "OPENAI_API_KEY is under a .heading."),
        (SECRETS, 'MEMLENS_IDLE_DAYS = "hunter2"', "MEMLENS_IDLE_DAYS is wrong"),
        (SECRETS, "MEMLENS_TURN_SECONDS = inf", "MEMLENS_TURN_SECONDS is wrong"),
        (SECRETS, 'OPENAI_API_KEY = ["hunter2"]', "OPENAI_API_KEY is wrong"),
        (".env", 'A=1\n\n\nMEMLENS_DB="hunter2\n', "line 4"),
        (".env", "OPENAI_API_KEY hunter2", "line 1"),
        (".env", "OPENAI_API_KEY=hunter2".encode("utf-16"), "save it as UTF-8"),
        (".env", "MEMLENS_CATALOGUE=hunter2", "The nearest is MEMLENS_CATALOG"),
        (".env", "MEMLENS_COLUMNS=hunter2", "MEMLENS_COLUMNS is wrong: it must be JSON"),
    ],
)
def test_a_setting_that_cannot_be_taken_is_an_error_that_quotes_no_value(file, text, words):
    with pytest.raises(InputError, match=words) as refused:
        loaded(file, text)
    assert "hunter2" not in str(refused.value)


def test_secrets_that_cannot_be_opened_are_not_taken_for_none():
    Path(SECRETS).mkdir(parents=True)
    with pytest.raises(InputError, match="cannot be read"):
        read_secrets_file()


@pytest.mark.parametrize("file", [SECRETS, ".env"])
def test_a_file_from_notepad_is_read_beside_another_programs_settings(file):
    settings = loaded(file, '\ufeffMEMLENS_IDLE_DAYS = "3"\r\n# a remark\r\nDB = "theirs"\r\nOPENAI_API_KEY = " "\r\n')
    assert (settings.idle_days, settings.openai_api_key) == (3, None) and settings.db != "theirs"


@pytest.mark.parametrize("value", ['{"name": "Title"}', {"name": "Title"}])
def test_columns_are_json_or_a_table_in_the_secrets(value):
    assert load_settings({"MEMLENS_COLUMNS": value}).columns == {"name": "Title"}


def test_a_site_with_a_login_gives_its_own_address_as_the_contact():
    auth = {"auth": {"redirect_uri": "https://class.example/oauth2callback"}}
    assert load_settings(auth).contact == "https://class.example"
    assert load_settings(auth | {"MEMLENS_CONTACT": "ada@school.test"}).contact == "ada@school.test"
