"""Real PostgreSQL and MariaDB servers, each in a temporary folder and on a loopback port of its own."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psycopg
import pymysql
import pytest

from tests.support import needs

PASSWORD = "Zk4@pass/word"
TABLE = (
    "CREATE TABLE users (id INTEGER, code VARCHAR(9))",
    "INSERT INTO users VALUES (1, '007'), (2, 'Köln')",
)

_IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
_AS_USER: dict[str, Any] = {"user": "nobody"} if _IS_ROOT else {}  # neither server runs as root


def _program(name: str) -> str:
    folders = [*os.get_exec_path(), "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    found = shutil.which(name, path=os.pathsep.join(folders))
    needs(found, f"{name}, from the package postgresql or mariadb-server")
    return found


@contextmanager
def _folder() -> Iterator[Path]:
    """pytest's own temporary folders are closed to other users."""
    with tempfile.TemporaryDirectory() as folder:
        if _IS_ROOT:
            shutil.chown(folder, "nobody")
        yield Path(folder)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _serving(command: list[str], folder: Path, connect: Callable[[], Any], stop: int) -> Iterator[Any]:
    log = folder / "log"
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, **_AS_USER)
    try:
        with _once_ready(connect, process, log) as connection:
            yield connection
    finally:
        process.send_signal(stop)
        process.wait()


def _once_ready(connect: Callable[[], Any], process: subprocess.Popen[bytes], log: Path) -> Any:
    while process.poll() is None:
        try:
            return connect()
        except (psycopg.OperationalError, pymysql.OperationalError):
            time.sleep(0.1)
    pytest.fail(log.read_text())


@pytest.fixture(scope="session")
def postgresql() -> Iterator[str]:
    """The URL of a user who may do anything, so that only Sendoff's own care keeps a query from writing."""
    with _folder() as folder:
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        prepare = [
            _program("initdb"),
            "-D",
            "data",
            "-U",
            "owner",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
        ]
        subprocess.run([*prepare, "-E", "UTF8", "--no-locale", "-N"], cwd=folder, check=True, **_AS_USER)

        port = _free_port()
        url = f"postgresql://owner:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/postgres"
        command = [_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        with _serving(command, folder, lambda: psycopg.connect(url, autocommit=True), signal.SIGINT) as owner:
            for statement in (*TABLE, "CREATE SEQUENCE counter"):
                owner.execute(statement)
            yield url


@pytest.fixture(scope="session")
def mariadb() -> Iterator[str]:
    with _folder() as folder:
        shared = [
            "--no-defaults",
            f"--datadir={folder}/data",
            f"--tmpdir={folder}",
            "--innodb-log-file-size=4M",
        ]
        prepare = [_program("mariadb-install-db"), *shared, "--auth-root-authentication-method=normal"]
        subprocess.run(
            [*prepare, "--skip-test-db", "--skip-name-resolve"], cwd=folder, check=True, **_AS_USER
        )

        port, local = _free_port(), f"{folder}/socket"
        command = [_program("mariadbd"), *shared, "--bind-address=127.0.0.1", f"--port={port}"]
        command += [f"--socket={local}", "--skip-name-resolve"]

        def connect() -> Any:
            return pymysql.connect(unix_socket=local, user="root", autocommit=True)

        with _serving(command, folder, connect, signal.SIGTERM) as root:
            grant = f"GRANT ALL ON *.* TO owner@'127.0.0.1' IDENTIFIED BY '{PASSWORD}'"
            database = ("CREATE DATABASE shop CHARACTER SET utf8mb4", "USE shop")
            for statement in (grant, *database, *TABLE, "CREATE SEQUENCE counter"):
                root.cursor().execute(statement)
            yield f"mysql://owner:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/shop"
