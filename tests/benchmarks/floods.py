"""The most memory that a flood makes `sendoff connect` take, on Linux. An argument gives the seconds."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from paho.mqtt.client import CallbackAPIVersion, Client

from tests.support.brokers import Mosquitto, kafka_cluster
from tests.support.process import COMMAND
from tests.support.realtime import running_servers

SIZES = (100, 900_000)


def measure(name: str, seconds: int, *arguments: str) -> None:
    command = [*COMMAND, "connect", *arguments, "--wait", f"{seconds}s", "--json"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read(1)  # it prints only once it has done
        status = Path(f"/proc/{process.pid}/status").read_text()
        data = json.loads(printed + process.stdout.read())["data"]
    peak = int(status.partition("VmHWM:")[2].split()[0]) // 1024
    count = sum(it["details"].get("dropped", it["direction"] == "received") for it in data["messages"])
    print(f"{name:32} {count:>9,} messages {peak:>5} MB {data.get('error') or ''}")


@contextmanager
def repeating(action) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        while not stop.is_set():
            action()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def main(folder: Path, seconds: int) -> None:
    os.environ["SENDOFF_HOME"] = str(folder / "home")
    os.chdir(folder)
    with (
        running_servers(folder) as servers,
        Mosquitto(folder, servers.certificates) as broker,
        kafka_cluster(brokers=1) as cluster,
    ):
        publisher = Client(CallbackAPIVersion.VERSION2)
        publisher.connect("127.0.0.1", broker.port)
        publisher.loop_start()
        cluster.produce("flood", b"")
        for size in SIZES:
            data, batch = b"x" * size, max(1, 100_000 // size)
            floods = {
                "WebSocket": (nullcontext(), f"{servers.ws}/floods/{size}"),
                "Socket.IO": (
                    nullcontext(),
                    servers.http,
                    "--mode=socketio",
                    f'--message={{"event":"flood","json":{size}}}',
                ),
                "SSE": (nullcontext(), f"{servers.http}/events/floods?size={size}"),
                "MQTT": (
                    repeating(lambda data=data: publisher.publish("open/f", data).wait_for_publish()),
                    broker.url,
                    "--subscribe=open/f",
                ),
                "Kafka": (
                    repeating(lambda values=(data,) * batch: cluster.produce("flood", *values)),
                    cluster.url,
                    "--subscribe=flood",
                ),
            }
            for name, (flood, *arguments) in floods.items():
                with flood:
                    measure(f"{name}, {size:,} bytes", seconds, *arguments)
        publisher.loop_stop()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 10)
