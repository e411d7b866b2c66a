"""What the generated types in `models` inherit from."""

from msgspec import Struct


class Model(Struct, rename="camel"):
    """Of what a newer server adds, fields are ignored and values are kept."""


class Secret(Model):
    """Holds a token, which stays out of logs."""

    token_id: str

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.token_id}>"


class Unprinted(Model):
    """Holds a secret of another kind."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"
