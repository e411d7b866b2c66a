from datetime import UTC, datetime

import pytest

from agentteam.transfer.backup_file import Header, writing
from agentteam.transfer.errors import TransferError


def test_a_file_that_appears_during_a_backup_is_kept(tmp_path):
    path, header = tmp_path / "chat.sql.gz", Header(datetime.now(UTC), [1])
    with pytest.raises(TransferError, match="never overwrites"), writing(path, header):
        path.write_text("another's")
    assert path.read_text() == "another's"
    assert list(tmp_path.iterdir()) == [path]


def test_a_backup_leaves_one_private_file(tmp_path):
    path = tmp_path / "chat.sql.gz"
    with writing(path, Header(datetime.now(UTC), [1])):
        assert not path.exists()
    assert list(tmp_path.iterdir()) == [path]
    assert path.stat().st_mode & 0o777 == 0o600
