import pytest

# So that a replica which differs from its snapshot shows where.
pytest.register_assert_rewrite("tests.support.replica")
