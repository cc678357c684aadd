"""A query on PostgreSQL, in a read-only transaction that is never committed."""

import os
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.types.json import set_json_loads
from psycopg.types.string import TextLoader

from sendoff.engine.datasets.cells import database_number
from sendoff.engine.datasets.dataset import Row
from sendoff.engine.datasets.queries import CONNECT_SECONDS, overran, query_failed, rows_of
from sendoff.engine.datasets.server import Server, invalid_url
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits

_NUMBERS = ("int2", "int4", "int8", "float4", "float8", "numeric")
_ALREADY_JSON = ("bool", "json", "jsonb")
_ROWS_PER_FETCH = 1000


class _NumberLoader(Loader):
    def load(self, data: Buffer) -> Json:
        return database_number(bytes(data).decode())


def read(server: Server, query: str, limits: Limits) -> Iterator[Row]:
    with closing(_connect(server)) as connection:
        connection.read_only = True
        _keep_text(connection)
        try:
            connection.execute(f"SET LOCAL statement_timeout = '{limits.query_seconds}s'")
            # The server declares a cursor only for one statement, and only if that is a query.
            with connection.cursor("dataset") as cursor:
                cursor.itersize = _ROWS_PER_FETCH
                cursor.execute(query.encode())
                yield from rows_of([column.name for column in cursor.description or ()], cursor, limits)
        except psycopg.errors.QueryCanceled:
            raise overran(limits) from None
        except psycopg.Error as error:
            raise query_failed(error.diag.message_primary or error) from None


def _connect(server: Server) -> psycopg.Connection[Any]:
    url = server.url
    try:
        text = f"postgresql://{url.netloc}{url.path}?{url.query}"
        options = {"connect_timeout": CONNECT_SECONDS} | conninfo_to_dict(text) | {"client_encoding": "utf8"}
        host = str(options.get("hostaddr") or options.get("host") or os.environ.get("PGHOST", ""))
        port = int(options.get("port") or os.environ.get("PGPORT") or 5432)
    except (psycopg.Error, ValueError) as error:
        if "query parameter" in str(error):  # libpq's own words are not passed on: they quote the URL
            raise server.unusable_option("Keep only libpq's, such as sslmode. It has no schema.") from None
        raise invalid_url(server.name) from None

    if address := server.checked_address(host, port):
        options["hostaddr"] = address
    try:
        return psycopg.connect(make_conninfo("", **options))
    except psycopg.Error as error:
        raise server.unreachable(error) from None


def _keep_text(connection: psycopg.Connection[Any]) -> None:
    """Have dates, decimals and the like as the server prints them, not as Python would."""
    set_json_loads(exact_json.loads, connection)
    for kind in connection.adapters.types:
        if kind.name not in _ALREADY_JSON:
            connection.adapters.register_loader(
                kind.oid, _NumberLoader if kind.name in _NUMBERS else TextLoader
            )
