import pytest

from sendoff.model.event_stream import LONGEST_DATA, EventParser, ServerEvent

STREAM = (
    ": a comment\r\n\r\n"
    "event: price\r\nid: 7\r\ndata: one\r\ndata:  two\r\n\r\n"
    "data\r\r"
    "event: no data\n\n"
    "retry: 10\ndata:last\n\n"
    "data: never ended"
)


@pytest.mark.parametrize("length", [1, 2, 3, 7, 1000])
def test_events_are_the_same_wherever_the_pieces_end(length: int):
    parser = EventParser()

    events = [
        event for at in range(0, len(STREAM), length) for event in parser.feed(STREAM[at : at + length])
    ]

    assert events == [
        ServerEvent("price", "7", "one\n two"),
        ServerEvent("message", "7", ""),
        ServerEvent("message", "7", "last"),
    ]


def test_an_endless_event_is_cut_and_the_next_is_whole():
    long, short = EventParser().feed("data: " + "x" * 2 * LONGEST_DATA + "\n\ndata: next\n\n")

    assert (len(long.data), short.data) == (LONGEST_DATA, "next")
