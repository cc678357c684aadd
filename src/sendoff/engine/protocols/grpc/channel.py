"""A channel to one checked address. grpcio is left no name to look up, and no proxy to choose."""

import asyncio
import re
import ssl
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

import certifi
import grpc
from cryptography.hazmat.primitives import serialization

from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.grpc.catalog import Catalog
from sendoff.engine.protocols.http.outgoing import DEFAULT_HEADERS
from sendoff.engine.protocols.http.transport import Way
from sendoff.engine.protocols.realtime.dialling import certificate_of, dial
from sendoff.model.errors import LimitError, NetworkError, SendoffError, UsageError
from sendoff.model.results import Certificate
from sendoff.model.settings import ClientCertificate
from sendoff.workspace.disk import with_home

_MOMENT_SECONDS = 1
_NEVER_CONNECTED = "failed to connect to all addresses"
_BROKE_OFF = re.compile(
    r"Socket closed|Stream removed|Connection reset|Broken pipe|recvmsg|sendmsg|End of TCP|Cancelling all"
)
_TOO_LARGE = re.compile(r"CLIENT: Received message larger than max")
_SECURE_HINT = "Check tls against what the port expects, and whether it wants a client certificate."


@dataclass
class Channel:
    wire: grpc.aio.Channel
    certificate: Certificate | None
    reflected: Catalog | None = None
    is_open: bool = True

    async def aclose(self) -> None:
        await self.wire.close()

    async def failure(self, code: grpc.StatusCode, details: str, errand: Errand) -> SendoffError | None:
        """grpcio words its own troubles as statuses, which must not pass for the server's answer."""
        if code is grpc.StatusCode.RESOURCE_EXHAUSTED and _TOO_LARGE.search(details):
            return LimitError("A message from the server", "messageBytes", errand.limits.message_bytes)
        has_never_connected = details.startswith(_NEVER_CONNECTED)
        sounds_broken = has_never_connected or _BROKE_OFF.search(details)
        if code is not grpc.StatusCode.UNAVAILABLE or not sounds_broken or await self._stays_connected():
            return None

        self.is_open = False
        return self._refusal(details, errand.server) if has_never_connected else errand.lost()

    async def _stays_connected(self) -> bool:
        """Then the words came from a gateway. A call can hear of a loss a moment before its channel does."""
        try:
            async with asyncio.timeout(_MOMENT_SECONDS):
                await self.wire.wait_for_state_change(grpc.ChannelConnectivity.READY)
        except TimeoutError:
            return True
        return False

    def _refusal(self, details: str, server: str) -> NetworkError:
        if self.certificate and "CERTIFICATE_VERIFY_FAILED" in details:
            message = f"gRPC does not trust the certificate of {server}."
            hint = "Add its CA under settings.caFiles. Even with verifyTls false, it must be in date."
            return NetworkError("tls_certificate", message, hint)
        return NetworkError("connection_failed", f"{server} did not answer in gRPC.", _SECURE_HINT)


async def channel_for(errand: Errand) -> Channel:
    """The one that this run already has, if it has one."""
    way = await errand.way()
    if way.route.proxy:
        hint = "List the host in NO_PROXY or settings.noProxy."
        raise UsageError(
            "proxy_failed", f"A proxy is set for {errand.server}, and gRPC cannot use one.", hint
        )

    authority = errand.outgoing.header("host") or urlsplit(errand.outgoing.url).netloc.rpartition("@")[2]
    agent = errand.outgoing.header("user-agent") or DEFAULT_HEADERS["User-Agent"]
    options: dict[str, str | int] = {
        "grpc.default_authority": authority if authority.isascii() else f"{way.route.host}:{way.route.port}",
        "grpc.primary_user_agent": agent,
        "grpc.enable_http_proxy": 0,
        "grpc.enable_retries": 0,
        "grpc.use_local_subchannel_pool": 1,
        "grpc.max_receive_message_length": min(errand.limits.message_bytes, 2**31 - 1),
        "grpc.http2.bdp_probe": 0,  # it would widen the window, and so buffer a flood
    }
    key = ("grpc", way.route, authority, agent)
    return await errand.speaker.provisions.connections.get(key, lambda: _open(errand, way, options))


async def _open(errand: Errand, way: Way, options: dict[str, str | int]) -> Channel:
    try:
        address, certificate, presented = await dial(way, lambda address: _knock(address, way))
    except OSError as error:
        raise _explained(errand.explain(error)) from None

    target = f"ipv6:[{address}]:{way.route.port}" if ":" in address else f"ipv4:{address}:{way.route.port}"
    if way.context is None:
        return Channel(grpc.aio.insecure_channel(target, list(options.items())), None)

    tls, name = way.route.tls, way.route.host
    if tls.verify:
        files = (ssl.get_default_verify_paths().cafile or certifi.where(), *tls.ca_files)
        trusted = b"\n".join(with_home(file).read_bytes() for file in files)
    else:  # grpcio always verifies, so it is told to expect the very certificate that was presented
        trusted = ssl.DER_cert_to_PEM_cert(presented).encode()
        trusted += b"\n".join(with_home(file).read_bytes() for file in tls.ca_files)
        name = _name_on(certificate, name)
    credentials = grpc.ssl_channel_credentials(trusted, *_key_and_chain(tls.client_certificate))
    listed = [*options.items(), ("grpc.ssl_target_name_override", name)]
    return Channel(grpc.aio.secure_channel(target, credentials, listed), certificate)


async def _knock(address: str, way: Way) -> tuple[str, Certificate | None, bytes]:
    """Connect once without grpcio, which neither says clearly why it cannot, nor shows a certificate."""
    if way.context:
        way.context.set_alpn_protocols(["h2"])
    transport, _ = await asyncio.get_running_loop().create_connection(
        asyncio.Protocol, address, way.route.port, ssl=way.context,
        server_hostname=way.route.host if way.context else None,
    )  # fmt: skip
    try:
        presented = transport.get_extra_info("ssl_object").getpeercert(True) if way.context else b""
        return address, certificate_of(transport, way), presented
    finally:
        transport.abort()


def _explained(error: SendoffError) -> SendoffError:
    """As for HTTP, but without the advice that holds only there."""
    problem = error.problem
    if problem.code == "connection_lost":
        return NetworkError("connection_failed", problem.message.replace("HTTP", "gRPC"), _SECURE_HINT)
    return NetworkError(problem.code, problem.message, _SECURE_HINT) if "http://" in problem.hint else error


def _name_on(certificate: Certificate | None, host: str) -> str:
    """The host itself if that will do, since the name also tells the server which certificate to present."""
    if certificate is None:
        return host
    names = certificate.alternative_names or re.findall(r"CN=([^,]+)", certificate.subject)
    if not names or any(fnmatchcase(host, name) for name in names):
        return host
    return names[0].replace("*", "any")


def _key_and_chain(client: ClientCertificate | None) -> tuple[bytes | None, bytes | None]:
    """grpcio takes no passphrase, so the key is decrypted for it, in memory."""
    if client is None:
        return None, None
    written = with_home(client.key or client.cert).read_bytes()
    key = serialization.load_pem_private_key(
        written, client.passphrase.encode() if b"ENCRYPTED" in written else None
    )
    plain = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return plain, with_home(client.cert).read_bytes()
