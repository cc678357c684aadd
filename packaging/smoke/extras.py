"""The optional parts. Those that need a server are pointed at the demo's API, which turns them away."""

import json
from collections.abc import Iterator
from typing import Any

import httpx
from installed import Installed

from sendoff.demo.shop import PASSWORD


def protoc_compiles(sendoff: Installed) -> None:
    file = sendoff.demo / "protos/dated.proto"
    file.write_text("""
        syntax = "proto3";
        import "google/protobuf/empty.proto";
        import "google/type/date.proto";
        service Calendar { rpc Today(google.protobuf.Empty) returns (google.type.Date); }
    """)

    assert "Today" in sendoff("grpc", "list", "--proto", file, "-w", sendoff.demo)


def load_workers_send(sendoff: Installed) -> None:
    report = sendoff.data("load", "run", f"{sendoff.api}/health", "-n", "20", "-t", "errors<1%")

    assert report["verdict"] == "CLEAN", report


def the_fuzzing_worker_makes_cases(sendoff: Installed) -> None:
    login = httpx.post(
        f"{sendoff.api}/login", json={"username": "demo", "password": PASSWORD}, trust_env=False
    )
    token = f"accessToken={login.json()['accessToken']}"

    report = sendoff.data("api", "fuzz", "--endpoint", "POST /orders", "-n", "4", "--var", token)

    assert report["verdict"] in ("CLEAN", "FINDINGS"), report


def the_other_libraries_load_and_connect(sendoff: Installed) -> None:
    for extra, envelope in _attempts_at_servers(sendoff):
        codes = {error["code"] for error in envelope["errors"]}
        assert not codes & {"missing_extra", "internal_error", "invalid_arguments"}, (extra, envelope)


def each_extra_says_how_to_install_it(sendoff: Installed) -> None:
    attempts = [
        ("grpc", sendoff.envelope("grpc", "list", "--proto", "protos/shop.proto")),
        ("load", sendoff.envelope("load", "run", f"{sendoff.api}/health")),
        ("fuzz", sendoff.envelope("api", "fuzz")),
        *_attempts_at_servers(sendoff),
    ]
    for extra, envelope in attempts:
        assert f"pip install 'sendoff[{extra}]'" in json.dumps(envelope), (extra, envelope)


def _attempts_at_servers(sendoff: Installed) -> Iterator[tuple[str, dict[str, Any]]]:
    host = sendoff.api.removeprefix("http://")
    yield "traces", sendoff.envelope("trace", "export", sendoff.api)
    for scheme in ("mqtt", "kafka"):
        yield "brokers", sendoff.envelope("connect", f"{scheme}://{host}", "--timeout", "2000")

    sendoff("allow", "env", "DATABASE", "-w", sendoff.demo)
    query = ("dataset", "show", "env:DATABASE", "--query", "SELECT 1")
    for scheme in ("postgresql", "mysql"):
        yield "databases", sendoff.envelope(*query, DATABASE=f"{scheme}://smoke@{host}/shop")

    for api in ("openai", "anthropic", "gemini"):
        sendoff("model", "add", f"own-{api}", "small", "--api", api, "--url", f"{sendoff.api}/nowhere")
        yield "ai", sendoff.envelope("model", "ask", "Hello", "--model", f"own-{api}/small")


CHECKS = [
    protoc_compiles,
    load_workers_send,
    the_fuzzing_worker_makes_cases,
    the_other_libraries_load_and_connect,
]
WHEN_MISSING = [each_extra_says_how_to_install_it]
