"""Every setting, read from Streamlit's secrets, the environment or `.env`."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Any, Literal

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import AliasChoices, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from memlens import ROOT
from memory import InputError

DATA = ROOT / "data"
SAMPLE_CATALOG = DATA / "products.csv"

Sources = Literal["live", "sample"]


class Settings(BaseSettings):
    """Each field is set by `MEMLENS_` and its name, unless it has a name that the service's users already know."""

    model_config = SettingsConfigDict(
        env_prefix="MEMLENS_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        validate_by_name=True,
        allow_inf_nan=False,
    )

    db: str = Field(
        default_factory=lambda: str(user_data_path("memlens", appauthor=False) / "memory.db"),
        validation_alias=AliasChoices("MEMLENS_DB", "DATABASE_URL"),
        repr=False,  # a URL holds a password
    )
    catalog: Path = SAMPLE_CATALOG
    columns: dict[str, str] = {}  # which of the catalogue's headers plays which role, where it cannot be told
    embedder: str = "hub"  # or "off", or a folder that holds the model
    policy_files: tuple[Path, ...] = ()  # students' files that the Lab scores; a hosted site ignores them

    openai_api_key: SecretStr | None = Field(default=None, validation_alias="OPENAI_API_KEY")
    openai_base_url: str | None = Field(default=None, validation_alias="OPENAI_BASE_URL")
    openai_model: str = Field(default="gpt-6-luna", validation_alias="OPENAI_MODEL")
    turn_seconds: float = Field(default=60, gt=0)

    sources: Sources | None = None
    tavily_api_key: SecretStr | None = Field(default=None, validation_alias="TAVILY_API_KEY")
    openweather_api_key: SecretStr | None = Field(default=None, validation_alias="OPENWEATHER_API_KEY")
    contact: str = ""  # the operator's address, which Wikipedia asks for
    tavily_url: str = "https://api.tavily.com"
    wikipedia_url: str = "https://en.wikipedia.org"
    openweather_url: str = "https://api.openweathermap.org"
    geocoding_url: str = "https://geocoding-api.open-meteo.com"
    forecast_url: str = "https://api.open-meteo.com"

    # These bind a hosted site only.
    shared_workspace: bool = False
    messages_a_minute: int = Field(default=20, gt=0)
    workspace_mb: float = Field(default=5, gt=0)
    upload_mb: int = Field(default=5, gt=0)
    model_turns_a_day: int = Field(default=1000, ge=0)
    searches_a_day: int = Field(default=30, ge=0)
    idle_days: float = Field(default=14, gt=0)

    @field_validator("openai_api_key", "tavily_api_key", "openweather_api_key", mode="before")
    @classmethod
    def _trimmed(cls, key: object) -> object:
        return (key.strip() or None) if isinstance(key, str) else key

    @field_validator("columns", mode="before")
    @classmethod
    def _from_json(cls, columns: object) -> object:
        """The environment's JSON arrives parsed, and a secret's does not."""
        return json.loads(columns) if isinstance(columns, str) else columns

    @property
    def default_sources(self) -> Sources:
        return self.sources or ("live" if self.tavily_api_key else "sample")


def _written(field: str) -> str:
    """A field's name as people write it."""
    alias = Settings.model_fields[field].validation_alias
    return alias if isinstance(alias, str) else f"MEMLENS_{field.upper()}"


_FIELDS = {_written(field): field for field in Settings.model_fields} | {"DATABASE_URL": "db"}


def read_secrets_file(path: str | Path = ".streamlit/secrets.toml") -> dict[str, Any]:
    """The file that Streamlit would read here, so that the command line and the pages have the same keys."""
    try:
        return tomllib.loads(_text_of(Path(path)))
    except tomllib.TOMLDecodeError as error:  # its own words can quote the file
        line = re.search(r"line \d+(?=, column \d+\)$)", str(error))
        raise InputError(
            f"{Path(path).name} cannot be read: {line[0] if line else 'its end'} is not valid TOML. "
            'Write each setting once, as NAME = "value", and close every quote.'
        ) from None


def load_settings(secrets: Mapping[str, Any] | None = None, **flags: Any) -> Settings:
    """A flag comes before a secret, a secret before the environment, and that before `.env`.

    A setting that was meant and cannot be taken is an error: to go on without MEMLENS_DB would save to the wrong place.
    The error's text holds no value, so any visitor may be shown it.
    """
    secrets = secrets or {}
    _check_names(secrets, "the secrets")
    _check_tables(secrets)
    _check_dotenv()
    given = {_FIELDS[name.upper()]: value for name, value in secrets.items() if name.upper() in _FIELDS and value != ""}
    try:
        settings = Settings(**(given | flags))
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        name = _written(name) if name in Settings.model_fields else name.upper()
        raise InputError(f"The setting {name} is wrong: {problem['msg']}.") from None
    except SettingsError as error:
        field = next(field for field in Settings.model_fields if f'"{field}"' in str(error))
        raise InputError(f"The setting {_written(field)} is wrong: it must be JSON.") from None
    return settings if settings.contact else settings.model_copy(update={"contact": _site_address(secrets)})


def _site_address(secrets: Mapping[str, Any]) -> str:
    """Only a site with a login is told its own address by its operator."""
    auth = secrets.get("auth")
    address = re.match(r"https://[\w.-]+(?=/)", str(auth.get("redirect_uri"))) if isinstance(auth, Mapping) else None
    return address[0] if address else ""


def _text_of(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeError:
        raise InputError(f"{file.name} cannot be read: save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{file.name} cannot be read: {error.strerror}.") from None


def _check_dotenv() -> None:
    """python-dotenv passes over a line that it cannot read."""
    file = Path(".env")
    lines = [] if file.is_dir() else list(parse_stream(StringIO(_text_of(file))))  # a folder is somebody's virtualenv
    for line in lines:
        if line.error:
            text = line.original.string
            number = line.original.line + text[: -len(text.lstrip())].count("\n")  # it starts at the blank lines above
            raise InputError(f".env cannot be read: line {number} is not NAME=value, or leaves a quote open.")
    _check_names((line.key for line in lines if line.key and line.value), ".env")


def _check_names(names: Iterable[str], place: str) -> None:
    for name in map(str.upper, names):
        if name not in _FIELDS and re.fullmatch("MEMLENS_[A-Z_]{1,30}", name):
            nearest = get_close_matches(name, _FIELDS, 1, cutoff=0)[0]
            raise InputError(f"There is no setting {name}, which is in {place}. The nearest is {nearest}.")


def _check_tables(secrets: Mapping[str, Any]) -> None:
    """In TOML, a line that is added at the end of the file belongs to the last table."""
    for table in secrets.values():
        if isinstance(table, Mapping):
            if stray := [name for name in table if name in _FIELDS and name not in secrets]:
                raise InputError(f"The setting {stray[0]} is under a [heading] in the secrets: move it to the top.")
            _check_tables(table)
