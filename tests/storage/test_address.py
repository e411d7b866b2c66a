import secrets
import traceback
from contextlib import closing
from dataclasses import replace
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentteam.storage import Database, DatabaseAddress, DatabaseUnavailable

parse = DatabaseAddress.parse


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text(min_size=1), st.text())
def test_any_login_survives_percent_encoding(user, password):
    address = parse(f" mysql://{quote(user, safe='')}:{quote(password, safe='')}@[::1]:4000/im\n")
    assert address == DatabaseAddress("::1", 4000, user, password, "im")


@pytest.mark.parametrize(
    ("rest", "tls"),
    [
        ("127.0.0.1/im", False),
        ("LocalHost/im", False),
        ("/im?unix_socket=/run/a%20b.sock", False),
        ("db.example/im", True),
        ("127.0.0.1.example/im", True),
        ("192.0.2.1/im", True),
        ("db.example/im?ssl=OFF", False),
        ("localhost/im?ssl=on", True),
    ],
)
def test_tls_is_the_default_away_from_this_machine(rest, tls):
    assert parse(f"mysql://u:p@{rest}").tls is tls


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgres://u:hunter2@h/im", "must look like"),
        ("u:hunter2@h/im", "must look like"),
        ("mysql://u:hunter2/x@h/im", "percent-encode"),
        ("mysql://u:hunter2#x@h/im", "percent-encode"),
        ("mysql://u:1/hunter2@h/im", "percent-encode"),
        ("mysql://u:[hunter2]@h/im", "percent-encode"),
        ("mysql://u:hunter2@h:99999/im", "port"),
        ("mysql://:hunter2@h/im", "needs a user"),
        ("mysql://u:hunter2@/im", "needs a host"),
        ("mysql://u@h/im?password=hunter2", "only these options"),
        ("mysql://u:hunter2@h/im?ssl=maybe", "on or off"),
        ("mysql://u:hunter2@h/im?ssl=off&ssl_ca=x", "remove one"),
        ("mysql://u:hunter2@h/im?ssl_ca=absent.pem", "absent.pem"),
    ],
)
def test_a_bad_url_names_the_cause_and_hides_the_password(url, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        parse(url)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


async def test_a_wrong_password_is_reported_without_being_shown(database_server_url):
    address = replace(parse(database_server_url), password="hunter2")
    with pytest.raises(DatabaseUnavailable, match="Access denied") as blocking:
        address.connect()
    with pytest.raises(DatabaseUnavailable, match="Access denied") as asynchronous:
        await Database(address).open()
    assert "hunter2" not in f"{address} {address!r} {blocking.value} {asynchronous.value}"


async def test_a_password_may_be_in_any_script(database_server_url):
    admin = parse(database_server_url)
    address = replace(admin, user=f"t{secrets.token_hex(6)}", password="pä密码", database="")
    with closing(admin.connect()) as connection:
        connection.query(f"CREATE USER {address.user} IDENTIFIED BY '{address.password}'")
        try:
            db = Database(address)
            await db.open()
            assert await db.q.session_server_version()
            await db.close()
            address.connect().close()
        finally:
            connection.query(f"DROP USER {address.user}")
