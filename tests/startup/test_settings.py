import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from agentteam.errors import CommandError
from agentteam.settings import Settings, load_settings


@pytest.fixture(autouse=True)
def no_ambient_settings(monkeypatch):
    for name in list(os.environ):
        if name.upper().startswith("AGENTTEAM_"):
            monkeypatch.delenv(name)


@pytest.mark.parametrize("blank", ["", "  ", "\r\n"])
def test_blank_means_unset(monkeypatch, blank):
    defaults = load_settings()
    for name in Settings.model_fields:
        monkeypatch.setenv(f"AGENTTEAM_{name.upper()}", blank)
    assert load_settings() == defaults
    assert (defaults.database_url, defaults.admin_token, defaults.rate_limits) == (None, None, True)


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("rate_limits", "off", False),
        ("rate_limits", " OFF\r", False),
        ("rate_limits", "On", True),
        ("admin_token", "token\n", "token"),
        ("daemon_min_version", "v1.4.0", "1.4.0"),
        ("bus_url", "NATS://bus:4222", "nats://bus:4222"),
        ("data_dir", "~/chat", Path.home() / "chat"),
        ("data_dir", "chat", Path.cwd() / "chat"),
    ],
)
def test_values_as_people_type_them(monkeypatch, name, typed, value):
    monkeypatch.setenv(f"AGENTTEAM_{name.upper()}", typed)
    assert getattr(load_settings(), name) == value


@pytest.mark.parametrize(
    ("variable", "typed", "cause"),
    [
        ("AGENTTEAM_RATE_LIMITS", "hunter2", "on or off"),
        ("AGENTTEAM_ADMIN_TOKEN", "hunter2 密码", "ASCII"),
        ("AGENTTEAM_BUS_URL", "redis://u:hunter2@bus", "nats://"),
        ("AGENTTEAM_BUS_URL", "nats://u:hunter2/x@bus", "nats://"),
        ("AGENTTEAM_DAEMON_MIN_VERSION", "1.4", "semantic version"),
        ("AGENTTEAM_DATABASE_POOL_SIZE", "0", "greater than or equal to 1"),
        ("AGENTTEAM_DATA_DIR", "~no-such-user/chat", "unknown user"),
    ],
)
def test_a_bad_value_names_its_variable_and_the_cause(monkeypatch, variable, typed, cause):
    monkeypatch.setenv(variable, typed)
    with pytest.raises(CommandError, match=f"^{variable}: .*{cause}") as raised:
        load_settings()
    assert "hunter2" not in str(raised.value)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.sampled_from(["database_url", "admin_token", "bus_url"]), st.text(), st.text())
def test_secrets_reach_neither_repr_nor_errors(name, before, after):
    try:
        shown = repr(Settings(**{name: f"nats://{before}hunter2{after}"}))
    except ValidationError as error:
        shown = str(error)
    assert "hunter2" not in shown
