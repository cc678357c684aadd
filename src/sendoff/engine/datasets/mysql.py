"""A query on MySQL or MariaDB, in a read-only session."""

import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import closing
from time import monotonic
from typing import Any
from urllib.parse import parse_qsl, unquote

import pymysql
from pymysql.constants import FIELD_TYPE
from pymysql.converters import encoders
from pymysql.cursors import SSCursor

from sendoff.engine.datasets.cells import database_number
from sendoff.engine.datasets.dataset import Row
from sendoff.engine.datasets.queries import CONNECT_SECONDS, overran, query_failed, rows_of
from sendoff.engine.datasets.server import Server
from sendoff.model import exact_json
from sendoff.model.settings import Limits

_NUMBERS = ("TINY", "SHORT", "INT24", "LONG", "LONGLONG", "FLOAT", "DOUBLE", "DECIMAL", "NEWDECIMAL")
_CONVERSIONS: dict[Any, Any] = {
    **encoders,
    **{getattr(FIELD_TYPE, name): database_number for name in _NUMBERS},
    FIELD_TYPE.JSON: exact_json.loads,
}
"""Every other type stays as the server prints it."""

# MariaDB reads only the first comment, and MySQL only the second.
_TIME_LIMIT = "SET SESSION /*M! max_statement_time = %s */ /*!50708 max_execution_time = %s */"
_ENDING = re.compile(r""";[\s;]*+(?:(?:-- |#)[^'"`\n]*+\s*+)*+\Z""")  # a semicolon, and comments after it
_URL_OPTIONS = ("charset", "ssl", "ssl_ca")


def read(server: Server, query: str, limits: Limits) -> Iterator[Row]:
    query = _ENDING.sub("", query)
    with closing(_connect(server, limits)) as connection:
        cursor, deadline = connection.cursor(SSCursor), monotonic() + limits.query_seconds
        try:
            cursor.execute(_TIME_LIMIT, (limits.query_seconds, limits.query_seconds * 1000))
            cursor.execute("SET SESSION TRANSACTION READ ONLY")
            # A read-only session may still write files and lift its own limits. A subquery may not, so
            # the server is first asked to parse the text as one.
            cursor.execute("PREPARE only_a_query FROM %s", (f"SELECT EXISTS ({query}\n)",))
            cursor.execute(query)
            yield from rows_of([column[0] for column in cursor.description], cursor, limits)
        except pymysql.Error as error:
            raise overran(limits) if monotonic() >= deadline else query_failed(error.args[-1]) from None
        finally:
            _abandon_result(connection)


def _abandon_result(connection: Any) -> None:
    """PyMySQL would read the rest of a result, however long, and has no public way to say otherwise."""
    if connection._result is not None:
        connection._result.unbuffered_active = False
        connection._result = None


def _connect(server: Server, limits: Limits) -> "pymysql.Connection[Any]":
    url = server.url
    host, port = url.hostname or "localhost", url.port or 3306
    address = server.checked_address(host, port) or host
    try:
        connection = pymysql.connect(
            host=host,
            user=unquote(url.username or ""),
            password=unquote(url.password or "").encode(),
            database=unquote(url.path.lstrip("/")) or None,
            ssl=_tls(server),
            conv=_CONVERSIONS,
            read_timeout=limits.query_seconds,
            defer_connect=True,
        )
        connection.connect(socket.create_connection((address, port), CONNECT_SECONDS))
    except (pymysql.Error, OSError) as error:
        raise server.unreachable(error.args[-1]) from None
    return connection


def _tls(server: Server) -> ssl.SSLContext | None:
    options = dict(parse_qsl(server.url.query))
    # To pass over an option that asks for encryption would be worse than to refuse it.
    if options.keys() - _URL_OPTIONS or options.get("ssl", "true") != "true":
        raise server.unusable_option("For TLS, add ?ssl=true or ?ssl_ca=FILE.")
    if "ssl" not in options and "ssl_ca" not in options:
        return None
    try:
        return ssl.create_default_context(cafile=options.get("ssl_ca"))
    except OSError:
        raise server.unusable_option("ssl_ca has to name a readable file of PEM certificates.") from None
