import pytest

from testkit.release import Release, ReleaseMissing


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    try:
        return Release(tmp_path_factory.mktemp("release"))
    except ReleaseMissing as missing:
        pytest.skip(str(missing))
