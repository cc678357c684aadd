"""An example of a message, and a method's definition, from their descriptors."""

from collections.abc import Iterator

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor, MethodDescriptor
from google.protobuf.descriptor_pb2 import FieldDescriptorProto

from sendoff.model.exact_json import Json

_DEEPEST_EXAMPLE = 4
_SCALARS: dict[str, Json] = {
    **dict.fromkeys(("int64", "uint64", "sint64", "fixed64", "sfixed64"), "0"),
    **dict.fromkeys(("string", "bytes"), ""),
    "bool": False,
}
_WELL_KNOWN: dict[str, Json] = {
    "google.protobuf.Timestamp": "2000-01-01T00:00:00Z",
    "google.protobuf.Duration": "1s",
    "google.protobuf.FieldMask": "",
    "google.protobuf.Struct": {},
    "google.protobuf.Any": {},
    "google.protobuf.Value": None,
    "google.protobuf.ListValue": [],
}


def example_of(message: Descriptor, within: tuple[Descriptor, ...] = ()) -> Json:
    """It has every field, but only the first of each oneof, and stops where a type holds itself."""
    if message.full_name in _WELL_KNOWN:
        return _WELL_KNOWN[message.full_name]
    if message.file.name == "google/protobuf/wrappers.proto":
        return _single(message.fields[0], within)
    if message in within or len(within) >= _DEEPEST_EXAMPLE:
        return {}
    fields = (it for it in message.fields if not it.containing_oneof or it.containing_oneof.fields[0] is it)
    return {field.json_name: _value(field, (*within, message)) for field in fields}


def _value(field: FieldDescriptor, within: tuple[Descriptor, ...]) -> Json:
    if entry := _map_entry(field):
        key, value = entry
        return {{"string": "key", "bool": "true"}.get(type_of(key), "0"): _single(value, within)}
    return [_single(field, within)] if field.is_repeated else _single(field, within)


def _single(field: FieldDescriptor, within: tuple[Descriptor, ...]) -> Json:
    if field.message_type:
        return example_of(field.message_type, within)
    return field.enum_type.values[0].name if field.enum_type else _SCALARS.get(_scalar_name(field), 0)


def definition_of(method: MethodDescriptor) -> str:
    takes = "stream " * method.client_streaming + method.input_type.full_name
    gives = "stream " * method.server_streaming + method.output_type.full_name
    blocks = (_block(it) for it in _types_under(method.input_type, method.output_type))
    return "\n\n".join((f"rpc {method.name}({takes}) returns ({gives});", *blocks))


def type_of(field: FieldDescriptor) -> str:
    if entry := _map_entry(field):
        return f"map<{', '.join(map(type_of, entry))}>"
    named = field.message_type or field.enum_type
    return "repeated " * field.is_repeated + (named.full_name if named else _scalar_name(field))


def _scalar_name(field: FieldDescriptor) -> str:
    names: dict[int, str] = {number: name for name, number in FieldDescriptorProto.Type.items()}
    return names[field.type].removeprefix("TYPE_").lower()


def _map_entry(field: FieldDescriptor) -> tuple[FieldDescriptor, ...]:
    message = field.message_type
    return tuple(message.fields) if message and message.GetOptions().map_entry else ()


def _types_under(*messages: Descriptor) -> Iterator[Descriptor | EnumDescriptor]:
    waiting: list[Descriptor | EnumDescriptor] = list(dict.fromkeys(messages))
    for found in waiting:
        if found.full_name.startswith("google.protobuf."):
            continue
        yield found
        for field in found.fields if isinstance(found, Descriptor) else ():
            held = (_map_entry(field) or (field,))[-1]
            if (named := held.message_type or held.enum_type) and named not in waiting:
                waiting.append(named)


def _block(found: Descriptor | EnumDescriptor) -> str:
    if isinstance(found, Descriptor):
        keyword, lines = "message", list(map(_line, found.fields))
    else:
        keyword, lines = "enum", [f"  {value.name} = {value.number};" for value in found.values]
    return "\n".join((f"{keyword} {found.full_name} {{", *lines, "}"))


def _line(field: FieldDescriptor) -> str:
    oneof = field.containing_oneof
    remark = f"  // oneof {oneof.name}" if oneof and len(oneof.fields) > 1 else ""
    return f"  {type_of(field)} {field.name} = {field.number};{remark}"
