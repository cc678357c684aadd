"""Real brokers on loopback: mosquitto, and librdkafka's mock cluster, which speaks Kafka's protocol."""

import asyncio
import getpass
import shutil
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from confluent_kafka import Producer

from tests.support import needs
from tests.support.agents import free_port
from tests.support.realtime import Certificates, Servers

USER, PASSWORD = "ada", "correct-horse-battery"

_SETTINGS = """
user {user}
allow_anonymous true
password_file {folder}/passwords
acl_file {folder}/rules
set_tcp_nodelay true
listener {plain} 127.0.0.1
listener {secure} 127.0.0.1
certfile {certificate}
keyfile {certificate}
listener {web} 127.0.0.1
protocol websockets
socket_domain ipv4
"""


class Mosquitto:
    """Anyone may use the topics under open/, and only the user the others."""

    def __init__(self, folder: Path, certificates: Certificates) -> None:
        program = shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin")
        needs(program, "mosquitto")
        ports = {name: free_port() for name in ("plain", "secure", "web")}
        self.port = ports["plain"]
        self.url, self.ws = f"mqtt://127.0.0.1:{self.port}", f"ws://127.0.0.1:{ports['web']}/mqtt"
        self.secure = f"mqtts://localhost:{ports['secure']}"

        subprocess.run(["mosquitto_passwd", "-b", "-c", folder / "passwords", USER, PASSWORD], check=True)
        (folder / "rules").write_text(f"topic open/#\nuser {USER}\ntopic #\n")
        settings = _SETTINGS.format(
            user=getpass.getuser(), folder=folder, certificate=certificates.file, **ports
        )
        (folder / "mosquitto.conf").write_text(settings + "log_dest stderr\nlog_type information\n")
        self._process = subprocess.Popen(
            [program, "-c", folder / "mosquitto.conf"], stderr=subprocess.PIPE, text=True
        )
        assert any(line.endswith("running\n") for line in self._process.stderr), "mosquitto did not start"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        self._process.stderr.close()


class Cluster:
    def __init__(self, brokers: int) -> None:
        self.producer = Producer(
            {"test.mock.num.brokers": brokers, "log_level": 0, "compression.type": "lz4"}
        )
        self.ports = [broker.port for broker in self.producer.list_topics(timeout=30).brokers.values()]
        self.url = f"kafka://127.0.0.1:{self.ports[0]}"

    def produce(self, topic: str, *values: bytes, **options: object) -> None:
        for value in values:
            self.producer.produce(topic, value, **options)
        assert self.producer.flush(30) == 0

    def topics(self) -> set[str]:
        return set(self.producer.list_topics(timeout=30).topics)

    def stop(self) -> None:
        self.producer.close()


@contextmanager
def kafka_cluster(brokers: int = 3) -> Iterator[Cluster]:
    cluster = Cluster(brokers)
    try:
        yield cluster
    finally:
        cluster.stop()


_API_VERSIONS, _SASL_HANDSHAKE, _SASL_AUTHENTICATE = 18, 17, 36


class SecureFront:
    """TLS and SASL PLAIN before a cluster of one broker, which has neither. It poses as that broker."""

    def __init__(self, servers: Servers, cluster: Cluster) -> None:
        (self._behind,) = cluster.ports
        self._port = servers.listen(self._serve, servers.certificates.context)
        self.url = f"kafkas://localhost:{self._port}"

    async def _serve(self, reader, writer) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._behind)
        is_known = False
        try:
            while True:
                request = await _read_frame(reader)
                kind, number = int.from_bytes(request[:2]), request[4:8]
                if kind == _SASL_HANDSHAKE:
                    answer = number + struct.pack(">hih5s", 0, 1, 5, b"PLAIN")
                elif kind == _SASL_AUTHENTICATE:
                    is_known = request.endswith(f"\0{USER}\0{PASSWORD}".encode())
                    answer = number + struct.pack(">hhi", 0 if is_known else 58, -1, 0)
                elif is_known or kind == _API_VERSIONS:
                    far_writer.write(len(request).to_bytes(4) + request)
                    answer = self._disguised(kind, await _read_frame(far_reader))
                else:
                    return
                writer.write(len(answer).to_bytes(4) + answer)
        finally:
            far_writer.close()

    def _disguised(self, kind: int, answer: bytes) -> bytes:
        if kind != _API_VERSIONS:
            return answer.replace(
                b"127.0.0.1" + self._behind.to_bytes(4), b"localhost" + self._port.to_bytes(4)
            )
        more = struct.pack(">6h", _SASL_HANDSHAKE, 0, 1, _SASL_AUTHENTICATE, 0, 0)
        return answer[:6] + (int.from_bytes(answer[6:10]) + 2).to_bytes(4) + answer[10:] + more


async def _read_frame(reader) -> bytes:
    return await reader.readexactly(int.from_bytes(await reader.readexactly(4)))
