"""Every setting of the server, read from `AGENTTEAM_*` environment variables."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs
import semver
from pydantic import Field, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

ENV_PREFIX = "AGENTTEAM_"


class BadSettings(Exception):
    """One line that names each bad variable and never repeats its value."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, hide_input_in_errors=True)

    # Anything that may hold a password or a token is `repr=False`.
    database_url: str | None = Field(default=None, repr=False)
    database_pool_size: int = Field(default=16, ge=1, le=1024)
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("agentteam"))
    admin_token: str | None = Field(default=None, repr=False)
    bus_url: str | None = Field(default=None, repr=False)
    daemon_min_version: str | None = None
    rate_limits: bool = True

    embedding_model: str | None = None
    """A model's name or folder. Set, it turns semantic search on."""

    sweep_seconds: float = Field(default=300, gt=0)
    marker_quiet_seconds: int = Field(default=600, ge=0)
    stream_retention_seconds: int = Field(default=7 * 86_400, ge=0)
    client_idle_seconds: int = Field(default=30 * 86_400, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _trim_and_drop_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        trimmed = {
            name: value.strip() if isinstance(value, str) else value
            for name, value in given.items()
        }
        return {name: value for name, value in trimmed.items() if value != ""}

    @field_validator("data_dir")
    @classmethod
    def _make_absolute(cls, folder: Path) -> Path:
        try:
            return folder.expanduser().absolute()
        except RuntimeError:
            raise ValueError("starts with the home folder of an unknown user") from None

    @field_validator("admin_token")
    @classmethod
    def _fits_a_header(cls, token: str | None) -> str | None:
        if token is not None and not re.fullmatch(r"[!-~]+", token):
            raise ValueError("must be printable ASCII without spaces, to fit an HTTP header")
        return token

    @field_validator("bus_url")
    @classmethod
    def _is_a_nats_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("nats", "tls") and parts.hostname and parts.port != 0
        except ValueError:  # its text may quote part of a password
            usable = False
        if not usable:
            raise ValueError("must look like nats://host:4222 or tls://host:4222")
        return parts.geturl()

    @field_validator("daemon_min_version")
    @classmethod
    def _is_a_version(cls, version: str | None) -> str | None:
        if version is None:
            return None
        version = version.removeprefix("agentteam/").removeprefix("v")
        if not semver.Version.is_valid(version):
            raise ValueError("must be a semantic version such as 1.4.0")
        return version


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as invalid:
        problems = [
            f"{ENV_PREFIX}{'_'.join(map(str, error['loc'])).upper()}: "
            + (
                "must be on or off"
                if error["type"] == "bool_parsing"
                else error["msg"].removeprefix("Value error, ")
            )
            for error in invalid.errors()
        ]
        raise BadSettings("; ".join(problems)) from None
