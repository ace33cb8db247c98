"""Settings: a TOML file, overridden by the environment. config.example.toml explains each key."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from bot.errors import KibitzError
from bot.text import decode


class _ConfigSection(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class DiscordSettings(_ConfigSection):
    token: SecretStr = SecretStr("")
    shards: Annotated[int, Field(ge=0)] = 1


class DatabaseSettings(_ConfigSection):
    url: str = Field(default="", validate_default=True)

    @field_validator("url")
    @classmethod
    def _supported(cls, url: str) -> str:
        if not url:
            return f"sqlite:///{platformdirs.user_data_path('kibitz') / 'kibitz.db'}"
        if not re.match(r"sqlite:///[^:]|postgres(ql)?://", url):
            raise ValueError("should be sqlite:///path/to/file or postgresql://user@host/name")
        return url

    @property
    def is_sqlite(self) -> bool:
        return self.url.startswith("sqlite")


class EngineSettings(_ConfigSection):
    path: str = ""
    build: bool = True
    processes: Annotated[int, Field(ge=0, le=256)] = 0
    nodes_percent: Annotated[int, Field(ge=10, le=1000)] = 100
    idle_seconds: Annotated[float, Field(ge=0)] = 300
    hash_mb: Annotated[int, Field(ge=1, le=4096)] = 16
    nice: Annotated[int, Field(ge=0, le=19)] = 10
    timeout_seconds: Annotated[float, Field(gt=0)] = 10


class ReviewSettings(_ConfigSection):
    effort: Literal["quick", "standard", "deep"] = "standard"
    keep: Annotated[int, Field(ge=1)] = 50_000
    what_ifs_an_hour: Annotated[int, Field(ge=1)] = 200


def _address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#]+(/[^\s?#]*)?", url):
        raise ValueError("should be an address that starts with https:// or http://")
    return url.rstrip("/")


class SiteSettings(_ConfigSection):
    base_url: str
    contact: Annotated[str, Field(pattern=r"^[ -~]*$")] = ""
    timeout_seconds: Annotated[float, Field(gt=0)] = 15

    @field_validator("base_url")
    @classmethod
    def _web_address(cls, url: str) -> str:
        return _address(url)


class LichessSettings(SiteSettings):
    base_url: str = "https://lichess.org"
    token: SecretStr = SecretStr("")
    poll_seconds: Annotated[float, Field(gt=0, le=3600)] = 30


class ChesscomSettings(SiteSettings):
    base_url: str = "https://api.chess.com"


class QueueSettings(_ConfigSection):
    size: Annotated[int, Field(ge=1)] = 250
    per_member: Annotated[int, Field(ge=1)] = 3
    workers: bool = False


class FollowingSettings(_ConfigSection):
    members: Annotated[int, Field(ge=0, le=100_000)] = 500
    poll_seconds: Annotated[float, Field(gt=0, le=86_400)] = 600
    request_seconds: Annotated[float, Field(gt=0, le=3600)] = 2


class MonitoringSettings(_ConfigSection):
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 0


class WebSettings(_ConfigSection):
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 0
    url: str = ""

    @field_validator("url")
    @classmethod
    def _web_address(cls, url: str) -> str:
        return url and _address(url)


class PrivacySettings(_ConfigSection):
    keep_left_servers_days: Annotated[int, Field(ge=1, le=3650)] = 30


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="KIBITZ_", env_nested_delimiter="__", env_ignore_empty=True, extra="forbid"
    )

    discord: DiscordSettings = DiscordSettings()
    database: DatabaseSettings = Field(default_factory=DatabaseSettings)
    engine: EngineSettings = EngineSettings()
    review: ReviewSettings = ReviewSettings()
    queue: QueueSettings = QueueSettings()
    lichess: LichessSettings = LichessSettings()
    chesscom: ChesscomSettings = ChesscomSettings()
    following: FollowingSettings = FollowingSettings()
    monitoring: MonitoringSettings = MonitoringSettings()
    web: WebSettings = WebSettings()
    privacy: PrivacySettings = PrivacySettings()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @property
    def token(self) -> str:
        return (os.environ.get("DISCORD_TOKEN") or self.discord.token.get_secret_value()).strip()

    @property
    def secrets(self) -> list[str]:
        """Everything that must stay out of logs."""
        password = re.findall(r"://[^:/@]*:(.+)@", self.database.url)
        password.append(os.environ.get("PGPASSWORD", ""))
        return [s for s in (self.token, self.lichess.token.get_secret_value(), *password) if s]


def config_file(given: Path | None) -> Path | None:
    """The file named by --config or KIBITZ_CONFIG, else ./config.toml if there is one."""
    if named := given or os.environ.get("KIBITZ_CONFIG"):
        return Path(named)
    return default if (default := Path("config.toml")).exists() else None


def load_settings(given: Path | None = None) -> Settings:
    path = config_file(given)
    for name in os.environ:
        section, nested, _ = name.removeprefix("KIBITZ_").lower().partition("__")
        if name.startswith("KIBITZ_") and nested and section not in Settings.model_fields:
            raise KibitzError(f"Bad setting {name}: there is no section called {section}.")
    try:
        return Settings(**(_read(path) if path else {}))
    except SettingsError as error:
        raise KibitzError(f"Bad setting: {error}. Use KIBITZ_<SECTION>__<KEY>.") from None
    except ValidationError as error:
        # The values are left out: one of them may be a token under the wrong key.
        problems = []
        for problem in error.errors():
            why = problem["msg"].removeprefix("Value error, ")
            if problem["type"] == "extra_forbidden":
                why = "no such key (see config.example.toml)"
            problems.append(f"{'.'.join(map(str, problem['loc']))}: {why}")
        raise KibitzError(f"Bad setting {'; '.join(problems)}.") from None


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise KibitzError(f"Cannot read the config file {path}: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        raise KibitzError(f"{path} is not valid TOML: {error}.") from None
