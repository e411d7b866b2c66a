"""Runs queries on a blocking connection, for migrations and guardrails."""

import pymysql

from agentteam.storage.error_codes import translate
from agentteam_sql.runtime import Query, Result


class BlockingExecutor:
    """Use as `Querier(BlockingExecutor(address.connect()))`. Nothing is retried."""

    def __init__(self, connection: pymysql.Connection) -> None:
        self._connection = connection

    def run(self, query: Query, sql: str, /) -> Result:
        try:
            with self._connection.cursor() as cursor:
                count = cursor.execute(sql)
                return cursor.fetchall(), count
        except pymysql.MySQLError as error:
            failure = translate(error, query.name)
        raise failure  # Outside the handler, so the driver's error is not chained to it.
