# Generated from sql/ and queries/ by `make generate`. Do not edit.
# ruff: noqa: A001, A002, E501, RUF002, RUF100
"""Row classes."""

import msgspec


class SchemaMigration(msgspec.Struct, gc=False):
    version: int
    name: str
    applied_at: int
