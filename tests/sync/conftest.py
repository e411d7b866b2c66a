from tests.api.conftest import room

__all__ = ["room"]
