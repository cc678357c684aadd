"""Between JSON, in protobuf's own mapping, and the bytes of a method's messages."""

import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from google.protobuf import descriptor_pool, json_format, message_factory
from google.protobuf.descriptor import Descriptor, FieldDescriptor, MethodDescriptor
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError, EncodeError, Message
from google.rpc import error_details_pb2, status_pb2

from sendoff.engine.protocols.grpc.catalog import name_of
from sendoff.engine.protocols.grpc.describing import type_of
from sendoff.model import exact_json
from sendoff.model.errors import NetworkError, UsageError, suggest
from sendoff.model.exact_json import Json
from sendoff.safety.recoding import refuse_unmaskable
from sendoff.safety.redaction import Redactor

_UNKNOWN_FIELD = re.compile(r'Message type "(?P<type>[\w.]+)" has no field named "(?P<name>.*?)" at')
_FAILED_FIELD = re.compile(r"Failed to parse (\w+) field")
_SAYS_NO_VALUE = re.compile(
    r'should not have multiple "\w+"(?: oneof)? fields|is missing required fields: .*'
)


class Codec:
    def __init__(self, method: MethodDescriptor, redactor: Redactor, warn: Callable[[str], None]) -> None:
        self.method = method
        self._redactor = redactor
        self._types = _Types(method.input_type.file.pool, warn)

    def requests(self, written: Json) -> list[bytes]:
        """`written` is a message or a list of them, as data or as JSON text."""
        given = _parsed(written) if isinstance(written, str) else written
        if not self.method.client_streaming:
            if isinstance(given, list) and self.method.input_type.name not in ("ListValue", "Value"):
                message = f"{name_of(self.method)} takes one message, and not a list."
                raise UsageError("invalid_message", message, "Write it as a JSON object.")
            return [self._encode({} if given is None else given)]
        return list(map(self._encode, given if isinstance(given, list) else [] if given is None else [given]))

    def request_text(self, encoded: bytes) -> str:
        return exact_json.dumps(self._types.decode(self.method.input_type, encoded))

    def response(self, encoded: bytes) -> Json:
        try:
            return self._types.decode(self.method.output_type, encoded)
        except (DecodeError, json_format.Error, ValueError):
            message = f"The server's message is not a valid {self.method.output_type.full_name}."
            raise NetworkError("bad_encoding", message, "Check that the protos are the server's.") from None

    def error_details(self, encoded_status: bytes) -> list[Json]:
        """Those of a google.rpc.Status. One whose type is not known stays base64."""
        try:
            details = status_pb2.Status.FromString(encoded_status).details
        except DecodeError:
            return []
        return [self._detail(it.type_url, it.value) for it in details]

    def _detail(self, type_url: str, encoded: bytes) -> Json:
        with suppress(DecodeError, json_format.Error, ValueError, TypeError):
            if kind := self._types.find(type_url.rpartition("/")[2]):
                return {"@type": type_url} | self._types.decode(kind, encoded)
        return {"@type": type_url, "value": b64encode(encoded).decode()}

    def _encode(self, data: Json) -> bytes:
        kind = self.method.input_type
        if not (isinstance(data, dict) or kind.full_name.startswith("google.protobuf.")):
            raise UsageError("invalid_message", f"A {kind.full_name} has to be a JSON object.", _SEE_EXAMPLE)
        try:
            message = json_format.ParseDict(data, _blank(kind), descriptor_pool=kind.file.pool)
            encoded = message.SerializeToString()
            recoded = self.request_text(encoded)
        except (json_format.Error, EncodeError, TypeError, ValueError) as error:
            raise _misfit(str(error), kind) from None
        refuse_unmaskable(self._redactor, exact_json.dumps(data), recoded, "the message")
        return encoded


class _Types:
    """Stands in for a pool, so that an Any of an unknown type does not make its whole message unreadable."""

    def __init__(self, pool: descriptor_pool.DescriptorPool, warn: Callable[[str], None]) -> None:
        self._pools = (pool, error_details_pb2.DESCRIPTOR.pool)
        self._warn = warn

    def find(self, name: str) -> Descriptor | None:
        for pool in self._pools:
            with suppress(KeyError):
                return pool.FindMessageTypeByName(name)
        return None

    def FindMessageTypeByName(self, name: str) -> Descriptor:  # noqa: N802
        if found := self.find(name):
            return found
        self._warn("An Any is shown without its content. Name the file of its type under protos.")
        return Empty.DESCRIPTOR

    def decode(self, kind: Descriptor, encoded: bytes) -> Json:
        pool = cast(descriptor_pool.DescriptorPool, self)
        return json_format.MessageToDict(
            _blank(kind).FromString(encoded), always_print_fields_with_no_presence=True, descriptor_pool=pool
        )


_SEE_EXAMPLE = "List the methods to see an example of its message."


def _blank(kind: Descriptor) -> Message:
    return message_factory.GetMessageClass(kind)()


def _parsed(text: str) -> Json:
    try:
        return exact_json.loads(text) if text.strip() else None
    except ValueError as error:
        hint = "Write a JSON object, and check the values of its variables."
        raise UsageError("invalid_message", f"The message is not valid JSON: {error}.", hint) from None


def _misfit(complaint: str, kind: Descriptor) -> UsageError:
    """protobuf's own words quote the value, which may be a secret."""
    if unknown := _UNKNOWN_FIELD.search(complaint):
        names = [it.json_name for it in kind.file.pool.FindMessageTypeByName(unknown["type"]).fields]
        message = f'{unknown["type"]} has no field "{unknown["name"]}".'
        return UsageError("invalid_message", message, suggest(unknown["name"], names))
    if harmless := _SAYS_NO_VALUE.search(complaint):
        return UsageError("invalid_message", f"The message {harmless[0]}.", _SEE_EXAMPLE)

    path = _fields_along(_FAILED_FIELD.findall(complaint), kind)
    if not path:
        return UsageError("invalid_message", f"The message is not a valid {kind.full_name}.", _SEE_EXAMPLE)
    place, last = ".".join(field.json_name for field in path), path[-1]
    hint = f"Use one of {', '.join(last.enum_type.values_by_name)}." if last.enum_type else _SEE_EXAMPLE
    return UsageError("invalid_message", f'The value of "{place}" is not a valid {type_of(last)}.', hint)


def _fields_along(names: list[str], kind: Descriptor | None) -> list[FieldDescriptor]:
    path = []
    for name in names:
        field = next((it for it in kind.fields if name in (it.name, it.json_name)), None) if kind else None
        if field is None:
            break
        path.append(field)
        kind = field.message_type
    return path
