"""Bytes as lines of offset, hexadecimal and printable characters."""

from collections.abc import Iterator

from sendoff.model.content import Content

_PRINTABLE = bytes(byte if 32 <= byte < 127 else ord(".") for byte in range(256))


def line_length(bytes_per_line: int) -> int:
    return len(_line(0, bytes(bytes_per_line), bytes_per_line))


def hex_dump(content: Content, bytes_per_line: int) -> Iterator[str]:
    """In pieces. `bytes_per_line` is a power of two, so that no line spans two of the content's chunks."""
    offset = 0
    for chunk in content.chunks():
        starts = range(0, len(chunk), bytes_per_line)
        lines = (_line(offset + at, chunk[at : at + bytes_per_line], bytes_per_line) for at in starts)
        yield ("\n" if offset else "") + "\n".join(lines)
        offset += len(chunk)


def _line(offset: int, data: bytes, room: int) -> str:
    return f"{offset:08x}  {data.hex(' '):{3 * room}} |{data.translate(_PRINTABLE).decode()}|"
