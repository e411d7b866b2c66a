import pytest

from agentteam.errors import CommandError
from agentteam.settings import load_settings
from tests.startup.test_settings import no_ambient_settings  # noqa: F401


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("daemon_min_version", "agentteam/v1.4.0", "1.4.0"),
        ("daemon_min_version", "agentteam/1.4.0", "1.4.0"),
        ("log_level", "WARNING", "warning"),
        ("cors_origins", "*", ("*",)),
        (
            "cors_origins",
            "HTTPS://A.test:443/, tauri://localhost",
            ("https://a.test", "tauri://localhost"),
        ),
        (
            "cors_origins",
            "http://[::1]:8080 http://b.test:80,",
            ("http://[::1]:8080", "http://b.test"),
        ),
        ("trusted_proxies", "10.1.2.3/8, ::1", ("10.0.0.0/8", "::1/128")),
    ],
)
def test_values_as_people_type_them(monkeypatch, name, typed, value):
    monkeypatch.setenv(f"AGENTTEAM_{name.upper()}", typed)
    assert getattr(load_settings(), name) == value


@pytest.mark.parametrize(
    ("name", "typed", "complaint"),
    [
        ("CORS_ORIGINS", "chat.example.test", "^AGENTTEAM_CORS_ORIGINS: .*https://"),
        ("CORS_ORIGINS", "https://a.test/app", "without paths"),
        ("TRUSTED_PROXIES", "proxy", "^AGENTTEAM_TRUSTED_PROXIES: .*networks"),
        ("JWT_JWKS_URL", "id.example.test/jwks", "^AGENTTEAM_JWT_JWKS_URL: .*https://"),
        (
            "JWT_ISSUER",
            "https://id.test",
            "needs AGENTTEAM_JWT_JWKS_URL and AGENTTEAM_JWT_AUDIENCE$",
        ),
        ("LOG_LEVEL", "loud", "^AGENTTEAM_LOG_LEVEL: .*'debug'"),
        ("REQUEST_SECONDS", "nan", "^AGENTTEAM_REQUEST_SECONDS: "),
    ],
)
def test_a_bad_value_names_the_cause(monkeypatch, name, typed, complaint):
    monkeypatch.setenv(f"AGENTTEAM_{name}", typed)
    with pytest.raises(CommandError, match=complaint):
        load_settings()
