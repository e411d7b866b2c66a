"""Every setting of the server, read from `AGENTTEAM_*` environment variables."""

import ipaddress
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import Field, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from agentteam.blobs.address import parse_address
from agentteam.cluster.bus_address import BusAddress
from agentteam.errors import CommandError
from agentteam.names import domain_key
from agentteam.versions import parse_version

ENV_PREFIX = "AGENTTEAM_"
MODEL_RUNTIME = ("onnxruntime", "onnx", "tokenizers")
CommaSeparated = Annotated[tuple[str, ...], NoDecode]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, hide_input_in_errors=True)

    # Anything that may hold a password or a token is `repr=False`.
    database_url: str | None = Field(default=None, repr=False)
    database_pool_size: int = Field(default=16, ge=1, le=1024)
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("agentteam"))
    admin_token: str | None = Field(default=None, repr=False)
    bus_url: str | None = Field(default=None, repr=False)
    daemon_min_version: str | None = None
    public_url: str | None = None

    passwords: bool = True
    session_seconds: int = Field(default=30 * 86_400, ge=1, le=3_650 * 86_400)
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = Field(default=None, repr=False)
    oidc_identity_claim: str = "sub"
    oidc_domains: CommaSeparated = ()
    """Each as `example.com=wsp_…`."""
    jwt_jwks_url: str | None = Field(default=None, repr=False)
    jwt_issuer: str | None = None
    jwt_audience: str | None = None
    jwt_identity_claim: str = "sub"
    workspace_creators: Literal["anyone", "chosen"] = "anyone"
    cors_origins: CommaSeparated = ()
    trusted_proxies: CommaSeparated = ()
    outbound_networks: CommaSeparated = ()
    push_contact: str | None = None

    files_url: str | None = Field(default=None, repr=False)
    max_file_bytes: int = Field(default=100 * 2**20, ge=1, le=40 * 2**30)
    unsent_file_seconds: int = Field(default=86_400, ge=0, le=10**9)
    max_image_pixels: int = Field(default=52_000_000, ge=0)

    rate_limits: bool = True
    max_requests: int = Field(default=8_000, ge=1)
    max_sockets: int = Field(default=50_000, ge=1)
    max_member_sockets: int = Field(default=100, ge=1)
    max_unsent_bytes: int = Field(default=128_000_000, ge=16_000_000)
    request_seconds: float = Field(default=30, ge=0.1, le=3_600)
    drain_seconds: int = Field(default=0, ge=0, le=3_600)

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_requests: bool = False

    embedding_model: str | None = None
    """A model's name or folder. Set, it turns semantic search on."""
    embedding_onnx_file: str | None = None
    embedding_url: str | None = Field(default=None, repr=False)
    embedding_api_key: str | None = Field(default=None, repr=False)

    answer_timeout_seconds: float = Field(default=300, ge=1, le=86_400)
    sweep_seconds: float = Field(default=300, gt=0)
    erasure_settle_seconds: float = Field(default=60, ge=0, le=86_400)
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

    @model_validator(mode="after")
    def _names_a_whole_provider(self) -> Self:
        names = ("jwt_jwks_url", "jwt_issuer", "jwt_audience")
        missing = [ENV_PREFIX + name.upper() for name in names if getattr(self, name) is None]
        if 0 < len(missing) < len(names):
            raise ValueError(f"signing in with a JWT also needs {' and '.join(missing)}")
        return self

    @model_validator(mode="after")
    def _names_a_whole_client(self) -> Self:
        names = ("oidc_issuer", "oidc_client_id", "public_url")
        missing = [ENV_PREFIX + name.upper() for name in names if getattr(self, name) is None]
        given = (self.oidc_issuer, self.oidc_client_id, self.oidc_client_secret, self.oidc_domains)
        if missing and any(given):
            raise ValueError(f"single sign-on also needs {' and '.join(missing)}")
        return self

    @field_validator("oidc_issuer")
    @classmethod
    def _is_an_issuer(cls, url: str | None) -> str | None:
        host = r"https://[\w.:\[\]-]+|http://(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?"
        if url is not None and not re.fullmatch(rf"(?i)({host})(/[!-~]*)?", url):
            raise ValueError("must be the provider's https:// issuer; http:// only on this machine")
        return url and url.removesuffix("/.well-known/openid-configuration")

    @field_validator("oidc_domains", mode="before")
    @classmethod
    def _pair_domains(cls, given: str | tuple[str, ...]) -> tuple[str, ...]:
        text = given if isinstance(given, str) else ",".join(given)
        pairs = []
        for pair in re.sub(r"\s*=\s*", "=", text).replace(",", " ").split():
            typed, _, workspace_id = pair.lower().partition("=")
            domain = domain_key(typed.removeprefix("@"))
            if domain is None or not re.fullmatch(r"wsp_[0-9a-f]{20}", workspace_id):
                raise ValueError("must be domains with workspaces' ids: example.com=wsp_…")
            pairs.append(f"{domain}={workspace_id}")
        return tuple(pairs)

    @field_validator("log_level", "workspace_creators", mode="before")
    @classmethod
    def _in_any_case(cls, choice: str) -> str:
        return choice.lower()

    @field_validator("cors_origins", "outbound_networks", "trusted_proxies", mode="before")
    @classmethod
    def _split(cls, given: object) -> object:
        return given.replace(",", " ").split() if isinstance(given, str) else given

    @field_validator("cors_origins")
    @classmethod
    def _as_browsers_send_them(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        origins = tuple(origin.lower().rstrip("/") for origin in given)
        if not all(re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[][a-z0-9_.:-]+", o) for o in origins):
            raise ValueError("must be * or origins such as https://chat.example.com, without paths")
        return tuple(re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", o) for o in origins)

    @field_validator("outbound_networks", "trusted_proxies")
    @classmethod
    def _are_networks(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        try:
            return tuple(str(ipaddress.ip_network(proxy, strict=False)) for proxy in given)
        except ValueError:
            raise ValueError("must be addresses or networks such as 10.0.0.0/8") from None

    @field_validator("jwt_jwks_url")
    @classmethod
    def _is_a_web_url(cls, url: str | None) -> str | None:
        if url is not None and not re.fullmatch(r"(?i)https?://[\w.:\[\]-]+(/[!-~]*)?", url):
            raise ValueError("must be the https:// address of the provider's key set")
        return url

    @field_validator("public_url")
    @classmethod
    def _starts_links(cls, url: str | None) -> str | None:
        if url is None:
            return None
        if not (parts := re.fullmatch(r"(?i)(https?://[\w.:\[\]-]+)(/[\w./~%-]*)?", url)):
            raise ValueError(
                "must be the address that people open, such as https://chat.example.com"
            )
        return parts[1].lower() + (parts[2] or "").rstrip("/")

    @field_validator("push_contact")
    @classmethod
    def _is_a_contact(cls, contact: str | None) -> str | None:
        if contact is None or re.fullmatch(r"(https://|mailto:)[!-~]+", contact):
            return contact
        if not re.fullmatch(r"[!-~]+@[!-~]+", contact):
            raise ValueError("must be an e-mail address or an https:// URL")
        return f"mailto:{contact}"

    @property
    def contact_for_push(self) -> str:
        url = self.public_url or ""
        return self.push_contact or (url if url.startswith("https:") else "mailto:root@localhost")

    @field_validator("data_dir")
    @classmethod
    def _make_absolute(cls, folder: Path) -> Path:
        try:
            return folder.expanduser().absolute()
        except RuntimeError:
            raise ValueError("starts with the home folder of an unknown user") from None

    @field_validator("admin_token", "embedding_api_key")
    @classmethod
    def _fits_a_header(cls, token: str | None) -> str | None:
        if token is not None and not re.fullmatch(r"[!-~]+", token):
            raise ValueError("must be printable ASCII without spaces, to fit an HTTP header")
        return token

    @field_validator("embedding_url")
    @classmethod
    def _ends_at_the_embeddings(cls, url: str | None) -> str | None:
        if url is None:
            return None
        shape = r"(?i)(https?://[\w.:\[\]-]+(?:/[\w./~%:@-]*)?)(\?[!-~]*)?"
        if not (parts := re.fullmatch(shape, url)):
            raise ValueError("must be an API's address, such as https://api.openai.com/v1")
        return parts[1].rstrip("/").removesuffix("/embeddings") + "/embeddings" + (parts[2] or "")

    @model_validator(mode="after")
    def _can_embed(self) -> Self:
        if self.embedding_model is None:
            if self.embedding_url:
                raise ValueError(
                    f"{ENV_PREFIX}EMBEDDING_URL also needs {ENV_PREFIX}EMBEDDING_MODEL"
                )
        elif not all(
            map(find_spec, ["tidb_vector", *([] if self.embedding_url else MODEL_RUNTIME)])
        ):
            raise ValueError(
                f"{ENV_PREFIX}EMBEDDING_MODEL needs the optional extra: "
                "pip install '.[semantic]' in the checkout"
            )
        return self

    @field_validator("bus_url")
    @classmethod
    def _is_a_nats_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        BusAddress.parse(url)
        return urlsplit(url).geturl()

    @field_validator("files_url")
    @classmethod
    def _is_a_folder_or_a_bucket(cls, url: str | None) -> str | None:
        if url is not None:
            parse_address(url)
        return url

    @field_validator("daemon_min_version")
    @classmethod
    def _is_a_version(cls, version: str | None) -> str | None:
        if version is None:
            return None
        parsed = parse_version(version)
        if parsed is None:
            raise ValueError("must be a semantic version such as 1.4.0")
        return str(parsed)


def load_settings() -> Settings:
    """Its error is one line that names each bad variable and never repeats its value."""
    try:
        return Settings()
    except ValidationError as invalid:
        problems = [
            (f"{ENV_PREFIX}{str(error['loc'][0]).upper()}: " if error["loc"] else "")
            + (
                "must be on or off"
                if error["type"] == "bool_parsing"
                else error["msg"].removeprefix("Value error, ")
            )
            for error in invalid.errors()
        ]
        raise CommandError("; ".join(problems)) from None
