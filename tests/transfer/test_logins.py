"""How the dump tools are given a password and TLS."""

import asyncio
import secrets
from dataclasses import replace

import psutil
import pytest

from agentteam.blobs.address import open_backend
from agentteam.storage import DatabaseAddress
from agentteam.transfer.errors import TransferError
from agentteam.transfer.operations import back_up, restore
from agentteam.transfer.tools import loading
from testkit.databases import run_sql
from tests.storage.test_tls import Gateway
from tests.support.certificates import PrivateCa
from tests.transfer.contents import user_names


def test_an_account_with_one_database_and_an_awkward_password_is_enough(small_database, tmp_path):
    admin, mark = DatabaseAddress.parse(small_database), secrets.token_hex(8)
    address = replace(admin, user=f"test_{mark}", password=f" {mark[::-1]} \"#' \\n\\ é;\n$x ")
    run_sql(small_database, "CREATE USER %s IDENTIFIED BY %s", [address.user, address.password])
    try:
        run_sql(small_database, f"GRANT ALL ON {admin.database}.* TO %s", [address.user])
        back_up(address, tmp_path / "chat.gz", None)
        restore(address, tmp_path / "chat.gz", open_backend(None, tmp_path), replace=True)
        with loading(address, is_tidb=False):
            [tool] = [child for child in psutil.Process().children() if child.name() == "mysql"]
            visible = str([tool.cmdline(), tool.environ()])
        assert address.user in visible
        assert mark[::-1] not in visible
    finally:
        run_sql(small_database, "DROP USER %s", [address.user])
    assert user_names(small_database) == ["first 😀"]


async def test_tls_is_verified(database_url, tmp_path):
    def create_table(address):
        with loading(address, is_tidb=False) as sql:
            sql.write(b"CREATE TABLE arrived (id INT PRIMARY KEY);")

    ca = PrivateCa(tmp_path)
    async with Gateway(database_url, ca.server_context()) as gateway:
        plain = DatabaseAddress.parse(gateway.url)
        trusting = replace(plain, host="localhost", tls=True, ssl_ca=str(ca.file))
        for wrong in (replace(trusting, ssl_ca=None), replace(trusting, host="127.0.0.1")):
            with pytest.raises(TransferError, match="SSL"):
                await asyncio.to_thread(create_table, wrong)
        await asyncio.to_thread(create_table, trusting)
    assert run_sql(database_url, "SHOW TABLES") == [("arrived",)]
